// The declarations that could have made a resource which is not in the catalog.

import { appendTo } from '../../base/tables.js';
import type { Scope } from '../../evaluator/scope.js';
import { findVariable } from '../../evaluator/variables.js';
import { literally } from '../../hiera/config/config.js';
import { type Definition, type Expression, extentOf, forEachChild, type Node } from '../../syntax/index.js';
import { plainName } from '../../syntax/names.js';
import { interpolate } from '../../values/printing.js';
import type { ResourceReference } from '../../values/reference.js';
import { flatten } from '../../values/value.js';
import type { Lead } from '../lead.js';
import type { Recording } from '../recording/recording.js';
import type { Absence, Reason } from './absence.js';

/** The known stretches of a title. An unknown one stands between each two. */
type Pattern = readonly string[];

const UNKNOWN: Pattern = ['', ''];
const DECLARING = /^(stdlib::)?(ensure_packages|ensure_resources?|create_resources)$/;
const NAMEVARS = new Set(['path', 'name']);

export function couldHaveMade(recording: Recording, absence: Absence, wanted: ResourceReference): Lead[] {
  const type = wanted.type.toLowerCase();
  const found: (Reason & { readonly known: number })[] = [];
  const scopesOf = scopesByOwner(recording);
  const visit = (node: Node, owner: Definition | undefined): void => {
    const titles = titlesOf(node, type, absence);
    const scopes = titles.length > 0 ? scopesOf(owner) : [];
    const patterns = titles.flatMap((title) => scopes.flatMap((scope) => patternsOf(title, scope)));
    const known = Math.max(0, ...patterns.map((pattern) => knownPartOf(pattern, wanted.title)));
    const isOwnType = node.kind === 'resource' && node.type.kind === 'name' && plainName(node.type.value) === type;
    const reason = known >= (isOwnType ? 0.5 : 1) && absence.ofStatement(node);
    if (reason) {
      const span = extentOf(
        titles.find((title) => patternsOf(title, scopes[0]).some((one) => knownPartOf(one, wanted.title) === known)) ??
          node,
      );
      const lead: Lead = {
        kind: 'declaration',
        label: String(wanted),
        remark: 'could come from here',
        span,
        next: () => [reason.lead],
      };
      found.push({ lead, distance: reason.distance, known });
    }
    forEachChild(node, (child) => visit(child, 'parameters' in node && 'nameSpan' in node ? node : owner));
  };
  for (const { tree } of absence.index.joins.corpus.all('code')) if (tree) visit(tree, undefined);
  const certain = found.filter(({ known }) => known === 1);
  const nearer = (a: Reason, b: Reason): number => (a.distance === b.distance ? 0 : a.distance - b.distance);
  return (certain.length > 0 ? certain : found)
    .sort((a, b) => nearer(a, b) || b.known - a.known)
    .map(({ lead }) => lead);
}

/** A define that is given the same title may pass it on, so it counts whatever its type is. */
function titlesOf(node: Node, type: string, { index }: Absence): Expression[] {
  if (node.kind === 'call')
    return node.callee.kind === 'name' && DECLARING.test(node.callee.value) ? node.args.slice(0, 2) : [];
  if (node.kind !== 'resource' || node.type.kind !== 'name') return [];
  const written = plainName(node.type.value);
  if (written !== type && !index.joins.definitions.find('defineDefinition', written)) return [];
  return node.bodies.flatMap(({ title, operations }) => [
    title,
    ...operations.flatMap((one) => (one.kind === 'attribute' && NAMEVARS.has(one.name) ? one.value : [])),
  ]);
}

/** The scopes in which a body ran. Without any, its variables are unknown. */
function scopesByOwner(recording: Recording): (owner: Definition | undefined) => (Scope | undefined)[] {
  const byName = new Map<string, Scope[]>();
  for (const scope of recording.everyScope()) appendTo(byName, scope.origin.name, scope);
  return (owner) =>
    owner && 'nameSpan' in owner ? (byName.get(plainName(owner.name)) ?? [undefined]) : [recording.run.top];
}

function patternsOf(title: Expression, scope: Scope | undefined): Pattern[] {
  switch (title.kind) {
    case 'string':
    case 'name':
      return [[title.value]];
    case 'array':
      return title.items.flatMap((item) => patternsOf(item, scope));
    case 'parenthesized':
      return patternsOf(title.operand, scope);
    case 'variable': {
      const value = scope && findVariable(scope, title.name);
      return value === undefined || value === null ? [UNKNOWN] : flatten([value]).map((one) => [interpolate(one)]);
    }
    case 'interpolation': {
      const joined = (before: Pattern, part: Expression): Pattern => {
        const [first, ...rest] = patternsOf(part, scope)[0] ?? UNKNOWN;
        return [...before.slice(0, -1), before.at(-1) + first, ...rest];
      };
      return [title.parts.reduce(joined, [''])];
    }
    default:
      return [UNKNOWN];
  }
}

/** From 0, where the pattern cannot be the title, to 1, where it spells it out. */
function knownPartOf(pattern: Pattern, title: string): number {
  const known = pattern.join('').length;
  if (known === 0 || !title.startsWith(pattern[0])) return 0;
  return new RegExp(`^${pattern.map(literally).join('.+')}$`, 's').test(title) ? known / title.length : 0;
}

// Code that uses a variable or resource of a class which nothing on the way to it includes.
import type { Joins, Mention } from '../../analysis/index.js';
import { oncePer } from '../../base/once-per.js';
import type { Span } from '../../base/source.js';
import { entryOf } from '../../base/tables.js';
import type { ClassDefinition, Definition, Node } from '../../syntax/index.js';
import { plainName } from '../../syntax/names.js';
import type { FileContext } from '../context.js';
import type { Rule } from '../rule-list.js';

const KINDS = { classDefinition: 'class', defineDefinition: 'type', functionDefinition: 'function' } as const;

/** So many includes of one class make a habit. */
const HABIT = 3;

/** `anywhere` stands for the top of a manifest or a template, for the data, and for a classifier. */
type Caller = Node | 'anywhere';

/** Which bodies may lead to which, under any condition. */
export class Callers {
  private readonly known = new Map<Node, ReadonlySet<Caller>>();
  private readonly declarers = new Map<string, (Definition | undefined)[]>();

  constructor(private readonly joins: Joins) {}

  /** The body itself, and all that may lead to it. */
  of(start: Node): ReadonlySet<Caller> {
    return entryOf(this.known, start, () => {
      const found = new Set<Caller>([start]);
      for (const one of found) for (const caller of one === 'anywhere' ? [] : this.nearest(one)) found.add(caller);
      return found;
    });
  }

  /** The bodies that declare a resource by this name. */
  declarersOf(resource: string): readonly (Definition | undefined)[] {
    return entryOf(this.declarers, resource, () => {
      const declarations = this.joins.corpus
        .mentions('resource', resource, ['code'])
        .filter(({ role }) => role === 'declaration');
      return [...new Set(declarations.map(({ owner }) => owner))];
    });
  }

  /** Those that lead to a body in one step. */
  readonly nearest = oncePer((node: Node): ReadonlySet<Caller> => new Set(this.findNearest(node)));

  private findNearest(node: Node): Caller[] {
    if (node.kind !== 'classDefinition' && node.kind !== 'defineDefinition' && node.kind !== 'functionDefinition')
      return [];
    const { corpus, top } = this.joins;
    const [kind, name] = [KINDS[node.kind], plainName(node.name)];
    const leads = ({ role }: Pick<Mention, 'role'>): boolean =>
      role !== 'definition' && role !== 'reference' && (role !== 'use' || kind === 'function');
    const isComputed = corpus.patterns(kind, name, ['code']).some((one) => leads(one) && /\w/.test(one.parts.join('')));
    const isListed =
      kind === 'class' &&
      (!top.facts.classified || top.facts.classified.classes.has(name) || corpus.holdersOf(name, ['data']).length > 0);
    const callers = corpus
      .mentions(kind, name, ['code'])
      .filter(leads)
      .map(({ owner }): Caller => owner ?? 'anywhere');
    return isComputed || isListed ? [...callers, 'anywhere'] : callers;
  }
}

/** A class with parameters, or the main one of a module, is for its users to include. */
function isHelper(node: Definition | undefined): node is ClassDefinition {
  return node?.kind === 'classDefinition' && node.parameters.length === 0 && plainName(node.name).includes('::');
}

/** Reports, once for each body, a helper class that is needed and that nothing on the way to the body includes. */
export function checkBroughtIn(
  file: FileContext,
  rule: Rule,
  user: Node | undefined,
  needed: Definition | undefined,
  span: Span,
): void {
  if (!isHelper(needed) || (user?.kind !== 'classDefinition' && user?.kind !== 'defineDefinition')) return;
  const { callers, absences } = file.pass;
  const { probes, source } = file.summary;
  const name = plainName(needed.name);
  if (callers.nearest(needed).has(user)) return;
  const bringers = callers.of(needed);
  if (
    bringers.has(user) ||
    bringers.has('anywhere') ||
    absences.isIncomplete ||
    probes.has(`class[${name}]`) ||
    probes.has(name)
  )
    return;
  if (reliesOnOthers(file, user)) return;
  // A public class of a module must stand on its own, where it is the habit there for each to include the helper.
  const { corpus } = file.joins;
  const isPublic = corpus.layout.isLibrary && !/@api private|assert_private/.test(source.text);
  const isHabit =
    corpus.mentions('class', name, ['code']).filter(({ role }) => role === 'include' || role === 'inherits').length >=
    HABIT;
  if (isPublic && !isHabit) return;
  const standsAlone = isPublic && user.parameters.length > 0;
  const users = callers.of(user);
  const isBrought = !standsAlone && [...users].some((one) => one === 'anywhere' || bringers.has(one));
  if (isBrought || !file.isFirst(`${user.name} needs ${name}`)) return;
  const hint = `Add 'include ${name}', unless whatever uses ${plainName(user.name)} is meant to do that first.`;
  file.report(rule, `This needs the class ${name}, which ${plainName(user.name)} does not include`, span, {
    severity: 'warning',
    hint,
  });
}

/** Code that needs a class which its users must include may get any helper with that class. */
function reliesOnOthers({ summary, joins, pass }: FileContext, own: Node): boolean {
  return summary.mentions.some(({ kind, role, name }) => {
    const other =
      kind === 'class' && (role === 'use' || role === 'reference')
        ? joins.definitions.find('classDefinition', name)?.node
        : undefined;
    return other !== undefined && !isHelper(other) && !pass.callers.of(other).has(own);
  });
}

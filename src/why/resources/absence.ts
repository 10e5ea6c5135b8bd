// Why a statement did not run: the condition that went the other way, or the class that nothing included.
import { type CodeIndex, classesListedIn, type Mention } from '../../analysis/index.js';
import { entryOf } from '../../base/tables.js';
import { type Definition, extentOf, forEachChild, type Node } from '../../syntax/index.js';
import { plainName } from '../../syntax/names.js';
import { capitalizeName } from '../../values/reference.js';
import { type Lead, WHOLE } from '../lead.js';
import type { Evaluation } from '../recording/evaluation.js';
import type { Recording } from '../recording/recording.js';
import { argumentsOf, nameOfCall } from '../values/calls.js';
import { type Choice, conditionOf, conditionsAround, isChoice } from '../values/conditions.js';

const OWNERS = new Set(['classDefinition', 'defineDefinition', 'nodeDefinition', 'functionDefinition']);
const DECLARES = new Set(['include', 'declaration', 'inherits']);

/** Further than any condition in code that ran, which says more. */
const OTHER_NODE = 1000;

export interface Reason {
  readonly lead: Lead;
  /** How many classes and defines lie between the statement and code that ran. Infinite where none ran. */
  readonly distance: number;
}

export class Absence {
  private readonly reasons = new Map<string, Reason | undefined>();

  constructor(
    private readonly recording: Recording,
    readonly index: CodeIndex,
  ) {}

  /** Undefined where it did run. */
  ofStatement(statement: Node): Reason | undefined {
    const { recording } = this;
    const way = wayTo(statement, this.index.summaryAt(statement.source.path)?.tree);
    const ownerAt = way.findLastIndex(({ kind }) => OWNERS.has(kind));
    const owner = way[ownerAt] as Definition | undefined;
    if (recording.evaluationsOf(statement).length > 0) return undefined;
    const inOwner = ({ node }: Evaluation): boolean => !owner || (node.start > owner.start && node.start < owner.end);
    const ran = recording.evaluationsIn(statement.source.path).filter(inOwner);
    if (owner && ran.length === 0) return this.ofOwner(owner);
    for (let at = way.length - 2; at > ownerAt; at--) {
      const [last] = recording.evaluationsOf(way[at]).slice(-1);
      if (!last) continue;
      const leads = last.value === undefined ? undefined : turnedAway(last, way[at + 1]);
      if (leads) return { lead: leads, distance: 0 };
    }
    const jump = ran.findLast(({ value, node }) => value === undefined && node.start < statement.start);
    if (!jump) return undefined;
    const next = (): Lead[] => conditionsAround(jump).map((lead) => ({ ...lead, role: undefined }));
    const lead: Lead = {
      kind: 'absent',
      label: `${nameOfCall(jump)}()`,
      remark: 'ends the body before it',
      span: jump.node,
      next,
    };
    return { lead, distance: 0 };
  }

  ofOwner(owner: Definition): Reason | undefined {
    const span = { ...extentOf(owner), end: owner.start };
    if (!('nameSpan' in owner)) {
      const lead: Lead = { kind: 'absent', label: 'The node definition', remark: 'is not the one that matched', span };
      return { lead, distance: OTHER_NODE };
    }
    const name = plainName(owner.name);
    return entryOf(this.reasons, `${owner.kind} ${name}`, () => {
      // A class that leads back to itself explains nothing.
      const [kind, label, remark] = describe(owner.kind, name);
      this.reasons.set(`${owner.kind} ${name}`, {
        lead: { kind: 'absent', label, remark, span },
        distance: Number.POSITIVE_INFINITY,
      });
      const uses = this.index.joins.corpus.mentions(kind, name, ['code']);
      const wanted = uses.filter(({ role }) => (kind === 'function' ? role === 'use' : DECLARES.has(role)));
      const nearest = nearestOf(wanted.flatMap((use) => this.ofUse(use, label) ?? []));
      const listed = kind === 'class' ? this.listingsOf(name, label) : [];
      const next = (): Lead[] => [...nearest.map(({ lead }) => lead), ...listed];
      const said = wanted.length === 0 ? `${remark}, and no manifest spells out its name` : remark;
      return {
        lead: { kind: 'absent', label, remark: said, span, next },
        distance: (nearest[0]?.distance ?? Number.POSITIVE_INFINITY) + 1,
      };
    });
  }

  private listingsOf(name: string, label: string): Lead[] {
    const entries = this.index.joins.corpus
      .holdersOf(name, ['data'])
      .flatMap((summary) => [...summary.entries.values()]);
    return entries
      .flatMap((entry) => classesListedIn(this.index, entry))
      .filter((listed) => listed.name === name)
      .map(({ span }) => ({
        kind: 'declaration',
        label,
        remark: 'is listed in data that this node does not get',
        span,
      }));
  }

  private ofUse({ node, owner, role, span }: Mention, label: string): Reason | undefined {
    const reason = role === 'inherits' && owner ? this.ofOwner(owner) : node && this.ofStatement(node);
    if (!reason) return undefined;
    const { lead, distance } = reason;
    const here = { kind: 'declaration', label, remark: 'could come from here', span } as const;
    if (Number.isFinite(distance)) return { lead: { ...here, next: () => [lead] }, distance };
    // Nothing that ran leads there, so the way further up would explain nothing.
    return { lead: { ...here, remark: `${here.remark}, but ${lead.label} ${lead.remark}` }, distance };
  }
}

/** Those that come closest to code that ran. */
export function nearestOf(reasons: readonly Reason[]): Reason[] {
  const least = Math.min(...reasons.map(({ distance }) => distance));
  return reasons.filter(({ distance }) => distance === least);
}

function describe(
  kind: Definition['kind'],
  name: string,
): [kind: 'class' | 'type' | 'function', label: string, remark: string] {
  if (kind === 'classDefinition') return ['class', `Class[${capitalizeName(name)}]`, 'is not in the catalog'];
  if (kind === 'defineDefinition') return ['type', capitalizeName(name), 'has no instance in the catalog'];
  return ['function', `${name}()`, 'is never called'];
}

/** From the root of a tree down to a node of it. */
function wayTo(target: Node, from: Node | undefined): Node[] {
  if (!from || from === target) return [target];
  let way: Node[] = [];
  forEachChild(from, (child) => {
    if (way.length === 0 && (child.end >= target.end || child.kind === 'heredoc')) way = wayTo(target, child);
  });
  return way.length > 0 ? [from, ...way] : [];
}

/** What kept an expression that ran from running one of its parts. */
function turnedAway(outer: Evaluation, inner: Node): Lead | undefined {
  if (isChoice(outer.node)) {
    const isTest = (outer.node as Choice).test.start === inner.start && inner.kind === (outer.node as Choice).test.kind;
    return isTest ? undefined : { ...conditionOf(outer), role: undefined };
  }
  if (inner.kind !== 'lambda' || outer.intake?.invocations.length) return undefined;
  const [subject] = argumentsOf(outer);
  const next = (): Lead[] => subject?.follow(WHOLE) ?? [];
  return {
    kind: 'absent',
    label: `${nameOfCall(outer)}()`,
    remark: 'never runs its block',
    span: extentOf(outer.node),
    next,
  };
}

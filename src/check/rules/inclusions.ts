// Which classes are sure to be in one catalog, and so must not declare the same resource.
import type { Joins, Mention } from '../../analysis/index.js';
import type { Span } from '../../base/source.js';
import { entryOf } from '../../base/tables.js';
import type { Definition } from '../../syntax/index.js';
import { plainName } from '../../syntax/names.js';
import type { FileContext } from '../context.js';
import { reportDuplicate } from './body.js';

/** A class or a node, or the top of the site manifest. */
export type Includer = Definition | 'main';

export class Inclusions {
  private readonly known = new Map<Includer, ReadonlySet<Includer>>();

  constructor(private readonly joins: Joins) {}

  /** Undefined for a place that may never be reached, as in a define or under a condition. */
  includerOf({ owner, isCertain, span }: Pick<Mention, 'owner' | 'isCertain' | 'span'>): Includer | undefined {
    if (!isCertain) return undefined;
    if (owner) return owner.kind === 'classDefinition' || owner.kind === 'nodeDefinition' ? owner : undefined;
    return this.joins.corpus.summaryAt(span.source.path)?.file.place === 'site' ? 'main' : undefined;
  }

  /** All that cannot be evaluated without this one, itself first and then the nearest. */
  above(start: Includer): ReadonlySet<Includer> {
    return entryOf(this.known, start, () => {
      const found = new Set([start]);
      for (const one of found) {
        const mentions =
          one !== 'main' && one.kind === 'classDefinition'
            ? this.joins.corpus.mentions('class', plainName(one.name), ['code'])
            : [];
        for (const mention of mentions) {
          const includer = /^(include|declaration|inherits)$/.test(mention.role) && this.includerOf(mention);
          if (includer) found.add(includer);
        }
      }
      return found;
    });
  }

  /** The nearest that includes them all. */
  common([first, ...others]: readonly Includer[]): Includer | undefined {
    const sets = others.map((one) => this.above(one));
    // What the top of the site manifest includes is there for every node.
    const holds = (set: ReadonlySet<Includer>, one: Includer): boolean => set.has(one) || set.has('main');
    for (const own of [this.above(first), ...sets]) {
      for (const one of own) if ([this.above(first), ...sets].every((set) => holds(set, one))) return one;
    }
    return undefined;
  }
}

export function describeIncluder(includer: Includer): string {
  if (includer === 'main') return 'The site manifest';
  return includer.kind === 'classDefinition' ? `The class ${includer.name}` : 'One node';
}

export function comesBefore(a: Span, b: Span): boolean {
  return a.source.path === b.source.path ? a.start < b.start : a.source.path < b.source.path;
}

/** Each clash is reported once, at the later of its two places. */
export function checkClashes(file: FileContext): void {
  const { inclusions } = file.pass;
  for (const mention of file.summary.mentions) {
    const { kind, name, role, span } = mention;
    const others =
      role === 'declaration' && mention.isCertain && (kind === 'resource' || kind === 'class')
        ? file.joins.corpus.mentions(kind, name, ['code'])
        : [];
    const mine = others.length > 1 ? inclusions.includerOf(mention) : undefined;
    for (const other of mine ? others : []) {
      const theirs =
        other.role === 'declaration' && comesBefore(other.span, span) ? inclusions.includerOf(other) : undefined;
      const both = mine && theirs && theirs !== mine && inclusions.common([mine, theirs]);
      if (!both) continue;
      reportDuplicate(
        file,
        kind === 'class' ? `class[${name}]` : name,
        span,
        other.span,
        `${describeIncluder(both)} always brings in both.`,
      );
      break;
    }
  }
}

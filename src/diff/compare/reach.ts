// Compares what depends on what in two graphs, by however many steps.
import { lowestFirstOrder, type Successors } from '../../catalog/graph-walks.js';

export interface Reach {
  readonly successors: Successors;
  /** The vertex of each item that the graphs share. */
  readonly vertices: readonly number[];
  /** Whether a path goes on through the vertex. */
  passes(vertex: number): boolean;
}

export interface ReachChange {
  readonly source: number;
  readonly target: number;
  readonly isGained: boolean;
}

export interface ReachComparison {
  /** The items that reach, or are reached by, other items than before. */
  readonly affected: Set<number>;
  /** One example for each source, among the pairs of which neither item is explained. */
  readonly unexplained: ReachChange[];
}

/** Targets are taken this many words of bits at a time, so that memory grows only with the graph. */
const WORDS = 32;

/** Neither graph may have a cycle. */
export function compareReach(old: Reach, current: Reach, isExplained: (item: number) => boolean): ReachComparison {
  const count = old.vertices.length;
  const [oldSets, newSets] = [old, current].map(setMaker);
  const found: ReachComparison = { affected: new Set(), unexplained: [] };
  const shown = new Set<number>();
  for (let first = 0; first < count; first += WORDS * 32) {
    const [was, is] = [oldSets(first), newSets(first)];
    const targets = new Int32Array(WORDS);
    const open = new Int32Array(WORDS);
    for (let bit = 0; bit < WORDS * 32 && first + bit < count; bit++)
      if (!isExplained(first + bit)) open[bit >> 5] |= 1 << bit;
    for (let source = 0; source < count; source++) {
      for (let word = 0; word < WORDS; word++) {
        const now = is[current.vertices[source] * WORDS + word];
        const changed = was[old.vertices[source] * WORDS + word] ^ now;
        if (changed === 0) continue;
        found.affected.add(source);
        targets[word] |= changed;
        const surprising = changed & open[word];
        if (surprising === 0 || shown.has(source) || isExplained(source)) continue;
        const bit = 31 - Math.clz32(surprising & -surprising);
        shown.add(source);
        found.unexplained.push({ source, target: first + word * 32 + bit, isGained: (now & (1 << bit)) !== 0 });
      }
    }
    for (let bit = 0; bit < WORDS * 32; bit++) if (targets[bit >> 5] & (1 << bit)) found.affected.add(first + bit);
  }
  return found;
}

/** Gives, for each vertex, the bits of the items from `first` on that it reaches. */
function setMaker({ successors, vertices, passes }: Reach): (first: number) => Int32Array {
  const backwards = lowestFirstOrder(successors).reverse();
  const itemAt = new Int32Array(successors.length).fill(-1);
  for (const [item, vertex] of vertices.entries()) itemAt[vertex] = item;
  const isPassed = successors.map((_, vertex) => passes(vertex));
  return (first) => {
    const sets = new Int32Array(successors.length * WORDS);
    for (const vertex of backwards) {
      const own = vertex * WORDS;
      for (const next of successors[vertex]) {
        const bit = itemAt[next] - first;
        if (bit >= 0 && bit < WORDS * 32) sets[own + (bit >> 5)] |= 1 << bit;
        if (isPassed[next]) for (let word = 0; word < WORDS; word++) sets[own + word] |= sets[next * WORDS + word];
      }
    }
    return sets;
  };
}

import type { Successors } from './graph-walks.js';

/** Walks from each of many starts would go through a long chain many times. */
const WALKS_BEFORE_TURNING = 10;

function reachedFrom(start: number, successors: Successors): Set<number> {
  const reached = new Set([start]);
  for (const vertex of reached) for (const next of successors[vertex]) reached.add(next);
  return reached;
}

/** Finds the targets that a vertex leads to. Asked often, it walks back from each target once instead. */
export class TargetFinder {
  private steps = 0;
  private byVertex: number[][] | undefined = undefined;

  constructor(
    private readonly successors: Successors,
    private readonly targets: ReadonlySet<number>,
  ) {}

  from(start: number): readonly number[] {
    if (this.steps > WALKS_BEFORE_TURNING * this.successors.length) this.byVertex ??= this.walkBack();
    if (this.byVertex) return this.byVertex[start];
    const reached = reachedFrom(start, this.successors);
    const found = [...reached].filter((vertex) => this.targets.has(vertex));
    // A walk that mostly finds targets is no longer than its answer.
    this.steps += Math.max(reached.size - 2 * found.length, 0);
    return found;
  }

  private walkBack(): number[][] {
    const predecessors = this.successors.map((): number[] => []);
    for (const [vertex, next] of this.successors.entries()) for (const one of next) predecessors[one].push(vertex);
    const byVertex = this.successors.map((): number[] => []);
    for (const target of this.targets)
      for (const vertex of reachedFrom(target, predecessors)) byVertex[vertex].push(target);
    return byVertex;
  }
}

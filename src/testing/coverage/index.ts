// Which lines and branches of manifests and EPP templates ran.
import type { StepObserver } from '../../evaluator/run.js';
import type { Expression } from '../../syntax/index.js';
import { type StepCount, stepKey } from './steps.js';

export { coverageOf, type FileCoverage, summarize, toLcov } from './report.js';
export type { StepCount };

/** Counts the steps of any number of compiles. Give each of them `onStep`. */
export class StepCounter {
  /** The statement's own count, then one for each of its branches. */
  private readonly counts = new Map<Expression, number[]>();

  readonly onStep: StepObserver = (node, branch = -1) => {
    let counts = this.counts.get(node);
    if (!counts) {
      counts = [];
      this.counts.set(node, counts);
    }
    counts[branch + 1] = (counts[branch + 1] ?? 0) + 1;
  };

  /** Starts afresh. Lists from several counters or threads merge by being joined. */
  take(): StepCount[] {
    const steps: StepCount[] = [];
    for (const [node, counts] of this.counts) {
      const { path } = node.source;
      if (path === '') continue;
      counts.forEach((count, i) => {
        steps.push([path, stepKey(node, i === 0 ? undefined : i - 1), count]);
      });
    }
    this.counts.clear();
    return steps;
  }
}

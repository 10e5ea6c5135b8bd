export type Activity = 'class' | 'define' | 'template' | 'lookup' | 'function';

export interface Cost {
  readonly activity: Activity;
  readonly name: string;
  count: number;
  /** Milliseconds, without the measured work that it started. */
  own: number;
}

/** Where a compile spends its time. */
export class Profiler {
  private readonly costs = new Map<string, Cost>();
  private inner = 0;

  constructor(private readonly clock: () => number) {}

  measure<T>(activity: Activity, name: string, work: () => T): T {
    const cost = this.costs.get(activity + name) ?? { activity, name, count: 0, own: 0 };
    this.costs.set(activity + name, cost);
    const outer = this.inner;
    const started = this.clock();
    this.inner = 0;
    try {
      return work();
    } finally {
      const elapsed = this.clock() - started;
      cost.count++;
      cost.own += elapsed - this.inner;
      this.inner = outer + elapsed;
    }
  }

  /** The costliest first. */
  results(): Cost[] {
    return [...this.costs.values()].sort((a, b) => b.own - a.own);
  }
}

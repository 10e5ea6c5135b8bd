// The record of what a piece of work read.

/** What was asked of a path. `access` asks only whether the sandbox allows it. */
export type ReadKind = 'access' | 'kind' | 'content' | 'listing';

/** One question about one path. All work that asked it shares this object, until the answer changes. */
export class Read {
  isStale = false;
  /** The trace that took it last, so that a loop which asks again and again adds it once. */
  addedTo = 0;

  constructor(
    readonly kind: ReadKind,
    readonly path: string,
    /** The sandbox answered in place of the files. */
    readonly isOutside: boolean,
  ) {}
}

let traces = 0;

/** The reads of some work, in order. Where it used a cached result, it points to that result's trace and copies nothing. */
export class Trace {
  addedTo = 0;
  /** Whether any of its reads is. */
  isOutside = false;
  private readonly id = ++traces;
  private readonly steps: (Read | Trace)[] = [];
  private isStale = false;
  private checkedAt = 0;

  add(step: Read | Trace): void {
    if (step.isOutside) this.isOutside = true;
    if (step.addedTo === this.id) return;
    step.addedTo = this.id;
    this.steps.push(step);
  }

  /** Each read once, with those of the traces inside. */
  reads(): Read[] {
    const steps = new Set<Read | Trace>([this]);
    for (const step of steps) if (step instanceof Trace) for (const inner of step.steps) steps.add(inner);
    return [...steps].filter((step) => step instanceof Read);
  }

  /** The same trace with another read in place of each. Undefined where one has none. `known` spares a second walk. */
  translated(ofRead: (read: Read) => Read | undefined, known: WeakMap<Trace, Trace | null>): Trace | undefined {
    if (!known.has(this)) {
      const trace = new Trace();
      const isWhole = this.steps.every((step) => {
        const own = step instanceof Trace ? step.translated(ofRead, known) : ofRead(step);
        if (own) trace.add(own);
        return own;
      });
      known.set(this, isWhole ? trace : null);
    }
    return known.get(this) ?? undefined;
  }

  /** Whether every read would still give the same. `revision` counts the changes so far, and spares a second walk. */
  holdsAt(revision: number): boolean {
    if (this.checkedAt !== revision) {
      this.checkedAt = revision;
      this.isStale = this.steps.some((step) => (step instanceof Trace ? !step.holdsAt(revision) : step.isStale));
    }
    return !this.isStale;
  }
}

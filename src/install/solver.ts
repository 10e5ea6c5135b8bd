// The PubGrub algorithm, for modules whose releases are all known. It learns a rule from each conflict, so it never
// tries again what has failed for the same reason.

/** Some of a module's choices, as bits. The lowest stands for leaving it out, and the rest for its releases, best first. */
export type Choices = bigint;

export const LEFT_OUT: Choices = 1n;

/** Choices that must not all be made. */
export interface Rule<Reason> {
  readonly terms: ReadonlyMap<string, Choices>;
  /** Those of the given rules that it follows from. */
  readonly reasons: ReadonlySet<Reason>;
}

interface Step<Reason> {
  readonly module: string;
  readonly before: Choices;
  readonly after: Choices;
  /** How many decisions it rests on. */
  readonly level: number;
  /** Undefined for a decision. */
  readonly cause: Rule<Reason> | undefined;
}

export class Solver<Reason> {
  private readonly all = new Map<string, Choices>();
  private readonly open = new Map<string, Choices>();
  private readonly rules = new Map<string, Rule<Reason>[]>();
  private readonly steps: Step<Reason>[] = [];
  private unchecked: Rule<Reason>[] = [];
  private level = 0;

  addModule(module: string, releases: number): void {
    const choices = (2n << BigInt(releases)) - 1n;
    this.all.set(module, choices);
    this.open.set(module, choices);
    this.rules.set(module, []);
  }

  /** A module that is given twice must be in both sets. */
  addRule(terms: Iterable<readonly [string, Choices]>, reasons: Iterable<Reason>): Rule<Reason> {
    const merged = new Map<string, Choices>();
    for (const [module, choices] of terms)
      merged.set(module, choices & (merged.get(module) ?? this.all.get(module) ?? 0n));
    for (const [module, choices] of merged) if (choices === this.all.get(module)) merged.delete(module);
    const rule = { terms: merged, reasons: new Set(reasons) };
    for (const module of merged.keys()) this.rules.get(module)?.push(rule);
    this.unchecked.push(rule);
    return rule;
  }

  choicesOf(module: string): Choices {
    return this.open.get(module) ?? 0n;
  }

  decide(module: string, choice: Choices): void {
    this.level++;
    this.narrow(module, choice, undefined);
  }

  /** Draws every conclusion, and takes back decisions that fail. Gives the reasons where no solution is left. */
  settle(): ReadonlySet<Reason> | undefined {
    for (let rule = this.unchecked.pop(); rule; rule = this.unchecked.pop()) {
      const terms = [...rule.terms];
      if (terms.some(([module, choices]) => !(this.choicesOf(module) & choices))) continue;
      const undecided = terms.filter(([module, choices]) => this.choicesOf(module) & ~choices);
      if (undecided.length === 1) this.narrow(undecided[0][0], ~undecided[0][1], rule);
      const failure = undecided.length === 0 ? this.learnFrom(rule) : undefined;
      if (failure) return failure;
    }
    return undefined;
  }

  private narrow(module: string, choices: Choices, cause: Rule<Reason> | undefined): void {
    const before = this.choicesOf(module);
    this.steps.push({ module, before, after: before & choices, level: this.level, cause });
    this.open.set(module, before & choices);
    this.unchecked.push(...(this.rules.get(module) ?? []));
  }

  private learnFrom(broken: Rule<Reason>): ReadonlySet<Reason> | undefined {
    for (let rule = broken; ; ) {
      const { terms, reasons } = rule;
      const completing = this.steps.filter(({ module, before, after }) => {
        const choices = terms.get(module);
        return choices !== undefined && before & ~choices && !(after & ~choices);
      });
      const last = completing.pop();
      if (!last) return reasons;
      const earlierLevel = completing.at(-1)?.level ?? 0;
      if (!last.cause || earlierLevel < last.level) {
        this.backTo(earlierLevel);
        return undefined;
      }
      const { module, cause } = last;
      const others = [...terms, ...cause.terms].filter(([other]) => other !== module);
      const either = (terms.get(module) ?? 0n) | (cause.terms.get(module) ?? 0n);
      rule = this.addRule([...others, [module, either]], [...reasons, ...cause.reasons]);
    }
  }

  private backTo(level: number): void {
    for (const { module, before } of this.steps.splice(this.steps.findIndex((step) => step.level > level)).reverse())
      this.open.set(module, before);
    this.level = level;
    // A rule that came late may have had a conclusion at this level already.
    this.unchecked = [...new Set([...this.rules.values()].flat())];
  }
}

// Which places are worth recording. One that seldom hits rests, each time for longer.

const MOST_CREDIT = 2000;
/** The tokens that one place may compare in one compile. A loop over a large value would cost its square. */
const MOST_COMPARED = 400_000;

export type Ending = 'hit' | 'recorded' | 'refused';

/** A function, a template, a level of Hiera, or a statement of a class or define. */
export class Place {
  private credit: number;
  private rest = 4;
  private wakesAt = 0;
  private compile: number;
  private compared = 0;

  constructor(
    private readonly firstCompile: number,
    private readonly firstCredit: number,
  ) {
    this.compile = firstCompile;
    this.credit = firstCredit;
  }

  isAwake(compile: number): boolean {
    if (compile !== this.compile) this.compared = 0;
    this.compile = compile;
    return compile >= this.wakesAt && this.compared < MOST_COMPARED;
  }

  settle(end: Ending, compared: number): void {
    this.compared += compared;
    // In its first compile a place has had no chance to hit.
    const gain = end === 'hit' ? 2 : end === 'refused' ? -4 : this.compile === this.firstCompile ? 1 : -1;
    this.credit = Math.min(this.credit + gain, MOST_CREDIT);
    if (this.credit >= 0) return;
    this.credit = this.firstCredit;
    this.wakesAt = this.compile + this.rest;
    this.rest *= 4;
  }
}

// Which places are worth recording. One that loses in several compiles rests, each time for longer.

/** In compiles. */
const FIRST_CREDIT = 3;
const MOST_CREDIT = 8;

// What one place may waste in one compile. A loop over a large value would cost its square.
const MOST_TOKENS_COMPARED = 400_000;
const MOST_MISSES = 1000;
const MOST_REFUSALS = 16;

export type Ending = 'hit' | 'recorded' | 'refused';

/** A function, a template, a level of Hiera, or a statement of a class or define. */
export class Place {
  private credit = FIRST_CREDIT;
  private rest = 8;
  private wakesAt = 0;
  /** The compile that the counts are of. */
  private compile = 0;
  private hits = 0;
  private misses = 0;
  private refusals = 0;
  private compared = 0;

  isAwake(compile: number): boolean {
    if (compile !== this.compile) this.turnTo(compile);
    const { hits } = this;
    return (
      compile >= this.wakesAt &&
      this.compared < MOST_TOKENS_COMPARED &&
      this.misses - hits < MOST_MISSES &&
      this.refusals - hits < MOST_REFUSALS
    );
  }

  settle(end: Ending, compared: number): void {
    this.compared += compared;
    if (end === 'hit') this.hits++;
    else if (end === 'recorded') this.misses++;
    else this.refusals++;
  }

  private turnTo(compile: number): void {
    const { hits, misses, refusals } = this;
    const gain = hits + misses === 0 && refusals > 0 ? -2 : Math.sign(2 * hits - misses - refusals);
    this.credit = Math.min(this.credit + gain, MOST_CREDIT);
    this.compile = compile;
    this.hits = this.misses = this.refusals = this.compared = 0;
    if (this.credit >= 0) return;
    this.credit = 1;
    this.wakesAt = compile + this.rest;
    this.rest *= 4;
  }
}

// Parsed files that outlive the process.
import type { Source } from './source.js';

/** A list without nesting, which comes back in half the time that a tree of JSON objects takes. */
export type Flat = (string | number | boolean | null)[];

/** How one parser's results are saved. */
export interface SavedForm<T> {
  /** With all that a result depends on, apart from the source. */
  readonly name: string;
  /** Undefined for a result that it could not restore exactly. */
  flatten(parsed: T, source: Source): Flat | undefined;
  restore(flat: Flat, source: Source): T;
}

export interface SavedParses {
  /** What `parse` gives or gave. Nothing may change the result, since it is saved later. */
  parsed<T>(form: SavedForm<T>, source: Source, parse: () => T): T;
}

import { BoundedCache } from './bounded-cache.js';
import { oncePer } from './once-per.js';

let count = 0;

/** A short text that stands for this object alone, for use in a key. */
export const serialOf: (object: object) => string = oncePer(() => `#${count++}`);

const ofTexts = new BoundedCache<string, string>(4_000_000);

/** The same for a long text, which would be slow to compare. A text that has been forgotten gets a new one. */
export function serialOfText(text: string): string {
  return ofTexts.get(text) ?? ofTexts.set(text, `#${count++}`, text.length + 100);
}

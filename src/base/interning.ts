import { BoundedCache } from './bounded-cache.js';

const known = new BoundedCache<string, string>(50_000);

/**
 * The same text as V8 holds a property's name: once, so that comparing two names, equal or not, compares two pointers.
 * A name cut from a source is otherwise compared character by character at every look-up.
 */
export function interned(text: string): string {
  const name = known.get(text);
  if (name !== undefined) return name;
  const holder: Record<string, true> = Object.create(null);
  holder[text] = true;
  const [held] = Object.keys(holder);
  return known.set(held, held);
}

/**
 * The same text as V8 holds a property's name: once, so that comparing two names, equal or not, compares two pointers.
 * A name cut from a source is otherwise compared character by character at every look-up.
 */
export function interned(text: string): string {
  const holder: Record<string, true> = Object.create(null);
  holder[text] = true;
  return Object.keys(holder)[0];
}

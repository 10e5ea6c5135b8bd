const MOST_KEPT = 50_000;
const known = new Map<string, string>();

/**
 * The same text as V8 holds a property's name: once, so that comparing two names, equal or not, compares two pointers.
 * A name cut from a source is otherwise compared character by character at every look-up.
 */
export function interned(text: string): string {
  let name = known.get(text);
  if (name === undefined) {
    const holder: Record<string, true> = Object.create(null);
    holder[text] = true;
    name = Object.keys(holder)[0];
    if (known.size >= MOST_KEPT) known.clear();
    known.set(name, name);
  }
  return name;
}

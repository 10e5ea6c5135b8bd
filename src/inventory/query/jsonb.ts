// JSON as PostgreSQL's jsonb has it, which is how PuppetDB keeps facts and parameters.
import { generateJson } from '../../formats/index.js';
import { compareStrings } from '../../text/compare.js';
import { compareNumbers } from '../../values/numbers.js';
import { Float, Hash, isNumeric, type Value } from '../../values/value.js';

export function jsonText(value: Value): string {
  return generateJson(value, { maxNesting: 0, allowNan: true });
}

function sortedEntries(hash: Hash): [string, Value][] {
  const entries = Array.from(hash, ([key, value]): [string, Value] => [String(key), value]);
  return entries.sort(([a], [b]) => Buffer.byteLength(a) - Buffer.byteLength(b) || compareStrings(a, b));
}

/** A copy with the keys of every hash in stored order: shorter first, then by bytes. */
export function inStoredOrder(value: Value): Value {
  if (Array.isArray(value)) return value.map(inStoredOrder);
  if (!(value instanceof Hash)) return value;
  return new Hash(sortedEntries(value).map(([key, entry]) => [key, inStoredOrder(entry)]));
}

/** Equal for two values exactly when jsonb takes them for equal, as it does 2 and 2.0. */
export function equalityKey(value: Value): string {
  if (typeof value === 'string') return `"${value}`;
  if (value instanceof Float) return String(value.value);
  if (Array.isArray(value)) return JSON.stringify(value.map(equalityKey));
  if (!(value instanceof Hash)) return String(value);
  return `{${JSON.stringify(sortedEntries(value).map(([key, entry]) => [key, equalityKey(entry)]))}`;
}

/** What a regex is matched against: a string bare, anything else as PostgreSQL prints it. */
export function searchText(value: Value): string {
  const print = (part: Value): string => {
    if (Array.isArray(part)) return `[${part.map(print).join(', ')}]`;
    if (!(part instanceof Hash)) return jsonText(part);
    const entries = sortedEntries(part).map(([key, entry]) => `${jsonText(key)}: ${print(entry)}`);
    return `{${entries.join(', ')}}`;
  };
  return typeof value === 'string' ? value : print(value);
}

/** The operator `@>`: an array holds another if it has each of its items, in any order. */
export function contains(whole: Value, part: Value): boolean {
  if (Array.isArray(part)) {
    return Array.isArray(whole) && part.every((wanted) => whole.some((item) => contains(item, wanted)));
  }
  if (!(part instanceof Hash)) return compareJson(whole, part) === 0;
  return (
    whole instanceof Hash &&
    [...part].every(([key, wanted]) => whole.has(key) && contains(whole.get(key) ?? null, wanted))
  );
}

function rank(value: Value): number {
  if (value === null) return 0;
  if (typeof value === 'string') return 1;
  if (isNumeric(value)) return 2;
  if (typeof value === 'boolean') return 3;
  return Array.isArray(value) ? 4 : 5;
}

/** Every value has an order with every other: null, strings, numbers, booleans, arrays, hashes. */
export function compareJson(a: Value, b: Value): number {
  if (rank(a) !== rank(b)) return rank(a) - rank(b);
  if (typeof a === 'string') return compareStrings(a, b as string);
  if (isNumeric(a) && isNumeric(b)) return compareNumbers(a, b);
  if (a instanceof Hash && b instanceof Hash) return compareJson(sortedEntries(a).flat(), sortedEntries(b).flat());
  if (!Array.isArray(a) || !Array.isArray(b)) return Number(a) - Number(b);
  let order = a.length - b.length;
  for (let i = 0; order === 0 && i < a.length; i++) order = compareJson(a[i], b[i]);
  return order;
}

/** A string steps into a hash, and a number into an array. Undefined where the path leads nowhere. */
export function dig(root: Value | undefined, path: readonly (string | number)[]): Value | undefined {
  let value = root;
  for (const step of path) {
    if (typeof step === 'number') value = Array.isArray(value) ? value[step] : undefined;
    else value = value instanceof Hash ? value.get(step) : undefined;
  }
  return value;
}

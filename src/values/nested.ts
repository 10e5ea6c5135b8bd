// Walks through arrays and hashes at every depth.
import { Sensitive } from './rich.js';
import { Hash, type Value } from './value.js';

type Change = (value: Value) => Value;

/** A copy with each key and each value changed. */
export function mapHash(hash: Hash, change: Change): Hash {
  const copy = new Hash();
  hash.forEach((entry, key) => {
    copy.set(change(key), change(entry));
  });
  return copy;
}

/** A copy with all that is no array or hash changed. Keys change like the rest, unless `changeKey` is given. */
export function mapLeaves(value: Value, change: Change, changeKey?: Change): Value {
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, change, changeKey));
  if (!(value instanceof Hash)) return change(value);
  const copy = new Hash();
  value.forEach((entry, key) => {
    copy.set(changeKey ? changeKey(key) : mapLeaves(key, change), mapLeaves(entry, change, changeKey));
  });
  return copy;
}

/** As `mapLeaves`, with the keys left as they are. */
export function mapLeafValues(value: Value, change: Change): Value {
  return mapLeaves(value, change, (key) => key);
}

/** With each Sensitive value replaced by what it holds. */
export function unwrapAll(value: Value): Value {
  return mapLeafValues(value, (leaf) => (leaf instanceof Sensitive ? unwrapAll(leaf.value) : leaf));
}

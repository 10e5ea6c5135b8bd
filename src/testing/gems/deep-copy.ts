import { RArray, RHash, RString, type RValue } from '../../ruby/index.js';

export function deepCopy(value: RValue): RValue {
  if (value instanceof RArray) return new RArray(value.items.map(deepCopy));
  if (!(value instanceof RHash)) return value instanceof RString ? new RString(value.text, value.encoding) : value;
  const copy = value.copy();
  copy.changeValues(deepCopy);
  return copy;
}

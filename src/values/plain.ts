// Between our values and the plain JavaScript data of the library's callers.
import { PupcError } from '../base/errors.js';
import { toInteger } from './numbers.js';
import { Float, Hash, Rich, type Value } from './value.js';

export type Plain = null | boolean | number | bigint | string | readonly Plain[] | { readonly [key: string]: Plain };

/** A whole number becomes an Integer. Values of our own pass through. */
export function fromPlain(data: unknown): Value {
  if (data === undefined || data === null) return null;
  if (typeof data === 'string' || typeof data === 'boolean') return data;
  if (typeof data === 'number') return Number.isSafeInteger(data) ? data + 0 : new Float(data);
  if (typeof data === 'bigint') return toInteger(data);
  if (data instanceof Float || data instanceof Hash || data instanceof Rich) return data;
  if (Array.isArray(data)) return data.map(fromPlain);
  if (typeof data !== 'object') throw new PupcError(`A ${typeof data} is not a Puppet value`, { kind: 'input' });
  const entries = data instanceof Map ? [...data] : Object.entries(data);
  return new Hash(entries.map(([key, value]) => [fromPlain(key), fromPlain(value)]));
}

/** Loses what JavaScript cannot tell apart: 1.0 from 1, and the order of keys made of digits. */
export function toPlain(value: Value): Plain {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(toPlain);
  if (value instanceof Float) return value.value;
  if (value instanceof Hash) return Object.fromEntries(Array.from(value, ([k, v]) => [String(k), toPlain(v)]));
  return value.toString();
}

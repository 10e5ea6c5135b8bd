import { ANY, STRING, StringType, TupleType } from '../../types/index.js';
import type { Type } from '../../values/rich.js';
import { Hash, Rich, type Value } from '../../values/value.js';
import type { DataEntry } from '../summary/summary.js';
import type { Example } from './scope.js';
import { hashOf, typeOfValue } from './values.js';

const ALIAS = /^%\{\s*alias\((["'])(.+)\1\)\s*\}$/;

/** The type of a value in Hiera's data once it is interpolated. `ofAlias` gives that of another key. */
export function typeOfData(value: Value, ofAlias: (key: string) => Type = () => ANY): Type {
  const inner = (part: Value): Type => typeOfData(part, ofAlias);
  if (typeof value === 'string') {
    if (!value.includes('%{')) return value.includes('ENC[') ? STRING : new StringType(value);
    const key = ALIAS.exec(value)?.[2];
    return key === undefined ? STRING : ofAlias(key);
  }
  if (Array.isArray(value) && value.length > 0) return new TupleType(value.map(inner));
  if (value instanceof Hash) return hashOf(Array.from(value, ([key, part]) => [inner(key), inner(part)]));
  return value instanceof Rich ? ANY : typeOfValue(value);
}

export function exampleOfData({ value, span }: DataEntry): Example {
  return { type: typeOfData(value), span, isData: true };
}

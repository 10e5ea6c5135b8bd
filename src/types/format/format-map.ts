// Which format each value gets: the caller's map laid over the defaults.
import { mergeSort } from '../../base/merge-sort.js';
import { compareStrings } from '../../text/compare.js';
import type { Type } from '../../values/rich.js';
import { Hash, type Value } from '../../values/value.js';
import { isAssignable } from '../algebra/assignable.js';
import { inferType } from '../algebra/inference.js';
import { builtinType } from '../build/builtins.js';
import { known, type TypeKind } from '../model/known.js';
import { ANY } from '../model/simple.js';
import { ObjectInstance } from '../objects/instance.js';
import { type Format, type FormatMap, parseFormat } from './format.js';

interface Defaults {
  readonly top: FormatMap;
  readonly elements: FormatMap;
}

let defaults: Defaults | undefined;

export function defaultFormats(): Defaults {
  if (defaults) return defaults;
  const elements: FormatMap = [[ANY, parseFormat('%p')]];
  const letters = { Object: 'p', Float: 'f', Numeric: 'd', Array: 'a', Hash: 'h', Binary: 'B', Any: 's' };
  const top = Object.entries(letters).map(([name, letter]): [Type, Format] => {
    const format = parseFormat(`%${letter}`);
    return [builtinType(name) as Type, name === 'Array' || name === 'Hash' ? { ...format, elements } : format];
  });
  defaults = { top, elements };
  return defaults;
}

export function formatFor(value: Value, formats: FormatMap): Format {
  if (formats[0]?.[0] === ANY) return formats[0][1];
  const actual = value instanceof ObjectInstance ? value.type : inferType(value, 'detailed');
  return formats.find(([type]) => isAssignable(type, actual))?.[1] ?? parseFormat('%s');
}

/** `given` is the second argument of `String.new`: one format, or a hash of them by type. */
export function formatsFrom(given: Value | undefined, value: Value): FormatMap {
  const { top } = defaultFormats();
  if (given instanceof Hash) return overlay(top, readMap(given));
  if (typeof given !== 'string') return top;
  const container = Array.isArray(value)
    ? builtinType('Array')
    : value instanceof Hash
      ? builtinType('Hash')
      : undefined;
  return overlay(top, [[container ?? inferType(value, 'detailed'), parseFormat(given)]]);
}

function readMap(hash: Hash): FormatMap {
  return Array.from(hash, ([type, entry]) => {
    if (!(entry instanceof Hash)) return [type as Type, parseFormat(entry as string)];
    const elements = entry.get('string_formats') as Hash | undefined;
    const format: Format = {
      ...parseFormat((entry.get('format') ?? '') as string),
      separator: entry.get('separator') as string | undefined,
      association: entry.get('separator2') as string | undefined,
      elements: elements && readMap(elements),
    };
    return [type as Type, format];
  });
}

/** A caller's type hides every default that it covers. */
function overlay(lower: FormatMap, higher: FormatMap): FormatMap {
  const merged = lower.filter(([type]) => !higher.some(([own]) => !own.equals(type) && isAssignable(own, type)));
  for (const [type, format] of higher) {
    const index = merged.findIndex(([other]) => other.equals(type));
    if (index < 0) merged.push([type, format]);
    else {
      const inherited = merged[index][1].elements;
      const elements =
        inherited && format.elements ? overlay(inherited, format.elements) : (format.elements ?? inherited);
      merged[index] = [type, { ...format, elements }];
    }
  }
  return mergeSort(merged, ([a], [b]) => compareSpecificity(a, b));
}

const RANKED: readonly TypeKind[] = ['Struct', 'Hash', 'Tuple', 'Array', 'Pattern', 'Enum', 'String'];

function compareSpecificity(a: Type, b: Type): number {
  const byInclusion = Number(isAssignable(a, b)) - Number(isAssignable(b, a));
  if (byInclusion !== 0) return byInclusion;
  const [first, second] = [a, b].map((type) => RANKED.indexOf(known(type).kind));
  return first < 0 || second < 0 ? compareStrings(`${a}`, `${b}`) : first - second;
}

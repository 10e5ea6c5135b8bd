import { describePlace, placeOf } from '../../base/source.js';
import { type Builtin, builtin, overload } from '../../calls/declare.js';
import { characterCount } from '../../text/compare.js';
import { uniqueValues } from '../../values/equality.js';
import { rubyToS } from '../../values/printing.js';
import { Binary, type Callable, type Sensitive } from '../../values/rich.js';
import { flatten, Hash, type Value } from '../../values/value.js';
import { groupByKey, iteratorOf } from './iteration.js';

type Sized = Value[] | Hash | string | Binary;

function lengthOf([value]: [Sized]): number {
  if (typeof value === 'string') return characterCount(value);
  if (value instanceof Binary) return value.bytes.length;
  return value instanceof Hash ? value.size : value.length;
}

/** Ruby's `Array#join`: an inner array is joined with the same delimiter, and an empty one leaves a gap. */
export function joinValues(values: readonly Value[], delimiter: string): string {
  let text = '';
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (index > 0) text += delimiter;
    text += typeof value === 'string' ? value : Array.isArray(value) ? joinValues(value, delimiter) : rubyToS(value);
  }
  return text;
}

function uniqueBy(values: readonly Value[], block: Callable | undefined): Value[] {
  if (!block || values.length < 2) return uniqueValues(values);
  const firsts = new Hash();
  for (const value of values) {
    const key = block.call([value]);
    if (!firsts.has(key)) firsts.set(key, value);
  }
  return [...firsts.values()];
}

/** The keys that share a value, as an array, map to their distinct values. */
function uniqueEntries(hash: Hash, block: Callable | undefined): Hash {
  const groups = groupByKey(Array.from(hash, (entry) => [block ? block.call([entry[1]]) : entry[1], entry] as const));
  return new Hash(
    Array.from(groups.values() as Iterable<Value[][]>, (entries) => [
      entries.map(([key]) => key),
      uniqueValues(entries.map(([, value]) => value)),
    ]),
  );
}

export const COLLECTION_FUNCTIONS: Builtin[] = [
  builtin(
    'length',
    'Counts the elements of a collection, the characters of a string or the bytes of a Binary.',
    overload('Collection $arg', lengthOf),
    overload('String $arg', lengthOf),
    overload('Binary $arg', lengthOf),
  ),
  builtin('size', 'The same as `length`.', overload('Variant[Collection, String, Binary] $arg', lengthOf)),
  builtin(
    'empty',
    'Says whether a value is undef or has no length.',
    overload<[Sized]>('Collection $coll', (args) => lengthOf(args) === 0),
    overload<[Sensitive]>('Sensitive[String] $str', ([secret]) => secret.value === ''),
    overload<[string]>('String $str', ([text]) => text === ''),
    overload('Numeric $num', (_, { compile, span }) => {
      const place = describePlace({ ...(span && placeOf(span)), column: undefined });
      compile.warnOnce(`empty ${place}`, 'Calling function empty() with Numeric value is deprecated.', span);
      return false;
    }),
    overload<[Sized]>('Binary $bin', (args) => lengthOf(args) === 0),
    overload('Undef $x', () => true),
  ),
  builtin(
    'keys',
    'Lists the keys of a hash.',
    overload<[Hash]>('Hash $hsh', ([hash]) => [...hash.keys()]),
  ),
  builtin(
    'values',
    'Lists the values of a hash.',
    overload<[Hash]>('Hash $hsh', ([hash]) => [...hash.values()]),
  ),
  builtin(
    'flatten',
    'Makes one flat array of its arguments.',
    overload<Value[]>('Any *$args', (args) => flatten(args)),
  ),
  builtin(
    'join',
    'Joins the elements of an array into a string.',
    overload<[Value[], string?]>('Array $arg, String $delimiter?', ([values, delimiter = '']) =>
      joinValues(values, delimiter),
    ),
  ),
  builtin(
    'unique',
    "Drops repeated elements, judged by themselves or by a lambda's result.",
    overload<[string]>('String $string, Callable[String] &$block?', ([text], _, block) =>
      uniqueBy([...text], block).join(''),
    ),
    overload<[Hash]>('Hash $hash, Callable[Any] &$block?', ([hash], _, block) => uniqueEntries(hash, block)),
    overload<[Value[]]>('Array $array, Callable[Any] &$block?', ([values], _, block) => uniqueBy(values, block)),
    overload<[Value]>('Iterable $iterable, Callable[Any] &$block?', ([subject], _, block) =>
      uniqueBy(iteratorOf('unique', subject).toArray(), block),
    ),
  ),
];

import { describePlace, placeOf } from '../../base/source.js';
import { type Builtin, builtin, overload } from '../../calls/declare.js';
import { characterCount } from '../../text/compare.js';
import { uniqueValues } from '../../values/equality.js';
import { rubyToS } from '../../values/printing.js';
import { Binary, type Callable, type Sensitive } from '../../values/rich.js';
import { concatenate, findStringObject, isText, type Text, textLike, unboxed } from '../../values/strings.js';
import { flatten, Hash, type Value } from '../../values/value.js';
import { groupByKey, iteratorOf } from './iteration.js';

type Sized = Value[] | Hash | Text | Binary;

function lengthOf([value]: [Sized]): number {
  if (isText(value)) return characterCount(unboxed(value));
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

/** As `joinValues`, with the encoding that Ruby would give the result. */
function joinEncoded(values: Value[], delimiter: Text): Text {
  if (typeof delimiter === 'string' && !findStringObject(values)) return joinValues(values, delimiter);
  const parts = values.map((value) =>
    Array.isArray(value) ? joinEncoded(value, delimiter) : isText(value) ? value : rubyToS(value),
  );
  // Only a string that comes first gives the result its encoding.
  const start = isText(values[0]) ? [] : [''];
  return concatenate([...start, ...parts.flatMap((part, at) => (at === 0 ? [part] : [delimiter, part]))]);
}

function uniqueBy(values: readonly Value[], block: Callable | undefined): Value[] {
  if (!block || values.length < 2) return uniqueValues(values);
  const firsts = new Hash();
  for (const value of values) {
    const key = block.call([value]);
    if (!firsts.has(unboxed(key))) firsts.set(key, value);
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
    overload<[Sensitive]>('Sensitive[String] $str', ([secret]) => unboxed(secret.value) === ''),
    overload<[Text]>('String $str', ([text]) => unboxed(text) === ''),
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
    overload<[Value[], Text?]>('Array $arg, String $delimiter?', ([values, delimiter = '']) =>
      joinEncoded(values, delimiter),
    ),
  ),
  builtin(
    'unique',
    "Drops repeated elements, judged by themselves or by a lambda's result.",
    overload<[Text]>('String $string, Callable[String] &$block?', ([text], { compile }, block) =>
      compile.identities.fresh(textLike(text, uniqueBy(iteratorOf('unique', text).toArray(), block).join(''))),
    ),
    overload<[Hash]>('Hash $hash, Callable[Any] &$block?', ([hash], _, block) => uniqueEntries(hash, block)),
    overload<[Value[]]>('Array $array, Callable[Any] &$block?', ([values], _, block) => uniqueBy(values, block)),
    overload<[Value]>('Iterable $iterable, Callable[Any] &$block?', ([subject], _, block) =>
      uniqueBy(iteratorOf('unique', subject).toArray(), block),
    ),
  ),
];

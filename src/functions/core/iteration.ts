import { argumentError } from '../../base/errors.js';
import { Jump } from '../../calls/control.js';
import { type Builtin, blockOverload, builtin, type Overload, overload } from '../../calls/declare.js';
import { characterCount } from '../../text/compare.js';
import { iterableOf, ListIterator, PuppetIterator } from '../../types/index.js';
import { rubyEquals } from '../../values/equality.js';
import { rubyClassName } from '../../values/printing.js';
import type { Regexp } from '../../values/regexp.js';
import type { Callable } from '../../values/rich.js';
import { type Text, unboxed } from '../../values/strings.js';
import { Hash, type Integer, isTruthy, type Value } from '../../values/value.js';

export function iteratorOf(name: string, value: Value): PuppetIterator {
  const iterator = iterableOf(value);
  if (!iterator) throw argumentError(`${name}(): wrong argument type (${rubyClassName(value)}; is not Iterable.`);
  return iterator;
}

/** Runs a loop that `break()` may end. */
export function untilBreak(loop: () => void): void {
  try {
    loop();
  } catch (thrown) {
    if (!(thrown instanceof Jump && thrown.kind === 'break')) throw thrown;
  }
}

function isHashLike(value: Value): boolean {
  return value instanceof Hash || (value instanceof PuppetIterator && value.hashStyle);
}

/** Looping with an index starts a list iterator afresh, where a plain loop uses it up. */
function elementsOf(name: string, value: Value, afresh: boolean): Iterable<Value> {
  if (Array.isArray(value) || value instanceof Hash) return value;
  const iterator = iteratorOf(name, value);
  return afresh && iterator instanceof ListIterator ? iterator.toArray() : iterator;
}

/** Calls `visit` with the lambda's result for each element, until it returns true. Says whether it did. */
type Walk = (visit: (result: Value, element: Value, index: number) => boolean) => boolean;

/** The four forms of a function whose lambda takes an element, or a key or index and a value. */
function walking(name: string, run: (walk: Walk, subject: Value) => Value, valueOnly = false): Overload[] {
  const form = (subjectParameter: string, count: 1 | 2): Overload =>
    blockOverload<[Value]>(`${subjectParameter}, Callable[${count},${count}] &$block`, ([subject], _, block) => {
      const pairs = isHashLike(subject);
      const walk: Walk = (visit) => {
        let index = 0;
        for (const element of elementsOf(name, subject, count === 2)) {
          let args: Value[];
          if (count === 2) args = pairs ? (element as Value[]).slice() : [index, element];
          else args = [pairs && valueOnly ? (element as Value[])[1] : element];
          if (visit(block.call(args), element, index++)) return true;
        }
        return false;
      };
      return run(walk, subject);
    });
  const [hash, iterable] = ['Hash[Any, Any] $hash', 'Iterable $enumerable'];
  return [form(hash, 2), form(hash, 1), form(iterable, 2), form(iterable, 1)];
}

function each(walk: Walk, subject: Value): Value {
  untilBreak(() => walk(() => false));
  return subject;
}

function map(walk: Walk): Value {
  const results: Value[] = [];
  untilBreak(() =>
    walk((result) => {
      results.push(result);
      return false;
    }),
  );
  return results;
}

function filter(walk: Walk, subject: Value): Value {
  const kept: Value[] = [];
  const loop = (): boolean =>
    walk((result, element) => {
      if (isTruthy(result)) kept.push(element);
      return false;
    });
  if (!(subject instanceof Hash)) {
    untilBreak(loop);
    return kept;
  }
  // Filtering a hash does not stop for break(), which goes on to the loop around it.
  loop();
  return new Hash(kept as [Value, Value][]);
}

function firstIndex(walk: Walk, subject: Value): Value {
  let found: Value = null;
  walk((result, element, index) => {
    if (isTruthy(result)) found = isHashLike(subject) ? (element as Value[])[0] : index;
    return isTruthy(result);
  });
  return found;
}

function indexOfValue(subject: Value, wanted: Value): Value {
  const pairs = isHashLike(subject);
  let index = 0;
  for (const element of elementsOf('index', subject, true)) {
    if (rubyEquals(pairs ? (element as Value[])[1] : element, wanted)) return pairs ? (element as Value[])[0] : index;
    index++;
  }
  return null;
}

function indexInString(text: string, wanted: string | Regexp): Value {
  const at = typeof wanted === 'string' ? text.indexOf(wanted) : (wanted.regex.match(text)?.start ?? -1);
  return at < 0 ? null : characterCount(text.slice(0, at));
}

function reduce(subject: Value, start: Value | undefined, block: Callable): Value {
  let memo = start;
  untilBreak(() => {
    for (const element of elementsOf('reduce', subject, true)) {
      memo = memo === undefined ? element : block.call([memo, element]);
    }
  });
  return memo ?? null;
}

function drain(iterator: PuppetIterator, block: Callable): null {
  untilBreak(() => {
    for (const element of iterator) block.call([element]);
  });
  return null;
}

function* slicesOf(subject: Value, size: Integer): Generator<Value[]> {
  let slice: Value[] = [];
  for (const element of elementsOf('slice', subject, true)) {
    if (slice.push(element) < size) continue;
    yield slice;
    slice = [];
  }
  if (slice.length > 0) yield slice;
}

function slice([subject, size]: [Value, Integer], _: unknown, block: Callable | undefined): Value {
  if (!block) return [...slicesOf(subject, size)];
  const { parameters } = block;
  const count = parameters.some(({ optional, capturesRest }) => optional || capturesRest) ? size : parameters.length;
  if (count === 0) throw argumentError('slice(): block must define at least one parameter. Block has 0.');
  if (count !== 1 && count !== size) {
    const names = parameters.map(({ name }) => name).join(', ');
    throw argumentError(
      `slice(): block must define one parameter, or the same number of parameters as the given size of the slice (${size}). Block has ${count}; ${names}`,
    );
  }
  untilBreak(() => {
    for (const part of slicesOf(subject, size)) {
      while (count !== 1 && part.length < count) part.push(subject instanceof Hash ? [] : null);
      block.call(count === 1 ? [part] : part);
    }
  });
  return subject;
}

/** The three forms of `group_by` and `partition`. `gather` gets each element after the lambda's result for it. */
function classifying(gather: (classified: [Value, Value][]) => Value): Overload[] {
  const form = (signature: string, argumentsOf: (element: Value, index: number) => Value[]): Overload =>
    blockOverload<[Value[] | Hash]>(signature, ([collection], _, block) =>
      gather(Array.from<Value, [Value, Value]>(collection, (item, at) => [block.call(argumentsOf(item, at)), item])),
    );
  return [
    form('Collection $collection, Callable[1,1] &$block', (element) => [element]),
    form('Array $array, Callable[2,2] &$block', (element, index) => [index, element]),
    form('Collection $collection, Callable[2,2] &$block', (pair) => (pair as Value[]).slice()),
  ];
}

export function groupByKey<T extends Value>(classified: readonly (readonly [Value, T])[]): Hash {
  const groups = new Hash();
  for (const [key, element] of classified) {
    const group = groups.get(unboxed(key)) as Value[] | undefined;
    if (group) group.push(element);
    else groups.set(key, [element]);
  }
  return groups;
}

function partition(classified: [Value, Value][]): Value {
  const parts: Value[][] = [[], []];
  for (const [result, element] of classified) parts[isTruthy(result) ? 0 : 1].push(element);
  return parts;
}

export const ITERATION_FUNCTIONS: Builtin[] = [
  builtin('each', 'Runs a lambda for each element, and returns what it looped over.', ...walking('each', each)),
  builtin('map', "Collects a lambda's result for each element in an array.", ...walking('map', map)),
  builtin('filter', 'Keeps the elements for which a lambda is true.', ...walking('filter', filter)),
  builtin('any', 'Says whether a lambda is true for some element.', ...walking('any', (walk) => walk(isTruthy))),
  builtin(
    'all',
    'Says whether a lambda is true for every element.',
    ...walking('all', (walk) => !walk((result) => !isTruthy(result))),
  ),
  builtin(
    'index',
    'Finds the index or key of the first element that matches, or undef.',
    ...walking('index', firstIndex, true),
    overload<[Text, Text | Regexp]>('String $str, Variant[String,Regexp] $match', ([text, wanted]) =>
      indexInString(unboxed(text), unboxed(wanted)),
    ),
    overload<[Value, Value]>('Iterable $enumerable, Any $match', (args) => indexOfValue(...args)),
  ),
  builtin(
    'reduce',
    'Folds the elements into one value.',
    blockOverload<[Value]>('Iterable $enumerable, Callable[2,2] &$block', ([subject], _, block) =>
      reduce(subject, undefined, block),
    ),
    blockOverload<[Value, Value]>(
      'Iterable $enumerable, Any $memo, Callable[2,2] &$block',
      ([subject, memo], _, block) => reduce(subject, memo, block),
    ),
  ),
  builtin(
    'reverse_each',
    'Loops backwards, or gives an iterator that does.',
    overload<[Value]>('Iterable $iterable', ([subject]) => iteratorOf('reverse_each', subject).reverse()),
    blockOverload<[Value]>('Iterable $iterable, Callable[1,1] &$block', ([subject], _, block) =>
      drain(iteratorOf('reverse_each', subject).reverse(), block),
    ),
  ),
  builtin(
    'step',
    'Loops over every nth element, or gives an iterator that does.',
    overload<[Value, Integer]>('Iterable $iterable, Integer[1] $step', ([subject, size]) =>
      iteratorOf('step', subject).step(size),
    ),
    blockOverload<[Value, Integer]>(
      'Iterable $iterable, Integer[1] $step, Callable[1,1] &$block',
      ([subject, size], _, block) => drain(iteratorOf('step', subject).step(size), block),
    ),
  ),
  builtin(
    'slice',
    'Cuts the elements into groups of a size, and returns them or runs a lambda on each.',
    overload('Hash[Any, Any] $hash, Integer[1, default] $slice_size, Callable &$block?', slice),
    overload('Iterable $enumerable, Integer[1, default] $slice_size, Callable &$block?', slice),
  ),
  builtin('group_by', "Groups the elements in a hash, under a lambda's result for each.", ...classifying(groupByKey)),
  builtin('partition', 'Parts the elements for which a lambda is true from the rest.', ...classifying(partition)),
];

import { argumentError, PupcError } from '../../base/errors.js';
import type { Builtin } from '../../calls/declare.js';
import { countCharacters } from '../../text/character-sets.js';
import { eachStringUpTo } from '../../text/successor.js';
import { rubyEquals } from '../../values/equality.js';
import { addIntegers } from '../../values/numbers.js';
import { rubyClassName, rubyToS } from '../../values/printing.js';
import { ResourceReference } from '../../values/reference.js';
import { asString, noMethod } from '../../values/ruby-errors.js';
import { isText, textLike, unboxed } from '../../values/strings.js';
import { flatten, Hash, type Integer, isInteger, isTruthy, type Value } from '../../values/value.js';
import { integerOf } from '../core/numbers.js';
import {
  ANY_NUMBER,
  type Complain,
  type Count,
  classic,
  isDigits,
  MANY,
  ONE_OR_MORE,
  TWO,
  TWO_OR_MORE,
} from './classic.js';
import { booleanOf } from './conversions.js';

const AT_LEAST_TWO: Count = [2, MANY, 'Wrong number of arguments given (# for < 2)'];
const NEEDS_ARRAY = 'Requires array to work with';
const NEEDS_SEQUENCE = 'Requires either array or string to work with';
const LONGEST_RANGE = 1_000_000;
const RANGE_IS_FULL = Symbol('full');

/** Ruby's set operations. They take two references to one resource for different values. */
class EntrySet {
  private readonly values = new Hash();
  private readonly references = new Set<Value>();

  constructor(entries: readonly Value[] = []) {
    for (const entry of entries) this.add(entry);
  }

  has(entry: Value): boolean {
    return entry instanceof ResourceReference ? this.references.has(entry) : this.values.has(unboxed(entry));
  }

  /** False where the entry was there already. */
  add(entry: Value): boolean {
    if (this.has(entry)) return false;
    if (entry instanceof ResourceReference) this.references.add(entry);
    else this.values.set(entry, true);
    return true;
  }
}

function distinct(entries: readonly Value[]): Value[] {
  const seen = new EntrySet();
  return entries.filter((entry) => seen.add(entry));
}

function without(entries: readonly Value[], unwanted: readonly Value[]): Value[] {
  const set = new EntrySet(unwanted);
  return entries.filter((entry) => !set.has(entry));
}

/** Applies a change to an array's entries, or to a string's characters. */
function rearranged(value: Value, complain: Complain, change: (entries: Value[]) => Value[]): Value {
  if (isText(value)) return textLike(value, change([...unboxed(value)]).join(''));
  if (Array.isArray(value)) return change([...value]);
  throw complain(NEEDS_SEQUENCE);
}

function range(first: Value, last: Value, step: Integer, excludesLast: boolean): Value[] {
  const entries: Value[] = [];
  if (isDigits(rubyToS(first))) {
    const start = integerOf(first);
    const end = addIntegers(integerOf(last), excludesLast ? -1 : 0);
    for (let at = start; at <= end && entries.length < LONGEST_RANGE; at = addIntegers(at, step)) entries.push(at);
    return entries;
  }
  let position = 0;
  try {
    eachStringUpTo(rubyToS(first), rubyToS(last), excludesLast, (text) => {
      if (position++ % Number(step) === 0 && entries.push(text) === LONGEST_RANGE) throw RANGE_IS_FULL;
    });
  } catch (thrown) {
    if (thrown !== RANGE_IS_FULL) throw thrown;
  }
  return entries;
}

function selected(entries: readonly Value[], selector: string, complain: Complain): Value[] {
  const span = /^(\d+)(\.\.\.?|-)(\d+)$/m.exec(selector);
  if (!span) {
    if (!isDigits(selector)) throw complain('Unknown format of given index');
    if (integerOf(selector) >= entries.length) throw complain('Given index exceeds array size');
    return [entries[Number(integerOf(selector))]];
  }
  const [start, stop] = [Number(span[1]), Number(span[3])];
  if (start > stop) throw complain('Stop index in given indices range is smaller than the start index');
  if (stop >= entries.length) throw complain('Stop index in given indices range exceeds array size');
  return entries.slice(start, span[2] === '...' ? stop : stop + 1);
}

function firstPresent(values: readonly Value[]): Value | undefined {
  return values.find((value) => value !== null && unboxed(value) !== '');
}

export const ARRAY_FUNCTIONS: Builtin[] = [
  classic('any2array', 'Makes an array of anything. A hash gives its keys and values.', ANY_NUMBER, (args) => {
    const [only] = args;
    if (args.length !== 1) return args;
    if (only instanceof Hash) return [...only].flat();
    return Array.isArray(only) ? only : unboxed(only) === '' ? [] : args;
  }),
  classic('concat', 'Appends arrays and values to an array.', AT_LEAST_TWO, (args, complain) => {
    if (!Array.isArray(args[0])) throw complain(NEEDS_ARRAY);
    return ([] as Value[]).concat(...args);
  }),
  classic('count', 'Counts the entries that equal a value, or those that are not empty.', -2, (args, complain) => {
    if (args.length > 2) throw complain(`Wrong number of arguments given ${args.length} for 1 or 2.`, 'ArgumentError');
    const [collection, wanted] = args;
    if (typeof collection === 'string') {
      if (isTruthy(wanted)) return countCharacters(collection, [asString(wanted)]);
      throw argumentError('wrong number of arguments (given 0, expected 1+)');
    }
    if (!Array.isArray(collection) && !(collection instanceof Hash)) throw noMethod('count', collection);
    const counts = (entry: Value): boolean =>
      isTruthy(wanted) ? rubyEquals(entry, wanted) : entry !== null && entry !== '';
    return [...collection].filter(counts).length;
  }),
  classic('delete_at', 'An array without the entry at an index.', TWO_OR_MORE, ([entries, index], complain) => {
    if (!Array.isArray(entries)) throw complain(NEEDS_ARRAY);
    if (isText(index) && !isDigits(unboxed(index))) throw complain('You must provide non-negative numeric index');
    const at = Number(integerOf(unboxed(index)));
    if (at >= entries.length) throw complain('Given index exceeds size of array given');
    return entries.filter((_, i) => i !== (at < 0 ? at + entries.length : at));
  }),
  classic('difference', 'The entries of one array that another lacks.', TWO, ([first, second], complain) => {
    if (!Array.isArray(first) || !Array.isArray(second)) throw complain('Requires 2 arrays');
    return without(first, second);
  }),
  classic('intersection', 'The entries that two arrays share.', TWO, ([first, second], complain) => {
    if (!Array.isArray(first) || !Array.isArray(second)) {
      throw complain(`Requires 2 arrays, got ${rubyClassName(first)} and ${rubyClassName(second)}`);
    }
    const set = new EntrySet(second);
    return distinct(first.filter((entry) => set.has(entry)));
  }),
  classic('union', 'The entries of several arrays, each once.', AT_LEAST_TWO, (args, complain) => {
    if (!args.every(Array.isArray)) throw complain('Every parameter must be an array');
    return distinct(([] as Value[]).concat(...args));
  }),
  classic('member', 'Whether an array holds a value, or all of several.', TWO_OR_MORE, ([entries, item], complain) => {
    if (!Array.isArray(entries)) throw complain(NEEDS_ARRAY);
    if (typeof item === 'string' || isInteger(item)) return entries.includes(item);
    if (!Array.isArray(item)) throw complain('Item to search for must be a string, fixnum, or array');
    if (item.length === 0) throw complain('You must provide item to search for within array given');
    return without(item, entries).length === 0;
  }),
  classic('pick', 'The first argument that is neither undef nor empty.', ANY_NUMBER, (args, complain) => {
    const value = firstPresent(args);
    if (value === undefined) throw complain('must receive at least one non empty value');
    return value;
  }),
  classic('pick_default', 'As `pick`, but gives the last argument where all are empty.', ANY_NUMBER, (args) => {
    if (args.length === 0) throw new PupcError('Must receive at least one argument.', { rubyClass: 'RuntimeError' });
    return firstPresent(args) ?? args[args.length - 1];
  }),
  classic('range', 'The numbers or strings from one to another.', ONE_OR_MORE, (args, complain) => {
    const [first, last, stride = 1] = args;
    if (args.length > 1) {
      const step = integerOf(stride);
      if (step === 0) throw complain('3rd arg (step size) must be a non zero integer (e.g. 1 or -1)', 'ArgumentError');
      return range(first, last, step < 0 ? -step : step, false);
    }
    if (typeof first !== 'string') throw noMethod('match', first);
    const parts = /^(\w+)(\.\.\.?|-)(\w+)$/m.exec(first);
    if (parts) return range(parts[1], parts[3], 1, parts[2] === '...');
    throw complain(
      `${/[^\n]/.test(first) ? 'Unable to compute range from the value' : 'Unknown range format'}: ${first}`,
    );
  }),
  classic('reverse', 'An array or string, backwards.', ONE_OR_MORE, ([value], complain) =>
    rearranged(value, complain, (entries) => entries.reverse()),
  ),
  classic('shuffle', 'An array or string in random order.', ONE_OR_MORE, ([value], complain, { compile }) =>
    rearranged(value, complain, (entries) => {
      for (let left = entries.length; left > 1; left--) {
        const chosen = Math.floor(compile.host.random() * left);
        [entries[chosen], entries[left - 1]] = [entries[left - 1], entries[chosen]];
      }
      return entries;
    }),
  ),
  classic('values_at', 'The entries at indexes, or ranges of them.', TWO_OR_MORE, ([entries, indexes], complain) => {
    if (!Array.isArray(entries)) throw complain(NEEDS_ARRAY);
    const selectors = flatten([indexes]);
    if (selectors.length === 0) throw complain('You must provide at least one positive index to collect');
    return selectors.flatMap((one) => selected(entries, rubyToS(one), complain)).filter((entry) => entry !== null);
  }),
  classic('zip', 'Pairs the entries of two arrays.', TWO_OR_MORE, ([first, second, flat], complain) => {
    if (!Array.isArray(first) || !Array.isArray(second)) throw complain(NEEDS_ARRAY);
    const pairs = first.map((entry, i) => [entry, second[i] ?? null]);
    return isTruthy(flat) && booleanOf(unboxed(flat)) ? flatten(pairs) : pairs;
  }),
];

import { argumentError } from '../../base/errors.js';
import { mergeSort } from '../../base/merge-sort.js';
import type { CallContext } from '../../calls/context.js';
import { type Builtin, builtin, overload, refusal } from '../../calls/declare.js';
import { compareIgnoringCase, compareStrings } from '../../text/compare.js';
import { versioncmp } from '../../text/versioncmp.js';
import { SemVer, TimeValue } from '../../types/scalars/index.js';
import { rubyCompare } from '../../values/equality.js';
import { toDouble } from '../../values/numbers.js';
import { labelOf, rubyClassName, rubyInspect, rubyToS } from '../../values/printing.js';
import type { Callable } from '../../values/rich.js';
import { noMethod } from '../../values/ruby-errors.js';
import { isText, type Text, textLike, unboxed } from '../../values/strings.js';
import { Float, isNumeric, type Value } from '../../values/value.js';

type Order = (a: Value, b: Value) => number;

function incomparable(a: Value, b: Value): never {
  const byValue = b === null || typeof b === 'boolean' || isNumeric(b);
  throw argumentError(`comparison of ${rubyClassName(a)} with ${byValue ? rubyInspect(b) : rubyClassName(b)} failed`);
}

const naturalOrder: Order = (a, b) => rubyCompare(a, b) ?? incomparable(a, b);

function orderOf(block: Callable): Order {
  return (a, b) => {
    const result = block.call([a, b]);
    if (isNumeric(result)) return toDouble(result);
    if (result === null) return incomparable(a, b);
    if (isText(result)) return incomparable(result, 0);
    if (result instanceof TimeValue) return result.toDouble();
    throw noMethod('>', result);
  };
}

function sort(values: readonly Value[], block: Callable | undefined): Value[] {
  return mergeSort(values, block ? orderOf(block) : naturalOrder);
}

const NUMBER_TEXT = /^-?\d+([._eE]\d+)?$/;

/** Compares as numbers what looks like numbers, and all else as text. */
function lenientOrder(name: string, { compile }: CallContext, allStrings: boolean): Order {
  const warn = (conversion: string): void =>
    compile.warnOnce(
      `${name} ${conversion}`,
      `The ${name}() function's auto conversion of ${conversion} is deprecated - change to convert input before calling, or use lambda`,
    );
  return (a, b) => {
    const [left, right] = [rubyToS(a), rubyToS(b)];
    if (NUMBER_TEXT.test(left) && NUMBER_TEXT.test(right)) {
      warn('String to Numeric');
      return Number(left.replace('_', '')) - Number(right.replace('_', ''));
    }
    if (!allStrings) warn('Any to String');
    return compareStrings(left, right);
  };
}

function extreme(name: 'min' | 'max', summary: string, arrayKinds: readonly string[]): Builtin {
  const sign = name === 'max' ? 1 : -1;
  const pick = (kind: string, values: Value[], context: CallContext, block: Callable | undefined): Value => {
    if (values.length === 0) {
      if (block) return null;
      throw argumentError(`${name}(): Wrong number of arguments need at least one`);
    }
    const isLenient = kind === 'String' || kind === 'Any';
    const order = block ? orderOf(block) : isLenient ? lenientOrder(name, context, kind === 'String') : naturalOrder;
    return values.reduce((best, value) => (order(value, best) * sign > 0 ? value : best));
  };
  return builtin(
    name,
    summary,
    ...['Numeric', 'String', 'SemVer', 'Timespan', 'Timestamp'].map((kind) =>
      overload<Value[]>(`${kind} *$values`, (...call) => pick(kind, ...call)),
    ),
    ...[...arrayKinds, 'Any'].map((kind) =>
      overload<[Value[]]>(`Array[${kind}] $values, Callable[2,2] &$block?`, ([values], context, block) =>
        pick(kind, values, context, block),
      ),
    ),
    overload<Value[]>('Any *$values, Callable[2,2] &$block', (...call) => pick('Any', ...call)),
    overload<Value[]>('Any *$values', (...call) => pick('Any', ...call)),
  );
}

function compareValues([a, b]: [Value, Value]): Value {
  if ([a, b].some((value) => value instanceof Float && Number.isNaN(value.value))) return null;
  return Math.sign(b instanceof TimeValue ? 0 - naturalOrder(b, a) : naturalOrder(a, b));
}

function explainComparison([a, b, ...rest]: Value[]): string {
  const got = `Got ${labelOf(a)} and ${labelOf(b)}`;
  const isComparable = (value: Value): boolean =>
    isText(value) || isNumeric(value) || value instanceof SemVer || value instanceof TimeValue;
  if (!isComparable(a) || !isComparable(b)) {
    return `Non comparable type. Only values of the types Numeric, String, Semver, Timestamp and Timestamp can be compared. ${got}`;
  }
  if (rest.length === 0) {
    return `Can only compare values of the same type (or for Timestamp/Timespan also against Numeric). ${got}`;
  }
  if (!isText(a) || !isText(b)) {
    return 'The third argument (ignore case) can only be used when comparing strings';
  }
  if (rest.length > 1) return `Accepts at most 3 arguments, got ${rest.length + 2}`;
  return `The third argument (ignore case) must be a Boolean. Got ${labelOf(rest[0])}`;
}

export const ORDERING_FUNCTIONS: Builtin[] = [
  builtin(
    'sort',
    'Sorts an array or the characters of a string, by their own order or by a lambda.',
    overload<[Text]>('String $string_value, Callable[2,2] &$block?', ([text], { compile }, block) =>
      compile.identities.fresh(textLike(text, sort([...unboxed(text)], block).join(''))),
    ),
    overload<[Value[]]>('Array $array_value, Callable[2,2] &$block?', ([values], _, block) => sort(values, block)),
  ),
  extreme('max', 'Picks the highest value.', ['Numeric', 'String', 'SemVer', 'Timespan', 'Timestamp']),
  extreme('min', 'Picks the lowest value.', ['Numeric', 'SemVer', 'Timespan', 'Timestamp', 'String']),
  builtin(
    'compare',
    'Gives -1, 0 or 1 as the first value is below, equal to or above the second.',
    overload('Numeric $a, Numeric $b', compareValues),
    overload<[Text, Text, boolean?]>('String $a, String $b, Boolean $ignore_case?', ([a, b, ignoreCase = true]) =>
      Math.sign((ignoreCase ? compareIgnoringCase : compareStrings)(unboxed(a), unboxed(b))),
    ),
    overload('SemVer $a, SemVer $b', compareValues),
    overload('Numeric $a, Variant[Timespan, Timestamp] $b', compareValues),
    overload('Timestamp $a, Variant[Timestamp, Numeric] $b', compareValues),
    overload('Timespan $a, Variant[Timespan, Numeric] $b', compareValues),
    refusal('compare', 'Any $a, Any $b, Any *$ignore_case', (args) => `compare(): ${explainComparison(args)}`),
  ),
  builtin(
    'versioncmp',
    'Gives -1, 0 or 1 as the first version is older than, the same as or newer than the second.',
    overload<[string, string, boolean?]>('String $a, String $b, Boolean $ignore_trailing_zeroes?', (args) =>
      versioncmp(...args),
    ),
  ),
];

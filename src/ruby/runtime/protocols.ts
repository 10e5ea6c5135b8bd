// What native code asks of any value. Each honours the methods that Ruby code defined.
import { compareStrings } from '../../text/compare.js';
import { compareNumbers, truncate } from '../../values/numbers.js';
import { Float, type Integer, isInteger, isNumeric } from '../../values/value.js';
import { hashKey, RHash } from '../object/hash.js';
import {
  NativeProc,
  RArray,
  RException,
  RObject,
  RProc,
  RString,
  RSymbol,
  type RValue,
  symbol,
  truthy,
} from '../object/objects.js';
import type { VM } from './vm.js';

export function inspect(vm: VM, value: RValue): string {
  return toS(vm, vm.send(value, 'inspect'));
}

/** As `"#{value}"`. */
export function toS(vm: VM, value: RValue): string {
  if (value instanceof RString) return value.text;
  if (typeof value === 'number') return String(value);
  const text = vm.send(value, 'to_s');
  return text instanceof RString ? text.text : vm.addressed(value);
}

/** `a == b`, where an object equals itself, as `include?` has it. */
export function equal(vm: VM, a: RValue, b: RValue): boolean {
  if (a === b) return true;
  if (a instanceof RString && b instanceof RString && !a.klass) return a.text === b.text;
  if (a === null || a instanceof RSymbol || (typeof a === 'number' && typeof b === 'number')) return false;
  return truthy(vm.send(a, '==', [b]));
}

export function eql(a: RValue, b: RValue): boolean {
  return a === b || hashKey(a) === hashKey(b);
}

/** `pattern === value`. */
export function caseEqual(vm: VM, pattern: RValue, value: RValue): boolean {
  if (pattern instanceof RString && value instanceof RString && !pattern.klass) return pattern.text === value.text;
  return pattern instanceof RSymbol ? pattern === value : truthy(vm.send(pattern, '===', [value]));
}

/** `a <=> b` as a sign. Raises where the two have no order. */
export function compare(vm: VM, a: RValue, b: RValue): number {
  if (a instanceof RString && b instanceof RString && !a.klass) return compareStrings(a.text, b.text);
  const order = isNumeric(a) && isNumeric(b) ? compareNumbers(a, b) : Number.NaN;
  return Number.isNaN(order) ? signOf(vm, vm.send(a, '<=>', [b]), a, b) : order;
}

/** The sign of what `<=>` or a sorting block answered for two values. */
export function signOf(vm: VM, answer: RValue, a: RValue, b: RValue): number {
  if (typeof answer === 'number') return answer;
  if (answer === null) throw comparisonError(vm, a, b);
  if (truthy(vm.send(answer, '>', [0]))) return 1;
  return truthy(vm.send(answer, '<', [0])) ? -1 : 0;
}

export function comparisonError(vm: VM, a: RValue, b: RValue): RObject {
  const other = b instanceof RObject || typeof b === 'bigint' ? vm.className(b) : inspect(vm, b);
  return vm.error('ArgumentError', `comparison of ${vm.className(a)} with ${other} failed`);
}

/** A value as a TypeError names it: its class, or `nil`, `true` or `false`. */
export function describeType(vm: VM, value: RValue): string {
  if (value === null) return 'nil';
  return typeof value === 'boolean' ? String(value) : vm.className(value);
}

export function conversionError(vm: VM, value: RValue, target: string): RObject {
  return vm.error('TypeError', `no implicit conversion of ${describeType(vm, value)} into ${target}`);
}

type Kind<T> = abstract new (...args: never[]) => T;

/** Converts by a method such as `to_ary`. Undefined where the value has none, or it gives nil. */
export function tryConvert<T>(vm: VM, value: RValue, kind: Kind<T>, name: string, method: string): T | undefined {
  if (value instanceof kind) return value;
  const converted = vm.respondsTo(value, method, true) ? vm.send(value, method) : tryMissing(vm, value, method);
  if (converted instanceof kind) return converted;
  if (converted === null) return undefined;
  const from = vm.className(value);
  throw vm.error('TypeError', `can't convert ${from} to ${name} (${from}#${method} gives ${vm.className(converted)})`);
}

/** A `method_missing` that does not say what it answers is asked for conversions too. */
function tryMissing(vm: VM, value: RValue, method: string): RValue {
  const klass = vm.dispatchClass(value);
  const isScripted = (name: string): boolean => klass.findMethod(name)?.body.span !== undefined;
  if (!isScripted('method_missing') || isScripted('respond_to_missing?') || isScripted('respond_to?')) return null;
  try {
    return vm.send(value, method);
  } catch (thrown) {
    if (thrown instanceof RException && vm.isA(thrown, 'NoMethodError')) return null;
    throw thrown;
  }
}

export function tryString(vm: VM, value: RValue): RString | undefined {
  return tryConvert(vm, value, RString, 'String', 'to_str');
}

export function tryArray(vm: VM, value: RValue): RArray | undefined {
  if (!(value instanceof RObject) || (value instanceof RString && !value.klass)) return undefined;
  return tryConvert(vm, value, RArray, 'Array', 'to_ary');
}

export function tryHash(vm: VM, value: RValue): RHash | undefined {
  return tryConvert(vm, value, RHash, 'Hash', 'to_hash');
}

function fail(error: RObject): never {
  throw error;
}

export function asString(vm: VM, value: RValue): RString {
  return value instanceof RString ? value : (tryString(vm, value) ?? fail(conversionError(vm, value, 'String')));
}

export function asText(vm: VM, value: RValue): string {
  return asString(vm, value).text;
}

export function asArray(vm: VM, value: RValue): RArray {
  return value instanceof RArray ? value : (tryArray(vm, value) ?? fail(conversionError(vm, value, 'Array')));
}

export function asHash(vm: VM, value: RValue): RHash {
  return value instanceof RHash ? value : (tryHash(vm, value) ?? fail(conversionError(vm, value, 'Hash')));
}

/** By `to_int`. */
export function asInteger(vm: VM, value: RValue): Integer {
  if (isInteger(value)) return value;
  if (value === null) throw vm.error('TypeError', 'no implicit conversion from nil to integer');
  if (value instanceof Float) {
    if (Number.isFinite(value.value)) return truncate(value.value);
    throw vm.error('FloatDomainError', String(value));
  }
  const converted = vm.respondsTo(value, 'to_int', true) ? vm.send(value, 'to_int') : null;
  return isInteger(converted) ? converted : fail(conversionError(vm, value, 'Integer'));
}

/** An index or a count. */
export function asInt(vm: VM, value: RValue): number {
  if (typeof value === 'number') return value;
  const integer = asInteger(vm, value);
  if (integer < 2n ** 63n && integer >= -(2n ** 63n)) return Number(integer);
  throw vm.error('RangeError', "bignum too big to convert into `long'");
}

export function asDouble(vm: VM, value: RValue): number {
  if (value instanceof Float) return value.value;
  if (isInteger(value)) return Number(value);
  if (vm.isA(value, 'Numeric')) return asDouble(vm, vm.send(value, 'to_f'));
  throw vm.error('TypeError', `can't convert ${describeType(vm, value)} into Float`);
}

/** The name of a method, constant or variable. */
export function asName(vm: VM, value: RValue): string {
  if (value instanceof RSymbol) return value.name;
  const text = tryString(vm, value)?.text;
  return text ?? fail(vm.error('TypeError', `${inspect(vm, value)} is not a symbol nor a string`));
}

/** What `&value` passes. */
export function asBlock(vm: VM, value: RValue): RProc | undefined {
  if (value === null) return undefined;
  if (value instanceof RSymbol) return symbolProc(vm, value.name);
  const proc = tryConvert(vm, value, RProc, 'Proc', 'to_proc');
  return proc ?? fail(vm.error('TypeError', `wrong argument type ${vm.className(value)} (expected Proc)`));
}

export function symbolProc(vm: VM, name: string): RProc {
  const proc = new NativeProc((args, block) => {
    if (args.length === 0) throw vm.error('ArgumentError', 'no receiver given');
    return vm.sendPublic(args[0], name, args.slice(1), block);
  }, -2);
  proc.isLambda = true;
  return proc;
}

export function needBlock(vm: VM, block: RProc | undefined): RProc {
  return block ?? fail(vm.error('LocalJumpError', 'no block given (yield)'));
}

/** The items that `*value` spreads. They may be the array's own. */
export function splat(vm: VM, value: RValue): RValue[] {
  if (value instanceof RArray) return value.items;
  return value === null ? [] : (tryConvert(vm, value, RArray, 'Array', 'to_a')?.items ?? [value]);
}

/** Removes and returns the last argument where the caller wrote it as keywords. With `known`, rejects any other. */
export function takeKeywords(vm: VM, args: RValue[], known?: readonly string[]): RHash | undefined {
  const last = args[args.length - 1];
  if (!(last instanceof RHash) || !last.isKeywords) return undefined;
  args.pop();
  const unknown = known ? last.keys().filter((key) => !known.some((name) => symbol(name) === key)) : [];
  if (unknown.length > 0) throw keywordError(vm, 'unknown', unknown);
  return last;
}

export function keywordError(vm: VM, fault: 'unknown' | 'missing', keys: readonly RValue[]): RObject {
  const names = keys.map((key) => inspect(vm, key)).join(', ');
  return vm.error('ArgumentError', `${fault} keyword${keys.length > 1 ? 's' : ''}: ${names}`);
}

/** Keywords to pass as the last argument of `send`. */
export function keywords(fields: Readonly<Record<string, RValue | undefined>>): RHash {
  const hash = RHash.of(fields);
  hash.isKeywords = true;
  return hash;
}

/** Calls `each`, and leaves it as `break` would once `visit` returns true. */
export function iterate(vm: VM, receiver: RValue, visit: (args: RValue[]) => unknown, args: RValue[] = []): void {
  const block: RProc = new NativeProc((yielded) => {
    if (visit(yielded) === true) throw block;
    return null;
  });
  try {
    vm.send(receiver, 'each', args, block);
  } catch (thrown) {
    if (thrown !== block) throw thrown;
  }
}

const newVisits = (): Map<string, Set<RValue>> => new Map();

/** Runs `body`, or gives `again` where the same job is already under way on the object, as in `[[...]]`. */
export function guardRecursion<T>(vm: VM, job: string, object: RValue, again: T, body: () => T): T {
  const visits = vm.state(newVisits);
  const active = visits.get(job) ?? new Set();
  visits.set(job, active);
  if (active.has(object)) return again;
  active.add(object);
  try {
    return body();
  } finally {
    active.delete(object);
  }
}

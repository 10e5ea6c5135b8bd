// What Puppet does to the arguments and result of a function of the 3.x API.

import { argumentError, PupcError } from '../base/errors.js';
import { withoutRoot } from '../syntax/names.js';
import { ClassType, PuppetIterator, ResourceType } from '../types/index.js';
import { mapHash } from '../values/nested.js';
import { MAX_INTEGER, MIN_INTEGER } from '../values/numbers.js';
import { ResourceReference } from '../values/reference.js';
import { Regexp } from '../values/regexp.js';
import { isUndef } from '../values/rich.js';
import { Hash, Rich, type Value } from '../values/value.js';

const PASSED_AS_TEXT: readonly string[] = ['SemVer', 'SemVerRange', 'Binary', 'Timespan', 'Timestamp'];

/** `arity` is the number of arguments, or `-(least + 1)` for no upper bound. */
export function checkLegacyArity(name: string, arity: number, given: number): void {
  const least = -arity - 1;
  if (arity >= 0 ? given === arity : given >= least) return;
  const wanted = arity >= 0 ? arity : `minimum ${least}`;
  throw argumentError(`${name}(): Wrong number of arguments given (${given} for ${wanted})`);
}

/** As `toResourceValue`, but undef at the top becomes an empty string, and rich scalars become text. */
export function toLegacyArguments(args: readonly Value[]): Value[] {
  return args.map((value) => (isUndef(value) ? '' : toLegacy(value)));
}

/** What a resource's parameter holds: arrays and hashes are copied, and `File['/a']` becomes a reference. */
export function toResourceValue(value: Value): Value {
  if (typeof value === 'bigint') return checkedInteger(value);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(toResourceValue);
  if (value instanceof Hash) return mapHash(value, toResourceValue);
  if (value instanceof ResourceType || value instanceof ClassType) return referenceOfType(value).copy();
  if (value instanceof PuppetIterator) {
    throw new PupcError('Use of an Iterator is not supported here', { rubyClass: 'Puppet::Error' });
  }
  return isUndef(value) ? null : value;
}

export function referenceOfType(type: ResourceType | ClassType): ResourceReference {
  type.reference ??=
    type instanceof ClassType ? referenceTo('class', type.className) : referenceTo(type.resourceType ?? '', type.title);
  return type.reference;
}

/** For a value within an argument. */
export function toLegacy(value: Value): Value {
  if (typeof value === 'string' || value === null) return value;
  if (Array.isArray(value)) return value.map(toLegacy);
  if (value instanceof Hash) return mapHash(value, toLegacy);
  if (value instanceof Regexp) return value.inspect();
  return value instanceof Rich && PASSED_AS_TEXT.includes(value.typeName) ? value.toString() : toResourceValue(value);
}

function referenceTo(typeName: string, title: string | undefined): ResourceReference {
  const type = withoutRoot(typeName).toLowerCase();
  if (type !== 'class') return new ResourceReference(type, title ?? '');
  if (title !== undefined) return new ResourceReference(type, withoutRoot(title));
  throw argumentError('No title provided and "class" is not a valid resource reference');
}

function checkedInteger(value: bigint): bigint {
  if (value >= MIN_INTEGER && value <= MAX_INTEGER) return value;
  const end = value > 0 ? 'max' : 'min';
  throw new PupcError(`Use of a Ruby Integer outside of Puppet Integer ${end} range, got '0x${value.toString(16)}'`, {
    rubyClass: 'Puppet::Error',
  });
}

/** Copies arrays and hashes, with the symbol `:undef` as undef at any depth. */
export function fromLegacyResult(value: Value): Value {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(fromLegacyResult);
  if (value instanceof Hash) return mapHash(value, fromLegacyResult);
  return isUndef(value) ? null : value;
}

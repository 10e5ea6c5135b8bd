import { PupcError, unsupported } from '../base/errors.js';
import { inspectString, inspectSymbol } from '../text/inspect.js';
import { requireFloat, requireInteger } from '../text/numbers.js';
import { type FormatAdapter, sprintf } from '../text/sprintf.js';
import { mapLeaves } from './nested.js';
import { toDouble, truncate } from './numbers.js';
import { ResourceReference } from './reference.js';
import { Regexp } from './regexp.js';
import { DEFAULT, RubySymbol, Type } from './rich.js';
import { derivedText, findStringObject, isForeign, isText, type Text } from './strings.js';
import { Float, Hash, isInteger, isNumeric, StringObject, type Value } from './value.js';

/** What `"${value}"` gives. */
export function interpolate(value: Value): string {
  if (typeof value === 'string') return value;
  if (typeof value !== 'object') return String(value);
  if (value === null) return '';
  if (Array.isArray(value)) return `[${value.map(interpolate).join(', ')}]`;
  if (value instanceof Hash) {
    return `{${Array.from(value, ([key, entry]) => `${interpolate(key)} => ${interpolate(entry)}`).join(', ')}}`;
  }
  if (value instanceof Regexp) return value.delimited;
  return value instanceof RubySymbol && value.name === 'undef' ? '' : value.toString();
}

/** As `interpolate`, with the encoding that Ruby would give the result. */
export function interpolateEncoded(value: Value): Text {
  if (typeof value !== 'object' || value instanceof StringObject) return isText(value) ? value : String(value);
  const foreign = findStringObject(value, isForeign);
  return foreign ? derivedText(interpolate(value), '', foreign) : interpolate(value);
}

/** Ruby's `to_s`. */
export function rubyToS(value: Value): string {
  if (typeof value === 'string') return value;
  if (value === null) return '';
  return Array.isArray(value) || value instanceof Hash ? rubyInspect(value) : value.toString();
}

/** Ruby's `inspect`. */
export function rubyInspect(value: Value): string {
  if (typeof value === 'string') return inspectString(value);
  if (value instanceof StringObject) return inspectString(value.text);
  if (value === null) return 'nil';
  if (typeof value !== 'object' || value instanceof Float) return value.toString();
  if (Array.isArray(value)) return `[${value.map(rubyInspect).join(', ')}]`;
  if (value instanceof Hash) {
    return `{${Array.from(value, ([key, entry]) => `${rubyInspect(key)}=>${rubyInspect(entry)}`).join(', ')}}`;
  }
  return value instanceof RubySymbol ? inspectSymbol(value.name) : value.inspect();
}

const RICH_LABELS: ReadonlyMap<string, string> = new Map([
  ['Regexp', 'Regexp'],
  ['Binary', 'Binary'],
  ['Sensitive', 'Sensitive'],
  ['Timestamp', 'Timestamp'],
  ['Timespan', 'Timespan'],
  ['SemVer', 'Semver'],
  ['SemVerRange', 'SemverRange'],
]);

/** What Puppet's evaluation errors call a value. */
export function labelOf(value: Value): string {
  if (value === null) return 'Undef Value';
  if (typeof value === 'boolean') return 'Boolean';
  if (typeof value !== 'object' || !('typeName' in value) || isText(value)) return rubyClassName(value);
  if (!(value instanceof Type)) return RICH_LABELS.get(value.typeName) ?? 'Object';
  return 'title' in value && typeof value.title === 'string' ? `${value} Resource-Reference` : `${value}-Type`;
}

/** "an Integer", "a '+' expression". Puppet counts y as a vowel. */
export function withArticle(label: string): string {
  // Errors are labelled while the stack may be full, and V8 aborts if it must compile a regex there.
  const first = label.charAt(label[0] === '"' || label[0] === "'" ? 1 : 0);
  return `${first !== '' && 'aeiouyAEIOUY'.includes(first) ? 'an' : 'a'} ${label}`;
}

const RICH_CLASSES: ReadonlyMap<string, string> = new Map([
  ['Binary', 'Puppet::Pops::Types::PBinaryType::Binary'],
  ['Sensitive', 'Puppet::Pops::Types::PSensitiveType::Sensitive'],
  ['Timestamp', 'Puppet::Pops::Time::Timestamp'],
  ['Timespan', 'Puppet::Pops::Time::Timespan'],
  ['SemVer', 'SemanticPuppet::Version'],
  ['SemVerRange', 'SemanticPuppet::VersionRange'],
  ['URI', 'URI::Generic'],
  ['Resource', 'Puppet::Resource'],
  ['Callable', 'Puppet::Pops::Evaluator::Closure::Dynamic'],
  ['Iterator', 'Puppet::Pops::Types::Iterator'],
]);

/** Ruby's `value.class.name`. A rich value can give its own as a `rubyClass` property. */
export function rubyClassName(value: Value): string {
  if (typeof value === 'string') return 'String';
  if (typeof value === 'boolean') return value ? 'TrueClass' : 'FalseClass';
  if (typeof value !== 'object') return 'Integer';
  if (value === null) return 'NilClass';
  if (Array.isArray(value)) return 'Array';
  if (value instanceof Hash) return 'Hash';
  if (value instanceof Float) return 'Float';
  if (value === DEFAULT) return 'Symbol';
  if ('rubyClass' in value && typeof value.rubyClass === 'string') return value.rubyClass;
  if (!(value instanceof Type)) return RICH_CLASSES.get(value.typeName) ?? value.typeName;
  return `Puppet::Pops::Types::P${'title' in value ? 'Resource' : /^\w*/.exec(value.toString())?.[0]}Type`;
}

/** Ruby's `sprintf` on Puppet values. A named reference finds a string key, as in Puppet's `sprintf`. */
export function rubySprintf(format: string, args: readonly Value[]): string {
  return sprintf(format, args, VALUE_ADAPTER);
}

export const VALUE_ADAPTER: FormatAdapter<Value> = {
  toS: (value) => rubyToS(value instanceof ResourceReference ? value : withoutReference(value)),
  inspect: (value) => rubyInspect(withoutReference(value)),
  toInteger(value) {
    if (isInteger(value)) return value;
    if (typeof value === 'string') return requireInteger(value);
    const number = value instanceof Float ? value.value : secondsOf(value, 'Integer');
    if (!Number.isFinite(number)) throw new PupcError(String(number), { rubyClass: 'FloatDomainError' });
    return truncate(number);
  },
  toFloat(value) {
    if (typeof value === 'string') return requireFloat(value);
    return isNumeric(value) ? toDouble(value) : secondsOf(value, 'Float');
  },
  asString: (value) => (typeof value === 'string' ? value : undefined),
  asFraction: (value) => (isInteger(value) ? [BigInt(value), 1n] : undefined),
  isHash: (value) => value instanceof Hash,
  entry: (hash, name) => (hash as Hash).get(name),
};

/** Ruby's `inspect` of a reference lists its parameters, which depend on its type. */
function withoutReference(value: Value): Value {
  mapLeaves(value, (leaf) => {
    if (leaf instanceof ResourceReference)
      throw unsupported(`pupc cannot print ${leaf} as Ruby would here`, { hint: 'Convert it with String() first.' });
    return leaf;
  });
  return value;
}

/** Of the other values, only a Timestamp or a Timespan converts to a number. */
function secondsOf(value: Value, target: string): number {
  if (typeof value === 'object' && value !== null && 'nanoseconds' in value) return Number(value.nanoseconds) / 1e9;
  const name = value === null || typeof value === 'boolean' ? rubyInspect(value) : rubyClassName(value);
  throw new PupcError(`can't convert ${name} into ${target}`, { rubyClass: 'TypeError' });
}

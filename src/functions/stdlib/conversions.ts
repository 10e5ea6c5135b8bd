import { PupcError } from '../../base/errors.js';
import { type Builtin, builtin, overload } from '../../calls/declare.js';
import { leadingFloat, parseFloatText } from '../../text/numbers.js';
import { inferType } from '../../types/index.js';
import { compareNumbers } from '../../values/numbers.js';
import { rubyInspect, rubyToS } from '../../values/printing.js';
import type { Type } from '../../values/rich.js';
import { asString } from '../../values/ruby-errors.js';
import { Float, flatten, Hash, isInteger, isNumeric, isTruthy, type Value } from '../../values/value.js';
import { integerOf } from '../core/numbers.js';
import { classic, isDigits, ONE, ONE_OR_MORE } from './classic.js';

const SIZE_PREFIXES = ['', 'k', 'M', 'G', 'T', 'P', 'E'];

/** What `str2bool` makes of a value. An empty line anywhere makes it false. */
export function booleanOf(value: Value): boolean {
  if (typeof value === 'boolean') return value;
  if (typeof value !== 'string') throw new PupcError('str2bool(): Requires string to work with');
  const lines = value.replace(/\n$/, '').split('\n');
  if (lines.includes('')) return false;
  if (lines.some((line) => /^(?:1|t|y|true|yes)$/i.test(line))) return true;
  if (lines.some((line) => /^(?:0|f|n|false|no)$/i.test(line) || /^undef(?:ined)?$/.test(line))) return false;
  throw new PupcError('str2bool(): Unknown type of boolean given');
}

function isPositive(value: Value): boolean {
  if (typeof value !== 'string') return integerOf(isNumeric(value) ? value : rubyToS(value)) > 0;
  const number = parseFloatText(value);
  if (number !== undefined) return number >= 1;
  const cause = `invalid value for Float(): ${rubyInspect(value)}`;
  throw new PupcError(`num2bool(): '${value}' does not look like a number: ${cause}`);
}

export const CONVERSION_FUNCTIONS: Builtin[] = [
  classic('str2bool', 'The boolean that a word such as yes or no stands for.', ONE_OR_MORE, ([text]) =>
    booleanOf(text),
  ),
  classic('num2bool', 'True for a number of at least one.', ONE, ([number]) => isPositive(number)),
  classic('bool2num', '1 for true, and 0 for false.', ONE_OR_MORE, ([value]) => (booleanOf(value) ? 1 : 0)),
  classic('any2bool', 'The boolean that any value stands for.', ONE_OR_MORE, ([value]) => {
    if (isNumeric(value) || (typeof value === 'string' && parseFloatText(value) !== undefined))
      return isPositive(value);
    return typeof value === 'string' || typeof value === 'boolean' ? booleanOf(value) : value !== null;
  }),
  classic('bool2str', 'One of two words, for true or false.', -1, (args, complain) => {
    if (args.length !== 1 && args.length !== 3)
      throw complain(`Wrong number of arguments given (${args.length} for 3)`);
    const [value, yes, no] = args;
    const words = [isTruthy(yes) ? yes : 'true', isTruthy(no) ? no : 'false'];
    if (typeof value !== 'boolean') throw complain('Requires a boolean to work with');
    if (words.some((word) => typeof word !== 'string')) throw complain('Requires strings to convert to');
    return words[value ? 0 : 1];
  }),
  classic('clamp', 'The middle one of three whole numbers.', -2, (args, complain) => {
    const values = flatten(args);
    if (values.length !== 3) throw complain('Wrong number of arguments, need three to clamp');
    for (const value of values) {
      if (typeof value === 'string' && !isDigits(value)) throw complain(`Required explicit numeric (${value}:String)`);
      if (value instanceof Hash) throw complain(`The Hash type is not allowed (${rubyToS(value)})`);
    }
    return values.map(integerOf).sort(compareNumbers)[1];
  }),
  classic('convert_base', 'Writes a number in another base.', 2, (args, complain) => {
    const wrong = args.findIndex((value) => typeof value !== 'string' && !isInteger(value));
    if (wrong >= 0)
      throw complain(`${wrong === 0 ? 'First' : 'Second'} argument must be either a string or an integer`);
    if (args.some((value) => typeof value === 'string' && !isDigits(value))) {
      throw complain('First argument must be an integer or a string corresponding to an integer in base 10');
    }
    const [number, base] = args.map(integerOf);
    if (base < 2 || base > 36) throw complain('base must be at least 2 and must not be greater than 36');
    return BigInt(number).toString(Number(base));
  }),
  classic('to_bytes', 'The bytes in a size such as 4 kB.', ONE, ([size], complain) => {
    if (isNumeric(size)) return size;
    const [, number, prefix] = /^([0-9.e+-]*)[ \t-\r]*([^bB]?)/u.exec(asString(size)) as RegExpExecArray;
    const power = SIZE_PREFIXES.indexOf(prefix);
    if (power < 0) throw complain(`Unknown prefix ${prefix}`);
    return integerOf(new Float(leadingFloat(number) * 1024 ** power));
  }),
  builtin(
    'is_a',
    'Whether a value is of a type.',
    overload<[Value, Type]>('Any $value, Type $type', ([value, type]) => type.isInstance(value)),
  ),
  builtin(
    'stdlib::type_of',
    'The exact type of a value.',
    overload<[Value]>('Any $value', ([value]) => inferType(value, 'detailed')),
  ),
];

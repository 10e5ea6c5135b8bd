import { argumentError } from '../../base/errors.js';
import type { CallContext } from '../../calls/context.js';
import { type Builtin, builtin, legacyBuiltin, overload } from '../../calls/declare.js';
import { downcase } from '../../text/letter-case.js';
import { leadingFloat, leadingInteger, parseFloatText } from '../../text/numbers.js';
import { absolute, wholeNumber } from '../../types/conversion/numbers.js';
import { toDouble, toInteger } from '../../values/numbers.js';
import { noMethod } from '../../values/ruby-errors.js';
import { Float, Hash, type Integer, isInteger, isTruthy, type Numeric, type Value } from '../../values/value.js';
import { joinValues } from './collections.js';
import { seededBy } from './digests.js';

function warnOfString(name: string, target: string, { compile }: CallContext): void {
  compile.warnOnce(
    `${name} of a string`,
    `The ${name}() function's auto conversion of String to ${target} is deprecated - change to convert input before calling`,
  );
}

function rounding(name: string, summary: string, round: (value: number) => number): Builtin {
  return builtin(
    name,
    summary,
    overload<[Numeric]>('Numeric $val', ([amount]) =>
      isInteger(amount) ? amount : wholeNumber(round(toDouble(amount))),
    ),
    overload<[string]>('String $val', ([text], context) => {
      warnOfString(name, 'Float', context);
      const value = parseFloatText(text);
      if (value === undefined) throw argumentError(`${name}(): cannot convert given value to a floating point value.`);
      return wholeNumber(round(value));
    }),
  );
}

function absoluteOfText([text]: [string], context: CallContext): Value {
  warnOfString('abs', 'Numeric', context);
  if (/^-?\d+\.\d+$/m.test(text)) return new Float(Math.abs(leadingFloat(text)));
  if (/^-?\d+$/m.test(text)) return absolute(leadingInteger(text));
  throw argumentError('abs(): Requires float or integer to work with - was given non decimal string');
}

/** Ruby's `to_i`. */
export function integerOf(value: Value): Integer {
  if (value === null) return 0;
  if (isInteger(value)) return value;
  if (value instanceof Float) return wholeNumber(value.value);
  if (typeof value !== 'string') throw noMethod('to_i', value);
  return leadingInteger(value);
}

function fqdnRandom([limit, seed = null, ignoreCase]: Value[], { scope }: CallContext): Value {
  const max = integerOf(limit);
  const facts = scope.get('facts');
  const networking = facts instanceof Hash ? facts.get('networking') : null;
  let fqdn = (networking instanceof Hash ? networking.get('fqdn') : null) ?? null;
  if (isTruthy(ignoreCase)) {
    if (typeof fqdn !== 'string') throw noMethod('downcase', fqdn);
    fqdn = downcase(fqdn);
  }
  if (max <= 0) throw argumentError(`invalid argument - ${max}`);
  return toInteger(BigInt(seededBy('md5', joinValues([fqdn, max, seed], ':')).below(max)));
}

export const NUMBER_FUNCTIONS: Builtin[] = [
  builtin(
    'abs',
    'Drops the sign of a number.',
    overload<[Numeric]>('Numeric $val', ([amount]) => absolute(amount)),
    overload('String $val', absoluteOfText),
  ),
  rounding('ceiling', 'Rounds up to an integer.', Math.ceil),
  rounding('floor', 'Rounds down to an integer.', Math.floor),
  builtin(
    'round',
    'Rounds to the nearest integer, with halves away from zero.',
    overload<[Numeric]>('Numeric $val', ([amount]) => {
      const value = toDouble(amount);
      return wholeNumber(value > 0 ? value + 0.5 : value - 0.5);
    }),
  ),
  legacyBuiltin(
    'fqdn_rand',
    'Gives a number below a limit that is always the same for a node and seed.',
    -2,
    fqdnRandom,
  ),
];

import { PupcError } from '../../base/errors.js';
import type { Span } from '../../base/source.js';
import { TimeValue } from '../../types/scalars/index.js';
import { toInteger } from '../../values/numbers.js';
import { rubyToS } from '../../values/printing.js';
import { isText, unboxed } from '../../values/strings.js';
import { Float, isNumeric, type Numeric, type Value } from '../../values/value.js';
import { failure } from '../code.js';
import type { Scope } from '../scope.js';

const NUMBER = /^(?:::)?[ \t]*([-+]?)[ \t]*(?:(0[xX][\da-fA-F]+)|(\d+)((?:\.\d+)?(?:[eE]-?\d+)?))[ \t]*$/;

/** A number, or text that is written as one. */
export function readNumber(value: Value): Numeric | undefined {
  if (isNumeric(value)) return value;
  const parts = isText(value) ? NUMBER.exec(unboxed(value)) : null;
  if (!parts) return undefined;
  const [, sign, hex, digits = '', fraction] = parts;
  const octal = /^0\d/.test(digits);
  if (octal && /[89]/.test(digits)) return undefined;
  if (fraction) {
    const size = Number(digits + fraction);
    // Puppet takes `0e1` and its kin for text.
    if (!Number.isFinite(size) || (Number(digits) === 0 && /^\.?0*[eE]/.test(fraction))) return undefined;
    return new Float(sign === '-' ? -size : size);
  }
  const size = BigInt(hex ?? (octal ? `0o${digits}` : digits));
  return toInteger(sign === '-' ? -size : size);
}

export function coerceNumber(value: Value, scope: Scope, span: Span): Numeric | TimeValue {
  if (isNumeric(value) || value instanceof TimeValue) return value;
  const number = readNumber(value);
  if (number === undefined) throw failure(`The value '${rubyToS(value)}' cannot be converted to Numeric.`, span);
  const message = `The string '${value}' was automatically coerced to the numerical value ${number}`;
  scope.run.strictly(new PupcError(message, { span }));
  return number;
}

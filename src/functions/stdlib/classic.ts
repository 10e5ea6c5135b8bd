// stdlib's functions of the 3.x API check their own arguments, and otherwise fail as Ruby does.

import { PupcError } from '../../base/errors.js';
import type { CallContext } from '../../calls/context.js';
import { type Builtin, legacyBuiltin } from '../../calls/declare.js';
import { Sensitive } from '../../values/rich.js';
import type { Value } from '../../values/value.js';

/** How many arguments a function takes, and its own words for a wrong number, with `#` for the number given. */
export type Count = readonly [least: number, most: number, complaint: string];

/** Makes an error that starts with the function's name. */
export type Complain = (problem: string, rubyClass?: string) => PupcError;

export const MANY = Number.POSITIVE_INFINITY;
export const ONE: Count = [1, 1, 'Wrong number of arguments given (# for 1)'];
export const ONE_OR_MORE: Count = [1, MANY, ONE[2]];
export const TWO: Count = [2, 2, 'Wrong number of arguments given (# for 2)'];
export const TWO_OR_MORE: Count = [2, MANY, TWO[2]];
export const TWO_UNBRACKETED: Count = [2, 2, 'Wrong number of arguments given # for 2'];
export const ANY_NUMBER = -1;

/** A number for `count` is the arity that Puppet itself checks. */
export function classic(
  name: string,
  summary: string,
  count: Count | number,
  run: (args: Value[], complain: Complain, context: CallContext) => Value,
): Builtin {
  const complain: Complain = (problem, rubyClass = 'Puppet::ParseError') =>
    new PupcError(`${name}(): ${problem}`, { rubyClass });
  return legacyBuiltin(name, summary, typeof count === 'number' ? count : ANY_NUMBER, (args, context) => {
    if (typeof count !== 'number' && (args.length < count[0] || args.length > count[1])) {
      throw complain(count[2].replace('#', String(args.length)));
    }
    return run(args, complain, context);
  });
}

export function unwrapped(value: Value): Value {
  return value instanceof Sensitive ? value.value : value;
}

/** Ruby's `^...$` holds where any one line matches. */
export function isDigits(text: string): boolean {
  return /(?:^|\n)\d+(?:\n|$)/.test(text);
}

// The errors that Ruby itself raises when a function that checks nothing is given the wrong kind of value.
import { PupcError } from '../../base/errors.js';
import type { Overload } from '../../calls/declare.js';
import { rubyClassName, rubyInspect } from '../../values/printing.js';
import type { Value } from '../../values/value.js';

export function argumentError(message: string): PupcError {
  return new PupcError(message, { rubyClass: 'ArgumentError' });
}

export function noMethod(name: string, receiver: Value): PupcError {
  return new PupcError(`undefined method \`${name}' for ${rubyInspect(receiver)}:${rubyClassName(receiver)}`, {
    rubyClass: 'NoMethodError',
  });
}

export function noConversion(value: Value, wanted: string): PupcError {
  const given = value === null || typeof value === 'boolean' ? rubyInspect(value) : rubyClassName(value);
  return new PupcError(`no implicit conversion of ${given} into ${wanted}`, { rubyClass: 'TypeError' });
}

export function asString(value: Value): string {
  if (typeof value !== 'string') throw noConversion(value, 'String');
  return value;
}

/** An overload that is there only to explain a wrong call. */
export function refusal(name: string, signature: string, explain: (args: Value[]) => string): Overload {
  return {
    signature,
    refuses: true,
    run: (args) => {
      throw argumentError(`'${name}' ${explain(args)}`);
    },
  };
}

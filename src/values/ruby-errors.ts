// The errors that Ruby itself raises when code that checks nothing is given the wrong kind of value.
import { PupcError } from '../base/errors.js';
import { rubyClassName, rubyInspect } from './printing.js';
import { isText, unboxed } from './strings.js';
import type { Value } from './value.js';

export function noMethodMessage(name: string, receiver: Value): string {
  return `undefined method \`${name}' for ${rubyInspect(receiver)}:${rubyClassName(receiver)}`;
}

export function noMethod(name: string, receiver: Value): PupcError {
  return new PupcError(noMethodMessage(name, receiver), { rubyClass: 'NoMethodError' });
}

export function noConversion(value: Value, wanted: string): PupcError {
  const given = value === null || typeof value === 'boolean' ? rubyInspect(value) : rubyClassName(value);
  return new PupcError(`no implicit conversion of ${given} into ${wanted}`, { rubyClass: 'TypeError' });
}

export function asString(value: Value): string {
  if (!isText(value)) throw noConversion(value, 'String');
  return unboxed(value);
}

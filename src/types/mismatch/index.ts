import { PupcError } from '../../base/errors.js';
import type { Type } from '../../values/rich.js';
import type { Value } from '../../values/value.js';
import { isAssignable } from '../algebra/assignable.js';
import { generalize } from '../algebra/generalize.js';
import { inferType } from '../algebra/inference.js';
import type { StructMember } from '../model/collections.js';
import { Deferred } from '../objects/instance.js';
import { faultsOf } from './compare.js';
import { type Fault, inside, remark } from './faults.js';
import { sentenceOf } from './wording.js';

export { signatureMismatch } from './calls.js';

/** `${subject} expects a String value, got Integer`. */
export function describeMismatch(subject: string, expected: Type, value: Value): string {
  return describeTypeMismatch(subject, expected, inferType(value, 'detailed'));
}

export function describeTypeMismatch(subject: string, expected: Type, actual: Type): string {
  const sentences = inside(subject, faultsOf(expected, actual)).map(sentenceOf);
  return sentences.length === 1 ? sentences[0].trim() : sentences.join('\n ');
}

/** Throws `${subject} has wrong type, expects ...`. */
export function assertInstance<V extends Value>(subject: string | (() => string), type: Type, value: V): V {
  if (type.isInstance(value)) return value;
  const name = typeof subject === 'string' ? subject : subject();
  throw new PupcError(describeMismatch(`${name} has wrong type,`, type, value), {
    rubyClass: 'Puppet::Pops::Types::TypeAssertionError',
  });
}

export interface ParameterCheck {
  readonly missingOk?: boolean;
  /** The return type of a Deferred's function. Where there is none, the value passes. */
  readonly deferredType?: (value: Deferred) => Type | undefined;
}

/** For a class, define or EPP template: `${subject}: parameter 'a' expects ...`, or undefined where all is well. */
export function describeParameterMismatch(
  subject: string,
  parameters: readonly StructMember[],
  given: ReadonlyMap<Value, Value>,
  check: ParameterCheck = {},
): string | undefined {
  const faults: Fault[] = [];
  let matched = 0;
  for (const { name, optional, type } of parameters) {
    const value = given.get(name);
    if (value === undefined) {
      if (!optional && !check.missingOk) faults.push(...remark(`expects a value for parameter '${name}'`));
      continue;
    }
    matched++;
    const actual = value instanceof Deferred ? misfitOfDeferred(type, value, check) : misfitOf(type, value);
    if (actual) for (const fault of inside(`parameter '${name}'`, faultsOf(type, actual))) faults.push(fault);
  }
  if (matched < given.size) faults.unshift(...strayParameters(parameters, given));
  if (faults.length === 0) return undefined;
  return `${subject}:${faults.length > 1 ? '\n ' : ''}${faults.map(sentenceOf).join('\n ')}`;
}

function strayParameters(parameters: readonly StructMember[], given: ReadonlyMap<Value, Value>): Fault[] {
  const names = new Set<Value>(parameters.map(({ name }) => name));
  return [...given.keys()].flatMap((name) => (names.has(name) ? [] : remark(`has no parameter named '${name}'`)));
}

function misfitOf(type: Type, value: Value): Type | undefined {
  return type.isInstance(value) ? undefined : inferType(value, 'detailed');
}

function misfitOfDeferred(type: Type, value: Deferred, check: ParameterCheck): Type | undefined {
  const returns = check.deferredType?.(value);
  return returns && !isAssignable(generalize(type), generalize(returns)) ? returns : undefined;
}

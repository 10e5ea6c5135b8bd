import { interned } from '../../base/interning.js';
import { shapeOf } from '../../base/name-map.js';
import { toResourceValue } from '../../calls/legacy.js';
import { appends, type Parameter, Parameters, parameterOf } from '../../resources/parameter.js';
import type { AttributeOperation } from '../../syntax/index.js';
import { rubyToS } from '../../values/printing.js';
import { Hash, type Value } from '../../values/value.js';
import { type Code, failure, generalTypeOf, locate } from '../code.js';
import { compilesObserved } from '../observer.js';
import type { Scope } from '../scope.js';
import { compileExpression, plainLiteralOf } from './compile.js';

type Accept<T> = (into: T, name: string, parameter: Parameter) => void;

/** Evaluates attributes in order, and hands over each parameter that they give. */
export function compileAttributes<T>(
  operations: readonly AttributeOperation[],
  accept: Accept<T>,
): (scope: Scope, into: T) => T {
  const values = operations.map((operation) => compileExpression(operation.value));
  const names = operations.map((operation) => (operation.kind === 'attribute' ? interned(operation.name) : undefined));
  return (scope, into) => {
    for (let i = 0; i < operations.length; i++) {
      const operation = operations[i];
      const name = names[i];
      const value = values[i](scope);
      if (name !== undefined) accept(into, name, parameterFrom(value, operation, scope));
      else if (value instanceof Hash) {
        for (const [key, entry] of value) accept(into, rubyToS(key), parameterFrom(entry, operation, scope));
      } else throw failure(`Expected value of type Hash, got ${generalTypeOf(value)}`, operation.value);
    }
    return into;
  };
}

function parameterFrom(value: Value, operation: AttributeOperation, { origin, run }: Scope): Parameter {
  return parameterOf(run.identities.fresh(converted(value, operation)), origin, operation, appends(operation));
}

function converted(value: Value, operation: AttributeOperation): Value {
  try {
    return toResourceValue(value);
  } catch (thrown) {
    throw locate(thrown, operation);
  }
}

/** `onRepeat` gives the error for a name that is set twice. */
export function compileParameters(
  operations: readonly AttributeOperation[],
  onRepeat: (name: string) => Error,
): Code<Parameters> {
  const shape = shapeOf(operations.flatMap((operation) => (operation.kind === 'attribute' ? operation.name : [])));
  const compile = (): ((scope: Scope, into: Parameters) => Parameters) =>
    compileAttributes(operations, (parameters: Parameters, name, parameter) => {
      if (!parameters.add(name, parameter)) throw onRepeat(name);
    });
  let attributes = compilesObserved() ? compile() : undefined;
  const oneByOne: Code<Parameters> = (scope) => {
    attributes ??= compile();
    return attributes(scope, new Parameters(scope.origin));
  };
  if (shape.size < operations.length) return oneByOne;
  // Without a splat or a repeat, the names and the literal values are settled here.
  const literals = operations.map(({ value }) => plainLiteralOf(value));
  const slots = operations.map((_, slot) => slot).filter((slot) => literals[slot] === undefined);
  const codes = slots.map((slot) => compileExpression(operations[slot].value));
  return (scope) => {
    if (scope.run.identities.isRetry) return oneByOne(scope);
    const values = literals.slice() as Value[];
    for (let i = 0; i < slots.length; i++) {
      const value = codes[i](scope);
      values[slots[i]] = typeof value === 'string' ? value : converted(value, operations[slots[i]]);
    }
    return new Parameters(scope.origin, shape, values, operations);
  };
}

import { Callable, type Type } from '../../values/rich.js';
import type { Value } from '../../values/value.js';
import { isAssignable } from '../algebra/assignable.js';
import { TupleType } from './collections.js';
import { DataType } from './data-type.js';
import { IntegerType } from './scalars.js';
import { ANY, UNIT } from './simple.js';

export class CallableType extends DataType {
  readonly kind = 'Callable';
  readonly returns: Type | undefined;
  /** Set where only the number of arguments is constrained, as in `Callable[1, 2]`. */
  private readonly arity: IntegerType | undefined;

  constructor(
    readonly parameters?: TupleType,
    readonly block?: Type,
    returns?: Type,
  ) {
    super();
    this.returns = returns === ANY ? undefined : returns;
    const countsOnly = !block && !this.returns && parameters?.types.length === 1 && parameters.types[0] === UNIT;
    this.arity = countsOnly ? parameters?.range : undefined;
  }

  isInstance(value: Value): boolean {
    if (!(value instanceof Callable)) return false;
    if (this.arity) return fewestArguments(value) <= this.arity.min && mostArguments(value) >= this.arity.max;
    return (!this.parameters && !this.returns) || isAssignable(this, typeOfCallable(value));
  }
}

function fewestArguments({ parameters }: Callable): number {
  let count = 0;
  for (const parameter of parameters) if (!parameter.optional && !parameter.capturesRest) count++;
  return count;
}

function mostArguments({ parameters }: Callable): number {
  return parameters.length > 0 && parameters[parameters.length - 1].capturesRest ? Infinity : parameters.length;
}

export function typeOfCallable(callable: Callable): CallableType {
  const types = callable.parameters.map((parameter) => parameter.type ?? ANY);
  const size = new IntegerType(fewestArguments(callable), mostArguments(callable));
  return new CallableType(new TupleType(types, size), undefined, callable.returnType);
}

import { Callable, type Type } from '../../values/rich.js';
import type { Value } from '../../values/value.js';
import { isAssignable } from '../algebra/assignable.js';
import { Signature } from '../signatures/signature.js';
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
    if (!this.parameters && !this.returns) return true;
    const { parameters } = value;
    if (!this.arity || parameters[parameters.length - 1]?.capturesRest)
      return isAssignable(this, typeOfCallable(value));
    // Optional parameters come last, so the one after the fewest arguments decides.
    return parameters.length >= this.arity.max && (parameters[Number(this.arity.min)]?.optional ?? true);
  }
}

export function typeOfCallable(callable: Callable): CallableType {
  const { types, min, max } = Signature.ofParameters(callable.parameters);
  return new CallableType(new TupleType(types, new IntegerType(min, max)), undefined, callable.returnType);
}

import type { Callable, CallableParameter, Type } from '../../values/rich.js';
import type { Value } from '../../values/value.js';
import { ArrayType, TupleType } from '../model/collections.js';
import { ANY_SIZE, IntegerType } from '../model/scalars.js';
import { ANY } from '../model/simple.js';

export interface BlockParameter {
  readonly name: string;
  /** Without `Optional`. */
  readonly type: Type;
  readonly optional: boolean;
}

/** One way to call a function or lambda. */
export class Signature {
  constructor(
    readonly names: readonly string[],
    /** One for each name. The last repeats where `max` allows more. */
    readonly types: readonly Type[],
    readonly min: number,
    /** Infinity where the last parameter repeats. */
    readonly max: number,
    readonly block?: BlockParameter,
  ) {}

  /** For a lambda or a function written in Puppet. `Array[T, 1] *$rest` constrains each argument and their number. */
  static ofParameters(parameters: readonly CallableParameter[]): Signature {
    let min = 0;
    let max = 0;
    const types = parameters.map(({ type = ANY, optional, capturesRest }) => {
      if (!capturesRest) {
        if (!optional) min++;
        max++;
        return type;
      }
      const size = (type instanceof ArrayType && type.size) || ANY_SIZE;
      min += Number(size.min);
      max += Number(size.max);
      return type instanceof ArrayType ? type.element : type;
    });
    const names = parameters.map(({ name }) => name);
    return new Signature(names, types, min, max);
  }

  /** The arguments as one type. */
  get tuple(): TupleType {
    const fixed = this.min > 0 && this.min === this.max;
    return new TupleType(this.types, fixed ? undefined : new IntegerType(this.min, this.max));
  }

  accepts(args: readonly Value[], block?: Callable): boolean {
    if (args.length < this.min || args.length > this.max) return false;
    const wanted = this.block;
    if (block === undefined ? wanted?.optional === false : !wanted?.type.isInstance(block)) return false;
    const types = this.types;
    const last = types.length - 1;
    for (let index = 0; index < args.length; index++) {
      const type = types[Math.min(index, last)];
      if (type !== ANY && !type.isInstance(args[index])) return false;
    }
    return true;
  }
}

/** The index of the first signature that takes the call, or -1. */
export function findSignature(signatures: readonly Signature[], args: readonly Value[], block?: Callable): number {
  for (let index = 0; index < signatures.length; index++) if (signatures[index].accepts(args, block)) return index;
  return -1;
}

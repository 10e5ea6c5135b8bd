import { serialOf } from '../base/serials.js';
import {
  findSignature,
  parseSignature,
  parseType,
  type Signature,
  signatureMismatch,
  withLocalTypes,
} from '../types/index.js';
import type { Callable, Type } from '../values/rich.js';
import type { Value } from '../values/value.js';
import type { CallContext, PuppetFunction } from './context.js';
import type { Builtin, Implementation } from './declare.js';
import { checkLegacyArity, fromLegacyResult, toLegacyArguments } from './legacy.js';
import { withStringRule } from './string-rules.js';

/** The index of the first signature that takes the call. Throws Puppet's mismatch where none does. */
export function chooseOverload(
  name: string,
  signatures: readonly Signature[],
  args: readonly Value[],
  block?: Callable,
): number {
  const index = findSignature(signatures, args, block);
  if (index < 0) throw signatureMismatch(name, signatures, args, block);
  return index;
}

export function signaturesOf({ overloads, localTypes }: Builtin): Signature[] {
  const resolver = localTypes && withLocalTypes(Object.entries(localTypes));
  return overloads.map(({ signature }) => parseSignature(signature, resolver));
}

interface TypedBuiltin extends Builtin {
  readonly returns?: string;
}

/** States the result's type where Puppet does, since a Deferred call is checked against it. */
export function returning(returns: string, builtin: Builtin): TypedBuiltin {
  return { ...builtin, returns };
}

class BuiltinFunction implements PuppetFunction {
  readonly isBuiltin = true;
  readonly name: string;
  private parsed: Signature[] | undefined = undefined;
  private readonly runs: Implementation[] = [];

  constructor(private readonly builtin: TypedBuiltin) {
    this.name = builtin.name;
  }

  get identity(): string {
    return serialOf(this.builtin);
  }

  get returnTypes(): Type[] {
    const { returns } = this.builtin;
    return returns === undefined ? [] : [parseType(returns)];
  }

  get legacyArity(): number | undefined {
    return this.builtin.legacyArity;
  }

  get signatures(): Signature[] | undefined {
    if (this.legacyArity !== undefined) return undefined;
    this.parsed ??= signaturesOf(this.builtin);
    return this.offered(this.parsed);
  }

  accepts(args: readonly Value[]): boolean {
    const { legacyArity: arity } = this.builtin;
    if (arity !== undefined) return arity >= 0 ? args.length === arity : args.length >= -arity - 1;
    this.parsed ??= signaturesOf(this.builtin);
    return findSignature(this.parsed, args) >= 0;
  }

  call(context: CallContext, args: Value[], block: Callable | undefined): Value {
    const { legacyArity, convertsArguments } = this.builtin;
    if (legacyArity !== undefined) {
      const converted = convertsArguments ? args : toLegacyArguments(args);
      checkLegacyArity(this.name, legacyArity, args.length);
      return fromLegacyResult(this.implementation(0)(converted, context, block));
    }
    this.parsed ??= signaturesOf(this.builtin);
    const index = findSignature(this.parsed, args, block);
    if (index >= 0) return this.implementation(index)(args, context, block);
    throw signatureMismatch(this.name, this.offered(this.parsed), args, block);
  }

  private implementation(index: number): Implementation {
    const { overloads, legacyArity } = this.builtin;
    this.runs[index] ??= withStringRule(this.name, overloads[index].run, legacyArity !== undefined);
    return this.runs[index];
  }

  private offered(signatures: readonly Signature[]): Signature[] {
    return signatures.filter((_, at) => !this.builtin.overloads[at].refuses);
  }
}

/** Holds no state of a compile. Its signatures are parsed on the first call. */
export function functionOf(builtin: Builtin): PuppetFunction {
  return new BuiltinFunction(builtin);
}

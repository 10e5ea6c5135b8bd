import { argumentError, PupcError } from '../../base/errors.js';
import { assertReadable, deeplyUnboxed, unboxed } from '../../values/strings.js';
import type { Value } from '../../values/value.js';
import { inferType } from '../algebra/inference.js';
import { parseSignature, withLocalTypes } from '../build/parse.js';
import type { TypeContext, TypeResolver } from '../context.js';
import { signatureMismatch } from '../mismatch/index.js';
import { findSignature, type Signature } from '../signatures/signature.js';

export interface Form {
  readonly signature: string;
  readonly create: (args: Value[], context: TypeContext) => Value;
}

/** A wrong call that gets words of its own in place of the list of signatures. */
export interface Refusal {
  readonly signature: string;
  readonly explain: (args: Value[], localTypes: TypeResolver) => string;
}

/** The ways to call `new` on one kind of type. */
export interface Constructor {
  /** As Puppet's messages name it. */
  readonly name: string;
  readonly localTypes?: Readonly<Record<string, string>>;
  readonly forms: readonly Form[];
  readonly refusals?: readonly Refusal[];
  /** Set where it takes a StringObject as it is. The others get each string's characters alone. */
  readonly keepsStrings?: true;
}

export function form<Args extends (Value | undefined)[]>(
  signature: string,
  create: (args: Args, context: TypeContext) => Value,
): Form {
  return { signature, create: create as unknown as Form['create'] };
}

interface Parsed {
  readonly resolver: TypeResolver;
  readonly signatures: readonly Signature[];
}

const parsedConstructors = new Map<Constructor, Parsed>();

export function parsed(maker: Constructor): Parsed {
  let result = parsedConstructors.get(maker);
  if (!result) {
    const resolver = withLocalTypes(Object.entries(maker.localTypes ?? {}));
    result = { resolver, signatures: maker.forms.map(({ signature }) => parseSignature(signature, resolver)) };
    parsedConstructors.set(maker, result);
  }
  return result;
}

export function construct(maker: Constructor, given: Value[], context: TypeContext): Value {
  // Binary's format `%r` takes the bytes as they are.
  if (!maker.keepsStrings && unboxed(given[1]) !== '%r') assertReadable(maker.name, given);
  const args = maker.keepsStrings ? given : given.map(deeplyUnboxed);
  const { resolver, signatures } = parsed(maker);
  const index = findSignature(signatures, args);
  if (index >= 0) return maker.forms[index].create(args, context);
  const refusal = maker.refusals?.find(({ signature }) => parseSignature(signature, resolver).accepts(args));
  if (refusal) throw argumentError(`'${maker.name}' ${refusal.explain(args, resolver)}`);
  throw signatureMismatch(maker.name, signatures, args);
}

export function cannotConvert(value: Value, target: string, quoteStrings = true): string {
  const quoted = quoteStrings && typeof value === 'string';
  const subject = quoted ? `The string '${value}'` : `Value of type ${inferType(value, 'generalized')}`;
  return `${subject} cannot be converted to ${target}`;
}

export function conversionError(message: string): PupcError {
  return new PupcError(message, { rubyClass: 'Puppet::Pops::Types::TypeConversionError' });
}

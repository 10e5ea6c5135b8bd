import type { Expression, TypeAlias as TypeAliasDefinition } from '../syntax/index.js';
import type { Span } from '../base/source.js';
import type { PupcError } from '../base/errors.js';
import type { Callable, Type } from '../values/rich.js';
import type { Hash, Rich, Value } from '../values/value.js';
import type { TypeResolver } from './context.js';
import type { StructMember } from './model/collections.js';
import type { Signature } from './signatures/signature.js';

export { BUILTINS_ONLY, type TypeContext, type TypeResolver } from './context.js';
export { isIterable, iterableOf, ListIterator, PuppetIterator } from './iteration.js';
export { TypeAlias, TypeReference } from './model/alias.js';
export { CallableType, typeOfCallable } from './model/callable.js';
export { ClassType, capitalizeSegments, ResourceType } from './model/catalog.js';
export * from './model/collections.js';
export { type KnownType, known, type TypeKind, unaliased } from './model/known.js';
export * from './model/reflective.js';
export * from './model/scalars.js';
export * from './model/simple.js';
export * from './model/wrappers.js';
export { type BlockParameter, findSignature, Signature } from './signatures/signature.js';

/** Any case. Also Data, RichData, Deferred, Error and Puppet::LookupContext. */
export declare function builtinType(name: string): Type | undefined;
/** A capitalised name: a built-in, else the resolver's answer (resolved), else a TypeReference. */
export declare function typeFromReference(name: string, resolver: TypeResolver): Type;
/** The `[]` operator. Gives an array for several titles. Not for `File['/a']['mode']`: see `hasTitle`. */
export declare function parameterize(type: Type, args: Value[], context: TypeResolver, keys?: readonly Span[]): Value;
/** True for `File['/a']` and `Class['a']`, on which `[]` reads a parameter of the resource. */
export declare function hasTitle(type: Type): boolean;
/** Puppet's type parser, which takes literals only and differs from the evaluator. */
export declare function typeFromTree(expression: Expression, resolver: TypeResolver): Type;
export declare function parseType(text: string, resolver?: TypeResolver): Type;
/** Reads the definition when first referred to, and lets go of the resolver then. */
export declare function defineType(definition: TypeAliasDefinition, resolver: TypeResolver): Type;
/** Adds aliases, given as text by name, in front of a resolver. */
export declare function withLocalTypes(aliases: Iterable<readonly [string, string]>, parent?: TypeResolver): TypeResolver;

export declare function isAssignable(to: Type, from: Type): boolean;
/** The `==` operator on two types. */
export declare function typesEqual(a: Type, b: Type): boolean;
export type Fidelity = 'detailed' | 'reduced' | 'generalized';
/** `reduced` (the default) is Puppet's `infer`, and `detailed` its `infer_set`. */
export declare function inferType(value: Value, fidelity?: Fidelity): Type;
export declare function generalize(type: Type): Type;
export declare function normalize(type: Type): Type;
export declare function commonType(a: Type, b: Type): Type;
/** `toString()` spells out an alias only at the top. These never do, and always do. */
export declare function printType(type: Type): string;
export declare function printExpanded(type: Type): string;
/** Ruby's `Type#name`: `Integer`, or the name of an alias. */
export declare function nameOfType(type: Type): string;
export declare function quoteString(text: string, alwaysDouble?: boolean): string;

/** `${subject} expects a String value, got Integer`. */
export declare function describeMismatch(subject: string, expected: Type, value: Value): string;
export declare function describeTypeMismatch(subject: string, expected: Type, actual: Type): string;
/** Throws `${subject} has wrong type, expects ...`. */
export declare function assertInstance<V extends Value>(subject: string | (() => string), type: Type, value: V): V;
/**
 * For a class, define or EPP template: `${subject}: parameter 'a' expects ...`, or undefined where all is well.
 * `deferredType` gives the return type of a Deferred's function, or undefined to let it pass.
 */
export declare function describeParameterMismatch(
  subject: string,
  parameters: readonly StructMember[],
  given: ReadonlyMap<Value, Value>,
  options?: { missingOk?: boolean; deferredType?: (value: Deferred) => Type | undefined },
): string | undefined;
/** For a default value that does not fit. */
export declare function describeDefaultMismatch(subject: string, name: string, type: Type, value: Value): string | undefined;

/** `String $text, Integer $max?, Any *$rest, Callable[1,1] &$block`. */
export declare function parseSignature(text: string, resolver?: TypeResolver): Signature;
/** Puppet's ArgumentError for a call that no signature takes. A lambda's name is `lambda`. */
export declare function signatureMismatch(name: string, signatures: readonly Signature[], args: readonly Value[], block?: Callable): PupcError;

export declare class ObjectInstance extends Rich {
  readonly type: Type;
  get typeName(): string;
  get(attribute: string): Value | undefined;
  /** The attributes that differ from their defaults. */
  initHash(): Hash;
  toString(): string;
}
export declare class Deferred extends ObjectInstance {
  constructor(name: string, args?: Value[] | null);
  readonly name: string;
  readonly arguments: Value[] | null;
}
/** `receiver.name(args)` where the receiver's type has such a member (objects, URIs, `[]`); otherwise undefined. */
export declare function callMember(receiver: Value, name: string, args: Value[], block?: Callable): Value | undefined;

import { PupcError } from '../../base/errors.js';
import { rubyEquals } from '../../values/equality.js';
import type { Callable, Type } from '../../values/rich.js';
import { Hash, keyOf, Rich, type Value } from '../../values/value.js';
import { acceptsUndef } from '../algebra/assignable.js';
import { inferType } from '../algebra/inference.js';
import { printValue } from '../algebra/printing.js';
import { builtinObject } from '../build/builtins.js';
import { assertInstance, signatureMismatch } from '../mismatch/index.js';
import { StructType } from '../model/collections.js';
import { unaliased } from '../model/known.js';
import { OptionalType } from '../model/wrappers.js';
import { Uri } from '../scalars/index.js';
import { findSignature, Signature } from '../signatures/signature.js';
import { labelOfMember, type Member } from './members.js';
import { ObjectExtension, type ObjectType } from './object-type.js';

export class ObjectInstance extends Rich {
  constructor(
    readonly type: ObjectType,
    /** Every attribute that is neither constant nor derived. */
    private readonly values: ReadonlyMap<string, Value>,
  ) {
    super();
  }

  get typeName(): string {
    return this.type.label;
  }

  get(attribute: string): Value | undefined {
    return this.values.has(attribute) ? this.values.get(attribute) : this.type.allMembers().get(attribute)?.value;
  }

  /** With its type parameters filled in from the attributes of the same names. */
  exactType(): Type {
    const args = Array.from(this.type.allTypeParameters().keys(), (name) => this.get(name) ?? null);
    return args.length === 0 ? this.type : new ObjectExtension(this.type, args);
  }

  /** The attributes that differ from their defaults. */
  initHash(): Hash {
    const hash = new Hash();
    for (const { name, value: usual } of givenAttributes(this.type)) {
      const value = this.values.get(name) ?? null;
      if (usual === undefined || !rubyEquals(value, usual)) hash.set(name, value);
    }
    return hash;
  }

  override key(): string {
    return keyOf(this.compared(this));
  }

  override equals(other: Value): boolean {
    if (!(other instanceof ObjectInstance)) return false;
    const needsSameType = this.type.lineage().some((type) => type.resolve().equalityIncludesType);
    return (!needsSameType || this.type.equals(other.type)) && this.key() === keyOf(this.compared(other));
  }

  toString(): string {
    return printValue(this, { typeOf: inferType });
  }

  private compared(instance: ObjectInstance): Value[] {
    return this.type.lineage().flatMap((type) => type.ownEquality().map((name) => instance.get(name) ?? null));
  }
}

/** A call that the agent makes. */
export class Deferred extends ObjectInstance {
  readonly arguments: Value[] | null;

  constructor(
    readonly name: string,
    args: Value[] | null = null,
  ) {
    super(builtinObject('Deferred'), new Map<string, Value>().set('name', name).set('arguments', args));
    this.arguments = args;
  }
}

function givenAttributes(type: ObjectType): Member[] {
  const members = [...type.allMembers().values()];
  return members.filter(({ feature, kind }) => feature === 'attribute' && kind !== 'constant' && kind !== 'derived');
}

/** The struct that `new` takes in place of a list of arguments. */
function initHashType(type: ObjectType): StructType {
  const members = givenAttributes(type).map(({ name, type, value }) => ({
    name,
    type,
    optional: value !== undefined || acceptsUndef(type),
  }));
  return new StructType(members);
}

/** By hash, then by position, where attributes with a default come last. */
export function objectSignatures(type: ObjectType): Signature[] {
  const struct = initHashType(type);
  const all = givenAttributes(type);
  const inOrder = [
    ...all.filter(({ value }) => value === undefined),
    ...all.filter(({ value }) => value !== undefined),
  ];
  const required = struct.members.filter(({ optional }) => !optional).length;
  const names = inOrder.map(({ name }) => name);
  const types = inOrder.map((member) => member.type);
  return [new Signature(['hash'], [struct], 1, 1), new Signature(names, types, required, names.length)];
}

export function newObject(type: ObjectType, args: readonly Value[]): ObjectInstance {
  const signatures = objectSignatures(type);
  const index = findSignature(signatures, args);
  if (index < 0) throw signatureMismatch(`new_${type.name ?? ''}`, signatures, args);
  const { names } = signatures[1];
  return instantiate(type, index === 0 ? (args[0] as Hash) : new Hash(args.map((value, at) => [names[at], value])));
}

export function objectFromHash(type: ObjectType, hash: Hash): ObjectInstance {
  return instantiate(type, assertInstance(`${type.label} initializer`, initHashType(type), hash));
}

function instantiate(type: ObjectType, given: Hash): ObjectInstance {
  const values = new Map<string, Value>();
  for (const { name, value } of givenAttributes(type))
    values.set(name, (given.has(name) ? given.get(name) : value) ?? null);
  if (type !== builtinObject('Deferred')) return new ObjectInstance(type, values);
  return new Deferred(String(values.get('name')), values.get('arguments') as Value[] | null);
}

/** `receiver.name(args)` where the receiver's type has such a member (`[]` can be one); otherwise undefined. */
export function callMember(receiver: Value, name: string, args: Value[], block?: Callable): Value | undefined {
  if (receiver instanceof Uri) return receiver.member(name);
  if (!(receiver instanceof ObjectInstance)) return undefined;
  const member = receiver.type.allMembers().get(name);
  if (!member) return undefined;
  const label = labelOfMember(member);
  const signatures = member.feature === 'function' ? signaturesOfCallable(member.type) : [new Signature([], [], 0, 0)];
  if (findSignature(signatures, args, block) < 0) throw signatureMismatch(label, signatures, args, block);
  const answer = member.owner.implementation?.(receiver, name, args, block);
  if (answer !== undefined) return answer;
  if (member.owner === builtinObject('Error') && name === 'message') return receiver.get('msg');
  if (member.feature === 'attribute' && member.kind !== 'derived') return receiver.get(name);
  throw new PupcError(`no method is implemented for ${member.kind === 'derived' ? 'derived ' : ''}${label}`, {
    rubyClass: 'Puppet::Error',
  });
}

function signaturesOfCallable(subject: Type): Signature[] {
  const type = unaliased(subject);
  if (type.kind === 'Variant') return type.types.flatMap(signaturesOfCallable);
  if (type.kind !== 'Callable' || !type.parameters) return [Signature.ofParameters([ANY_ARGUMENTS])];
  const { parameters, block } = type;
  const optional = block instanceof OptionalType;
  const wanted = block && { name: 'block', type: (optional && block.type) || block, optional };
  const max = parameters.types.length === 0 ? 0 : Number(parameters.range.max);
  return [new Signature([], parameters.types, Number(parameters.range.min), max, wanted)];
}

const ANY_ARGUMENTS = { name: '', type: undefined, optional: true, capturesRest: true };

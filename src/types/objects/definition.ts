// Reads and checks the hash of `Object[{...}]`.
import { PupcError } from '../../base/errors.js';
import type { Type } from '../../values/rich.js';
import { Hash, type Value } from '../../values/value.js';
import { inferType } from '../algebra/inference.js';
import { internalType } from '../build/parse.js';
import { assertInstance } from '../mismatch/index.js';
import { unaliased } from '../model/known.js';
import {
  ANNOTATIONS,
  checkOverride,
  labelOfMember,
  MEMBER_NAME,
  type Member,
  readAttribute,
  readFunction,
  readTypeParameter,
} from './members.js';
import type { ObjectType } from './object-type.js';

export interface ObjectDefinition {
  readonly parent: Type | undefined;
  /** Its own, as are the members: attributes, then functions. */
  readonly typeParameters: ReadonlyMap<string, Member>;
  readonly members: ReadonlyMap<string, Member>;
  readonly equality: readonly string[] | undefined;
  readonly equalityIncludesType: boolean;
  readonly checks: Value | undefined;
  readonly annotations: Hash | undefined;
}

export const EMPTY_DEFINITION: ObjectDefinition = {
  parent: undefined,
  typeParameters: new Map(),
  members: new Map(),
  equality: undefined,
  equalityIncludesType: true,
  checks: undefined,
  annotations: undefined,
};

export function objectFieldsType(): string {
  return String.raw`Struct[{
    Optional[name] => Pattern[/\A[A-Z]\w*(?:::[A-Z]\w*)*\z/],
    Optional[parent] => Type,
    Optional[type_parameters] => Hash[${MEMBER_NAME}, NotUndef],
    Optional[attributes] => Hash[${MEMBER_NAME}, NotUndef],
    Optional[constants] => Hash[${MEMBER_NAME}, Any],
    Optional[functions] => Hash[Variant[${MEMBER_NAME}, Enum['[]']], NotUndef],
    Optional[equality] => Variant[${MEMBER_NAME}, Array[${MEMBER_NAME}]],
    Optional[equality_include_type] => Boolean,
    Optional[checks] => Any,
    ${ANNOTATIONS}}]`;
}

export function readObjectDefinition(owner: ObjectType, given: Value): ObjectDefinition {
  if (given instanceof Hash && given.size === 0) return EMPTY_DEFINITION;
  const fields = assertInstance('object initializer', internalType(objectFieldsType()), given) as Hash;
  const entriesOf = (key: string): [string, Value][] => [...((fields.get(key) ?? []) as Iterable<[string, Value]>)];
  const parent = fields.get('parent') as Type | undefined;
  const base = parent && checkedParent(owner, parent);
  const inherited = base?.allMembers() ?? new Map<string, Member>();

  const typeParameters = new Map<string, Member>();
  for (const [name, spec] of entriesOf('type_parameters')) {
    const parameter = readTypeParameter(owner, name, spec);
    checkOverride(parameter, base?.allTypeParameters().get(name));
    typeParameters.set(name, parameter);
  }

  const attributes = new Map(entriesOf('attributes'));
  for (const [name, value] of entriesOf('constants')) {
    if (attributes.has(name)) {
      throw new PupcError(`attribute ${owner.label}[${name}] is defined as both a constant and an attribute`);
    }
    const type = inferType(value, 'generalized');
    attributes.set(name, Hash.of({ type, value, kind: 'constant', override: inherited.has(name) }));
  }
  const members = new Map<string, Member>();
  const add = (member: Member): void => {
    if (members.has(member.name))
      throw new PupcError(`${labelOfMember(member)} conflicts with attribute with the same name`);
    checkOverride(member, inherited.get(member.name));
    members.set(member.name, member);
  };
  for (const [name, spec] of attributes) add(readAttribute(owner, name, spec));
  for (const [name, spec] of entriesOf('functions')) add(readFunction(owner, name, spec));

  const equalityIncludesType = fields.get('equality_include_type') !== false;
  const equality = fields.has('equality') ? ([fields.get('equality')].flat() as string[]) : undefined;
  if (equality?.length && !equalityIncludesType) {
    throw new PupcError('equality_include_type = false cannot be combined with non empty equality specification');
  }
  for (const name of equality ?? []) checkEquality(owner, base, name, inherited.get(name) ?? members.get(name));
  const annotations = (fields.get('annotations') ?? undefined) as Hash | undefined;
  const checks = fields.get('checks') ?? undefined;
  return { parent, typeParameters, members, equality, equalityIncludesType, checks, annotations };
}

/** A parent need not be an object type, but only such a one has members to inherit. */
function checkedParent(owner: ObjectType, parent: Type): ObjectType | undefined {
  for (let next: Type | undefined = parent; next; ) {
    const ancestor = unaliased(next);
    if (ancestor === owner) {
      throw new PupcError(`The Object type '${owner.label}' inherits from itself`, { rubyClass: 'Puppet::Error' });
    }
    next =
      ancestor.kind === 'ObjectExtension' ? ancestor.base : ancestor.kind === 'Object' ? ancestor.parent : undefined;
  }
  const type = unaliased(parent);
  if (type.kind === 'TypeReference') throw new PupcError(`reference to unresolved type '${type.text}'`);
  return type.kind === 'Object' ? type : undefined;
}

function checkEquality(
  owner: ObjectType,
  base: ObjectType | undefined,
  name: string,
  member: Member | undefined,
): void {
  const refusal = (what: string): PupcError => new PupcError(`${owner.label} equality is referencing ${what}`);
  if (!member) throw refusal(`non existent attribute '${name}'`);
  const label = labelOfMember(member);
  if (member.feature === 'function') throw refusal(`${label}. Only attribute references are allowed`);
  const definer = base?.lineage().find((ancestor) => ancestor.ownEquality().includes(name));
  if (definer) throw refusal(`${label} which is included in equality of ${definer.label}`);
  if (member.kind === 'constant') throw refusal(`constant ${label}. Reference to constant is not allowed in equality`);
}

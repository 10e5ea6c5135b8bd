// Reads and checks the hash of `Object[{...}]`.

import { PupcError } from '../../base/errors.js';
import type { Type } from '../../values/rich.js';
import { Hash, type Value } from '../../values/value.js';
import { MEMBER_NAME, QUALIFIED_NAME } from '../build/name-patterns.js';
import { internalType } from '../build/parse.js';
import { assertInstance } from '../mismatch/index.js';
import { unaliased } from '../model/known.js';
import {
  ANNOTATIONS,
  checkOverride,
  labelOfMember,
  type Member,
  readAttribute,
  readConstant,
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
  return `Struct[{
    Optional[name] => ${QUALIFIED_NAME},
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

type Reader = (owner: ObjectType, name: string, spec: Value, inherited: Member | undefined) => Member;

function sectionReaders(): [section: string, read: Reader][] {
  return [
    ['type_parameters', readTypeParameter],
    ['attributes', (owner, name, spec) => readAttribute(owner, name, spec)],
    ['constants', readConstant],
    ['functions', readFunction],
  ];
}

export function readObjectDefinition(owner: ObjectType, given: Value): ObjectDefinition {
  if (given instanceof Hash && given.size === 0) return EMPTY_DEFINITION;
  const fields = assertInstance('object initializer', internalType(objectFieldsType()), given) as Hash;
  const definition = {
    parent: fields.get('parent') as Type | undefined,
    typeParameters: new Map<string, Member>(),
    members: new Map<string, Member>(),
    equality: fields.has('equality') ? ([fields.get('equality')].flat() as string[]) : undefined,
    equalityIncludesType: fields.get('equality_include_type') !== false,
    checks: fields.get('checks') ?? undefined,
    annotations: (fields.get('annotations') ?? undefined) as Hash | undefined,
  };
  const base = definition.parent && checkedParent(owner, definition.parent);
  for (const [section, read] of sectionReaders()) {
    const [own, inherited] =
      section === 'type_parameters'
        ? [definition.typeParameters, base?.allTypeParameters()]
        : [definition.members, base?.allMembers()];
    for (const [name, spec] of (fields.get(section) ?? []) as Iterable<[string, Value]>) {
      const member = read(owner, name, spec, inherited?.get(name));
      if (own.has(name)) throw clash(member);
      checkOverride(member, inherited?.get(name));
      own.set(name, member);
    }
  }
  checkEquality(owner, base, definition);
  return definition;
}

/** For a member that has the name of an attribute. */
function clash(member: Member): PupcError {
  const how =
    member.feature === 'function'
      ? 'conflicts with attribute with the same name'
      : 'is defined as both a constant and an attribute';
  return new PupcError(`${labelOfMember(member)} ${how}`);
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

function checkEquality(owner: ObjectType, base: ObjectType | undefined, definition: ObjectDefinition): void {
  for (const name of definition.equality ?? []) {
    if (!definition.equalityIncludesType) {
      throw new PupcError('equality_include_type = false cannot be combined with non empty equality specification');
    }
    const member = base?.allMembers().get(name) ?? definition.members.get(name);
    const fault = member ? faultInEquality(member, base) : `non existent attribute '${name}'`;
    if (fault) throw new PupcError(`${owner.label} equality is referencing ${fault}`);
  }
}

function faultInEquality(member: Member, base: ObjectType | undefined): string | false {
  const label = labelOfMember(member);
  if (member.feature === 'function') return `${label}. Only attribute references are allowed`;
  const definer = base?.lineage().find((ancestor) => ancestor.ownEquality().includes(member.name));
  if (definer) return `${label} which is included in equality of ${definer.label}`;
  return member.kind === 'constant' && `constant ${label}. Reference to constant is not allowed in equality`;
}

// The attributes, functions and type parameters of an object type.

import { PupcError } from '../../base/errors.js';
import { DEFAULT, type Type } from '../../values/rich.js';
import { Hash, type Value } from '../../values/value.js';
import { isAssignable } from '../algebra/assignable.js';
import { inferType } from '../algebra/inference.js';
import { MEMBER_NAME } from '../build/name-patterns.js';
import { internalType } from '../build/parse.js';
import { assertInstance } from '../mismatch/index.js';
import { OptionalType } from '../model/wrappers.js';
import type { ObjectType } from './object-type.js';

export type Feature = 'attribute' | 'function' | 'type_parameter';

export interface Member {
  readonly feature: Feature;
  readonly owner: ObjectType;
  readonly name: string;
  readonly type: Type;
  readonly final: boolean;
  readonly override: boolean;
  readonly kind: 'constant' | 'derived' | 'given_or_derived' | 'reference' | undefined;
  /** The default, or the constant. */
  readonly value: Value | undefined;
  readonly annotations: Hash | undefined;
}

export const ANNOTATIONS = `Optional[annotations] => Optional[Hash[Type[Annotation], Hash[${MEMBER_NAME}, Any]]]`;
const FLAGS = 'Optional[final] => Boolean, Optional[override] => Boolean';
const KINDS = 'Enum[constant, derived, given_or_derived, reference]';
const ATTRIBUTE = `Struct[{type => Type, ${FLAGS}, Optional[kind] => ${KINDS}, value => Any, ${ANNOTATIONS}}]`;
const FUNCTION = `Struct[{type => Type[Callable], ${FLAGS}, ${ANNOTATIONS}}]`;

export function labelOfMember({ feature, owner, name }: Pick<Member, 'feature' | 'owner' | 'name'>): string {
  return `${feature} ${owner.label}[${name}]`;
}

function memberFrom(feature: Feature, owner: ObjectType, name: string, fields: Hash): Member {
  const kind = fields.get('kind') as Member['kind'];
  return {
    feature,
    owner,
    name,
    type: fields.get('type') as Type,
    final: fields.get('final') === true || kind === 'constant',
    override: fields.get('override') === true,
    kind,
    value: fields.get('value'),
    annotations: (fields.get('annotations') ?? undefined) as Hash | undefined,
  };
}

/** `spec` is a type, or a hash with one. An optional type on its own has undef as its default. */
export function readAttribute(owner: ObjectType, name: string, spec: Value, feature: Feature = 'attribute'): Member {
  const label = labelOfMember({ feature, owner, name });
  if (!(spec instanceof Hash)) assertInstance(label, internalType('Type'), spec);
  const fields =
    spec instanceof Hash ? spec : Hash.of({ type: spec, value: spec instanceof OptionalType ? null : undefined });
  assertInstance(`initializer for ${label}`, internalType(ATTRIBUTE), fields);
  if (name === '__ptype' || name === '__pvalue')
    throw new PupcError(`The attribute '${name}' is reserved and cannot be used`);
  const member = memberFrom(feature, owner, name, fields);
  const { kind, value } = member;
  if (kind === 'constant' && fields.get('final') === false) {
    throw new PupcError(`${label} of kind 'constant' cannot be combined with final => false`);
  }
  if (value === undefined) {
    if (kind === 'constant') throw new PupcError(`${label} of kind 'constant' requires a value`);
  } else if (kind === 'derived' || kind === 'given_or_derived') {
    throw new PupcError(`${label} of kind '${kind}' cannot be combined with an attribute value`);
  } else if (value !== DEFAULT) {
    assertInstance(`${label} value`, member.type, value);
  }
  return member;
}

/** A constant overrides an inherited member without saying so. */
export function readConstant(owner: ObjectType, name: string, value: Value, inherited: Member | undefined): Member {
  const type = inferType(value, 'generalized');
  return readAttribute(owner, name, Hash.of({ type, value, kind: 'constant', override: inherited !== undefined }));
}

export function readTypeParameter(owner: ObjectType, name: string, spec: Value): Member {
  const given = spec instanceof Hash ? (spec.get('type') ?? null) : spec;
  const type = assertInstance(`type_parameter ${owner.label}[${name}]`, internalType('Type'), given) as Type;
  const value = spec instanceof Hash ? spec.get('value') : undefined;
  const fields = Hash.of({ type: type instanceof OptionalType ? type : new OptionalType(type), value });
  return readAttribute(owner, name, fields, 'type_parameter');
}

export function readFunction(owner: ObjectType, name: string, spec: Value): Member {
  if (!(spec instanceof Hash)) assertInstance(`function ${owner.label}[${name}]`, internalType('Type[Callable]'), spec);
  const fields = spec instanceof Hash ? spec : Hash.of({ type: spec });
  assertInstance(`initializer for function '${name}'`, internalType(FUNCTION), fields);
  return memberFrom('function', owner, name, fields);
}

export function checkOverride(member: Member, inherited: Member | undefined): void {
  const label = labelOfMember(member);
  if (!inherited) {
    if (!member.override) return;
    const { feature } = member;
    throw new PupcError(`expected ${label} to override an inherited ${feature}, but no such ${feature} was found`);
  }
  const refusal = (before: string, after: string): PupcError =>
    new PupcError(`${label} attempts to override ${before}${labelOfMember(inherited)}${after}`);
  if (member.feature !== inherited.feature) throw refusal('', '');
  if (inherited.final && !(inherited.kind === 'constant' && member.kind === 'constant')) throw refusal('final ', '');
  if (!member.override) throw refusal('', ' without having override => true');
  if (!isAssignable(inherited.type, member.type)) throw refusal('', ' with a type that does not match');
}

/** The shortest way to write the member: its type alone where that says all. */
export function specOf({ feature, type, final, override, annotations, kind, value }: Member): Value {
  const isParameter = feature === 'type_parameter';
  const shown = isParameter && type instanceof OptionalType ? (type.type ?? type) : type;
  const fields = Hash.of({
    type: shown,
    final: (final && kind !== 'constant') || undefined,
    override: override || undefined,
    annotations,
    kind,
    value: isParameter ? (value ?? undefined) : value,
  });
  return fields.size === 1 ? shown : fields;
}

import { unsupported } from '../../base/errors.js';
import { characterCount } from '../../text/compare.js';
import { rubyEquals } from '../../values/equality.js';
import { Type } from '../../values/rich.js';
import type { Hash } from '../../values/value.js';
import { builtinType } from '../build/builtins.js';
import type { CallableType } from '../model/callable.js';
import type { HashType, StructType, TupleType } from '../model/collections.js';
import { type KnownType, known, type TypeKind } from '../model/known.js';
import { ANY_SIZE, exactly, IntegerType, STRING, type StringType } from '../model/scalars.js';
import { ANY, UNDEF, UNIT } from '../model/simple.js';
import type { ObjectType } from '../objects/object-type.js';
import { rangeCovers } from '../scalars/index.js';
import { elementTypeOf, isIterableType } from './elements.js';
import { matchesParameter } from './parameter-match.js';
import { nameOfType } from './printing.js';

const NUMBERS: readonly TypeKind[] = ['Numeric', 'Integer', 'Float'];
const STRINGS: readonly TypeKind[] = ['String', 'Enum', 'Pattern'];
const SCALAR_DATA: readonly TypeKind[] = ['ScalarData', 'Boolean', ...NUMBERS, ...STRINGS];
const SCALARS: readonly TypeKind[] = [
  'Scalar',
  'Regexp',
  'SemVer',
  'SemVerRange',
  'Timestamp',
  'Timespan',
  ...SCALAR_DATA,
];

/** Whether every instance of `from` is one of `to`, by Puppet's rules, which are not always sound. */
export function isAssignable(to: Type, from: Type): boolean {
  return new Assignability().test(to, from);
}

/** For the operators. Puppet takes two aliases that each hold themselves to fit, and may then say yes where that is wrong. */
export function isAssignableForCertain(to: Type, from: Type): boolean {
  const assignability = new Assignability();
  const fits = assignability.test(to, from);
  if (fits || !assignability.metOwnRecursion) return fits;
  throw unsupported(`pupc cannot say whether Puppet takes ${from} for a kind of ${to}, since both are recursive`);
}

/** The `==` operator on two types. */
export function typesEqual(a: Type, b: Type): boolean {
  return a.equals(b) || (isAssignable(a, b) && isAssignable(b, a));
}

export function acceptsUndef(type: Type): boolean {
  return isAssignable(type, UNDEF);
}

/** The number of entries that Puppet takes a collection type to have. A struct counts its optional keys too. */
function sizeOf(type: KnownType): IntegerType | undefined {
  switch (type.kind) {
    case 'Collection':
    case 'Array':
    case 'Hash':
      return type.size ?? ANY_SIZE;
    case 'Tuple':
      return type.size ?? exactly(type.types.length);
    case 'Struct':
      return exactly(type.members.length);
    default:
      return undefined;
  }
}

function fitsSize(size: IntegerType | undefined, from: KnownType): boolean {
  const given = sizeOf(from);
  return given !== undefined && (size?.covers(given) ?? true);
}

/** The strings that a type lists, where it lists any. */
function listedStrings(type: KnownType): readonly string[] | undefined {
  if (type.kind === 'String') return type.value === undefined ? undefined : [type.value];
  return type.kind === 'Enum' && type.values.length > 0 ? type.values : undefined;
}

function stringTakes({ size, value }: StringType, from: KnownType): boolean {
  if (!STRINGS.includes(from.kind)) return false;
  if (value !== undefined) {
    // Puppet does not look at which value the enum has.
    if (from.kind === 'Enum') return from.values.length === 1 && !from.caseInsensitive;
    return from.kind === 'String' && from.value === value;
  }
  if (!size) return true;
  const listed = listedStrings(from);
  if (listed) return listed.every((text) => size.includes(characterCount(text)));
  return size.covers((from.kind === 'String' && from.size) || ANY_SIZE);
}

class Assignability {
  /** Pairs under way that hold an alias. Meeting one again means that nothing spoke against it. */
  private readonly assumed: Type[] = [];
  /** True once such a pair was met again, other than of Puppet's own aliases. */
  metOwnRecursion = false;

  test(target: Type, source: Type): boolean {
    const to = known(target);
    const from = known(source);
    if (to === ANY || to === UNIT || from === UNIT) return true;
    if (to.kind === 'TypeAlias') return this.assuming(to, from, to.target, from);
    switch (from.kind) {
      case 'TypeAlias':
        return this.assuming(to, from, to, from.target);
      case 'Variant':
        if (to.kind === 'Variant' && to.types.length === 0) return true;
        if (from.types.length === 0) return to.kind === 'NotUndef' && this.takes(to, from);
        return from.types.every((member) => this.test(to, member));
      case 'Optional':
        return this.test(to, UNDEF) && (!from.type || this.test(to, from.type));
      case 'NotUndef':
        return from.type && !this.test(from.type, UNDEF) ? this.test(to, from.type) : this.takes(to, from);
      default:
        return this.takes(to, from);
    }
  }

  private assuming(to: Type, from: Type, nextTo: Type, nextFrom: Type): boolean {
    const assumed = this.assumed;
    for (let at = 0; at < assumed.length; at += 2) {
      if (assumed[at] !== to || assumed[at + 1] !== from) continue;
      this.metOwnRecursion ||= [to, from].some(
        (type) => known(type).kind === 'TypeAlias' && !builtinType(nameOfType(type)),
      );
      return true;
    }
    assumed.push(to, from);
    const result = this.test(nextTo, nextFrom);
    assumed.length -= 2;
    return result;
  }

  /** An absent parameter takes anything, and is taken by no parameter that is present. */
  private narrows(to: Type | undefined, from: Type | undefined): boolean {
    return !to || (from !== undefined && this.test(to, from));
  }

  private takes(to: KnownType, from: KnownType): boolean {
    switch (to.kind) {
      case 'Scalar':
        return SCALARS.includes(from.kind);
      case 'ScalarData':
        return SCALAR_DATA.includes(from.kind);
      case 'Numeric':
        return NUMBERS.includes(from.kind);
      case 'Integer':
      case 'Float':
        return from.kind === to.kind && to.min <= from.min && to.max >= from.max;
      case 'Timestamp':
      case 'Timespan':
        return from.kind === to.kind && to.low <= from.low && to.high >= from.high;
      case 'Boolean':
        return from.kind === 'Boolean' && (to.value === undefined || to.value === from.value);
      case 'String':
        return stringTakes(to, from);
      case 'Enum':
      case 'Pattern':
        if ((to.kind === 'Enum' ? to.values : to.patterns).length === 0) return STRINGS.includes(from.kind);
        if (to.kind === 'Enum' && from.kind === 'Enum' && from.caseInsensitive && !to.caseInsensitive) return false;
        return listedStrings(from)?.every((text) => to.isInstance(text)) ?? to.equals(from);
      case 'Regexp':
        return from.kind === 'Regexp' && (!to.pattern || to.equals(from));
      case 'SemVer':
        if (from.kind !== 'SemVer') return false;
        if (to.ranges.length === 0 || from.ranges.length === 0) return to.ranges.length === 0;
        return from.ranges.every((inner) => to.ranges.some((outer) => rangeCovers(outer, inner)));
      case 'URI':
        return from.kind === 'URI' && this.parametersTake(to.parts, from.parts);
      case 'Collection':
        return fitsSize(to.size, from);
      case 'Array':
        if (from.kind === 'Array') return fitsSize(to.size, from) && this.test(to.element, from.element);
        return from.kind === 'Tuple' && fitsSize(to.size, from) && from.types.every((t) => this.test(to.element, t));
      case 'Hash':
        return this.hashTakes(to, from);
      case 'Tuple':
        return this.tupleTakes(to, from) || to.equals(from);
      case 'Struct':
        return this.structTakes(to, from);
      case 'Variant':
        return to.types.some((member) => this.test(member, from));
      case 'Optional':
        return from === UNDEF || this.narrows(to.type, from);
      case 'NotUndef':
        return !this.test(from, UNDEF) && this.narrows(to.type, from);
      case 'Sensitive':
      case 'Type':
      case 'Iterator':
        return from.kind === to.kind && this.narrows(to.type, from.type);
      case 'Iterable':
        return !to.type || this.test(to.type, ANY) ? isIterableType(from) : this.narrows(to.type, elementTypeOf(from));
      case 'Init':
        return to.takes(from, (inner, given) => this.test(inner, given));
      case 'Runtime':
        if (from.kind !== 'Runtime' || (to.runtime !== undefined && to.runtime !== from.runtime)) return false;
        return (
          to.className === undefined || to.className === 'Object' || rubyEquals(to.className, from.className ?? null)
        );
      case 'Callable':
        return from.kind === 'Callable' && this.callableTakes(to, from);
      case 'CatalogEntry':
        return from === to || from.kind === 'Class' || from.kind === 'Resource';
      case 'Class':
        return from.kind === 'Class' && (to.className === undefined || to.className === from.className);
      case 'Resource':
        if (from.kind !== 'Resource' || to.resourceType === undefined) return from.kind === 'Resource';
        if (to.title !== undefined && to.title !== from.title) return false;
        return to.resourceType.toLowerCase() === from.resourceType?.toLowerCase();
      case 'Object':
        return this.objectTakes(to, from);
      case 'ObjectExtension':
        return (
          from.kind === to.kind && this.test(to.base, from.base) && this.parametersTake(to.parameters, from.parameters)
        );
      case 'TypeSet':
        return from.kind === 'TypeSet' && (to.isDefault || to.equals(from));
      default:
        return to.equals(from);
    }
  }

  private hashTakes(to: HashType, from: KnownType): boolean {
    if (!fitsSize(to.size, from)) return false;
    if (from.kind === 'Hash') return this.test(to.keyType, from.keyType) && this.test(to.valueType, from.valueType);
    if (from.kind !== 'Struct') return false;
    return from.members.every(({ name, type }) => to.keyType.isInstance(name) && this.test(to.valueType, type));
  }

  private tupleTakes(to: TupleType, from: KnownType): boolean {
    if (from.kind === 'Array') {
      const size = from.size ?? ANY_SIZE;
      return to.range.covers(size) && to.types.every((type, at) => at >= size.max || this.test(type, from.element));
    }
    if (from.kind !== 'Tuple' || !to.range.covers(from.range)) return false;
    if (to.types.length > 0 && from.types.length === 0) return to.range.min === 0;
    return from.types.every((type, at) => this.test(to.typeAt(at), type));
  }

  private structTakes(to: StructType, from: KnownType): boolean {
    if (from.kind === 'Hash') {
      const required = to.members.filter((member) => !member.optional);
      if (!new IntegerType(required.length, to.members.length).covers(from.size ?? ANY_SIZE)) return false;
      return required.every(({ type }) => this.test(type, from.valueType) && this.test(STRING, from.keyType));
    }
    if (from.kind !== 'Struct') return false;
    const unmatched = from.membersByName();
    const allFit = to.members.every(({ name, optional, type }) => {
      const given = unmatched.get(name);
      unmatched.delete(name);
      return given ? (optional || !given.optional) && this.test(type, given.type) : optional;
    });
    return allFit && unmatched.size === 0;
  }

  /** Parameters and the block go the other way: the callable must take what it will be given. */
  private callableTakes(to: CallableType, from: CallableType): boolean {
    if (!this.narrows(to.returns, from.returns ?? ANY)) return false;
    if (!to.parameters) return true;
    if (!from.parameters || !this.test(from.parameters, to.parameters)) return false;
    return this.test(from.block ?? UNDEF, to.block ?? UNDEF);
  }

  private objectTakes(to: ObjectType, from: KnownType): boolean {
    if (from.kind === 'ObjectExtension') return this.test(to, from.base);
    if (from.kind !== 'Object') return false;
    return to.isDefault || to.equals(from) || (from.parent !== undefined && this.test(to, from.parent));
  }

  private parametersTake(wanted: Hash | undefined, given: Hash | undefined): boolean {
    return [...(wanted ?? [])].every(([name, pattern]) => {
      const value = given?.get(name);
      if (value === undefined) return false;
      if (matchesParameter(value, pattern)) return true;
      return value instanceof Type && pattern instanceof Type && this.test(pattern, value);
    });
  }
}

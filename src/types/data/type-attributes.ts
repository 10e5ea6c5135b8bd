// A data type as an object of Puppet's own meta-model, which is how rich data carries one.
import { unsupported } from '../../base/errors.js';
import type { Type } from '../../values/rich.js';
import { Float, Hash, type Value } from '../../values/value.js';
import { type KnownType, known } from '../model/known.js';
import { RegexpType, StringType } from '../model/scalars.js';
import { ANY } from '../model/simple.js';
import { OptionalType } from '../model/wrappers.js';
import { StructElement } from './struct-element.js';

/** Undefined stands for an attribute that has its default value. */
type Attributes = Readonly<Record<string, Value | undefined>>;

/** The name of its class after `Pcore::`, and its attributes less the trailing ones that have their defaults. */
export function describeType(type: Type): [name: string, attributes: Hash] {
  const subject = known(type);
  const entries = Object.entries(attributesOf(subject));
  while (entries.length > 0 && entries[entries.length - 1][1] === undefined) entries.pop();
  const name = subject.kind === 'ObjectExtension' ? 'ObjectTypeExtension' : `${subject.kind}Type`;
  return [name, new Hash(entries.map(([key, value]) => [key, value ?? null]))];
}

function unlessAny(type: Type | undefined): Type | undefined {
  return type === ANY ? undefined : type;
}

function finite<T extends number | bigint>(bound: T): T | undefined {
  return Math.abs(Number(bound)) === Infinity ? undefined : bound;
}

function attributesOf(type: KnownType): Attributes {
  switch (type.kind) {
    case 'Integer':
      return { from: finite(type.min), to: finite(type.max) };
    case 'Float': {
      const [from, to] = [type.min, type.max].map((bound) => (Number.isFinite(bound) ? new Float(bound) : undefined));
      return { from, to };
    }
    case 'Timespan':
    case 'Timestamp':
      return { from: type.min, to: type.max };
    case 'String':
      return { size_type_or_value: type.value ?? type.size };
    case 'Enum':
      return { values: [...type.values], case_insensitive: type.caseInsensitive || undefined };
    case 'Regexp':
      return { pattern: type.pattern?.pattern };
    case 'Pattern':
      return { patterns: type.patterns.map((pattern) => new RegexpType(pattern)) };
    case 'SemVer':
      return { ranges: type.ranges.length > 0 ? [...type.ranges] : undefined };
    case 'URI':
      return { parameters: type.parts };
    case 'Collection':
      return { size_type: type.size };
    case 'Array':
      return { element_type: type.size ? type.element : unlessAny(type.element), size_type: type.size };
    case 'Hash': {
      const valueType = type.size ? type.valueType : unlessAny(type.valueType);
      return {
        key_type: valueType ? type.keyType : unlessAny(type.keyType),
        value_type: valueType,
        size_type: type.size,
      };
    }
    case 'Tuple':
      return { types: [...type.types], size_type: type.size };
    case 'Struct':
      return {
        elements: type.members.map(({ name, optional, type: valueType }) => {
          const key = new StringType(name);
          return new StructElement(optional ? new OptionalType(key) : key, valueType);
        }),
      };
    case 'Variant':
      return { types: [...type.types] };
    case 'Type':
    case 'Optional':
    case 'NotUndef':
    case 'Iterable':
    case 'Iterator':
      return { type: type.type };
    case 'Init':
      return { type: type.type, init_args: type.args.length > 0 ? [...type.args] : undefined };
    case 'Callable':
      return { param_types: type.parameters, block_type: type.block, return_type: type.returns ?? null };
    case 'Runtime':
      return { runtime: type.runtime, name_or_pattern: type.className };
    case 'Class':
      return { class_name: type.className };
    case 'Resource':
      return { type_name: type.resourceType, title: type.title };
    case 'TypeReference':
      return { type_string: type.text };
    case 'TypeAlias':
      return { name: type.name, type_expr: null, resolved_type: type.target };
    case 'Object':
      return { _pcore_init_hash: type.initHash() };
    case 'ObjectExtension':
    case 'TypeSet':
      throw unsupported(`pupc cannot write the type ${type} into a catalog`);
    default:
      return {};
  }
}

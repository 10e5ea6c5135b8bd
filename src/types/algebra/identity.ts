import type { Type } from '../../values/rich.js';
import { keyOf, type Value } from '../../values/value.js';
import { known } from '../model/known.js';

type Part = Type | string | number | bigint | boolean | undefined;

function keyOfPart(part: Part): string {
  if (typeof part === 'object') return part.key();
  return typeof part === 'string' ? keyOf(part) : String(part ?? '');
}

function keyOfValue(value: Value | undefined): string | undefined {
  return value === undefined ? undefined : keyOf(value);
}

/** Equal for two types that Ruby's `eql?` holds for. Named types go by their name, so it ends on recursive ones. */
export function typeKey(type: Type): string {
  return `${known(type).kind}[${partsOf(type).map(keyOfPart).join()}]`;
}

function partsOf(subject: Type): readonly Part[] {
  const type = known(subject);
  switch (type.kind) {
    case 'Boolean':
      return [type.value];
    case 'Integer':
    case 'Float':
      return [type.min, type.max];
    case 'Timestamp':
    case 'Timespan':
      return [type.min?.nanoseconds, type.max?.nanoseconds];
    case 'String':
      return [type.size, type.value];
    case 'Enum':
      return [type.caseInsensitive, ...type.values];
    case 'Pattern':
      return type.patterns.map(({ pattern }) => pattern).sort();
    case 'Regexp':
      return [type.pattern?.pattern];
    case 'SemVer':
      return type.ranges.map((range) => range.key());
    case 'URI':
      return [keyOfValue(type.parts)];
    case 'Collection':
      return [type.size];
    case 'Array':
      return [type.element, type.size];
    case 'Hash':
      return [type.keyType, type.valueType, type.size];
    case 'Tuple':
      return [type.size, ...type.types];
    case 'Struct':
      return type.members.flatMap((member) => [member.name, member.optional, member.type]);
    case 'Variant':
      return type.types.map((member) => member.key()).sort();
    case 'Optional':
    case 'NotUndef':
    case 'Sensitive':
    case 'Type':
    case 'Iterable':
    case 'Iterator':
      return [type.type];
    case 'Init':
      return [type.type, keyOf(type.args)];
    case 'Runtime':
      return [type.runtime, keyOfValue(type.className)];
    case 'Callable':
      return [type.parameters, type.block, type.returns];
    case 'Class':
      return [type.className];
    case 'Resource':
      return [type.resourceType?.toLowerCase(), type.title];
    case 'TypeAlias':
      return [type.name];
    case 'TypeReference':
      return [type.text];
    case 'Object':
      return [type.name ?? keyOf(type.initHash())];
    case 'ObjectExtension':
      return [type.base, keyOf(type.parameters)];
    case 'TypeSet':
      return [type.name];
    default:
      return [];
  }
}

import type { Type } from '../../values/rich.js';
import { CallableType } from '../model/callable.js';
import { ArrayType, HashType, StructType, TupleType } from '../model/collections.js';
import { InitType } from '../model/init.js';
import { type KnownType, known } from '../model/known.js';
import { IterableType, IteratorType, TypeType } from '../model/reflective.js';
import { NotUndefType, OptionalType, SensitiveType, variantOf } from '../model/wrappers.js';

/** Applies a change to the types directly inside one. Gives the same object where none of them changed. */
export function mapInner(subject: Type, change: (type: Type) => Type): Type {
  let changed = false;
  const rebuilt = rebuild(known(subject), (inner) => {
    const result = change(inner);
    if (result !== inner) changed = true;
    return result;
  });
  return changed ? rebuilt : subject;
}

function rebuild(type: KnownType, change: (type: Type) => Type): Type {
  const maybe = (inner: Type | undefined): Type | undefined => inner && change(inner);
  switch (type.kind) {
    case 'Array':
      return new ArrayType(change(type.element), type.size);
    case 'Hash':
      return new HashType(change(type.keyType), change(type.valueType), type.size);
    case 'Tuple':
      return new TupleType(type.types.map(change), type.size);
    case 'Struct':
      return new StructType(type.members.map((member) => ({ ...member, type: change(member.type) })));
    case 'Variant':
      return variantOf(type.types.map(change));
    case 'Optional':
      return new OptionalType(maybe(type.type));
    case 'NotUndef':
      return new NotUndefType(maybe(type.type));
    case 'Sensitive':
      return new SensitiveType(change(type.type));
    case 'Type':
      return new TypeType(maybe(type.type));
    case 'Iterable':
      return new IterableType(maybe(type.type));
    case 'Iterator':
      return new IteratorType(maybe(type.type));
    case 'Init':
      return new InitType(maybe(type.type), type.args);
    case 'Callable':
      return new CallableType(maybe(type.parameters) as TupleType | undefined, maybe(type.block), maybe(type.returns));
    default:
      return type;
  }
}

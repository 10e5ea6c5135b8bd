import type { Type } from '../../values/rich.js';
import { Hash, type Value } from '../../values/value.js';
import { DataType } from './data-type.js';
import { ANY_SIZE, exactly, type IntegerType } from './scalars.js';
import { ANY, UNIT } from './simple.js';

function isEmptySize(size: IntegerType | undefined): boolean {
  return size?.min === 0 && size.max === 0;
}

export class CollectionType extends DataType {
  readonly kind = 'Collection';
  readonly size: IntegerType | undefined;

  constructor(size?: IntegerType) {
    super();
    this.size = size?.asSize();
  }

  isInstance(value: Value): boolean {
    if (Array.isArray(value)) return this.size?.includes(value.length) ?? true;
    return value instanceof Hash && (this.size?.includes(value.size) ?? true);
  }
}

export class ArrayType extends DataType {
  readonly kind = 'Array';
  readonly element: Type;
  readonly size: IntegerType | undefined;

  constructor(element: Type = ANY, size?: IntegerType) {
    super();
    this.element = isEmptySize(size) ? UNIT : element;
    this.size = size?.asSize();
  }

  isInstance(value: Value): boolean {
    if (!Array.isArray(value) || (this.size !== undefined && !this.size.includes(value.length))) return false;
    const element = this.element;
    if (element !== ANY) for (let i = 0; i < value.length; i++) if (!element.isInstance(value[i])) return false;
    return true;
  }
}

export class HashType extends DataType {
  readonly kind = 'Hash';
  readonly keyType: Type;
  readonly valueType: Type;
  readonly size: IntegerType | undefined;

  constructor(keyType: Type = ANY, valueType: Type = ANY, size?: IntegerType) {
    super();
    this.keyType = isEmptySize(size) ? UNIT : keyType;
    this.valueType = isEmptySize(size) ? UNIT : valueType;
    this.size = size?.asSize();
  }

  isInstance(value: Value): boolean {
    if (!(value instanceof Hash) || (this.size !== undefined && !this.size.includes(value.size))) return false;
    const { keyType, valueType } = this;
    if (keyType !== ANY) for (const key of value.keys()) if (!keyType.isInstance(key)) return false;
    if (valueType !== ANY) for (const entry of value.values()) if (!valueType.isInstance(entry)) return false;
    return true;
  }
}

export class TupleType extends DataType {
  readonly kind = 'Tuple';
  /** As written. `range` is the size in force. */
  readonly size: IntegerType | undefined;
  readonly range: IntegerType;

  constructor(
    readonly types: readonly Type[],
    size?: IntegerType,
  ) {
    super();
    this.size = size?.asSize();
    this.range = this.size ?? (types.length === 0 ? ANY_SIZE : exactly(types.length));
  }

  /** The last type repeats. */
  typeAt(index: number): Type {
    return this.types[Math.min(index, this.types.length - 1)] ?? ANY;
  }

  isInstance(value: Value): boolean {
    if (!Array.isArray(value) || !this.range.includes(value.length)) return false;
    for (let index = 0; index < value.length; index++) if (!this.typeAt(index).isInstance(value[index])) return false;
    return true;
  }
}

export interface StructMember {
  readonly name: string;
  /** Whether the key may be missing. */
  readonly optional: boolean;
  readonly type: Type;
}

export class StructType extends DataType {
  readonly kind = 'Struct';

  constructor(readonly members: readonly StructMember[]) {
    super();
  }

  membersByName(): Map<string, StructMember> {
    return new Map(this.members.map((member) => [member.name, member]));
  }

  isInstance(value: Value): boolean {
    if (!(value instanceof Hash)) return false;
    let matched = 0;
    for (let i = 0; i < this.members.length; i++) {
      const member = this.members[i];
      const entry = value.get(member.name);
      if (entry === undefined ? !member.optional : !member.type.isInstance(entry)) return false;
      if (entry !== undefined) matched++;
    }
    return matched === value.size;
  }
}

export const COLLECTION = new CollectionType();
export const ARRAY = new ArrayType();
export const HASH = new HashType();
export const EMPTY_ARRAY = new ArrayType(UNIT, exactly(0));
export const EMPTY_HASH = new HashType(UNIT, UNIT, exactly(0));

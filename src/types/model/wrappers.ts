import { isUndef, Sensitive, type Type } from '../../values/rich.js';
import type { Value } from '../../values/value.js';
import { DataType } from './data-type.js';
import { ANY } from './simple.js';

export class VariantType extends DataType {
  readonly kind = 'Variant';

  constructor(readonly types: readonly Type[]) {
    super();
  }

  isInstance(value: Value): boolean {
    const { types } = this;
    for (let i = 0; i < types.length; i++) if (types[i].isInstance(value)) return true;
    return false;
  }
}

export function flattenVariants(types: readonly Type[]): Type[] {
  return types.flatMap((type) => (type instanceof VariantType ? type.types : type));
}

/** Flat and without repeats. A single type stands for itself. */
export function variantOf(types: readonly Type[]): Type {
  const unique = new Map<string, Type>();
  for (const type of flattenVariants(types)) if (!unique.has(type.key())) unique.set(type.key(), type);
  const members = [...unique.values()];
  return members.length === 1 ? members[0] : new VariantType(members);
}

export class OptionalType extends DataType {
  readonly kind = 'Optional';

  constructor(readonly type?: Type) {
    super();
  }

  isInstance(value: Value): boolean {
    return value === null || this.type?.isInstance(value) || isUndef(value);
  }
}

export class NotUndefType extends DataType {
  readonly kind = 'NotUndef';
  readonly type: Type | undefined;

  constructor(type?: Type) {
    super();
    this.type = type === ANY ? undefined : type;
  }

  isInstance(value: Value): boolean {
    return !isUndef(value) && (this.type === undefined || this.type.isInstance(value));
  }
}

export class SensitiveType extends DataType {
  readonly kind = 'Sensitive';

  /** `type` is generalized, so that it cannot give the secret away. */
  constructor(readonly type: Type = ANY) {
    super();
  }

  isInstance(value: Value): boolean {
    return value instanceof Sensitive && this.type.isInstance(value.value);
  }
}

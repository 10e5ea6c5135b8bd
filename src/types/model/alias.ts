import { argumentError } from '../../base/errors.js';
import type { Type } from '../../values/rich.js';
import type { Value } from '../../values/value.js';
import { printExpanded } from '../algebra/printing.js';
import { DataType } from './data-type.js';
import { known } from './known.js';
import { VariantType, variantOf } from './wrappers.js';

/** A name that no type answers to. */
export class TypeReference extends DataType {
  readonly kind = 'TypeReference';

  constructor(readonly text: string) {
    super();
  }

  isInstance(): boolean {
    return false;
  }
}

export const UNRESOLVED = new TypeReference('UnresolvedReference');

export class TypeAlias extends DataType {
  readonly kind = 'TypeAlias';
  private resolved: Type | undefined = undefined;
  /** Set where a check can come back to this alias without going into the value. */
  private checking: Set<Value> | undefined = undefined;

  constructor(
    readonly name: string,
    private define: (() => Type) | undefined,
  ) {
    super();
  }

  /** While its own definition is being read, an alias stands for no type at all. */
  get target(): Type {
    return this.resolved ?? this.resolve();
  }

  isInstance(value: Value): boolean {
    const target = this.resolved ?? this.resolve();
    const checking = this.checking;
    if (checking === undefined) return target.isInstance(value);
    if (checking.has(value)) return false;
    checking.add(value);
    try {
      return target.isInstance(value);
    } finally {
      checking.delete(value);
    }
  }

  override toString(): string {
    return printExpanded(this);
  }

  resolve(): Type {
    if (this.resolved) return this.resolved;
    this.resolved = UNRESOLVED;
    let target: Type | undefined;
    try {
      target = this.withoutItself(this.define?.() ?? UNRESOLVED);
    } finally {
      this.resolved = target;
    }
    // The definition holds a resolver, which must not outlive its compile.
    this.define = undefined;
    if (reachesDirectly(target, this, new Set())) this.checking = new Set();
    return target;
  }

  private withoutItself(target: Type): Type {
    if (!isRealType(target, new Set([this]))) {
      throw argumentError(`Type alias '${this.name}' cannot be resolved to a real type`);
    }
    if (!(target instanceof VariantType)) return target;
    const real = target.types.filter((type) => isRealType(type, new Set([this])));
    return real.length === target.types.length ? target : variantOf(real);
  }
}

/** Whether it is made of more than aliases and variants. */
function isRealType(type: Type, seen: Set<Type>): boolean {
  if (type instanceof VariantType) return type.types.some((member) => isRealType(member, seen));
  if (!(type instanceof TypeAlias)) return true;
  return !seen.has(type) && isRealType(type.target, seen.add(type));
}

function reachesDirectly(from: Type, alias: TypeAlias, seen: Set<Type>): boolean {
  if (from === alias) return true;
  if (seen.has(from)) return false;
  seen.add(from);
  const type = known(from);
  switch (type.kind) {
    case 'TypeAlias':
      return reachesDirectly(type.target, alias, seen);
    case 'Variant':
      return type.types.some((member) => reachesDirectly(member, alias, seen));
    case 'Optional':
    case 'NotUndef':
    case 'Init':
      return type.type !== undefined && reachesDirectly(type.type, alias, seen);
    default:
      return false;
  }
}

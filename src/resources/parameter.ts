import { emptyShape, type Shape } from '../base/name-map.js';
import type { Span } from '../base/source.js';
import type { AttributeOperation } from '../syntax/index.js';
import type { Value } from '../values/value.js';

/** The class, define or node whose code set something. It decides who may override it. */
export class Origin {
  /** Once a collector of this class has overridden a resource, Puppet lets the class override anything. */
  overridesAll = false;
  parent: Origin | undefined = undefined;

  constructor(
    readonly name: string,
    readonly moduleName: string | undefined,
  ) {}

  isChildOf(other: Origin | undefined): boolean {
    if (this.overridesAll) return true;
    return this.parent !== undefined && (this.parent === other || this.parent.isChildOf(other));
  }
}

/** Who gave a parameter its value, and where. */
interface Setter {
  readonly origin: Origin | undefined;
  readonly span: Span | undefined;
  /** Written with `+>`. */
  readonly appends: boolean;
}

export interface Parameter extends Setter {
  readonly value: Value;
}

export function parameterOf(value: Value, origin: Origin | undefined, span?: Span, appends = false): Parameter {
  return { value, origin, span, appends };
}

const NOT_WRITTEN: readonly AttributeOperation[] = [];

/** Parameters in the order in which they were set. Nearly all have one origin, so few need an object of their own. */
export class Parameters {
  /** By slot, for those that `origin` and `written` do not describe. */
  private setters: (Setter | undefined)[] | undefined = undefined;

  constructor(
    private readonly origin: Origin | undefined,
    public shape: Shape = emptyShape(),
    /** By slot. */
    readonly values: Value[] = [],
    /** The attributes that gave the first values. */
    private readonly written = NOT_WRITTEN,
  ) {}

  has(name: string): boolean {
    return this.shape.slotOf(name) >= 0;
  }

  keys(): string[] {
    return this.shape.names.slice(0, this.shape.size);
  }

  value(name: string): Value | undefined {
    const slot = this.shape.slotOf(name);
    return slot < 0 ? undefined : this.values[slot];
  }

  get(name: string): Parameter | undefined {
    const slot = this.shape.slotOf(name);
    return slot < 0 ? undefined : this.at(slot);
  }

  at(slot: number): Parameter {
    const setter = this.setters?.[slot];
    if (setter) return parameterOf(this.values[slot], setter.origin, setter.span, setter.appends);
    const operation: AttributeOperation | undefined = this.written[slot];
    return parameterOf(this.values[slot], this.origin, operation, operation && appends(operation));
  }

  /** False, with nothing changed, where the name is already there. */
  add(name: string, parameter: Parameter): boolean {
    const shape = this.shape.followedBy(name);
    if (!shape) return false;
    this.shape = shape;
    this.store(shape.size - 1, parameter);
    return true;
  }

  put(name: string, parameter: Parameter): void {
    if (!this.add(name, parameter)) this.store(this.shape.slotOf(name), parameter);
  }

  /** For a value that no attribute gives. */
  set(name: string, value: Value, origin: Origin | undefined): void {
    const { shape } = this;
    const next = shape.nextName === name ? shape.next : shape.followedBy(name);
    if (next && origin === this.origin) {
      this.shape = next;
      this.values.push(value);
    } else this.put(name, parameterOf(value, origin));
  }

  copy(): Parameters {
    const copy = new Parameters(this.origin, this.shape, this.values.slice(), this.written);
    copy.setters = this.setters?.slice();
    return copy;
  }

  /** The same attributes as they would be in another scope. For parameters that one scope has set. */
  withValues(origin: Origin | undefined, values: Value[]): Parameters {
    const copy = new Parameters(origin, this.shape, values, this.written);
    copy.setters = this.setters?.map((setter) => setter && { origin, span: setter.span, appends: setter.appends });
    return copy;
  }

  /** A copy in which the other's parameters win. */
  with(other: Parameters): Parameters {
    const both = this.copy();
    for (const [name, parameter] of other) both.put(name, parameter);
    return both;
  }

  [Symbol.iterator](): Iterator<[string, Parameter]> {
    return this.values.map((_, slot): [string, Parameter] => [this.shape.names[slot], this.at(slot)]).values();
  }

  private store(slot: number, parameter: Parameter): void {
    this.values[slot] = parameter.value;
    this.setters ??= [];
    this.setters[slot] = parameter;
  }
}

export function appends(operation: AttributeOperation): boolean {
  return operation.kind === 'attribute' && operation.operator === '+>';
}

// Scopes and resources are filled with the same names in the same order, thousands of times a compile.
// Their tables share one index for each such sequence, so that adding a name is a comparison and a push.
import { interned } from './interning.js';

/** A sequence of names. Two maps with the same shape keep each name in the same slot. */
export class Shape {
  /** The name that followed this sequence last, and the shape that it led to. */
  nextName: string | undefined = undefined;
  next: Shape | undefined = undefined;
  /** What resources have worked out from these names. */
  layout: object | undefined = undefined;
  private branches: Map<string, Shape> | undefined = undefined;

  constructor(
    readonly size: number,
    /** Both are shared with a longer shape, and so may hold names past `size`. */
    readonly names: string[],
    private readonly slots: Map<string, number>,
  ) {}

  /** -1 for a name that is not there. */
  slotOf(name: string): number {
    const slot = this.slots.get(name);
    return slot !== undefined && slot < this.size ? slot : -1;
  }

  /** Undefined for a name that is already there. */
  followedBy(name: string): Shape | undefined {
    if (this.nextName === name) return this.next;
    let next = this.branches?.get(name);
    if (!next) {
      if (this.slotOf(name) >= 0) return undefined;
      if (this.next) this.branches ??= new Map<string, Shape>().set(this.nextName as string, this.next);
      next = this.grown(interned(name));
    }
    this.nextName = next.names[this.size];
    this.next = next;
    return next;
  }

  private grown(name: string): Shape {
    const { size } = this;
    const isLongest = this.names.length === size;
    const names = isLongest ? this.names : this.names.slice(0, size);
    const slots = isLongest ? this.slots : new Map(names.map((one, slot) => [one, slot]));
    names.push(name);
    const shape = new Shape(size + 1, names, slots.set(name, size));
    this.branches?.set(name, shape);
    namesHeld += isLongest ? 1 : size + 1;
    // Names can come from data, so the shapes are dropped before they pile up.
    if (namesHeld > MOST_NAMES_HELD) {
      namesHeld = 0;
      empty = new Shape(0, [], new Map());
    }
    return shape;
  }
}

const MOST_NAMES_HELD = 100_000;
let namesHeld = 0;
let empty = new Shape(0, [], new Map());

export function emptyShape(): Shape {
  return empty;
}

/** A name that repeats keeps its first slot. */
export function shapeOf(names: readonly string[], first = empty): Shape {
  return names.reduce((shape, name) => shape.followedBy(name) ?? shape, first);
}

/** An ordered map from names, from which nothing is deleted. */
export class NameMap<T> {
  constructor(
    public shape: Shape = empty,
    /** By slot. */
    public values: T[] = [],
  ) {}

  static from<T>(entries: Iterable<readonly [string, T]>): NameMap<T> {
    const map = new NameMap<T>();
    for (const [name, value] of entries) map.set(name, value);
    return map;
  }

  get size(): number {
    return this.values.length;
  }

  get(name: string): T | undefined {
    const slot = this.shape.slotOf(name);
    return slot < 0 ? undefined : this.values[slot];
  }

  has(name: string): boolean {
    return this.shape.slotOf(name) >= 0;
  }

  /** False, with nothing changed, where the name is already there. */
  add(name: string, value: T): boolean {
    const { shape } = this;
    const next = shape.nextName === name ? shape.next : shape.followedBy(name);
    if (!next) return false;
    this.shape = next;
    this.values.push(value);
    return true;
  }

  set(name: string, value: T): void {
    if (!this.add(name, value)) this.values[this.shape.slotOf(name)] = value;
  }

  keys(): string[] {
    return this.shape.names.slice(0, this.size);
  }

  copy(): NameMap<T> {
    return new NameMap(this.shape, this.values.slice());
  }

  [Symbol.iterator](): Iterator<[string, T]> {
    return this.values.map((value, slot): [string, T] => [this.shape.names[slot], value]).values();
  }
}

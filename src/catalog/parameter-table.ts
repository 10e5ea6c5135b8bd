import type { Value } from '../values/value.js';

/** The names that many resources have in common. */
export class ParameterNames {
  /** Each as a key in JSON, once one of those resources has been written. */
  readonly json: Uint8Array[] = [];

  constructor(readonly list: readonly string[]) {}
}

/** A resource's parameters. Most catalogs are only written out, which needs no Map for each resource. */
export class ParameterTable implements ReadonlyMap<string, Value> {
  constructor(
    readonly names: ParameterNames,
    /** One for each name. Null stands for a parameter that is left out. */
    readonly slots: readonly Value[],
  ) {}

  get size(): number {
    return this.slots.reduce<number>((count, value) => (value === null ? count : count + 1), 0);
  }

  get(name: string): Value | undefined {
    const slot = this.names.list.indexOf(name);
    return slot < 0 ? undefined : (this.slots[slot] ?? undefined);
  }

  has(name: string): boolean {
    return this.get(name) !== undefined;
  }

  forEach(visit: (value: Value, name: string, table: this) => void, receiver?: unknown): void {
    this.slots.forEach((value, slot) => {
      if (value !== null) visit.call(receiver, value, this.names.list[slot], this);
    });
  }

  keys(): MapIterator<string> {
    return this.names.list.filter((_, slot) => this.slots[slot] !== null).values();
  }

  values(): MapIterator<Value> {
    return this.slots.filter((value) => value !== null).values();
  }

  entries(): MapIterator<[string, Value]> {
    const entries: [string, Value][] = [];
    this.forEach((value, name) => {
      entries.push([name, value]);
    });
    return entries.values();
  }

  [Symbol.iterator](): MapIterator<[string, Value]> {
    return this.entries();
  }
}

import { BoundedCache } from '../../base/bounded-cache.js';
import type { Methods } from './definition.js';
import { isAlwaysPrivate, NativeBody, type Visibility } from './method.js';

export interface NativeEntry {
  readonly body: NativeBody;
  readonly visibility: Visibility;
}

const indexes = new WeakMap<Methods<never>, Map<string, NativeBody>>();

/** A table by single names. */
function indexOf(table: Methods<never>): ReadonlyMap<string, NativeBody> {
  let index = indexes.get(table);
  if (!index) {
    index = new Map();
    for (const names in table) {
      const body = new NativeBody(table[names]);
      for (const name of names.split(' ')) index.set(name, body);
    }
    indexes.set(table, index);
  }
  return index;
}

/** The names that code asks about have no bound. */
const MOST_NAMES_KEPT = 5000;

/** A module's native methods. Modules with the same tables share one, in every VM, and so each name is sought once. */
export class NativeTables {
  static readonly NONE = new NativeTables(undefined, {}, 'public');

  private readonly found = new BoundedCache<string, NativeEntry | null>(MOST_NAMES_KEPT);
  private readonly longer = new WeakMap<Methods<never>, NativeTables>();

  private constructor(
    private readonly earlier: NativeTables | undefined,
    private readonly table: Methods<never>,
    private readonly visibility: Visibility,
  ) {}

  /** The later table wins. */
  with(table: Methods<never>, visibility: Visibility): NativeTables {
    const known = this.longer.get(table);
    if (known?.visibility === visibility) return known;
    const tables = new NativeTables(this, table, visibility);
    if (!known) this.longer.set(table, tables);
    return tables;
  }

  find(name: string): NativeEntry | null {
    const entry = this.found.get(name);
    return entry === undefined ? this.found.set(name, this.search(name)) : entry;
  }

  names(): string[] {
    return [...indexOf(this.table).keys(), ...(this.earlier?.names() ?? [])];
  }

  private search(name: string): NativeEntry | null {
    const body = indexOf(this.table).get(name);
    if (body) return { body, visibility: isAlwaysPrivate(name) ? 'private' : this.visibility };
    return this.earlier?.search(name) ?? null;
  }
}

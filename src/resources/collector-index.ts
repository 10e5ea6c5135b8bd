import { appendTo } from '../base/tables.js';
import { rubyToS } from '../values/printing.js';
import type { Resource } from './resource.js';
import type { ResourceTable } from './table.js';

interface ByValue {
  /** How many resources were tested for want of it. */
  scanned: number;
  /** How many of the type's resources are in `positions`. */
  indexed: number;
  readonly positions: Map<string, number[]>;
}

// A few scans cost less than an index, which holds some forty tags a resource.
const SCANS_BEFORE_INDEXING = 8;

/** Narrows what the collectors of one round must test, so that many collectors and many resources make no square. */
export class CollectorIndex {
  private readonly byAttribute = new Map<string, Map<string, ByValue>>();

  constructor(readonly table: ResourceTable) {}

  /** The positions, among the type's resources, of all that may have the value. Undefined stands for every one. */
  candidates(type: string, attribute: string, value: string, untested: number): readonly number[] | undefined {
    const byType = this.byAttribute.get(attribute) ?? new Map<string, ByValue>();
    const index = byType.get(type) ?? { scanned: 0, indexed: 0, positions: new Map<string, number[]>() };
    this.byAttribute.set(attribute, byType.set(type, index));
    const resources = this.table.ofType(type);
    index.scanned += untested;
    if (index.scanned <= SCANS_BEFORE_INDEXING * resources.length) return undefined;
    for (; index.indexed < resources.length; index.indexed++) {
      for (const key of keysOf(resources[index.indexed], attribute)) appendTo(index.positions, key, index.indexed);
    }
    return index.positions.get(value.toLowerCase()) ?? [];
  }

  /** For when an override has set the attribute. */
  forget(attribute: string): void {
    this.byAttribute.delete(attribute);
  }
}

function keysOf(resource: Resource, attribute: string): Set<string> {
  const keys = new Set<string>();
  if (attribute === 'tag') {
    for (let holder: Resource | undefined = resource; holder; holder = holder.declarer?.resource) {
      for (const tag of holder.tagSet.list) keys.add(tag);
    }
    return keys;
  }
  const value = resource.get(attribute) ?? null;
  for (const item of Array.isArray(value) ? value : [value]) keys.add(rubyToS(item).toLowerCase());
  return keys;
}

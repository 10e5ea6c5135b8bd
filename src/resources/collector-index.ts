import { entryOf } from '../base/tables.js';
import { rubyToS } from '../values/printing.js';
import { Float, Rich } from '../values/value.js';
import type { Resource } from './resource.js';
import type { ResourceTable } from './table.js';

// A few scans cost less than an index, which holds some forty tags a resource.
const SCANS_BEFORE_INDEXING = 8;

/** The positions of one type's resources by the values that an attribute has had. */
class ByValue {
  /** How many resources were tested for want of it. */
  scanned = 0;
  /** A time can equal a number. */
  hasRichValues = false;
  readonly positions = new Map<string, Set<number>>();
  private readonly indexed = new Map<Resource, number>();

  constructor(private readonly attribute: string) {}

  catchUp(resources: readonly Resource[]): void {
    for (let position = this.indexed.size; position < resources.length; position++) {
      this.indexed.set(resources[position], position);
      this.update(resources[position]);
    }
  }

  update(resource: Resource): void {
    const position = this.indexed.get(resource);
    if (position === undefined) return;
    for (const key of this.keysOf(resource)) entryOf(this.positions, key, () => new Set()).add(position);
  }

  private keysOf(resource: Resource): readonly string[] {
    if (this.attribute === 'tag') return tagsSeenOn(resource);
    const value = resource.get(this.attribute) ?? null;
    return (Array.isArray(value) ? value : [value]).map((item) => {
      this.hasRichValues ||= item instanceof Rich;
      return item instanceof Float ? String(item.value) : rubyToS(item).toLowerCase();
    });
  }
}

function tagsSeenOn({ tagSet, declarer }: Resource): readonly string[] {
  return declarer ? tagSet.list.concat(tagsSeenOn(declarer.resource)) : tagSet.list;
}

/** Narrows what the collectors of one round must test, so that many collectors and many resources make no square. */
export class CollectorIndex {
  private readonly byAttribute = new Map<string, Map<string, ByValue>>();

  constructor(readonly table: ResourceTable) {}

  /** The positions, among the type's resources, of all that may have the value. Undefined stands for every one. */
  candidates(
    type: string,
    attribute: string,
    value: string | number | boolean,
    untested: number,
  ): ReadonlySet<number> | undefined {
    const byType = entryOf(this.byAttribute, attribute, () => new Map<string, ByValue>());
    const index = entryOf(byType, type, () => new ByValue(attribute));
    const resources = this.table.ofType(type);
    index.scanned += untested;
    if (index.scanned <= SCANS_BEFORE_INDEXING * resources.length) return undefined;
    index.catchUp(resources);
    if (index.hasRichValues && typeof value !== 'string') return undefined;
    return index.positions.get(String(value).toLowerCase()) ?? new Set();
  }

  /** For when an override has set the attribute. */
  noteChange(resource: Resource, attribute: string): void {
    // Its tags also show on whatever it has declared.
    if (attribute === 'tag' && resource.evaluated) this.byAttribute.delete(attribute);
    else this.byAttribute.get(attribute)?.get(resource.type)?.update(resource);
  }
}

// Data that only repeats what any node would get from a lower level.
import type { CodeIndex } from '../analysis/index.js';
import type { DataLayer } from '../analysis/project/layers.js';
import { quietly } from '../base/errors.js';
import { oncePer } from '../base/once-per.js';
import type { Span } from '../base/source.js';
import { dataFilesOf, formatOfLevel } from '../hiera/layer-files.js';
import { rubyInspect } from '../values/printing.js';
import type { Value } from '../values/value.js';
import type { Item } from './items.js';

/** One path of one level, with the files that it could name. */
interface Slot {
  readonly paths: ReadonlySet<string>;
  /** `fixed` is read by every node. A node reads `one` of the files at most, or `many`. A backend of its own is `unknown`. */
  readonly reads: 'fixed' | 'one' | 'many' | 'unknown';
}

/** Unlike `==`, it minds the order of keys, which templates show. */
export function isSameData(one: Value, other: Value): boolean {
  return rubyInspect(one) === rubyInspect(other);
}

export class Redundancy {
  private readonly slotsOf = oncePer((layer: DataLayer) => slotsIn(this.index, layer));

  constructor(private readonly index: CodeIndex) {}

  /** The key that every node would fall through to, where that and all between have the same value. */
  repeatedBy({ name, path, entry }: Item): Span | undefined {
    if (!entry) return undefined;
    const { corpus, definitions, supplies } = this.index.joins;
    const others = supplies.valuesOf(name).filter(({ summary }) => summary.file.path !== path);
    if (!others.some(({ value }) => isSameData(value, entry.value))) return undefined;
    const module = name.includes('::') ? definitions.moduleFor(name) : undefined;
    const shared = corpus.layout
      .layersOf(undefined)
      .toSorted((a, b) => Number(b.place.kind === 'global') - Number(a.place.kind === 'global'));
    const slots = [...shared, ...(module ? corpus.layout.layersOf(module) : [])].flatMap(this.slotsOf);
    const first = slots.findIndex(({ paths }) => paths.has(path));
    if (first < 0) return undefined;
    for (const { paths, reads } of slots.slice(slots[first].reads === 'many' ? first : first + 1)) {
      const rivals = others.filter(({ summary }) => paths.has(summary.file.path));
      if (reads === 'unknown' || rivals.some(({ value }) => !isSameData(value, entry.value))) return undefined;
      if (reads === 'fixed' && rivals.length > 0) return rivals[0].span;
    }
    return undefined;
  }
}

function slotsIn({ environment: { files } }: CodeIndex, { config, place }: DataLayer): Slot[] {
  if (!config) return [{ paths: new Set(), reads: 'unknown' }];
  return config.hierarchy.flatMap((level): Slot[] => {
    const { locations, datadir = '' } = level;
    if (!locations) return [{ paths: new Set(), reads: 'unknown' }];
    const lists = locations.kind === 'paths' ? locations.entries.map((entry) => [entry]) : [locations.entries];
    return lists.map((entries) => {
      const alone = {
        ...config,
        hierarchy: [{ ...level, locations: { ...locations, entries } }],
        defaultHierarchy: undefined,
      };
      const paths = new Set(quietly(() => dataFilesOf(files, place, alone))?.map(({ path }) => path));
      const isFixed = !(datadir + entries).includes('%{');
      // A fixed path that is not here is most likely filled on the server.
      if (
        !formatOfLevel(level) ||
        (isFixed && locations.kind === 'paths' && paths.size === 0 && place.kind !== 'module')
      )
        return { paths, reads: 'unknown' };
      return { paths, reads: locations.kind !== 'paths' ? 'many' : isFixed ? 'fixed' : 'one' };
    });
  });
}

// What Ruby 3.1 has and pupc lacks, so that to use it is `unsupported` and never an error that code could rescue.
import { appendTo } from '../../base/tables.js';
import type { RModule } from '../object/module.js';
import type { NameKind } from './missing.js';
import { FEATURES, LACKING, LOADS } from './real-ruby-names.js';
import type { VM } from './vm.js';

const KINDS: readonly NameKind[] = ['methods', 'statics', 'constants'];

type Bringers = Readonly<Record<NameKind, Map<string, string[]>>>;

/** By module, then by kind and name: the libraries that bring it, where '' is the core. */
const bringers = new Map<string, Bringers>();

function bringersIn(path: string): Bringers {
  let table = bringers.get(path);
  if (table) return table;
  table = { methods: new Map(), statics: new Map(), constants: new Map() };
  for (const feature in LACKING) {
    if (!Object.hasOwn(LACKING[feature], path)) continue;
    for (const [i, names] of LACKING[feature][path].entries()) {
      for (const name of names.split(' ')) appendTo(table[KINDS[i]], name, feature);
    }
  }
  bringers.set(path, table);
  return table;
}

export const requiredNames = (): Set<string> => new Set();

export function realRubyHas({ vm, name: path }: RModule, kind: NameKind, name: string): boolean {
  const features = bringersIn(path ?? '')[kind].get(name);
  return !!features?.some(
    (feature) => feature === '' || vm.image.preloadedNames.has(feature) || isRequired(vm, feature),
  );
}

function isRequired(vm: VM, feature: string): boolean {
  return vm.state(requiredNames).has(feature);
}

/** The other libraries of ours that Ruby loads along with one. */
export function loadedWith(feature: string): string[] {
  return Object.hasOwn(LOADS, feature) ? LOADS[feature].split(' ') : [];
}

/** A name that ends in a slash stands for all that is below it. */
export function realRubyHasFeature(name: string): boolean {
  return FEATURES.split(' ').some((feature) => (feature.endsWith('/') ? name.startsWith(feature) : name === feature));
}

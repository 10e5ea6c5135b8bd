// What Ruby 3.1 has and pupc lacks, so that to use it is `unsupported` and never an error that code could rescue.
import type { RModule } from '../object/module.js';
import type { NameKind } from './missing.js';
import { FEATURES, LACKING, LOADS } from './real-ruby-names.js';
import type { VM } from './vm.js';

const KINDS: readonly NameKind[] = ['methods', 'statics', 'constants'];

/** By module, then by kind and name: the libraries that bring it, where '' is the core. */
const bringers = new Map<string, Map<string, string[]>>();

function bringersIn(path: string): Map<string, string[]> {
  let table = bringers.get(path);
  if (table) return table;
  table = new Map();
  for (const [feature, modules] of Object.entries(LACKING)) {
    if (!Object.hasOwn(modules, path)) continue;
    for (const [i, names] of modules[path].entries()) {
      for (const key of names.split(' ').map((name) => `${KINDS[i]} ${name}`))
        table.set(key, [...(table.get(key) ?? []), feature]);
    }
  }
  bringers.set(path, table);
  return table;
}

export const requiredNames = (): Set<string> => new Set();

export function realRubyHas({ vm, name: path }: RModule, kind: NameKind, name: string): boolean {
  const features = bringersIn(path ?? '').get(`${kind} ${name}`) ?? [];
  return features.some((feature) => feature === '' || vm.image.preloadedNames.has(feature) || isRequired(vm, feature));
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

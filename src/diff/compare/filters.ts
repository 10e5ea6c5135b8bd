// octocatalog-diff's filters, by their names there. Each says whether an attribute's difference is noise.

import { PupcError } from '../../base/errors.js';
import { Source } from '../../base/source.js';
import { spellingHint } from '../../base/spelling.js';
import { isFileType } from '../../catalog/known-modules.js';
import { parseJson, parseYamlStream } from '../../formats/index.js';
import { rubyToS } from '../../values/printing.js';
import type { Value } from '../../values/value.js';
import { isSame, nameInDiff } from './comparable.js';
import type { AttributeDifference, Difference } from './differences.js';
import { isUnusedByAbsentFile } from './equalities.js';

export type Filter = (attribute: AttributeDifference, difference: Difference) => boolean;

function sameOnceParsed(ending: RegExp, parse: (source: Source) => Value | undefined): Filter {
  return ({ path, old, new: current }, { resource }) => {
    const isFile = isFileType(resource.type);
    if (!isFile || path[0] !== 'content' || !ending.test(path[1] ?? nameInDiff(resource))) return false;
    if (typeof old !== 'string' || typeof current !== 'string') return false;
    try {
      return isSame(parse(new Source('', old)), parse(new Source('', current)));
    } catch (thrown) {
      if (thrown instanceof PupcError) return false;
      throw thrown;
    }
  };
}

const FILTERS: ReadonlyMap<string, Filter> = new Map<string, Filter>([
  ['AbsentFile', ({ path }, { resource }) => isUnusedByAbsentFile(resource, path[0])],
  ['JSON', sameOnceParsed(/\.json$/i, parseJson)],
  ['YAML', sameOnceParsed(/\.ya?ml$/i, parseYamlStream)],
  [
    'EquivalentArrayNoDatatypes',
    ({ old, new: current }) =>
      Array.isArray(old) && Array.isArray(current) && isSame(old.map(rubyToS), current.map(rubyToS)),
  ],
  // The comparison itself does what these two do, wherever that is safe.
  ['SingleItemArray', () => false],
  ['CompilationDir', () => false],
]);

export function filterNamed(name: string): Filter {
  const filter = FILTERS.get(name);
  if (filter) return filter;
  const hint = spellingHint(name, FILTERS.keys()) ?? `The filters are ${[...FILTERS.keys()].join(', ')}.`;
  throw new PupcError(`There is no filter '${name}'`, { kind: 'input', hint });
}

export function applyFilters(filters: readonly Filter[], difference: Difference): Difference | undefined {
  if (difference.action !== 'changed') return difference;
  const attributes = difference.attributes.filter((one) => !filters.some((filter) => filter(one, difference)));
  return attributes.length === 0 ? undefined : { ...difference, attributes };
}

/** A tag counts alone, or followed by `__` and the type, as in `ignored__apache__vhost`. */
export function hasIgnoredTag(tags: readonly string[], { resource }: Difference): boolean {
  const suffix = `__${resource.type.toLowerCase().replace(/\W/g, '_')}`;
  return tags.some((tag) => resource.tags.includes(tag) || resource.tags.includes(tag + suffix));
}

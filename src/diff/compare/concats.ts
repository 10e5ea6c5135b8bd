// The text that an agent would join from concat's fragments.

import type { CatalogResource } from '../../catalog/catalog.js';
import { isFragmentType, isJoinedType } from '../../catalog/known-modules.js';
import { planTree } from '../../emit/plan.js';
import type { Value } from '../../values/value.js';
import { textOrBinary } from './comparable.js';
import { catalogOf } from './served.js';

export interface Concats {
  /** Of each target whose text can be known before the agent runs. */
  readonly texts: ReadonlyMap<CatalogResource, Value>;
  /** The target of each fragment that has one here. */
  readonly targets: ReadonlyMap<CatalogResource, CatalogResource>;
  /** The fragments whose text is in `texts`, or in no file at all. */
  readonly absorbed: ReadonlySet<CatalogResource>;
  /** By target, why the agent could not join its fragments. */
  readonly failures: ReadonlyMap<CatalogResource, string>;
}

const ASSEMBLING: ReadonlySet<string> = new Set(
  'ensure name path tag target order content source format force ensure_newline create_empty_file'.split(' '),
);

/** `parametersOf` gives a fragment's with the text in place of its `source`, where that is known. */
export function assembleConcats(
  resources: readonly CatalogResource[],
  parametersOf: (resource: CatalogResource) => ReadonlyMap<string, Value>,
): Concats {
  const originals = new Map<CatalogResource, CatalogResource>();
  for (const resource of resources) {
    if (!isJoinedType(resource.type) && !isFragmentType(resource.type)) continue;
    const parameters = new Map([...parametersOf(resource)].filter(([name]) => ASSEMBLING.has(name)));
    originals.set({ ...resource, parameters }, resource);
  }
  const original = (copy: CatalogResource): CatalogResource => originals.get(copy) as CatalogResource;
  const { entries, skipped } = planTree(catalogOf([...originals.keys()]), { showSecrets: true });
  const absorbed = new Set([...originals.values()].filter(({ type }) => isFragmentType(type)));
  const failures = new Map<CatalogResource, string>();
  const unknown = new Set<CatalogResource>();
  for (const { resource, kind, reason } of skipped) {
    if (kind !== 'missing') absorbed.delete(original(resource));
    if (kind === 'fails' && isJoinedType(resource.type)) failures.set(original(resource), reason);
    unknown.add(resource);
  }
  const texts = new Map<CatalogResource, Value>();
  for (const { kind, content, resources: makers } of entries.values())
    if (kind === 'file' && !unknown.has(makers[0])) texts.set(original(makers[0]), textOrBinary(content));
  return { texts, targets: targetsOf([...originals.values()]), absorbed, failures };
}

/** A target claims fragments by its path, its title or its tag. */
function targetsOf(resources: readonly CatalogResource[]): Map<CatalogResource, CatalogResource> {
  const claims = new Map<string, CatalogResource>();
  for (const file of resources.filter(({ type }) => isJoinedType(type))) {
    const { title, parameters } = file;
    claims.set(`name ${title}`, file).set(`name ${parameters.get('path') ?? title}`, file);
    if (parameters.has('tag')) claims.set(`tag ${parameters.get('tag')}`, file);
  }
  const targets = new Map<CatalogResource, CatalogResource>();
  for (const fragment of resources.filter(({ type }) => isFragmentType(type))) {
    const { parameters } = fragment;
    const target = claims.get(`name ${parameters.get('target')}`) ?? claims.get(`tag ${parameters.get('tag')}`);
    if (target) targets.set(fragment, target);
  }
  return targets;
}

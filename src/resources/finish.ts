// The last phase of a compile: what Puppet settles only when every resource is known.

import { PupcError } from '../base/errors.js';
import type { Shape } from '../base/name-map.js';
import { oncePer } from '../base/once-per.js';
import { spellingHint } from '../base/spelling.js';
import type { Value } from '../values/value.js';
import { Realization } from './collectors.js';
import { METAPARAMETERS } from './core-schemas.js';
import type { DraftCatalog } from './draft.js';
import { applyOverride } from './overrides.js';
import { applyArrows, checkReferences, RELATIONSHIP_PARAMETERS } from './relationships.js';
import type { Resource } from './resource.js';

export function finishCatalog(draft: DraftCatalog, main: Resource): void {
  applyArrows(draft);
  draft.table.all.forEach((resource) => {
    if (draft.earlyOverrides.size > 0) applyEarlyOverrides(draft, resource);
    resource.takeDeclarersTags();
    validate(resource);
  });
  handDownMetaparameters(main);
  failOnLeftovers(draft);
  checkReferences(draft);
  for (const resource of draft.table.all) if (!resource.virtual || resource.exported) draft.table.addAliases(resource);
}

function applyEarlyOverrides(draft: DraftCatalog, resource: Resource): void {
  const { reference } = resource;
  for (const override of draft.earlyOverrides.get(reference) ?? []) applyOverride(resource, override, draft.strictly);
  draft.earlyOverrides.delete(reference);
}

function validate(resource: Resource): void {
  const { schema } = resource;
  if (!schema) {
    if (!resource.validated) resource.code?.validate(resource);
    return;
  }
  const { names, size } = resource.parameters.shape;
  for (let slot = 0; slot < size; slot++) {
    const name = names[slot];
    if (resource.accepts(name)) continue;
    throw new PupcError(`no parameter named '${name}' on ${resource.reference}`, {
      span: resource.parameters.get(name)?.span ?? resource.span,
      place: resource.place,
      hint: spellingHint(name, [...schema.attributes, ...METAPARAMETERS]),
    });
  }
}

/** Puppet walks from Class[main] only, so what a stage alone contains inherits nothing. */
function handDownMetaparameters(main: Resource): void {
  const names = [...METAPARAMETERS].filter((name) => !RELATIONSHIP_PARAMETERS.has(name));
  const ownValues = (resource: Resource): [string, Value][] =>
    names.flatMap((name) => {
      const value = resource.get(name) ?? null;
      return value === null ? [] : [[name, value]];
    });
  const hasAny = oncePer((shape: Shape) => names.some((name) => shape.slotOf(name) >= 0));
  const none: ReadonlyMap<string, Value> = new Map();
  const inherited = new Map<Resource, ReadonlyMap<string, Value>>();
  const containers = new Set([main]);
  for (const container of containers) {
    const values =
      inherited.get(container) ?? (hasAny(container.parameters.shape) ? new Map(ownValues(container)) : none);
    for (const content of container.contents ?? []) {
      if (values.size > 0)
        for (const [name, value] of values) if ((content.get(name) ?? null) === null) content.set(name, value);
      content.tagSet.merge(container.tagSet);
      if (!content.contents) continue;
      if (values.size > 0) inherited.set(content, new Map([...values, ...ownValues(content)]));
      containers.add(content);
    }
  }
}

function failOnLeftovers(draft: DraftCatalog): void {
  const overrides = [...draft.earlyOverrides];
  if (overrides.length > 0) {
    const references = overrides.flatMap(([reference, list]) => list.map(() => reference));
    const { span } = overrides[0][1][0];
    throw new PupcError(`Could not find resource(s) ${references.join(', ')} for overriding`, { span, place: {} });
  }
  const unmet = draft.collectors.filter(
    (one): one is Realization => one instanceof Realization && one.missing.length > 0,
  );
  if (unmet.length > 0) {
    const references = unmet.flatMap((realization) => realization.missing);
    throw new PupcError(`Failed to realize virtual resources ${references.join(', ')}`, {
      span: unmet[0].span,
      place: {},
    });
  }
}

// The last phase of a compile: what Puppet settles only when every resource is known.

import { PupcError } from '../base/errors.js';
import { spellingHint } from '../base/spelling.js';
import type { Value } from '../values/value.js';
import { Realization } from './collectors.js';
import { METAPARAMETERS } from './core-schemas.js';
import type { DraftCatalog } from './draft.js';
import { INHERITED_PARAMETERS } from './layout.js';
import { applyOverride } from './overrides.js';
import { applyArrows, checkReferences } from './relationships.js';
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
  draft.table.all.forEach((resource) => {
    if (!resource.virtual || resource.exported) draft.table.addAliases(resource);
  });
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
  const { layout } = resource;
  if (layout.acceptedBy === schema.attributes && !schema.accepts) return;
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
  if (!schema.accepts) layout.acceptedBy = schema.attributes;
}

function inheritedValuesOf(resource: Resource): [string, Value][] {
  if (!resource.layout.handsDown) return [];
  return INHERITED_PARAMETERS.flatMap((name) => {
    const value = resource.get(name) ?? null;
    return value === null ? [] : [[name, value]];
  });
}

/** Puppet walks from Class[main] only, so what a stage alone contains inherits nothing. */
function handDownMetaparameters(main: Resource): void {
  const inherited = new Map<Resource, ReadonlyMap<string, Value>>();
  const containers = new Set([main]);
  containers.forEach((container) => {
    const { contents = [], tagSet, layout } = container;
    const values = inherited.get(container) ?? (layout.handsDown ? new Map(inheritedValuesOf(container)) : undefined);
    for (let i = 0; i < contents.length; i++) {
      const content = contents[i];
      if (values)
        for (const [name, value] of values) if ((content.get(name) ?? null) === null) content.set(name, value);
      content.tagSet.merge(tagSet);
      if (!content.contents) continue;
      if (values?.size) inherited.set(content, new Map([...values, ...inheritedValuesOf(content)]));
      containers.add(content);
    }
  });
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

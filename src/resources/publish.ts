// From the catalog under construction to plain data.

import { bytesFromText } from '../base/bytes.js';
import { type CatalogResource, type Edge, referenceOf } from '../catalog/catalog.js';
import type { AttributeOperation } from '../syntax/index.js';
import { ResourceReference } from '../values/reference.js';
import { Binary, Sensitive } from '../values/rich.js';
import { flatten, Hash, type Value } from '../values/value.js';
import type { DraftCatalog } from './draft.js';
import { parseTitle } from './identity.js';
import type { Parameter } from './parameter.js';
import { RELATIONSHIP_PARAMETERS } from './relationships.js';
import type { Resource } from './resource.js';
import type { ResourceSchema } from './schema.js';

export interface PublishedResources {
  readonly resources: CatalogResource[];
  readonly edges: Edge[];
  /** What the node exports, whether or not it also collects it. */
  readonly exported: CatalogResource[];
}

const NO_NAMES: readonly string[] = [];

/** Puppet takes apart the title of each reference that a parameter holds, and that can fail. */
export function checkReferenceTitles(
  draft: DraftCatalog,
  schemaOf: (type: string) => ResourceSchema | undefined,
): void {
  for (const { parameters, virtual, exported } of draft.table.all) {
    if (virtual && !exported) continue;
    for (const [name, { value }] of parameters) {
      if (typeof value !== 'object' || RELATIONSHIP_PARAMETERS.has(name)) continue;
      for (const item of flatten([value])) {
        if (item instanceof ResourceReference && item.type !== 'Class') parseTitle(schemaOf(item.type), item.title);
      }
    }
  }
}

export function publishResources(draft: DraftCatalog): PublishedResources {
  const aliases = draft.table.aliases();
  const resources: CatalogResource[] = [];
  const exported: CatalogResource[] = [];
  for (const resource of draft.table.all) {
    if (resource.virtual && !resource.exported) continue;
    const published = publish(resource, aliases.get(resource) ?? NO_NAMES, draft.binaryTexts);
    if (!resource.virtual) resources.push(published);
    if (resource.exported) exported.push(published);
  }
  const edges: Edge[] = [];
  for (const [container, content] of draft.edges) {
    if (!container.virtual && !content.virtual)
      edges.push({ source: referenceOf(container), target: referenceOf(content) });
  }
  return { resources, edges, exported };
}

function publish(resource: Resource, aliases: readonly string[], binaryTexts: ReadonlySet<string>): CatalogResource {
  const { type, title, namevar, span } = resource;
  const parameters = new Map(resource.fromTitle);
  let sensitiveParameters = NO_NAMES;
  for (const [written, parameter] of resource.parameters) {
    let { value } = parameter;
    if (value instanceof Sensitive) {
      sensitiveParameters = [...sensitiveParameters, written];
      value = value.value;
    }
    if (value === null) continue;
    if (binaryTexts.size > 0 && !isLiteral(parameter)) value = withBinaries(value, binaryTexts);
    const name = written === 'name' ? namevar : written.toLowerCase();
    parameters.set(name, typeof value === 'object' ? publishValue(written, value) : value);
  }
  // The two `main` resources have a symbol for a title in Puppet, which no name equals.
  const isMain = title === 'main' && !resource.declarer;
  if (parameters.get(namevar) === resource.givenTitle && !isMain) parameters.delete(namevar);
  return {
    type,
    title,
    tags: resource.tagSet.list,
    file: span?.source.path,
    line: span?.source.lineAt(span.start),
    exported: resource.exported,
    kind: resource.kind,
    parameters,
    sensitiveParameters,
    aliases,
    hasCompositeKey: (resource.schema?.keyAttributes.length ?? 1) > 1,
  };
}

function isLiteral({ span }: Parameter): boolean {
  const written = span as AttributeOperation | undefined;
  return written?.kind === 'attribute' && (written.value.kind === 'string' || written.value.kind === 'name');
}

function withBinaries(value: Value, texts: ReadonlySet<string>): Value {
  if (typeof value === 'string') return texts.has(value) && value !== '' ? new Binary(bytesFromText(value)) : value;
  if (Array.isArray(value)) return value.map((item) => withBinaries(item, texts));
  if (!(value instanceof Hash)) return value;
  return new Hash(Array.from(value, ([key, entry]) => [key, withBinaries(entry, texts)]));
}

/** Puppet flattens a list that holds a reference, and drops undef from a relationship's list. */
function publishValue(name: string, value: Value): Value {
  if (!Array.isArray(value)) return withTextReferences(value);
  const items = flatten(value);
  if (RELATIONSHIP_PARAMETERS.has(name)) return items.filter((item) => item !== null).map(withTextReferences);
  return withTextReferences(items.some((item) => item instanceof ResourceReference) ? items : value);
}

function withTextReferences(value: Value): Value {
  if (!holdsReference(value)) return value;
  if (Array.isArray(value)) return value.map(withTextReferences);
  if (!(value instanceof Hash)) return String(value);
  return new Hash(Array.from(value, ([key, entry]) => [withTextReferences(key), withTextReferences(entry)]));
}

function holdsReference(value: Value): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (Array.isArray(value)) return value.some(holdsReference);
  if (!(value instanceof Hash)) return value instanceof ResourceReference;
  for (const [key, entry] of value) if (holdsReference(key) || holdsReference(entry)) return true;
  return false;
}

// From the catalog under construction to plain data.

import { asUtf8 } from '../base/bytes.js';
import type { CatalogResource, Edge } from '../catalog/catalog.js';
import { ParameterTable } from '../catalog/parameter-table.js';
import { mapHash } from '../values/nested.js';
import { ResourceReference } from '../values/reference.js';
import { Sensitive } from '../values/rich.js';
import { isText, unboxed } from '../values/strings.js';
import { flatten, Hash, type Value } from '../values/value.js';
import { RELATIONSHIP_PARAMETERS } from './core-schemas.js';
import type { DraftCatalog } from './draft.js';
import { isVerbatimTitle, parseTitle } from './identity.js';
import { type Decoder, withPublishedText } from './published-text.js';
import type { Resource } from './resource.js';
import type { ResourceSchema } from './schema.js';

export interface PublishedResources {
  readonly resources: CatalogResource[];
  readonly edges: Edge[];
  /** What the node exports, whether or not it also collects it. */
  readonly exported: CatalogResource[];
  /** What contains those that it does not collect. PuppetDB stores these edges, and Puppet's JSON has none of them. */
  readonly exportedEdges: Edge[];
}

const NO_NAMES: readonly string[] = [];

type SchemaFinder = (type: string) => ResourceSchema | undefined;

export function publishResources(draft: DraftCatalog, schemaOf: SchemaFinder, decode: Decoder): PublishedResources {
  const aliases = draft.table.aliases();
  const resources: CatalogResource[] = [];
  const exported: CatalogResource[] = [];
  draft.table.all.forEach((resource) => {
    if (resource.virtual && !resource.exported) return;
    const published = publish(resource, aliases.get(resource) ?? NO_NAMES, decode, schemaOf);
    if (!resource.virtual) resources.push(published);
    if (resource.exported) exported.push(published);
  });
  const edges: Edge[] = [];
  const exportedEdges: Edge[] = [];
  draft.edges.forEach(({ container, content }) => {
    const edge = { source: asUtf8(container.reference), target: asUtf8(content.reference) };
    if (!container.virtual && !content.virtual) edges.push(edge);
    else if (content.exported) exportedEdges.push(edge);
  });
  return { resources, edges, exported, exportedEdges };
}

function publish(
  resource: Resource,
  aliases: readonly string[],
  decode: Decoder,
  schemaOf: SchemaFinder,
): CatalogResource {
  const { span, parameters } = resource;
  const { names } = parameters.shape;
  const values = parameters.values.slice();
  let sensitiveParameters = NO_NAMES;
  for (let slot = 0; slot < values.length; slot++) {
    let value = values[slot];
    if (value === null || typeof value !== 'object') continue;
    if (value instanceof Sensitive) {
      sensitiveParameters = [...sensitiveParameters, names[slot]];
      value = value.value;
    }
    value = withPublishedText(value, decode);
    values[slot] = givesWayToName(resource, names[slot]) ? null : publishValue(names[slot], value, schemaOf);
  }
  const { publishedNames, name } = resource.layout;
  const isAsWritten =
    publishedNames &&
    name < 0 &&
    resource.hasVerbatimTitle &&
    isText(resource.givenTitle) &&
    resource.declarer &&
    (resource.namevar === 'name' || !parameters.has(resource.namevar));
  return {
    type: resource.type,
    title: asUtf8(resource.title),
    tags: resource.tagSet.list,
    file: span?.source.path,
    line: span?.source.lineAt(span.start),
    exported: resource.exported,
    kind: resource.kind,
    parameters: isAsWritten ? new ParameterTable(publishedNames, values) : withNamevars(resource, values),
    sensitiveParameters,
    aliases,
    hasCompositeKey: (resource.schema?.keyAttributes.length ?? 1) > 1,
  };
}

/** `name` wins over the namevar that it stands for, in either order. */
function givesWayToName({ namevar, parameters }: Resource, written: string): boolean {
  return written === namevar && written !== 'name' && parameters.value('name') != null;
}

/** What the title gives comes first, and a namevar that only repeats the title is left out. */
function withNamevars(resource: Resource, values: readonly Value[]): Map<string, Value> {
  const { title, namevar } = resource;
  const { names } = resource.parameters.shape;
  const parameters = new Map<string, Value>();
  // The two `main` resources have a symbol for a title in Puppet, which no name equals.
  const isMain = title === 'main' && !resource.declarer;
  const keepsNamevar =
    isMain || !isText(resource.givenTitle) || resource.parameters.has(namevar) || resource.layout.name >= 0;
  resource.fromTitle.forEach((value, name) => {
    if (keepsNamevar || name !== namevar || value !== title) parameters.set(name, value);
  });
  values.forEach((value, slot) => {
    const written = names[slot];
    if (value === null || givesWayToName(resource, written)) return;
    parameters.set(written === 'name' ? namevar : written.toLowerCase(), value);
  });
  const name = resource.get('name') ?? resource.get(namevar) ?? parameters.get(namevar);
  if (unboxed(name) === unboxed(resource.givenTitle) && !isMain) parameters.delete(namevar);
  return parameters;
}

/** Puppet flattens a list that holds a reference, and drops undef from a relationship's list. */
function publishValue(name: string, value: Value, schemaOf: SchemaFinder): Value {
  if (value instanceof ResourceReference) {
    checkTitle(value, schemaOf);
    return value.toString();
  }
  if (Array.isArray(value) && value.length === 0) return value;
  if (Array.isArray(value) && RELATIONSHIP_PARAMETERS.has(name)) {
    return flatten(value)
      .filter((item) => item !== null)
      .map(withTextReferences);
  }
  if (!holdsReference(value)) return value;
  const items = flatten([value]);
  const references = items.filter((item) => item instanceof ResourceReference);
  for (const reference of references) checkTitle(reference, schemaOf);
  return withTextReferences(references.length > 0 && Array.isArray(value) ? items : value);
}

/** Puppet takes apart the title of each reference, and that can fail. */
function checkTitle({ type, title }: ResourceReference, schemaOf: SchemaFinder): void {
  const schema = type === 'Class' ? undefined : schemaOf(type);
  if (!isVerbatimTitle(schema, title)) parseTitle(schema, title);
}

function withTextReferences(value: Value): Value {
  if (value instanceof ResourceReference) return value.toString();
  if (!holdsReference(value)) return value;
  return Array.isArray(value) ? value.map(withTextReferences) : mapHash(value as Hash, withTextReferences);
}

function holdsReference(value: Value): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (Array.isArray(value)) return value.some(holdsReference);
  return value instanceof Hash ? hashHoldsReference(value) : value instanceof ResourceReference;
}

function hashHoldsReference(hash: Hash): boolean {
  let holds = false;
  hash.forEach((entry, key) => {
    holds ||= holdsReference(entry) || holdsReference(key);
  });
  return holds;
}

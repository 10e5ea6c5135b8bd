// From the catalog under construction to plain data.

import { bytesFromText } from '../base/bytes.js';
import type { Shape } from '../base/name-map.js';
import { oncePer } from '../base/once-per.js';
import type { CatalogResource, Edge } from '../catalog/catalog.js';
import type { AttributeOperation } from '../syntax/index.js';
import { mapHash, mapLeafValues } from '../values/nested.js';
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
  /** What contains those that it does not collect. PuppetDB stores these edges, and Puppet's JSON has none of them. */
  readonly exportedEdges: Edge[];
}

const NO_NAMES: readonly string[] = [];

type SchemaFinder = (type: string) => ResourceSchema | undefined;

export function publishResources(draft: DraftCatalog, schemaOf: SchemaFinder): PublishedResources {
  const aliases = draft.table.aliases();
  const resources: CatalogResource[] = [];
  const exported: CatalogResource[] = [];
  for (const resource of draft.table.all) {
    if (resource.virtual && !resource.exported) continue;
    const published = publish(resource, aliases.get(resource) ?? NO_NAMES, draft.binaryTexts, schemaOf);
    if (!resource.virtual) resources.push(published);
    if (resource.exported) exported.push(published);
  }
  const edges: Edge[] = [];
  const exportedEdges: Edge[] = [];
  draft.edges.forEach(({ container, content }) => {
    const edge = { source: container.reference, target: content.reference };
    if (!container.virtual && !content.virtual) edges.push(edge);
    else if (content.exported) exportedEdges.push(edge);
  });
  return { resources, edges, exported, exportedEdges };
}

const lowerCaseNames = oncePer(({ names, size }: Shape) => names.slice(0, size).map((name) => name.toLowerCase()));

function publish(
  resource: Resource,
  aliases: readonly string[],
  binaryTexts: ReadonlySet<string>,
  schemaOf: SchemaFinder,
): CatalogResource {
  const { type, title, namevar, span } = resource;
  const parameters = new Map<string, Value>();
  // The two `main` resources have a symbol for a title in Puppet, which no name equals.
  const isMain = title === 'main' && !resource.declarer;
  const keepsNamevar =
    isMain || resource.givenTitle !== title || resource.parameters.has(namevar) || resource.parameters.has('name');
  if (keepsNamevar || resource.schema?.titlePatterns) {
    resource.fromTitle.forEach((value, name) => {
      if (keepsNamevar || name !== namevar || value !== title) parameters.set(name, value);
    });
  }
  let sensitiveParameters = NO_NAMES;
  const { shape, values } = resource.parameters;
  const lowerCase = lowerCaseNames(shape);
  for (let slot = 0; slot < values.length; slot++) {
    const written = shape.names[slot];
    let { value } = values[slot];
    if (typeof value === 'object' && value instanceof Sensitive) {
      sensitiveParameters = [...sensitiveParameters, written];
      value = value.value;
    }
    if (value === null) continue;
    if (binaryTexts.size > 0 && !isLiteral(values[slot])) value = withBinaries(value, binaryTexts);
    // `name` wins over the namevar that it stands for, in either order.
    if (written === namevar && written !== 'name' && resource.parameters.get('name')?.value != null) continue;
    const name = written === 'name' ? namevar : lowerCase[slot];
    parameters.set(name, typeof value === 'object' ? publishValue(written, value, schemaOf) : value);
  }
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
  return mapLeafValues(value, (leaf) =>
    typeof leaf === 'string' && leaf !== '' && texts.has(leaf) ? new Binary(bytesFromText(leaf)) : leaf,
  );
}

/** Puppet flattens a list that holds a reference, and drops undef from a relationship's list. */
function publishValue(name: string, value: Value, schemaOf: SchemaFinder): Value {
  if (Array.isArray(value) && value.length === 0) return value;
  if (RELATIONSHIP_PARAMETERS.has(name) && Array.isArray(value)) {
    return flatten(value)
      .filter((item) => item !== null)
      .map(withTextReferences);
  }
  if (!holdsReference(value)) return value;
  const items = flatten([value]);
  const references = items.filter((item) => item instanceof ResourceReference);
  // Puppet takes apart the title of each reference, and that can fail.
  for (const { type, title } of references) if (type !== 'Class') parseTitle(schemaOf(type), title);
  return withTextReferences(references.length > 0 && Array.isArray(value) ? items : value);
}

function withTextReferences(value: Value): Value {
  if (!holdsReference(value)) return value;
  if (Array.isArray(value)) return value.map(withTextReferences);
  if (!(value instanceof Hash)) return String(value);
  return mapHash(value, withTextReferences);
}

function holdsReference(value: Value): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (Array.isArray(value)) return value.some(holdsReference);
  if (!(value instanceof Hash)) return value instanceof ResourceReference;
  for (const entry of value.values()) if (holdsReference(entry)) return true;
  for (const key of value.keys()) if (holdsReference(key)) return true;
  return false;
}

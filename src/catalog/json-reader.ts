// Reads Puppet's JSON, PuppetDB's wire format, and the answers of PuppetDB's catalogs endpoint.
import { PupcError } from '../base/errors.js';
import type { Source } from '../base/source.js';
import { parseJson } from '../formats/json/parse.js';
import { fromRichData } from '../types/data/index.js';
import { Sensitive } from '../values/rich.js';
import { Hash, type Value } from '../values/value.js';
import type { Catalog, CatalogResource, Edge, ResourceKind } from './catalog.js';

const KINDS: readonly ResourceKind[] = ['compilable_type', 'defined_type', 'class'];

export function catalogFromJson(source: Source): Catalog {
  const document = parseJson(source, { kind: 'input', maxNesting: 0 });
  try {
    return catalogOf(unwrapped(document));
  } catch (error) {
    if (!(error instanceof PupcError)) throw error;
    throw new PupcError(`${source.path || 'The text'} is not a catalog: ${error.message}`, {
      kind: 'input',
      place: { file: source.path || undefined },
    });
  }
}

/** A query gives a list of one, the v4 catalog API wraps it in `catalog`, and Puppet 3 in `data`. */
function unwrapped(document: Value | undefined): Hash {
  if (Array.isArray(document) && document.length === 1) return unwrapped(document[0]);
  const hash = hashOf(document, 'its top level');
  if (hash.has('resources')) return hash;
  const inner = hash.get('catalog') ?? hash.get('data');
  if (inner === undefined) throw new PupcError("it has no 'resources'");
  return unwrapped(inner);
}

function catalogOf(data: Hash): Catalog {
  const resources = listOf(data, 'resources').map(resourceFromData);
  const version = data.get('version');
  const classes = data.has('classes')
    ? stringsOf(data, 'classes')
    : resources
        .filter(({ type, title }) => type === 'Class' && title !== 'main')
        .map(({ title }) => title.toLowerCase());
  return {
    name: textOf(data, 'name') ?? textOf(data, 'certname') ?? '',
    environment: textOf(data, 'environment') ?? 'production',
    version: typeof version === 'number' ? version : String(version ?? ''),
    uuid: textOf(data, 'catalog_uuid') ?? null,
    tags: stringsOf(data, 'tags'),
    classes,
    resources,
    edges: listOf(data, 'edges').flatMap(edgeOf),
  };
}

/** One resource, from parsed JSON. */
export function resourceFromData(value: Value, index = 0): CatalogResource {
  const data = hashOf(value, `resource ${index + 1}`);
  const [type, title] = [textOf(data, 'type'), textOf(data, 'title')];
  if (type === undefined || title === undefined) throw new PupcError(`resource ${index + 1} has no type or no title`);
  const sensitiveParameters = stringsOf(data, 'sensitive_parameters');
  const parameters = new Map<string, Value>();
  for (const [key, entry] of hashOf(data.get('parameters') ?? new Hash(), `the parameters of ${type}[${title}]`)) {
    const parameter = fromRichData(entry);
    if (parameter instanceof Sensitive && !sensitiveParameters.includes(String(key))) {
      sensitiveParameters.push(String(key));
      parameters.set(String(key), parameter.value);
    } else if (parameter !== null) parameters.set(String(key), parameter);
  }
  const line = data.get('line');
  return {
    type,
    title,
    tags: stringsOf(data, 'tags'),
    file: textOf(data, 'file'),
    line: typeof line === 'number' ? line : undefined,
    exported: data.get('exported') === true,
    kind: KINDS.find((kind) => kind === data.get('kind')) ?? 'unknown',
    parameters,
    sensitiveParameters,
  };
}

/** PuppetDB also has edges for ordering, which repeat what the parameters say. */
function edgeOf(value: Value): Edge[] {
  const data = hashOf(value, 'an edge');
  if ((data.get('relationship') ?? 'contains') !== 'contains') return [];
  const [source, target] = ['source', 'target'].map((end) => {
    const written = data.get(end);
    if (typeof written === 'string') return written;
    const [type, title] = ['type', 'title'].map((part) =>
      written instanceof Hash ? textOf(written, part) : textOf(data, `${end}_${part}`),
    );
    if (type === undefined || title === undefined) throw new PupcError(`an edge has no ${end}`);
    return `${type}[${title}]`;
  });
  return [{ source, target }];
}

function hashOf(value: Value | undefined, what: string): Hash {
  if (!(value instanceof Hash)) throw new PupcError(`${what} must be an object`);
  return value;
}

function textOf(data: Hash, key: string): string | undefined {
  const value = data.get(key);
  return typeof value === 'string' ? value : undefined;
}

/** PuppetDB puts a list under `data`, beside a link to it, and gives null for an empty one. */
function listOf(data: Hash, key: string): Value[] {
  const value = data.get(key) ?? [];
  const list = value instanceof Hash && value.has('data') ? (value.get('data') ?? []) : value;
  if (!Array.isArray(list)) throw new PupcError(`'${key}' must be an array`);
  return list;
}

function stringsOf(data: Hash, key: string): string[] {
  return listOf(data, key).map(String);
}

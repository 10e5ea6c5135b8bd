// A catalog as PuppetDB keeps it.
import { PupcError } from '../base/errors.js';
import { Source } from '../base/source.js';
import type { Catalog, CatalogResource, Edge } from '../catalog/catalog.js';
import { catalogFromJson } from '../catalog/json.js';
import { parseJson } from '../formats/index.js';
import { compareStrings } from '../text/compare.js';
import { rubyToS } from '../values/printing.js';
import { Regexp } from '../values/regexp.js';
import { Sensitive } from '../values/rich.js';
import { flatten, Hash, Rich, type Value } from '../values/value.js';
import { savedJsonSource } from './files/saved-text.js';
import { inStoredOrder, jsonText } from './query/jsonb.js';

export interface StoredResource {
  readonly type: string;
  readonly title: string;
  readonly tags: readonly string[];
  readonly exported: boolean;
  readonly file: string | undefined;
  readonly line: number | undefined;
  /** JSON. Most resources are never asked about, so theirs is never parsed. */
  readonly parameters: string;
}

export interface StoredCatalog {
  readonly certname: string;
  readonly environment: string;
  readonly version: string;
  readonly uuid: string | null;
  /** Those that the node only exports among them. */
  readonly resources: readonly StoredResource[];
  /** Containment. Order is in the resources' parameters. */
  readonly edges: readonly Edge[];
}

const UNORDERED: readonly string[] = ['alias', 'audit', 'before', 'check', 'notify', 'require', 'subscribe', 'tag'];

/** `exported` is all that the node exports. What it also collects is in its catalog already, and is stored once. */
export function storeCatalog(
  catalog: Catalog,
  exported: readonly CatalogResource[] = [],
  exportedEdges: readonly Edge[] = [],
): StoredCatalog {
  const keyOf = ({ type, title }: CatalogResource): string => `${type}[${title}]`;
  const collected = new Set(catalog.resources.filter((resource) => resource.exported).map(keyOf));
  const resources = [...catalog.resources, ...exported.filter((resource) => !collected.has(keyOf(resource)))];
  return {
    certname: catalog.name,
    environment: catalog.environment,
    version: String(catalog.version),
    uuid: catalog.uuid,
    resources: resources.map(storeResource),
    edges: exportedEdges.length > 0 ? [...catalog.edges, ...exportedEdges] : catalog.edges,
  };
}

/** Reads Puppet's JSON or PuppetDB's. */
export function parseStoredCatalog(path: string, bytes: Uint8Array, certname: string): StoredCatalog {
  const stored = storeCatalog(catalogFromJson(savedJsonSource(path, bytes)));
  if (stored.certname === '' || stored.certname === certname) return { ...stored, certname };
  throw new PupcError(`${path} holds the catalog of ${stored.certname}, not of ${certname}`, {
    kind: 'input',
    place: { file: path },
    hint: `Name the file ${stored.certname}.json.`,
  });
}

/** A new hash on each call. */
export function parametersOf({ parameters }: StoredResource): Hash {
  return parseJson(new Source('', parameters), { maxNesting: 0, allowNan: true }) as Hash;
}

/** The list that PuppetDB puts in place of `alias`. Undefined where it leaves that parameter as it is. */
export function storedAliases(resource: CatalogResource): Value[] | undefined {
  const { type, title, parameters, aliases, hasCompositeKey, sensitiveParameters } = resource;
  // The title of the two `main` resources is a symbol, so their name counts as another.
  if (title === 'main' && parameters.get('name') === title && (type === 'Class' || type === 'Stage')) return [title];
  if (!aliases || hasCompositeKey || sensitiveParameters.includes('alias')) return undefined;
  const written = flatten([stringified(parameters.get('alias') ?? [])]).filter((alias) => alias !== null);
  const all = [...written, ...aliases.filter((alias) => !written.includes(alias))];
  return all.length > 0 ? all : undefined;
}

function storeResource(resource: CatalogResource): StoredResource {
  const { type, title, tags, exported, file, line, sensitiveParameters } = resource;
  const parameters = new Hash();
  for (const [name, value] of resource.parameters) {
    if (!sensitiveParameters.includes(name)) parameters.set(name, stringified(value));
  }
  const aliases = storedAliases(resource);
  if (aliases) parameters.set('alias', aliases);
  for (const name of UNORDERED) {
    const value = parameters.get(name);
    if (Array.isArray(value)) value.sort((a, b) => compareStrings(rubyToS(a), rubyToS(b)));
  }
  return { type, title, tags, exported, file, line, parameters: jsonText(inStoredOrder(parameters)) };
}

/** What has no JSON form is stored as its text. */
export function stringified(value: Value): Value {
  if (typeof value === 'string') return value.replace(/[\udc80-\udcff]/gu, '\ufffd');
  if (Array.isArray(value)) return value.map(stringified);
  if (value instanceof Hash) return new Hash(Array.from(value, ([key, entry]) => [keyText(key), stringified(entry)]));
  if (value instanceof Regexp || value instanceof Sensitive) return value.inspect();
  return value instanceof Rich ? value.toString() : value;
}

function keyText(key: Value): string {
  if (key === '__ptype' || key === '__pvalue') return `reserved key: ${key}`;
  return key instanceof Regexp ? key.inspect() : rubyToS(key);
}

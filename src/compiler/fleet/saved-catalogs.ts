// Catalogs as `compile` writes them, and as `--catalogs` reads them back.
import { PupcError } from '../../base/errors.js';
import type { Files } from '../../base/files.js';
import { Source } from '../../base/source.js';
import { type CatalogResource, referenceOf } from '../../catalog/catalog.js';
import {
  type CatalogJsonOptions,
  catalogFromJson,
  JsonBuffer,
  resourceFromData,
  writeCatalog,
  writeResources,
} from '../../catalog/json.js';
import { generateJson, parseJson } from '../../formats/index.js';
import {
  decodeSavedText,
  parseStoredCatalog,
  readInventory,
  type StoredCatalog,
  storeCatalog,
  storedAliases,
} from '../../inventory/index.js';
import { Hash } from '../../values/value.js';
import type { Compiled } from '../compile.js';
import type { SavedCatalogs } from './fleet.js';

const KEY = 'puppetdb';
const VERSION = 1;
const KEY_LINE = `,\n  "${KEY}": `;
const END = '\n}';

/** Writes one catalog after another in the same memory: fresh megabytes for each would keep the collector busy. */
export class CatalogPrinter {
  private readonly compact = new JsonBuffer();
  private readonly laidOut = new JsonBuffer();

  /** Only a node of a fleet has more than Puppet's JSON. */
  constructor(private readonly isInFleet: boolean) {}

  /** The bytes last until the next call. */
  print(compiled: Compiled, warn: CatalogJsonOptions['warn']): Buffer {
    const { compact, laidOut } = this;
    compact.length = 0;
    laidOut.length = 0;
    writeCatalog(compact, compiled.catalog, warn);
    compact.indented(laidOut);
    if (this.isInFleet) addStoredParts(laidOut, compiled);
    laidOut.ascii('\n');
    return laidOut.written;
  }
}

/**
 * Under one more key, what PuppetDB would store besides: the resources that the node only exports, with their
 * containers, and the names that resources have apart from their titles. Puppet ignores the key.
 */
function addStoredParts(json: JsonBuffer, { catalog, exported, exportedEdges = [] }: Compiled): void {
  const aliased = new Hash();
  for (const resource of [...catalog.resources, ...exported]) {
    const names = resource.aliases?.length ? storedAliases(resource) : undefined;
    if (names) aliased.set(referenceOf(resource), names);
  }
  if (exported.length === 0 && aliased.size === 0) return;
  json.length -= END.length;
  json.ascii(`${KEY_LINE}{"version":${VERSION},"exported":`);
  writeResources(json, exported.map(withoutSensitive), () => {});
  const edges = generateJson(exportedEdges.map(({ source, target }) => [source, target]));
  json.json(`,"edges":${edges},"aliases":${generateJson(aliased)}}${END}`);
}

function withoutSensitive(resource: CatalogResource): CatalogResource {
  const parameters = new Map([...resource.parameters].filter(([name]) => !resource.sensitiveParameters.includes(name)));
  return { ...resource, parameters, sensitiveParameters: [] };
}

function readCatalog(path: string, bytes: Uint8Array, certname: string): StoredCatalog {
  const source = new Source(path, decodeSavedText(bytes));
  const data = source.text.includes(`"${KEY}"`) ? parseJson(source, { kind: 'input', maxNesting: 0 }) : null;
  const extra = data instanceof Hash && data.get('name') === certname ? data.get(KEY) : undefined;
  if (!(extra instanceof Hash)) return parseStoredCatalog(path, bytes, certname);
  const [version, exported, edges, aliases] = ['version', 'exported', 'edges', 'aliases'].map((name) =>
    extra.get(name),
  );
  const refuse = (problem: string): PupcError =>
    new PupcError(`The "${KEY}" key of ${path} ${problem}`, { kind: 'input', place: { file: path } });
  if (version !== VERSION) throw refuse(`is not of version ${VERSION}`);
  if (!Array.isArray(exported) || !Array.isArray(edges) || !edges.every(Array.isArray) || !(aliases instanceof Hash))
    throw refuse('is not as pupc writes it');
  const withAliases = (resource: CatalogResource): CatalogResource => {
    const names = aliases.get(referenceOf(resource));
    return names ? { ...resource, parameters: new Map(resource.parameters).set('alias', names) } : resource;
  };
  const catalog = catalogFromJson(source);
  return storeCatalog(
    { ...catalog, resources: catalog.resources.map(withAliases) },
    exported.map((resource, index) => withAliases(resourceFromData(resource, index))),
    edges.map(([source, target]) => ({ source: String(source), target: String(target) })),
  );
}

/** A folder of `<certname>.json`, a pulled inventory, or an archive from `puppet db export`. */
export function openSavedCatalogs(files: Files, path: string): SavedCatalogs {
  const kind = files.kind(path);
  if (kind === undefined) {
    const hint = 'Name the folder that an earlier `pupc compile --all --out DIR` wrote.';
    throw new PupcError(`There are no catalogs at ${path}`, { kind: 'input', hint });
  }
  if (kind === 'file' || files.kind(`${path}/catalogs`) === 'directory') return readInventory(files, path);
  const pathOf = (certname: string): string => `${path}/${certname}.json`;
  return {
    hasCatalog: (certname) => files.kind(pathOf(certname)) === 'file',
    catalog(certname) {
      const bytes = files.read(pathOf(certname));
      return bytes && readCatalog(pathOf(certname), bytes, certname);
    },
  };
}

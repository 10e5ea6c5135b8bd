// The entities that need catalogs.
import { createHash } from 'node:crypto';
import { compareStrings } from '../../text/compare.js';
import { flatten, Hash, type Value } from '../../values/value.js';
import { type CompactCatalog, edgesIn, type ResourceChoice, type ResourceReader } from '../compact-catalog.js';
import { parametersOf, type StoredResource } from '../stored-catalog.js';
import { CERTNAME_JOINS, defineEntity, type Entity, type EntityDefinition } from './entity.js';
import { Table } from './table.js';
import { inSetOrder } from './tag-order.js';

export interface ResourceRow {
  readonly catalog: CompactCatalog;
  readonly resource: StoredResource;
  parameters: Hash | undefined;
}

type Reference = readonly [type: string, title: string];

interface EdgeRow {
  readonly certname: string;
  readonly source: Reference;
  readonly target: Reference;
  readonly relationship: string;
}

const RELATIONSHIPS = [
  ['before', 'before', 'forward'],
  ['notify', 'notifies', 'forward'],
  ['require', 'required-by', 'backward'],
  ['subscribe', 'subscription-of', 'backward'],
] as const;

const RESOURCES: EntityDefinition<ResourceRow> = {
  columns: {
    tags: ['tags', (row) => inSetOrder(row.resource.tags)],
    file: ['string', (row) => row.resource.file || undefined],
    type: ['string', (row) => row.resource.type],
    title: ['string', (row) => row.resource.title],
    line: ['number', (row) => row.resource.line],
    resource: ['string', (row) => digestOf(row.resource)],
    environment: ['string', (row) => row.catalog.environment],
    certname: ['string', (row) => row.catalog.certname],
    parameters: ['document', (row) => (row.parameters ??= parametersOf(row.resource))],
    exported: ['boolean', (row) => row.resource.exported],
  },
  joins: { catalogs: 'certname', nodes: 'certname', environments: 'environment=name' },
  partitionedBy: 'type',
};

const EDGES: EntityDefinition<EdgeRow> = {
  columns: {
    certname: ['string', (row) => row.certname],
    relationship: ['string', (row) => row.relationship],
    source_title: ['string', (row) => row.source[1]],
    source_type: ['string', (row) => row.source[0]],
    target_title: ['string', (row) => row.target[1]],
    target_type: ['string', (row) => row.target[0]],
  },
  joins: CERTNAME_JOINS,
};

export interface CatalogEntities {
  readonly all: readonly Entity[];
  /** `resources`, with only the exported ones. */
  readonly exports: Entity;
}

/** `supply` is called once, by the first query that reads a row. */
export function catalogEntities(
  supply: () => Iterable<CompactCatalog>,
  reader: ResourceReader,
  now: number,
): CatalogEntities {
  let sorted: CompactCatalog[] | undefined;
  const catalogs = (): CompactCatalog[] => {
    sorted ??= [...supply()].sort((a, b) => compareStrings(a.certname, b.certname));
    return sorted;
  };
  const rowsOf = (catalog: CompactCatalog, choice?: ResourceChoice): ResourceRow[] =>
    reader.read(catalog, choice).map((resource) => ({ catalog, resource, parameters: undefined }));
  const edgeRowsOf = (catalog: CompactCatalog): EdgeRow[] => edgesOf(catalog, reader.read(catalog));
  const resources = (exportedOnly: boolean): Entity =>
    defineEntity('resources', RESOURCES, (types) => {
      return new Table(catalogs().flatMap((catalog) => rowsOf(catalog, { types, exportedOnly })));
    });
  const catalogDefinition: EntityDefinition<CompactCatalog> = {
    columns: {
      catalog_uuid: ['string', (row) => row.uuid ?? undefined],
      producer: ['string', () => 'puppet'],
      hash: ['string', (row) => digestOf([reader.read(row), edgesIn(row)])],
      transaction_uuid: ['string', () => undefined],
      producer_timestamp: ['timestamp', () => new Date(now).toISOString()],
      environment: ['string', (row) => row.environment],
      code_id: ['string', () => undefined],
      version: ['string', (row) => row.version],
      resources: ['children', (row) => resourceList(row, rowsOf(row))],
      certname: ['string', (row) => row.certname],
      edges: ['children', (row) => edgeList(row, edgeRowsOf(row))],
      job_id: ['string', () => undefined],
    },
    joins: { ...CERTNAME_JOINS, environments: 'environment=name' },
  };
  const all = [
    resources(false),
    defineEntity('catalogs', catalogDefinition, () => new Table(catalogs())),
    defineEntity('edges', EDGES, () => new Table(catalogs().flatMap(edgeRowsOf))),
  ];
  return { all, exports: resources(true) };
}

function digestOf(data: unknown): string {
  return createHash('sha1').update(JSON.stringify(data)).digest('hex');
}

function childList<Row>(rows: readonly Row[], { columns }: EntityDefinition<Row>, names: string, href: string): Hash {
  const pairs = (row: Row): [Value, Value][] => names.split(' ').map((name) => [name, columns[name][1](row) ?? null]);
  return Hash.of({ data: rows.map((row) => new Hash(pairs(row))), href: `/pdb/query/v4/catalogs/${href}` });
}

function resourceList(catalog: CompactCatalog, rows: readonly ResourceRow[]): Hash {
  const names = 'resource type title tags exported file line parameters';
  return childList(rows, RESOURCES, names, `${catalog.certname}/resources`);
}

function edgeList(catalog: CompactCatalog, rows: readonly EdgeRow[]): Hash {
  const names = 'source_type source_title target_type target_title relationship';
  return childList(rows, EDGES, names, `${catalog.certname}/edges`);
}

function splitReference(text: string): Reference {
  const bracket = text.indexOf('[');
  return [text.slice(0, bracket), text.slice(bracket + 1, -1)];
}

function edgesOf(catalog: CompactCatalog, resources: readonly StoredResource[]): EdgeRow[] {
  const { certname } = catalog;
  const found = new Map<string, EdgeRow>();
  const add = (source: Reference, target: Reference, relationship: string): void => {
    found.set(JSON.stringify([source, target, relationship]), { certname, source, target, relationship });
  };
  for (const { source, target } of edgesIn(catalog)) add(splitReference(source), splitReference(target), 'contains');

  const rows = resources.map((resource) => ({ ...resource, values: parametersOf(resource) }));
  const byName = new Map<string, Reference>();
  for (const { type, title, values } of rows) {
    for (const name of flatten([title, values.get('alias') ?? []])) byName.set(`${type}[${name}]`, [type, title]);
  }
  for (const { type, title, values } of rows) {
    for (const [parameter, relationship, direction] of RELATIONSHIPS) {
      for (const written of flatten([values.get(parameter) ?? []]).map(String)) {
        const other = byName.get(written) ?? byName.get(written.replace(/\/+\]$/, ']'));
        if (other && direction === 'forward') add([type, title], other, relationship);
        else if (other) add(other, [type, title], relationship);
      }
    }
  }
  return [...found.values()];
}

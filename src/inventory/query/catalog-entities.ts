// The entities that need catalogs.
import { createHash } from 'node:crypto';
import { compareStrings } from '../../text/compare.js';
import { flatten, Hash, type Value } from '../../values/value.js';
import { parametersOf, type StoredCatalog, type StoredResource } from '../stored-catalog.js';
import { CERTNAME_JOINS, defineEntity, type Entity, type EntityDefinition } from './entity.js';
import { Table } from './table.js';
import { inSetOrder } from './tag-order.js';

export interface ResourceRow {
  readonly catalog: StoredCatalog;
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

/** `supply` is called once, by the first query that reads a row. */
export function catalogEntities(supply: () => Iterable<StoredCatalog>, now: number): Entity[] {
  let sorted: StoredCatalog[] | undefined;
  const catalogs = (): StoredCatalog[] => {
    sorted ??= [...supply()].sort((a, b) => compareStrings(a.certname, b.certname));
    return sorted;
  };
  const catalogDefinition: EntityDefinition<StoredCatalog> = {
    columns: {
      catalog_uuid: ['string', (row) => row.uuid ?? undefined],
      producer: ['string', () => 'puppet'],
      hash: ['string', (row) => digestOf([row.resources, row.edges])],
      transaction_uuid: ['string', () => undefined],
      producer_timestamp: ['timestamp', () => new Date(now).toISOString()],
      environment: ['string', (row) => row.environment],
      code_id: ['string', () => undefined],
      version: ['string', (row) => row.version],
      resources: ['children', resourceList],
      certname: ['string', (row) => row.certname],
      edges: ['children', edgeList],
      job_id: ['string', () => undefined],
    },
    joins: { ...CERTNAME_JOINS, environments: 'environment=name' },
  };
  return [
    defineEntity('resources', RESOURCES, (types) => new Table(resourceRows(catalogs(), types))),
    defineEntity('catalogs', catalogDefinition, () => new Table(catalogs())),
    defineEntity('edges', EDGES, () => new Table(catalogs().flatMap(edgesOf))),
  ];
}

function resourceRows(catalogs: readonly StoredCatalog[], types: readonly string[] | undefined): ResourceRow[] {
  const rows: ResourceRow[] = [];
  for (const catalog of catalogs) {
    for (const resource of catalog.resources) {
      if (!types || types.includes(resource.type)) rows.push({ catalog, resource, parameters: undefined });
    }
  }
  return rows;
}

function digestOf(data: unknown): string {
  return createHash('sha1').update(JSON.stringify(data)).digest('hex');
}

function childList<Row>(rows: readonly Row[], { columns }: EntityDefinition<Row>, names: string, href: string): Hash {
  const pairs = (row: Row): [Value, Value][] => names.split(' ').map((name) => [name, columns[name][1](row) ?? null]);
  return Hash.of({ data: rows.map((row) => new Hash(pairs(row))), href: `/pdb/query/v4/catalogs/${href}` });
}

function resourceList(catalog: StoredCatalog): Hash {
  const names = 'resource type title tags exported file line parameters';
  return childList(resourceRows([catalog], undefined), RESOURCES, names, `${catalog.certname}/resources`);
}

function edgeList(catalog: StoredCatalog): Hash {
  const names = 'source_type source_title target_type target_title relationship';
  return childList(edgesOf(catalog), EDGES, names, `${catalog.certname}/edges`);
}

function splitReference(text: string): Reference {
  const bracket = text.indexOf('[');
  return [text.slice(0, bracket), text.slice(bracket + 1, -1)];
}

function edgesOf({ certname, resources, edges }: StoredCatalog): EdgeRow[] {
  const found = new Map<string, EdgeRow>();
  const add = (source: Reference, target: Reference, relationship: string): void => {
    found.set(JSON.stringify([source, target, relationship]), { certname, source, target, relationship });
  };
  for (const { source, target } of edges) add(splitReference(source), splitReference(target), 'contains');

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

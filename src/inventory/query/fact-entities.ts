// The entities that need nothing but facts.

import { createHash } from 'node:crypto';
import { PUPPET_VERSION } from '../../base/version.js';
import { compareStrings } from '../../text/compare.js';
import { Float, Hash, isInteger, type Value } from '../../values/value.js';
import type { Inventory, InventoryNode } from '../inventory.js';
import { CERTNAME_JOINS, type ColumnType, defineEntity, type Entity } from './entity.js';
import { equalityKey, inStoredOrder } from './jsonb.js';
import { Table } from './table.js';

export interface FleetDefaults {
  /** For a node whose facts do not name their environment. */
  readonly environment: string;
  /** The time of facts that do not give theirs, in milliseconds since the epoch. */
  readonly now: number;
}

export type FactPath = (string | number)[];

interface Member {
  readonly certname: string;
  readonly environment: string;
  readonly timestamp: string;
  /** With those that the agent and the server add. */
  readonly facts: Hash;
}

interface Fact {
  readonly node: Member;
  readonly path: FactPath;
  readonly value: Value;
}

const IN_ENVIRONMENT = { ...CERTNAME_JOINS, environments: 'environment=name' };

export class FactEntities {
  readonly entities: readonly Entity[];
  private readonly nodes: Member[];
  private names: string[] | undefined;
  private paths: Fact[] | undefined;

  constructor(inventory: Inventory, defaults: FleetDefaults) {
    this.nodes = inventory.nodes
      .filter(({ certname }) => inventory.isActive(certname))
      .map((node) => memberOf(node, defaults));
    this.entities = [...nodeEntities(this.nodes), ...this.factEntities()];
  }

  /** Of every node, sorted. */
  factNames(): readonly string[] {
    if (this.names) return this.names;
    const names = new Set<string>();
    for (const { facts } of this.nodes) for (const name of facts.keys()) names.add(String(name));
    this.names = [...names].sort(compareStrings);
    return this.names;
  }

  /** One fact for each path and type that any node has. */
  distinctPaths(): readonly Fact[] {
    if (this.paths) return this.paths;
    const found = new Map<string, Fact>();
    for (const node of this.nodes) {
      for (const leaf of leavesOf(node, [], node.facts, []))
        found.set(typeOf(leaf.value) + JSON.stringify(leaf.path), leaf);
    }
    this.paths = [...found.values()].sort((a, b) => compareStrings(a.path.join('\0'), b.path.join('\0')));
    return this.paths;
  }

  private facts(names: readonly string[] | undefined): Fact[] {
    return this.nodes.flatMap((node) =>
      (names ?? sortedKeys(node.facts))
        .filter((name) => node.facts.has(name))
        .map((name) => ({ node, path: [name], value: node.facts.get(name) ?? null })),
    );
  }

  private factEntities(): Entity[] {
    const certname = ['string', (row: Fact) => row.node.certname] as const;
    const environment = ['string', (row: Fact) => row.node.environment] as const;
    const path = ['path', (row: Fact) => row.path] as const;
    const name = ['string', (row: Fact) => row.path[0]] as const;
    const value = ['json', (row: Fact) => row.value] as const;
    const joins = (other: string): Record<string, string> => ({ ...IN_ENVIRONMENT, [other]: 'certname name' });
    return [
      defineEntity<Fact>(
        'facts',
        { columns: { certname, environment, name, value }, joins: joins('fact_contents'), partitionedBy: 'name' },
        (names) => new Table(this.facts(names)),
      ),
      defineEntity<Fact>(
        'fact_contents',
        { columns: { certname, environment, path, name, value }, joins: joins('facts'), partitionedBy: 'name' },
        (names) => new Table(this.facts(names).flatMap((fact) => leavesOf(fact.node, fact.path, fact.value, []))),
      ),
      defineEntity<Fact>(
        'fact_paths',
        {
          columns: { type: ['string', (row) => typeOf(row.value)], path, name },
          joins: { facts: 'name', fact_contents: 'path' },
        },
        () => new Table(this.distinctPaths()),
      ),
    ];
  }
}

function nodeEntities(nodes: readonly Member[]): Entity[] {
  const table = new Table(nodes);
  const certname = ['string', (row: Member) => row.certname] as const;
  const environment = ['string', (row: Member) => row.environment] as const;
  const timestamp = ['timestamp', (row: Member) => row.timestamp] as const;
  // An inventory has no reports, and queries see only its active nodes.
  const none = (type: ColumnType): [ColumnType, () => undefined] => [type, () => undefined];
  const nodeColumns = {
    deactivated: none('string'),
    latest_report_hash: none('string'),
    facts_environment: environment,
    cached_catalog_status: none('string'),
    report_environment: none('string'),
    latest_report_corrective_change: none('boolean'),
    catalog_environment: environment,
    facts_timestamp: timestamp,
    latest_report_noop: none('boolean'),
    expired: none('timestamp'),
    latest_report_noop_pending: none('boolean'),
    report_timestamp: none('timestamp'),
    certname,
    catalog_timestamp: timestamp,
    latest_report_job_id: none('string'),
    latest_report_status: none('string'),
  };
  const facts = ['document', (row: Member) => row.facts] as const;
  const trusted = ['document', (row: Member) => row.facts.get('trusted')] as const;
  const factsetColumns = {
    timestamp,
    facts: ['children', factList] as const,
    certname,
    hash: ['string', (row: Member) => createHash('sha1').update(equalityKey(row.facts)).digest('hex')] as const,
    producer_timestamp: timestamp,
    producer: ['string', () => 'puppet'] as const,
    environment,
  };
  const byEnvironment = ['inventory', 'factsets', 'facts', 'fact_contents', 'catalogs', 'resources'];
  return [
    defineEntity('nodes', { columns: nodeColumns, joins: CERTNAME_JOINS }, () => table),
    defineEntity(
      'inventory',
      { columns: { certname, timestamp, environment, facts, trusted }, joins: CERTNAME_JOINS },
      () => table,
    ),
    defineEntity('factsets', { columns: factsetColumns, joins: IN_ENVIRONMENT }, () => table),
    defineEntity<string>(
      'environments',
      {
        columns: { name: ['string', (row) => row] },
        joins: Object.fromEntries(byEnvironment.map((name) => [name, 'name=environment'])),
      },
      () => new Table([...new Set(nodes.map((node) => node.environment))].sort(compareStrings)),
    ),
  ];
}

function factList({ certname, facts }: Member): Hash {
  const data = Array.from(inStoredOrder(facts) as Hash, ([name, value]) => Hash.of({ name, value }));
  return Hash.of({ data, href: `/pdb/query/v4/factsets/${certname}/facts` });
}

function memberOf(node: InventoryNode, defaults: FleetDefaults): Member {
  const { certname } = node;
  const facts = Hash.of({ clientcert: certname, clientversion: PUPPET_VERSION, clientnoop: false });
  for (const [name, value] of node.facts) facts.set(name, value);
  const [hostname, ...domain] = certname.split('.');
  const trusted = Hash.of({
    authenticated: 'remote',
    certname,
    extensions: node.trustedExtensions,
    hostname,
    domain: domain.length > 0 ? domain.join('.') : null,
    external: node.trustedExternal,
  });
  facts.set('trusted', trusted);
  const time = Date.parse(node.timestamp ?? '');
  const timestamp = new Date(Number.isNaN(time) ? defaults.now : time).toISOString();
  return { certname, environment: node.environment ?? defaults.environment, timestamp, facts };
}

function sortedKeys(hash: Hash): string[] {
  return Array.from(hash.keys(), String).sort(compareStrings);
}

/** An empty array or hash has no leaves. */
function leavesOf(node: Member, path: FactPath, value: Value, into: Fact[]): Fact[] {
  if (Array.isArray(value)) for (const [index, item] of value.entries()) leavesOf(node, [...path, index], item, into);
  else if (!(value instanceof Hash)) into.push({ node, path, value });
  else {
    const entries = [...value].sort(([a], [b]) => compareStrings(String(a), String(b)));
    for (const [key, entry] of entries) leavesOf(node, [...path, String(key)], entry, into);
  }
  return into;
}

function typeOf(value: Value): string {
  if (value === null) return 'null';
  if (value instanceof Float) return 'float';
  return isInteger(value) ? 'integer' : typeof value;
}

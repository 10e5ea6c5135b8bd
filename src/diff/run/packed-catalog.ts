// A compile's result as bytes for the cache. It comes back as it was, rich values and all, or is not kept.
import { PupcError } from '../../base/errors.js';
import type { Catalog, CatalogResource, Edge, ResourceKind } from '../../catalog/catalog.js';
import type { Compiled } from '../../compiler/compile.js';
import { fromRichData, toRichData } from '../../types/index.js';
import { Sensitive } from '../../values/rich.js';
import { Float, Hash, keyOf, type Rich, type Value } from '../../values/value.js';
import { canonical } from '../compare/comparable.js';
import { digestOf } from './digests.js';
import { Numbering } from './numbering.js';

type CompiledWithSecrets = Compiled & { readonly secrets: readonly string[] };

export interface Packed {
  /** Of all that a diff compares, which leaves out where each resource was declared. */
  readonly digest: string;
  /** Undefined where some value could not be made again. */
  readonly bytes: Buffer | undefined;
}

type Data =
  | null
  | boolean
  | number
  | string
  | Data[]
  | { hash: Data[] }
  | { float: string }
  | { integer: string }
  | { sensitive: Data }
  | { rich: Data };

type Row = [
  type: string,
  title: string,
  namesAndValues: Data[],
  tags: readonly string[],
  kind: ResourceKind,
  exported: boolean,
  sensitiveParameters: readonly string[],
  aliases: readonly string[] | null,
  hasCompositeKey: boolean,
];

type Compared = [rows: Row[], exportedFrom: number, sources: string[], targets: string[]];
type Rest = [
  heading: Omit<Catalog, 'resources' | 'edges'>,
  secrets: readonly string[],
  files: readonly (string | null)[],
  fileNumbers: number[],
  lines: (number | null)[],
  exportedEdges: readonly Edge[],
];

export function pack({ catalog, exported, exportedEdges = [], secrets }: CompiledWithSecrets): Packed {
  const { name, environment, version, uuid, tags, classes, resources, edges } = catalog;
  const all = [...resources, ...exported];
  const packer = new Packer();
  const compared: Compared = [
    all.map((resource) => packer.row(resource)),
    resources.length,
    edges.map(({ source }) => source),
    edges.map(({ target }) => target),
  ];
  const files = new Numbering<string | null>();
  const rest: Rest = [
    { name, environment, version, uuid, tags, classes },
    secrets,
    files.items,
    files.of(all.map(({ file }) => file ?? null)),
    all.map(({ line }) => line ?? null),
    exportedEdges,
  ];
  const first = Buffer.from(JSON.stringify(compared));
  const bytes = packer.isExact ? Buffer.concat([first, Buffer.from(`\n${JSON.stringify(rest)}`)]) : undefined;
  return { digest: digestOf(first), bytes };
}

export function unpack(bytes: Buffer): CompiledWithSecrets {
  const end = bytes.indexOf('\n');
  const [rows, exportedFrom, sources, targets]: Compared = JSON.parse(bytes.toString('utf8', 0, end));
  const [heading, secrets, files, fileNumbers, lines, exportedEdges]: Rest = JSON.parse(bytes.toString('utf8', end));
  const all = rows.map(
    (row, at): CatalogResource => ({
      type: row[0],
      title: row[1],
      parameters: filled(new Map(), row[2]) as Map<string, Value>,
      tags: row[3],
      kind: row[4],
      exported: row[5],
      sensitiveParameters: row[6],
      aliases: row[7] ?? undefined,
      hasCompositeKey: row[8],
      file: files[fileNumbers[at]] ?? undefined,
      line: lines[at] ?? undefined,
    }),
  );
  const edges = sources.map((source, at) => ({ source, target: targets[at] }));
  const catalog = { ...heading, resources: all.slice(0, exportedFrom), edges };
  return { catalog, exported: all.slice(exportedFrom), exportedEdges, secrets };
}

class Packer {
  isExact = true;

  row(resource: CatalogResource): Row {
    const { type, title, parameters, tags, kind, exported, sensitiveParameters, aliases, hasCompositeKey } = resource;
    const entries = this.entries(parameters);
    return [type, title, entries, tags, kind, exported, sensitiveParameters, aliases ?? null, !!hasCompositeKey];
  }

  private entries(map: ReadonlyMap<Value, Value>): Data[] {
    const entries: Data[] = [];
    map.forEach((value, key) => {
      entries.push(this.data(key), this.data(value));
    });
    return entries;
  }

  private data(value: Value): Data {
    if (typeof value === 'bigint') return { integer: String(value) };
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => this.data(item));
    if (value instanceof Hash) return { hash: this.entries(value) };
    if (value instanceof Float) return { float: String(value) };
    if (value instanceof Sensitive) return { sensitive: this.data(value.value) };
    const data = toRichData(value, { warn: () => {} });
    this.isExact &&= comesBack(value, data);
    return { rich: this.data(data) };
  }
}

function comesBack(value: Rich, data: Value): boolean {
  try {
    const back = fromRichData(data);
    const isAlike = back?.constructor === value.constructor && String(back) === String(value);
    return isAlike && keyOf(canonical(back)) === keyOf(canonical(value));
  } catch (thrown) {
    if (thrown instanceof PupcError) return false;
    throw thrown;
  }
}

function filled<T extends Map<Value, Value>>(map: T, entries: readonly Data[]): T {
  for (let at = 0; at < entries.length; at += 2) map.set(valueIn(entries[at]), valueIn(entries[at + 1]));
  return map;
}

function valueIn(data: Data): Value {
  if (typeof data !== 'object' || data === null) return data;
  if (Array.isArray(data)) return data.map(valueIn);
  if ('hash' in data) return filled(new Hash(), data.hash);
  if ('float' in data) return new Float(Number(data.float));
  if ('integer' in data) return BigInt(data.integer);
  return 'sensitive' in data ? new Sensitive(valueIn(data.sensitive)) : fromRichData(valueIn(data.rich));
}

import { PupcError } from '../../base/errors.js';
import type { Files } from '../../base/files.js';
import { appendTo } from '../../base/tables.js';
import { Hash, type Value } from '../../values/value.js';
import { addLegacyFacts } from './legacy-facts.js';
import { hashAt, notUsable, parseSavedData, textAt } from './saved-text.js';

/** One node's facts, whatever the shape of the file. */
export interface SavedFacts {
  /** Undefined for a bare hash of facts, which does not say whose they are. */
  readonly certname: string | undefined;
  /** Without `trusted`, which is no fact. */
  readonly facts: Hash;
  /** `$trusted['extensions']` and `$trusted['external']`; empty where the file has none. */
  readonly trustedExtensions: Hash;
  readonly trustedExternal: Hash;
  readonly environment: string | undefined;
  readonly timestamp: string | undefined;
  /** True where the file says that the node is deactivated or has expired. */
  readonly isInactive?: boolean;
}

export interface FactsOptions {
  /** Derives `osfamily`, `fqdn` and the like from the structured facts, where they are absent. */
  readonly legacyFacts?: boolean | undefined;
}

const WHAT = 'a facts file';
const HINT = 'Save facts with `puppet facts show > NODE.json` or `facter --json`.';

/** The facts of one node. Of a file with several, `certname` picks one. */
export function readFacts(files: Files, path: string, options: FactsOptions & { certname?: string } = {}): SavedFacts {
  const bytes = files.read(path);
  if (!bytes) {
    const isFolder = files.kind(path) === 'directory';
    const hint = isFolder ? 'Give a folder of facts with --inventory.' : undefined;
    throw notUsable(path, WHAT, isFolder ? 'it is a folder' : 'there is no such file', hint);
  }
  const nodes = parseFacts(path, bytes, options);
  const chosen = nodes.length === 1 ? nodes[0] : nodes.find(({ certname }) => certname === options.certname);
  if (chosen) return chosen;
  const problem = options.certname === undefined ? `those of ${nodes.length} nodes` : `none for ${options.certname}`;
  throw new PupcError(`${path} must hold the facts of one node, and has ${problem}`, {
    kind: 'input',
    place: { file: path },
    hint: 'Choose a node with --node.',
  });
}

/** Every node in a facts file. An answer saved from PuppetDB can hold many. */
export function parseFacts(path: string, bytes: Uint8Array, options: FactsOptions = {}): SavedFacts[] {
  const data = parseSavedData(path, bytes, WHAT);
  const nodes = Array.isArray(data) ? fromRows(path, data) : [fromDocument(path, data)];
  if (options.legacyFacts) for (const { facts } of nodes) addLegacyFacts(facts);
  return nodes;
}

function fromDocument(path: string, data: Value): SavedFacts {
  if (!(data instanceof Hash)) throw notUsable(path, WHAT, 'it holds no hash of facts', HINT);
  const certname = textAt(data, 'certname') ?? textAt(data, 'name');
  const values = hashAt(data, 'values');
  if (values && (certname !== undefined || data.size === 1 || data.has('trusted')))
    return saved(certname, values, data);
  const stored = data.has('certname') ? hashAt(data, 'facts') : undefined;
  if (stored) {
    const rows = stored.has('href') || stored.size === 1 ? stored.get('data') : undefined;
    return saved(certname, Array.isArray(rows) ? fromNamedValues(path, rows) : stored, data);
  }
  const other = otherKind(data);
  if (other) throw notUsable(path, WHAT, other[0], other[1]);
  return saved(undefined, data, undefined);
}

function otherKind(data: Hash): [reason: string, hint: string] | undefined {
  if (data.has('resources') && (data.has('edges') || data.has('catalog_uuid'))) {
    return ['it is a catalog', "In an inventory, catalogs go in the folder 'catalogs'."];
  }
  const keys = [...data.keys()].filter((key) => key !== 'environment');
  if (keys.length > 0 && keys.every((key) => key === 'classes' || key === 'parameters')) {
    return ["it is a node classifier's output", "In an inventory, that goes in the folder 'enc'."];
  }
  if (data.has('values') && data.has('name')) return ["its 'values' is not a hash", HINT];
  return [...data.keys()].every((key) => typeof key === 'string') ? undefined : ['a name is not a string', HINT];
}

/** The answer of PuppetDB's `factsets` or `inventory`, with a row for each node, or of `facts`, with one for each fact. */
function fromRows(path: string, rows: readonly Value[]): SavedFacts[] {
  const nodes: SavedFacts[] = [];
  const factRows = new Map<string, Hash[]>();
  for (const row of rows) {
    const certname = row instanceof Hash ? (textAt(row, 'certname') ?? textAt(row, 'name')) : undefined;
    if (!(row instanceof Hash) || certname === undefined) {
      throw notUsable(path, WHAT, "it is a list, and not of nodes with a 'certname'", HINT);
    }
    if (row.has('certname') && row.has('value')) {
      appendTo(factRows, certname, row);
    } else if (hashAt(row, 'facts') || hashAt(row, 'values')) nodes.push(fromDocument(path, row));
    else throw notUsable(path, WHAT, `it has no facts for ${certname}`, HINT);
  }
  for (const [certname, list] of factRows) nodes.push(saved(certname, fromNamedValues(path, list), list[0]));
  return nodes;
}

function fromNamedValues(path: string, rows: readonly Value[]): Hash {
  const facts = new Hash();
  for (const row of rows) {
    const name = row instanceof Hash ? textAt(row, 'name') : undefined;
    if (name === undefined) throw notUsable(path, WHAT, "a fact has no 'name'", HINT);
    facts.set(name, (row as Hash).get('value') ?? null);
  }
  return facts;
}

function saved(certname: string | undefined, facts: Hash, wrapper: Hash | undefined): SavedFacts {
  const trusted = hashAt(wrapper, 'trusted') ?? hashAt(facts, 'trusted');
  // PuppetDB and onceover keep all of $trusted, or under the same key only its extensions.
  const isWhole = ['certname', 'extensions', 'authenticated', 'external'].some((key) => trusted?.has(key));
  if (hashAt(facts, 'trusted')) facts.delete('trusted');
  facts.delete('_timestamp');
  return {
    certname,
    facts,
    trustedExtensions: (isWhole ? hashAt(trusted, 'extensions') : trusted) ?? new Hash(),
    trustedExternal: hashAt(wrapper, 'trusted_external') ?? hashAt(trusted, 'external') ?? new Hash(),
    environment: wrapper && textAt(wrapper, 'environment'),
    timestamp: wrapper && (textAt(wrapper, 'timestamp') ?? textAt(wrapper, 'producer_timestamp')),
    ...(['deactivated', 'expired'].some((key) => wrapper?.get(key)) && { isInactive: true }),
  };
}

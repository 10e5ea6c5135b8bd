import { PupcError } from '../base/errors.js';
import type { Files } from '../base/files.js';
import { oncePer } from '../base/once-per.js';
import { basename, extname, joinPath } from '../base/paths.js';
import { listOfNames } from '../base/wording.js';
import { compareStrings } from '../text/compare.js';
import { archiveMembers, isArchive } from './files/archive.js';
import { type Classification, parseClassification } from './files/classification.js';
import { doubtAboutExport, ExportRecord } from './files/export.js';
import { type FactsOptions, parseFacts, type SavedFacts } from './files/facts.js';
import { notUsable } from './files/saved-text.js';
import { parseStoredCatalog, type StoredCatalog } from './stored-catalog.js';

/** Its hashes are shared: copy them before a compile sees them. */
export interface InventoryNode extends SavedFacts {
  readonly certname: string;
  /** The file that the facts came from. */
  readonly path: string;
}

/** A file that is read only when it is needed. */
export interface InventoryFile {
  readonly path: string;
  read(): Uint8Array;
}

/** A node whose facts may not have been parsed yet. */
interface ListedNode {
  readonly certname: string;
  readonly path: string;
  load(): InventoryNode;
}

/** An inventory's files, of which none has been read. Catalogs and classifier output are by certname. */
export interface InventoryListing {
  readonly path: string;
  readonly facts: readonly InventoryFile[];
  readonly catalogs: ReadonlyMap<string, InventoryFile>;
  readonly classifications: ReadonlyMap<string, InventoryFile>;
  readonly exported: ExportRecord;
}

/** The nodes of a fleet: their facts, and whatever catalogs and classifier output were saved with them. */
export class Inventory {
  /** In order. */
  readonly certnames: readonly string[];
  private readonly byName = new Map<string, ListedNode>();
  private knownDoubt: string | undefined = undefined;

  constructor(
    nodes: readonly ListedNode[],
    private readonly catalogs: ReadonlyMap<string, InventoryFile>,
    private readonly classifications: ReadonlyMap<string, InventoryFile>,
    private readonly exported: ExportRecord,
  ) {
    for (const node of nodes) addOnce(this.byName, node.certname, node, 'facts');
    this.certnames = [...this.byName.keys()].sort(compareStrings);
  }

  /** By certname. */
  get nodes(): InventoryNode[] {
    return this.certnames.map((certname) => this.node(certname) as InventoryNode);
  }

  /** Queries and collectors see only active nodes. The others can still be compiled. */
  isActive(certname: string): boolean {
    const node = this.node(certname);
    return !node?.isInactive && !this.exported.hasExpired(certname, node?.timestamp);
  }

  /** What has to be assumed about which nodes are active. */
  get doubt(): string | undefined {
    if (!this.exported.isExport) return undefined;
    this.knownDoubt ??= doubtAboutExport(listOfNames(this.certnames.filter((certname) => !this.isActive(certname))));
    return this.knownDoubt;
  }

  has(certname: string): boolean {
    return this.byName.has(certname);
  }

  node(certname: string): InventoryNode | undefined {
    return this.byName.get(certname)?.load();
  }

  /** With other facts, and the same catalogs and classifier output. */
  withNodes(nodes: readonly InventoryNode[]): Inventory {
    const listed = nodes.map((node) => ({ certname: node.certname, path: node.path, load: () => node }));
    return new Inventory(listed, this.catalogs, this.classifications, this.exported);
  }

  hasCatalog(certname: string): boolean {
    return this.catalogs.has(certname);
  }

  /** Reads the file on each call. */
  catalog(certname: string): StoredCatalog | undefined {
    const file = this.catalogs.get(certname);
    return file && parseStoredCatalog(file.path, file.read(), certname);
  }

  /** The caller's own copy. */
  classification(certname: string): Classification | undefined {
    const file = this.classifications.get(certname);
    return file && parseClassification(file.path, file.read());
  }
}

const DATA_EXTENSIONS: ReadonlySet<string> = new Set(['.json', '.yaml', '.yml', '.facts']);
/** What an export holds besides facts and catalogs. */
const UNUSED = /^(?:reports|catalog_inputs)$/;
const DOCUMENTS = /^(?:readme|license)\b|\.md$/i;

/**
 * Reads a folder, a `puppet db export` archive, or one file with the facts of many nodes.
 * Below a folder named `catalogs` are stored catalogs, below `enc` classifier output, and facts everywhere else.
 */
export function readInventory(files: Files, path: string, options: FactsOptions = {}): Inventory {
  return inventoryOf(listInventory(files, path), options).inventory;
}

export function listInventory(files: Files, path: string): InventoryListing {
  const facts: InventoryFile[] = [];
  const catalogs = new Map<string, InventoryFile>();
  const classifications = new Map<string, InventoryFile>();
  const exported = new ExportRecord();
  for (const [segments, file] of inventoryFiles(files, path)) {
    const name = basename(file.path);
    if (ExportRecord.takes([...segments, name])) {
      exported.add(file);
      continue;
    }
    const extension = extname(name);
    if (!DATA_EXTENSIONS.has(extension.toLowerCase())) {
      if (isDocument(name)) continue;
      const hint = 'Name it NODE.json or NODE.yaml, or move it out of the inventory.';
      throw notUsable(file.path, 'a facts file', 'its name does not end in .json, .yaml, .yml or .facts', hint);
    }
    const stem = name.slice(0, -extension.length);
    // An export puts a digest after the certname.
    if (segments.includes('catalogs')) addOnce(catalogs, stem.replace(/-[\da-f]{40}$/, ''), file, 'catalog');
    else if (segments.includes('enc')) addOnce(classifications, stem, file, 'classifier output');
    else facts.push(file);
  }
  return { path, facts, catalogs, classifications, exported };
}

/**
 * `names` are the certnames in each facts file. Given those of an earlier call with the same files, it parses a file
 * only when one of its nodes is needed.
 */
export function inventoryOf(
  { path, facts, catalogs, classifications, exported }: InventoryListing,
  options: FactsOptions,
  known?: readonly (readonly string[])[],
): { inventory: Inventory; names: readonly (readonly string[])[] } {
  const nodesIn = oncePer((file: InventoryFile): InventoryNode[] =>
    parseFacts(file.path, file.read(), options).map((saved) => {
      const certname = saved.certname ?? basename(file.path, extname(file.path));
      return { ...saved, certname: checkedName(certname, file.path), path: file.path };
    }),
  );
  const names = known ?? facts.map((file) => nodesIn(file).map(({ certname }) => certname));
  const nodes = facts.flatMap((file, place) =>
    names[place].map((certname, at) => ({ certname, path: file.path, load: () => nodesIn(file)[at] })),
  );
  if (nodes.length === 0) throw notUsable(path, 'an inventory', 'it holds no facts', 'Save each node as NODE.json.');
  return { inventory: new Inventory(nodes, catalogs, classifications, exported), names };
}

function* inventoryFiles(files: Files, path: string): Generator<[segments: string[], file: InventoryFile]> {
  if (files.kind(path) === 'directory') return yield* folderFiles(files, path, [], new Set());
  const bytes = files.read(path);
  if (!bytes) throw notUsable(path, 'an inventory', 'there is no such folder or file');
  if (!isArchive(bytes)) return yield [[], { path, read: () => bytes }];
  for (const [name, content] of archiveMembers(path, bytes)) {
    const segments = name.split('/').filter((segment) => segment !== '.');
    if (segments.some(isSkipped)) continue;
    // A copy lets go of the rest of the archive, which is mostly reports.
    const kept = Uint8Array.from(content);
    yield [segments, { path: `${path}/${segments.join('/')}`, read: () => kept }];
  }
}

function* folderFiles(
  files: Files,
  folder: string,
  segments: string[],
  seen: Set<string>,
): Generator<[segments: string[], file: InventoryFile]> {
  const real = files.realPath(folder) ?? folder;
  if (seen.has(real)) return;
  seen.add(real);
  for (const name of files.list(folder) ?? []) {
    if (isSkipped(name)) continue;
    const path = joinPath(folder, name);
    const read = (): Uint8Array => {
      const bytes = files.read(path);
      if (!bytes) throw notUsable(path, 'readable', 'it is gone, or is a link to nothing');
      return bytes;
    };
    if (files.kind(path) === 'directory') yield* folderFiles(files, path, [...segments, name], seen);
    else yield [segments, { path, read }];
  }
}

/** A README or the like. A node may well be called license.example.com. */
export function isDocument(name: string): boolean {
  return DOCUMENTS.test(name) && !DATA_EXTENSIONS.has(extname(name).toLowerCase());
}

function isSkipped(name: string): boolean {
  return name.startsWith('.') || name.endsWith('~') || UNUSED.test(name);
}

/** A certname becomes the name of an output file, so it must not lead anywhere else. */
export function isSafeCertname(certname: string): boolean {
  return !/[/\\\0-\x1f]|^\.{0,2}$/.test(certname);
}

function checkedName(certname: string, path: string): string {
  if (isSafeCertname(certname)) return certname;
  throw notUsable(path, 'a facts file', `${JSON.stringify(certname)} is not a valid node name`);
}

function addOnce<T extends { path: string }>(table: Map<string, T>, certname: string, item: T, what: string): void {
  const other = table.get(certname);
  if (other) {
    throw new PupcError(`Two files hold the ${what} of ${certname}: ${other.path} and ${item.path}`, {
      kind: 'input',
      place: { file: item.path },
      hint: 'Remove one of them.',
    });
  }
  table.set(certname, item);
}

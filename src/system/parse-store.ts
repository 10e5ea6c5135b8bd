// One file in the cache for each project, holding its parsed manifests and data. Each is sealed with its own text.
import { isMainThread } from 'node:worker_threads';
import { quickHash } from '../base/digest.js';
import type { Flat, SavedForm, SavedParses } from '../base/saved-parses.js';
import type { Source } from '../base/source.js';
import { entryOf } from '../base/tables.js';
import { type Store, Vault } from '../base/vault.js';
import { buildIdentity, CacheFiles } from './cache.js';

/** To parse less than this many characters again costs less than to write the file. */
const LEAST_WORTH_SAVING = 20_000;
const LARGEST_FILE = 16 * 2 ** 20;
const [DAYS_KEPT, MOST_BYTES_KEPT] = [30, 200 * 2 ** 20];
const [NAME_SIZE, HEAD_SIZE] = [40, 44];

/** Entries one after another, each after its name and its size. */
class Pack implements Store {
  private readonly old = new Map<string, Uint8Array>();
  private readonly used = new Map<string, Uint8Array>();

  constructor(bytes: Buffer = Buffer.alloc(0)) {
    for (let at = 0; at + HEAD_SIZE <= bytes.length; ) {
      const end = at + HEAD_SIZE + bytes.readUInt32LE(at + NAME_SIZE);
      this.old.set(bytes.toString('latin1', at, at + NAME_SIZE), bytes.subarray(at + HEAD_SIZE, end));
      at = end;
    }
  }

  get isEmpty(): boolean {
    return this.old.size === 0;
  }

  read(name: string): Uint8Array | undefined {
    const entry = this.old.get(name);
    if (entry) this.used.set(name, entry);
    return entry;
  }

  write(name: string, entry: Uint8Array): void {
    this.used.set(name, entry);
  }

  /** What this run used comes first, so that the oldest entries are those left out. */
  toBytes(): Buffer {
    const parts: Uint8Array[] = [];
    let size = 0;
    for (const [name, entry] of [...this.used, ...[...this.old].filter(([name]) => !this.used.has(name))]) {
      if (size + entry.length > LARGEST_FILE) continue;
      size += HEAD_SIZE + entry.length;
      const head = Buffer.alloc(HEAD_SIZE, name, 'latin1');
      head.writeUInt32LE(entry.length, NAME_SIZE);
      parts.push(head, entry);
    }
    return Buffer.concat(parts);
  }
}

interface Unsaved<T = unknown> {
  readonly form: SavedForm<T>;
  readonly source: Source;
  readonly result: T;
}

class ParseStore implements SavedParses {
  private readonly pack: Pack;
  private readonly vault: Vault;
  /** By form and path, so that a long run holds one version of each file. */
  private readonly unsaved = new Map<string, Unsaved>();

  constructor(
    private readonly files: CacheFiles,
    private readonly name: string,
  ) {
    this.pack = new Pack(files.read(name));
    this.vault = new Vault(this.pack);
  }

  parsed<T>(form: SavedForm<T>, source: Source, parse: () => T): T {
    // The digest of a text does not tell its raw bytes apart.
    if (!source.text.isWellFormed()) return parse();
    const saved = this.pack.isEmpty ? undefined : withinStack(() => this.restore(form, source));
    if (saved !== undefined) return saved;
    const result = parse();
    this.unsaved.set(`${form.name} ${source.path}`, { form, source, result });
    return result;
  }

  save(): void {
    const all = [...this.unsaved.values()];
    if (sizeOf(all) < LEAST_WORTH_SAVING || !this.files.isWritable()) return;
    const flattened = all.flatMap(({ form, source, result }) => {
      const flat = withinStack(() => form.flatten(result, source));
      return flat ? { form, source, flat } : [];
    });
    if (sizeOf(flattened) < LEAST_WORTH_SAVING) return;
    for (const { form, source, flat } of flattened)
      this.vault.sealBytes(secretOf(form, source), Buffer.from(JSON.stringify(flat)), { compress: false });
    this.files.write(this.name, this.pack.toBytes());
    this.files.trim(DAYS_KEPT, MOST_BYTES_KEPT);
  }

  private restore<T>(form: SavedForm<T>, source: Source): T | undefined {
    const flat = this.vault.open<Flat>(secretOf(form, source));
    return flat && form.restore(flat, source);
  }
}

function sizeOf(files: readonly { readonly source: Source }[]): number {
  return files.reduce((size, { source }) => size + source.text.length, 0);
}

function secretOf<T>(form: SavedForm<T>, { path, text, limits }: Source): string {
  return `${buildIdentity()} ${form.name} ${limits.nesting} ${limits.yamlAliases} ${path}\0${text}`;
}

/** The parser reads a chain of thousands of operators in a loop, and its tree is that deep. */
function withinStack<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (thrown) {
    if (thrown instanceof RangeError) return undefined;
    throw thrown;
  }
}

/** Two folders may share a name, as each entry has its own key. A digest would load OpenSSL into the smallest run. */
function fileNameOf(directory: string): string {
  return (quickHash(directory) >>> 0).toString(16);
}

const stores = new Map<string, ParseStore>();

/** It is saved as the process ends, which a worker does not see. */
export function parseStoreOf(directory: string): SavedParses | undefined {
  if (!isMainThread) return undefined;
  if (stores.size === 0) {
    process.once('exit', () => {
      for (const store of stores.values()) store.save();
    });
  }
  return entryOf(stores, directory, () => new ParseStore(new CacheFiles('parsed'), fileNameOf(directory)));
}

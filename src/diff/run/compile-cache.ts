// The cache of what each compile read and gave.
//
// A node's index lists a few patterns in which it has compiled: the paths read and the questions asked. A record is
// found by a digest of what those give now, and is encrypted under another. Only someone who has all of a compile's
// inputs, the eyaml key among them, can open it, so the cache gives no secret away and a damaged file is a miss.

import { BoundedCache } from '../../base/bounded-cache.js';
import { quickHash } from '../../base/digest.js';
import { PupcError } from '../../base/errors.js';
import { type Store, Vault } from '../../base/vault.js';
import type { MemberRecord } from '../../compiler/fleet/member-record.js';
import type { CompactCatalog, Question } from '../../inventory/index.js';
import type { CatalogDetail, Failure } from '../report.js';
import { digestOf } from './digests.js';
import type { FileStates, ReadKey, ReadSet } from './file-states.js';

export interface Stores {
  readonly records: Store;
  /** Whole catalogs, which are large, and can go without making a node compile that no change touches. */
  readonly catalogs: Store;
}

/** All that a diff needs of a compile, unless the node has changed. */
export interface CompileSummary {
  /** Of all in the catalog that a diff compares. Undefined where the compile failed. */
  readonly digest: string | undefined;
  readonly detail: CatalogDetail | undefined;
  readonly guesses: readonly Failure[];
  readonly reads: ReadSet;
  readonly member: MemberRecord;
}

/** A compile that gave a catalog and asked no question, so that its files alone say whether it would again. */
export type PlainSuccess = Pick<CompileSummary, 'reads' | 'guesses'>;

/** One side's files and fleet as they are now. */
export interface SideState {
  readonly states: FileStates;
  digestOfAnswer(question: Question): string;
}

/** A compile's place in the cache. */
export interface CacheEntry {
  summary(isWhole: boolean): CompileSummary | undefined;
  packedCatalog(): Buffer | undefined;
  keepSummary(summary: CompileSummary, isWhole: boolean): void;
}

interface Pattern {
  readonly chunks: readonly string[];
  readonly own: readonly ReadKey[];
  readonly questions: readonly Question[];
}

interface IndexRow {
  readonly pattern: Pattern;
  /** The plain successes of this pattern, each by a digest of its files' state. The latest comes first. */
  readonly successes: readonly (readonly [state: string, guesses: readonly Failure[]])[];
}

type StoredSummary = Omit<CompileSummary, 'reads'>;

const ROWS_KEPT = 8;
/** Reads are kept in chunks of about this many, cut where the path alone says, so that nodes share most of them. */
const CHUNK_SIZE = 64;

/** Each `key` stands for pupc's build, the options and the node. */
export class CompileCache {
  readonly vault: Vault;
  private readonly catalogs: Vault;
  private readonly chunks = new Map<string, readonly ReadKey[] | undefined>();
  /** The second side's fleet shares the catalogs that the first side's still holds. */
  private readonly held = new Map<string, { rest: StoredSummary; catalog: WeakRef<CompactCatalog> }>();
  /** The second side mostly asks for the index that the first has just opened. */
  private readonly indexes = new BoundedCache<string, readonly IndexRow[]>(64);

  constructor({ records, catalogs }: Stores) {
    this.vault = new Vault(records);
    this.catalogs = new Vault(catalogs);
  }

  /** Where the node's compile would be under each of its patterns. */
  *entries(key: string, side: SideState): Generator<CacheEntry> {
    for (const { pattern } of this.indexOf(key)) {
      const reads = this.readsOf(pattern);
      const answers = reads && answersTo(pattern.questions, side);
      if (answers) yield this.entryAt(stateOf(key, pattern, side.states.digestOf(reads), answers), reads);
    }
  }

  /** That takes the node's index alone, and no record. */
  plainSuccess(key: string, states: FileStates): PlainSuccess | undefined {
    for (const { pattern, successes } of this.indexOf(key)) {
      const reads = successes.length > 0 ? this.readsOf(pattern) : undefined;
      const wanted = reads && successOf(key, pattern, states.digestOf(reads));
      const found = successes.find(([state]) => state === wanted);
      if (reads && found) return { reads, guesses: found[1] };
    }
    return undefined;
  }

  keep(key: string, certname: string, states: FileStates, summary: CompileSummary, packed?: Buffer): CacheEntry {
    const { digest, guesses, member } = summary;
    const all = [...summary.reads.chunks.flat(), ...summary.reads.own];
    // A read that bears the node's name would make each chunk that held it the node's own.
    const host = `/${certname.split('.')[0]}`;
    const pattern: Pattern = {
      chunks: chunksOf(all.filter((read) => !read.includes(host))).map((chunk) => this.keepChunk(chunk)),
      own: all.filter((read) => read.includes(host)),
      questions: member.asked.map(({ question }) => question),
    };
    const reads = this.readsOf(pattern) as ReadSet;
    const files = states.digestOf(reads);
    const state = stateOf(
      key,
      pattern,
      files,
      member.asked.map((asked) => asked.digest),
    );
    if (packed) this.catalogs.sealBytes(`${state} catalog`, packed);
    const entry = this.entryAt(state, reads);
    entry.keepSummary(summary, false);

    const rows = this.indexOf(key);
    const same = rows.find((row) => JSON.stringify(row.pattern) === JSON.stringify(pattern));
    const success = digest && member.asked.length === 0 ? [[successOf(key, pattern, files), guesses] as const] : [];
    const successes = [...new Map([...success, ...(same?.successes ?? [])])].slice(0, ROWS_KEPT);
    this.vault.seal(key, [{ pattern, successes }, ...rows.filter((row) => row !== same)].slice(0, ROWS_KEPT));
    this.indexes.delete(key);
    return entry;
  }

  private entryAt(state: string, reads: ReadSet): CacheEntry {
    return {
      summary: (isWhole) => {
        const stored = this.openSummary(`${state} ${isWhole}`);
        return stored && { ...stored, reads };
      },
      packedCatalog: () => this.catalogs.openBytes(`${state} catalog`),
      keepSummary: ({ reads: _, ...summary }, isWhole) => this.sealSummary(`${state} ${isWhole}`, summary),
    };
  }

  private indexOf(key: string): readonly IndexRow[] {
    const rows = this.indexes.get(key) ?? this.vault.open<IndexRow[]>(key);
    // A miss is not kept, as another thread may write the index.
    return rows ? this.indexes.set(key, rows) : [];
  }

  /** Undefined where one of its chunks is lost. */
  private readsOf({ chunks: ids, own }: Pattern): ReadSet | undefined {
    const chunks = ids.map((id) => this.chunk(id));
    return chunks.every((chunk) => chunk !== undefined) ? { chunks, own } : undefined;
  }

  private chunk(id: string): readonly ReadKey[] | undefined {
    const reads = this.chunks.get(id) ?? this.vault.open<ReadKey[]>(id);
    this.chunks.set(id, reads);
    return reads;
  }

  private keepChunk(reads: readonly ReadKey[]): string {
    const id = digestOf(reads.join('\0'));
    if (!this.chunk(id)) {
      this.vault.seal(id, reads);
      this.chunks.set(id, reads);
    }
    return id;
  }

  /** A line of JSON, and then the catalog's bytes as they are. */
  private sealSummary(secret: string, summary: StoredSummary): void {
    const { catalog, isWhole } = summary.member;
    const line = JSON.stringify(withCatalog(summary, catalog && { ...catalog, bytes: new Uint8Array() }));
    const bytes = Buffer.concat([Buffer.from(`${line}\n`), catalog?.bytes ?? new Uint8Array()]);
    this.vault.sealBytes(secret, bytes, { compress: !isWhole });
  }

  private openSummary(secret: string): StoredSummary | undefined {
    const held = this.held.get(secret);
    const shared = held?.catalog.deref();
    if (held && shared) return withCatalog(held.rest, shared);
    const bytes = this.vault.openBytes(secret);
    if (!bytes) return undefined;
    const end = bytes.indexOf('\n');
    const rest: StoredSummary = JSON.parse(bytes.toString('utf8', 0, end));
    if (!rest.member.catalog) return rest;
    const catalog = { ...rest.member.catalog, bytes: bytes.subarray(end + 1) };
    this.held.set(secret, { rest: withCatalog(rest, undefined), catalog: new WeakRef(catalog) });
    return withCatalog(rest, catalog);
  }
}

function withCatalog(summary: StoredSummary, catalog: CompactCatalog | undefined): StoredSummary {
  return { ...summary, member: { ...summary.member, catalog } };
}

/** Undefined where a question has no answer now. */
function answersTo(questions: readonly Question[], side: SideState): string[] | undefined {
  try {
    return questions.map((question) => side.digestOfAnswer(question));
  } catch (thrown) {
    if (thrown instanceof PupcError) return undefined;
    throw thrown;
  }
}

function stateOf(key: string, pattern: Pattern, files: string, answers: readonly string[]): string {
  return digestOf(key, files, JSON.stringify(pattern), ...answers);
}

/** It stands in the index, so it must tell nothing of the state that opens the record. */
function successOf(key: string, pattern: Pattern, files: string): string {
  return digestOf('success', stateOf(key, pattern, files, []));
}

function chunksOf(reads: readonly ReadKey[]): ReadKey[][] {
  const chunks: ReadKey[][] = [[]];
  for (const read of reads) {
    if ((quickHash(read) >>> 16) % CHUNK_SIZE === 0) chunks.push([]);
    chunks[chunks.length - 1].push(read);
  }
  return chunks;
}

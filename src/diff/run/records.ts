// The cache of what each compile read and gave.
//
// A node's index lists a few ways in which it has compiled: the paths read and the questions asked. A record is found
// by a digest of what those give now, and is encrypted under another. Only someone who has all of a compile's inputs,
// the eyaml key among them, can open it, so the cache gives no secret away and a damaged file is a miss.

import { quickHash } from '../../base/digest.js';
import { PupcError } from '../../base/errors.js';
import { type Store, Vault } from '../../base/vault.js';
import type { Asked, CompactCatalog, Question } from '../../inventory/index.js';
import type { CatalogDetail } from '../report.js';
import { digestOf, type Inputs, type Read, type Reading } from './inputs.js';

export interface Stores {
  readonly records: Store;
  /** Whole catalogs, which are large, and can go without making a node compile that no change touches. */
  readonly catalogs: Store;
}

export interface CompileRecord {
  /** Of all in the catalog that a diff compares. Undefined where the compile failed. */
  readonly digest: string | undefined;
  readonly failure: string | undefined;
  readonly detail: CatalogDetail | undefined;
  readonly asked: readonly Asked[];
  /** As the fleet sees it: with its exported resources alone, unless `isWhole`. */
  readonly catalog: CompactCatalog | undefined;
  readonly isWhole: boolean;
  /** Those that `catalog` may hold. */
  readonly secrets: readonly string[];
}

export interface Recalled {
  readonly record: CompileRecord;
  readonly reading: Reading;
  packedCatalog(): Buffer | undefined;
}

/** One side's files and fleet. */
export interface World {
  readonly inputs: Inputs;
  answer(question: Question): string;
}

interface Way {
  readonly chunks: readonly string[];
  readonly own: readonly Read[];
  /** Digests of the states in which this way gave a catalog, where it asks no question. The latest comes first. */
  readonly successes: readonly string[];
  readonly questions: readonly Question[];
}

const WAYS_KEPT = 8;
const RECENT_KEPT = 64;
/** Reads are kept in chunks of about this many, cut where the path alone says, so that nodes share most of them. */
const CHUNK_SIZE = 64;

export class Records {
  readonly vault: Vault;
  private readonly catalogs: Vault;
  private readonly chunks = new Map<string, readonly Read[] | undefined>();
  /** The second side's fleet shares the catalogs that the first side's still holds. */
  private readonly held = new Map<string, { rest: CompileRecord; catalog: WeakRef<CompactCatalog> }>();
  private readonly recent = new Map<string, unknown>();

  constructor({ records, catalogs }: Stores) {
    this.vault = new Vault(records);
    this.catalogs = new Vault(catalogs);
  }

  /** `key` stands for pupc's build, the options and the node. */
  recall(key: string, world: World, isWhole = false): Recalled | undefined {
    for (const way of this.open<Way[]>(key) ?? []) {
      const reading = this.readingOf(way);
      const state = reading && stateOf(key, way, world.inputs.digestOf(reading), (question) => world.answer(question));
      const record = state && this.openRecord(`${state} ${isWhole}`);
      if (record) return { record, reading, packedCatalog: () => this.catalogs.openBytes(`${state} catalog`) };
    }
    return undefined;
  }

  /** What the node reads, where it is known to compile from these inputs and to ask nothing. That takes no record. */
  soundReading(key: string, inputs: Inputs): Reading | undefined {
    for (const way of this.open<Way[]>(key) ?? []) {
      const reading = way.successes.length > 0 ? this.readingOf(way) : undefined;
      if (reading && way.successes.includes(successOf(key, way, inputs.digestOf(reading)))) return reading;
    }
    return undefined;
  }

  keep(
    { key, node }: { key: string; node: { name: string } },
    inputs: Inputs,
    reads: readonly Read[],
    records: readonly CompileRecord[],
    packedCatalog: Buffer | undefined,
  ): void {
    const { asked, digest } = records[0];
    const host = `/${node.name.split('.')[0]}`;
    const way: Way = {
      chunks: chunksOf(reads.filter((read) => !read.includes(host))).map((chunk) => this.keepChunk(chunk)),
      own: reads.filter((read) => read.includes(host)),
      successes: [],
      questions: asked.map(({ question }) => question),
    };
    const files = inputs.digestOf(this.readingOf(way) as Reading);
    const state = stateOf(key, way, files, (_, index) => asked[index].digest) as string;
    if (packedCatalog) this.catalogs.sealBytes(`${state} catalog`, packedCatalog);
    for (const record of records) this.sealRecord(`${state} ${record.isWhole}`, record);
    const identityOf = (one: Way): string => JSON.stringify({ ...one, successes: undefined });
    const known = this.open<Way[]>(key) ?? [];
    const same = known.find((other) => identityOf(other) === identityOf(way));
    const success = digest && asked.length === 0 ? [successOf(key, way, files)] : [];
    const successes = [...new Set([...success, ...(same?.successes ?? [])])].slice(0, WAYS_KEPT);
    this.seal(key, [{ ...way, successes }, ...known.filter((other) => other !== same)].slice(0, WAYS_KEPT));
  }

  /** Undefined where one of its chunks is lost. */
  private readingOf(way: Way): Reading | undefined {
    const chunks = way.chunks.map((id) => this.chunk(id));
    return chunks.every((chunk) => chunk !== undefined) ? { chunks, own: way.own } : undefined;
  }

  private chunk(id: string): readonly Read[] | undefined {
    const reads = this.chunks.get(id) ?? this.vault.open<Read[]>(id);
    this.chunks.set(id, reads);
    return reads;
  }

  private keepChunk(reads: readonly Read[]): string {
    const id = digestOf(reads.join('\0'));
    if (!this.chunk(id)) {
      this.vault.seal(id, reads);
      this.chunks.set(id, reads);
    }
    return id;
  }

  /** A line of JSON, and then the catalog's bytes as they are. */
  private sealRecord(secret: string, { catalog, ...record }: CompileRecord): void {
    const line = JSON.stringify({ ...record, catalog: catalog && { ...catalog, bytes: undefined } });
    const bytes = Buffer.concat([Buffer.from(`${line}\n`), catalog?.bytes ?? new Uint8Array()]);
    this.vault.sealBytes(secret, bytes, { compress: !record.isWhole });
  }

  private openRecord(secret: string): CompileRecord | undefined {
    const held = this.held.get(secret);
    const catalog = held?.catalog.deref();
    if (held && catalog) return { ...held.rest, catalog };
    const bytes = this.vault.openBytes(secret);
    if (!bytes) return undefined;
    const end = bytes.indexOf('\n');
    const rest: CompileRecord = JSON.parse(bytes.toString('utf8', 0, end));
    const record = { ...rest, catalog: rest.catalog && { ...rest.catalog, bytes: bytes.subarray(end + 1) } };
    if (record.catalog)
      this.held.set(secret, { rest: { ...rest, catalog: undefined }, catalog: new WeakRef(record.catalog) });
    return record;
  }

  private seal(secret: string, data: unknown): void {
    this.vault.seal(secret, data);
    this.recent.delete(secret);
  }

  /** The second side mostly asks for what the first has just opened. */
  private open<T>(secret: string): T | undefined {
    const data = this.recent.get(secret) ?? this.vault.open(secret);
    if (this.recent.size >= RECENT_KEPT) this.recent.clear();
    this.recent.set(secret, data);
    return data as T | undefined;
  }
}

/** Undefined where a question has no answer now. */
function stateOf(
  key: string,
  { chunks, own, questions }: Way,
  files: string,
  answer: (question: Question, index: number) => string,
): string | undefined {
  try {
    return digestOf(key, files, JSON.stringify([chunks, own, questions]), ...questions.map(answer));
  } catch (thrown) {
    if (thrown instanceof PupcError) return undefined;
    throw thrown;
  }
}

function successOf(key: string, way: Way, files: string): string {
  return digestOf('success', key, files, way.chunks.join(), way.own.join('\0'));
}

function chunksOf(reads: readonly Read[]): Read[][] {
  const chunks: Read[][] = [[]];
  for (const read of reads) {
    if ((quickHash(read) >>> 16) % CHUNK_SIZE === 0) chunks.push([]);
    chunks[chunks.length - 1].push(read);
  }
  return chunks;
}

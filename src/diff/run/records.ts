// The cache of what each compile read and gave.
//
// A node's index lists a few ways in which it has compiled: the paths read and the questions asked. A record is found
// by a digest of what those give now, and is encrypted under another. Only someone who has all of a compile's inputs,
// the eyaml key among them, can open it, so the cache gives no secret away and a damaged file is a miss.

import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { digestText } from '../../base/digest.js';
import { PupcError } from '../../base/errors.js';
import type { Asked, Question, StoredCatalog } from '../../inventory/index.js';
import type { CatalogDetail } from '../report.js';
import { digestOf, type Inputs, type Read } from './inputs.js';

export interface Store {
  read(name: string): Uint8Array | undefined;
  write(name: string, bytes: Uint8Array): unknown;
}

export interface CompileRecord {
  /** Of all in the catalog that a diff compares. Undefined where the compile failed. */
  readonly digest: string | undefined;
  readonly failure: string | undefined;
  readonly detail: CatalogDetail | undefined;
  readonly asked: readonly Asked[];
  /** As the fleet sees it: with its exported resources alone, unless `isWhole`. */
  readonly catalog: StoredCatalog | undefined;
  readonly isWhole: boolean;
  /** Those that `catalog` may hold. */
  readonly secrets: readonly string[];
}

/** One side's files and fleet. */
export interface World {
  readonly inputs: Inputs;
  answer(question: Question): string;
}

interface Way {
  readonly chunks: readonly string[];
  /** The reads that bear the node's name, which would make each chunk that held them the node's own. */
  readonly own: readonly Read[];
  /** Digests of the states in which this way gave a catalog, where it asks no question. The latest comes first. */
  readonly successes: readonly string[];
  readonly questions: readonly Question[];
}

const WAYS_KEPT = 8;
const RECENT_KEPT = 32;
const LARGEST_UNPACKED = 4096;
/** Reads are kept in chunks of about this many, cut where the path alone says, so that nodes share most of them. */
const CHUNK_SIZE = 64;
const [NONCE_SIZE, TAG_SIZE] = [12, 16];

export class Records {
  private readonly chunks = new Map<string, readonly Read[] | undefined>();
  private readonly recent = new Map<string, unknown>();
  private readonly chunkStates = new WeakMap<Inputs, Map<string, string | undefined>>();

  constructor(private readonly store: Store) {}

  /** `key` stands for pupc's build, the options and the node. */
  recall(key: string, world: World, isWhole = false): CompileRecord | undefined {
    for (const way of this.open<Way[]>(key) ?? []) {
      const state = this.stateOf(key, way, world.inputs, (question) => world.answer(question));
      const record = state && this.open<CompileRecord>(`${state} ${isWhole}`);
      if (record) return record;
    }
    return undefined;
  }

  /** True where the node is known to compile, from the very same inputs on both sides. That takes no record. */
  isSoundAndAlike(key: string, one: Inputs, other: Inputs): boolean {
    return (this.open<Way[]>(key) ?? []).some((way) => {
      const files = way.successes.length > 0 ? this.filesOf(way, one) : undefined;
      return files !== undefined && files === this.filesOf(way, other) && way.successes.includes(successOf(key, files));
    });
  }

  keep(
    { key, node }: { key: string; node: { name: string } },
    inputs: Inputs,
    reads: readonly Read[],
    records: readonly CompileRecord[],
  ): void {
    const { asked, digest } = records[0];
    const host = `/${node.name.split('.')[0]}`;
    const way: Way = {
      chunks: chunksOf(reads.filter((read) => !read.includes(host))).map((chunk) => this.keepChunk(chunk)),
      own: reads.filter((read) => read.includes(host)),
      successes: [],
      questions: asked.map(({ question }) => question),
    };
    const state = this.stateOf(key, way, inputs, (_, index) => asked[index].digest);
    if (state === undefined) return;
    for (const record of records) this.seal(`${state} ${record.isWhole}`, record);
    const identityOf = (one: Way): string => JSON.stringify({ ...one, successes: undefined });
    const known = this.open<Way[]>(key) ?? [];
    const same = known.find((other) => identityOf(other) === identityOf(way));
    const success = digest && asked.length === 0 ? [successOf(key, this.filesOf(way, inputs) as string)] : [];
    const successes = [...new Set([...success, ...(same?.successes ?? [])])].slice(0, WAYS_KEPT);
    this.seal(key, [{ ...way, successes }, ...known.filter((other) => other !== same)].slice(0, WAYS_KEPT));
  }

  private stateOf(
    key: string,
    way: Way,
    inputs: Inputs,
    answer: (question: Question, index: number) => string,
  ): string | undefined {
    const files = this.filesOf(way, inputs);
    if (files === undefined) return undefined;
    try {
      return digestOf(key, files, JSON.stringify(way.questions), ...way.questions.map(answer));
    } catch (thrown) {
      if (thrown instanceof PupcError) return undefined;
      throw thrown;
    }
  }

  /** What the way's reads give now. Undefined where one of its chunks is lost. */
  private filesOf({ chunks, own }: Way, inputs: Inputs): string | undefined {
    const states = this.chunkStates.get(inputs) ?? new Map<string, string | undefined>();
    this.chunkStates.set(inputs, states);
    const parts = chunks.map((id) => {
      const reads = states.has(id) ? undefined : this.chunk(id);
      if (reads) states.set(id, digestOf(id, reads.map((read) => inputs.stateOf(read)).join('\0')));
      return states.get(id);
    });
    if (parts.includes(undefined)) return undefined;
    return `${parts.join()}${own.map((read) => `\0${read}\0${inputs.stateOf(read)}`).join('')}`;
  }

  private chunk(id: string): readonly Read[] | undefined {
    if (!this.chunks.has(id)) this.chunks.set(id, this.open<Read[]>(id));
    return this.chunks.get(id);
  }

  private keepChunk(reads: readonly Read[]): string {
    const id = digestOf(reads.join('\0'));
    if (!this.chunk(id)) this.seal(id, reads);
    this.chunks.set(id, reads);
    return id;
  }

  private seal(secret: string, data: unknown): void {
    const { name, key } = lockOf(secret);
    const json = Buffer.from(JSON.stringify(data));
    const isPacked = json.length > LARGEST_UNPACKED;
    const nonce = randomBytes(NONCE_SIZE);
    const cipher = createCipheriv('aes-256-gcm', key, nonce);
    const plain = [Buffer.of(Number(isPacked)), isPacked ? deflateRawSync(json, { level: 1 }) : json];
    const body = [cipher.update(Buffer.concat(plain)), cipher.final()];
    this.store.write(name, Buffer.concat([nonce, cipher.getAuthTag(), ...body]));
    this.recent.delete(secret);
  }

  /** The second side mostly asks for what the first has just opened. */
  private open<T>(secret: string): T | undefined {
    const data = this.recent.get(secret) ?? this.unseal(secret);
    if (this.recent.size >= RECENT_KEPT) this.recent.clear();
    this.recent.set(secret, data);
    return data as T | undefined;
  }

  private unseal(secret: string): unknown {
    const { name, key } = lockOf(secret);
    const bytes = this.store.read(name);
    if (!bytes) return undefined;
    try {
      const decipher = createDecipheriv('aes-256-gcm', key, bytes.subarray(0, NONCE_SIZE), { authTagLength: TAG_SIZE });
      decipher.setAuthTag(bytes.subarray(NONCE_SIZE, NONCE_SIZE + TAG_SIZE));
      const plain = decipher.update(bytes.subarray(NONCE_SIZE + TAG_SIZE));
      decipher.final();
      return JSON.parse(String(plain[0] ? inflateRawSync(plain.subarray(1)) : plain.subarray(1)));
    } catch {
      return undefined;
    }
  }
}

function successOf(key: string, files: string): string {
  return digestOf('success', key, files);
}

/** Neither half of the digest tells anything of the other. */
function lockOf(secret: string): { name: string; key: Buffer } {
  const digest = digestText('sha512', secret);
  return { name: digest.slice(0, 40), key: Buffer.from(digest.slice(64), 'hex') };
}

function chunksOf(reads: readonly Read[]): Read[][] {
  const chunks: Read[][] = [[]];
  for (const read of reads) {
    let hash = 0;
    for (let at = 0; at < read.length; at++) hash = Math.imul(hash ^ read.charCodeAt(at), 0x01000193);
    if ((hash >>> 16) % CHUNK_SIZE === 0) chunks.push([]);
    chunks[chunks.length - 1].push(read);
  }
  return chunks;
}

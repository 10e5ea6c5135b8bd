import { textFromBytes } from './bytes.js';
import { ChangedPaths } from './changed-paths.js';
import type { FileKind, Files } from './files.js';
import { DEFAULT_LIMITS, type Limits, limitExceeded } from './limits.js';
import { type FileParser, ParseCache } from './parse-cache.js';
import { basename, dirname, joinPath } from './paths.js';
import { NULL_DEVICE, type Resolved, Sandbox, type SandboxOptions } from './sandbox.js';
import type { SavedForm, SavedParses } from './saved-parses.js';
import { Source } from './source.js';
import { entryOf } from './tables.js';
import { Read, type ReadKind, Trace } from './trace.js';

export interface FileStoreOptions extends SandboxOptions {
  readonly parseCache?: ParseCache | undefined;
  readonly savedParses?: SavedParses | undefined;
  readonly limits?: Limits | undefined;
}

/** A result of `FileStore.remember`, with the reads that it rests on. */
export interface Remembered<T> {
  readonly value: T;
  readonly trace: Trace;
}

interface Entry extends Resolved {
  mayBeLink: boolean;
  /** Only once it has been asked for. */
  real: string | undefined;
  listing: readonly string[] | undefined;
  text: string | undefined;
  parsed: Map<FileParser<unknown>, unknown> | undefined;
  readonly reads: Record<ReadKind, Read | undefined>;
}

/**
 * The compiler's view of files: inside the sandbox, read once, and with every question,
 * cached or not, added to the trace of the work that asked. It outlives a compile.
 */
export class FileStore implements Files {
  /** Told of each path that the sandbox said does not exist. Set for the length of one compile. */
  onOutside: ((path: string) => void) | undefined = undefined;
  private readonly entries = new Map<string, Entry>();
  private readonly sandbox: Sandbox;
  private readonly parseCache: ParseCache;
  private readonly savedParses: SavedParses | undefined;
  /** That of the innermost `track` under way. */
  private trace: Trace | undefined = undefined;
  /** Counts the calls of `forget`. */
  revision = 0;
  private lastRead: Entry | undefined = undefined;
  readonly limits: Limits;

  constructor(
    private readonly files: Files,
    options: FileStoreOptions = {},
  ) {
    this.sandbox = new Sandbox(files, options);
    this.parseCache = options.parseCache ?? new ParseCache();
    this.savedParses = options.savedParses;
    this.limits = options.limits ?? DEFAULT_LIMITS;
  }

  /** A path outside the sandbox does not exist. Call `assertReadable` first where that answer would mislead. */
  kind(path: string): FileKind | undefined {
    const entry = this.entry(path);
    this.noteRead('kind', path, entry);
    if (!entry.allowed) this.onOutside?.(path);
    return entry.kind;
  }

  isReadable(path: string): boolean {
    const entry = this.entry(path);
    this.noteRead('access', path, entry);
    return entry.allowed;
  }

  assertReadable(path: string): void {
    if (!this.isReadable(path)) throw this.sandbox.refusal(path);
  }

  read(path: string): Uint8Array | undefined {
    const entry = this.open(path, 'content');
    if (entry.kind !== 'file') return undefined;
    const bytes = entry.actual === NULL_DEVICE ? new Uint8Array() : this.files.read(entry.actual);
    if (bytes && bytes.length > this.limits.fileSize) {
      throw limitExceeded(this.limits, 'fileSize', `${path} has too many bytes`);
    }
    return bytes;
  }

  readText(path: string): string | undefined {
    const entry = this.open(path, 'content');
    if (entry.text === undefined) {
      const bytes = this.read(path);
      entry.text = bytes && textFromBytes(bytes);
    }
    this.lastRead = entry;
    return entry.text;
  }

  /** The parser's result for a file, made once. Undefined where there is no such file. */
  parsed<T>(parser: FileParser<T>, path: string): T | undefined {
    const text = this.readText(path);
    if (text === undefined) return undefined;
    const entry = this.entry(path);
    entry.parsed ??= new Map();
    if (!entry.parsed.has(parser))
      entry.parsed.set(parser, this.parseCache.parse(parser, path, text, this.limits, this.savedParses));
    return entry.parsed.get(parser) as T;
  }

  /** For code that reads a file and then parses the text. Other text may hold a decrypted secret, and is never saved. */
  parsedText<T>(form: SavedForm<T>, text: string, parse: () => T): T {
    const { savedParses, lastRead } = this;
    if (!savedParses || lastRead?.text !== text) return parse();
    return savedParses.parsed(form, new Source(lastRead.actual, text, this.limits), parse);
  }

  list(path: string): readonly string[] | undefined {
    const entry = this.open(path, 'listing');
    if (entry.kind === 'directory') entry.listing ??= this.files.list(entry.actual);
    return entry.listing;
  }

  realPath(path: string): string | undefined {
    if (!this.kind(path)) return undefined;
    const entry = this.entry(path);
    entry.real ??= this.files.realPath(entry.actual);
    return entry.real;
  }

  linkTarget(path: string): string | undefined {
    this.open(dirname(path), 'kind');
    this.noteRead('content', path, this.entry(path));
    return this.files.linkTarget(this.entry(path).actual);
  }

  mode(path: string): number | undefined {
    return this.files.mode(this.open(path, 'content').actual);
  }

  /** Adds all that the work reads to `trace`, even where it throws. Any work around it is seen to read the same. */
  track<T>(trace: Trace, work: () => T): T {
    const outer = this.trace;
    this.trace = trace;
    try {
      return work();
    } finally {
      this.trace = outer;
      outer?.add(trace);
    }
  }

  /** For reads that are no part of the work under way. */
  aside<T>(work: () => T): T {
    const { trace, onOutside } = this;
    this.trace = this.onOutside = undefined;
    try {
      return work();
    } finally {
      this.trace = trace;
      this.onOutside = onOutside;
    }
  }

  /** What a trace holds for this question. */
  readOf(kind: ReadKind, path: string, { reads, allowed }: Entry = this.entry(path)): Read {
    reads[kind] ??= new Read(kind, path, !allowed && kind === 'kind');
    return reads[kind];
  }

  /** Whether a result with this trace may be used again. If so, the work under way is seen to read all that it read. */
  reuse(trace: Trace): boolean {
    if (!trace.holdsAt(this.revision)) return false;
    this.trace?.add(trace);
    if (trace.isOutside) for (const read of trace.reads()) if (read.isOutside) this.onOutside?.(read.path);
    return true;
  }

  /** Caches anything worked out from files, for as long as they stay the same. */
  remember<K, T>(table: Map<K, Remembered<T>>, key: K, compute: () => T): T {
    const known = table.get(key);
    if (known && this.reuse(known.trace)) return known.value;
    const trace = new Trace();
    const value = this.track(trace, compute);
    table.set(key, { value, trace });
    return value;
  }

  /**
   * Takes note that paths of the underlying tree were written, made or removed. What was read of them, by any name, is
   * dropped, and no trace that holds such a read is reused. Call it between compiles.
   */
  forget(paths: readonly string[]): void {
    this.revision++;
    this.sandbox.forget();
    const located = new Map<string, string>();
    const inRealFolder = (path: string): string =>
      path === dirname(path) ? path : joinPath(locate(dirname(path)), basename(path));
    const locate = (path: string): string =>
      entryOf(located, path, () => this.files.realPath(path) ?? inRealFolder(path));
    const changed = new ChangedPaths([...paths, ...paths.map(inRealFolder)]);
    for (const [path, entry] of this.entries) {
      const { actual, allowed, mayBeLink } = entry;
      if (!allowed && !mayBeLink) continue;
      const places = [actual, inRealFolder(actual), ...(mayBeLink ? [locate(actual)] : [])];
      // A link whose target is gone no longer says where it led.
      if (mayBeLink || places.some((place) => changed.touches(place)))
        this.recheck(
          path,
          entry,
          places.some((place) => changed.covers(place)),
        );
    }
  }

  private noteRead(kind: ReadKind, path: string, entry: Entry): void {
    const read = this.readOf(kind, path, entry);
    this.trace?.add(read);
  }

  private open(path: string, purpose: ReadKind): Entry {
    const entry = this.entry(path);
    if (!entry.allowed) this.assertReadable(path);
    this.noteRead(purpose, path, entry);
    return entry;
  }

  private entry(path: string): Entry {
    let entry = this.entries.get(path);
    if (!entry) {
      const { actual, allowed, kind, mayBeLink } = this.sandbox.resolve(path);
      const reads = { access: undefined, kind: undefined, content: undefined, listing: undefined };
      entry = {
        actual,
        allowed,
        kind,
        mayBeLink,
        real: undefined,
        listing: undefined,
        text: undefined,
        parsed: undefined,
        reads,
      };
      this.entries.set(path, entry);
    }
    return entry;
  }

  private recheck(path: string, entry: Entry, wasWritten: boolean): void {
    const { actual, real, listing, reads } = entry;
    const { allowed, kind, mayBeLink } = this.sandbox.resolve(path);
    const isAnother =
      allowed !== entry.allowed || kind !== entry.kind || (real && real !== this.files.realPath(actual));
    const drop = (read: ReadKind): void => {
      if (reads[read]) reads[read].isStale = true;
      reads[read] = undefined;
    };
    entry.mayBeLink = mayBeLink;
    if (isAnother || wasWritten) {
      drop('content');
      entry.text = entry.parsed = undefined;
    }
    if (isAnother || (listing && listing.join('/') !== this.files.list(actual)?.join('/'))) {
      drop('listing');
      entry.listing = undefined;
    }
    if (!isAnother) return;
    drop('access');
    drop('kind');
    this.entries.delete(path);
  }
}

import { textFromBytes } from './bytes.js';
import { PupcError } from './errors.js';
import type { FileKind, Files } from './files.js';
import { DEFAULT_LIMITS, type Limits, limitExceeded } from './limits.js';
import { type FileParser, ParseCache } from './parse-cache.js';
import { dirname, isWithin, joinPath, resolvePath } from './paths.js';
import type { SavedForm, SavedParses } from './saved-parses.js';
import { Source } from './source.js';
import { entryOf } from './tables.js';
import { Read, type ReadKind, Trace } from './trace.js';

export interface FileStoreOptions {
  /** The folders and files that may be read. Without them, everything may. */
  readonly roots?: readonly string[] | undefined;
  /** Pairs of an absolute path that the code names and the path that stands for it here. */
  readonly pathMap?: readonly (readonly [from: string, to: string])[] | undefined;
  readonly parseCache?: ParseCache | undefined;
  readonly savedParses?: SavedParses | undefined;
  readonly limits?: Limits | undefined;
}

/** A result of `FileStore.remember`, with the reads that it rests on. */
export interface Remembered<T> {
  readonly value: T;
  readonly trace: Trace;
}

interface Entry {
  /** The path in the underlying tree. */
  readonly actual: string;
  readonly allowed: boolean;
  readonly kind: FileKind | undefined;
  listing: readonly string[] | undefined;
  text: string | undefined;
  parsed: Map<FileParser<unknown>, unknown> | undefined;
  readonly reads: Record<ReadKind, Read | undefined>;
}

const NULL_DEVICE = '/dev/null';

/**
 * The compiler's view of files: inside the sandbox, read once, and with every question,
 * cached or not, added to the trace of the work that asked. It outlives a compile.
 */
export class FileStore implements Files {
  /** Told of each path that the sandbox said does not exist. Set for the length of one compile. */
  onOutside: ((path: string) => void) | undefined = undefined;
  private readonly entries = new Map<string, Entry>();
  private readonly foldersHeld = new Map<string, boolean>();
  private readonly roots: readonly string[] | undefined;
  private readonly pathMap: readonly (readonly [string, string])[];
  private readonly parseCache: ParseCache;
  private readonly savedParses: SavedParses | undefined;
  /** That of the innermost `track` under way. */
  private trace: Trace | undefined = undefined;
  private revision = 0;
  private lastRead: Entry | undefined = undefined;
  readonly limits: Limits;

  constructor(
    private readonly files: Files,
    options: FileStoreOptions = {},
  ) {
    this.roots = options.roots?.flatMap((root) => [root, files.realPath(root) ?? root]);
    this.pathMap = [...(options.pathMap ?? [])].sort((a, b) => b[0].length - a[0].length);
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
    return this.entry(path).allowed;
  }

  assertReadable(path: string): void {
    if (this.isReadable(path)) return;
    const link = this.linkOut(path);
    if (link) {
      throw new PupcError(`${link.path} is a link to ${link.target}, outside the folders that pupc may read`, {
        kind: 'sandbox',
        hint: `To follow the link, pass --allow-read ${link.target}`,
      });
    }
    throw new PupcError(`${path} is outside the folders that pupc may read`, {
      kind: 'sandbox',
      hint: 'Allow its folder with --allow-read DIR, or point it at another with --path-map FROM=TO.',
    });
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
    return this.kind(path) && this.files.realPath(this.entry(path).actual);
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

  private noteRead(kind: ReadKind, path: string, { reads, allowed }: Entry): void {
    reads[kind] ??= new Read(kind, path, !allowed && kind === 'kind');
    this.trace?.add(reads[kind]);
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
      const isHeld = this.files.holds?.(joinPath(path));
      const actual = isHeld ? joinPath(path) : this.mapped(joinPath(path));
      const plain = isHeld ? this.files.kind(actual) : actual === NULL_DEVICE ? 'file' : this.plainKind(actual);
      const allowed = plain !== 'other' || this.allows(actual);
      const kind = plain !== 'other' ? plain : allowed ? this.files.kind(actual) : undefined;
      const reads = { kind: undefined, content: undefined, listing: undefined };
      entry = { actual, allowed, kind, listing: undefined, text: undefined, parsed: undefined, reads };
      this.entries.set(path, entry);
    }
    return entry;
  }

  /** The kind of a path that is plainly inside the sandbox: it is absent, or it is no link and its folder is inside. */
  private plainKind(path: string): FileKind | 'other' | undefined {
    if (!('ownKind' in this.files) || !this.isNamedInside(path)) return 'other';
    const kind = this.files.ownKind?.(path);
    return kind === undefined || this.holdsFolder(dirname(path)) ? kind : 'other';
  }

  private holdsFolder(folder: string): boolean {
    return entryOf(
      this.foldersHeld,
      folder,
      () => (folder !== dirname(folder) && this.plainKind(folder) === 'directory') || this.allows(folder),
    );
  }

  private isNamedInside(path: string): boolean {
    return !this.roots || (!path.includes('\0') && this.roots.some((root) => isWithin(root, path)));
  }

  /** The outermost link on the way to a path by which it leaves the sandbox. */
  private linkOut(path: string): { path: string; target: string } | undefined {
    let link = this.entry(path).actual;
    if (link.includes('\0') || !this.roots?.some((root) => isWithin(root, link))) return undefined;
    while (link !== dirname(link) && !this.allows(dirname(link))) link = dirname(link);
    const target = this.files.linkTarget(link);
    return target === undefined ? undefined : { path: link, target: resolvePath(dirname(link), target) };
  }

  private mapped(path: string): string {
    const pair = this.pathMap.find(([from]) => isWithin(from, path));
    return pair ? joinPath(pair[1], path.slice(pair[0].length)) : path;
  }

  private allows(path: string): boolean {
    const { roots } = this;
    if (!roots) return true;
    if (!this.isNamedInside(path)) return false;
    const real = this.files.realPath(path);
    return real === undefined || roots.some((root) => isWithin(root, real));
  }
}

import { bytesFromText } from './bytes.js';
import { dirname } from './paths.js';

export type FileKind = 'file' | 'directory';

/** A read-only tree of files: the disk, a git commit, or memory. Paths are absolute, and links are followed. */
export interface Files {
  kind(path: string): FileKind | undefined;
  /** As `kind`, but a link is not followed. It spares the sandbox most calls of `realPath`, where those are slow. */
  ownKind?(path: string): FileKind | 'other' | undefined;
  /** True for a path that the code itself has made in memory, and may therefore read wherever it lies. */
  holds?(path: string): boolean;
  /** Undefined where there is no such file. An unreadable file is an error. */
  read(path: string): Uint8Array | undefined;
  /** The names in a folder, sorted. */
  list(path: string): readonly string[] | undefined;
  /** The path with every link resolved. */
  realPath(path: string): string | undefined;
  /** The target as written, where the path itself is a link. */
  linkTarget(path: string): string | undefined;
  /** Permission bits. */
  mode(path: string): number | undefined;
}

/** Files held in memory, laid over another tree or over nothing. */
export class MemoryFiles implements Files {
  private readonly contents = new Map<string, Uint8Array>();
  private readonly folders = new Map<string, Set<string>>();

  constructor(
    files: Readonly<Record<string, string | Uint8Array>> = {},
    private readonly below?: Files,
  ) {
    for (const [path, content] of Object.entries(files)) this.write(path, content);
  }

  write(path: string, content: string | Uint8Array): void {
    this.contents.set(path, typeof content === 'string' ? bytesFromText(content) : content);
    for (let child = path; dirname(child) !== child; child = dirname(child)) {
      const names = this.folders.get(dirname(child)) ?? new Set();
      this.folders.set(dirname(child), names.add(child.slice(child.lastIndexOf('/') + 1)));
    }
  }

  kind(path: string): FileKind | undefined {
    if (this.contents.has(path)) return 'file';
    return this.folders.has(path) ? 'directory' : this.below?.kind(path);
  }

  read(path: string): Uint8Array | undefined {
    return this.contents.get(path) ?? this.below?.read(path);
  }

  list(path: string): readonly string[] | undefined {
    const own = this.folders.get(path);
    const below = this.below?.list(path);
    return own ? [...new Set([...own, ...(below ?? [])])].sort() : below;
  }

  realPath(path: string): string | undefined {
    if (this.contents.has(path)) return path;
    return this.below?.realPath(path) ?? (this.folders.has(path) ? path : undefined);
  }

  linkTarget(path: string): string | undefined {
    return this.contents.has(path) ? undefined : this.below?.linkTarget(path);
  }

  mode(path: string): number | undefined {
    if (this.contents.has(path)) return 0o644;
    return this.below?.mode(path) ?? (this.folders.has(path) ? 0o755 : undefined);
  }
}

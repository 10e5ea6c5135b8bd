import { PupcError } from './errors.js';
import type { FileKind, Files } from './files.js';
import { dirname, isWithin, joinPath, resolvePath } from './paths.js';
import { entryOf } from './tables.js';

export interface SandboxOptions {
  /** The folders and files that may be read. Without them, everything may. */
  readonly roots?: readonly string[] | undefined;
  /** Pairs of an absolute path that the code names and the path that stands for it here. */
  readonly pathMap?: readonly (readonly [from: string, to: string])[] | undefined;
}

/** What a path that the code names comes to. */
export interface Resolved {
  /** The path in the underlying tree. */
  readonly actual: string;
  readonly allowed: boolean;
  /** Undefined where it is absent, or not allowed. */
  readonly kind: FileKind | undefined;
  readonly mayBeLink: boolean;
}

export const NULL_DEVICE = '/dev/null';

/** Decides which paths the code may read, wherever their links lead. */
export class Sandbox {
  private readonly foldersHeld = new Map<string, boolean>();
  private readonly roots: readonly string[] | undefined;
  private readonly pathMap: readonly (readonly [string, string])[];

  constructor(
    private readonly files: Files,
    { roots, pathMap = [] }: SandboxOptions,
  ) {
    this.roots = roots?.flatMap((root) => [root, files.realPath(root) ?? root]);
    this.pathMap = [...pathMap].sort((a, b) => b[0].length - a[0].length);
  }

  resolve(path: string): Resolved {
    const isHeld = this.files.holds?.(joinPath(path));
    const actual = isHeld ? joinPath(path) : this.mapped(joinPath(path));
    const plain = isHeld ? this.files.kind(actual) : actual === NULL_DEVICE ? 'file' : this.plainKind(actual);
    if (plain !== 'other') return { actual, allowed: true, kind: plain, mayBeLink: false };
    const allowed = this.allows(actual);
    return {
      actual,
      allowed,
      kind: allowed ? this.files.kind(actual) : undefined,
      mayBeLink: this.isNamedInside(actual),
    };
  }

  /** Says why a path is not allowed, and what would allow it. */
  refusal(path: string): PupcError {
    const link = this.linkOut(this.resolve(path).actual);
    if (link) {
      return new PupcError(`${link.path} is a link to ${link.target}, outside the folders that pupc may read`, {
        kind: 'sandbox',
        hint: `To follow the link, pass --allow-read ${link.target}`,
      });
    }
    return new PupcError(`${path} is outside the folders that pupc may read`, {
      kind: 'sandbox',
      hint: 'Allow its folder with --allow-read DIR, or point it at another with --path-map FROM=TO.',
    });
  }

  /** For when a folder may have become a link. */
  forget(): void {
    this.foldersHeld.clear();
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
  private linkOut(actual: string): { path: string; target: string } | undefined {
    let link = actual;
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

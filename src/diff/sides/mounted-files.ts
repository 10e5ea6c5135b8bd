// A side's view of the disk: another tree where the working tree is. Both sides then compile at the same paths.
import type { FileKind, Files } from '../../base/files.js';
import { basename, dirname, isWithin, resolvePath } from '../../base/paths.js';

export type TreeEntry =
  { readonly kind: FileKind; readonly target?: undefined } | { readonly kind: 'link'; readonly target: string };

/** Files by absolute path. It is never asked about a path that goes through a link. */
export interface Tree {
  entry(path: string): TreeEntry | undefined;
  names(path: string): readonly string[];
  read(path: string): Uint8Array | undefined;
  mode(path: string): number | undefined;
}

export interface Mount {
  readonly root: string;
  readonly tree: Tree;
  /** Files and folders below the root that come from the disk, where the tree does not have them. */
  readonly shared: Iterable<string>;
}

export type Overlays = ReadonlyMap<string, Tree | undefined>;

const MOST_LINKS = 40;
const NOTHING: Tree = { entry: () => undefined, names: () => [], read: () => undefined, mode: () => undefined };

function memoized<T>(compute: (path: string) => T): (path: string) => T {
  const known = new Map<string, T>();
  return (path) => {
    if (!known.has(path)) known.set(path, compute(path));
    return known.get(path) as T;
  };
}

/** Gives each answer once and for all, so that an edit in mid-run cannot get into the cache under the old content. */
export function snapshotOf(files: Files): Tree {
  return {
    entry: memoized((path): TreeEntry | undefined => {
      const target = files.linkTarget(path);
      if (target !== undefined) return { kind: 'link', target };
      const kind = files.kind(path);
      return kind && { kind };
    }),
    names: memoized((path) => files.list(path) ?? []),
    read: memoized((path) => files.read(path)),
    mode: memoized((path) => files.mode(path)),
  };
}

/** A folder as if it were at another path. */
export function movedTree(disk: Tree, folder: string, root: string): Tree {
  const actual = (path: string): string => folder + path.slice(root.length);
  return {
    entry(path): TreeEntry | undefined {
      const entry = disk.entry(actual(path));
      if (entry?.kind !== 'link') return entry;
      const target = resolvePath(dirname(actual(path)), entry.target);
      return { kind: 'link', target: isWithin(folder, target) ? root + target.slice(folder.length) : target };
    },
    names: (path) => disk.names(actual(path)),
    read: (path) => disk.read(actual(path)),
    mode: (path) => disk.mode(actual(path)),
  };
}

export class MountedFiles implements Files {
  private readonly shared = new Set<string>();
  /** For each folder on the way to something shared or overlaid, the next step. */
  private readonly leadsTo = new Map<string, Set<string>>();
  private readonly resolved = new Map<string, string | undefined>();

  /** An overlay takes the place of all that is at its path. Without a tree, the path does not exist. */
  constructor(
    private readonly disk: Tree,
    private readonly mount?: Mount,
    private readonly overlays: Overlays = new Map(),
  ) {
    for (const path of mount?.shared ?? []) {
      if (!mount || !isWithin(mount.root, path) || mount.tree.entry(path)) continue;
      this.shared.add(path);
    }
    for (const path of [...this.shared, ...[...overlays].flatMap(([path, tree]) => (tree ? path : []))]) {
      for (let step = path; dirname(step) !== step; step = dirname(step))
        this.leadsTo.set(dirname(step), (this.leadsTo.get(dirname(step)) ?? new Set<string>()).add(basename(step)));
    }
  }

  kind(path: string): FileKind | undefined {
    const real = this.realPath(path);
    return real === undefined ? undefined : (this.entry(real)?.kind as FileKind);
  }

  read(path: string): Uint8Array | undefined {
    const real = this.realPath(path);
    return real !== undefined && this.kind(real) === 'file' ? this.treeOf(real).read(real) : undefined;
  }

  list(path: string): readonly string[] | undefined {
    const real = this.realPath(path);
    if (real === undefined || this.kind(real) !== 'directory') return undefined;
    const names = new Set([...this.treeOf(real).names(real), ...(this.leadsTo.get(real) ?? [])]);
    return [...names].filter((name) => this.treeOf(`${real}/${name}`) !== NOTHING).sort();
  }

  realPath(path: string): string | undefined {
    if (!this.resolved.has(path)) this.resolved.set(path, this.resolve(path, 0));
    return this.resolved.get(path);
  }

  linkTarget(path: string): string | undefined {
    const folder = this.realPath(dirname(path));
    return folder === undefined ? undefined : this.entry(resolvePath(folder, basename(path)))?.target;
  }

  mode(path: string): number | undefined {
    const real = this.realPath(path);
    return real === undefined ? undefined : (this.treeOf(real).mode(real) ?? 0o755);
  }

  /** True where the path is that of the working tree, rather than of a mounted tree. */
  isFromDisk(path: string): boolean {
    return this.treeOf(this.realPath(path) ?? path) === this.disk;
  }

  private resolve(path: string, links: number): string | undefined {
    const parent = dirname(path);
    if (parent === path || parent === '.') return path;
    const folder = links === 0 ? this.realPath(parent) : this.resolve(parent, links);
    if (folder === undefined || links > MOST_LINKS) return undefined;
    const own = resolvePath(folder, basename(path));
    const entry = this.entry(own);
    if (entry?.kind !== 'link') return entry && own;
    return this.resolve(resolvePath(folder, entry.target), links + 1);
  }

  private entry(path: string): TreeEntry | undefined {
    const tree = this.treeOf(path);
    return tree.entry(path) ?? (tree !== NOTHING && this.leadsTo.has(path) ? { kind: 'directory' } : undefined);
  }

  private treeOf(path: string): Tree {
    const { mount, disk, shared, overlays } = this;
    for (let step = path; overlays.size > 0 && dirname(step) !== step; step = dirname(step))
      if (overlays.has(step)) return overlays.get(step) ?? NOTHING;
    if (!mount || !isWithin(mount.root, path)) return disk;
    for (let step = path; step !== mount.root; step = dirname(step)) if (shared.has(step)) return disk;
    return mount.tree;
  }
}

/** Whether a file, or a folder with all that is below it, is the same in both. */
export function isSameIn(one: Files, other: Files, path: string, above: readonly string[] = []): boolean {
  const kind = one.kind(path);
  if (kind !== other.kind(path)) return false;
  if (kind === 'file') return Buffer.compare(one.read(path) as Uint8Array, other.read(path) as Uint8Array) === 0;
  const real = one.realPath(path);
  if (real === undefined || above.includes(real)) return true;
  const names = new Set([...(one.list(path) ?? []), ...(other.list(path) ?? [])]);
  return [...names].every((name) => name === '.git' || isSameIn(one, other, `${path}/${name}`, [...above, real]));
}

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
  /** Whether a file has the same content in another tree, where that is known without reading it. */
  hasSameContent?(path: string, other: Tree): boolean | undefined;
}

export interface Mount {
  readonly root: string;
  readonly tree: Tree;
  /** Files and folders below the root that come from the disk, where the tree does not have them. */
  readonly shared: Iterable<string>;
}

export type Overlays = ReadonlyMap<string, Tree | undefined>;

/** Where a path leads, once its links are followed. */
export interface Location {
  readonly real: string;
  readonly kind: FileKind;
  readonly tree: Tree;
  readonly isOverlaid: boolean;
}

const MOST_LINKS = 40;
const NOTHING: Tree = { entry: () => undefined, names: () => [], read: () => undefined, mode: () => undefined };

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
  /** The folders that hold the mount or an overlay. */
  private readonly aboveTrees = new Set<string>();
  private readonly located = new Map<string, Location | null>();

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
    for (const path of [...overlays.keys(), ...(mount ? [mount.root] : [])])
      for (let step = path; dirname(step) !== step; step = dirname(step)) this.aboveTrees.add(dirname(step));
    for (const path of [...this.shared, ...[...overlays].flatMap(([path, tree]) => (tree ? path : []))]) {
      for (let step = path; dirname(step) !== step; step = dirname(step))
        this.leadsTo.set(dirname(step), (this.leadsTo.get(dirname(step)) ?? new Set<string>()).add(basename(step)));
    }
  }

  kind(path: string): FileKind | undefined {
    return this.locate(path)?.kind;
  }

  read(path: string): Uint8Array | undefined {
    const found = this.locate(path);
    return found?.kind === 'file' ? found.tree.read(found.real) : undefined;
  }

  list(path: string): readonly string[] | undefined {
    const found = this.locate(path);
    if (found?.kind !== 'directory') return undefined;
    const { real, tree } = found;
    const names = [...new Set([...tree.names(real), ...(this.leadsTo.get(real) ?? [])])].sort();
    return this.overlays.size === 0 ? names : names.filter((name) => this.treeIn(found, `${real}/${name}`) !== NOTHING);
  }

  realPath(path: string): string | undefined {
    return this.locate(path)?.real;
  }

  linkTarget(path: string): string | undefined {
    const folder = this.locate(dirname(path));
    if (!folder) return undefined;
    const own = resolvePath(folder.real, basename(path));
    return this.treeIn(folder, own).entry(own)?.target;
  }

  mode(path: string): number | undefined {
    const found = this.locate(path);
    return found ? (found.tree.mode(found.real) ?? 0o755) : undefined;
  }

  /** True where the path is that of the working tree, rather than of a mounted tree. */
  isFromDisk(path: string): boolean {
    return (this.locate(path)?.tree ?? this.treeOfMissing(path)) === this.disk;
  }

  /** True where both views take a path, and all below it, from the disk. */
  sharesAllOf(path: string, other: MountedFiles): boolean {
    return [this, other].every(
      (files) =>
        files.locate(path)?.tree === files.disk && files.realPath(path) === path && !files.aboveTrees.has(path),
    );
  }

  /** The paths that were asked about, those of nothing included, with their links followed. */
  asked(): string[] {
    return Array.from(this.located, ([path, found]) => found?.real ?? path);
  }

  locate(path: string): Location | null {
    let found = this.located.get(path);
    if (found === undefined) {
      found = this.resolve(path, 0);
      this.located.set(path, found);
    }
    return found;
  }

  private resolve(path: string, links: number): Location | null {
    const parent = dirname(path);
    if (parent === path || parent === '.') {
      const tree = path === this.mount?.root ? this.mount.tree : this.disk;
      return { real: path, kind: tree.entry(path)?.kind === 'file' ? 'file' : 'directory', tree, isOverlaid: false };
    }
    const folder = links === 0 ? this.locate(parent) : this.resolve(parent, links);
    if (!folder || links > MOST_LINKS) return null;
    const name = basename(path);
    const real = resolvePath(folder.real, name);
    if (name === '.' || name === '..') return this.locate(real);
    const tree = this.treeIn(folder, real);
    const entry = tree.entry(real);
    if (entry?.kind === 'link') return this.resolve(resolvePath(folder.real, entry.target), links + 1);
    const kind = entry?.kind ?? (tree !== NOTHING && this.leadsTo.has(real) ? 'directory' : undefined);
    return kind ? { real, kind, tree, isOverlaid: folder.isOverlaid || this.overlays.has(real) } : null;
  }

  /** The tree that has the say about a name in a folder. */
  private treeIn(folder: Pick<Location, 'tree' | 'isOverlaid'>, path: string): Tree {
    const { mount, overlays } = this;
    if (overlays.has(path)) return overlays.get(path) ?? NOTHING;
    if (folder.isOverlaid) return folder.tree;
    if (path === mount?.root) return mount.tree;
    return this.shared.has(path) ? this.disk : folder.tree;
  }

  private treeOfMissing(path: string): Tree {
    const parent = dirname(path);
    if (parent === path) return path === this.mount?.root ? this.mount.tree : this.disk;
    const isOverlaid = [...this.overlays.keys()].some((overlay) => isWithin(overlay, parent));
    return this.treeIn({ tree: this.treeOfMissing(parent), isOverlaid }, path);
  }
}

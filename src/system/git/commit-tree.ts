// A commit's files, at the paths of the working tree.

import { bytesFromText, textFromBytes } from '../../base/bytes.js';
import { digestText } from '../../base/digest.js';
import { PupcError, unsupported } from '../../base/errors.js';
import { oncePer } from '../../base/once-per.js';
import { basename, dirname } from '../../base/paths.js';
import { appendTo, entryOf } from '../../base/tables.js';
import type { Tree, TreeEntry } from '../../diff/sides/mounted-files.js';
import type { GitObject } from '../git.js';
import { Checkout, FOLDER, LINK, PROGRAM, SUBMODULE } from './checkout.js';
import { type Blob, Conversion } from './conversion.js';

/** Starting git costs more than reading many blobs, so after this many it is asked for all that may follow. */
const SINGLE_READS = 4;
const LIKELY_READ = /\.(pp|epp|erb|rb|e?ya?ml|json)$/;

export class CommitTree implements Tree {
  private readonly objects: ReadonlyMap<string, GitObject>;
  private readonly conversion: Conversion;
  private readonly submoduleFolders = new Set<string>();
  private readonly submodules = new Map<string, CommitTree | undefined>();
  private readonly contents = new Map<string, Uint8Array>();
  private folders: Map<string, string[]> | undefined = undefined;
  private linkTargets: ReadonlyMap<string, Buffer> | undefined = undefined;
  private fetches = 0;

  constructor(
    private readonly checkout: Checkout,
    private readonly commit: string,
    private readonly disk: Tree,
  ) {
    const { repository } = checkout;
    this.objects = repository.objectsOf(commit).set(repository.root, { mode: FOLDER, id: commit });
    this.conversion = new Conversion(checkout, this.objects);
    for (const [path, { mode }] of this.objects) if (mode === SUBMODULE) this.submoduleFolders.add(path);
  }

  entry(path: string): TreeEntry | undefined {
    const object = this.objects.get(path);
    if (!object) return this.submoduleAround(path)?.entry(path);
    if (object.mode === LINK) return { kind: 'link', target: this.linkTarget(path, object.id) };
    return { kind: object.mode === FOLDER || object.mode === SUBMODULE ? 'directory' : 'file' };
  }

  names(path: string): readonly string[] {
    if (!this.folders) {
      this.folders = new Map();
      for (const child of this.objects.keys()) appendTo(this.folders, dirname(child), basename(child));
    }
    return this.folders.get(path) ?? this.submoduleAround(path)?.names(path) ?? [];
  }

  read(path: string): Uint8Array | undefined {
    const object = this.objects.get(path);
    if (!object) return this.submoduleAround(path)?.read(path);
    return entryOf(this.contents, path, () => this.fromDisk(path, object.id) ?? this.fromGit(path, object.id));
  }

  /** git keeps only whether a file is a program. The rest is the working tree's, so that it does not differ. */
  mode(path: string): number | undefined {
    const object = this.objects.get(path);
    if (!object) return this.submoduleAround(path)?.mode(path);
    const own = object.mode.startsWith('100') && object.mode !== PROGRAM ? 0o644 : 0o755;
    const onDisk = this.disk.mode(path);
    if (onDisk === undefined) return own;
    // With core.fileMode off, a clean file can have any mode.
    return (onDisk & 0o100) === (own & 0o100) || this.checkout.cleanObject(path)?.mode === object.mode ? onDisk : own;
  }

  hasSameContent(path: string, other: Tree): boolean | undefined {
    const own = this.holderOf(path);
    if (!own || own.conversion.differing.has(path)) return undefined;
    const theirs = other instanceof CommitTree ? other.holderOf(path) : undefined;
    if (theirs?.conversion.differing.has(path)) return undefined;
    const object = other === this.disk ? own.checkout.cleanObject(path) : theirs?.objects.get(path);
    return object && object.id === own.objects.get(path)?.id;
  }

  lacksFilter(path: string): boolean {
    return this.holderOf(path)?.conversion.lacksFilter(path) ?? false;
  }

  /** Files and folders that hold every difference from the working tree, and perhaps more. No file is read for it. */
  departures(): string[] {
    const { objects, checkout } = this;
    const { index, unclean, untracked } = checkout;
    const paths = [...unclean, ...untracked.others, ...this.conversion.differing];
    for (const path of index.keys()) if (!objects.has(path)) paths.push(path);
    for (const [path, { mode, id }] of objects) {
      const indexed = index.get(path);
      if (mode !== FOLDER && (indexed?.id !== id || indexed.mode !== mode)) paths.push(path);
    }
    return paths.concat([...this.submoduleFolders].flatMap((folder) => this.departuresOfSubmodule(folder)));
  }

  /** The submodules, at any depth, that were asked about and are empty since git has nothing of them. */
  emptySubmodules(): string[] {
    return [...this.submodules].flatMap(([folder, tree]) => tree?.emptySubmodules() ?? folder);
  }

  private departuresOfSubmodule(folder: string): string[] {
    const inner = this.checkout.submodule(folder);
    const id = this.objects.get(folder)?.id as string;
    return inner?.repository.resolve(id) ? (this.submoduleAround(folder) as CommitTree).departures() : [folder];
  }

  private holderOf(path: string): CommitTree | undefined {
    return this.objects.has(path) ? this : this.submoduleAround(path)?.holderOf(path);
  }

  private linkTarget(path: string, id: string): string {
    const { target } = this.disk.entry(path) ?? {};
    if (target !== undefined && hasId(bytesFromText(target), id)) return target;
    const links = (): string[] => [...this.objects.values()].flatMap((one) => (one.mode === LINK ? one.id : []));
    this.linkTargets ??= this.checkout.repository.blobs(links());
    const blob = this.linkTargets.get(id);
    if (!blob) throw unsupported(`git has no object ${id} for ${path}`);
    return textFromBytes(blob);
  }

  /** An untouched checkout of the same blob has been through git's filters already. */
  private fromDisk(path: string, id: string): Uint8Array | undefined {
    if (this.conversion.differing.has(path) || this.disk.entry(path)?.kind !== 'file') return undefined;
    const bytes = this.disk.read(path);
    return bytes && (hasId(bytes, id) || this.checkout.cleanObject(path)?.id === id) ? bytes : undefined;
  }

  private fromGit(path: string, id: string): Uint8Array {
    if (this.fetches++ === SINGLE_READS) this.fetchLikely();
    return this.contents.get(path) ?? this.conversion.contentsOf([[path, id]])[0];
  }

  private fetchLikely(): void {
    const { checkout, conversion } = this;
    const likely = [...this.objects].flatMap(([path, { mode, id }]): Blob[] => {
      const isOnDisk = checkout.cleanObject(path)?.id === id && !conversion.differing.has(path);
      return mode.startsWith('100') && !isOnDisk && !this.contents.has(path) && LIKELY_READ.test(path)
        ? [[path, id]]
        : [];
    });
    try {
      for (const [at, content] of conversion.contentsOf(likely).entries()) this.contents.set(likely[at][0], content);
    } catch (thrown) {
      // The file at fault may never be read. If it is, it fails by itself.
      if (!(thrown instanceof PupcError)) throw thrown;
    }
  }

  private submoduleAround(path: string): CommitTree | undefined {
    const { submoduleFolders } = this;
    if (submoduleFolders.size === 0) return undefined;
    let folder = path;
    while (!submoduleFolders.has(folder) && folder.length > this.checkout.repository.root.length)
      folder = dirname(folder);
    if (!submoduleFolders.has(folder)) return undefined;
    if (!this.submodules.has(folder)) this.submodules.set(folder, this.openSubmodule(folder));
    return this.submodules.get(folder);
  }

  /** One that is not checked out is an empty folder, as it is in the working tree, unless its commit differs. */
  private openSubmodule(folder: string): CommitTree | undefined {
    const { checkout, disk } = this;
    const { id } = this.objects.get(folder) as GitObject;
    const inner = checkout.submodule(folder);
    if (!inner && checkout.index.get(folder)?.id === id) return undefined;
    if (inner?.repository.resolve(id)) return new CommitTree(inner, id, disk);
    const kept = checkout.repository.keptSubmodule(this.commit, folder);
    if (kept?.resolve(id)) return new CommitTree(new Checkout(kept), id, disk);
    const hint = `Check out ${this.commit.slice(0, 10)} once and run git submodule update --init, or run git fetch in the submodule.`;
    throw unsupported(`The submodule ${folder} lacks the commit ${id}`, { hint });
  }
}

/** Both sides mostly ask about the very same bytes. */
const idsOf = oncePer((): Map<string, string> => new Map());

function hasId(bytes: Uint8Array, id: string): boolean {
  const algorithm = id.length === 40 ? 'sha1' : 'sha256';
  const ids = idsOf(bytes);
  if (!ids.has(algorithm))
    ids.set(algorithm, digestText(algorithm, Buffer.concat([Buffer.from(`blob ${bytes.length}\0`), bytes])));
  return ids.get(algorithm) === id;
}

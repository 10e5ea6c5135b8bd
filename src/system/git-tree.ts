// A commit's files, at the paths of the working tree.

import { digestText } from '../base/digest.js';
import { PupcError } from '../base/errors.js';
import { oncePer } from '../base/once-per.js';
import { basename, dirname } from '../base/paths.js';
import { appendTo } from '../base/tables.js';
import type { Tree, TreeEntry } from '../diff/sides/mounted-files.js';
import { type GitObject, GitRepository } from './git.js';

const [FOLDER, LINK, SUBMODULE, PROGRAM] = ['040000', '120000', '160000', '100755'];
/** Starting git costs more than reading many blobs, so after this many it is asked for all that may follow. */
const SINGLE_READS = 4;
const LIKELY_READ = /\.(pp|epp|erb|rb|e?ya?ml|json)$/;

export class CommitTree implements Tree {
  private readonly objects: ReadonlyMap<string, GitObject>;
  private readonly submodules = new Map<string, CommitTree | undefined>();
  private readonly contents = new Map<string, Uint8Array>();
  private readonly blobs = new Map<string, Buffer>();
  private folders: Map<string, string[]> | undefined = undefined;
  private index: ReadonlyMap<string, GitObject> | undefined = undefined;
  private unclean: ReadonlySet<string> | undefined = undefined;
  private fetches = 0;

  constructor(
    private readonly repository: GitRepository,
    commit: string,
    private readonly disk: Tree,
  ) {
    this.objects = repository.objectsOf(commit).set(repository.root, { mode: FOLDER, id: commit });
    for (const [path, { mode }] of this.objects) if (mode === SUBMODULE) this.submodules.set(path, undefined);
  }

  entry(path: string): TreeEntry | undefined {
    const object = this.objects.get(path);
    if (!object) return this.submoduleAround(path)?.entry(path);
    if (object.mode !== LINK)
      return { kind: object.mode === FOLDER || object.mode === SUBMODULE ? 'directory' : 'file' };
    const { target } = this.disk.entry(path) ?? {};
    const isAsOnDisk = target !== undefined && hasId(Buffer.from(target), object.id);
    return { kind: 'link', target: isAsOnDisk ? target : String(this.blob(path, object.id)) };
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
    const content = this.contents.get(path) ?? this.fromDisk(path, object.id) ?? this.blob(path, object.id);
    this.contents.set(path, content);
    return content;
  }

  /** git keeps only whether a file is a program. The rest is the working tree's, so that it does not differ. */
  mode(path: string): number | undefined {
    const object = this.objects.get(path);
    if (!object) return this.submoduleAround(path)?.mode(path);
    const own = object.mode.startsWith('100') && object.mode !== PROGRAM ? 0o644 : 0o755;
    const onDisk = this.disk.mode(path);
    return onDisk !== undefined && (onDisk & 0o100) === (own & 0o100) ? onDisk : own;
  }

  /** An untouched checkout of the same blob also has the work of git's filters: line ends, git-crypt, LFS. */
  private fromDisk(path: string, id: string): Uint8Array | undefined {
    const bytes = this.disk.entry(path)?.kind === 'file' ? this.disk.read(path) : undefined;
    if (!bytes || hasId(bytes, id)) return bytes;
    if (this.indexed(path) !== id) return undefined;
    this.unclean ??= this.repository.unclean();
    return this.unclean.has(path) ? undefined : bytes;
  }

  private indexed(path: string): string | undefined {
    this.index ??= this.repository.index();
    return this.index.get(path)?.id;
  }

  private blob(path: string, id: string): Buffer {
    if (!this.blobs.has(id)) {
      const others = this.fetches++ === SINGLE_READS ? [...this.objects] : [];
      const likely = others.filter(
        ([other, object]) => (object.mode === LINK || LIKELY_READ.test(other)) && this.indexed(other) !== object.id,
      );
      for (const found of this.repository.blobs([id, ...likely.map(([, object]) => object.id)]))
        this.blobs.set(...found);
    }
    const blob = this.blobs.get(id);
    if (!blob) throw new PupcError(`git has no object ${id} for ${path}`, { kind: 'input' });
    return blob;
  }

  /** One that is not checked out is an empty folder, as it is in the working tree, unless its commit differs. */
  private submoduleAround(path: string): CommitTree | undefined {
    if (this.submodules.size === 0) return undefined;
    let folder = path;
    while (!this.submodules.has(folder) && folder.length > this.repository.root.length) folder = dirname(folder);
    const object = this.submodules.has(folder) && this.objects.get(folder);
    if (!object || this.submodules.get(folder)) return this.submodules.get(folder);
    const inner = this.disk.entry(`${folder}/.git`) && GitRepository.around(folder);
    if (!inner && this.indexed(folder) === object.id) return undefined;
    if (!(inner instanceof GitRepository) || !inner.resolve(object.id)) {
      const hint = 'Run git submodule update --init, and git fetch in the submodule.';
      throw new PupcError(`The submodule ${folder} lacks the commit ${object.id}`, { kind: 'input', hint });
    }
    this.submodules.set(folder, new CommitTree(inner, object.id, this.disk));
    return this.submodules.get(folder);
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

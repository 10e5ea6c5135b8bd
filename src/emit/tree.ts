import { dirname, isWithin } from '../base/paths.js';
import type { CatalogResource } from '../catalog/catalog.js';
import type { FileView } from './emitter.js';
import { DIRECTORY_MODE, FILE_MODE } from './modes.js';
import { childPath, OWN_FOLDER, treePath } from './paths.js';
import { fail, Skip } from './skip.js';

const MOST_LINKS = 40;
const LONGEST_NAME = 255;
const LONGEST_PATH = 4095;
const SET_GROUP = 0o2000;
const FIRST_MODES = { file: FILE_MODE, directory: DIRECTORY_MODE, link: 0o777 } as const;

export class TreeNode implements FileView {
  mode: number;
  owner = 'root';
  group = 'root';
  target: string | undefined = undefined;
  data: string | Uint8Array = '';
  /** Those that made or changed it, in order. A folder that only holds something declared has none. */
  readonly resources = new Set<CatalogResource>();
  /** A real machine would have more in it: only the catalog's edits are here. */
  partial = false;
  redacted = false;
  readonly below: Map<string, TreeNode> | undefined;

  constructor(
    readonly path: string,
    readonly kind: FileView['kind'],
  ) {
    this.mode = FIRST_MODES[kind];
    this.below = kind === 'directory' ? new Map() : undefined;
  }

  content(): string | Uint8Array {
    return this.data;
  }

  children(): [string, TreeNode][] {
    return [...(this.below ?? [])];
  }
}

/** A machine's files, in memory. Links resolve as under chroot, so nothing lies below a link or above the root. */
export class Tree {
  readonly root = new TreeNode('/', 'directory');
  private readonly nodes = new Map([['/', this.root]]);

  /** Takes a resolved path. */
  get(path: string): TreeNode | undefined {
    return this.nodes.get(path);
  }

  all(): IterableIterator<TreeNode> {
    return this.nodes.values();
  }

  /** The path with no link among its folders. */
  resolve(written: string, followLast: boolean): string {
    const path = treePath(written);
    if (this.nodes.get(dirname(path))?.below && !(followLast && this.nodes.get(path)?.target)) return path;
    const ahead = path.split('/').reverse();
    let resolved = '/';
    let links = 0;
    for (let name = ahead.pop(); name !== undefined; name = ahead.pop()) {
      if (name === '' || name === '.') continue;
      const next = name === '..' ? dirname(resolved) : childPath(resolved, name);
      const target = followLast || ahead.length > 0 ? this.nodes.get(next)?.target : undefined;
      if (target === undefined) resolved = next;
      else {
        if (++links > MOST_LINKS) fail(`Too many levels of symbolic links in ${path}`);
        if (target.startsWith('/')) resolved = '/';
        ahead.push(...target.split('/').reverse());
      }
    }
    return resolved;
  }

  /** The node at a resolved path, made anew unless one of that kind is there. */
  put(path: string, kind: TreeNode['kind']): TreeNode {
    const existing = this.nodes.get(path);
    if (existing?.kind === kind) return existing;
    if (existing?.below) fail(`${path} is a directory`);
    if (isWithin(OWN_FOLDER, path.toLowerCase())) throw new Skip('unsupported', `${OWN_FOLDER} is pupc's own folder`);
    const name = path.slice(path.lastIndexOf('/') + 1);
    if (Buffer.byteLength(name) > LONGEST_NAME || Buffer.byteLength(path) > LONGEST_PATH) fail('File name too long');
    const parent = this.nodes.get(dirname(path)) ?? this.put(dirname(path), 'directory');
    if (!parent.below) fail(`Cannot create ${path}; ${parent.path} is not a directory`);
    const node = new TreeNode(path, kind);
    if (parent.mode & SET_GROUP) {
      node.group = parent.group;
      if (kind === 'directory') node.mode |= SET_GROUP;
    }
    parent.below.set(name, node);
    this.nodes.set(path, node);
    return node;
  }

  remove(path: string): void {
    const node = this.nodes.get(path);
    if (!node) return;
    if (node === this.root) fail('The root directory cannot be removed');
    for (const [, child] of node.children()) this.remove(child.path);
    this.nodes.delete(path);
    this.nodes.get(dirname(path))?.below?.delete(path.slice(path.lastIndexOf('/') + 1));
  }
}

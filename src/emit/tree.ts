import { textFromBytes } from '../base/bytes.js';
import { basename, dirname, isWithin } from '../base/paths.js';
import type { CatalogResource } from '../catalog/catalog.js';
import type { BaseFile } from './base.js';
import type { FileView } from './emitter.js';
import { DIRECTORY_MODE, FILE_MODE } from './modes.js';
import { childPath, OWN_FOLDER, treePath, WHITEOUT_PREFIX } from './paths.js';
import { fail, Skip } from './skip.js';

const MOST_LINKS = 40;
const LONGEST_NAME = 255;
const LONGEST_PATH = 4095;
const SET_GROUP = 0o2000;
const FIRST_MODES = { file: FILE_MODE, directory: DIRECTORY_MODE, link: 0o777 } as const;

export class TreeNode implements FileView {
  mode: number;
  owner: string;
  group: string;
  target: string | undefined;
  /** Undefined until something is written. */
  data: string | Uint8Array | undefined = undefined;
  /** Those that made or changed it, in order. A folder that only holds something declared has none. */
  readonly resources = new Set<CatalogResource>();
  /** A real machine would have more in it: only the catalog's edits are here. */
  partial = false;
  redacted = false;
  /** In a layer: what the base has at this path, and for a whiteout the path that it removes. */
  inBase: 'same' | 'other' | undefined = undefined;
  removes: string | undefined = undefined;
  private entries: Map<string, TreeNode> | undefined = undefined;
  private decoded: string | undefined = undefined;

  constructor(
    readonly path: string,
    readonly kind: FileView['kind'],
    readonly origin?: BaseFile | undefined,
  ) {
    this.mode = origin?.mode ?? FIRST_MODES[kind];
    this.owner = origin?.owner ?? 'root';
    this.group = origin?.group ?? 'root';
    this.target = origin?.target;
  }

  /** A folder of the base is read when it is first looked into. */
  get below(): Map<string, TreeNode> | undefined {
    if (this.kind !== 'directory') return undefined;
    this.entries ??= new Map(
      Array.from(this.origin?.children() ?? [], ([name, file]) => [
        name,
        new TreeNode(childPath(this.path, name), file.kind, file),
      ]),
    );
    return this.entries;
  }

  /** False where there is nothing below, or nothing has looked at what the base has there. */
  get isOpen(): boolean {
    return this.kind === 'directory' && (this.entries !== undefined || !this.origin);
  }

  content(): string | Uint8Array {
    return this.data ?? this.origin?.content() ?? '';
  }

  text(): string {
    const content = this.content();
    if (typeof content === 'string') return content;
    if (this.data) return textFromBytes(content);
    this.decoded ??= textFromBytes(content);
    return this.decoded;
  }

  children(): [string, TreeNode][] {
    return [...(this.below ?? [])];
  }

  copyWith(entries: Map<string, TreeNode>, inBase: TreeNode['inBase']): TreeNode {
    const resources = inBase === 'same' ? new Set() : this.resources;
    return Object.assign(new TreeNode(this.path, this.kind), this, { entries, inBase, resources });
  }
}

/** A machine's files, in memory. Links resolve as under chroot, so nothing lies below a link or above the root. */
export class Tree {
  readonly root: TreeNode;
  /** Those that have been asked for. */
  private readonly nodes: Map<string, TreeNode>;

  constructor(base?: BaseFile) {
    this.root = new TreeNode('/', 'directory', base);
    this.nodes = new Map([['/', this.root]]);
  }

  /** Takes a resolved path. */
  get(path: string): TreeNode | undefined {
    const known = this.nodes.get(path);
    if (known || !this.root.origin) return known;
    const node = this.get(dirname(path))?.below?.get(basename(path));
    if (node) this.nodes.set(path, node);
    return node;
  }

  /** With all that has been changed, but not all of a base. */
  all(): IterableIterator<TreeNode> {
    return this.nodes.values();
  }

  /** The path with no link among its folders. */
  resolve(written: string, followLast: boolean): string {
    const path = treePath(written);
    if (this.nodes.get(dirname(path))?.kind === 'directory' && !(followLast && this.get(path)?.target)) return path;
    const ahead = path.split('/').reverse();
    let resolved = '/';
    let links = 0;
    for (let name = ahead.pop(); name !== undefined; name = ahead.pop()) {
      if (name === '' || name === '.') continue;
      const next = name === '..' ? dirname(resolved) : childPath(resolved, name);
      const target = followLast || ahead.length > 0 ? this.get(next)?.target : undefined;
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
    const existing = this.get(path);
    if (existing?.kind === kind) return existing;
    if (existing?.kind === 'directory') fail(`${path} is a directory`);
    if (isWithin(OWN_FOLDER, path.toLowerCase())) throw new Skip('unsupported', `${OWN_FOLDER} is pupc's own folder`);
    const name = basename(path);
    if (this.root.origin && name.startsWith(WHITEOUT_PREFIX))
      throw new Skip('unsupported', `A layer cannot hold a name that starts with ${WHITEOUT_PREFIX}`);
    if (Buffer.byteLength(name) > LONGEST_NAME || Buffer.byteLength(path) > LONGEST_PATH) fail('File name too long');
    const parent = this.get(dirname(path)) ?? this.put(dirname(path), 'directory');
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
    const node = this.get(path);
    if (!node) return;
    if (node === this.root) fail('The root directory cannot be removed');
    for (const [, child] of node.isOpen ? node.children() : []) this.remove(child.path);
    this.nodes.delete(path);
    this.nodes.get(dirname(path))?.below?.delete(basename(path));
  }
}

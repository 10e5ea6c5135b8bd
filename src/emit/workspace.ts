import { dirname } from '../base/paths.js';
import { appendTo } from '../base/tables.js';
import type { CatalogResource } from '../catalog/catalog.js';
import type { BaseFile } from './base.js';
import { Declared } from './declared.js';
import type { Attributes, DeclaredResource, FileView, Platform, SkipKind, Workspace } from './emitter.js';
import { isAbsolute } from './paths.js';
import { fail, Skip } from './skip.js';
import type { FileServer } from './sources.js';
import { Tree, TreeNode } from './tree.js';

export interface Skipped {
  readonly resource: CatalogResource;
  readonly kind: SkipKind;
  readonly reason: string;
}

export interface Wanted {
  readonly resource: CatalogResource;
  readonly details: Readonly<Record<string, string | undefined>>;
}

/** Holds the tree while resources are applied to it, and records which resource did what. */
export class TreeWorkspace implements Workspace {
  readonly tree: Tree;
  readonly hasBase: boolean;
  readonly skipped: Skipped[] = [];
  readonly wanted = { packages: [] as Wanted[], services: [] as Wanted[] };
  private readonly byType = new Map<string, Declared[]>();
  private readonly unknownContent = new Set<string>();
  private readonly removers = new Map<string, CatalogResource[]>();
  /** The resource being applied, then those that it included. */
  private acting: Declared[] = [];
  private copiedPlaceholder = false;

  constructor(
    resources: Iterable<Declared>,
    readonly platform: Platform,
    private readonly server: FileServer,
    base?: BaseFile,
  ) {
    this.tree = new Tree(base);
    this.hasBase = base !== undefined;
    for (const resource of resources) appendTo(this.byType, resource.type.toLowerCase(), resource);
  }

  begin(resource: Declared | undefined): void {
    this.acting = resource ? [resource] : [];
    this.copiedPlaceholder = false;
  }

  withhold(path: string): void {
    this.unknownContent.add(this.tree.resolve(path, true));
  }

  /** The resources that removed a path, or else the nearest folder above it. */
  removersOf(path: string): readonly CatalogResource[] {
    return this.removers.get(path) ?? (path === '/' ? [] : this.removersOf(dirname(path)));
  }

  declared(type: string): readonly Declared[] {
    return this.byType.get(type.toLowerCase()) ?? [];
  }

  inspect(path: string, followLinks = false): TreeNode | undefined {
    return this.tree.get(this.tree.resolve(path, followLinks));
  }

  realPath(path: string): string {
    return this.tree.resolve(path, true);
  }

  read(path: string): string | undefined {
    const resolved = this.tree.resolve(path, true);
    const node = this.tree.get(resolved);
    if (node?.data === undefined && this.unknownContent.has(resolved))
      this.skip('missing', `The content of ${path} could not be made`);
    if (node?.kind === 'directory') fail(`${path} is a directory`);
    return node?.text();
  }

  source(url: string, followLinks: boolean): FileView | undefined {
    if (url.startsWith('puppet:')) {
      const found = this.server.find(url, followLinks);
      if (!found && this.server.lacksModuleOf(url))
        this.skip('source', `The module of ${url} is not on the module path`);
      return found;
    }
    // A URL may hold a password, or a token in its query.
    if (/^https?:/.test(url))
      this.skip('source', `${url.replace(/\/\/[^/]*@|\?.*/gs, (cut) => (cut[0] === '/' ? '//' : ''))} is remote`);
    const path = url.replace(/^file:(\/\/[^/]*)?(\/(?=[A-Za-z]:))?/, '');
    if (!isAbsolute(path)) fail(`Cannot use '${url}' as source for fileserving`);
    const node = this.inspect(path, followLinks);
    if (!node && this.hasBase) return undefined;
    if (!node || node.partial || (!this.hasBase && node.below && node.resources.size === 0))
      this.skip('source', `${path} is a file on the node that the catalog does not make`);
    return this.copyView(node, followLinks, []);
  }

  write(path: string, content: string | Uint8Array, attributes: Attributes = {}): void {
    const node = this.fileAt(this.tree.resolve(path, false));
    node.data = content;
    node.partial = false;
    node.redacted = false;
    this.changed(node, attributes);
    this.copiedPlaceholder = false;
  }

  edit(path: string, content: string, attributes: Attributes = {}): void {
    const resolved = this.tree.resolve(path, true);
    const isNew = !this.tree.get(resolved);
    const node = this.fileAt(resolved);
    node.data = content;
    node.partial ||= isNew && !this.hasBase;
    this.changed(node, attributes);
  }

  makeDirectory(path: string, attributes: Attributes = {}): void {
    this.changed(this.tree.put(this.tree.resolve(path, false), 'directory'), attributes);
  }

  link(path: string, target: string, attributes: Attributes = {}): void {
    if (target === '' || target.includes('\0') || target.length > 4095)
      fail('Cannot create a symlink without a target');
    const node = this.tree.put(this.tree.resolve(path, false), 'link');
    node.target = target;
    this.changed(node, attributes);
  }

  setAttributes(path: string, attributes: Attributes): void {
    const node = this.inspect(path);
    if (node) this.changed(node.kind === 'file' ? this.fileAt(node.path) : node, attributes);
  }

  remove(path: string): void {
    const resolved = this.tree.resolve(path, false);
    if (this.tree.get(resolved))
      this.removers.set(
        resolved,
        this.acting.map(({ resource }) => resource),
      );
    this.tree.remove(resolved);
  }

  want(list: 'packages' | 'services', details: Wanted['details']): void {
    this.wanted[list].push({ resource: this.acting[0].resource, details });
  }

  include(other: DeclaredResource): void {
    if (other instanceof Declared) this.acting.push(other);
  }

  note(kind: SkipKind, reason: string): void {
    for (const { resource } of this.acting) this.skipped.push({ resource, kind, reason });
  }

  skip(kind: SkipKind, reason: string): never {
    throw new Skip(kind, reason);
  }

  private fileAt(resolved: string): TreeNode {
    const node = this.tree.put(resolved, 'file');
    if (node.origin?.isSpecial) this.skip('unsupported', `${resolved} is a device, a socket or a pipe`);
    return node;
  }

  private changed(node: TreeNode, { mode, owner, group }: Attributes): void {
    if (mode !== undefined && node.kind !== 'link') node.mode = mode & 0o7777;
    node.owner = owner ?? node.owner;
    node.group = group ?? node.group;
    node.redacted ||= this.copiedPlaceholder;
    for (const { resource, gavePlaceholder } of this.acting) {
      node.resources.add(resource);
      node.redacted ||= gavePlaceholder && node.kind !== 'directory';
    }
  }

  /** The tree as it is now, so that a copy into itself ends. */
  private copyView(node: TreeNode, followLinks: boolean, above: readonly TreeNode[]): FileView {
    if (above.includes(node)) fail(`Too many levels of symbolic links in ${node.path}`);
    const { kind, mode, target, data, origin, redacted } = node;
    const children = node.children().flatMap(([name, child]): [string, FileView][] => {
      const found = this.inspect(child.path, followLinks);
      return found instanceof TreeNode ? [[name, this.copyView(found, followLinks, [...above, node])]] : [];
    });
    const content = (): string | Uint8Array => {
      this.copiedPlaceholder ||= redacted;
      return data ?? origin?.content() ?? '';
    };
    return { kind, mode, target, content, children: () => children };
  }
}

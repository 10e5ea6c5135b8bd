import picomatch from 'picomatch';
import { bytesFromText } from '../base/bytes.js';
import { basename, dirname } from '../base/paths.js';
import type { CatalogResource } from '../catalog/catalog.js';
import { textsOf } from '../catalog/graph-names.js';
import { compareStrings } from '../text/compare.js';
import type { Redactor } from '../text/secrets.js';
import { isId } from './accounts/accounts.js';
import { childPath } from './paths.js';
import type { TreeNode } from './tree.js';
import type { TreeWorkspace } from './workspace.js';

/** One path of a finished plan. */
export interface Entry {
  readonly path: string;
  readonly kind: 'file' | 'directory' | 'link';
  readonly mode: number;
  readonly owner: string;
  readonly group: string;
  /** Known where the owner is root, a number, or a user to whom the catalog gives one. */
  readonly uid: number | undefined;
  readonly gid: number | undefined;
  /** Empty but for a file. */
  readonly content: Buffer;
  readonly target: string | undefined;
  /** Those that made or changed it, in order. A folder that only holds something declared has none. */
  readonly resources: readonly CatalogResource[];
  /** A real machine would have more in it: only the catalog's edits are here. */
  readonly partial: boolean;
  /** A placeholder stands for a secret. */
  readonly redacted: boolean;
  /** In a layer, what the base has at this path. It is the same for a folder that only holds a change. */
  readonly inBase?: 'same' | 'other' | undefined;
  /** For a whiteout, the path that it takes away. */
  readonly removes?: string | undefined;
}

/** Describes a node, under the path at which it is shown. */
export type Describer = (node: TreeNode, path: string) => Entry;

export function describerOf(workspace: TreeWorkspace, redactor: Redactor): Describer {
  const [uidOf, gidOf] = [idsOf(workspace, 'user', 'uid'), idsOf(workspace, 'group', 'gid')];
  return (node, path) => {
    const { kind, mode, owner, group, partial, inBase } = node;
    const data = node.content();
    const bytes =
      typeof data === 'string' ? bytesFromText(data) : Buffer.from(data.buffer, data.byteOffset, data.length);
    // What comes from the base unchanged holds no secret of the catalog's.
    const content = node.data === undefined ? bytes : redactor.hideInBytes(bytes);
    const target = node.target && redactor.hide(node.target);
    const nameOf = (account: string): string => (workspace.hasBase ? account : redactor.hide(account));
    return {
      path,
      kind,
      mode,
      owner: nameOf(owner),
      group: nameOf(group),
      uid: uidOf(owner),
      gid: gidOf(group),
      content,
      target,
      resources: [...node.resources],
      partial,
      redacted: node.redacted || content !== bytes || target !== node.target || basename(path) !== basename(node.path),
      inBase,
      removes: node.removes && redactor.hide(node.removes),
    };
  };
}

export function entriesOf(root: TreeNode, describe: Describer, redactor: Redactor): Map<string, Entry> {
  const entries = new Map<string, Entry>();
  const rankOf = ({ removes }: TreeNode): number => (removes ? 0 : 1);
  const addChildren = (folder: TreeNode, folderPath: string): void => {
    // The specification of layers has whiteouts come first.
    for (const [name, node] of folder
      .children()
      .sort(([a, x], [b, y]) => rankOf(x) - rankOf(y) || compareStrings(a, b))) {
      const shownName = node.inBase ? name : redactor.hide(name);
      let path = childPath(folderPath, shownName);
      for (let copy = 2; entries.has(path); copy++) path = childPath(folderPath, `${shownName}.${copy}`);
      entries.set(path, describe(node, path));
      addChildren(node, path);
    }
  };
  addChildren(root, '/');
  return entries;
}

function idsOf(workspace: TreeWorkspace, type: string, parameter: string): (name: string) => number | undefined {
  const known = new Map([['root', '0']]);
  for (const { name, resource } of workspace.declared(type)) {
    const [id] = textsOf(resource.parameters.get(parameter));
    if (id !== undefined && !resource.sensitiveParameters.includes(parameter)) known.set(name, id);
  }
  return (name) => {
    const id = known.get(name) ?? name;
    return isId(id) ? Number(id) : undefined;
  };
}

/** The paths that a pattern matches, with what lies below them. A whiteout goes by the path that it removes. */
function matching(entries: ReadonlyMap<string, Entry>, patterns: readonly string[]): Set<string> {
  const matchers = patterns.map((pattern) => {
    const rooted = pattern.includes('/') ? pattern.replace(/^\/+|\/+$/g, '') : `**/${pattern}`;
    return picomatch(rooted || '**', { dot: true, windows: false });
  });
  const matched = new Set<string>();
  for (const { path, removes = path } of entries.values())
    if (matched.has(dirname(path)) || matchers.some((matches) => matches(removes.slice(1)))) matched.add(path);
  return matched;
}

/** The entries that `only` matches, or all, less those that `exclude` matches. Each keeps the folders above it. */
export function selectEntries(
  entries: ReadonlyMap<string, Entry>,
  only: readonly string[],
  exclude: readonly string[],
): Map<string, Entry> {
  const [wanted, unwanted] = [only.length > 0 ? matching(entries, only) : entries, matching(entries, exclude)];
  const holders = new Set([...entries.keys()].map(dirname));
  const kept = new Set<string>();
  for (const { path, resources } of entries.values()) {
    const isMereHolder = holders.has(path) && resources.length === 0;
    if (!wanted.has(path) || unwanted.has(path) || isMereHolder) continue;
    for (let above = path; !kept.has(above); above = dirname(above)) kept.add(above);
  }
  return new Map([...entries].filter(([path]) => kept.has(path)));
}

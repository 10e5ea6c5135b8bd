import picomatch from 'picomatch';
import { bytesFromText } from '../base/bytes.js';
import { dirname } from '../base/paths.js';
import type { CatalogResource } from '../catalog/catalog.js';
import { textsOf } from '../catalog/graph-names.js';
import { compareStrings } from '../text/compare.js';
import type { Redactor } from '../text/secrets.js';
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
}

const LARGEST_ID = 2 ** 32 - 2;

export function entriesOf(workspace: TreeWorkspace, redactor: Redactor): Map<string, Entry> {
  const [uidOf, gidOf] = [idsOf(workspace, 'user', 'uid'), idsOf(workspace, 'group', 'gid')];
  const entries = new Map<string, Entry>();
  const addChildren = (folder: TreeNode, folderPath: string): void => {
    for (const [name, node] of folder.children().sort(([a], [b]) => compareStrings(a, b))) {
      const shownName = redactor.hide(name);
      let path = childPath(folderPath, shownName);
      for (let copy = 2; entries.has(path); copy++) path = childPath(folderPath, `${shownName}.${copy}`);
      const { kind, mode, owner, group, data, partial } = node;
      const bytes =
        typeof data === 'string' ? bytesFromText(data) : Buffer.from(data.buffer, data.byteOffset, data.length);
      const content = redactor.hideInBytes(bytes);
      const target = node.target && redactor.hide(node.target);
      entries.set(path, {
        path,
        kind,
        mode,
        owner: redactor.hide(owner),
        group: redactor.hide(group),
        uid: uidOf(owner),
        gid: gidOf(group),
        content,
        target,
        resources: [...node.resources],
        partial,
        redacted: node.redacted || content !== bytes || target !== node.target || shownName !== name,
      });
      addChildren(node, path);
    }
  };
  addChildren(workspace.tree.root, '/');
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
    return /^\d+$/.test(id) && Number(id) <= LARGEST_ID ? Number(id) : undefined;
  };
}

/** The entries that a pattern matches, with what lies below them and the folders above them. */
export function selectEntries(entries: ReadonlyMap<string, Entry>, patterns: readonly string[]): Map<string, Entry> {
  const matchers = patterns.map((pattern) => {
    const rooted = pattern.includes('/') ? pattern.replace(/^\/+|\/+$/g, '') : `**/${pattern}`;
    return picomatch(rooted || '**', { dot: true, windows: false });
  });
  const [matched, above] = [new Set<string>(), new Set<string>()];
  for (const path of entries.keys()) {
    if (!matched.has(dirname(path)) && !matchers.some((matches) => matches(path.slice(1)))) continue;
    matched.add(path);
    for (let folder = dirname(path); !above.has(folder); folder = dirname(folder)) above.add(folder);
  }
  return new Map([...entries].filter(([path]) => matched.has(path) || above.has(path)));
}

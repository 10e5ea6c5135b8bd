// What a tree has that its base lacks, as a layer of an OCI image holds it.
import { bytesFromText } from '../base/bytes.js';
import type { BaseFile } from './base.js';
import { childPath, WHITEOUT_PREFIX } from './paths.js';
import { TreeNode } from './tree.js';
import type { TreeWorkspace } from './workspace.js';

function isSame(node: TreeNode, original: BaseFile): boolean {
  const fields = ['kind', 'mode', 'owner', 'group', 'target'] as const;
  if (fields.some((field) => node[field] !== original[field])) return false;
  if (node.kind !== 'file' || (node.origin === original && node.data === undefined)) return true;
  const content = node.content();
  return Buffer.compare(typeof content === 'string' ? bytesFromText(content) : content, original.content()) === 0;
}

/**
 * The nodes that differ from the base's, and a whiteout for each that has gone. The folders above them come too, as the
 * base has them: a runtime would otherwise make up their modes.
 */
export function layerOf(workspace: TreeWorkspace): TreeNode {
  const whiteout = (folder: string, name: string): [string, TreeNode] => {
    const node = new TreeNode(childPath(folder, WHITEOUT_PREFIX + name), 'file');
    node.owner = node.group = '0';
    node.removes = childPath(folder, name);
    for (const resource of workspace.removersOf(node.removes)) node.resources.add(resource);
    return [WHITEOUT_PREFIX + name, node];
  };
  const changeOf = (node: TreeNode, original: BaseFile | undefined): TreeNode | undefined => {
    const below = new Map<string, TreeNode>();
    if (node.isOpen) {
      const originals = original?.children() ?? new Map<string, BaseFile>();
      for (const name of originals.keys()) if (!node.below?.has(name)) below.set(...whiteout(node.path, name));
      for (const [name, child] of node.children()) {
        const change = changeOf(child, originals.get(name));
        if (change) below.set(name, change);
      }
    }
    const inBase = original && (isSame(node, original) ? 'same' : 'other');
    return inBase === 'same' && below.size === 0 ? undefined : node.copyWith(below, inBase);
  };
  const { root } = workspace.tree;
  return changeOf(root, root.origin) ?? new TreeNode('/', 'directory');
}

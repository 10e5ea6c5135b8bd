import { compareStrings } from '../../text/compare.js';
import { SET_ID_BITS, showMode } from '../modes.js';
import { Skip } from '../skip.js';
import type { TreeNode } from '../tree.js';
import type { TreeWorkspace } from '../workspace.js';
import { appendLines, field, hasControlCharacter } from './fields.js';

const TMPFILES_PATH = '/etc/tmpfiles.d/pupc.conf';

const isRoot = (name: string): boolean => name === 'root' || name === '0';

/** Only the node knows the numbers of its users, so it is told to set every owner that is not root. */
export function recordOwnership(workspace: TreeWorkspace): void {
  if (!workspace.platform.systemd) return;
  const lines = [...workspace.tree.all()]
    .filter(
      ({ kind, mode, owner, group }) => !isRoot(owner) || !isRoot(group) || (kind === 'file' && mode & SET_ID_BITS),
    )
    .filter(({ path, owner, group }) => !hasControlCharacter(path + owner + group))
    .sort((a, b) => compareStrings(a.path, b.path))
    .map(lineOf);
  if (lines.length === 0) return;
  workspace.begin(undefined);
  try {
    appendLines(workspace, TMPFILES_PATH, lines);
  } catch (thrown) {
    // The catalog has put something in the way. The manifest still has every owner.
    if (!(thrown instanceof Skip)) throw thrown;
  }
}

function lineOf({ path, kind, mode, owner, group }: TreeNode): string {
  const pattern = path.replace(/[\\*?[\]{}]/g, '\\$&');
  return `z ${field(pattern)} ${kind === 'link' ? '-' : showMode(mode)} ${field(owner)} ${field(group)}`;
}

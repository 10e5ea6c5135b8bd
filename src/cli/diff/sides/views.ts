// What the text of --from or --to names: the working tree, a folder, a commit or saved catalogs.
import { PupcError } from '../../../base/errors.js';
import { spellingHint } from '../../../base/spelling.js';
import { counted } from '../../../base/wording.js';
import type { Unproved } from '../../../diff/report.js';
import { movedTree, type Tree } from '../../../diff/sides/mounted-files.js';
import { findSavedCatalogs } from '../../../diff/sides/saved-catalogs.js';
import type { SavedSide } from '../../../diff/sides/side.js';
import { absolutePath, DISK } from '../../../system/disk.js';
import type { Checkout } from '../../../system/git/checkout.js';
import { CommitTree } from '../../../system/git/commit-tree.js';
import type { GitRepository } from '../../../system/git.js';
import type { Workplace } from './workplace.js';

/** Code, before it is opened. */
export interface View {
  readonly label: string;
  /** What stands where the working tree is. Absent for the working tree itself. */
  readonly code?: { readonly root: string; readonly tree: Tree };
  readonly commit?: string;
  /** The ref as it was written. Absent for a merge base. */
  readonly ref?: string;
  /** The B of `A...B`, where that is not the commit that is checked out. */
  readonly tip?: string | undefined;
}

const SHALLOW_HINT = 'A shallow clone may lack it: run git fetch first.';

export function viewOf(named: string | undefined, place: Workplace): View | SavedSide {
  const { disk, directory } = place;
  const path = named ? DISK.realPath(absolutePath(named)) : undefined;
  if (named === undefined || path === directory) return { label: 'the working tree' };
  const { checkout } = place;
  const ends = /^(.*?)\.\.\.(.*)$/s.exec(named);
  if (checkout && ends && !path) return mergeBaseView(ends[1] || 'HEAD', ends[2] || 'HEAD', checkout, place);
  const commit = checkout?.repository.resolve(named);
  if (path && commit) {
    const hint = `Write ./${named} for the path, or ${named}~0 for the ref.`;
    throw new PupcError(`'${named}' is both a path and a git ref`, { kind: 'input', hint });
  }
  if (path) {
    const saved = findSavedCatalogs(DISK, path);
    if (saved) return { label: named, files: DISK, catalogs: saved };
    return { label: named, code: { root: directory, tree: movedTree(disk, path, directory) } };
  }
  if (!checkout || !commit) throw unknown(named, place);
  const label = commit.startsWith(named) ? commit.slice(0, 10) : `${named} (${commit.slice(0, 10)})`;
  return { ...commitView(label, commit, checkout, disk), ref: named };
}

function commitView(label: string, commit: string, checkout: Checkout, disk: Tree): View {
  return { label, commit, code: { root: checkout.repository.root, tree: new CommitTree(checkout, commit, disk) } };
}

function mergeBaseView(one: string, other: string, checkout: Checkout, place: Workplace): View {
  const { repository } = checkout;
  const [first, second] = [one, other].map((ref) => {
    const commit = repository.resolve(ref);
    if (!commit) throw unknown(ref, place);
    return commit;
  });
  const base = repository.mergeBase(first, second);
  if (!base) {
    const hint = 'A shallow clone may lack their common history: run git fetch --unshallow.';
    throw new PupcError(`${one} and ${other} have no merge base`, { kind: 'input', hint });
  }
  const label = `the merge base of ${one} and ${other} (${base.slice(0, 10)})`;
  const tip = second === repository.resolve('HEAD') ? undefined : other;
  return { ...commitView(label, base, checkout, place.disk), tip };
}

/** Says so where the old side has commits that the new side lacks, since the report shows those as undone. */
export function lagOf(from: View, to: View, repository: GitRepository): Unproved[] {
  const tip = to.code ? to.commit : repository.resolve('HEAD');
  if (!from.ref || !from.commit || !tip) return [];
  const base = repository.mergeBase(from.commit, tip);
  if (base === undefined || base === from.commit) return [];
  const lag = counted(repository.countCommits(from.commit, tip), 'commit');
  const advice = `To compare with the merge base, pass --from ${from.ref}...${to.ref ?? ''}`;
  const message = `The new side is ${lag} behind ${from.ref}, and what changed there shows here as undone. ${advice}`;
  return [{ kind: 'behind', message }];
}

function unknown(named: string, { checkoutOrReason: found, directory }: Workplace): PupcError {
  const hint =
    typeof found === 'string'
      ? `Refs cannot be looked up in ${directory}: ${found}`
      : refHint(named, found.repository.refNames());
  return new PupcError(`'${named}' is not a git ref, a folder or a catalog file`, { kind: 'input', hint });
}

function refHint(named: string, names: readonly string[]): string {
  if (/^[^/.].*[^/]\.\.([^/]|$)/.test(named))
    return 'Write A...B, with three dots, for the merge base, or --from A --to B for the two commits.';
  // A control repository's main branch is usually `production`, which no spelling hint would find.
  const usual = names.find((name) => /^(origin\/)?(production|main|master)$/.test(name));
  return spellingHint(named, names) ?? `${SHALLOW_HINT}${usual ? ` This clone has '${usual}'.` : ''}`;
}

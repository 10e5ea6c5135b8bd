// A node that fails only on the old side is fixed, unless the failure is pupc's and not the code's.
import type { PupcError } from '../../base/errors.js';
import { entryOf } from '../../base/tables.js';
import { listOfNames } from '../../base/wording.js';
import type { Failure, NodeResult } from '../report.js';

type Verdict = Pick<NodeResult, 'status' | 'failures'>;

const SOMETHING_MISSING = /\b(not find|not found|unknown|unresolved|cannot load)\b/i;

function notCompared(failure: Failure): Verdict {
  const message = `pupc cannot compile the old side, so the node was not compared: ${failure.message}`;
  return { status: 'broken', failures: [{ ...failure, message }] };
}

/** `failure` is the error as the report shows it. */
export function verdictOfOldFailure(error: PupcError, failure: Failure): Verdict {
  return error.isFatal ? notCompared(failure) : { status: 'fixed', failures: [failure] };
}

/** What the old side has on a server, and not here. */
export interface Gaps {
  /** The names of modules and submodules. */
  readonly lacking: readonly string[];
  /** Takes a path as the report shows it. */
  isUnfiltered(file: string): boolean;
}

/** A file that is still as git-crypt or LFS stores it. */
export function isStoredForm(bytes: Uint8Array | undefined): boolean {
  return /^(\0GITCRYPT\0|version https:\/\/git-lfs)/.test(Buffer.from(bytes?.subarray(0, 30) ?? []).toString());
}

export function doubtingFixes(nodes: readonly NodeResult[], { lacking, isUnfiltered }: Gaps): NodeResult[] {
  const unfiltered = new Map<string, boolean>();
  const hintFor = ({ changedFiles }: NodeResult, { message, file }: Failure): string | undefined => {
    const stored = [...(file ? [file] : []), ...changedFiles].find((one) =>
      entryOf(unfiltered, one, () => isUnfiltered(one)),
    );
    if (stored)
      return `${stored} is stored through a git filter that did not run. Unlock the repository, or set the filter up.`;
    if (lacking.length === 0 || !SOMETHING_MISSING.test(message)) return undefined;
    return `The old side lacks ${listOfNames(lacking)}. Pass --allow-net for modules, and run git submodule update --init for submodules.`;
  };
  return nodes.map((node) => {
    const [failure] = node.failures ?? [];
    const hint = node.status === 'fixed' && hintFor(node, failure);
    return hint ? { ...node, ...notCompared({ ...failure, hint }) } : node;
  });
}

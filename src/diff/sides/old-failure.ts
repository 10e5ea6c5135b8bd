// A node that fails only on the old side is fixed, unless the failure is pupc's and not the code's.
import type { PupcError } from '../../base/errors.js';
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

/** `lacking` names the modules and submodules that the old side has on a server, and not here. */
export function doubtingFixes(nodes: NodeResult[], lacking: readonly string[]): NodeResult[] {
  if (lacking.length === 0) return nodes;
  const hint = `The old side lacks ${listOfNames(lacking)}. Pass --allow-net for modules, and run git submodule update --init for submodules.`;
  return nodes.map((node) => {
    const [failure] = node.failures ?? [];
    const isInDoubt = node.status === 'fixed' && SOMETHING_MISSING.test(failure.message);
    return isInDoubt ? { ...node, ...notCompared({ ...failure, hint }) } : node;
  });
}

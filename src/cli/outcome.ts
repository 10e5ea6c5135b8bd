import type { Outcome } from '../compiler/compile.js';
import { reportError, reportLogs } from './diagnostics.js';

/** Prints a compile's logs and its error. Undefined, with the exit status set, where it failed. */
export function reportOutcome<T>(outcome: Outcome<T>): T | undefined {
  reportLogs(outcome.logs, outcome.secrets);
  if (!outcome.error) return outcome as T;
  reportError(outcome.error, outcome.secrets);
  process.exitCode = 1;
  return undefined;
}

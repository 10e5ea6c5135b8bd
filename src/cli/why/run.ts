import { asPupcError, type PupcError } from '../../base/errors.js';
import { openIndex } from '../../check/open.js';
import type { LogEntry } from '../../compiler/compile.js';
import type { Task } from '../../compiler/fleet/task.js';
import type { NodeOptions } from '../../compiler/options.js';
import type { Project } from '../../compiler/project.js';
import { absolutePath } from '../../system/disk.js';
import { STDOUT } from '../../system/streams.js';
import {
  type Answer,
  explainTarget,
  jsonReport,
  parseTarget,
  textReport,
  traceNode,
  type WhyOptions,
} from '../../why/index.js';
import { adviceOn } from '../advice.js';
import type { Pairs } from '../arguments.js';
import { showPath } from '../diagnostics.js';
import { runWithProgress } from '../fleet.js';
import type { JobFlags } from '../fleet-options.js';
import { type NodeFlags, nodeOptionsOf, type ProjectFlags, projectOptionsOf } from '../options.js';
import { reportOutcome } from '../outcome.js';
import type { WatchFlags, Workspace } from '../workspace.js';
import { terminalStyle } from './style.js';

export interface WhyFlags extends ProjectFlags, NodeFlags, JobFlags, WatchFlags {
  depth?: number;
  mount?: Pairs;
  showSecrets?: boolean;
  format: 'text' | 'json';
}

interface Setup {
  readonly project: Project;
  readonly target: string;
  readonly options: Omit<WhyOptions, 'index'>;
}

type Report = { readonly logs: readonly LogEntry[]; readonly secrets: ReadonlySet<string> } & (
  | { readonly answer: Answer }
  | { readonly error: PupcError }
);

export const WHY: Task<Setup, NodeOptions, Report> = {
  name: 'why',
  nodeOf: ({ node }) => node,
  start:
    ({ project, target, options }) =>
    (node) => {
      const request = project.requestFor(node);
      const { outcome, trace } = traceNode(project, request);
      const { secrets, error } = outcome;
      // The warnings of a whole compile would push the answer off the screen. Those about a guess may bear on it.
      const logs = error
        ? [...outcome.logs, ...adviceOn(project, request, error)]
        : outcome.logs.filter(({ isGuess }) => isGuess);
      if (error || !trace) return { logs, secrets, error: error as PupcError };
      try {
        return { logs, secrets, answer: explainTarget(trace, target, { ...options, index: () => openIndex(project) }) };
      } catch (thrown) {
        return { logs, secrets, error: asPupcError(thrown) };
      }
    },
};

export async function runWhy(workspace: Workspace, target: string, directory: string, flags: WhyFlags): Promise<void> {
  parseTarget(target);
  const mounts = Object.fromEntries((flags.mount ?? []).map(([name, folder]) => [name, absolutePath(folder)]));
  const options = { mounts, depth: flags.depth, showSecrets: flags.showSecrets };
  const setup = { project: workspace.open(projectOptionsOf(directory, flags)), target, options };
  const [{ value, error }] = await runWithProgress('Tracing', WHY, setup, [nodeOptionsOf(flags)], flags);
  if (error) throw error;
  const answer = reportOutcome<{ answer: Answer }>(value)?.answer;
  if (answer)
    STDOUT.write(flags.format === 'json' ? jsonReport(answer, showPath) : textReport(answer, terminalStyle()));
}

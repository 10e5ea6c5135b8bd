import { asPupcError, type PupcError } from '../../base/errors.js';
import { printable } from '../../base/wording.js';
import { findList, readWanted } from '../../install/read.js';
import { credentialsIn } from '../../install/wanted.js';
import { absolutePath, DISK } from '../../system/disk.js';
import { branchInCi, callerOf } from '../../system/modules/caller.js';
import { branchOf } from '../../system/modules/git.js';
import { install, type Step } from '../../system/modules.js';
import { STDERR, STDOUT } from '../../system/streams.js';
import { withTimeLimit } from '../../system/time-limit.js';
import { reportError, reportLogs, showPath } from '../diagnostics.js';
import { projectOptionsOf } from '../options.js';
import { withProgress } from '../progress.js';

export interface InstallFlags {
  file?: string;
  offline?: boolean;
  force?: boolean;
  forge?: string;
  controlBranch?: string;
  env?: string[];
  jobs?: number;
  retries?: number;
}

function describeStep({ name, action, version, previous }: Step): string {
  if (action === 'linked') return `+ ${name} -> ${version}`;
  if (action === 'replaced') return `~ ${name} ${previous && previous !== version ? `${previous} -> ` : ''}${version}`;
  return `${action === 'removed' ? '-' : '+'} ${name} ${version}`;
}

function summaryOf(steps: readonly Step[], moduledir: string): string {
  const written = steps.filter(({ replacement }) => replacement?.items);
  const counts: [number, string][] = [
    [written.filter((step) => step.wasDownloaded).length, 'fetched'],
    [written.filter((step) => !step.wasDownloaded).length, 'from the cache'],
    [steps.filter(({ action }) => action === 'linked').length, 'linked'],
    [steps.filter(({ action }) => action === 'kept').length, 'up to date'],
    [steps.filter(({ action }) => action === 'removed').length, 'removed'],
  ];
  const parts = counts.flatMap(([count, what]) => (count > 0 ? `${count} ${what}` : []));
  return `Modules in ${showPath(moduledir)}: ${parts.join(', ') || 'none is named'}.`;
}

export async function runInstall(given: string, flags: InstallFlags): Promise<void> {
  const directory = absolutePath(given);
  const { env } = projectOptionsOf(directory, { env: flags.env });
  const controlBranch = (): string | undefined => flags.controlBranch ?? branchOf(directory) ?? branchInCi();
  const surroundings = { ...callerOf(), directory, env, controlBranch, machine: { files: DISK, withTimeLimit } };
  const path = flags.file === undefined ? findList(surroundings, process.env.FIXTURES_YML) : absolutePath(flags.file);
  const fail = (errors: readonly PupcError[]): void => {
    // An error shows its line of the file, which may hold a token.
    for (const error of errors) reportError(error, credentialsIn(error.span?.source.text ?? ''));
    STDERR.write('No module was changed.\n');
    process.exitCode = 1;
  };
  try {
    const wanted = readWanted(surroundings, path);
    const offline = flags.offline ? 'Run pupc install once without --offline.' : undefined;
    const { steps, errors } = await withProgress('Fetching', (onProgress) =>
      install(directory, wanted, { ...flags, offline, onProgress }),
    );
    const warnings = new Set([...wanted.warnings, ...steps.flatMap(({ warning }) => warning ?? [])]);
    reportLogs([...warnings].map((message) => ({ level: 'warning', message })));
    if (errors.length > 0) return fail(errors);
    const lines = [
      ...steps.filter(({ action }) => action !== 'kept').map(describeStep),
      summaryOf(steps, wanted.moduledir),
    ];
    STDOUT.write(`${printable(lines.join('\n'))}\n`);
  } catch (thrown) {
    fail([asPupcError(thrown)]);
  }
}

import { asPupcError, PupcError } from '../../base/errors.js';
import { Profiler } from '../../base/profiler.js';
import { isPrivate } from '../../catalog/privacy.js';
import { CatalogPrinter } from '../../compiler/fleet/saved-catalogs.js';
import type { Task } from '../../compiler/fleet/task.js';
import type { NodeOptions } from '../../compiler/options.js';
import type { Project } from '../../compiler/project.js';
import { compileValidated } from '../../compiler/validate/index.js';
import { isSafeCertname } from '../../inventory/index.js';
import { absolutePath } from '../../system/disk.js';
import { makeFolder, writeOutput } from '../../system/output.js';
import { STDERR, STDOUT } from '../../system/streams.js';
import { hideSecrets } from '../../text/secrets.js';
import { adviceOn } from '../advice.js';
import { reportError, reportLogs } from '../diagnostics.js';
import { runWithProgress, selectNodes } from '../fleet.js';
import type { FleetFlags } from '../fleet-options.js';
import { assertNoInput } from '../own-inputs.js';
import { type NodeReport, reportSummary, reportsOf } from '../summary.js';
import { formatProfile } from './profile.js';

interface Flags extends FleetFlags {
  readonly out?: string;
  readonly profile?: boolean;
  readonly validate?: boolean;
}

interface Setup {
  readonly project: Project;
  /** The folder for each `<certname>.json`. */
  readonly out: string | undefined;
  /** Whether the report holds the JSON. */
  readonly print: boolean;
  readonly profile?: boolean | undefined;
  readonly validate?: boolean | undefined;
}

interface Report extends NodeReport {
  /** It lasts until the task's next node. */
  readonly json?: Uint8Array;
  readonly costs?: string | undefined;
}

export const COMPILE: Task<Setup, NodeOptions, Report> = {
  name: 'compile',
  nodeOf: ({ node }) => node,
  start({ project, out, print, profile, validate }) {
    const printer = new CatalogPrinter(!!project.options.inventory);
    return (node) => {
      const request = project.requestFor(node);
      const profiler = profile ? new Profiler(() => performance.now()) : undefined;
      const outcome = validate
        ? compileValidated(project, { ...request, profiler })
        : project.compile({ ...request, profiler });
      const costs = profiler && hideSecrets(formatProfile(profiler), outcome.secrets);
      const logs = [...outcome.logs, ...adviceOn(project, request, outcome.error)];
      const report = { certname: request.node.name, logs, secrets: outcome.secrets, costs };
      if (outcome.error) return { ...report, error: outcome.error };
      const warn = (message: string): void => void logs.push({ level: 'warning', message });
      try {
        const json = printer.print(outcome, project.settings.strict === 'error' ? undefined : warn);
        if (out !== undefined) {
          const path = `${out}/${fileNameOf(report.certname)}`;
          assertNoInput(path, { ...project.options, catalogs: undefined }, [node.facts]);
          const resources = [...outcome.catalog.resources, ...outcome.exported];
          writeOutput(path, json, { holdsSecrets: outcome.secrets.size > 0 || resources.some(isPrivate) });
        }
        return print ? { ...report, json } : report;
      } catch (thrown) {
        return { ...report, error: asPupcError(thrown) };
      }
    };
  },
};

function fileNameOf(certname: string): string {
  if (!isSafeCertname(certname)) throw new PupcError(`'${certname}' cannot be the name of a file`, { kind: 'input' });
  return `${certname}.json`;
}

export async function compileOne(project: Project, node: NodeOptions, flags: Flags): Promise<void> {
  const out = flags.out && absolutePath(flags.out);
  const setup = {
    project,
    out,
    print: !out,
    profile: flags.profile,
    validate: flags.validate,
  };
  const [{ value, error }] = await runWithProgress('Compiling', COMPILE, setup, [node], flags);
  if (error) throw error;
  reportLogs(value.logs ?? [], value.secrets);
  if (value.json) STDOUT.write(value.json);
  if (value.costs) STDERR.write(value.costs);
  if (!value.error) return;
  reportError(value.error, value.secrets);
  process.exitCode = 1;
}

export async function compileMany(project: Project, shared: NodeOptions, flags: Flags): Promise<void> {
  const certnames = await selectNodes(project, flags);
  const setup = { project, out: flags.out && absolutePath(flags.out), print: false, validate: flags.validate };
  if (setup.out) assertNoInput(setup.out, { ...project.options, catalogs: undefined });
  // The saved catalogs are about to be written over.
  if (setup.out && setup.out === project.options.catalogs) project.fleet?.readSaved();
  // Even for a shard with no nodes, as CI will look for it.
  if (setup.out) makeFolder(setup.out);
  const nodes = certnames.map((node) => ({ ...shared, node }));
  const results = await runWithProgress('Compiling', COMPILE, setup, nodes, flags);
  reportSummary('Compiled', reportsOf(certnames, results));
}

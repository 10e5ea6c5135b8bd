import { PupcError } from '../../base/errors.js';
import { placeOf } from '../../base/source.js';
import { openIndex } from '../../check/open.js';
import type { Task } from '../../compiler/fleet/task.js';
import type { Project } from '../../compiler/project.js';
import { openProject } from '../../system/machine.js';
import { findUnused } from '../../unused/unused.js';
import { type Usage, usageOf } from '../../unused/usage.js';
import { type Format, printResult } from '../check/print.js';
import { reportLogs, showPath } from '../diagnostics.js';
import { runWithProgress } from '../fleet.js';
import type { JobFlags } from '../fleet-options.js';
import { cachingMachine } from '../machine.js';
import { type ProjectFlags, projectOptionsOf } from '../options.js';
import { type NodeReport, reportSummary, reportsOf } from '../summary.js';

export interface UnusedFlags extends ProjectFlags, JobFlags {
  format: Format;
  codeOnly?: boolean;
  ignore?: string[];
  failOnWarnings?: boolean;
}

/** Nodes use much the same, so a thread reports only what is new to it. */
export const USAGE: Task<Project, string, NodeReport & Partial<Usage>> = {
  name: 'usage',
  nodeOf: (certname) => certname,
  start(project) {
    const sent = { marks: new Set<string>(), decisive: new Set<string>() };
    const unsent = (found: ReadonlySet<string>, known: Set<string>): Set<string> =>
      new Set([...found].filter((mark) => known.size < known.add(mark).size));
    return (certname) => {
      const outcome = usageOf(project, project.requestFor({ node: certname }));
      if (outcome.error) return { certname, error: outcome.error, secrets: outcome.secrets };
      return { certname, marks: unsent(outcome.marks, sent.marks), decisive: unsent(outcome.decisive, sent.decisive) };
    };
  },
};

export async function runUnused(directory: string, flags: UnusedFlags): Promise<void> {
  const project = openProject(projectOptionsOf(directory, flags), cachingMachine());
  const usage = flags.codeOnly ? undefined : await usageOfFleet(project, flags);
  const result = findUnused(openIndex(project), usage);
  if (result.files === 0)
    throw new PupcError(`There is no Puppet code in ${showPath(project.options.directory ?? '.') || '.'}`, {
      kind: 'input',
    });
  const findings = result.findings.filter(({ rule }) => !flags.ignore?.includes(rule));
  reportLogs(result.doubts.map(({ message, span }) => ({ level: 'warning', message, ...(span && placeOf(span)) })));
  printResult({ ...result, findings }, flags.format, 0);
  if (flags.failOnWarnings && findings.length > 0) process.exitCode = 1;
}

/** Undefined without nodes, and where one fails, since what it would have used is not known. */
async function usageOfFleet(project: Project, flags: UnusedFlags): Promise<Usage | undefined> {
  const certnames = project.fleet?.certnames() ?? [];
  if (certnames.length === 0) return undefined;
  const results = await runWithProgress('Compiling', USAGE, project, certnames, flags);
  const reports = reportsOf(certnames, results);
  reportSummary('Compiled', reports);
  if (reports.some(({ error }) => error)) {
    reportLogs([{ level: 'warning', message: 'What no node uses is not listed, since not every node compiles' }]);
    return undefined;
  }
  const all = (field: keyof Usage): Set<string> => new Set(results.flatMap(({ value }) => [...(value?.[field] ?? [])]));
  return { marks: all('marks'), decisive: all('decisive') };
}

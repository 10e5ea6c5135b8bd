// What many nodes logged and why they failed, each cause once.

import type { PupcError } from '../base/errors.js';
import { counted, listOfNames, printable } from '../base/wording.js';
import type { LogEntry } from '../compiler/compile.js';
import type { TaskResult } from '../compiler/fleet/task.js';
import { STDERR } from '../system/streams.js';
import { hideSecrets } from '../text/secrets.js';
import { colorsFor, reportError, reportLogs } from './diagnostics.js';

/** A compile's outcome, with its node's name, will do. */
export interface NodeReport {
  readonly certname: string;
  readonly error?: PupcError | undefined;
  readonly logs?: readonly LogEntry[] | undefined;
  readonly secrets?: ReadonlySet<string> | undefined;
}

/** A task that threw, or whose worker died, is a failure of its node. */
export function reportsOf<T extends NodeReport>(
  certnames: readonly string[],
  results: readonly TaskResult<T>[],
): (T | NodeReport)[] {
  return results.map(({ value, error }, index) => value ?? { certname: certnames[index], error });
}

export interface Group<T> {
  readonly first: T;
  readonly certnames: string[];
}

/** Text that differs only by the node's name has one cause. */
function withoutName(text: string, certname: string): string {
  const names = [certname, certname.split('.')[0]].map((name) => name.replace(/\W/g, '\\$&'));
  return text.replace(new RegExp(`(?<![a-z\\d])(?:${names.join('|')})(?![a-z\\d])`, 'gi'), '\0');
}

function groupBy<T extends { certname: string }>(items: readonly T[], textOf: (item: T) => string): Group<T>[] {
  const texts = items.map(textOf);
  // A text that two nodes share does not come from the name of either, even where it holds one.
  const authors = new Map<string, string | undefined>();
  for (const [index, { certname }] of items.entries()) {
    const isOwn = !authors.has(texts[index]) || authors.get(texts[index]) === certname;
    authors.set(texts[index], isOwn ? certname : undefined);
  }
  const groups = new Map<string, Group<T>>();
  for (const [index, item] of items.entries()) {
    const key = authors.get(texts[index]) ? withoutName(texts[index], item.certname) : texts[index];
    const group = groups.get(key) ?? { first: item, certnames: [] };
    if (group.certnames.at(-1) !== item.certname) group.certnames.push(item.certname);
    groups.set(key, group);
  }
  return [...groups.values()];
}

/** The failed nodes by cause, the commonest first. */
export function groupFailures<T extends NodeReport>(reports: readonly T[]): Group<T & { error: PupcError }>[] {
  const failed = reports.filter((report): report is T & { error: PupcError } => report.error !== undefined);
  return groupBy(failed, ({ error }) => {
    const { file, line } = error.location;
    return [error.kind, file, line, error.message].join('\n');
  }).sort((a, b) => b.certnames.length - a.certnames.length);
}

function reportNodes(certnames: readonly string[]): void {
  const line = `  on ${counted(certnames.length, 'node')}: ${printable(listOfNames(certnames))}`;
  STDERR.write(`${colorsFor(STDERR).dim(line)}\n`);
}

/** Prints the logs and the failures, sets the exit status, and ends with a line such as `Compiled 8 of 9 nodes`. */
export function reportSummary(verb: string, reports: readonly NodeReport[]): void {
  const logs = reports.flatMap(({ certname, logs = [], secrets = new Set<string>() }) =>
    logs.map((log) => ({ ...log, certname, message: hideSecrets(log.message, secrets) })),
  );
  for (const { first, certnames } of groupBy(logs, (log) => [log.level, log.file, log.line, log.message].join('\n'))) {
    reportLogs([first]);
    reportNodes(certnames);
  }
  const causes = groupFailures(reports);
  for (const { first, certnames } of causes) {
    reportError(first.error, first.secrets);
    reportNodes(certnames);
    STDERR.write('\n');
  }
  const failed = reports.filter(({ error }) => error).length;
  const all = counted(reports.length, 'node');
  const why = `${failed} failed, from ${counted(causes.length, 'cause')}`;
  STDERR.write(failed ? `${verb} ${reports.length - failed} of ${all}; ${why}.\n` : `${verb} ${all}.\n`);
  if (failed) process.exitCode = 1;
}

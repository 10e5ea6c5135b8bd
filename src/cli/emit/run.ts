import { gzipSync } from 'node:zlib';
import { PupcError } from '../../base/errors.js';
import { printable } from '../../base/wording.js';
import { withEntropy } from '../../compiler/chance.js';
import { describeTally, sumOfTallies } from '../../emit/tally.js';
import { tarArchive } from '../../emit/tar.js';
import { absolutePath } from '../../system/disk.js';
import { writeOutput } from '../../system/output.js';
import { STDERR, STDOUT } from '../../system/streams.js';
import { assertApart, buildSeconds, hasLostOwners } from '../../system/tree/base.js';
import { retireNodes } from '../../system/tree/fleet.js';
import type { EmitFlags } from '../commands/emit.js';
import { reportError, reportLogs, showPath } from '../diagnostics.js';
import { fleetOf, runWithProgress, selectNodes } from '../fleet.js';
import { nodeOptionsOf, projectOptionsOf } from '../options.js';
import { assertNoInput } from '../own-inputs.js';
import { reportSummary, reportsOf } from '../summary.js';
import type { Workspace } from '../workspace.js';
import { EMIT, type EmitReport, type EmitSetup } from './task.js';

export async function emitOne(workspace: Workspace, directory: string, flags: EmitFlags): Promise<void> {
  const setup = setupOf(workspace, directory, flags, false);
  const [{ value, error }] = await runWithProgress('Emitting', EMIT, setup, [nodeOptionsOf(flags)], flags);
  if (error) throw error;
  reportLogs(value.logs ?? [], value.secrets);
  if (value.error) {
    reportError(value.error, value.secrets);
    process.exitCode = 1;
  } else if (flags.print !== undefined || flags.packages) STDOUT.write(value.bytes ?? '');
  else finish([value], setup, flags.tar);
}

export async function emitMany(workspace: Workspace, directory: string, flags: EmitFlags): Promise<void> {
  const setup = setupOf(workspace, directory, flags, true);
  const certnames = await selectNodes(setup.project, flags);
  const shared = nodeOptionsOf(flags);
  const nodes = certnames.map((node) => ({ ...shared, node }));
  const results = await runWithProgress('Emitting', EMIT, setup, nodes, flags);
  const reports: EmitReport[] = reportsOf(certnames, results);
  const written = reports.filter(({ error }) => !error);
  reportSummary(setup.dryRun ? 'Planned' : 'Emitted', reports);
  if (setup.out !== undefined) {
    const names = written.map(({ certname }) => certname);
    for (const name of retireNodes(setup.out, names, fleetOf(setup.project).certnames(), setup)) {
      if (setup.dryRun) STDOUT.write(printable(`remove ${name}/\n`));
      else STDERR.write(printable(`Removed the files of ${name}, which has left the inventory.\n`));
    }
  }
  // An archive that lacks a node must not replace a whole one.
  if (written.length === reports.length) finish(written, setup, flags.tar);
  else if (written.length > 0 && (setup.out || setup.dryRun)) finish(written, setup, undefined);
}

function setupOf(workspace: Workspace, directory: string, flags: EmitFlags, isMany: boolean): EmitSetup {
  const mounts = Object.fromEntries((flags.mount ?? []).map(([name, folder]) => [name, absolutePath(folder)]));
  const project = workspace.open(withEntropy(projectOptionsOf(directory, flags)));
  const inputs = [flags.catalog, flags.facts].map((path) => path && absolutePath(path));
  for (const out of [flags.out, flags.tar]) if (out) assertNoInput(absolutePath(out), project.options, inputs);
  return {
    project,
    tree: { mounts, only: flags.only, exclude: flags.exclude, showSecrets: flags.showSecrets },
    base: baseOf(flags),
    catalogFile: flags.catalog && absolutePath(flags.catalog),
    out: flags.out ? absolutePath(flags.out) : undefined,
    isMany,
    wantsArchive: !!flags.tar,
    seconds: flags.tar || flags.base ? buildSeconds() : 0,
    listsPackages: flags.packages ?? false,
    force: flags.force ?? false,
    print: flags.print,
    dryRun: flags.dryRun ?? false,
    failOn: flags.failOn ?? [],
  };
}

function baseOf(flags: EmitFlags): string | undefined {
  if (flags.base === undefined) return undefined;
  if (flags.base === '') throw new PupcError('--base needs a folder', { kind: 'input' });
  const base = absolutePath(flags.base);
  for (const output of [flags.out, flags.tar]) if (output) assertApart(base, absolutePath(output));
  const message = `Root does not own ${showPath(base)}, so its owner counts as root. Unpack a base as root to keep its other owners`;
  if (hasLostOwners(base)) reportLogs([{ level: 'warning', message }]);
  return base;
}

function finish(reports: readonly EmitReport[], setup: EmitSetup, tar: string | undefined): void {
  const { out, isMany, dryRun } = setup;
  const pathsThatAre = (change: 'created' | 'updated' | 'removed' | 'leftAlone'): string[] =>
    reports.flatMap(
      ({ certname, changes }) => changes?.[change].map((path) => (isMany ? certname + path : path)) ?? [],
    );
  const [created, updated, removed] = [pathsThatAre('created'), pathsThatAre('updated'), pathsThatAre('removed')];
  if (dryRun) {
    const lines = Object.entries({ create: created, update: updated, remove: removed }).flatMap(([verb, paths]) =>
      paths.map((path) => `${verb} ${path.replaceAll('\n', '\\n')}\n`),
    );
    STDOUT.write(printable(lines.join('')));
  } else if (tar) {
    const archive = tarArchive(reports.flatMap(({ bytes }) => bytes ?? []));
    writeOutput(absolutePath(tar), /\.t?gz$/.test(tar) ? gzipSync(archive) : archive, {
      // A layer may hold the base's own secrets, such as /etc/shadow.
      holdsSecrets: setup.tree.showSecrets || setup.base !== undefined,
    });
  }
  const message = (path: string): string => `${path} was there before pupc, and keeps its own mode and owner`;
  reportLogs(pathsThatAre('leftAlone').map((path) => ({ level: 'warning', message: message(path) })));
  const lines = describeTally(sumOfTallies(reports.flatMap(({ tally }) => tally ?? [])));
  const counts = `${created.length} created, ${updated.length} updated, ${removed.length} removed`;
  if (dryRun) lines.push('Nothing was written.');
  else {
    const manifest = `${isMany ? 'NODE/' : ''}.pupc/manifest.json`;
    const places = [out && `${showPath(out)} (${counts})`, tar].filter(Boolean);
    lines.push(`Wrote ${places.join(' and ')}. The details are in ${manifest}.`);
  }
  STDERR.write(printable(`${lines.join('\n')}\n`));
}

import { PupcError } from '../../base/errors.js';
import { listOfNames } from '../../base/wording.js';
import { withConfigFile } from '../../compiler/config-file.js';
import { isInShard } from '../../compiler/fleet/selection.js';
import type { Task } from '../../compiler/fleet/task.js';
import { findSavedCatalogs, readSavedCatalog } from '../../diff/sides/saved-catalogs.js';
import { buildVerification, renderVerification, type VERIFY_FORMATS } from '../../diff/verify/report.js';
import { type NodeVerdict, type VerifySetup, verifyNode } from '../../diff/verify/verdict.js';
import { absolutePath, DISK } from '../../system/disk.js';
import { GitRepository } from '../../system/git.js';
import { openProject } from '../../system/machine.js';
import { STDOUT } from '../../system/streams.js';
import { fleetOf, runWithProgress, selectNodes } from '../fleet.js';
import type { FleetFlags } from '../fleet-options.js';
import { type ProjectFlags, projectOptionsOf } from '../options.js';

export interface VerifyFlags extends ProjectFlags, FleetFlags {
  against: string;
  format: (typeof VERIFY_FORMATS)[number];
  commit?: string;
  values: boolean;
}

export const VERIFY: Task<VerifySetup, readonly [name: string, path: string], NodeVerdict> = {
  name: 'verify',
  nodeOf: ([name]) => name,
  start:
    (setup) =>
    ([name, path]) =>
      verifyNode(setup, name, path),
};

function headOf(directory: string): string | undefined {
  const repository = GitRepository.around(directory);
  return typeof repository === 'string' ? undefined : repository.resolve('HEAD');
}

function catalogsAt(path: string): Map<string, string> {
  const lacksCatalogs = DISK.kind(`${path}/.pupc-pull`) && !DISK.kind(`${path}/catalogs`);
  const found = DISK.kind(path) && !lacksCatalogs ? findSavedCatalogs(DISK, path) : undefined;
  if (found) return found;
  const hint = 'Name a folder of <certname>.json from Puppet, or one that `pupc inventory pull --catalogs` wrote.';
  throw new PupcError(`There are no catalogs at ${path}`, { kind: 'input', hint });
}

export async function runVerify(directory: string, flags: VerifyFlags): Promise<void> {
  const against = absolutePath(flags.against);
  const catalogs = catalogsAt(against);
  const given = projectOptionsOf(directory, flags);
  const isInventory =
    (DISK.list(against) ?? []).some((name) => /\.(json|ya?ml)$/.test(name)) && DISK.kind(`${against}/catalogs`);
  // PuppetDB's catalogs hold what the other nodes had exported when Puppet compiled each.
  const hasExports =
    DISK.kind(against) === 'directory' && readSavedCatalog(DISK, [...catalogs.values()][0]).isFromPuppetDb;
  const { enc, inventory } = withConfigFile(given, DISK);
  // A pull has no classifier output, so that of the code's own inventory still holds.
  const ownClassification = isInventory && inventory && !DISK.kind(`${against}/enc`) && DISK.kind(`${inventory}/enc`);
  const project = openProject({
    ...given,
    enc: enc ?? (ownClassification ? `${inventory}/enc` : undefined),
    inventory: given.inventory ?? (isInventory ? against : undefined),
    catalogs:
      given.catalogs ?? (hasExports && (isInventory || !DISK.kind(`${against}/catalogs`)) ? against : undefined),
  });
  const known = new Set(fleetOf(project).certnames());
  const selected = await selectNodes(project, flags);
  const strangers = flags.nodes
    ? []
    : [...catalogs.keys()].filter((name) => !known.has(name) && (!flags.shard || isInShard(name, flags.shard)));
  const names = [...selected.filter((name) => catalogs.has(name)), ...strangers].sort();
  if (names.length === 0 && !flags.shard)
    throw new PupcError(`${flags.against} has a catalog for none of the chosen nodes`, { kind: 'input' });

  const commit = flags.commit ?? headOf(given.directory as string);
  const setup = {
    project,
    disk: DISK,
    code: { environment: project.environment.name, commit },
    showsValues: flags.values,
  };
  const inputs = names.map((name) => [name, catalogs.get(name) as string] as const);
  const results = await runWithProgress('Verifying', VERIFY, setup, inputs, flags);
  const verdicts = results.map(({ value, error }, index): NodeVerdict => {
    const findings = [{ cause: `pupc stops: ${error?.message}`, hint: error?.hint, count: 1 }];
    return value ?? { name: names[index], status: 'unsupported', namesCommit: false, findings, invented: [] };
  });
  const unchecked = selected.filter((name) => !catalogs.has(name));
  const notes = unchecked.length > 0 ? [`Not checked, for want of Puppet's catalog: ${listOfNames(unchecked)}`] : [];
  const report = buildVerification(verdicts, commit, notes);
  STDOUT.write(renderVerification(report, flags.format));
  if (!report.nodes.every(({ agrees }) => agrees)) process.exitCode = 1;
}

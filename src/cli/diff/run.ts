import { PupcError } from '../../base/errors.js';
import { Vault } from '../../base/vault.js';
import { counted, printable } from '../../base/wording.js';
import { isInShard } from '../../compiler/fleet/selection.js';
import type { ProjectOptions } from '../../compiler/options.js';
import { auditOf } from '../../diff/audit.js';
import { withCauses } from '../../diff/causes/causes.js';
import { CatalogComparer, type CompareOptions } from '../../diff/compare/compare.js';
import type { MountOptions } from '../../diff/compare/contents.js';
import { buildReport, mergeReports } from '../../diff/grouping.js';
import { exitCodeOf, type NodeResult, type Report } from '../../diff/report.js';
import { PEER_FORMATS, renderReport } from '../../diff/reports/formats.js';
import { parseReport } from '../../diff/reports/json.js';
import { FleetDiffer } from '../../diff/run/fleet-differ.js';
import { Inventories } from '../../diff/run/inventories.js';
import { NodeDiffer, type Pair } from '../../diff/run/node-differ.js';
import { parseOverrides } from '../../diff/sides/fact-overrides.js';
import { findSavedCatalogs } from '../../diff/sides/saved-catalogs.js';
import { CodeSide, type Side } from '../../diff/sides/side.js';
import { buildIdentity, cacheFolder } from '../../system/cache.js';
import { absolutePath, DISK, splitPathList } from '../../system/disk.js';
import { writeOutput } from '../../system/output.js';
import { parseStoreOf } from '../../system/parse-store.js';
import { withPool } from '../../system/pool.js';
import { STDERR, STDOUT } from '../../system/streams.js';
import type { WatchedDisk } from '../../system/watched-disk.js';
import type { DiffFlags } from '../commands/diff.js';
import { colorsFor, reportLogs } from '../diagnostics.js';
import { nodeOptionsOf, projectOptionsOf } from '../options.js';
import { assertNoInput } from '../own-inputs.js';
import { withProgress } from '../progress.js';
import { chooseNodes } from './selection.js';
import { SideOpener, type SideRequest } from './sides.js';
import { DIFF, DiffCache, type DiffSetup } from './task.js';

/** A new worker parses all the code again, which pays only with about this many nodes to do. */
const NODES_PER_WORKER = 40;

export async function runDiff(directory: string | undefined, flags: DiffFlags, watched?: WatchedDisk): Promise<void> {
  const out = flags.out ?? flags.output;
  if (out && flags.merge) assertNoInput(absolutePath(out), {}, flags.merge.map(absolutePath));
  const results = flags.merge ? undefined : await compareSides(directory, flags, watched);
  const report = results?.report ?? mergeFiles(flags);
  const colors = colorsFor({ isTTY: !out && STDOUT.isTTY });
  const text = renderReport(flags.format, report, results?.nodes ?? [], {
    isColored: flags.color ?? colors.isColorSupported,
    isVerbose: flags.verbose,
  });
  if (out) writeOutput(absolutePath(out), text);
  else STDOUT.write(text);
  // A report that goes to a file or a program may never be read.
  if (out || flags.format !== 'text') {
    const failed = report.nodes.filter(({ status }) => status.endsWith('broken'));
    for (const { name, failures = [] } of failed.slice(0, 10))
      STDERR.write(printable(`error: ${name}: ${failures.map(({ message }) => message).join('; ')}\n`));
    if (failed.length > 10) STDERR.write(`error: ${counted(failed.length - 10, 'more node')} failed\n`);
    for (const { message, file } of report.errors)
      STDERR.write(printable(`error: ${file ? `${file}: ` : ''}${message}\n`));
    reportLogs(report.warnings.map((message) => ({ level: 'warning', message })));
  }
  process.exitCode = exitCodeOf(report);
}

function mergeFiles({ merge = [], format, from }: DiffFlags): Report {
  if (from !== undefined) throw new PupcError('--merge takes reports, and no --from', { kind: 'input' });
  if (PEER_FORMATS.includes(format))
    throw new PupcError(`A merged report cannot be in the format ${format}`, { kind: 'input' });
  return mergeReports(
    merge.map((path) =>
      parseReport(path, DISK.kind(absolutePath(path)) === 'file' ? DISK.read(absolutePath(path)) : undefined),
    ),
  );
}

async function compareSides(
  directory: string | undefined,
  flags: DiffFlags,
  watched: WatchedDisk | undefined,
): Promise<{ report: Report; nodes: NodeResult[] }> {
  const requests = [requestOf('from', flags), requestOf('to', flags)] as const;
  if (requests[0].named === undefined)
    throw new PupcError('Say what to compare with', { kind: 'input', hint: 'Pass --from REF, as in --from main.' });
  const options = withMounts(
    projectOptionsOf(directory ?? flags.basedir ?? folderOfCode(flags.to) ?? '.', flags),
    flags,
  );
  const compare = compareOptionsOf(flags, DISK.realPath(options.directory as string));
  // This checks the rules before any work is done.
  new CatalogComparer(compare);

  const now = Date.now();
  const cache = flags.cache ? new DiffCache(cacheFolder()) : undefined;
  const inventories = new Inventories(cache && new Vault(cache.records), buildIdentity());
  const opener = new SideOpener(options, now, inventories, cache && parseStoreOf, watched);
  const sides = pairedIfSingle(await opener.open(requests), flags);
  const out = flags.out ?? flags.output;
  if (out) for (const side of sides) assertNoInputOf(side, absolutePath(out));
  const chosen = await chooseNodes(sides, flags);
  if (flags.format === 'octocatalog' && chosen.length > 1 && !flags.quiet)
    opener.notes.push("octocatalog-diff's format is for one node: each entry also has a `node` here");
  if (!flags.quiet) reportLogs(opener.notes.map((message) => ({ level: 'notice', message })));
  const [from, to] = sides.map((side) => (side instanceof CodeSide ? side : undefined));
  for (const side of [from, to]) side?.choose(chosen);

  const { shard } = flags;
  const names = chosen.filter((name) => !shard || isInShard(name, shard));
  const setup: DiffSetup = {
    projects: [from, to],
    disk: DISK,
    now,
    compare,
    cacheFolder: flags.cache ? cacheFolder() : undefined,
  };
  const { nodes, differ } = await diffOnPool(sides, names, setup, cache, flags);
  cache?.prune(differ.compiles);
  if (flags.stats) STDERR.write(`${counted(differ.compiles, 'compile')} for ${counted(names.length, 'node')}\n`);
  const [oldLabel, newLabel] = requests.map(({ named = '.' }, at) =>
    named !== '.' && DISK.kind(absolutePath(named)) ? named : sides[at].label,
  );
  const judged = opener.withoutFalseFixes(nodes);
  const { errors = [], unproved = [] } = to ? auditOf(to, chosen, opener.changedFiles(), judged) : {};
  unproved.push(...opener.unproved());
  const heading = { from: oldLabel, to: newLabel, shard, warnings: differ.warnings, errors, unproved };
  const report = buildReport(heading, judged);
  const isTraced = flags.causes && from && to && !compare.withDetail && report.groups.length > 0;
  return {
    report: isTraced ? withCauses(report, judged, [from, to], compare.root ?? '/', now) : report,
    nodes: judged,
  };
}

function diffOnPool(
  sides: Pair<Side>,
  names: readonly string[],
  setup: DiffSetup,
  cache: DiffCache | undefined,
  flags: DiffFlags,
): Promise<{ nodes: NodeResult[]; differ: FleetDiffer }> {
  const here = new NodeDiffer(setup, cache);
  const task: typeof DIFF = { ...DIFF, start: () => (job) => here.perform(job) };
  return withProgress('Comparing', (onProgress) => {
    const { jobs, workerMemory } = flags;
    return withPool(task, setup, { jobs, workerMemory, inputsPerThread: NODES_PER_WORKER, onProgress }, async (run) => {
      const differ = new FleetDiffer(sides, here, run, buildIdentity());
      return { nodes: await differ.diff(names), differ };
    });
  });
}

function assertNoInputOf(side: Side, out: string): void {
  if (side instanceof CodeSide) assertNoInput(out, side.options, [side.adjustments.node.facts]);
  else assertNoInput(out, {}, [absolutePath(side.label), ...side.catalogs.values()]);
}

function withMounts(options: ProjectOptions, { mount = [] }: DiffFlags): MountOptions {
  if (mount.length === 0) return options;
  const mounts = mount.map(([name, folder]) => {
    const path = absolutePath(folder);
    if (DISK.kind(path) === 'directory') return [name, DISK.realPath(path) as string];
    throw new PupcError(`The mount '${name}' has no folder at ${path}`, { kind: 'input' });
  });
  const allowRead = [...(options.allowRead ?? []), ...mounts.map(([, folder]) => folder)];
  return { ...options, allowRead, mounts: Object.fromEntries(mounts) };
}

function requestOf(side: 'from' | 'to', flags: DiffFlags): SideRequest {
  const facts = flags[`${side}Facts`] ?? flags[`${side}FactFile`] ?? flags.facts ?? flags.factFile;
  const overrides = (kind: 'FactOverride' | 'EncOverride', both: string[] = []): ReturnType<typeof parseOverrides> =>
    [...both, ...(flags[`${side}${kind}`] ?? [])].flatMap(parseOverrides);
  return {
    named: flags[`${side}Catalog`] ?? flags[side],
    modulepath: flags[`${side}Modulepath`]?.flatMap(splitPathList).map(absolutePath),
    pathMap: Object.fromEntries((flags[`${side}PathMap`] ?? []).map(([from, to]) => [from, absolutePath(to)])),
    adjustments: {
      node: nodeOptionsOf({ ...flags, node: undefined, facts }),
      facts: overrides('FactOverride', flags.factOverride),
      parameters: overrides('EncOverride', flags.encOverride),
    },
  };
}

function compareOptionsOf(flags: DiffFlags, root: string | undefined): CompareOptions {
  const listed = (lists: string[] | false | undefined): string[] => (lists || []).flatMap((list) => list.split(','));
  return {
    ignore: flags.ignore,
    ignoreAttributes: flags.ignoreAttr,
    ignoreTags: listed(flags.ignoreTags),
    filters: [...listed(flags.filters), ...(flags.suppressAbsentFileDetails === false ? [] : ['AbsentFile'])],
    includeTags: flags.includeTags,
    withDetail: PEER_FORMATS.includes(flags.format),
    root,
  };
}

/** With two folders and no DIR, the new one is where the code is. */
function folderOfCode(named: string | undefined): string | undefined {
  const path = named ? absolutePath(named) : undefined;
  return path && DISK.kind(path) === 'directory' && !findSavedCatalogs(DISK, path) ? path : undefined;
}

/** Two catalog files are compared whatever their nodes are called. */
function pairedIfSingle([from, to]: Pair<Side>, flags: DiffFlags): Pair<Side> {
  const areFiles = [flags.fromCatalog ?? flags.from, flags.toCatalog ?? flags.to].every(
    (named) => named && DISK.kind(absolutePath(named)) === 'file',
  );
  if (!areFiles || from instanceof CodeSide || to instanceof CodeSide) return [from, to];
  const name = flags.node ?? flags.hostname ?? [...to.catalogs.keys()][0];
  const [old, current] = [from, to].map((side) => ({
    ...side,
    catalogs: new Map([[name, [...side.catalogs.values()][0]]]),
  }));
  return [old, current];
}

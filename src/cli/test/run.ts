// `pupc test`: finds the specs, spreads them over threads, and reports.

import { availableParallelism } from 'node:os';
import { asPupcError } from '../../base/errors.js';
import { FileStore } from '../../base/file-store.js';
import { dirname } from '../../base/paths.js';
import { withConfigFile } from '../../compiler/config-file.js';
import type { TaskResult } from '../../compiler/fleet/task.js';
import { rootsOf } from '../../compiler/project.js';
import { absolutePath, DISK } from '../../system/disk.js';
import { writeOutput } from '../../system/output.js';
import { withPool } from '../../system/pool.js';
import { STDERR, STDOUT } from '../../system/streams.js';
import { FolderWatcher } from '../../system/watch.js';
import { Dependencies } from '../../testing/changes.js';
import { coverageOf, summarize, toLcov } from '../../testing/coverage/index.js';
import { type Discovered, discover, type SpecFile } from '../../testing/discovery.js';
import { failureOfError } from '../../testing/failures.js';
import { factsFolderOf, findInstalledFacterdb } from '../../testing/gems/fact-source.js';
import { jsonReport, junitReport } from '../../testing/report/machine-formats.js';
import { Report } from '../../testing/report/report.js';
import { LiveText, NO_COLORS, summaryText } from '../../testing/report/text.js';
import type { FileResult } from '../../testing/results.js';
import type { RunSetup } from '../../testing/runner.js';
import type { TestFlags } from '../commands/test.js';
import { colorsFor, reportError, reportLogs, showPath } from '../diagnostics.js';
import { projectOptionsOf } from '../options.js';
import { assertNoInput } from '../own-inputs.js';
import { TEST, type TestJob } from './task.js';

/** The variables by which people steer these suites. They hold no secrets, so the sandbox lets them in. */
const SUITE_VARIABLES = ['SPEC_FACTS_OS', 'SPEC_FACTS_STRICT', 'SIMP_FACTS_OS', 'STRICT_VARIABLES'];
const ONCEOVER_PARTS = 8;
const NO_COVERAGE = { declared: [], touched: [], filtered: [], demand: undefined };

type RunJobs = (jobs: readonly TestJob[]) => Promise<unknown>;

/** Thrown to stop the pool from handing out more files. */
class Stop {}

/** DIR may be left out before the files. */
function separate(first: string | undefined, rest: string[]): [directory: string, files: string[]] {
  if (first === undefined) return ['.', rest];
  const path = absolutePath(first);
  const isInsideSpec = /(^|\/)spec(\/|$)/.test(first) && !DISK.kind(`${path}/spec`) && !DISK.kind(`${path}/manifests`);
  if (DISK.kind(path) === 'directory' ? !isInsideSpec : !/\.(rb|yaml)\b/.test(first)) return [first, rest];
  const isBelowHere = path.startsWith(`${absolutePath('.')}/`) && DISK.kind(absolutePath('environment.conf'));
  const cut = path.lastIndexOf('/spec/') >>> 0;
  const directory = isBelowHere ? '.' : path.endsWith('/spec') ? dirname(path) : path.slice(0, cut);
  return [directory, [first, ...rest].map(absolutePath)];
}

function facterdbFor(directory: string, given: string | undefined): string | undefined {
  if (given === undefined) return findInstalledFacterdb(DISK, directory, process.env);
  return given === 'builtin' || given === 'all' ? undefined : factsFolderOf(DISK, absolutePath(given));
}

function resultOf({ value, error }: TaskResult<FileResult>, { path, suite }: SpecFile): FileResult {
  if (!error) return value;
  const errors = [failureOfError(error)];
  return {
    file: path,
    suite: suite.directory,
    examples: [],
    errors,
    warnings: [],
    coverage: NO_COVERAGE,
    steps: [],
    compiles: 0,
    reads: [path],
  };
}

const hasFailed = ({ errors, examples }: FileResult): boolean =>
  errors.length > 0 || examples.some(({ failure }) => failure);
const keyOf = ({ path, part }: SpecFile): string => `${path} ${part?.index}`;

class TestRun {
  readonly setup: RunSetup;
  private readonly directory: string;
  private readonly excluded: readonly string[];
  private results = new Map<string, FileResult>();
  private queue: SpecFile[] = [];
  private live: LiveText | undefined = undefined;
  private round = 0;

  constructor(
    directory: string,
    private readonly named: readonly string[],
    private readonly flags: TestFlags,
  ) {
    const env = [...SUITE_VARIABLES, ...(flags.env ?? [])];
    const options = withConfigFile(projectOptionsOf(directory, { ...flags, env }), DISK);
    this.directory = absolutePath(directory);
    this.excluded = [...(options.testExclude ?? []), ...(flags.exclude ?? [])];
    this.setup = {
      options,
      facterdb: facterdbFor(this.directory, flags.facterdb),
      offersAllSystems: flags.facterdb === 'all',
      names: flags.example,
      tags: flags.tag,
      failFast: flags.failFast ? 1 : undefined,
      countsSteps: flags.coverage,
      recordsReads: flags.watch,
    };
  }

  discover(): Discovered {
    const { shard } = this.flags;
    const files = new FileStore(DISK, { roots: rootsOf(this.setup.options) });
    const found = discover(
      files,
      this.directory,
      this.named,
      Math.max(ONCEOVER_PARTS, shard?.count ?? 0),
      this.excluded,
    );
    const share = <T>(all: readonly T[]): T[] => all.filter((_one, i) => !shard || i % shard.count === shard.index - 1);
    return { ...found, specs: share(found.specs), skipped: share(found.skipped) };
  }

  /** Files are shown in their order, whichever thread is done first. */
  readonly onResult = (outcome: TaskResult<FileResult>, { spec }: TestJob): void => {
    const result = resultOf(outcome, spec);
    this.results.set(keyOf(spec), result);
    while (this.queue.length > 0 && this.results.has(keyOf(this.queue[0]))) this.show(this.queue.shift() as SpecFile);
    if (this.flags.failFast && hasFailed(result)) throw new Stop();
  };

  async run(found: Discovered, runJobs: RunJobs): Promise<ReadonlyMap<string, FileResult>> {
    const { specs, warnings } = found;
    const { format, out } = this.flags;
    const startedAt = performance.now();
    const isText = format === 'progress' || format === 'documentation';
    const colors = colorsFor(STDOUT);
    this.live = out ? new LiveText('progress', colors) : isText ? new LiveText(format, colors) : undefined;
    this.results = new Map();
    this.queue = [...specs];
    const round = this.round++;
    await runJobs(this.ordered(specs).map((spec) => ({ spec, round }))).catch((thrown: unknown) => {
      if (!(thrown instanceof Stop)) throw thrown;
    });
    for (const spec of this.queue.splice(0)) this.show(spec);
    const results = specs.flatMap((spec) => this.results.get(keyOf(spec)) ?? []);
    const report = new Report(this.directory, results, found, (performance.now() - startedAt) / 1000);
    if (this.live && (out || format === 'progress')) STDOUT.write('\n');
    const messages = new Set([...warnings, ...results.flatMap((result) => result.warnings)]);
    reportLogs(Array.from(messages, (message) => ({ level: 'warning', message })));
    if (out) writeOutput(absolutePath(out), this.whole(report));
    STDOUT.write(this.live ? summaryText(report, colors, !!this.flags.coverage) : this.whole(report));
    if (this.flags.coverage) this.writeLcov(results);
    process.exitCode = report.hasPassed ? 0 : 1;
    return this.results;
  }

  /** The longest files go first, so that no thread is left alone with one at the end. */
  private ordered(specs: readonly SpecFile[]): SpecFile[] {
    if (this.flags.failFast || (this.flags.jobs ?? availableParallelism()) === 1) return [...specs];
    const sizes = new Map(specs.map((spec) => [spec, DISK.read(spec.path)?.length ?? 0]));
    const longest = new Set(specs.toSorted((a, b) => (sizes.get(b) ?? 0) - (sizes.get(a) ?? 0)).slice(0, 4));
    return [...longest, ...specs.filter((spec) => !longest.has(spec))];
  }

  private writeLcov(results: readonly FileResult[]): void {
    const steps = results.flatMap((result) => result.steps);
    const covered = [...new Set(results.map(({ suite }) => suite))].flatMap((suite) => coverageOf(DISK, suite, steps));
    const path = this.flags.lcov ? absolutePath(this.flags.lcov) : `${this.directory}/coverage/lcov.info`;
    writeOutput(path, toLcov(covered, this.directory));
    const { lines, branches } = summarize(covered);
    const counts = `${lines.hit} of ${lines.found} lines and ${branches.hit} of ${branches.found} branches`;
    (this.live ? STDOUT : STDERR).write(`\nThe specs ran ${counts}: see ${showPath(path)}\n`);
  }

  private show(spec: SpecFile): void {
    if (this.live) STDOUT.write(this.live.of(this.results.get(keyOf(spec))?.examples ?? []));
  }

  private whole(report: Report): string {
    const { format, coverage = false } = this.flags;
    if (format === 'json') return jsonReport(report, coverage);
    if (format === 'junit') return junitReport(report);
    const live = new LiveText(format, NO_COLORS);
    return `${report.results.map(({ examples }) => live.of(examples)).join('')}\n${summaryText(report, NO_COLORS, coverage)}`;
  }
}

async function watch(run: TestRun, first: Discovered, runJobs: RunJobs): Promise<never> {
  const watcher = new FolderWatcher();
  const known = new Map<string, Dependencies>();
  for (let due = first; ; ) {
    for (const { suite } of due.specs) watcher.add(`${suite.directory}/spec`);
    if (due === first || due.specs.length > 0) {
      for (const [key, { reads }] of await run.run(due, runJobs)) known.set(key, new Dependencies(DISK, reads));
      for (const folder of new Set([...known.values()].flatMap(({ folders }) => [...folders]))) watcher.add(folder);
      STDERR.write('\nWatching for changes. Press Ctrl-C to stop.\n');
    }
    const changes = [...(await watcher.changes())];
    const isDue = (spec: SpecFile): boolean =>
      changes.some((path) => known.get(keyOf(spec))?.isAffectedBy(path) ?? true);
    due = { specs: [], notRun: [], skipped: [], warnings: [] };
    try {
      due = { ...due, specs: run.discover().specs.filter(isDue) };
    } catch (thrown) {
      reportError(asPupcError(thrown));
    }
  }
}

export async function runTests(first: string | undefined, rest: string[], flags: TestFlags): Promise<void> {
  const run = new TestRun(...separate(first, rest), flags);
  for (const out of [flags.out, flags.lcov]) if (out) assertNoInput(absolutePath(out), run.setup.options);
  const found = run.discover();
  await withPool(TEST, run.setup, { jobs: flags.jobs, onResult: run.onResult }, async (runJobs) => {
    await (flags.watch ? watch(run, found, runJobs) : run.run(found, runJobs));
  });
}

// Runs spec files one after another, sharing parsed code between them. Each thread has one.
import { FileStore } from '../base/file-store.js';
import { DEFAULT_LIMITS, limitExceeded } from '../base/limits.js';
import { Trace } from '../base/trace.js';
import type { Machine } from '../compiler/machine.js';
import type { ProjectOptions } from '../compiler/options.js';
import { rootsOf } from '../compiler/project.js';
import { loadFile } from '../ruby/index.js';
import { StepCounter } from './coverage/index.js';
import { type SpecFile, specFilesBeside } from './discovery.js';
import { failureOfError } from './failures.js';
import { FileRun } from './file-run.js';
import { FactSource } from './gems/fact-source.js';
import { passOver } from './gems/lacked.js';
import { declareOnceover } from './onceover/examples.js';
import { SpecCompiler } from './puppet/compiler.js';
import { Session } from './puppet/session.js';
import type { FileResult } from './results.js';
import type { Selection } from './rspec/selection.js';

/** A watchdog costs a thread, so one serves all the examples that start within this time. */
const WATCHDOG_MS = 1000;

export interface RunSetup extends Pick<Selection, 'names' | 'tags'> {
  readonly options: ProjectOptions;
  /** The `facts` folder of a facterdb. */
  readonly facterdb?: string | undefined;
  /** Whether `on_supported_os` also gives the built-in systems that FacterDB lacks. */
  readonly offersAllSystems?: boolean | undefined;
  /** A file stops after so many failures. */
  readonly failFast?: number | undefined;
  readonly countsSteps?: boolean | undefined;
  readonly recordsReads?: boolean | undefined;
}

export class SpecRunner {
  private readonly facts: FactSource;
  private compiler: SpecCompiler;

  constructor(
    private readonly setup: RunSetup,
    private readonly machine: Machine,
  ) {
    this.facts = new FactSource(machine.files, setup.facterdb, setup.offersAllSystems);
    this.compiler = this.newCompiler();
  }

  run(spec: SpecFile): FileResult {
    const { compiler, setup } = this;
    const trace = new Trace();
    const before = compiler.compiles;
    compiler.trace = setup.recordsReads ? trace : undefined;
    if (setup.countsSteps) compiler.steps ??= new StepCounter();
    let run = compiler.files.track(trace, () => this.newRun(spec));
    const steps = this.steps(spec, run, (retry) => {
      run = retry;
    });
    if (!compiler.files.track(trace, () => this.inTime(steps))) this.giveUp(run);
    const { examples, errors, warnings, session } = run;
    return {
      file: spec.path,
      suite: spec.suite.directory,
      examples,
      errors,
      warnings: [...warnings],
      coverage: session.coverage.result(),
      steps: compiler.steps?.take() ?? [],
      compiles: compiler.compiles - before,
      reads: [...new Set(compiler.trace?.reads().map(({ path }) => path))],
    };
  }

  private *steps(spec: SpecFile, first: FileRun, onRetry: (run: FileRun) => void): Generator<void> {
    const { names, tags, failFast = Number.POSITIVE_INFINITY } = this.setup;
    let run = first;
    const gems = new Set<string>();
    // Only a `require` that nothing rescues is passed over, so code that can do without a gem still does.
    while (!this.load(run, spec, []) && run.lackedGem !== undefined && !gems.has(run.lackedGem)) {
      run = this.newRun(spec, gems.add(run.lackedGem));
      onRetry(run);
    }
    if (run.errors.length > 0) {
      // RSpec loads a suite into one Ruby, so a file may lean on what an earlier one defined.
      const earlier = spec.part ? [] : specFilesBeside(this.compiler.files, spec).filter((path) => path < spec.path);
      const mayLean = /^(NameError|NoMethodError|ArgumentError)$/.test(run.errors[0].className);
      if (!mayLean || earlier.length === 0) return;
      run = this.newRun(spec, gems);
      if (!this.load(run, spec, earlier)) return;
      onRetry(run);
    }
    let failures = 0;
    for (const { status } of run.run({ lines: spec.lines, ids: spec.ids, names, tags })) {
      if (status === 'failed' && ++failures >= failFast) return;
      yield;
    }
  }

  private load(run: FileRun, spec: SpecFile, others: readonly string[]): boolean {
    return run.attempt(() => {
      if (spec.part) return declareOnceover(run.vm, spec.path, spec.part);
      run.prepare(others);
      loadFile(run.vm, spec.path);
    });
  }

  private get limits(): typeof DEFAULT_LIMITS {
    return { ...DEFAULT_LIMITS, ...this.setup.options.limits };
  }

  private inTime(steps: Generator<void>): boolean {
    for (;;) {
      const progress = this.machine.withTimeLimit(this.limits.seconds + WATCHDOG_MS / 1000, () => {
        const until = performance.now() + WATCHDOG_MS;
        let step = steps.next();
        while (!step.done && performance.now() < until) step = steps.next();
        return step;
      });
      if (!progress || progress.done) return progress !== undefined;
    }
  }

  /** What was cut off may have left a cache half filled. */
  private giveUp(run: FileRun): void {
    const { current } = run;
    const error = limitExceeded(
      this.limits,
      'seconds',
      'The spec took too many seconds, and the rest of its file did not run',
    );
    if (current) run.record({ example: current, status: 'failed', description: current.description, thrown: error });
    else run.errors.push(failureOfError(error));
    this.compiler = this.newCompiler();
  }

  private newRun({ suite, path }: SpecFile, lackedGems: Iterable<string> = []): FileRun {
    const run = new FileRun(new Session(suite, path, this.compiler, this.facts), this.machine);
    passOver(run.vm, lackedGems);
    return run;
  }

  private newCompiler(): SpecCompiler {
    const { machine, limits } = this;
    const { options } = this.setup;
    const roots = rootsOf(options);
    const pathMap = Object.entries(options.pathMap ?? {});
    const files = new FileStore(machine.files, { roots, pathMap, parseCache: machine.parseCache, limits });
    return new SpecCompiler(options, { ...machine, withTimeLimit: (_seconds, work) => work() }, roots, files);
  }
}

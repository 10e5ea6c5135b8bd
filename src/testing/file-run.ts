// One spec file, in a Ruby of its own.
import seedrandom from 'seedrandom';
import { DEFAULT_LIMITS } from '../base/limits.js';
import { sealedHost } from '../base/sealed-host.js';
import type { Span } from '../base/source.js';
import type { Machine } from '../compiler/machine.js';
import type { Runtime } from '../plugins/runtime.js';
import { startRuntime } from '../plugins/start.js';
import { diskOf } from '../ruby/core/io/disk.js';
import { loadFile, loadPath, str } from '../ruby/index.js';
import { installAgent } from './agent/index.js';
import { failureOf } from './failures.js';
import { installGems } from './gems/index.js';
import { blamedOnGems, lackedGem } from './gems/lacked.js';
import { installRspecPuppet } from './puppet/groups.js';
import { attachSession, type Session } from './puppet/session.js';
import { SpecSettings } from './puppet/settings.js';
import type { ExampleResult, Failure } from './results.js';
import { runExamples, type Verdict } from './rspec/execution.js';
import { installRspec } from './rspec/index.js';
import { type Selection, selectExamples } from './rspec/selection.js';
import { type Example, worldOf } from './rspec/world.js';
import { watchOwnTypes } from './surroundings/own-types.js';
import { noteOriginals } from './surroundings/replaced.js';

export class FileRun {
  readonly examples: ExampleResult[] = [];
  readonly errors: Failure[] = [];
  readonly warnings = new Set<string>();
  readonly vm: Runtime;
  /** The example under way. */
  current: Example | undefined = undefined;
  /** The gem for want of which the file did not load. */
  lackedGem: string | undefined = undefined;
  private startedAt = 0;

  constructor(
    readonly session: Session,
    machine: Machine,
  ) {
    const { compiler, suite, file } = session;
    const { options, files } = compiler;
    const host = sealedHost({
      files,
      outside: machine.outside(options),
      limits: { ...DEFAULT_LIMITS, ...options.limits },
      variables: new Map(Object.entries(options.env ?? {})),
      now: () => machine.now(),
      random: seedrandom(`${file.slice(suite.directory.length)}\0${options.seed ?? ''}`),
      log: (level, message) => level === 'warning' && this.warnings.add(message),
    });
    const { environment } = compiler.project(suite, 'rp_env', [`${suite.directory}/spec/fixtures/modules`]);
    const vm = startRuntime({ host, environment, settings: new SpecSettings() });
    this.vm = vm;
    attachSession(vm, session);
    diskOf(vm).workingFolder = suite.directory;
    loadPath(vm).items.unshift(str(`${suite.directory}/lib`), str(`${suite.directory}/spec`));
    installRspec(vm);
    installRspecPuppet(vm);
    installAgent(vm);
    installGems(vm);
    watchOwnTypes(vm);
    noteOriginals(vm);
  }

  /** What `.rspec` requires, and other files for the sake of what they define. Their examples do not run. */
  prepare(others: readonly string[]): void {
    const { vm } = this;
    const flags = vm.host.files.readText(`${this.session.suite.directory}/.rspec`) ?? '';
    for (const [, feature] of flags.matchAll(/^\s*(?:--require[ =]|-r ?)\s*['"]?([^\s'"]+)/gm)) {
      vm.send(vm.main, 'require', [str(feature)]);
    }
    for (const other of others) loadFile(vm, other);
    worldOf(vm).groups.length = 0;
  }

  /** False where the work threw, which is then an error of the file. */
  attempt(work: () => void): boolean {
    try {
      work();
      return true;
    } catch (thrown) {
      this.lackedGem = lackedGem(this.vm, thrown);
      this.errors.push(this.failureOf(thrown, undefined));
      return false;
    }
  }

  /** Pauses after each example. */
  *run(selection: Selection): Generator<ExampleResult> {
    const { vm } = this;
    let examples: Example[] = [];
    this.attempt(() => {
      examples = selectExamples(vm, this.session.file, selection);
    });
    const verdicts = runExamples(vm, examples, {
      onStart: (example) => {
        this.current = example;
        this.startedAt = performance.now();
      },
      onError: (thrown) => this.errors.push(this.failureOf(thrown, undefined)),
    });
    for (const verdict of verdicts) yield this.record(verdict);
  }

  record({ example, status, description, pendingMessage, thrown }: Verdict): ExampleResult {
    const { span, group, id } = example;
    const result = {
      id,
      groups: group.lineage.map((outer) => outer.description),
      description,
      fullDescription: `${group.fullDescription} ${description}`,
      file: span?.source.path ?? this.session.file,
      line: span?.source.lineAt(span.start) ?? 1,
      status,
      seconds: (performance.now() - this.startedAt) / 1000,
      pendingMessage,
      failure: thrown === undefined ? undefined : this.failureOf(thrown, span),
    };
    this.examples.push(result);
    this.current = undefined;
    this.session.secrets.clear();
    return result;
  }

  private failureOf(thrown: unknown, span: Span | undefined): Failure {
    const secrets = new Set([...this.session.secrets].flatMap((known) => [...known]));
    return failureOf(this.vm, blamedOnGems(this.vm, thrown), span, secrets);
  }
}

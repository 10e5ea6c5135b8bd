// Compiles for specs: each distinct catalog once, apart from the spec's own Ruby.

import type { PupcError } from '../../base/errors.js';
import type { FileStore } from '../../base/file-store.js';
import { dirname } from '../../base/paths.js';
import { recentEntryOf } from '../../base/tables.js';
import type { Trace } from '../../base/trace.js';
import { type Outcome, publish } from '../../compiler/compile.js';
import type { Tracked } from '../../compiler/dependencies.js';
import { moduleNameOf } from '../../compiler/layout.js';
import type { Machine } from '../../compiler/machine.js';
import type { ProjectOptions } from '../../compiler/options.js';
import { evaluateNode } from '../../compiler/phases.js';
import { type CompileRequest, Project } from '../../compiler/project.js';
import { resolveDeferred } from '../../compiler/validate/index.js';
import type { Run, Stub } from '../../evaluator/run.js';
import { deepCopy, keyOf, type Value } from '../../values/value.js';
import type { StepCounter } from '../coverage/index.js';
import { SpecCatalog } from './catalog.js';
import type { Suite } from './session.js';

/** Each kept catalog holds its whole compile, for the checks that only some examples ask for. */
const MOST_KEPT_RESOURCES = 12_000;
const LEAST_WEIGHT = 60;
const MOST_KEPT_PROJECTS = 8;
const MOST_KEPT_TEXTS = 2000;

export interface Catalogs {
  readonly catalog: SpecCatalog;
  readonly exported: SpecCatalog;
}

interface Kept {
  readonly outcome: Tracked<Catalogs>;
  readonly weight: number;
  /** What the spec's own functions were asked, and what they answered. */
  readonly answers: readonly (readonly [name: string, args: Value[], answer: string])[];
}

/** Errors of Deferred calls, which Puppet raises after the compile and so does not reword. */
export const lateErrors = new WeakSet<PupcError>();

const THREW = 'an error';

/** Undefined where the stub throws, so that an error is never taken for an earlier one. */
function answerOf(stub: Stub | undefined, args: Value[]): string | undefined {
  try {
    return keyOf(stub?.(args.map(deepCopy)) ?? null);
  } catch {
    return undefined;
  }
}

export class SpecCompiler {
  compiles = 0;
  /** Collects what compiles read, where it is set. */
  trace: Trace | undefined = undefined;
  steps: StepCounter | undefined = undefined;
  private readonly projects = new Map<string, Project>();
  private readonly kept = new Map<string, Kept>();
  private readonly textIds = new Map<string, number>();
  private nextTextId = 0;
  private weight = 0;

  constructor(
    readonly options: ProjectOptions,
    private readonly machine: Machine,
    private readonly roots: readonly string[],
    readonly files: FileStore,
  ) {}

  /** A short stand-in for long text that many keys hold. */
  idOf(text: string): number {
    if (this.textIds.size > MOST_KEPT_TEXTS) this.textIds.clear();
    if (!this.textIds.has(text)) this.textIds.set(text, this.nextTextId++);
    return this.textIds.get(text) as number;
  }

  /** A suite's own module is found even where no link in its fixtures names it. */
  project(suite: Suite, environment: string, folders: readonly string[]): Project {
    const { options, files, machine, roots, projects } = this;
    const modulepath = [...new Set([...folders, ...suite.modulepath, ...(options.modulepath ?? [])])].filter(
      (folder) => files.kind(folder) === 'directory',
    );
    // The modules of one repository share a project, and with it all that has been loaded.
    const isOnPath = suite.modulepath.includes(dirname(suite.directory));
    const key = [isOnPath ? '' : suite.directory, environment, ...modulepath].join('\0');
    return recentEntryOf(projects, MOST_KEPT_PROJECTS, key, () => {
      const isNamed = !isOnPath && moduleNameOf(files, suite.directory) !== undefined;
      const directory = isNamed ? suite.directory : undefined;
      return new Project({ ...options, directory, environment, modulepath }, machine, { roots });
    });
  }

  /** `key` stands for all that the request will hold, but for what its stubs answer. */
  compile(
    key: string,
    project: Project,
    stubs: ReadonlyMap<string, Stub>,
    request: () => CompileRequest,
  ): Outcome<Catalogs> {
    let kept = this.kept.get(key);
    if (!kept?.answers.every(([name, args, answer]) => answerOf(stubs.get(name), args) === answer)) {
      this.weight -= kept?.weight ?? 0;
      kept = this.compileToKeep(project, stubs, request());
      this.weight += kept.weight;
    }
    this.kept.delete(key);
    this.makeRoom();
    this.kept.set(key, kept);
    this.trace?.add(kept.outcome.dependencies.files);
    return kept.outcome;
  }

  /** A finished compile, in whose top scope functions can be called. */
  start(project: Project, request: CompileRequest): Outcome<{ run: Run; catalog: () => SpecCatalog }> {
    this.compiles++;
    const outcome = project.run({ ...request, onStep: this.steps?.onStep }, (run, site, input) => {
      evaluateNode(run, site, input.node);
      return { run, catalog: () => new SpecCatalog(run, publish(run, input).catalog, true) };
    });
    this.trace?.add(outcome.dependencies.files);
    return outcome;
  }

  /** For what reads files after its compile has returned: validation, and calls of functions. */
  observing<T>({ host: { files } }: Run, work: () => T): T {
    return this.trace ? files.track(this.trace, work) : work();
  }

  private compileToKeep(project: Project, stubs: ReadonlyMap<string, Stub>, request: CompileRequest): Kept {
    const answers: [string, Value[], string][] = [];
    const recording =
      (name: string, stub: Stub): Stub =>
      (args) => {
        const entry: [string, Value[], string] = [name, args.map(deepCopy), THREW];
        answers.push(entry);
        const answer = stub(args);
        entry[2] = keyOf(answer ?? null);
        return answer;
      };
    const outcome = this.compileAnew(project, {
      ...request,
      stubs: new Map(Array.from(stubs, ([name, stub]) => [name, recording(name, stub)])),
      onStep: this.steps?.onStep,
    });
    return { outcome, answers, weight: LEAST_WEIGHT + (outcome.error ? 0 : outcome.catalog.resources.length) };
  }

  private compileAnew(project: Project, request: CompileRequest): Tracked<Catalogs> {
    this.compiles++;
    return project.run(request, (run, site, input) => {
      evaluateNode(run, site, input.node);
      const { catalog, exported } = publish(run, input);
      try {
        return {
          catalog: new SpecCatalog(run, resolveDeferred(run, catalog)),
          exported: new SpecCatalog(run, resolveDeferred(run, { ...catalog, resources: exported, edges: [] })),
        };
      } catch (thrown) {
        lateErrors.add(thrown as PupcError);
        throw thrown;
      }
    });
  }

  private makeRoom(): void {
    for (const [key, { weight }] of this.kept) {
      if (this.weight <= MOST_KEPT_RESOURCES) return;
      this.kept.delete(key);
      this.weight -= weight;
    }
  }
}

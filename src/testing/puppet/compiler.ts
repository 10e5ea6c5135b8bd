// The projects in which one thread's specs compile.

import { BoundedCache } from '../../base/bounded-cache.js';
import type { FileStore } from '../../base/file-store.js';
import { dirname } from '../../base/paths.js';
import type { Trace } from '../../base/trace.js';
import type { CompileInput, Outcome } from '../../compiler/compile.js';
import { moduleNameOf } from '../../compiler/layout.js';
import type { Machine } from '../../compiler/machine.js';
import type { ProjectOptions } from '../../compiler/options.js';
import { evaluateNode } from '../../compiler/phases.js';
import { type CompileRequest, Project } from '../../compiler/project.js';
import type { Run } from '../../evaluator/run.js';
import type { Disk } from '../../ruby/core/io/disk.js';
import type { StepCounter } from '../coverage/index.js';
import { WrittenFiles } from '../surroundings/written-files.js';
import type { Suite } from './session.js';

interface Opened {
  readonly project: Project;
  readonly written: WrittenFiles;
}

export class SpecCompiler {
  compiles = 0;
  /** Collects what compiles read, where it is set. */
  trace: Trace | undefined = undefined;
  steps: StepCounter | undefined = undefined;
  private readonly projects = new BoundedCache<string, Opened>(8);

  constructor(
    readonly options: ProjectOptions,
    private readonly machine: Machine,
    private readonly roots: readonly string[],
    readonly files: FileStore,
  ) {}

  /**
   * A suite's own module is found even where no link in its fixtures names it.
   * A project is opened anew where the spec has changed a file that it has read.
   */
  project(suite: Suite, environment: string, folders: readonly string[], disk?: Disk): Project {
    const { options, files, machine, roots, projects } = this;
    const modulepath = [...new Set([...folders, ...suite.modulepath, ...(options.modulepath ?? [])])].filter(
      (folder) => files.kind(folder) === 'directory' || disk?.changes.get(folder),
    );
    // The modules of one repository share a project, and with it all that has been loaded.
    const isOnPath = suite.modulepath.includes(dirname(suite.directory));
    const key = [isOnPath ? '' : suite.directory, environment, ...modulepath].join('\0');
    if (disk && projects.get(key)?.written.follow(disk) === false) projects.delete(key);
    const open = (): Opened => {
      const isNamed = !isOnPath && moduleNameOf(files, suite.directory) !== undefined;
      const directory = isNamed ? suite.directory : undefined;
      const written = new WrittenFiles(machine.files, files);
      if (disk) written.follow(disk);
      const own = { ...options, directory, environment, modulepath };
      return { written, project: new Project(own, { ...machine, files: written }, { roots }) };
    };
    return (projects.get(key) ?? projects.set(key, open())).project;
  }

  /** `finish` takes the compile once all its code has run. */
  compile<T extends object>(
    project: Project,
    request: CompileRequest,
    finish: (run: Run, input: CompileInput) => T,
  ): Outcome<T> {
    this.compiles++;
    const outcome = project.run({ ...request, onStep: this.steps?.onStep }, (run, site, input) => {
      evaluateNode(run, site, input.node);
      return finish(run, input);
    });
    this.trace?.add(outcome.dependencies.files);
    return outcome;
  }

  /** For what reads files after its compile has returned: validation, and calls of functions. */
  observing<T>({ host: { files } }: Run, work: () => T): T {
    return this.trace ? files.track(this.trace, work) : work();
  }
}

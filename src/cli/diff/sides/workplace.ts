// The folder of code and the repository around it, from which both sides are made.
import { PupcError } from '../../../base/errors.js';
import { ParseCache } from '../../../base/parse-cache.js';
import { withConfigFile } from '../../../compiler/config-file.js';
import type { ProjectOptions } from '../../../compiler/options.js';
import { MountedFiles, type Tree } from '../../../diff/sides/mounted-files.js';
import type { Environment } from '../../../environment/environment.js';
import { DISK } from '../../../system/disk.js';
import { Checkout } from '../../../system/git/checkout.js';
import { GitRepository, type Untracked } from '../../../system/git.js';
import { openProject, realMachine } from '../../../system/machine.js';

export class Workplace {
  readonly notes: string[] = [];
  readonly workingTree: MountedFiles;
  readonly parseCache = new ParseCache();
  /** With its links followed. */
  readonly directory: string;
  readonly options: ProjectOptions;
  private found: Checkout | string | undefined = undefined;

  constructor(
    options: ProjectOptions,
    readonly disk: Tree,
  ) {
    this.workingTree = new MountedFiles(disk);
    const real = DISK.kind(options.directory as string) === 'directory' && DISK.realPath(options.directory as string);
    if (!real) throw new PupcError(`There is no folder ${options.directory}`, { kind: 'input' });
    this.directory = real;
    this.options = { ...options, directory: real };
  }

  /** The checkout that holds the folder, or git's reason why there is none. */
  get checkoutOrReason(): Checkout | string {
    if (this.found === undefined) {
      const repository = GitRepository.around(this.directory);
      this.found = typeof repository === 'string' ? repository : new Checkout(repository);
    }
    return this.found;
  }

  get checkout(): Checkout | undefined {
    return typeof this.checkoutOrReason === 'string' ? undefined : this.checkoutOrReason;
  }

  get untracked(): Untracked {
    return this.checkout?.untracked ?? { ignored: [], others: [] };
  }

  /** The caller's options over those of a side's own pupc.yaml. */
  optionsIn(files: MountedFiles): ProjectOptions {
    return withConfigFile(this.options, files);
  }

  environmentIn(files: MountedFiles, options = this.optionsIn(files)): Environment {
    return openProject(options, realMachine(files, this.parseCache)).environment;
  }
}

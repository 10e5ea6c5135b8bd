// What git knows of a working tree. Each question is asked once, for both sides.

import { DISK } from '../disk.js';
import { type GitObject, GitRepository, type Untracked } from '../git.js';

export const [FOLDER, LINK, SUBMODULE, PROGRAM] = ['040000', '120000', '160000', '100755'];

export interface StraySubmodule {
  readonly folder: string;
  /** The commit that the repository records for it. */
  readonly recorded: string;
  /** Undefined where it is not checked out. */
  readonly actual: string | undefined;
}

export class Checkout {
  private known: { index?: Map<string, GitObject>; unclean?: Set<string>; untracked?: Untracked } = {};
  private readonly inner = new Map<string, Checkout | undefined>();

  constructor(readonly repository: GitRepository) {}

  get index(): ReadonlyMap<string, GitObject> {
    this.known.index ??= this.repository.index();
    return this.known.index;
  }

  get unclean(): ReadonlySet<string> {
    this.known.unclean ??= this.repository.unclean();
    return this.known.unclean;
  }

  get untracked(): Untracked {
    this.known.untracked ??= this.repository.untracked();
    return this.known.untracked;
  }

  /** What a file on the disk is a checkout of, where it is untouched. */
  cleanObject(path: string): GitObject | undefined {
    return this.unclean.has(path) ? undefined : this.index.get(path);
  }

  /** Undefined where nothing is checked out in the folder. */
  submodule(folder: string): Checkout | undefined {
    if (!this.inner.has(folder)) {
      const found = DISK.kind(`${folder}/.git`) && GitRepository.around(folder);
      this.inner.set(folder, found instanceof GitRepository && found.root === folder ? new Checkout(found) : undefined);
    }
    return this.inner.get(folder);
  }

  /** The submodules, at any depth, that are not at the commit that is recorded for them. */
  straySubmodules(): StraySubmodule[] {
    return [...this.index].flatMap(([folder, { mode, id: recorded }]) => {
      if (mode !== SUBMODULE) return [];
      const inner = this.submodule(folder);
      const actual = inner?.repository.resolve('HEAD');
      return [...(actual === recorded ? [] : [{ folder, recorded, actual }]), ...(inner?.straySubmodules() ?? [])];
    });
  }
}

// Asks git about a repository, and changes nothing in it.
import { spawnSync } from 'node:child_process';
import { PupcError } from '../base/errors.js';
import { absolutePath } from './disk.js';

/** What git does not track, by absolute path. A folder with nothing tracked in it is one entry. */
export interface Untracked {
  readonly ignored: readonly string[];
  readonly others: readonly string[];
}

export interface GitObject {
  /** In octal, as git writes it. */
  readonly mode: string;
  readonly id: string;
}

// A hook that runs pupc has these set for its own repository, which may not be the one at hand.
const REPOSITORY_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE)$/;

export function inheritedVariables(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLES.test(name)));
}

/** The output of `cat-file --batch`, by id. An object that git lacks is left out. */
export function blobsIn(output: Buffer): Map<string, Buffer> {
  const blobs = new Map<string, Buffer>();
  for (let at = 0; at < output.length; ) {
    const start = output.indexOf('\n', at) + 1;
    const [id, , size] = output.toString('latin1', at, start - 1).split(' ');
    if (size !== undefined) blobs.set(id, output.subarray(start, start + Number(size)));
    at = size === undefined ? start : start + Number(size) + 1;
  }
  return blobs;
}

function git(folder: string, args: readonly string[], input?: string): { output: Buffer; complaint?: string } {
  const { status, stdout, stderr, error } = spawnSync('git', ['-c', 'core.fsmonitor=false', ...args], {
    cwd: folder,
    input,
    env: { ...inheritedVariables(), GIT_OPTIONAL_LOCKS: '0', LC_ALL: 'C' },
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  const complaint = error ? `git cannot be run (${error.message})` : status === 0 ? undefined : String(stderr).trim();
  return { output: stdout, complaint };
}

export class GitRepository {
  private constructor(readonly root: string) {}

  /** The working tree that holds a folder, or git's reason why there is none. */
  static around(folder: string): GitRepository | string {
    const { output, complaint } = git(folder, ['rev-parse', '--show-toplevel']);
    return complaint ?? new GitRepository(absolutePath(String(output).replace(/\r?\n$/, '')));
  }

  /** The commit's id. */
  resolve(ref: string): string | undefined {
    if (/^-|\0/.test(ref)) return undefined;
    const { output, complaint } = git(this.root, ['rev-parse', '--verify', '--quiet', `${ref}^{commit}`]);
    const id = String(output).trim();
    return complaint === undefined && /^[\da-f]+$/.test(id) ? id : undefined;
  }

  refNames(): string[] {
    return String(this.ask(['for-each-ref', '--format=%(refname:short)'])).split('\n');
  }

  /** Every file and folder of a commit, by absolute path. */
  objectsOf(commit: string): Map<string, GitObject> {
    return this.table(['ls-tree', '-r', '-t', '-z', '--full-tree', commit], 2);
  }

  index(): Map<string, GitObject> {
    return this.table(['ls-files', '--stage', '-z'], 1);
  }

  /** The tracked files that may differ from the index: those that git sees as changed, and those that it does not watch. */
  unclean(): Set<string> {
    const unwatched = this.records(['ls-files', '-v', '-z']).flatMap((line) => (line[0] === 'H' ? [] : line.slice(2)));
    return new Set([...this.records(['ls-files', '--modified', '-z']), ...unwatched].map((path) => this.pathOf(path)));
  }

  untracked(): Untracked {
    const list = (...options: string[]): string[] =>
      this.records(['ls-files', '--others', '--directory', '--exclude-standard', '-z', ...options]).map((path) =>
        this.pathOf(path),
      );
    return { ignored: list('--ignored'), others: list('--no-empty-directory') };
  }

  blobs(ids: readonly string[]): Map<string, Buffer> {
    return blobsIn(this.ask(['cat-file', '--batch'], ids.map((id) => `${id}\n`).join('')));
  }

  private table(args: readonly string[], idColumn: number): Map<string, GitObject> {
    const objects = new Map<string, GitObject>();
    for (const record of this.records(args)) {
      const tab = record.indexOf('\t');
      const columns = record.slice(0, tab).split(' ');
      objects.set(this.pathOf(record.slice(tab + 1)), { mode: columns[0], id: columns[idColumn] });
    }
    return objects;
  }

  private pathOf(relative: string): string {
    return `${this.root}/${relative.endsWith('/') ? relative.slice(0, -1) : relative}`;
  }

  private records(args: readonly string[]): string[] {
    return String(this.ask(args)).split('\0').slice(0, -1);
  }

  private ask(args: readonly string[], input?: string): Buffer {
    const { output, complaint } = git(this.root, args, input);
    if (complaint === undefined) return output;
    throw new PupcError(`git ${args[0]} failed in ${this.root}: ${complaint}`, { kind: 'input' });
  }
}

// Asks git about a repository, and changes nothing in it.
import { spawnSync } from 'node:child_process';
import { bytesFromText, textFromBytes } from '../base/bytes.js';
import { PupcError } from '../base/errors.js';
import { resolvePath } from '../base/paths.js';
import { absolutePath, DISK } from './disk.js';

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

export interface Answer {
  readonly output: Buffer;
  readonly stderr: string;
  /** Why git failed. */
  readonly complaint?: string | undefined;
}

function git(folder: string, args: readonly string[], input = ''): Answer {
  const { status, stdout, stderr, error } = spawnSync('git', ['-c', 'core.fsmonitor=false', ...args], {
    cwd: folder,
    input: bytesFromText(input),
    env: { ...inheritedVariables(), GIT_OPTIONAL_LOCKS: '0', LC_ALL: 'C' },
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  const said = String(stderr ?? '').trim();
  const complaint = status === 0 ? undefined : said || `git cannot be run (${error?.message})`;
  return { output: stdout ?? Buffer.alloc(0), stderr: said, complaint };
}

function lineOf({ output, complaint }: Answer): string | undefined {
  return complaint === undefined ? textFromBytes(output).replace(/\r?\n$/, '') : undefined;
}

export class GitRepository {
  private constructor(
    readonly root: string,
    /** Where the objects are kept, for a submodule that is not checked out at its root. */
    private readonly store?: string,
  ) {}

  /** The working tree that holds a folder, or git's reason why there is none. */
  static around(folder: string): GitRepository | string {
    const answer = git(folder, ['rev-parse', '--show-toplevel']);
    return answer.complaint ?? new GitRepository(absolutePath(lineOf(answer) as string));
  }

  get isCheckedOut(): boolean {
    return this.store === undefined;
  }

  /** What git still keeps of a commit's submodule, once its folder is removed, moved or emptied. */
  keptSubmodule(commit: string, folder: string): GitRepository | undefined {
    const { output } = this.run(['config', '-z', '--blob', `${commit}:.gitmodules`, '--get-regexp', '\\.path$']);
    const entries = textFromBytes(output).matchAll(/submodule\.([^\n]+)\.path\n([^\0]*)\0/g);
    const name = [...entries].find(([, , path]) => this.pathOf(path) === folder)?.[1];
    // git refuses such a name too, since it leads out of the repository.
    if (name === undefined || name.split(/[/\\]/).includes('..')) return undefined;
    const homes = ['--git-dir', '--git-common-dir'].map((option) => `${this.locate(option)}/modules/${name}`);
    const store = homes.find((path) => DISK.kind(path) === 'directory');
    return store === undefined ? undefined : new GitRepository(folder, store);
  }

  /** The commit's id. */
  resolve(ref: string): string | undefined {
    if (/^-|\0/.test(ref)) return undefined;
    return lineOf(this.run(['rev-parse', '--verify', '--quiet', `${ref}^{commit}`]))?.match(/^[\da-f]+$/)?.[0];
  }

  /** Undefined where the commits share no history, or a shallow clone lacks it. */
  mergeBase(one: string, other: string): string | undefined {
    return lineOf(this.run(['merge-base', one, other]));
  }

  /** How many commits lead to `commit` and not to `without`. */
  countCommits(commit: string, without: string): number {
    return Number(String(this.ask(['rev-list', '--count', `${without}..${commit}`])));
  }

  refNames(): string[] {
    return String(this.ask(['for-each-ref', '--format=%(refname:short)'])).split('\n');
  }

  /** Every file and folder of a commit, by absolute path. */
  objectsOf(commit: string): Map<string, GitObject> {
    return this.table(['ls-tree', '-r', '-t', '-z', '--full-tree', commit], 2);
  }

  index(): Map<string, GitObject> {
    return this.isCheckedOut ? this.table(['ls-files', '--stage', '-z'], 1) : new Map();
  }

  /** The tracked files that may differ from the index: those that git sees as changed, and those that it does not watch. */
  unclean(): Set<string> {
    if (!this.isCheckedOut) return new Set();
    const lines = this.records(['ls-files', '-v', '--cached', '--modified', '-z']);
    return new Set(lines.flatMap((line) => (line[0] === 'H' ? [] : this.pathOf(line.slice(2)))));
  }

  untracked(): Untracked {
    if (!this.isCheckedOut) return { ignored: [], others: [] };
    const list = (...options: string[]): string[] =>
      this.records(['ls-files', '--others', '--directory', '--exclude-standard', '-z', ...options]).map((path) =>
        this.pathOf(path),
      );
    return { ignored: list('--ignored'), others: list('--no-empty-directory') };
  }

  /** As they are stored, before any filter. */
  blobs(ids: readonly string[]): Map<string, Buffer> {
    return blobsIn(this.ask(['cat-file', '--batch'], ids.map((id) => `${id}\n`).join('')));
  }

  /** `workTree` is a folder that stands for the working tree, whose `.gitattributes` files git then follows. */
  run(args: readonly string[], input?: string, workTree = this.store): Answer {
    if (workTree === undefined) return git(this.root, args, input);
    const store = this.store ?? this.locate('--git-dir');
    return git(workTree, [`--git-dir=${store}`, `--work-tree=${workTree}`, ...args], input);
  }

  /** The output of a command with `-z`. */
  records(args: readonly string[], input?: string, workTree?: string): string[] {
    return textFromBytes(this.ask(args, input, workTree))
      .split('\0')
      .slice(0, -1);
  }

  private locate(option: string): string {
    return resolvePath(this.store ?? this.root, String(this.ask(['rev-parse', option])).trim());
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

  private ask(args: readonly string[], input?: string, workTree?: string): Buffer {
    const { output, complaint } = this.run(args, input, workTree);
    if (complaint === undefined) return output;
    throw new PupcError(`git ${args[0]} failed in ${this.root}: ${complaint}`, { kind: 'input' });
  }
}

// A bare mirror of a module's repository, in the cache. Nothing is checked out, so no hook or filter runs.

import { execFile, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { confined, type Item, type ItemKind, sha256 } from '../../install/contents.js';
import { mistake, showUrl, withoutCredentials } from '../../install/wanted.js';
import { blobsIn, inheritedVariables } from '../git.js';

const PASSING_FAULT =
  /timed out|reset by peer|early EOF|hung up|RPC failed|error: (5\d\d|429)|cannot lock|\.lock|Temporary failure/i;
const KINDS: Readonly<Record<string, ItemKind>> = { 100755: 'program', 120000: 'link', 160000: 'folder' };

export interface Commit {
  readonly id: string;
  /** False for a branch, which may name another commit tomorrow. */
  readonly isFixed: boolean;
}

function gitVariables(): NodeJS.ProcessEnv {
  return {
    GIT_HTTP_LOW_SPEED_LIMIT: '1',
    GIT_HTTP_LOW_SPEED_TIME: '60',
    ...inheritedVariables(),
    GIT_ALLOW_PROTOCOL: 'file:git:http:https:ssh',
    GIT_TERMINAL_PROMPT: '0',
    LC_ALL: 'C',
  };
}

function git(folder: string, args: readonly string[], input = ''): Promise<Buffer> {
  const options = { cwd: folder, env: gitVariables(), encoding: 'buffer', maxBuffer: 1 << 30 } as const;
  return new Promise((resolve, reject) => {
    const child = execFile('git', ['--git-dir=.', ...args], options, (error, output, complaint) => {
      if (!error) resolve(output);
      else
        reject(
          mistake(error.code === 'ENOENT' ? 'git is not installed' : withoutCredentials(String(complaint).trim())),
        );
    });
    child.stdin?.on('error', () => {}).end(input);
  });
}

/** The branch that a ref names in the repository around a folder. */
export function branchOf(folder: string, ref = 'HEAD'): string | undefined {
  if (ref.startsWith('-')) return undefined;
  const options = { cwd: folder, env: gitVariables(), encoding: 'utf8' } as const;
  const { stdout } = spawnSync('git', ['rev-parse', '--symbolic-full-name', ref], options);
  return /^refs\/(?:heads|remotes\/[^/]+)\/(.+)$/m.exec(stdout ?? '')?.[1];
}

export class Mirror {
  private readonly folder: string;
  private updated: Promise<void> | undefined = undefined;

  constructor(
    mirrors: string,
    private readonly url: string,
    private readonly retries: number,
  ) {
    this.folder = `${mirrors}/${sha256(showUrl(url)).slice(0, 32)}.git`;
  }

  /** Fetches once in a run. The address is not saved, since it may hold a token. */
  update(): Promise<void> {
    this.updated ??= this.create().then(async () => {
      await this.remote(['fetch', '--quiet', '--prune', '--force', '--no-write-fetch-head'], '+refs/*:refs/*');
    });
    return this.updated;
  }

  /** As the mirror stands. */
  async find(ref: string): Promise<Commit | undefined> {
    if (ref === 'HEAD' || !existsSync(this.folder)) return undefined;
    const names = [ref, `refs/tags/${ref.replace(/^(refs\/)?tags\//, '')}`].map((name) => `${name}^{commit}\n`);
    const answers = String(await git(this.folder, ['cat-file', '--batch-check'], names.join('')));
    const [id, tagged] = answers.split('\n').map((line) => /^([\da-f]+) commit /.exec(line)?.[1]);
    return id === undefined ? undefined : { id, isFixed: id === tagged || (ref.length >= 7 && id.startsWith(ref)) };
  }

  async defaultBranch(): Promise<Commit | undefined> {
    await this.create();
    const id = /^([\da-f]+)\tHEAD$/m.exec(String(await this.remote(['ls-remote'], 'HEAD')))?.[1];
    if (id === undefined) return undefined;
    if (!(await this.find(id))) await this.update();
    return { id, isFixed: false };
  }

  /** A submodule is an empty folder, as it is after r10k. */
  async read(commit: string): Promise<Item[]> {
    const listing = String(await git(this.folder, ['ls-tree', '-r', '-z', '--full-tree', commit]));
    const entries = Array.from(listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]*)\0/g), ([, mode, id, path]) => ({
      id,
      path,
      kind: KINDS[mode] ?? 'file',
    }));
    const ids = entries.map(({ id, kind }) => (kind === 'folder' ? '' : `${id}\n`));
    const blobs = blobsIn(await git(this.folder, ['cat-file', '--batch'], ids.join('')));
    return confined(
      entries.map(({ id, path, kind }) => {
        const bytes = kind === 'folder' ? Buffer.alloc(0) : blobs.get(id);
        if (!bytes) throw mistake(`The mirror ${this.folder} is damaged`, undefined, 'Remove it.');
        return { path, kind, bytes };
      }),
    );
  }

  private async remote(command: readonly string[], refs: string): Promise<Buffer> {
    for (let attempt = 0; ; attempt++) {
      try {
        return await git(this.folder, [...command, '--', this.url, refs]);
      } catch (thrown) {
        const { message } = thrown as Error;
        if (attempt >= this.retries || !PASSING_FAULT.test(message))
          throw mistake(`Cannot fetch ${showUrl(this.url)}: ${message.split('\n\n')[0]}`);
        await pause(250 * 2 ** attempt);
      }
    }
  }

  private async create(): Promise<void> {
    if (existsSync(this.folder)) return;
    mkdirSync(dirname(this.folder), { recursive: true });
    const fresh = mkdtempSync(`${this.folder}.`);
    try {
      await git(fresh, ['init', '--quiet', '--bare', '--template=']);
      renameSync(fresh, this.folder);
    } catch (thrown) {
      if (!existsSync(this.folder)) throw thrown;
    } finally {
      rmSync(fresh, { recursive: true, force: true });
    }
  }
}

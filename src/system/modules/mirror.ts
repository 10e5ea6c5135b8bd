// A bare mirror of a module's repository, in the cache. Nothing is checked out, so no hook or filter runs.

import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { confined, type Item, type ItemKind, sha256 } from '../../install/contents.js';
import { mistake, showUrl, splitRevision } from '../../install/wanted.js';
import { blobsIn } from '../git.js';
import { git } from './git.js';

const PASSING_FAULT =
  /timed out|reset by peer|early EOF|hung up|RPC failed|error: (5\d\d|429)|cannot lock|\.lock|Temporary failure/i;
const KINDS: Readonly<Record<string, ItemKind>> = { 100755: 'program', 120000: 'link', 160000: 'folder' };
const FETCH = ['fetch', '--quiet', '--prune', '--force', '--no-write-fetch-head'];
const EVERY_REF = '+refs/*:refs/*';
const SHA256_LENGTH = 64;

interface Commit {
  readonly id: string;
  /** False for a branch, which may name another commit tomorrow. */
  readonly isFixed: boolean;
}

export interface Revision extends Commit {
  readonly ref: string;
  readonly items: readonly Item[];
}

export class Mirror {
  private readonly folder: string;
  private updated: Promise<unknown> | undefined = undefined;
  private built: Promise<void> | undefined = undefined;

  constructor(
    mirrors: string,
    private readonly url: string,
    private readonly options: { readonly retries: number; readonly isOffline: boolean },
  ) {
    this.folder = `${mirrors}/${sha256(showUrl(url)).slice(0, 32)}.git`;
  }

  /** The first of the refs that exists. A mirror that fails is made anew, so a fault that stays is the remote's. */
  async firstOf(refs: readonly string[]): Promise<Revision | undefined> {
    let revision: Revision | undefined;
    try {
      revision = await this.search(refs);
    } catch {
      if (this.options.isOffline) return undefined;
      this.built ??= this.build();
      this.updated = this.built;
      await this.built;
      revision = await this.search(refs);
    }
    return revision && { ...revision, items: confined(revision.items) };
  }

  private async search(refs: readonly string[]): Promise<Revision | undefined> {
    if (!existsSync(this.folder)) throw mistake(`The mirror ${this.folder} is missing`);
    for (const ref of refs) {
      const commit = await this.commitOf(ref);
      if (commit) return { ...commit, ref, items: await this.read(commit.id) };
    }
    return undefined;
  }

  private async commitOf(revision: string): Promise<Commit | undefined> {
    const [ref, steps] = splitRevision(revision);
    if (ref === 'HEAD' || ref === '@') {
      const head = this.options.isOffline ? undefined : await this.remoteHead();
      const commit = head && (await this.commitOf(head + steps));
      return commit ? { id: commit.id, isFixed: false } : undefined;
    }
    const known = await this.find(ref, steps);
    if (known?.isFixed || this.options.isOffline) return known;
    this.updated ??= this.remote(this.folder, FETCH, EVERY_REF);
    await this.updated;
    return this.find(ref, steps);
  }

  /** As the mirror stands. */
  private async find(ref: string, steps: string): Promise<Commit | undefined> {
    const names = [ref + steps, ref, `refs/tags/${ref.replace(/^(refs\/)?tags\//, '')}`];
    const questions = names.map((name) => `${name}^{commit}\n`).join('');
    const answers = String(await git(this.folder, ['cat-file', '--batch-check'], questions));
    const [id, start, tagged] = answers.split('\n').map((line) => /^([\da-f]+) commit /.exec(line)?.[1]);
    return id && start ? { id, isFixed: start === tagged || (ref.length >= 7 && start.startsWith(ref)) } : undefined;
  }

  private async remoteHead(): Promise<string | undefined> {
    return /^([\da-f]+)\tHEAD$/m.exec(String(await this.remote(this.folder, ['ls-remote'], 'HEAD')))?.[1];
  }

  /** A submodule is an empty folder, as it is after r10k. */
  private async read(commit: string): Promise<Item[]> {
    const listing = String(await git(this.folder, ['ls-tree', '-r', '-z', '--full-tree', commit]));
    const entries = Array.from(listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]*)\0/g), ([, mode, id, path]) => ({
      id,
      path,
      kind: KINDS[mode] ?? 'file',
    }));
    const ids = entries.map(({ id, kind }) => (kind === 'folder' ? '' : `${id}\n`));
    const blobs = blobsIn(await git(this.folder, ['cat-file', '--batch'], ids.join('')));
    return entries.map(({ id, path, kind }) => {
      const bytes = kind === 'folder' ? Buffer.alloc(0) : blobs.get(id);
      if (!bytes) throw mistake(`${showUrl(this.url)} lacks the content of ${path}`);
      return { path, kind, bytes };
    });
  }

  /** The address is given each time and never saved, since it may hold a token. */
  private async remote(folder: string, command: readonly string[], ...refs: string[]): Promise<Buffer> {
    for (let attempt = 0; ; attempt++) {
      try {
        return await git(folder, [...command, '--', this.url, ...refs]);
      } catch (thrown) {
        const { message } = thrown as Error;
        if (attempt >= this.options.retries || !PASSING_FAULT.test(message))
          throw mistake(`Cannot fetch ${showUrl(this.url)}: ${message.split('\n\n')[0]}`);
        await pause(250 * 2 ** attempt);
      }
    }
  }

  /** The old mirror stays until the new one is whole, since it may still serve `--offline`. */
  private async build(): Promise<void> {
    mkdirSync(dirname(this.folder), { recursive: true });
    const isReplacing = existsSync(this.folder);
    const workshop = mkdtempSync(`${this.folder}.`);
    const fresh = `${workshop}/new`;
    try {
      mkdirSync(fresh);
      const listing = String(await this.remote(fresh, ['ls-remote']));
      const format = listing.indexOf('\t') === SHA256_LENGTH ? 'sha256' : 'sha1';
      await git(fresh, ['init', '--quiet', '--bare', '--template=', `--object-format=${format}`]);
      await this.remote(fresh, FETCH, EVERY_REF);
      try {
        if (isReplacing) renameSync(this.folder, `${workshop}/old`);
        renameSync(fresh, this.folder);
      } catch (thrown) {
        // Another install may have been quicker.
        if (!existsSync(this.folder)) throw thrown;
      }
    } finally {
      rmSync(workshop, { recursive: true, force: true });
    }
  }
}

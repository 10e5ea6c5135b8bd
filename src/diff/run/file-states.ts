// What a compile read, and what those files hold on one side.

import { digestText } from '../../base/digest.js';
import { PupcError } from '../../base/errors.js';
import type { FileStore } from '../../base/file-store.js';
import { oncePer } from '../../base/once-per.js';
import type { Trace } from '../../base/trace.js';
import { digestOf } from './digests.js';

/** A read as the cache writes it: the kind's first letter, then the path. */
export type ReadKey = string;

/** All that a compile read. */
export interface ReadSet {
  /** Runs of reads that other nodes share. */
  readonly chunks: readonly (readonly ReadKey[])[];
  /** The rest, such as those that bear the node's name. */
  readonly own: readonly ReadKey[];
}

/** Both sides mostly have the very same bytes. */
const digestOfBytes = oncePer((bytes: Uint8Array): string => digestText('sha256', bytes));

/** In the order of their paths. A path's content or listing says its kind too. */
export function readsIn(trace: Trace): ReadKey[] {
  const reads = trace.reads();
  const keys = new Set(reads.map(({ kind, path }) => kind[0] + path));
  return [...new Set(reads.map(({ path }) => path))].sort().flatMap((path) => {
    const opened = [`c${path}`, `l${path}`].filter((key) => keys.has(key));
    return opened.length > 0 ? opened : `k${path}`;
  });
}

export class FileStates {
  private readonly states = new Map<ReadKey, string>();
  private readonly digestOfChunk = oncePer((reads: readonly ReadKey[]) => digestText('sha256', this.statesOf(reads)));

  constructor(readonly files: FileStore) {}

  /** Of what the reads give, and not of the reads themselves. */
  digestOf({ chunks, own }: ReadSet): string {
    return digestOf(chunks.map(this.digestOfChunk).join(), this.statesOf(own));
  }

  /** Equal on two sides, or in two runs, exactly when the read gives the same. */
  stateOf(read: ReadKey): string {
    let state = this.states.get(read);
    if (state === undefined) {
      state = this.look(read[0], read.slice(1));
      this.states.set(read, state);
    }
    return state;
  }

  private statesOf(reads: readonly ReadKey[]): string {
    return reads.map((read) => this.stateOf(read)).join('\0');
  }

  private look(kind: string, path: string): string {
    const { files } = this;
    try {
      const where = files.isReadable(path) ? `${files.kind(path)} ${files.realPath(path)}` : 'outside';
      if (kind === 'k' || where === 'outside') return where;
      if (kind === 'l') return digestOf(where, ...(files.list(path) ?? []));
      const [bytes, target] = [files.read(path), this.linkTarget(path)];
      return `${bytes && digestOfBytes(bytes)} ${files.mode(path)} ${target.length}:${target} ${where}`;
    } catch (thrown) {
      if (thrown instanceof PupcError) return thrown.message;
      throw thrown;
    }
  }

  private linkTarget(path: string): string {
    try {
      return this.files.linkTarget(path) ?? '';
    } catch (thrown) {
      // A file may be readable while its folder is not.
      if (thrown instanceof PupcError) return '';
      throw thrown;
    }
  }
}

/** Finds the reads that give one thing on the old side and another on the new. */
export class FileChanges {
  private readonly changedIn = oncePer((reads: readonly ReadKey[]) =>
    reads.filter((read) => this.old.stateOf(read) !== this.current.stateOf(read)),
  );

  constructor(
    private readonly old: FileStates,
    private readonly current: FileStates,
  ) {}

  /** The paths that differ. A folder is left out where something in it is named. */
  pathsIn(sets: readonly ReadSet[]): string[] {
    const paths = [...new Set(this.among(sets).map((read) => read.slice(1)))];
    const folders = new Set(
      paths.flatMap((path) => Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index))),
    );
    return paths.filter((path) => !folders.has(path)).sort();
  }

  /** The files that differ and whose contents were read, both by the path that was asked for and by where that leads. */
  contentsIn(sets: readonly ReadSet[]): string[] {
    const paths = this.among(sets).flatMap((read) => (read[0] === 'c' ? read.slice(1) : []));
    const real = [this.old, this.current].flatMap(({ files }) => paths.flatMap((path) => files.realPath(path) ?? []));
    return [...new Set([...paths, ...real])].sort();
  }

  private among(sets: readonly ReadSet[]): ReadKey[] {
    return sets.flatMap(({ chunks, own }) => [...chunks, own].flatMap(this.changedIn));
  }
}

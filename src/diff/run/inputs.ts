// What a compile read, and what those files hold on one side.
import { digestText } from '../../base/digest.js';
import { PupcError } from '../../base/errors.js';
import type { FileStore } from '../../base/file-store.js';
import { oncePer } from '../../base/once-per.js';
import type { Trace } from '../../base/trace.js';

/** The kind's first letter, then the path. */
export type Read = string;

/** All that a compile read. */
export interface Reading {
  /** Runs of reads that other nodes share. */
  readonly chunks: readonly (readonly Read[])[];
  /** Those that bear the node's name, which would make each chunk that held them the node's own. */
  readonly own: readonly Read[];
}

export function digestOf(...parts: readonly (string | Uint8Array)[]): string {
  let text = '';
  for (let i = 0; i < parts.length; i++) {
    const part = parts[i];
    text += typeof part === 'string' ? `${part.length}:${part}` : `#${digestText('sha256', part)}`;
  }
  return digestText('sha256', text);
}

/** Both sides mostly have the very same bytes. */
const digestOfBytes = oncePer((bytes: Uint8Array): string => digestText('sha256', bytes));

/** In the order of their paths. A path's content or listing says its kind too. */
export function readsIn(trace: Trace): Read[] {
  const reads = new Set(trace.reads().map(({ kind, path }) => kind[0] + path));
  const paths = [...new Set(Array.from(reads, (read) => read.slice(1)))].sort();
  return paths.flatMap((path) => {
    const opened = [`c${path}`, `l${path}`].filter((read) => reads.has(read));
    return opened.length > 0 ? opened : `k${path}`;
  });
}

export class Inputs {
  private readonly states = new Map<Read, string>();
  private readonly digestOfChunk = oncePer((reads: readonly Read[]) => digestText('sha256', this.statesOf(reads)));

  constructor(private readonly files: FileStore) {}

  /** Of what the reads give, and not of the reads themselves. */
  digestOf({ chunks, own }: Reading): string {
    return digestOf(chunks.map(this.digestOfChunk).join(), this.statesOf(own));
  }

  /** Equal on two sides, or in two runs, exactly when the read gives the same. */
  stateOf(read: Read): string {
    let state = this.states.get(read);
    if (state === undefined) {
      state = this.look(read[0], read.slice(1));
      this.states.set(read, state);
    }
    return state;
  }

  private statesOf(reads: readonly Read[]): string {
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

/** The paths that differ. A folder is left out where something in it is named. */
export function changedPaths(reads: Iterable<Read>, one: Inputs, other: Inputs): string[] {
  const changed = new Set<string>();
  for (const read of reads) if (one.stateOf(read) !== other.stateOf(read)) changed.add(read.slice(1));
  const folders = new Set(
    [...changed].flatMap((path) => Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index))),
  );
  return [...changed].filter((path) => !folders.has(path)).sort();
}

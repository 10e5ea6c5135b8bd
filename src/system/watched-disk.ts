import { ChangedPaths, isEditorDebris, pathAndAncestors } from '../base/changed-paths.js';
import { digestText } from '../base/digest.js';
import { PupcError } from '../base/errors.js';
import type { Files } from '../base/files.js';
import { dirname } from '../base/paths.js';
import type { ReadKind } from '../base/trace.js';
import { DISK, destinationOf } from './disk.js';
import { FolderWatcher } from './watch.js';

interface Watched {
  readonly kind: ReadKind;
  readonly path: string;
  /** The path, and where its links lead. */
  readonly places: readonly string[];
  readonly state: string;
}

/** The disk, with a watch on all that is asked of it. Only a change that alters an answer counts. */
export class WatchedDisk {
  /** It is not `DISK` itself, so workers ask through this thread, and their reads are watched too. */
  readonly files: Files = {
    kind: (path) => DISK.kind(this.note('kind', path)),
    ownKind: (path) => DISK.ownKind?.(this.note('kind', path)),
    realPath: (path) => DISK.realPath(this.note('kind', path)),
    linkTarget: (path) => DISK.linkTarget(this.note('kind', path)),
    read: (path) => DISK.read(this.note('content', path)),
    mode: (path) => DISK.mode(this.note('content', path)),
    list: (path) => DISK.list(this.note('listing', path)),
  };
  private readonly watched = new Map<string, Watched>();
  private readonly onTheWay = new Set<string>();
  private readonly listed = new Set<string>();
  private readonly watcher = new FolderWatcher(
    (path, isRenamed) => this.onTheWay.has(path) || (isRenamed && this.listed.has(dirname(path))),
  );

  /** Without `onUnwatched`, a read fails where the system has no watches left. */
  constructor(private readonly onUnwatched?: (error: PupcError) => void) {}

  get isWatching(): boolean {
    return this.watched.size > 0;
  }

  /** Call it before the read, so that no edit can fall between the two. Gives the path back. */
  note(kind: ReadKind, path: string): string {
    if (!this.watched.has(kind + path)) this.watch(kind, path);
    return path;
  }

  /** Waits until some answer has changed, and gives the paths: those asked about, or the new or lost names of a folder. */
  async changes(): Promise<string[]> {
    for (;;) {
      const events = [...(await this.watcher.changes())];
      const changed = new ChangedPaths(events);
      const paths = [...this.watched.values()].flatMap(({ kind, path, places, state }) => {
        if (!places.some((place) => changed.touches(place))) return [];
        const now = this.watch(kind, path).state;
        if (now === state) return [];
        return kind === 'listing' ? namesInOne(state, now).map((name) => `${path}/${name}`) : path;
      });
      if (paths.length > 0) return [...new Set(paths)];
    }
  }

  private watch(kind: ReadKind, path: string): Watched {
    const places = [...new Set([path, unlessUnreadable(() => destinationOf(path)) ?? path])];
    for (const place of places) {
      for (const step of pathAndAncestors(place)) {
        this.onTheWay.add(step);
        this.watchFolder(dirname(step));
      }
      if (kind !== 'listing') continue;
      this.listed.add(place);
      this.watchFolder(place);
    }
    const watched = { kind, path, places, state: unlessUnreadable(() => stateOf(kind, path)) ?? '\0' };
    this.watched.set(kind + path, watched);
    return watched;
  }

  private watchFolder(folder: string): void {
    try {
      this.watcher.add(folder);
    } catch (thrown) {
      if (!this.onUnwatched) throw thrown;
      this.onUnwatched(thrown as PupcError);
    }
  }
}

function stateOf(kind: ReadKind, path: string): string {
  if (kind === 'listing') return (DISK.list(path) ?? []).filter((name) => !isEditorDebris(name)).join('/');
  const where = `${DISK.kind(path)} ${DISK.realPath(path)} ${DISK.linkTarget(path)}`;
  const bytes = kind === 'content' && DISK.kind(path) === 'file' ? DISK.read(path) : undefined;
  return bytes ? `${where} ${DISK.mode(path)} ${digestText('sha256', bytes)}` : where;
}

function namesInOne(before: string, after: string): string[] {
  const [old, current] = [before, after].map((names) => new Set(names.split('/')));
  return [...old, ...current].filter((name) => name !== '' && old.has(name) !== current.has(name));
}

/** The command itself reports a path that cannot be read. */
export function unlessUnreadable<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (thrown) {
    if (thrown instanceof PupcError) return undefined;
    throw thrown;
  }
}

import { type FSWatcher, watch } from 'node:fs';

/** An editor's save, or a checkout, comes as a burst of events. */
const QUIET_MS = 80;

/** Collects the paths that change in some folders, but not in the folders below them. */
export class FolderWatcher {
  private readonly watchers = new Map<string, FSWatcher>();
  private changed = new Set<string>();
  private timer: NodeJS.Timeout | undefined = undefined;
  private wake: (() => void) | undefined = undefined;

  /** A folder that does not exist is passed over. */
  add(folder: string): void {
    if (this.watchers.has(folder)) return;
    try {
      const watcher = watch(folder, (_event, name) => this.note(name ? `${folder}/${name}` : folder));
      this.watchers.set(
        folder,
        watcher.on('error', () => this.note(folder)),
      );
    } catch (thrown) {
      if (!['ENOENT', 'ENOTDIR', 'EACCES'].includes((thrown as NodeJS.ErrnoException).code ?? '')) throw thrown;
    }
  }

  /** Waits for a change, and gives all since the last call. */
  async changes(): Promise<ReadonlySet<string>> {
    if (this.changed.size === 0 || this.timer) {
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    }
    const { changed } = this;
    this.changed = new Set();
    return changed;
  }

  private note(path: string): void {
    this.changed.add(path);
    // A folder that was replaced needs a new watch.
    this.watchers.get(path)?.close();
    this.watchers.delete(path);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.timer = undefined;
      this.wake?.();
    }, QUIET_MS);
  }
}

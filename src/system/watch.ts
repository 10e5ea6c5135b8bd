import { type FSWatcher, watch } from 'node:fs';
import { PupcError } from '../base/errors.js';
import { isWithin, joinPath } from '../base/paths.js';
import { reasonOf } from './disk.js';

/** An editor's save, or a checkout, comes as a burst of events. */
const QUIET_MS = 80;
const PASSED_OVER: ReadonlySet<unknown> = new Set([
  'ENOENT',
  'ENOTDIR',
  'EACCES',
  'ELOOP',
  'ENAMETOOLONG',
  'ERR_INVALID_ARG_VALUE',
]);

/** Collects the paths that change in some folders, but not in the folders below them. */
export class FolderWatcher {
  private readonly watchers = new Map<string, FSWatcher>();
  private changed = new Set<string>();
  private timer: NodeJS.Timeout | undefined = undefined;
  private wake: (() => void) | undefined = undefined;

  /** `isRenamed` is true where the name may be new or gone. */
  constructor(private readonly matters: (path: string, isRenamed: boolean) => boolean = () => true) {}

  /** A folder that does not exist is passed over. */
  add(folder: string): void {
    if (this.watchers.has(folder)) return;
    try {
      const watcher = watch(folder, (event, name) => {
        const path = name ? joinPath(folder, name) : folder;
        if (this.matters(path, event === 'rename')) this.note(path);
      });
      this.watchers.set(
        folder,
        watcher.on('error', () => this.note(folder)),
      );
    } catch (thrown) {
      if (PASSED_OVER.has((thrown as NodeJS.ErrnoException).code)) return;
      const hint = 'On Linux, raise fs.inotify.max_user_watches or fs.inotify.max_user_instances with sysctl.';
      throw new PupcError(`Cannot watch ${folder}: ${reasonOf(thrown)}`, { kind: 'limit', hint });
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
    // A folder that was replaced needs a new watch, and so does each below it.
    for (const [folder, watcher] of this.watchers.has(path) ? this.watchers : []) {
      if (!isWithin(path, folder)) continue;
      watcher.close();
      this.watchers.delete(folder);
    }
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.timer = undefined;
      this.wake?.();
    }, QUIET_MS);
  }
}

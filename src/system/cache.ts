// Where pupc keeps what it could work out again. Nothing here fails: a cache that cannot be used is a miss.
import { createHash } from 'node:crypto';
import { accessSync, constants, lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { devNull, homedir } from 'node:os';
import { VERSION } from '../base/version.js';
import { absolutePath } from './disk.js';
import { writeWhole } from './output.js';

/** A digest of the sources, which the build puts in. */
declare const PUPC_BUILD: string | undefined;

const DAY = 24 * 60 * 60 * 1000;

let identity: string | undefined;

/** `PUPC_CACHE_DIR`, or pupc's part of the user's cache folder. It may not exist yet. */
export function cacheFolder(): string {
  const { PUPC_CACHE_DIR, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (PUPC_CACHE_DIR) return absolutePath(PUPC_CACHE_DIR);
  if (process.platform === 'win32' && LOCALAPPDATA) return absolutePath(`${LOCALAPPDATA}/pupc/Cache`);
  const usual = `${homeFolder()}/${process.platform === 'darwin' ? 'Library/Caches' : '.cache'}`;
  return absolutePath(`${XDG_CACHE_HOME || usual}/pupc`);
}

/** A container's user may have no home. Nothing can be written below the null device, so every read is then a miss. */
function homeFolder(): string {
  try {
    return homedir();
  } catch {
    return devNull;
  }
}

/** Changes whenever pupc's code does. It is fit for a file's name. */
export function buildIdentity(): string {
  identity ??= `${VERSION}-${typeof PUPC_BUILD === 'string' ? PUPC_BUILD : digestOfOwnFile()}`;
  return identity;
}

function digestOfOwnFile(): string {
  return createHash('sha256').update(readFileSync(__filename)).digest('hex').slice(0, 16);
}

/** A folder of plain files that several processes may use at once. A reader checks what it gets. */
export class CacheFiles {
  readonly folder: string;

  constructor(section: string, root: string = cacheFolder()) {
    this.folder = `${root}/${section}`;
  }

  read(name: string): Buffer | undefined {
    try {
      return readFileSync(`${this.folder}/${name}`);
    } catch {
      return undefined;
    }
  }

  /** For a writer that has work to do first. It makes the folder. */
  isWritable(): boolean {
    try {
      mkdirSync(this.folder, { recursive: true });
      accessSync(this.folder, constants.W_OK);
      return true;
    } catch {
      return false;
    }
  }

  /** False where it could not be written. */
  write(name: string, bytes: Uint8Array): boolean {
    try {
      writeWhole(`${this.folder}/${name}`, bytes);
      return true;
    } catch {
      return false;
    }
  }

  /** Removes the files that were written more than some days ago. It looks at most once a day, and says if it did. */
  prune(days: number): boolean {
    try {
      const stamp = statSync(`${this.folder}/pruned`, { throwIfNoEntry: false });
      if (Date.now() - (stamp?.mtimeMs ?? 0) < DAY || !this.write('pruned', new Uint8Array())) return false;
    } catch {
      return false;
    }
    this.trim(days, Number.POSITIVE_INFINITY);
    return true;
  }

  /** Keeps the files of the last days, and of those the newest that fit in so many bytes. */
  trim(days: number, bytes: number): void {
    const oldest = Date.now() - days * DAY;
    try {
      const files = readdirSync(this.folder).flatMap((name) => {
        const path = `${this.folder}/${name}`;
        const stats = lstatSync(path, { throwIfNoEntry: false });
        return stats?.isFile() ? { path, size: stats.size, written: stats.mtimeMs } : [];
      });
      let total = 0;
      for (const { path, size, written } of files.sort((a, b) => b.written - a.written)) {
        total += size;
        if (written < oldest || total > bytes) rmSync(path, { force: true });
      }
    } catch {
      // The folder is not there yet, or is read-only.
    }
  }
}

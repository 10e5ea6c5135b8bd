// Where pupc keeps what it could work out again. Nothing here fails: a cache that cannot be used is a miss.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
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
  const usual = `${homedir()}/${process.platform === 'darwin' ? 'Library/Caches' : '.cache'}`;
  return absolutePath(`${XDG_CACHE_HOME || usual}/pupc`);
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

  /** False where it could not be written. */
  write(name: string, bytes: Uint8Array): boolean {
    try {
      writeWhole(`${this.folder}/${name}`, bytes);
      return true;
    } catch {
      return false;
    }
  }

  /** Removes the files that were written more than some days ago. It looks at most once a day. */
  prune(days: number): void {
    const stamp = `${this.folder}/pruned`;
    const now = Date.now();
    const ageOf = (path: string): number => now - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
    try {
      if (ageOf(stamp) < DAY || !this.write('pruned', new Uint8Array())) return;
      for (const entry of readdirSync(this.folder, { withFileTypes: true })) {
        const path = `${this.folder}/${entry.name}`;
        if (entry.isFile() && ageOf(path) > days * DAY) rmSync(path, { force: true });
      }
    } catch {
      // Another run is pruning too, or the folder is read-only.
    }
  }
}

// Compares a plan with what is on the disk. It goes down one name at a time, and never through a link.

import type { Stats } from 'node:fs';
import { sep } from 'node:path';
import { PupcError } from '../../base/errors.js';
import { dirname } from '../../base/paths.js';
import { appendTo } from '../../base/tables.js';
import type { Entry } from '../../emit/entries.js';
import { digestOf } from '../../emit/manifest.js';
import type { ManifestPath, TreeChanges } from '../../emit/manifest-format.js';
import { SET_ID_BITS } from '../../emit/modes.js';
import { childPath, OWN_FOLDER } from '../../emit/paths.js';
import { DISK } from '../disk.js';
import { changeMode, look, readBytes } from './calls.js';

export const OWNER_ACCESS = 0o700;
const IS_ROOT = process.getuid?.() === 0;
const HAS_MODES = process.platform !== 'win32';

/** The numbers of the owner and the group, where this process can give them. */
export function idsOnDisk({ uid, gid }: Entry): [uid: number, gid: number] | undefined {
  return IS_ROOT ? [uid ?? 0, gid ?? 0] : undefined;
}

/** As with `cp -p`, a file that cannot have its true owner loses setuid and setgid. */
export function modeOnDisk({ kind, mode, uid, gid }: Entry): number {
  return kind !== 'file' || (IS_ROOT && uid !== undefined && gid !== undefined) ? mode : mode & ~SET_ID_BITS;
}

function kindOf(stats: Stats): string | undefined {
  if (stats.isSymbolicLink()) return 'link';
  return stats.isDirectory() ? 'directory' : stats.isFile() ? 'file' : undefined;
}

function hasAttributes(stats: Stats, entry: Entry): boolean {
  const [uid, gid] = idsOnDisk(entry) ?? [stats.uid, stats.gid];
  const hasMode = !HAS_MODES || entry.kind === 'link' || (stats.mode & 0o7777) === modeOnDisk(entry);
  return hasMode && stats.uid === uid && stats.gid === gid;
}

const isReadable = ({ mode }: Stats): boolean => IS_ROOT || (mode & 0o400) !== 0;

interface Finding {
  /** The paths to replace or remove, each with all below it. */
  readonly swaps: readonly string[];
  /** Nothing here or below is anyone else's. */
  readonly isOurs: boolean;
}

export class TreeSurvey {
  readonly changes: TreeChanges = { created: [], updated: [], removed: [], leftAlone: [] };
  /** Paths that the plan needs, and that hold what pupc did not write. */
  readonly conflicts: string[] = [];
  /** Paths that pupc wrote, that someone has edited since, and that the plan would replace or remove. */
  readonly edited: string[] = [];
  readonly borrowed: string[] = [];
  readonly unchangedFiles = new Set<string>();
  /** Our folders whose mode or owner is to change. */
  readonly staleFolders = new Set<string>();
  /** Our read-only folders that were opened for the work, with their modes. */
  readonly unlocked = new Map<string, number>();
  private readonly below = new Map<string, string[]>();
  private ownedFolders: Set<string> | undefined = undefined;

  constructor(
    private readonly root: string,
    private readonly entries: ReadonlyMap<string, Entry>,
    private readonly owned: ReadonlyMap<string, ManifestPath>,
    private readonly mayUnlock: boolean,
  ) {
    for (const path of entries.keys()) {
      if (sep !== '/' && /[\\:]|[. ](\/|$)/.test(path))
        throw new PupcError(`Windows cannot hold a file named ${path}`, { kind: 'input', hint: 'Use --tar.' });
      appendTo(this.below, dirname(path), path);
    }
  }

  plannedIn(folder: string): readonly string[] {
    return this.below.get(folder) ?? [];
  }

  /** The paths to replace or remove: as few as can be, since a kill between two of them would leave a mixture. */
  run(): readonly string[] {
    if (look(this.root)) return this.visitChildren('/').swaps;
    return this.plannedIn('/').flatMap((path) => this.create(path).swaps);
  }

  private visit(path: string): Finding {
    const entry = this.entries.get(path);
    const stats = look(this.root + path);
    if (!stats) return entry ? this.create(path) : { swaps: [], isOurs: true };
    const written = this.owned.get(path);
    if (stats.isDirectory()) return this.visitFolder(path, stats, written?.kind === 'directory');
    const isOfItsKind = written !== undefined && written.kind === kindOf(stats);
    // A link in the place of our file, or the reverse, stays where the plan has no use for the path.
    if (!isOfItsKind && !(entry && written && written.kind !== 'directory')) return this.foreign(path);
    if (entry && this.isCurrent(entry, stats)) {
      if (entry.kind === 'file') this.unchangedFiles.add(path);
      return { swaps: [], isOurs: true };
    }
    if (!isOfItsKind || !this.isAsWritten(written, stats)) this.edited.push(path);
    return this.replace(path);
  }

  private visitFolder(path: string, stats: Stats, isOurs: boolean): Finding {
    const entry = this.entries.get(path);
    if (isOurs && this.mayUnlock && !IS_ROOT && (stats.mode & OWNER_ACCESS) !== OWNER_ACCESS) {
      changeMode(this.root + path, stats.mode | OWNER_ACCESS);
      this.unlocked.set(path, stats.mode);
    }
    if (!isOurs && entry?.kind !== 'directory' && !this.holdsOwned(path)) return this.foreign(path);
    const inside = this.visitChildren(path);
    const isAllOurs = isOurs && inside.isOurs;
    if (entry?.kind !== 'directory')
      return isAllOurs ? this.replace(path) : { ...this.foreign(path), swaps: inside.swaps };
    if (!isOurs) {
      this.borrowed.push(path);
      if (entry.resources.length > 0 && !hasAttributes(stats, entry)) this.changes.leftAlone.push(path);
    } else if (!hasAttributes(stats, entry)) {
      this.staleFolders.add(path);
      this.changes.updated.push(path);
    }
    return { swaps: isAllOurs && inside.swaps.length > 1 ? [path] : inside.swaps, isOurs: isAllOurs };
  }

  private visitChildren(folder: string): Finding {
    const present = (DISK.list(this.root + folder) ?? []).map((name) => childPath(folder, name));
    const findings = [...new Set([...this.plannedIn(folder), ...present])]
      .filter((path) => path !== OWN_FOLDER)
      .map((path) =>
        this.entries.has(path) || this.owned.has(path) || this.holdsOwned(path) ? this.visit(path) : this.foreign(path),
      );
    return { swaps: findings.flatMap(({ swaps }) => swaps), isOurs: findings.every(({ isOurs }) => isOurs) };
  }

  private holdsOwned(folder: string): boolean {
    if (!this.ownedFolders) {
      this.ownedFolders = new Set();
      for (const path of this.owned.keys()) {
        for (let above = dirname(path); !this.ownedFolders.has(above); above = dirname(above))
          this.ownedFolders.add(above);
      }
    }
    return this.ownedFolders.has(folder);
  }

  private foreign(path: string): Finding {
    if (this.entries.has(path)) this.conflicts.push(path);
    return { swaps: [], isOurs: false };
  }

  private create(path: string): Finding {
    this.changes.created.push(path);
    for (const child of this.plannedIn(path)) this.create(child);
    return { swaps: [path], isOurs: true };
  }

  private replace(path: string): Finding {
    this.changes[this.entries.has(path) ? 'updated' : 'removed'].push(path);
    for (const child of this.plannedIn(path)) this.create(child);
    return { swaps: [path], isOurs: true };
  }

  private isCurrent(entry: Entry, stats: Stats): boolean {
    if (kindOf(stats) !== entry.kind || !hasAttributes(stats, entry)) return false;
    const path = this.root + entry.path;
    if (entry.kind === 'link') return DISK.linkTarget(path) === entry.target;
    return isReadable(stats) && stats.size === entry.content.length && readBytes(path).equals(entry.content);
  }

  /** A file that its owner may not read cannot be checked, and is not likely to have been edited. */
  private isAsWritten({ path, kind, target, digest }: ManifestPath, stats: Stats): boolean {
    if (kind === 'link') return DISK.linkTarget(this.root + path) === target;
    return !isReadable(stats) || digestOf(readBytes(this.root + path)) === digest;
  }
}

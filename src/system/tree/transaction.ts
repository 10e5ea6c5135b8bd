// Changes several paths of a tree together. All is first built aside, and a journal lets a later run undo a kill.

import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { PupcError } from '../../base/errors.js';
import { dirname, joinPath } from '../../base/paths.js';
import { OWN_FOLDER } from '../../emit/paths.js';
import { DISK } from '../disk.js';
import { isRunning } from '../processes.js';
import { changeMode, hardLink, look, move } from './calls.js';
import { OWNER_ACCESS } from './survey.js';

/** A path of the tree, and whether something new was built to take its place. */
type Swap = readonly [path: string, hasReplacement: boolean];

export function ownFolderOf(root: string): string {
  const folder = root + OWN_FOLDER;
  if (look(folder)?.isDirectory() === false) throw new PupcError(`${folder} is not a folder`, { kind: 'input' });
  return folder;
}

/** The text of one of pupc's own files, which must not be a link. */
export function readOwnFile(path: string): string | undefined {
  const stats = look(path);
  if (stats && !stats.isFile()) throw new PupcError(`${path} is not a plain file`, { kind: 'input' });
  return stats && readFileSync(path, 'utf8');
}

const LIST_VERSION = 1;

export function ownListText(items: readonly unknown[]): string {
  return `${JSON.stringify({ version: LIST_VERSION, items })}\n`;
}

/** Reads a file of `ownListText`. Undefined where there is none. */
export function readOwnList<T>(path: string, isItem: (item: unknown) => item is T): T[] | undefined {
  const text = readOwnFile(path);
  if (text === undefined) return undefined;
  try {
    const { version, items } = JSON.parse(text);
    if (version === LIST_VERSION && items.every(isItem)) return items;
  } catch {
    // Damaged text is refused as another version is.
  }
  throw new PupcError(`${path} is not a list of version ${LIST_VERSION}, as pupc writes it`, { kind: 'input' });
}

function isSwap(item: unknown): item is Swap {
  return Array.isArray(item) && typeof item[0] === 'string';
}

function removeAll(path: string): void {
  const unlock = (folder: string): void => {
    changeMode(folder, OWNER_ACCESS);
    for (const name of DISK.list(folder) ?? [])
      if (look(`${folder}/${name}`)?.isDirectory()) unlock(`${folder}/${name}`);
  };
  try {
    rmSync(path, { recursive: true, force: true });
  } catch {
    unlock(path);
    rmSync(path, { recursive: true, force: true });
  }
}

export class TreeTransaction {
  private readonly work: string;
  private readonly journal: string;
  private readonly swaps: Swap[] = [];

  /** Takes the tree's lock, and undoes what a killed run left half done. */
  constructor(private readonly root: string) {
    this.work = `${ownFolderOf(root)}/work`;
    this.journal = `${this.work}/journal.json`;
    mkdirSync(dirname(this.work), { recursive: true });
    if (look(this.work)?.isDirectory()) this.recover();
    mkdirSync(this.work, OWNER_ACCESS);
    writeFileSync(`${this.work}/pid`, String(process.pid), { flag: 'wx' });
  }

  /** Gives the place at which to build what will replace the path. */
  replace(path: string): string {
    return `${this.work}/new-${this.swaps.push([path, true]) - 1}`;
  }

  remove(path: string): void {
    this.swaps.push([path, false]);
  }

  commit(): void {
    writeFileSync(`${this.journal}.new`, ownListText(this.swaps), { flag: 'wx' });
    move(`${this.journal}.new`, this.journal);
    for (const [index, swap] of this.swaps.entries()) this.swap(swap, index);
    rmSync(this.journal);
  }

  /** Undoes an unfinished commit, and frees the lock. */
  close(): void {
    const unfinished = readOwnList(this.journal, isSwap);
    if (unfinished) this.undo(unfinished);
    removeAll(this.work);
  }

  private recover(): void {
    const pid = Number(readOwnFile(`${this.work}/pid`));
    if (isRunning(pid)) throw new PupcError(`Process ${pid} is writing to ${this.root}`, { kind: 'input' });
    this.close();
  }

  private swap([path, hasReplacement]: Swap, index: number): void {
    const [place, fresh, old] = [this.root + path, `${this.work}/new-${index}`, `${this.work}/old-${index}`];
    const existing = look(place);
    const isFileOverFile = existing?.isFile() && hasReplacement && look(fresh)?.isFile();
    if (existing && !(isFileOverFile && tryLink(place, old))) move(place, old);
    if (hasReplacement) move(fresh, place);
  }

  private undo(swaps: readonly Swap[]): void {
    for (const [index, [path, hasReplacement]] of [...swaps.entries()].reverse()) {
      this.assertInside(path);
      const [place, fresh, old] = [this.root + path, `${this.work}/new-${index}`, `${this.work}/old-${index}`];
      if (hasReplacement && !look(fresh) && look(place)) move(place, fresh);
      if (look(old)) move(old, place);
    }
    rmSync(this.journal);
  }

  private assertInside(path: string): void {
    let isInside =
      path !== '/' && joinPath('/', path) === path && (process.platform !== 'win32' || !path.includes('\\'));
    for (let folder = dirname(path); isInside && folder !== '/'; folder = dirname(folder)) {
      isInside = look(this.root + folder)?.isDirectory() === true;
    }
    if (!isInside) throw new PupcError(`${this.journal} names ${path}, which is not in the tree`, { kind: 'input' });
  }
}

/** False on a file system without hard links. */
export function tryLink(existing: string, path: string): boolean {
  try {
    hardLink(existing, path);
    return true;
  } catch {
    return false;
  }
}

// Reads a base from the disk, a folder at a time and never through a link.
import { lstatSync, type PathLike, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { textFromBytes } from '../../base/bytes.js';
import { PupcError } from '../../base/errors.js';
import { isWithin } from '../../base/paths.js';
import { type Base, type BaseFile, UnreadableBase } from '../../emit/base.js';
import { DISK, destinationOf, reasonOf, systemPath } from '../disk.js';

function reading<T>(path: string, action: (path: PathLike) => T): T {
  try {
    return action(systemPath(path));
  } catch (thrown) {
    const hint = 'Run pupc as root, or unpack the base as the user who runs it.';
    throw new UnreadableBase(`Cannot read ${path} of the base: ${reasonOf(thrown)}`, { kind: 'input', hint });
  }
}

/** `rootIds` are the numbers that stand for root's on this disk. */
function fileAt(path: string, rootIds: { readonly uid: number; readonly gid: number }): BaseFile {
  const stats = reading(path, (place) => lstatSync(place));
  const kind = stats.isDirectory() ? 'directory' : stats.isSymbolicLink() ? 'link' : 'file';
  const isSpecial = kind === 'file' && !stats.isFile();
  let content: Uint8Array | undefined;
  let children: Map<string, BaseFile> | undefined;
  return {
    kind,
    isSpecial,
    mode: kind === 'link' ? 0o777 : stats.mode & 0o7777,
    owner: String(stats.uid === rootIds.uid ? 0 : stats.uid),
    group: String(stats.gid === rootIds.gid ? 0 : stats.gid),
    target: kind === 'link' ? textFromBytes(reading(path, (place) => readlinkSync(place, 'buffer'))) : undefined,
    content() {
      content ??= stats.isFile() ? reading(path, (place) => readFileSync(place)) : new Uint8Array();
      return content;
    },
    children() {
      const namesIn = (place: PathLike): string[] => readdirSync(place, 'buffer').map(textFromBytes).sort();
      children ??= new Map(
        (kind === 'directory' ? reading(path, namesIn) : []).map((name) => [name, fileAt(`${path}/${name}`, rootIds)]),
      );
      return children;
    },
  };
}

function realFolder(folder: string): string {
  const real = DISK.kind(folder) === 'directory' ? DISK.realPath(folder) : undefined;
  if (real !== undefined) return real;
  const hint = 'A base is the root of a machine or an image, unpacked.';
  throw new PupcError(`The base ${folder} is not a folder`, { kind: 'input', hint });
}

/** Whoever owns /etc stands for root, as after an image has been unpacked by another user. */
function rootIdsOf(root: string): { uid: number; gid: number } {
  return reading(DISK.kind(`${root}/etc`) ? `${root}/etc` : root, (place) => lstatSync(place));
}

export function openBase(folder: string, seconds: number): Base {
  const root = realFolder(folder);
  return { root: fileAt(root, rootIdsOf(root)), seconds };
}

export function hasLostOwners(folder: string): boolean {
  return rootIdsOf(realFolder(folder)).uid !== 0;
}

export function assertApart(base: string, output: string): void {
  const [root, place] = [realFolder(base), destinationOf(output)];
  if (isWithin(root, place) || isWithin(place, root))
    throw new PupcError(`${output} overlaps the base ${base}, which pupc never changes`, { kind: 'input' });
}

/** The time that a reproducible build gives to everything. */
export function buildSeconds(): number {
  const given = process.env.SOURCE_DATE_EPOCH || '0';
  if (/^\d+$/.test(given) && Number(given) < 2 ** 33) return Number(given);
  throw new PupcError('SOURCE_DATE_EPOCH must be a number of seconds', { kind: 'input' });
}

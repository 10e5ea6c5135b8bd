import {
  chmodSync,
  chownSync,
  fstatSync,
  mkdirSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname } from 'node:path';
import { bytesFromText } from '../base/bytes.js';
import { PupcError } from '../base/errors.js';
import { destinationOf, reasonOf } from './disk.js';
import { uninterrupted } from './interruption.js';
import { STDERR, STDOUT } from './streams.js';

type Content = string | Uint8Array;

export interface Protection {
  /** Makes the file its owner's alone. */
  readonly holdsSecrets?: boolean | undefined;
  /** The file that this one takes the place of, whose mode and owner it keeps. */
  readonly replaces?: Stats | undefined;
}

function bytesOf(content: Content): Uint8Array {
  return typeof content === 'string' ? bytesFromText(content) : content;
}

/** Makes a new file. At no time can more people read it than may in the end. */
export function createFile(path: string, content: Content, { holdsSecrets, replaces }: Protection = {}): void {
  writeFileSync(path, bytesOf(content), { flag: 'wx', mode: holdsSecrets || replaces ? 0o600 : 0o666 });
  if (!replaces) return;
  let mode = replaces.mode & (holdsSecrets ? 0o600 : 0o777);
  try {
    chownSync(path, process.getuid?.() === 0 ? replaces.uid : -1, replaces.gid);
  } catch {
    // The group's rights would go to another group.
    mode &= 0o707;
  }
  chmodSync(path, mode);
}

/** Writes beside the file and then renames, so that no reader and no interruption meets half of it. */
export function writeWhole(path: string, content: Content, protection?: Protection): void {
  // The dot hides what a kill leaves behind from globs and inventories.
  const partial = `${dirname(path)}/.${basename(path)}.${process.pid}-${Math.random().toString(36).slice(2)}.partial`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    uninterrupted(() => {
      try {
        createFile(partial, content, protection);
        renameSync(partial, path);
      } finally {
        rmSync(partial, { force: true });
      }
    });
  } catch (thrown) {
    throw cannotWrite(path, thrown);
  }
}

/** For a path that the user names. A link is followed, and a pipe or device is written to. */
export function writeOutput(path: string, content: Content, { holdsSecrets }: Protection = {}): void {
  let found: Stats | undefined;
  try {
    found = statSync(path, { throwIfNoEntry: false });
    // To open /dev/stdout again would empty a file that the shell appends to, and fails for a socket.
    const stream = [STDOUT, STDERR].find(
      (_, at) => found && !found.isCharacterDevice() && isSameFile(found, fstatSync(at + 1)),
    );
    if (stream) {
      stream.write(bytesOf(content));
      return;
    }
    if (found && !found.isFile()) {
      writeFileSync(path, bytesOf(content));
      return;
    }
  } catch (thrown) {
    throw cannotWrite(path, thrown);
  }
  writeWhole(destinationOf(path), content, { holdsSecrets, replaces: found });
}

function isSameFile(one: Stats, other: Stats): boolean {
  return one.ino !== 0 && one.ino === other.ino && one.dev === other.dev;
}

export function makeFolder(path: string): void {
  try {
    mkdirSync(path, { recursive: true });
  } catch (thrown) {
    throw cannotWrite(path, thrown);
  }
}

export function cannotWrite(path: string, thrown: unknown): PupcError {
  return new PupcError(`Cannot write ${path}: ${reasonOf(thrown)}`, { kind: 'input' });
}

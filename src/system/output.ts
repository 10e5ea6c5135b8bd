import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { bytesFromText } from '../base/bytes.js';
import { PupcError } from '../base/errors.js';
import { reasonOf } from './disk.js';
import { uninterrupted } from './interruption.js';

/** Writes beside the file and then renames, so that no reader and no interruption meets half of it. */
export function writeWhole(path: string, content: string | Uint8Array): void {
  // The dot hides what a kill leaves behind from globs and inventories.
  const partial = `${dirname(path)}/.${basename(path)}.${process.pid}-${Math.random().toString(36).slice(2)}.partial`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    uninterrupted(() => {
      try {
        writeFileSync(partial, typeof content === 'string' ? bytesFromText(content) : content, { flag: 'wx' });
        renameSync(partial, path);
      } finally {
        rmSync(partial, { force: true });
      }
    });
  } catch (thrown) {
    throw cannotWrite(path, thrown);
  }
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

import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { bytesFromText } from '../base/bytes.js';
import { PupcError } from '../base/errors.js';
import { reasonOf } from './disk.js';

/** Writes beside the file and then renames, so that no reader and no interruption meets half of it. */
export function writeWhole(path: string, content: string | Uint8Array): void {
  const partial = `${path}.${process.pid}-${Math.random().toString(36).slice(2)}.partial`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    try {
      writeFileSync(partial, typeof content === 'string' ? bytesFromText(content) : content, { flag: 'wx' });
      renameSync(partial, path);
    } finally {
      rmSync(partial, { force: true });
    }
  } catch (thrown) {
    throw new PupcError(`Cannot write ${path}: ${reasonOf(thrown)}`, { kind: 'input' });
  }
}

export function makeFolder(path: string): void {
  try {
    mkdirSync(path, { recursive: true });
  } catch (thrown) {
    throw new PupcError(`Cannot write ${path}: ${reasonOf(thrown)}`, { kind: 'input' });
  }
}

import type { Files } from '../base/files.js';
import { ParseCache } from '../base/parse-cache.js';
import type { Machine } from '../compiler/machine.js';
import { DISK } from './disk.js';
import { outsideWorld } from './outside.js';
import { withTimeLimit } from './time-limit.js';

/** The real machine, with the disk or with other files in its place. */
export function realMachine(files: Files = DISK, parseCache = new ParseCache()): Machine {
  return { files, parseCache, outside: outsideWorld, now: Date.now, withTimeLimit };
}

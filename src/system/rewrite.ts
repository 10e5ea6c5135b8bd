import { chmodSync } from 'node:fs';
import { DISK } from './disk.js';
import { writeWhole } from './output.js';

/** Replaces the text of a file. A link to it stays a link, and its permissions stay as they are. */
export function rewriteFile(path: string, text: string): void {
  const real = DISK.realPath(path) ?? path;
  const mode = DISK.mode(real);
  writeWhole(real, text);
  if (mode !== undefined) chmodSync(real, mode);
}

// The tar.gz of `puppet db export`, read in memory. Nothing is unpacked to disk.
import { gunzipSync } from 'node:zlib';
import { notUsable } from './saved-text.js';

const BLOCK = 512;
const MOST_BYTES = 2 ** 31 - 1;
const WHAT = 'an inventory';
const HINT = 'Give a folder of facts files, or the archive that `puppet db export` writes.';

export function isArchive(bytes: Uint8Array): boolean {
  return isGzip(bytes) || Buffer.from(bytes.subarray(257, 262)).toString('latin1') === 'ustar';
}

function isGzip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

/** The plain files, by name. */
export function* archiveMembers(path: string, bytes: Uint8Array): Generator<[name: string, content: Uint8Array]> {
  const tar = isGzip(bytes) ? inflate(path, bytes) : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  let longName: string | undefined;
  for (let at = 0; at < tar.length && tar[at] !== 0; ) {
    const field = (start: number, length: number): string =>
      tar.toString('utf8', at + start, at + start + length).replace(/\0.*/s, '');
    const size = Number.parseInt(field(124, 12), 8);
    if (!(size >= 0 && at + BLOCK + size <= tar.length)) {
      throw notUsable(path, WHAT, 'the archive is cut short, or is no tar file', HINT);
    }
    const content = tar.subarray(at + BLOCK, at + BLOCK + size);
    const type = field(156, 1);
    if (type === 'L') longName = content.toString('utf8').replace(/\0.*/s, '');
    else if (type === 'x') longName = /^\d+ path=(.*)$/m.exec(content.toString('utf8'))?.[1];
    else {
      const prefix = field(257, 6) === 'ustar' ? field(345, 155) : '';
      if (type === '0' || type === '') yield [longName ?? (prefix ? `${prefix}/` : '') + field(0, 100), content];
      longName = undefined;
    }
    at += BLOCK + Math.ceil(size / BLOCK) * BLOCK;
  }
}

function inflate(path: string, bytes: Uint8Array): Buffer {
  try {
    return gunzipSync(bytes, { maxOutputLength: MOST_BYTES });
  } catch (error) {
    if (!(error instanceof RangeError)) throw notUsable(path, WHAT, 'the archive is damaged or cut short', HINT);
    throw notUsable(path, WHAT, 'the archive holds more than 2 GB', 'Unpack it, and give the folder.');
  }
}

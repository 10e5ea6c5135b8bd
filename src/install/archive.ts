// Reads a tar archive into memory. Nothing of it reaches the disk before all its names have been checked.
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { dirname } from '../base/paths.js';
import { confined, type Item, itemsBelow } from './contents.js';
import { mistake } from './wanted.js';

const MOST_BYTES = 512 * 1024 * 1024;

async function entriesOf(tar: Buffer): Promise<Item[]> {
  const { Parser } = await import('tar/parse');
  const items: Item[] = [];
  return new Promise((resolve, reject) => {
    const parser = new Parser({ strict: true, brotli: false, zstd: false });
    parser.on('entry', (entry) => {
      const { path, type, mode = 0, linkpath = '' } = entry;
      const chunks: Buffer[] = [];
      entry.on('end', () => {
        const same = type === 'Link' ? items.findLast((item) => item.path === linkpath) : undefined;
        if (same) items.push({ ...same, path });
        else if (type === 'Directory') items.push({ path, kind: 'folder', bytes: Buffer.alloc(0) });
        else if (type === 'SymbolicLink') items.push({ path, kind: 'link', bytes: Buffer.from(linkpath) });
        else if (type.endsWith('File'))
          items.push({ path, kind: mode & 0o100 ? 'program' : 'file', bytes: Buffer.concat(chunks) });
        else reject(new Error(`'${path}' is neither a file, a folder nor a link within it`));
      });
      entry.on('data', (chunk: Buffer) => chunks.push(chunk));
    });
    parser.on('error', reject).on('end', () => resolve(items));
    parser.end(tar);
  });
}

export async function readArchive(bytes: Buffer): Promise<Item[]> {
  const items = await promisify(gunzip)(bytes, { maxOutputLength: MOST_BYTES, chunkSize: 1 << 20 })
    .then((tar) =>
      tar[0] === 0x1f && tar[1] === 0x8b ? Promise.reject(new Error('it is compressed twice')) : entriesOf(tar),
    )
    .catch((thrown: Error) => {
      throw mistake(`It is not a sound .tar.gz archive of at most ${MOST_BYTES >> 20} MB: ${thrown.message}`);
    });
  return confined(items);
}

/** A release is what lies beside its topmost metadata.json. The Forge's own client drops links too. */
export async function readRelease(bytes: Buffer): Promise<Item[]> {
  const items = (await readArchive(bytes)).filter(({ kind }) => kind !== 'link');
  const [metadata] = items
    .filter(({ path }) => /(^|\/)metadata\.json$/.test(path))
    .sort((a, b) => a.path.length - b.path.length);
  if (!metadata) throw mistake('The release has no metadata.json');
  return itemsBelow(items, dirname(metadata.path));
}

// A module's files, and the single file that holds them in the cache.
import { digestText } from '../base/digest.js';
import { dirname } from '../base/paths.js';
import { mistake } from './wanted.js';

/** Lies in each installed module, and says what was put there. */
export const RECEIPT = '.pupc-install.json';

export type ItemKind = 'file' | 'program' | 'link' | 'folder';

export interface Item {
  /** From the module's folder. */
  readonly path: string;
  readonly kind: ItemKind;
  /** For a link, its target. */
  readonly bytes: Buffer;
  /** Where the cache has it already. */
  readonly digest?: string | undefined;
}

export function sha256(bytes: Uint8Array | string): string {
  return digestText('sha256', bytes);
}

export function digestOf({ bytes, digest }: Item): string {
  return digest ?? sha256(bytes).slice(0, 32);
}

/** Gives items that can be written below a folder without touching anything else, or throws. */
export function confined(items: readonly Item[]): Item[] {
  const byPath = new Map<string, Item>();
  for (const item of items) {
    const steps = item.path.split('/').filter((step) => step !== '' && step !== '.');
    if (/^([/\\]|[A-Za-z]:)|(^|[/\\])\.\.([/\\]|$)|\0/.test(item.path))
      throw mistake(`Its entry '${item.path}' leads out of the module's folder`);
    // A repository's settings can name programs for git to run.
    if (steps.length === 0 || steps.some((step) => /^\.git$/i.test(step) || step === RECEIPT)) continue;
    byPath.set(steps.join('/'), { ...item, path: steps.join('/') });
  }
  for (const path of byPath.keys()) {
    for (let above = dirname(path); above !== '.'; above = dirname(above))
      if ((byPath.get(above)?.kind ?? 'folder') !== 'folder')
        throw mistake(`Its entry '${path}' goes through '${above}', which is not a folder`);
  }
  return [...byPath.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}

export function itemsBelow(items: readonly Item[], folder: string): Item[] {
  if (folder === '.') return [...items];
  return items.flatMap((item) =>
    item.path.startsWith(`${folder}/`) ? { ...item, path: item.path.slice(folder.length + 1) } : [],
  );
}

/** The folder's entries move up, each in the place of any that has its name. */
export function itemsRaised(items: readonly Item[], folder: string): Item[] {
  const topOf = ({ path }: Item): string => path.split('/')[0];
  const raised = itemsBelow(items, folder);
  const taken = new Set(raised.map(topOf));
  return confined([
    ...items.filter((item) => !taken.has(topOf(item)) && !item.path.startsWith(`${folder}/`)),
    ...raised,
  ]);
}

/** Empty for what is missing or is not JSON. */
export function objectIn(bytes: Uint8Array | undefined): Record<string, unknown> {
  try {
    return Object(JSON.parse(Buffer.from(bytes ?? []).toString()));
  } catch {
    return {};
  }
}

export function metadataIn(items: readonly Item[]): Record<string, unknown> {
  return objectIn(items.find(({ path }) => path === 'metadata.json')?.bytes);
}

export function isInSpec(path: string): boolean {
  return path === 'spec' || path.startsWith('spec/');
}

/** A line of JSON that lists the items, and then their bytes. */
export function pack(items: readonly Item[]): Buffer {
  const index = JSON.stringify(items.map((item) => [item.path, item.kind, item.bytes.length, digestOf(item)]));
  return Buffer.concat([Buffer.from(`${index}\n`), ...items.map(({ bytes }) => bytes)]);
}

export function unpack(packed: Buffer): Item[] {
  let end = packed.indexOf('\n') + 1;
  const index: [string, ItemKind, number, string][] = JSON.parse(packed.toString('utf8', 0, end));
  return index.map(([path, kind, size, digest]) => {
    end += size;
    return { path, kind, bytes: packed.subarray(end - size, end), digest };
  });
}

// The note in an installed module that says where it came from and which files it had.
import type { Files } from '../base/files.js';
import { digestOf, type Item, type ItemKind, objectIn, RECEIPT } from './contents.js';

const RECEIPT_FORMAT = 1;

export type Listed = readonly [path: string, kind: ItemKind, size: number, digest: string];

export interface Receipt {
  /** The key of the source. */
  readonly source: string;
  readonly version: string;
  readonly digest: string;
  readonly isFixed: boolean;
  readonly excludesSpec: boolean;
  readonly files: readonly Listed[];
}

export function listed(item: Item): Listed {
  return [item.path, item.kind, item.bytes.length, digestOf(item)];
}

export function receiptText(receipt: Receipt): string {
  return `${JSON.stringify({ format: RECEIPT_FORMAT, ...receipt })}\n`;
}

/** Undefined for a folder that pupc did not fill. */
export function readReceipt(files: Files, folder: string): Receipt | undefined {
  const found = objectIn(files.read(`${folder}/${RECEIPT}`));
  const isSound = found.format === RECEIPT_FORMAT && Array.isArray(found.files) && found.files.every(Array.isArray);
  return isSound ? (found as unknown as Receipt) : undefined;
}

/** The version that a folder's metadata.json gives, where it is the named module. */
export function releaseIn(files: Files, folder: string, slug: string): string | undefined {
  const { name, version } = objectIn(files.read(`${folder}/metadata.json`));
  const isIt = String(name).replace('/', '-').toLowerCase() === slug.toLowerCase();
  return isIt && typeof version === 'string' ? version : undefined;
}

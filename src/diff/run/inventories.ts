// Reads the sides' inventories with little parsing: a thousand nodes' facts take a while, and few are needed.
import { createHash } from 'node:crypto';
import { PupcError } from '../../base/errors.js';
import type { Files } from '../../base/files.js';
import type { Vault } from '../../base/vault.js';
import {
  type FactsOptions,
  type Inventory,
  type InventoryFile,
  inventoryOf,
  listInventory,
} from '../../inventory/index.js';
import { digestOf } from './digests.js';

export interface SideInventory {
  readonly inventory: Inventory;
  /** Of its facts and its classifier output, as they are written. */
  readonly digest: string;
}

type Content = Uint8Array | string;

export class Inventories {
  private last: (SideInventory & { readonly contents: readonly Content[] }) | undefined = undefined;

  /** The vault remembers whose facts each file holds, which only parsing it can tell. */
  constructor(
    private readonly vault: Vault | undefined,
    private readonly build: string,
  ) {}

  /** Gives the other side's, where its files are the same. */
  read(files: Files, path: string, options: FactsOptions): SideInventory {
    const listing = listInventory(files, path);
    const described = [...listing.facts, ...listing.classifications.values()];
    const heading = JSON.stringify([
      path,
      options,
      `${listing.exported}`,
      listing.facts.length,
      described.map((file) => file.path),
    ]);
    const contents = [heading, ...described.map(contentOf)];
    const { last } = this;
    if (last?.contents.every((content, at) => isSame(content, contents[at]))) return last;
    const digest = digestOfContents(contents);
    const secret = digestOf('names', this.build, digest);
    const known = this.vault?.open<string[][]>(secret);
    const { inventory, names } = inventoryOf(listing, options, known);
    if (!known) this.vault?.seal(secret, names);
    this.last = { inventory, digest, contents };
    return this.last;
  }
}

/** Whoever needs a file that cannot be read gets the error. */
function contentOf(file: InventoryFile): Content {
  try {
    return file.read();
  } catch (thrown) {
    if (thrown instanceof PupcError) return thrown.message;
    throw thrown;
  }
}

function isSame(one: Content, other: Content): boolean {
  return one === other || (typeof one === 'object' && typeof other === 'object' && Buffer.compare(one, other) === 0);
}

function digestOfContents(contents: readonly Content[]): string {
  const hash = createHash('sha256');
  for (const content of contents) hash.update(content);
  const sizes = contents.map((content) => (typeof content === 'string' ? `"${content.length}` : content.length));
  return digestOf(hash.digest('hex'), sizes.join());
}

// An existing root, on which the catalog is applied in memory. Nothing ever writes to it.
import { PupcError } from '../base/errors.js';
import type { FileView } from './emitter.js';

export interface BaseFile {
  readonly kind: FileView['kind'];
  /** A device, a socket or a pipe. Its kind is `file`. */
  readonly isSpecial: boolean;
  readonly mode: number;
  /** Numbers, as text. */
  readonly owner: string;
  readonly group: string;
  readonly target: string | undefined;
  content(): Uint8Array;
  /** Empty but for a folder. */
  children(): ReadonlyMap<string, BaseFile>;
}

export interface Base {
  readonly root: BaseFile;
  /** The time of the run, which dates a new password. */
  readonly seconds: number;
}

/** It ends the run, since a layer that rests on a part of the base would be wrong. */
export class UnreadableBase extends PupcError {}

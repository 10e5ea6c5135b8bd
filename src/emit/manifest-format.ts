import type { SkipKind } from './emitter.js';

export interface ManifestResource {
  /** A reference, such as `File[/etc/motd]`. */
  readonly resource: string;
  readonly file?: string | undefined;
  readonly line?: number | undefined;
}

/** It names no resource where it is a folder that only holds something declared. */
export interface ManifestPath extends Partial<ManifestResource> {
  readonly path: string;
  readonly kind: 'file' | 'directory' | 'link';
  readonly owner: string;
  readonly group: string;
  /** Four octal digits. */
  readonly mode: string;
  /** Of the bytes that were written, placeholders and all. */
  readonly digest?: string | undefined;
  readonly target?: string | undefined;
  /** A placeholder stands for a secret. */
  readonly redacted?: true | undefined;
  /** A real machine would have more in it: only the catalog's edits are here. */
  readonly partial?: true | undefined;
  /** In a layer, the path of the base that this whiteout takes away. */
  readonly removes?: string | undefined;
  /** The later resources that changed it. */
  readonly others?: readonly ManifestResource[] | undefined;
}

export interface ManifestWanted extends ManifestResource {
  readonly name?: string;
  readonly ensure?: string;
  readonly enable?: string;
  readonly provider?: string;
}

export interface ManifestSkip extends ManifestResource {
  readonly kind: SkipKind;
  readonly reason: string;
}

/** What `.pupc/manifest.json` holds. */
export interface Manifest {
  readonly version: number;
  readonly node: string;
  readonly environment: string;
  readonly paths: readonly ManifestPath[];
  readonly packages: readonly ManifestWanted[];
  readonly services: readonly ManifestWanted[];
  readonly skipped: readonly ManifestSkip[];
  /** Resources that leave nothing on an empty machine, such as an absent file or an anchor. */
  readonly withoutEffect: readonly ManifestResource[];
  /** The folders among the paths that were there before pupc, and that it never changes or removes. */
  readonly borrowed?: readonly string[];
}

export interface WriteOptions {
  readonly dryRun?: boolean | undefined;
  /** Overwrites or removes a file of pupc's that has been edited since. */
  readonly force?: boolean | undefined;
}

/** What a write changed, or would change. */
export interface TreeChanges {
  readonly created: string[];
  readonly updated: string[];
  readonly removed: string[];
  /** Declared folders that were there before pupc, and so keep a mode other than the catalog's. */
  readonly leftAlone: string[];
}

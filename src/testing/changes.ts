// Which spec files a change on disk affects.
import { isEditorDebris } from '../base/changed-paths.js';
import type { Files } from '../base/files.js';
import { basename, dirname } from '../base/paths.js';

/** What one spec file's result rests on, by real path, so that a change behind a link is seen. */
export class Dependencies {
  private readonly paths = new Set<string>();
  /** The names that each folder held. */
  private readonly listings = new Map<string, ReadonlySet<string>>();

  constructor(
    private readonly files: Files,
    reads: readonly string[],
  ) {
    for (const read of reads) {
      const path = this.resolved(read);
      this.paths.add(path);
      if (files.kind(path) === 'directory') this.listings.set(path, new Set(files.list(path)));
    }
  }

  get folders(): Set<string> {
    return new Set([...this.listings.keys(), ...Array.from(this.paths, (path) => dirname(path))]);
  }

  isAffectedBy(path: string): boolean {
    if (this.paths.has(path)) return true;
    const [listing, name] = [this.listings.get(dirname(path)), basename(path)];
    const isIgnored = isEditorDebris(name) || (name.startsWith('.') && name !== '.rspec');
    return listing !== undefined && !isIgnored && listing.has(name) !== (this.files.kind(path) !== undefined);
  }

  /** A path that does not exist stands for the first folder on its way that is missing. */
  private resolved(path: string): string {
    const real = this.files.realPath(path);
    if (real !== undefined || dirname(path) === path) return real ?? path;
    const parent = this.files.realPath(dirname(path));
    return parent === undefined ? this.resolved(dirname(path)) : `${parent}/${basename(path)}`;
  }
}

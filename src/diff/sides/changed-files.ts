// The files that differ between two sides of code.
import { PupcError } from '../../base/errors.js';
import { dirname } from '../../base/paths.js';
import { RECEIPT } from '../../install/contents.js';
import type { MountedFiles } from './mounted-files.js';

const NO_CODE: ReadonlySet<string> = new Set(['.git', RECEIPT]);

/** Walks both sides in step. Links are compared by their targets, and are not followed. */
export class ChangedFiles {
  private readonly found = new Set<string>();
  private readonly visited = new Set<string>();

  constructor(
    private readonly from: MountedFiles,
    private readonly to: MountedFiles,
  ) {}

  /** Sorted. A file has its path on the new side, or on the old where it is removed. */
  get paths(): string[] {
    return [...this.found].sort();
  }

  /** Compares all that is at or below a path on each side. No path is compared twice. */
  compare(oldPath: string | undefined, newPath: string | undefined): void {
    const { from, to, found, visited } = this;
    const path = (newPath ?? oldPath) as string;
    if (visited.has(path)) return;
    visited.add(path).add(oldPath ?? path);
    try {
      if (oldPath === newPath && from.sharesAllOf(path, to)) return;
      const [old, current] = [kindOf(from, oldPath), kindOf(to, newPath)];
      const differs = old !== current || (old === 'file' && !this.isSameFile(oldPath as string, path));
      if (differs && current && current !== 'directory') found.add(path);
      else if (differs && old && old !== 'directory') found.add(oldPath as string);
      const names = [
        ...((old === 'directory' && from.list(oldPath as string)) || []),
        ...((current === 'directory' && to.list(path)) || []),
      ];
      for (const name of names)
        if (!NO_CODE.has(name)) this.compare(oldPath && `${oldPath}/${name}`, newPath && `${newPath}/${name}`);
    } catch (thrown) {
      // What cannot be read may differ. A node that needs it fails, and says why.
      if (!(thrown instanceof PupcError)) throw thrown;
      found.add(path);
    }
  }

  private isSameFile(oldPath: string, newPath: string): boolean {
    const { from, to } = this;
    const [old, current] = [from.locate(oldPath), to.locate(newPath)];
    if (!old || !current) return false;
    if (isProgram(from, oldPath) !== isProgram(to, newPath)) return false;
    const known =
      old.real === current.real
        ? (old.tree.hasSameContent?.(old.real, current.tree) ?? current.tree.hasSameContent?.(old.real, old.tree))
        : undefined;
    return known ?? Buffer.compare(from.read(oldPath) ?? Buffer.of(), to.read(newPath) ?? Buffer.of()) === 0;
  }
}

/** The other bits of a mode follow from the umask of whoever made the copy. */
function isProgram(files: MountedFiles, path: string): boolean {
  return ((files.mode(path) ?? 0) & 0o100) !== 0;
}

/** A link's kind includes its target. Nothing is below a link. */
function kindOf(files: MountedFiles, path: string | undefined): string | undefined {
  if (path === undefined || files.realPath(dirname(path)) !== dirname(path)) return undefined;
  const target = files.linkTarget(path);
  return target === undefined ? files.kind(path) : `link to ${target}`;
}

import { dirname } from './paths.js';

/** The path itself, and then each folder above it. */
export function* pathAndAncestors(path: string): Generator<string> {
  for (let at = path; ; at = dirname(at)) {
    yield at;
    if (at === dirname(at)) return;
  }
}

/** Paths that were written, made or removed. A folder stands for all that is in it. */
export class ChangedPaths {
  private readonly named: ReadonlySet<string>;
  private readonly above: ReadonlySet<string>;

  constructor(paths: readonly string[]) {
    this.named = new Set(paths);
    this.above = new Set(paths.flatMap((path) => [...pathAndAncestors(path)]));
  }

  covers(path: string): boolean {
    for (const at of pathAndAncestors(path)) if (this.named.has(at)) return true;
    return false;
  }

  /** A folder above a change may be new, gone, or list other names. */
  touches(path: string): boolean {
    return this.above.has(path) || this.covers(path);
  }
}

/** A name that an editor makes beside the file that it is saving. */
export function isEditorDebris(name: string): boolean {
  return /^\.#|^#|~$|\.(sw[a-px]|tmp)$|^4913$/.test(name);
}

// The files that a spec has written or deleted, laid over those that a project reads.
import { bytesFromText } from '../../base/bytes.js';
import { unsupported } from '../../base/errors.js';
import type { FileStore } from '../../base/file-store.js';
import type { FileKind, Files } from '../../base/files.js';
import { basename, dirname, joinPath } from '../../base/paths.js';
import { appendTo, entryOf } from '../../base/tables.js';
import type { Disk } from '../../ruby/core/io/disk.js';

interface Change {
  /** Undefined for what was deleted. */
  readonly kind: FileKind | undefined;
  readonly text?: string | undefined;
  readonly mode?: number | undefined;
  /** A folder that the spec made, and so holds only what the spec put there. */
  readonly isOwn?: boolean;
}

const ABSENT: Change = { kind: undefined };
/** Ruby makes it for its temporary files, but other things may lie in it. */
const TEMPORARY_FOLDER = '/tmp';

const isSame = (a: Change | undefined, b: Change | undefined): boolean =>
  a === b || (!!a && !!b && a.kind === b.kind && a.text === b.text && a.mode === b.mode);

export class WrittenFiles implements Files {
  /** By real path, since a suite reaches its own module through a link. */
  private changes = new Map<string, Change>();
  private readonly realFolders = new Map<string, string>();
  /** The paths that the project has asked about, by their last name. */
  private readonly asked = new Map<string, string[]>();
  private readonly listed: string[] = [];

  constructor(
    private readonly below: Files,
    private readonly sandbox: FileStore,
  ) {}

  /** Takes the disk as it is now. False where that changes an answer which the project has had already. */
  follow({ changes, ownFolders }: Disk): boolean {
    const before = this.changes;
    if (before.size + changes.size === 0) return true;
    this.changes = new Map();
    for (const [path, entry] of changes) {
      if (entry?.link !== undefined)
        throw unsupported(`pupc cannot compile while ${path}, a link that the spec made, is there`);
      const kind = entry?.content ? 'file' : 'directory';
      const isOwn = ownFolders.has(path) && path !== TEMPORARY_FOLDER;
      // Of a folder that was there already, only the mode can have changed.
      if (entry && kind === 'directory' && !isOwn && this.sandbox.kind(path) === kind) continue;
      this.changes.set(this.real(path), entry ? { kind, text: entry.content?.text, mode: entry.mode, isOwn } : ABSENT);
    }
    return [...before.keys(), ...this.changes.keys()].every((path) => this.agrees(path, before.get(path)));
  }

  holds(path: string): boolean {
    appendTo(this.asked, basename(path), path);
    return this.changeAt(path) !== undefined;
  }

  kind(path: string): FileKind | undefined {
    const change = this.changeAt(path);
    return change ? change.kind : this.below.kind(path);
  }

  ownKind(path: string): FileKind | 'other' | undefined {
    const change = this.changeAt(path);
    if (change) return change.kind;
    return this.below.ownKind ? this.below.ownKind(path) : 'other';
  }

  read(path: string): Uint8Array | undefined {
    const change = this.changeAt(path);
    if (!change) return this.below.read(path);
    return change.text === undefined ? undefined : bytesFromText(change.text);
  }

  list(path: string): readonly string[] | undefined {
    this.listed.push(path);
    if (this.changes.size === 0) return this.below.list(path);
    if (this.kind(path) !== 'directory') return undefined;
    const names = new Set(this.changeAt(path) ? [] : this.below.list(path));
    const folder = this.realFolder(path);
    for (const [changed, { kind }] of this.changes) {
      if (dirname(changed) !== folder) continue;
      if (kind) names.add(basename(changed));
      else names.delete(basename(changed));
    }
    return [...names].sort();
  }

  realPath(path: string): string | undefined {
    const change = this.changeAt(path);
    return change ? change.kind && path : this.below.realPath(path);
  }

  linkTarget(path: string): string | undefined {
    return this.changeAt(path) ? undefined : this.below.linkTarget(path);
  }

  mode(path: string): number | undefined {
    const change = this.changeAt(path);
    return change ? change.mode : this.below.mode(path);
  }

  private agrees(path: string, before: Change | undefined): boolean {
    const now = this.changes.get(path);
    if (isSame(before, now)) return true;
    if (this.asked.get(basename(path))?.some((asked) => this.real(asked) === path)) return false;
    const isRewritten = !!before?.kind && !!now?.kind;
    return isRewritten || !this.listed.some((folder) => this.realFolder(folder) === dirname(path));
  }

  private changeAt(path: string): Change | undefined {
    const { changes } = this;
    if (changes.size === 0) return undefined;
    const real = this.real(path);
    const change = changes.get(real);
    if (change) return change;
    for (let folder = dirname(real); folder !== dirname(folder); folder = dirname(folder)) {
      if (changes.get(folder)?.isOwn) return ABSENT;
    }
    return undefined;
  }

  private real(path: string): string {
    return joinPath(this.realFolder(dirname(path)), basename(path));
  }

  private realFolder(folder: string): string {
    const resolve = (): string =>
      this.below.realPath(folder) ?? (folder === dirname(folder) ? folder : this.real(folder));
    return entryOf(this.realFolders, folder, resolve);
  }
}

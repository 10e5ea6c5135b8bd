import type { FileKind, Files } from '../../../base/files.js';
import { basename, dirname, resolvePath } from '../../../base/paths.js';
import { RString, type VM } from '../../api.js';
import { systemError } from '../errno.js';

export interface DiskEntry {
  /** Undefined for a folder. Open files share it. */
  readonly content: RString | undefined;
  mode: number;
  /** What a symbolic link points to. */
  readonly link?: string;
}

const NULL_DEVICE = '/dev/null';
/** Every machine has it. */
const TEMPORARY_FOLDER = '/tmp';
const MOST_LINKS = 40;
/** Where `Tempfile` and `Dir.mktmpdir` look for a free name. */
const TEMPORARY = /^\/tmp\/[^/]+$/;

const changeOf = ({ changes }: Disk, path: string): unknown => {
  const entry = changes.get(path);
  return entry && `${entry.mode} ${entry.content?.text}`;
};

const changesIn = ({ changes }: Disk, folder: string): unknown =>
  Array.from(changes, ([path, entry]) => (dirname(path) === folder ? `${path} ${!entry}` : '')).join('');

/** The host's files with one VM's changes laid over them. Nothing that Ruby writes leaves memory. */
export class Disk implements Pick<Files, 'kind' | 'list' | 'linkTarget'> {
  workingFolder = '/';
  /** Null for what was deleted. */
  readonly changes = new Map<string, DiskEntry | null>();
  /** Folders whose whole content is in `changes`, even outside the sandbox. */
  readonly ownFolders = new Set<string>();
  /** What the code has asked about, and not found. */
  private readonly missed = new Set<string>();

  /** One question about a file asks for its absolute path several times. */
  private lastNormal = '/';

  private hasLinks = false;

  constructor(private readonly vm: VM) {}

  absolute(path: string): string {
    if (path === this.lastNormal) return this.lastNormal;
    const absolute = resolvePath(this.workingFolder, path);
    if (absolute === path) this.lastNormal = path;
    return absolute;
  }

  /** Follows the links that Ruby has made. The host follows its own. */
  private followed(path: string, depth = 0): string {
    const absolute = this.absolute(path);
    if (!this.hasLinks || absolute === dirname(absolute)) return absolute;
    if (depth > MOST_LINKS) throw systemError(this.vm, 'ELOOP', path);
    const folder = this.followed(dirname(absolute), depth);
    const own = resolvePath(folder, basename(absolute));
    const link = this.changes.get(own)?.link;
    return link === undefined ? own : this.followed(resolvePath(folder, link), depth + 1);
  }

  makeLink(target: string, path: string): void {
    if (this.kindToWrite(path) || this.linkTarget(path) !== undefined)
      throw systemError(this.vm, 'EEXIST', `(${target}, ${path})`, 'rb_file_s_symlink');
    this.assertParent(path, 'rb_file_s_symlink');
    this.changes.set(this.absolute(path), { content: undefined, mode: 0o777, link: target });
    this.hasLinks = true;
  }

  /** Nothing exists outside the sandbox. */
  kind(path: string): FileKind | undefined {
    const kind = this.kindOf(path);
    if (kind || this.isChanged(path)) return kind;
    this.missed.add(this.absolute(path));
    this.vm.purity?.witness.noteMissingFile(path);
    return undefined;
  }

  /** For a path that is about to be written: the code has not asked whether it exists, so that needs no warning. */
  private kindToWrite(path: string): FileKind | undefined {
    const isKnown = path === '/' || this.isChanged(path) || this.vm.host.files.isReadable(this.absolute(path));
    return isKnown ? this.kindOf(path) : undefined;
  }

  private kindOf(path: string): FileKind | undefined {
    if (path === '') return undefined;
    if (path === '/' || path === TEMPORARY_FOLDER) return 'directory';
    const absolute = this.followed(path);
    this.vm.reads?.note(changeOf, this, absolute);
    const entry = this.changes.get(absolute);
    if (entry === undefined) return this.vm.host.files.kind(absolute);
    return entry ? (entry.content ? 'file' : 'directory') : undefined;
  }

  isChanged(path: string): boolean {
    return this.changes.has(this.absolute(path));
  }

  /** Stops the compile for a path outside the sandbox, since the code is about to use it. */
  isMissing(path: string): boolean {
    if (this.kind(path)) return false;
    const isKnown = path === '' || this.isChanged(path) || this.isInOwnFolder(this.absolute(path));
    if (!isKnown) this.vm.host.files.assertReadable(this.absolute(path));
    return true;
  }

  private isInOwnFolder(path: string): boolean {
    const parent = dirname(path);
    return parent !== path && (this.ownFolders.has(parent) || this.isInOwnFolder(parent));
  }

  /** Raises as Ruby does where there is no such file. `origin` is the C function that Ruby's message names. */
  existing(path: string, origin: string): FileKind {
    if (this.isMissing(path)) throw systemError(this.vm, 'ENOENT', path, origin);
    return this.kindOf(path) as FileKind;
  }

  read(path: string, origin = 'rb_sysopen'): RString {
    if (this.existing(path, origin) === 'directory') throw systemError(this.vm, 'EISDIR', path, 'io_fread');
    const absolute = this.followed(path);
    return this.changes.get(absolute)?.content ?? new RString(this.vm.host.files.readText(absolute) ?? '');
  }

  /** The content to change in place. */
  open(path: string, truncates: boolean, mode = 0o644): RString {
    const absolute = this.followed(path);
    if (absolute === NULL_DEVICE) return new RString('');
    const kind = this.kindToWrite(path);
    if (kind === 'directory') throw systemError(this.vm, 'EISDIR', path, 'rb_sysopen');
    this.assertParent(path, 'rb_sysopen');
    const content = kind ? this.read(path) : new RString('');
    if (this.missed.delete(absolute) && !TEMPORARY.test(absolute)) this.vm.host.noteInvented?.(absolute);
    if (truncates) content.text = '';
    this.changes.set(absolute, { content, mode: kind ? this.mode(path) : mode });
    return content;
  }

  makeFolder(path: string, mode = 0o755): void {
    if (this.kindToWrite(path)) throw systemError(this.vm, 'EEXIST', path, 'dir_s_mkdir');
    this.assertParent(path, 'dir_s_mkdir');
    this.changes.set(this.absolute(path), { content: undefined, mode });
    this.ownFolders.add(this.absolute(path));
  }

  makeFolders(path: string): void {
    const absolute = this.absolute(path);
    if (this.kindToWrite(absolute) === 'directory') return;
    const parent = dirname(absolute);
    if (parent !== absolute && this.kindToWrite(parent) !== 'directory') {
      this.makeFolders(parent);
      this.ownFolders.delete(parent);
    }
    this.makeFolder(absolute);
  }

  /** With all that is below it. */
  remove(path: string): void {
    if (this.linkTarget(path) === undefined) for (const name of this.list(path) ?? []) this.remove(`${path}/${name}`);
    const absolute = this.absolute(path);
    // What never was on the host needs no record, and a long run makes many temporary files.
    if (this.ownFolders.has(dirname(absolute)) && !this.vm.host.files.isReadable(absolute))
      this.changes.delete(absolute);
    else this.changes.set(absolute, null);
  }

  copy(from: string, to: string): void {
    if (this.existing(from, 'rb_sysopen') === 'file') {
      const { text } = this.read(from);
      this.open(to, true, this.mode(from)).text = text;
      return;
    }
    const names = this.list(from) ?? [];
    this.makeFolders(to);
    for (const name of names) this.copy(`${from}/${name}`, `${to}/${name}`);
  }

  list(path: string): readonly string[] | undefined {
    if (this.kind(path) !== 'directory') return undefined;
    const folder = this.followed(path);
    const { files } = this.vm.host;
    this.vm.reads?.note(changesIn, this, folder);
    const names = new Set(files.isReadable(folder) ? files.list(folder) : []);
    for (const [changed, entry] of this.changes) {
      if (dirname(changed) !== folder || changed === folder) continue;
      if (entry) names.add(basename(changed));
      else names.delete(basename(changed));
    }
    return [...names].sort();
  }

  linkTarget(path: string): string | undefined {
    const { files } = this.vm.host;
    const absolute = this.absolute(path);
    if (this.isChanged(path)) return this.changes.get(absolute)?.link;
    return files.isReadable(dirname(absolute)) ? files.linkTarget(absolute) : undefined;
  }

  realPath(path: string): string {
    this.existing(path, 'realpath_rec');
    const absolute = this.followed(path);
    const isOwn = this.isChanged(absolute) || absolute === TEMPORARY_FOLDER;
    return (isOwn ? undefined : this.vm.host.files.realPath(absolute)) ?? absolute;
  }

  mode(path: string): number {
    const absolute = this.followed(path);
    return this.changes.get(absolute)?.mode ?? this.vm.host.files.mode(absolute) ?? 0o644;
  }

  setMode(path: string, mode: number): void {
    const content = this.existing(path, 'apply2files') === 'file' ? this.read(path) : undefined;
    this.changes.set(this.followed(path), { content, mode });
  }

  /** A folder outside the sandbox is taken to be there. */
  private assertParent(path: string, origin: string): void {
    const parent = dirname(this.absolute(path));
    const isKnown = this.isChanged(parent) || this.isInOwnFolder(parent) || this.vm.host.files.isReadable(parent);
    if (isKnown && this.kind(parent) !== 'directory') throw systemError(this.vm, 'ENOENT', path, origin);
  }
}

const newDisk = (vm: VM): Disk => new Disk(vm);

export function diskOf(vm: VM): Disk {
  return vm.state(newDisk);
}

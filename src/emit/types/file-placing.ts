import type { Attributes, DeclaredResource, FileView, Workspace } from '../emitter.js';
import { applyMode, DIRECTORY_MODE, FILE_MODE } from '../modes.js';
import { fail, Skip } from '../skip.js';
import { missingSources } from '../sources.js';

/** The sources that exist, in order. It stops at one that cannot be known, since that one might have won. */
export function* existingSources(
  resource: DeclaredResource,
  workspace: Workspace,
  follow: boolean,
): Generator<FileView> {
  const urls = resource.texts('source');
  let anyExists = false;
  for (const url of urls) {
    const found = workspace.source(url, follow);
    anyExists ||= found !== undefined;
    if (found) yield found;
  }
  if (!anyExists) fail(missingSources(urls));
}

/** Puts things in the tree as a `file` resource would: by its `replace`, `force`, `mode`, `owner` and `group`. */
export class FilePlacing {
  constructor(
    private readonly resource: DeclaredResource,
    private readonly workspace: Workspace,
  ) {
    const mode = resource.value('mode');
    if (typeof mode === 'number') fail("The file mode specification must be a string, not 'Integer'");
    this.attributes(FILE_MODE, false);
  }

  file(path: string, content: string | Uint8Array, sourceMode?: number): void {
    if (this.keepsExisting(path, 'file')) return;
    const current = sourceMode ?? this.workspace.inspect(path)?.mode ?? FILE_MODE;
    this.workspace.write(path, content, this.attributes(current, false));
  }

  /** A file whose content is not managed. */
  anyFile(path: string): void {
    if (this.keepsExisting(path, 'file')) return;
    if (this.workspace.inspect(path)) this.adjust(path);
    else this.workspace.edit(path, '', this.attributes(FILE_MODE, false));
  }

  directory(path: string, sourceMode?: number): void {
    if (this.keepsExisting(path, 'directory')) return;
    const current = sourceMode ?? this.workspace.inspect(path)?.mode;
    const attributes = this.attributes(current ?? DIRECTORY_MODE, true);
    // Left unsaid, the mode takes the setgid bit of the folder above.
    const isUnsaid = sourceMode === undefined && !this.resource.has('mode');
    this.workspace.makeDirectory(path, isUnsaid ? { ...attributes, mode: undefined } : attributes);
  }

  link(path: string, target: string): void {
    if (!this.keepsExisting(path, 'link')) this.workspace.link(path, target, this.attributes(0, false));
  }

  copy(path: string, source: FileView): void {
    const usesMode = !this.resource.has('mode') && this.resource.text('source_permissions')?.startsWith('use');
    const mode = usesMode ? source.mode : undefined;
    if (source.target !== undefined) this.link(path, source.target);
    else if (source.kind === 'directory') this.directory(path, mode);
    else this.file(path, source.content(), mode);
  }

  adjust(path: string): void {
    const existing = this.workspace.inspect(path);
    if (existing) this.workspace.setAttributes(path, this.attributes(existing.mode, existing.kind === 'directory'));
  }

  remove(path: string): void {
    if (this.workspace.inspect(path)?.kind !== 'directory' || this.resource.flag('force')) this.workspace.remove(path);
  }

  private keepsExisting(path: string, kind: FileView['kind']): boolean {
    const existing = this.workspace.inspect(path);
    if (!existing) return false;
    if (!this.resource.flag('replace', true)) {
      this.adjust(path);
      return true;
    }
    if (existing.kind === kind) return false;
    if (existing.kind === 'directory' && !this.resource.flag('force'))
      throw new Skip('fails', `Not removing directory ${path}; use 'force' to override`);
    this.workspace.remove(path);
    return false;
  }

  private attributes(current: number, isDirectory: boolean): Attributes {
    const { resource } = this;
    const mode = resource.text('mode');
    // Puppet applies a mode as it makes the file, and again to the result.
    const applied = mode === undefined ? current : applyMode(mode, applyMode(mode, current, isDirectory), isDirectory);
    return { mode: applied, owner: resource.text('owner'), group: resource.text('group') };
  }
}

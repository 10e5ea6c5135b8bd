import picomatch from 'picomatch';
import { appendTo } from '../../base/tables.js';
import type { DeclaredResource, FileView, Workspace } from '../emitter.js';
import { childPath } from '../paths.js';
import type { FilePlacing } from './file-placing.js';

/** `File.fnmatch?` without flags knows only `*`, `?` and sets. */
const FNMATCH = { nobrace: true, noextglob: true, nonegate: true, noglobstar: true, posix: true, windows: false };

/** What a `file` with `recurse` does below its path. It leaves alone each declared file and all below that. */
export class FileRecursion {
  private readonly depthLimit: number;
  private readonly ignored: ((name: string) => boolean)[];

  private constructor(
    private readonly resource: DeclaredResource,
    private readonly workspace: Workspace,
    private readonly placing: FilePlacing,
    private readonly declaredPaths: ReadonlySet<string>,
  ) {
    this.depthLimit = Number(resource.text('recurselimit') ?? Number.POSITIVE_INFINITY);
    this.ignored = resource
      .texts('ignore')
      .filter(Boolean)
      .map((pattern) => picomatch(pattern.replace(/[()|+]/g, '\\$&'), FNMATCH));
  }

  static of(
    resource: DeclaredResource,
    workspace: Workspace,
    placing: FilePlacing,
    declaredPaths: ReadonlySet<string>,
  ): FileRecursion | undefined {
    const recurses = resource.flag('recurse') || resource.text('recurse') === 'remote';
    return recurses ? new FileRecursion(resource, workspace, placing, declaredPaths) : undefined;
  }

  /** Copies the sources, of which the first that has a name wins, and adjusts or purges what is there already. */
  apply(path: string, sources: readonly FileView[], depth = 1): void {
    if (depth > this.depthLimit) return;
    const offered = new Map<string, FileView[]>();
    for (const [child, view] of sources.flatMap((source) => this.childrenOf(path, source))) {
      appendTo(offered, child, view);
    }
    const existing = this.resource.flag('recurse') ? this.workspace.inspect(path) : undefined;
    for (const [child, { kind }] of existing ? this.childrenOf(path, existing) : []) {
      if (offered.has(child)) continue;
      if (kind === 'directory') this.apply(child, [], depth + 1);
      if (!this.resource.flag('purge')) this.placing.adjust(child);
      else if (!this.holdsDeclared(child)) this.placing.remove(child);
    }
    for (const [child, views] of offered) {
      this.placing.copy(child, views[0]);
      if (views[0].kind === 'directory') this.apply(child, views, depth + 1);
    }
  }

  /** With `target`, the folders of another path are made again, and each file in them becomes a link. */
  mirror(path: string, target: string): void {
    const original = this.workspace.source(target, false) as FileView;
    const asLinks = (view: FileView, at: string): FileView => ({
      kind: view.kind === 'directory' ? 'directory' : 'link',
      mode: view.mode,
      target: view.kind === 'directory' ? undefined : at,
      content: () => '',
      children: () => view.children().map(([name, child]) => [name, asLinks(child, childPath(at, name))]),
    });
    this.placing.directory(path);
    this.apply(path, [asLinks(original, target)]);
  }

  private childrenOf(path: string, folder: FileView): [path: string, view: FileView][] {
    return folder
      .children()
      .filter(([name]) => !this.ignored.some((matches) => matches(name)))
      .map(([name, view]): [string, FileView] => [childPath(path, name), view])
      .filter(([child]) => !this.declaredPaths.has(child));
  }

  private holdsDeclared(path: string): boolean {
    const below = this.workspace.inspect(path)?.children() ?? [];
    return below.some(
      ([name]) => this.declaredPaths.has(childPath(path, name)) || this.holdsDeclared(childPath(path, name)),
    );
  }
}

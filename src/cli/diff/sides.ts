// From what --from and --to say to the two sides.

import { PupcError } from '../../base/errors.js';
import { ParseCache } from '../../base/parse-cache.js';
import { dirname, isWithin, shortenPath } from '../../base/paths.js';
import { spellingHint } from '../../base/spelling.js';
import { listOfNames } from '../../base/wording.js';
import { withConfigFile } from '../../compiler/config-file.js';
import type { Machine } from '../../compiler/machine.js';
import type { ProjectOptions } from '../../compiler/options.js';
import type { Inventories } from '../../diff/run/inventories.js';
import type { Pair } from '../../diff/run/node-differ.js';
import { type Mount, MountedFiles, movedTree, type Overlays } from '../../diff/sides/mounted-files.js';
import { moduleFolderOf, puppetfileOf } from '../../diff/sides/puppetfile.js';
import { findSavedCatalogs } from '../../diff/sides/saved-catalogs.js';
import { type Adjustments, CodeSide, type SavedSide, type Side } from '../../diff/sides/side.js';
import { absolutePath, DISK } from '../../system/disk.js';
import { diskSnapshot } from '../../system/disk-snapshot.js';
import { GitRepository, type Untracked } from '../../system/git.js';
import { CommitTree } from '../../system/git-tree.js';
import { openProject, realMachine } from '../../system/machine.js';

export interface SideRequest {
  /** A ref or a path. Undefined for the working tree. */
  readonly named: string | undefined;
  /** Takes the place of the modules that git does not track. */
  readonly modulepath: readonly string[] | undefined;
  readonly adjustments: Adjustments;
}

/** Code, before it is opened. Without a mount it is the working tree. */
interface View {
  readonly label: string;
  readonly mount?: Mount;
}

const SIGNS_OF_A_MODULE = ['.git', 'manifests', 'lib', 'metadata.json', 'functions', 'types'];

export class SideOpener {
  readonly notes: string[] = [];
  private readonly disk = diskSnapshot();
  private readonly workingTree = new MountedFiles(this.disk);
  private readonly parseCache = new ParseCache();
  private readonly directory: string;
  private found: GitRepository | string | undefined = undefined;
  private listed: Untracked | undefined = undefined;

  constructor(
    private readonly options: ProjectOptions,
    private readonly now: number,
    private readonly inventories: Inventories,
    private readonly savedParsesOf: Machine['savedParsesOf'],
  ) {
    const real = DISK.kind(options.directory as string) === 'directory' && DISK.realPath(options.directory as string);
    if (!real) throw new PupcError(`There is no folder ${options.directory}`, { kind: 'input' });
    this.directory = real;
  }

  async open(requests: Pair<SideRequest>): Promise<Pair<Side>> {
    const hasWorkingTree = requests.some(({ named }) => named === undefined || this.isWorkingTree(named));
    const views = requests.map((request) => this.viewOf(request, hasWorkingTree));
    const modules = await this.modulesOf(views, requests);
    const sides: Side[] = [];
    for (const [index, view] of views.entries())
      sides.push('catalogs' in view ? view : this.openCode(view, requests[index], modules?.get(view)));
    return [sides[0], sides[1]];
  }

  /** What each side's Puppetfile names. Undefined where the modules are taken as they are installed. */
  private async modulesOf(
    views: readonly (View | SavedSide)[],
    requests: Pair<SideRequest>,
  ): Promise<Map<View, Overlays> | undefined> {
    const { directory, disk, notes } = this;
    const code = views.flatMap((view, index) =>
      'catalogs' in view ? [] : { view, files: new MountedFiles(disk, view.mount), ...requests[index] },
    );
    const texts = code.map(({ files }) => puppetfileOf(files, directory));
    if (texts.every((text) => text === '')) return undefined;
    const [oldPath, newPath] = code.map(({ modulepath }) => modulepath?.join());
    if (oldPath !== undefined && oldPath === newPath && texts[0] !== texts[1]) {
      const hint = 'Give each side a folder with the modules of its own Puppetfile, or leave both out.';
      const message = 'The Puppetfile differs between the sides, but both would use the same modules';
      throw new PupcError(message, { kind: 'input', hint });
    }
    const { namedModules, overlaysOfModules } = await import('../../system/modules/sides.js');
    const { branchOf } = await import('../../system/modules/git.js');
    const isTracked = (folder: string): boolean =>
      ![...this.untracked.ignored, ...this.untracked.others].some((path) => isWithin(path, folder));
    const own = code.filter(({ modulepath }) => !modulepath);
    const sides = own.map(({ view, files, named }) => ({
      label: view.label,
      files,
      controlBranch: () => branchOf(directory, view.mount ? named : undefined),
      isOwn: (folder: string) => (view.mount ? !files.isFromDisk(folder) : isTracked(folder)),
    }));
    const options = { ...this.options, directory, note: (message: string) => notes.push(message) };
    let named: ReturnType<typeof namedModules>[];
    try {
      named = sides.map((side) => namedModules(side, options));
    } catch (thrown) {
      if (own.length > 1 && texts[0] !== texts[1]) throw thrown;
      notes.push(`The modules are taken as they are installed. ${(thrown as Error).message}`);
      return undefined;
    }
    const overlays = await overlaysOfModules(sides, named, options);
    return new Map(own.map(({ view }, index) => [view, overlays[index]]));
  }

  private get repository(): GitRepository | string {
    this.found ??= GitRepository.around(this.directory);
    return this.found;
  }

  private get untracked(): Untracked {
    const { repository } = this;
    this.listed ??= typeof repository === 'string' ? { ignored: [], others: [] } : repository.untracked();
    return this.listed;
  }

  private isWorkingTree(named: string): boolean {
    return DISK.realPath(absolutePath(named)) === this.directory;
  }

  private viewOf({ named, adjustments }: SideRequest, hasWorkingTree: boolean): View | SavedSide {
    if (named === undefined || this.isWorkingTree(named)) return { label: 'the working tree' };
    const { repository, disk, directory } = this;
    const path = named === '' ? undefined : DISK.realPath(absolutePath(named));
    const commit = typeof repository === 'string' ? undefined : repository.resolve(named);
    if (path && commit) {
      const hint = `Write ./${named} for the path, or ${named}~0 for the ref.`;
      throw new PupcError(`'${named}' is both a path and a git ref`, { kind: 'input', hint });
    }
    const { modulepath = [], allowRead = [], pathMap = {}, hieraConfig, inventory, enc, catalogs } = this.options;
    const given = [
      ...modulepath,
      ...allowRead,
      ...Object.values(pathMap),
      hieraConfig,
      inventory,
      enc,
      catalogs,
      adjustments.node.facts,
    ].flatMap((one) => (typeof one === 'string' && DISK.realPath(one)) || []);
    if (path) {
      const saved = findSavedCatalogs(DISK, path);
      if (saved) return { label: named, files: DISK, catalogs: saved };
      const shared = [...this.sharedPaths(hasWorkingTree, given, directory), ...given];
      return { label: named, mount: { root: directory, tree: movedTree(disk, path, directory), shared } };
    }
    if (!commit || typeof repository === 'string') throw this.unknown(named);
    const tree = new CommitTree(repository, commit, disk);
    const label = commit.startsWith(named) ? commit.slice(0, 10) : `${named} (${commit.slice(0, 10)})`;
    return {
      label,
      mount: { root: repository.root, tree, shared: this.sharedPaths(hasWorkingTree, given, repository.root) },
    };
  }

  /**
   * What git does not track is the same on both sides. The exception is a new file among tracked ones: it is most
   * likely a part of the change that has not been added yet, and sharing it would hide that.
   */
  private sharedPaths(hasWorkingTree: boolean, given: readonly string[], root: string): string[] {
    const { directory, workingTree } = this;
    const { ignored, others } = this.untracked;
    const { inventory } = withConfigFile({ ...this.options, directory }, workingTree);
    const isShared = (path: string): boolean =>
      !hasWorkingTree ||
      !isWithin(directory, path) ||
      [...given, inventory].some((one) => one !== undefined && isWithin(path, one)) ||
      (workingTree.kind(path) === 'directory' &&
        (dirname(path) === directory || SIGNS_OF_A_MODULE.some((name) => workingTree.kind(`${path}/${name}`))));
    const below = others.filter((path) => path !== root && isWithin(root, path));
    const unshared = below.filter((path) => !isShared(path) && dirname(path) !== directory);
    if (unshared.length > 0) {
      const names = listOfNames(
        unshared.map((path) => shortenPath(directory, path)),
        3,
      );
      this.notes.push(`Neither tracked nor ignored by git, so new on the working tree's side: ${names}`);
    }
    return [...ignored, ...below.filter(isShared)];
  }

  private unknown(named: string): PupcError {
    const { repository } = this;
    const hint =
      typeof repository === 'string'
        ? `Refs cannot be looked up in ${this.directory}: ${repository}`
        : (spellingHint(named, repository.refNames()) ?? otherRefs(repository.refNames()));
    return new PupcError(`'${named}' is not a git ref, a folder or a catalog file`, { kind: 'input', hint });
  }

  private openCode(
    { label, mount }: View,
    { modulepath, adjustments }: SideRequest,
    modules: Overlays | undefined,
  ): CodeSide {
    const { disk, directory } = this;
    let files = new MountedFiles(disk, mount, modules);
    if (files.kind(directory) !== 'directory')
      throw new PupcError(`${label} has no folder ${directory}`, { kind: 'input' });
    let options = withConfigFile({ ...this.options, directory }, files);
    if (modulepath) {
      files = new MountedFiles(
        disk,
        mount && { ...mount, shared: [...mount.shared, ...modulepath] },
        this.replacedBy(modulepath, files, options),
      );
      options = {
        ...options,
        modulepath: [...modulepath, ...(options.modulepath ?? []).filter((path) => files.kind(path))],
      };
    }
    const machine = { ...realMachine(files, this.parseCache), savedParsesOf: this.savedParsesOf, now: () => this.now };
    const { inventory, legacyFacts } = options;
    const read = inventory === undefined ? undefined : this.inventories.read(files, inventory, { legacyFacts });
    return new CodeSide(label, options, machine, read, adjustments);
  }

  /** The installed modules, which would be found before those of a side's own module path. */
  private replacedBy(modulepath: readonly string[], files: MountedFiles, options: ProjectOptions): Overlays {
    const { directory, workingTree } = this;
    const folders = openProject(options, realMachine(files, this.parseCache)).environment.modulepath;
    const { ignored, others } = this.untracked;
    const installed = moduleFolderOf(files, directory);
    const isOwn = (path: string): boolean => modulepath.some((own) => isWithin(path, own) || isWithin(own, path));
    const untracked = [...ignored, ...others].filter(
      (path) =>
        files.isFromDisk(path) &&
        isWithin(installed, path) &&
        [path, dirname(path)].some((one) => folders.includes(one)),
    );
    const namesakes = modulepath.flatMap((own) => workingTree.list(own) ?? []).map((name) => `${installed}/${name}`);
    return new Map([...untracked, ...namesakes].filter((path) => !isOwn(path)).map((path) => [path, undefined]));
  }
}

/** A control repository's main branch is usually `production`, which no spelling hint would find. */
function otherRefs(names: readonly string[]): string {
  const usual = names.find((name) => /^(origin\/)?(production|main|master)$/.test(name));
  return `A shallow clone may lack it: run git fetch first.${usual ? ` This clone has '${usual}'.` : ''}`;
}

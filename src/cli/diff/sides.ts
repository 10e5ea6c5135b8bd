// From what --from and --to say to the two sides.

import { PupcError } from '../../base/errors.js';
import { resolvePath } from '../../base/paths.js';
import type { Machine } from '../../compiler/machine.js';
import type { ProjectOptions } from '../../compiler/options.js';
import type { NodeResult, Unproved } from '../../diff/report.js';
import type { Inventories } from '../../diff/run/inventories.js';
import type { Pair } from '../../diff/run/node-differ.js';
import { shownPath } from '../../diff/shown-path.js';
import { MountedFiles, type Overlays } from '../../diff/sides/mounted-files.js';
import { doubtingFixes, isStoredForm } from '../../diff/sides/old-failure.js';
import { type Adjustments, CodeSide, type SavedSide, type Side } from '../../diff/sides/side.js';
import { missingModules } from '../../environment/missing-modules.js';
import { diskSnapshot, watchedSnapshot } from '../../system/disk-snapshot.js';
import { CommitTree } from '../../system/git/commit-tree.js';
import { realMachine } from '../../system/machine.js';
import type { WatchedDisk } from '../../system/watched-disk.js';
import { changedFilesOf, type OpenedView } from './sides/differences.js';
import { type MountedView, modulepathOverlays, pathMapOverlays, puppetfileOverlays } from './sides/overlays.js';
import { emptySubmodulesOf, sharedInputsOf } from './sides/shared-inputs.js';
import { mountsOf } from './sides/sharing.js';
import { lagOf, type View, viewOf } from './sides/views.js';
import { Workplace } from './sides/workplace.js';

export interface SideRequest {
  /** A ref or a path. Undefined for the working tree. */
  readonly named: string | undefined;
  /** Takes the place of the modules that git does not track. */
  readonly modulepath: readonly string[] | undefined;
  /** For this side alone, the folders that stand for paths which the code names. */
  readonly pathMap?: Readonly<Record<string, string>> | undefined;
  readonly adjustments: Adjustments;
}

type RequestedView = MountedView & SideRequest;

export class SideOpener {
  private readonly place: Workplace;
  /** The sides that are code. */
  private opened: readonly OpenedView[] = [];

  constructor(
    options: ProjectOptions,
    private readonly now: number,
    private readonly inventories: Inventories,
    private readonly savedParsesOf: Machine['savedParsesOf'],
    watched?: WatchedDisk,
  ) {
    this.place = new Workplace(
      options,
      watched ? watchedSnapshot(watched, options.directory as string) : diskSnapshot(),
    );
  }

  get notes(): string[] {
    return this.place.notes;
  }

  async open(requests: Pair<SideRequest>): Promise<Pair<Side>> {
    const { place } = this;
    const from = viewOf(requests[0].named, place);
    const named = [from, viewOf(requests[1].named ?? (isCode(from) ? from.tip : undefined), place)];
    const code = named.flatMap((view, at) => (isCode(view) ? { ...view, ...requests[at] } : []));
    const facts = code.map(({ adjustments }) => adjustments.node.facts);
    const views = mountsOf(code, facts, place).map((mount, at): RequestedView => ({ ...code[at], mount }));
    const modules = await puppetfileOverlays(views, place);
    this.opened = views.map((view) => this.openCode(view, modules?.get(view)));
    // The built-in stdlib would hide that one side has lost the real one, or has yet to get it.
    if (new Set(this.opened.map(({ side }) => !side.environment.installed('stdlib'))).size > 1)
      this.opened = views.map((view) => this.openCode(view, modules?.get(view), { builtinStdlib: false }));
    const waiting = this.opened.map(({ side }) => side);
    const [old, current] = named.map((view) => (isCode(view) ? (waiting.shift() as CodeSide) : view));
    return [old, current];
  }

  /**
   * The absolute paths of the files and links that differ in the folders that a compile may read, sorted. Empty unless
   * both sides are code.
   */
  changedFiles(): string[] {
    const [from, to] = this.opened;
    return to ? changedFilesOf(from, to, this.place) : [];
  }

  /** What the choice of sides leaves open. Call it after the compiles. */
  unproved(): Unproved[] {
    const { place } = this;
    const [from, to] = this.opened;
    if (!to) return [];
    const repository = from.commit && place.checkout?.repository;
    return [...(repository ? lagOf(from, to, repository) : []), ...sharedInputsOf(from, to, place)];
  }

  /** A node that failed on the old side for want of something that pupc could not get there is not fixed. */
  withoutFalseFixes(nodes: NodeResult[]): NodeResult[] {
    const [from] = this.opened;
    if (!from || !nodes.some(({ status }) => status === 'fixed')) return nodes;
    const modules = missingModules(from.side.environment).filter(({ file }) => file.endsWith('/Puppetfile'));
    const submodules = emptySubmodulesOf(from).map((folder) => shownPath(this.place.directory, folder));
    const isUnfiltered = (file: string): boolean => {
      const path = resolvePath(this.place.directory, file);
      const tree = from.mount?.tree;
      return isStoredForm(from.files.read(path)) || (tree instanceof CommitTree && tree.lacksFilter(path));
    };
    return doubtingFixes(nodes, { lacking: [...modules.map(({ name }) => name), ...submodules], isUnfiltered });
  }

  private openCode(view: RequestedView, modules: Overlays = new Map(), more: ProjectOptions = {}): OpenedView {
    const { place } = this;
    const { disk, directory } = place;
    const { label, modulepath, adjustments } = view;
    const plain = new MountedFiles(disk, view.mount, modules);
    if (plain.kind(directory) !== 'directory')
      throw new PupcError(`${label} has no folder ${directory}`, { kind: 'input' });
    let options = { ...place.optionsIn(plain), ...more };

    const mapped = Object.entries(view.pathMap ?? {}).map(([written, to]) => {
      const from = resolvePath(directory, written);
      return { from, shownAt: options.pathMap?.[from] ?? from, to };
    });
    if (mapped.length > 0) {
      const own = Object.fromEntries(mapped.map(({ from, shownAt }) => [from, shownAt]));
      options = { ...options, pathMap: { ...options.pathMap, ...own } };
    }
    const overlays = new Map([
      ...(modulepath ? modulepathOverlays(modulepath, plain, place) : modules),
      ...pathMapOverlays(Object.fromEntries(mapped.map(({ shownAt, to }) => [shownAt, to])), place),
    ]);
    const mount = view.mount && { ...view.mount, shared: [...view.mount.shared, ...(modulepath ?? [])] };
    const files = new MountedFiles(disk, mount, overlays);
    if (modulepath)
      options = {
        ...options,
        modulepath: [...modulepath, ...(options.modulepath ?? []).filter((path) => files.kind(path))],
      };

    const machine = { ...realMachine(files, place.parseCache), savedParsesOf: this.savedParsesOf, now: () => this.now };
    const { inventory, legacyFacts } = options;
    const read = inventory === undefined ? undefined : this.inventories.read(files, inventory, { legacyFacts });
    return { ...view, mount, overlays, files, side: new CodeSide(label, options, machine, read, adjustments) };
  }
}

function isCode(view: View | SavedSide): view is View {
  return !('catalogs' in view);
}

// The projects that the editor's folders and files belong to.
import type { Position, PublishDiagnosticsParams } from 'vscode-languageserver';
import { asPupcError } from '../base/errors.js';
import { isWithin } from '../base/paths.js';
import { entryOf } from '../base/tables.js';
import { type Finding, Findings } from '../check/finding.js';
import { projectFolderOf } from '../check/root.js';
import { withConfigFile } from '../compiler/config-file.js';
import type { Machine } from '../compiler/machine.js';
import type { ProjectOptions } from '../compiler/options.js';
import { Project } from '../compiler/project.js';
import { Board, diagnosticOf } from './diagnostics.js';
import { type Cursor, linesOf, type OpenDocuments, Places } from './documents.js';
import { ServedProject } from './served-project.js';

/** From the command line. Nothing that the editor sends can change it. */
export interface ServerSetup {
  readonly options: ProjectOptions;
  readonly ignoredRules: readonly string[];
  readonly heapMb: number | undefined;
}

export interface EditorState {
  readonly documents: OpenDocuments;
  readonly folders: readonly string[];
}

export interface Checked {
  readonly changes: readonly PublishDiagnosticsParams[];
  readonly isDone: boolean;
  /** A new workspace knows nothing of what an earlier one had published. */
  readonly isFirst: boolean;
}

/** The longest that a request waits behind checking, unless one file takes longer. */
const SLICE_MS = 30;
/** Stands for the opening of a project, among the files that were checked. */
const OPENING = '';

export class Workspace {
  places = new Places(new Map());
  private folders: readonly string[] = [];
  /** Undefined for one that cannot be opened. */
  private readonly opened = new Map<string, ServedProject | undefined>();
  private homes = new Map<string, ServedProject>();
  private readonly roots = new Map<string, string>();
  private readonly board = new Board();
  /** The version of each open file when it was last checked. */
  private versions = new Map<string, number>();
  private slices = 0;

  constructor(
    private readonly setup: ServerSetup,
    private readonly machine: Machine,
  ) {}

  get projects(): ServedProject[] {
    return [...this.opened.values()].filter((project) => project !== undefined);
  }

  /** `asked` is a file that counts for now, though it may not be open. */
  follow({ documents, folders }: EditorState, asked?: string): void {
    this.places = new Places(documents);
    this.folders = folders;
    const wanted = new Set(folders.map((folder) => this.rootOf(folder)));
    for (const root of wanted) this.open(root);
    this.homes = new Map();
    for (const path of [...documents.keys(), ...(asked ? [asked] : [])]) {
      const root = this.homeOf(path);
      const project = this.open(root);
      wanted.add(root);
      if (project) this.homes.set(path, project);
    }
    for (const root of this.opened.keys()) if (!wanted.has(root)) this.close(root);
    for (const project of this.projects) {
      const own = [...documents].filter(([path]) => this.projectOf(path) === project || project.lists(path));
      project.follow(new Map(own.map(([path, { text }]) => [path, text])));
    }
  }

  projectOf(path: string): ServedProject | undefined {
    const project = this.homes.get(path);
    return project?.serves(path) ? project : undefined;
  }

  cursorAt(path: string, position: Position): Cursor | undefined {
    const index = this.projectOf(path)?.index;
    const summary = index?.summaryAt(path);
    if (!index || !summary) return undefined;
    return { index, summary, path, offset: linesOf(summary.source).offsetAt(position), places: this.places };
  }

  diskChanged(paths: readonly string[]): void {
    this.roots.clear();
    for (const [root, project] of this.opened) {
      try {
        if (!project || project.restsOn(paths)) this.close(root);
        else project.diskChanged(paths);
      } catch {
        // Opening it again gives the same error, which is then shown.
        this.close(root);
      }
    }
  }

  isWanted({ rule }: Finding): boolean {
    return !this.setup.ignoredRules.includes(rule);
  }

  checkSome(): Checked {
    const deadline = this.machine.now() + SLICE_MS;
    const { documents } = this.places;
    const isEdited = (project: ServedProject): boolean =>
      [...documents].some(
        ([path, { version }]) => this.versions.get(path) !== version && this.homes.get(path) === project,
      );
    const projects = this.projects.sort((a, b) => Number(isEdited(b)) - Number(isEdited(a)));
    this.versions = new Map([...this.versions].filter(([path]) => documents.has(path)));
    const isDone = projects.every((project) => this.checkUntil(project, deadline));
    return { changes: this.board.takeChanges(this.places), isDone, isFirst: this.slices++ === 0 };
  }

  private checkUntil(project: ServedProject, deadline: number): boolean {
    for (let next = project.checkNext(); next; next = project.checkNext()) {
      const [path, findings] = next;
      const version = this.places.documents.get(path)?.version;
      // A file that several projects load is judged by its own.
      const isOthers = version !== undefined && this.homes.get(path) !== project;
      this.post(project.folder, path, isOthers ? [] : findings, project);
      if (version !== undefined && !isOthers && version !== this.versions.get(path)) {
        this.versions.set(path, version);
        this.board.repeat(path);
      }
      if (this.machine.now() >= deadline) return false;
    }
    return true;
  }

  private post(root: string, checked: string, findings: readonly Finding[], project?: ServedProject): void {
    const shown = findings.filter((finding) => this.isWanted(finding));
    this.board.post(
      root,
      checked,
      shown.map((finding) => [finding.place.file ?? checked, diagnosticOf(finding, project?.index, this.places)]),
    );
  }

  private rootOf(path: string): string {
    return entryOf(this.roots, path, () => projectFolderOf(this.machine.files, path));
  }

  /** A file that an open folder's project loads belongs to it, though it may be a module in its own right. */
  private homeOf(path: string): string {
    const own = this.rootOf(path);
    const roots = this.folders.map((folder) => this.rootOf(folder));
    if (roots.includes(own)) return own;
    return roots.find((root) => this.opened.get(root)?.lists(path)) ?? own;
  }

  /** Where pupc.yaml is refused, that is reported and the project is served without it. */
  private open(root: string): ServedProject | undefined {
    if (this.opened.has(root)) return this.opened.get(root);
    const { machine } = this;
    const options = { ...this.setup.options, directory: root };
    const findings = new Findings();
    const file = [...this.places.documents.keys()].find((path) => isWithin(root, path)) ?? `${root}/pupc.yaml`;
    const attempt = (given: () => ProjectOptions): ServedProject | undefined => {
      try {
        const served = new ServedProject(root, new Project(given(), machine));
        if (served.hasCode) return served;
        // A stray file may lie in any folder, such as a home, which is then not searched.
        return new ServedProject(root, new Project({ ...options, directory: undefined, allowRead: [root] }, machine));
      } catch (thrown) {
        findings.addError('unchecked', asPupcError(thrown), { file });
        return undefined;
      }
    };
    const project = attempt(() => withConfigFile(options, machine.files)) ?? attempt(() => options);
    this.opened.set(root, project);
    this.post(root, OPENING, findings.all);
    return project;
  }

  private close(root: string): void {
    this.opened.delete(root);
    this.board.clear(root);
  }
}

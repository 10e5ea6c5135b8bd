// One project's index, kept in step with the editor and the disk, and the files that are due to be checked.
import type { CodeIndex, Summary } from '../analysis/index.js';
import { textFromBytes } from '../base/bytes.js';
import { asPupcError, type PupcError, quietly } from '../base/errors.js';
import { limitExceeded } from '../base/limits.js';
import { extname, isWithin } from '../base/paths.js';
import { ownFiles, unreadableIn } from '../check/check.js';
import { Checker } from '../check/checker.js';
import { type Finding, Findings } from '../check/finding.js';
import { openIndex } from '../check/open.js';
import { type Project, rootsOf } from '../compiler/project.js';
import { dependentsOf } from './dependents.js';

/** Files of these kinds are Puppet's wherever they lie. */
const ALWAYS_SERVED: ReadonlySet<string> = new Set(['.pp', '.epp', '.erb']);

export class ServedProject {
  readonly index: CodeIndex;
  readonly checker: Checker;
  /** The text of each open file, by path. */
  private open: ReadonlyMap<string, string> = new Map();
  /** The files whose text the index has from the editor. */
  private readonly overlaid = new Set<string>();
  /** Why the project cannot be opened with a file's unsaved text, as with a broken metadata.json. */
  private readonly refused = new Map<string, PupcError>();
  /** What each edited file said when it was last checked. */
  private readonly edited = new Map<string, Summary | undefined>();
  private readonly urgent = new Set<string>();
  private readonly waiting = new Set<string>();
  private readonly checked = new Set<string>();
  private own: ReadonlySet<string> = new Set();
  private isSweepDue = true;

  constructor(
    readonly folder: string,
    readonly project: Project,
  ) {
    this.index = openIndex(project);
    this.checker = new Checker(this.index, project.machine);
  }

  /** False for a folder that merely has a stray manifest in it, or none. */
  get hasCode(): boolean {
    const { environment } = this.index;
    return environment.modules.length > 0 || (quietly(() => environment.siteManifestFiles())?.length ?? 0) > 0;
  }

  lists(path: string): boolean {
    return this.hasCode && this.index.joins.corpus.layout.fileAt(path) !== undefined;
  }

  /** For a file that lies in the project's folder. */
  serves(path: string): boolean {
    return ALWAYS_SERVED.has(extname(path)) || this.lists(path);
  }

  follow(open: ReadonlyMap<string, string>): void {
    const before = this.open;
    this.open = open;
    const closed = [...before.keys()].filter((path) => !open.has(path));
    for (const path of closed) this.urgent.add(path);
    if (closed.some((path) => this.index.summaryAt(path)?.source.text !== this.savedText(path))) this.refresh();
    for (const [path, text] of open) {
      if (text === before.get(path)) continue;
      if (!this.edited.has(path)) this.edited.set(path, this.index.summaryAt(path));
      this.overlay(path, text);
    }
  }

  overlay(path: string, text: string): void {
    const { index } = this;
    this.refused.delete(path);
    if (index.environment.files.kind(path) === 'file' && index.summaryAt(path)?.source.text === text) return;
    try {
      index.update(path, text);
      this.overlaid.add(path);
    } catch (thrown) {
      this.refused.set(path, asPupcError(thrown));
      index.refresh([path]);
    }
  }

  /** Work that is cut off may leave a table half filled, so the project is then read again. */
  withinLimit<T>(work: () => T): T {
    const { limits, machine } = this.project;
    const done = machine.withTimeLimit(limits.seconds, () => ({ result: work() }));
    if (done) return done.result;
    this.index.refresh();
    throw limitExceeded(limits, 'seconds', 'The request took too many seconds');
  }

  /** True where the change is to what only opening the project reads. */
  restsOn(paths: readonly string[]): boolean {
    const { inventory, enc } = this.project.options;
    return touchesAny(paths, [this.hasCode ? `${this.folder}/pupc.yaml` : this.folder, inventory, enc]);
  }

  diskChanged(paths: readonly string[]): void {
    if (!touchesAny(paths, rootsOf(this.project.options))) return;
    this.isSweepDue = true;
    if (paths.some((path) => !this.open.has(path))) this.refresh();
  }

  /** The next file that is due, with its findings. An edited file is first, and then those that it may have broken. */
  checkNext(): [path: string, findings: Finding[]] | undefined {
    const path = this.nextEdited() ?? takeFirst(this.urgent) ?? this.nextOfSweep();
    if (path === undefined) return undefined;
    this.urgent.delete(path);
    this.waiting.delete(path);
    if (path === this.folder) return [path, unreadableIn(this.index, () => true)];
    const isWanted = this.open.has(path) || this.owns(path);
    this.checked[isWanted ? 'add' : 'delete'](path);
    return [path, isWanted ? this.findingsOf(path) : []];
  }

  private findingsOf(path: string): Finding[] {
    const error = this.open.has(path) && this.refused.get(path);
    if (!error) return this.checker.findingsOf([path]);
    const findings = new Findings();
    findings.addError('invalid-metadata', error, { file: path });
    return findings.all;
  }

  private owns(path: string): boolean {
    this.planSweep();
    return this.own.has(path);
  }

  private nextEdited(): string | undefined {
    for (const [path, before] of this.edited) {
      this.edited.delete(path);
      const after = this.index.summaryAt(path);
      if (before === after) return path;
      const dependents = before && after && dependentsOf(this.index, before, after);
      for (const other of [...(dependents ?? []), ...this.open.keys()]) this.urgent.add(other);
      this.isSweepDue ||= !dependents;
      return path;
    }
    return undefined;
  }

  private nextOfSweep(): string | undefined {
    this.planSweep();
    return takeFirst(this.waiting);
  }

  private planSweep(): void {
    if (!this.isSweepDue) return;
    this.isSweepDue = false;
    // A module that is named and never used is reported where it is named.
    this.own = new Set(this.hasCode ? [...ownFiles(this.index), `${this.folder}/Puppetfile`] : []);
    for (const path of [...this.checked, ...this.own, this.folder]) this.waiting.add(path);
  }

  private refresh(): void {
    const closed = [...this.overlaid].filter((path) => !this.open.has(path));
    for (const path of closed) this.overlaid.delete(path);
    this.index.refresh(closed);
    for (const [path, text] of this.open) {
      this.overlay(path, text);
      this.urgent.add(path);
    }
    this.isSweepDue = true;
  }

  private savedText(path: string): string | undefined {
    const { files } = this.project.machine;
    const bytes = quietly(() => (files.kind(path) === 'file' ? files.read(path) : undefined));
    return bytes && textFromBytes(bytes);
  }
}

function touchesAny(paths: readonly string[], places: readonly (string | undefined)[]): boolean {
  return places.some((place) => place && paths.some((path) => isWithin(place, path) || isWithin(path, place)));
}

function takeFirst(paths: Set<string>): string | undefined {
  const [first] = paths;
  paths.delete(first);
  return first;
}

// The work on one node, which any thread can do.
import { PupcError } from '../../base/errors.js';
import type { Files } from '../../base/files.js';
import { placeOf } from '../../base/source.js';
import {
  asksAboutCatalogs,
  failedRecord,
  type MemberRecord,
  needsWholeCatalogs,
} from '../../compiler/fleet/member-record.js';
import type { Project } from '../../compiler/project.js';
import { Redactor } from '../../text/secrets.js';
import type { Comparable } from '../compare/comparable.js';
import { CatalogComparer, type CompareOptions } from '../compare/compare.js';
import type { Change, Failure, NodeResult, Unproved } from '../report.js';
import { shownPath } from '../shown-path.js';
import { verdictOfOldFailure } from '../sides/old-failure.js';
import { readSavedCatalog } from '../sides/saved-catalogs.js';
import { CompileCache, type CompileSummary, type Stores } from './compile-cache.js';
import { FileChanges } from './file-states.js';
import { shareRecords } from './shared-records.js';
import { type Compilation, type NodeToCompile, SideCompiler } from './side-compiler.js';

export type Pair<T> = readonly [from: T, to: T];

export interface DifferSetup {
  /** Undefined for a side of saved catalogs, which are read from `disk`. */
  readonly projects: Pair<Project | undefined>;
  readonly disk: Files;
  /** Both sides see one time. */
  readonly now: number;
  readonly compare: CompareOptions;
}

/** What to compile, a saved catalog's path, why there is neither, or null where the side has no part in the job. */
export type Origin = NodeToCompile | string | PupcError | null;

export interface NodeJob {
  readonly name: string;
  readonly origins: Pair<Origin>;
  /** Whether each side's fleet is known to need whole catalogs. */
  readonly wantsWhole: Pair<boolean>;
  /** No node has heard of another yet, so one that asks about others will be compiled again, and is not compared. */
  readonly isFirstRound: boolean;
  /** False where only the fleets want the node. */
  readonly isCompared: boolean;
  /** The node's facts file, where the sides differ in it. */
  readonly changedFacts: string | undefined;
}

export interface NodeJobResult {
  /** For each side's fleet. */
  readonly records: readonly (MemberRecord | undefined)[];
  readonly result: NodeResult | undefined;
  readonly compiles: number;
}

type Summaries = readonly (CompileSummary | undefined)[];

interface Obtained {
  readonly result: Comparable | PupcError | null;
  readonly secrets: readonly string[];
}

export function isCompiled(origin: Origin): origin is NodeToCompile {
  return typeof origin === 'object' && origin !== null && 'node' in origin;
}

export class NodeDiffer {
  readonly cache: CompileCache | undefined;
  readonly sides: readonly (SideCompiler | undefined)[];
  private readonly comparer: CatalogComparer;
  private readonly fileChanges: FileChanges | undefined;
  /** Once one node has queried whole catalogs, that side's fleet will want them all. */
  private readonly metWholeQuery = [false, false];

  constructor(
    readonly setup: DifferSetup,
    stores: Stores | undefined,
  ) {
    this.comparer = new CatalogComparer(setup.compare);
    this.cache = stores && new CompileCache(stores);
    this.sides = setup.projects.map((project) => project && new SideCompiler(project, setup.now, this.cache));
    const [old, current] = this.sides;
    this.fileChanges = old && current && new FileChanges(old.states, current.states);
    if (old && current) shareRecords(old, current);
  }

  /** The job's result, where the cache's summaries alone give it. */
  recall(job: NodeJob): NodeJobResult | undefined {
    const summaries = [0, 1].map((side) => this.recallSide(job, side));
    if (job.origins.some((origin, side) => isCompiled(origin) && !summaries[side])) return undefined;
    const records = recordsOf(job, summaries);
    if (!wantsResult(job, summaries)) return { records, result: undefined, compiles: 0 };
    const result = this.unchanged(job, summaries);
    return result && { records, result, compiles: 0 };
  }

  perform(job: NodeJob): NodeJobResult {
    const before = this.compiles;
    const compilations: Compilation[] = [];
    const obtain = (side: number): Compilation => {
      compilations[side] ??= (this.sides[side] as SideCompiler).obtain(job.origins[side] as NodeToCompile);
      return compilations[side];
    };
    const summaries: (CompileSummary | undefined)[] = [];
    // The new side's compile answers for the old side too, where the files that it read are the same there.
    for (const side of [1, 0])
      if (isCompiled(job.origins[side])) summaries[side] = this.recallSide(job, side) ?? obtain(side).summary;
    // Should whole catalogs be wanted after all, and no cache have this one, the node would be compiled a third time.
    const isLastChance = !this.cache && job.isFirstRound && asksAboutOthers(summaries);
    compilations.forEach((compilation, side) => {
      this.metWholeQuery[side] ||= needsWholeCatalogs(compilation.summary.member.asked);
      if (job.wantsWhole[side] || this.metWholeQuery[side] || isLastChance)
        summaries[side] = compilation.wholeSummary();
    });
    const compare = (): NodeResult => {
      const [from, to] = job.origins.map((origin, side): Obtained => {
        if (isCompiled(origin)) return obtain(side);
        // A saved catalog that cannot be read throws: on the old side, it must not pass for a node that was fixed.
        return { result: typeof origin === 'string' ? readSavedCatalog(this.setup.disk, origin) : origin, secrets: [] };
      });
      return this.compare(job, summaries, from, to);
    };
    const result = wantsResult(job, summaries) ? (this.unchanged(job, summaries) ?? compare()) : undefined;
    return { records: recordsOf(job, summaries), result, compiles: this.compiles - before };
  }

  /** For a node that read no file which differs. */
  untouched(name: string, guesses: readonly Failure[]): NodeResult {
    const unproved = guesses.map((guess): Unproved => {
      const { message, file } = this.shown(guess);
      return { kind: 'guess', message, files: file ? [file] : undefined };
    });
    const distinct = new Map(unproved.map((one) => [JSON.stringify(one), one]));
    return {
      name,
      status: 'unchanged',
      changedFiles: [],
      changes: [],
      unproved: [...distinct.values()],
      changesRead: [],
    };
  }

  failureOf(error: PupcError, redactor = new Redactor([])): Failure {
    const { file, line } = error.span ? placeOf(error.span) : error.location;
    const hint = error.hint && redactor.hide(error.hint);
    return this.shown({ message: redactor.hide(error.message.trimEnd()), file, line, hint });
  }

  private get compiles(): number {
    return this.sides.reduce((sum, side) => sum + (side?.compiles ?? 0), 0);
  }

  private recallSide({ origins, wantsWhole }: NodeJob, side: number): CompileSummary | undefined {
    const origin = origins[side];
    return isCompiled(origin) ? this.sides[side]?.recall(origin, wantsWhole[side]) : undefined;
  }

  private unchanged(job: NodeJob, summaries: Summaries): NodeResult | undefined {
    const [from, to] = summaries;
    if (!from?.digest || !from.detail || !to?.detail || from.digest !== to.digest) return undefined;
    const detail = this.setup.compare.withDetail ? { old: from.detail, new: to.detail, resources: [] } : undefined;
    return { ...this.inputsOf(job, summaries), detail };
  }

  private compare(job: NodeJob, summaries: Summaries, from: Obtained, to: Obtained): NodeResult {
    const redactor = new Redactor([...from.secrets, ...to.secrets]);
    const unchanged = this.inputsOf(job, summaries);
    const paths = this.fileChanges?.pathsIn(summaries.flatMap((summary) => summary?.reads ?? [])) ?? [];
    if (job.changedFacts) paths.push(job.changedFacts);
    const known = {
      ...unchanged,
      changedFiles: paths.map((path) => redactor.hide(shownPath(this.setup.compare.root, path))),
    };
    const [old, current] = [from.result, to.result];
    if (current instanceof PupcError) {
      const status = old instanceof PupcError ? 'still-broken' : 'broken';
      return { ...known, status, failures: [this.failureOf(current, redactor)] };
    }
    if (current && (!old || old instanceof PupcError)) {
      const failures = this.comparer.failuresOf(current);
      if (failures.length > 0) return { ...known, status: old ? 'still-broken' : 'broken', failures };
    }
    if (!old || !current) {
      const action = old ? 'removed' : 'added';
      const change: Change = { action, type: 'Node', title: job.name, attributes: [], restarts: [] };
      return { ...known, status: 'changed', changes: [change] };
    }
    if (old instanceof PupcError) return { ...known, ...verdictOfOldFailure(old, this.failureOf(old, redactor)) };
    const { isChanged, changes, failures, unproved, detail } = this.comparer.compare(old, current);
    const found = { changes, detail, unproved: [...known.unproved, ...unproved] };
    if (failures.length > 0) return { ...known, ...found, status: 'broken', failures };
    return { ...(changes.length > 0 ? known : unchanged), ...found, status: isChanged ? 'changed' : 'unchanged' };
  }

  /** An unchanged node's result, with what its compiles guessed and read. */
  private inputsOf({ name, changedFacts }: NodeJob, summaries: Summaries): NodeResult {
    const present = summaries.filter((summary) => summary !== undefined);
    const read = this.fileChanges?.contentsIn(present.map(({ reads }) => reads)) ?? [];
    const guesses = present.flatMap((summary) => summary.guesses);
    return { ...this.untouched(name, guesses), changesRead: changedFacts ? [...read, changedFacts] : read };
  }

  /** With its paths given from the root. */
  private shown({ message, file, line, hint }: Failure): Failure {
    const { root = '/' } = this.setup.compare;
    const short = (text: string): string => text.replaceAll(`${root}/`, '');
    return { message: short(message), file: file ? shownPath(root, file) : undefined, line, hint: hint && short(hint) };
  }
}

function asksAboutOthers(summaries: Summaries): boolean {
  return summaries.some((summary) => summary && asksAboutCatalogs(summary.member.asked));
}

function wantsResult({ isCompared, isFirstRound }: NodeJob, summaries: Summaries): boolean {
  return isCompared && !(isFirstRound && asksAboutOthers(summaries));
}

function recordsOf({ origins }: NodeJob, summaries: Summaries): NodeJobResult['records'] {
  return origins.map((origin, side) =>
    origin instanceof PupcError ? failedRecord(origin.message) : summaries[side]?.member,
  );
}

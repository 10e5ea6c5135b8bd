// The work on one node, which any thread can do.
import { PupcError } from '../../base/errors.js';
import type { Files } from '../../base/files.js';
import { placeOf } from '../../base/source.js';
import type { Project } from '../../compiler/project.js';
import { Redactor } from '../../text/secrets.js';
import type { Comparable } from '../compare/comparable.js';
import { CatalogComparer, type CompareOptions } from '../compare/compare.js';
import type { Change, Failure, NodeResult } from '../report.js';
import { shownPath } from '../shown-path.js';
import { readSavedCatalog } from '../sides/saved-catalogs.js';
import { changedPaths, type Reading } from './inputs.js';
import { type CompileRecord, Records, type Stores } from './records.js';
import { Roll } from './roll.js';
import { type Compilation, needsWholeCatalogs, type Order, SideCompiler, usesCatalogs } from './side-compiler.js';

export type Pair<T> = readonly [from: T, to: T];

export interface DifferSetup {
  /** Undefined for a side of saved catalogs, which are read from `disk`. */
  readonly projects: Pair<Project | undefined>;
  readonly disk: Files;
  /** Both sides see one time. */
  readonly now: number;
  readonly compare: CompareOptions;
}

/** What to compile, a saved catalog's path, why there is neither, or null where the side lacks the node. */
export type Origin = Order | string | PupcError | null;

export interface DiffJob {
  readonly name: string;
  readonly origins: Pair<Origin>;
  readonly isSettled: boolean;
  /** The node's facts file, where the sides differ in it. */
  readonly changedFacts: string | undefined;
}

export interface MemberJob {
  readonly side: number;
  readonly order: Order;
  readonly isWhole: boolean;
}

export interface Waiting {
  /** What the node must know of the other nodes before it can be compared. */
  readonly waitsFor: 'exports' | 'catalogs';
}

export interface Done {
  readonly value: NodeResult | Waiting | CompileRecord;
  readonly compiles: number;
}

type Obtained = Pick<Compilation, 'secrets' | 'reads'> & { readonly result: Comparable | PupcError | null };

export function isOrder(origin: Origin): origin is Order {
  return typeof origin === 'object' && origin !== null && 'node' in origin;
}

export function untouchedNode(name: string): NodeResult {
  return { name, status: 'unchanged', changedFiles: [], changes: [] };
}

export class NodeDiffer {
  private readonly comparer: CatalogComparer;
  private readonly records: Records | undefined;
  private readonly sides: readonly (SideCompiler | undefined)[];
  private compiles = 0;

  constructor(
    private readonly setup: DifferSetup,
    stores: Stores | undefined,
  ) {
    this.comparer = new CatalogComparer(setup.compare);
    this.records = stores && new Records(stores);
    this.sides = setup.projects.map((project) => project && new SideCompiler(project, setup.now, this.records));
  }

  perform(job: DiffJob | MemberJob): Done {
    this.compiles = 0;
    const value =
      'side' in job
        ? (this.recall(job.side, job.order, job.isWhole) ?? this.compile(job.side, job.order, job.isWhole).record)
        : this.diff(job);
    return { value, compiles: this.compiles };
  }

  /** The job's result, where the cache alone gives it. */
  recallResult(job: DiffJob | MemberJob): Done['value'] | undefined {
    if ('side' in job) return this.recall(job.side, job.order, job.isWhole);
    if (this.isUntouched(job)) return untouchedNode(job.name);
    const [from, to] = job.origins.map((origin, side) => this.recall(side, origin));
    return waitingOf(job, [from, to]) ?? this.unchanged(job, from, to);
  }

  /** Undefined without a cache, and where the report needs each node's own record. */
  openRoll(key: string, names: readonly string[]): Roll | undefined {
    const [old, current] = this.sides;
    if (!this.records || !old || !current || this.setup.compare.withDetail) return undefined;
    return new Roll(this.records.vault, key, old.inputs, current.inputs, new Set(names));
  }

  /** What a node reads on the old side, where it is known to compile there and to ask nothing. */
  soundReading(origin: Origin): Reading | undefined {
    const [old] = this.sides;
    return old && isOrder(origin) ? this.records?.soundReading(origin.key, old.inputs) : undefined;
  }

  failureOf(error: PupcError, redactor = new Redactor([])): Failure {
    const { root = '/' } = this.setup.compare;
    const { file, line } = error.span ? placeOf(error.span) : error.location;
    const shown = (text: string): string => redactor.hide(text).replaceAll(`${root}/`, '');
    return {
      message: shown(error.message.trimEnd()),
      file: file ? shownPath(root, file) : undefined,
      line,
      hint: error.hint && shown(error.hint),
    };
  }

  private diff(job: DiffJob): NodeResult | Waiting {
    const [oldOrigin, newOrigin] = job.origins;
    const to = this.obtain(1, newOrigin);
    // The new side's record answers for the old side too, where the files that it read are the same there.
    const early = waitingOf(job, [to.record]) ?? this.unchanged(job, this.recall(0, oldOrigin), to.record);
    if (early) return early;
    const from = this.obtain(0, oldOrigin);
    return waitingOf(job, [from.record]) ?? this.resultOf(job, from, to);
  }

  private isUntouched({ origins: [from, to] }: DiffJob): boolean {
    const [old, current] = this.sides;
    if (!old || !current || !isOrder(from) || !isOrder(to) || from.key !== to.key) return false;
    const reading = this.setup.compare.withDetail ? undefined : this.soundReading(from);
    return !!reading && old.inputs.digestOf(reading) === current.inputs.digestOf(reading);
  }

  private unchanged({ name }: DiffJob, from?: CompileRecord, to?: CompileRecord): NodeResult | undefined {
    if (!from?.digest || !from.detail || !to?.detail || from.digest !== to.digest) return undefined;
    const detail = this.setup.compare.withDetail ? { old: from.detail, new: to.detail, resources: [] } : undefined;
    return { name, status: 'unchanged', changedFiles: [], changes: [], detail };
  }

  private resultOf(job: DiffJob, from: Obtained, to: Obtained): NodeResult {
    const { name } = job;
    const redactor = new Redactor([...from.secrets, ...to.secrets]);
    const known = (): Pick<NodeResult, 'name' | 'changedFiles' | 'changes'> => ({
      name,
      changedFiles: this.changedFiles(job, from, to).map((path) => redactor.hide(path)),
      changes: [],
    });
    const [old, current] = [from.result, to.result];
    if (current instanceof PupcError) {
      const status = old instanceof PupcError ? 'still-broken' : 'broken';
      return { ...known(), status, failures: [this.failureOf(current, redactor)] };
    }
    if (!old || !current) {
      const change: Change = {
        action: old ? 'removed' : 'added',
        type: 'Node',
        title: name,
        attributes: [],
        restarts: [],
      };
      return { ...known(), status: 'changed', changes: [change] };
    }
    if (old instanceof PupcError) return { ...known(), status: 'fixed', failures: [this.failureOf(old, redactor)] };
    const { changes, failures, detail } = this.comparer.compare(old, current);
    if (failures.length > 0) return { ...known(), status: 'broken', failures, changes, detail };
    if (changes.length > 0) return { ...known(), status: 'changed', changes, detail };
    return { name, status: 'unchanged', changedFiles: [], changes, detail };
  }

  private changedFiles({ changedFacts }: DiffJob, from: Obtained, to: Obtained): string[] {
    const [old, current] = this.sides;
    const paths = old && current ? changedPaths([...from.reads, ...to.reads], old.inputs, current.inputs) : [];
    if (changedFacts) paths.push(changedFacts);
    return paths.map((path) => shownPath(this.setup.compare.root, path));
  }

  private obtain(side: number, origin: Origin): Obtained & { readonly record?: CompileRecord } {
    if (isOrder(origin)) return this.sides[side]?.recall(origin) ?? this.compile(side, origin, false);
    // A saved catalog that cannot be read throws: on the old side, it must not pass for a node that was fixed.
    const result = typeof origin === 'string' ? readSavedCatalog(this.setup.disk, origin) : origin;
    return { result, secrets: [], reads: [] };
  }

  private compile(side: number, order: Order, isWhole: boolean): Compilation {
    this.compiles++;
    return (this.sides[side] as SideCompiler).compile(order, isWhole);
  }

  private recall(side: number, origin: Origin, isWhole = false): CompileRecord | undefined {
    return isOrder(origin)
      ? this.records?.recall(origin.key, this.sides[side] as SideCompiler, isWhole)?.record
      : undefined;
  }
}

function waitingOf({ isSettled }: DiffJob, records: readonly (CompileRecord | undefined)[]): Waiting | undefined {
  const asking = records.filter((record): record is CompileRecord => !!record && usesCatalogs(record));
  if (isSettled || asking.length === 0) return undefined;
  return { waitsFor: asking.some(({ asked }) => needsWholeCatalogs(asked)) ? 'catalogs' : 'exports' };
}

// A diff is two fleets and a comparison. The fleets settle in step, so that one job compiles a node on both sides and
// compares the two, and no catalog has to be held or made again for the comparison.
import type { PupcError } from '../../base/errors.js';
import { failureWarnings } from '../../compiler/fleet/client.js';
import type { Fleet } from '../../compiler/fleet/fleet.js';
import { failedRecord } from '../../compiler/fleet/member-record.js';
import { rounds } from '../../compiler/fleet/rounds.js';
import type { TaskResult } from '../../compiler/fleet/task.js';
import type { Asked } from '../../inventory/index.js';
import type { Failure, NodeResult } from '../report.js';
import { CodeSide, type Side } from '../sides/side.js';
import type { PlainSuccess } from './compile-cache.js';
import { FleetIndex } from './fleet-index.js';
import { isCompiled, type NodeDiffer, type NodeJob, type NodeJobResult, type Pair } from './node-differ.js';
import { Origins } from './origins.js';

export type RunJobs = (jobs: readonly NodeJob[]) => Promise<TaskResult<NodeJobResult>[]>;

export class FleetDiffer {
  compiles = 0;
  readonly warnings: string[] = [];
  private readonly fleets: readonly (Fleet | undefined)[];
  private readonly origins: Origins;
  /** The nodes that are still to be compared whenever they are compiled. */
  private compared = new Set<string>();
  /** Each node's latest result, with what its compile on each side had asked. */
  private readonly latest = new Map<string, { result: NodeResult; asked: readonly (readonly Asked[])[] }>();

  /** `differ` is on this thread, for what the cache can answer. */
  constructor(
    sides: Pair<Side>,
    private readonly differ: NodeDiffer,
    private readonly run: RunJobs,
    build: string,
  ) {
    this.fleets = sides.map((side) => (side instanceof CodeSide ? side.fleet : undefined));
    this.origins = new Origins(sides, build);
  }

  async diff(names: readonly string[]): Promise<NodeResult[]> {
    this.compared = new Set(names);
    const index = this.openIndex();
    for (const name of names) {
      const guesses = index?.untouched.get(name) ?? this.guessesIfUntouched(name);
      if (guesses) this.latest.set(name, { result: this.differ.untouched(name, guesses), asked: [] });
    }
    const isFirstRound = this.fleets.some((fleet) => fleet && !fleet.isSettled);
    await this.compareOutdated(names, isFirstRound);
    index?.enter(names, (name) => this.plainSuccess(name));
    if (names.some((name) => !this.latest.has(name))) {
      await this.settle();
      // Left are the nodes that no round wanted again, such as one whose own catalog is saved.
      await this.compareOutdated(names, false);
    }
    return names.map((name) => this.latest.get(name)?.result as NodeResult);
  }

  private openIndex(): FleetIndex | undefined {
    const { cache, sides, setup } = this.differ;
    const [old, current] = sides;
    const key = cache && !setup.compare.withDetail ? this.origins.keyOfFleet() : undefined;
    return key && cache && old && current
      ? new FleetIndex(cache.vault, key, old.states, current.states, this.compared)
      : undefined;
  }

  private plainSuccess(name: string): PlainSuccess | undefined {
    const { cache, sides } = this.differ;
    const [origin] = this.origins.of(name);
    return sides[0] && isCompiled(origin) ? cache?.plainSuccess(origin.key, sides[0].states) : undefined;
  }

  /** A node is untouched where it is known to compile on the old side, from inputs that the new side has too. */
  private guessesIfUntouched(name: string): readonly Failure[] | undefined {
    const { sides, setup } = this.differ;
    const [from, to] = this.origins.of(name);
    if (setup.compare.withDetail || !isCompiled(from) || !isCompiled(to) || from.key !== to.key) return undefined;
    const found = this.plainSuccess(name);
    const [old, current] = sides.map((side) => found && side?.states.digestOf(found.reads));
    return old === current ? found?.guesses : undefined;
  }

  private compareOutdated(names: readonly string[], isFirstRound: boolean): Promise<void> {
    const isCurrent = (name: string): boolean | undefined =>
      this.latest.get(name)?.asked.every((asked, side) => !asked.some((one) => this.fleets[side]?.isOutdated(one)));
    return this.perform(names.filter((name) => !isCurrent(name)).map((name) => this.jobFor(name, isFirstRound)));
  }

  private async settle(): Promise<void> {
    for (const { number, due } of rounds(this.fleets)) {
      const [inOld, inNew] = due.map((names) => new Set(names));
      const jobs = Array.from(new Set([...inOld, ...inNew]), (name): NodeJob => {
        const job = this.jobFor(name, number === 1);
        if (number > 1 && this.compared.has(name)) return job;
        const [from, to] = job.origins;
        return { ...job, isCompared: false, origins: [inOld.has(name) ? from : null, inNew.has(name) ? to : null] };
      });
      await this.perform(jobs);
    }
    for (const side of [1, 0]) {
      const settlement = this.fleets[side]?.settle();
      if (!settlement) continue;
      if (settlement.error && side === 1) throw settlement.error;
      const messages = [...(settlement.error ? [settlement.error] : []), ...failureWarnings(settlement)];
      for (const { message } of messages) this.warnings.push(`On the ${side === 0 ? 'old' : 'new'} side: ${message}`);
    }
  }

  private jobFor(name: string, isFirstRound: boolean): NodeJob {
    const [old, current] = this.fleets.map((fleet) => fleet?.needsWholeCatalogs ?? false);
    const [origins, changedFacts] = [this.origins.of(name), this.origins.changedFacts(name)];
    return { name, origins, wantsWhole: [old, current], isFirstRound, isCompared: true, changedFacts };
  }

  /** The cache answers what it can on this thread, and the pool does the rest. */
  private async perform(jobs: readonly NodeJob[]): Promise<void> {
    const left = jobs.filter((job) => {
      const recalled = this.differ.recall(job);
      if (recalled) this.take(job, recalled);
      return !recalled;
    });
    for (const [at, { value, error }] of (await this.run(left)).entries()) {
      if (error) this.fail(left[at], error);
      else this.take(left[at], value);
    }
  }

  /** The fault may be the comparison's alone, so the fleets get a job of their own for the node. */
  private fail({ name, origins, isCompared }: NodeJob, error: PupcError): void {
    if (isCompared) {
      const failures = [this.differ.failureOf(error)];
      this.latest.set(name, { result: { ...this.differ.untouched(name, []), status: 'broken', failures }, asked: [] });
      this.compared.delete(name);
    } else
      for (const [side, origin] of origins.entries())
        if (origin) this.fleets[side]?.record(name, failedRecord(error.message));
  }

  private take({ name }: NodeJob, { records, result, compiles }: NodeJobResult): void {
    this.compiles += compiles;
    for (const [side, record] of records.entries()) if (record) this.fleets[side]?.record(name, record);
    if (result) this.latest.set(name, { result, asked: records.map((record) => record?.asked ?? []) });
  }
}

// Takes every chosen node through the cache, the pool and, where nodes ask about each other, the rounds of settling.
import { asPupcError, PupcError } from '../../base/errors.js';
import { oncePer } from '../../base/once-per.js';
import { failureWarnings } from '../../compiler/fleet/client.js';
import type { TaskResult } from '../../compiler/fleet/task.js';
import { Float, type Hash, keyOf, Rich } from '../../values/value.js';
import type { NodeResult } from '../report.js';
import { CodeSide, type Side, type SideFleet } from '../sides/side.js';
import { digestOf } from './inputs.js';
import {
  type DiffJob,
  type Done,
  isOrder,
  type MemberJob,
  type NodeDiffer,
  type Origin,
  type Pair,
  untouchedNode,
  type Waiting,
} from './node-differ.js';
import type { CompileRecord } from './records.js';
import type { Roll } from './roll.js';
import { needsWholeCatalogs, type Order } from './side-compiler.js';

export type Job = DiffJob | MemberJob;

export interface Workforce {
  /** On this thread, for what the cache can answer. */
  readonly differ: NodeDiffer;
  run(jobs: readonly Job[]): Promise<TaskResult<Done>[]>;
}

export class FleetDiffer {
  compiles = 0;
  readonly warnings: string[] = [];
  private readonly orders = [new Map<string, Order | PupcError>(), new Map<string, Order | PupcError>()];
  private readonly keys: readonly string[];

  constructor(
    private readonly sides: Pair<Side>,
    private readonly workforce: Workforce,
    build: string,
  ) {
    this.keys = sides.map((side) => (side instanceof CodeSide ? digestOf(build, written(side.options)) : ''));
  }

  /** In the order of the names, but for those that waited for other nodes, which come last. */
  async diff(names: readonly string[]): Promise<NodeResult[]> {
    const roll = this.openRoll(names);
    const doubtful = names.filter((name) => !roll?.untouched.has(name));
    const results = await this.compare(doubtful, false);
    const isWaiting = (at: number): boolean => 'waitsFor' in results[at];
    roll?.enter(
      doubtful.filter((_, at) => !isWaiting(at)),
      (name) => this.workforce.differ.soundReading(this.originOf(0, name)),
    );
    let next = 0;
    const first = names.map((name) => (roll?.untouched.has(name) ? untouchedNode(name) : results[next++]));
    const waiting = doubtful.filter((_, at) => isWaiting(at));
    if (waiting.length === 0) return first as NodeResult[];
    const isWhole = first.some((result) => 'waitsFor' in result && result.waitsFor === 'catalogs');
    for (const side of [1, 0]) await this.settle(side, isWhole);
    const rest = await this.compare(waiting, true);
    return [...first, ...rest].filter((result): result is NodeResult => 'status' in result);
  }

  /** Only where both sides describe every node alike. */
  private openRoll(names: readonly string[]): Roll | undefined {
    const [from, to] = this.sides.map((side, at) => {
      const nodes = side instanceof CodeSide ? side.descriptionSources() : undefined;
      return nodes && digestOf('roll', this.keys[at], written(nodes));
    });
    return from && from === to ? this.workforce.differ.openRoll(from, names) : undefined;
  }

  private async compare(names: readonly string[], isSettled: boolean): Promise<(NodeResult | Waiting)[]> {
    const jobs = names.map((name): DiffJob => {
      const origins = [this.originOf(0, name), this.originOf(1, name)] as const;
      return { name, origins, isSettled, changedFacts: this.changedFacts(name, origins) };
    });
    return (await this.perform(jobs)).map(({ value, error }, at) => {
      if (!error) return value as NodeResult | Waiting;
      return {
        name: names[at],
        status: 'broken',
        changedFiles: [],
        changes: [],
        failures: [this.workforce.differ.failureOf(error)],
      };
    });
  }

  private async settle(side: number, startsWhole: boolean): Promise<void> {
    const code = this.sides[side];
    if (!(code instanceof CodeSide) || !code.fleet) return;
    const { fleet } = code;
    let members: readonly string[] | undefined;
    let isWhole = startsWhole;
    for (const names of fleet.rounds()) {
      members ??= names;
      const asked = await this.compileRound(side, fleet, names, isWhole);
      if (isWhole || !needsWholeCatalogs(asked)) continue;
      isWhole = true;
      await this.compileRound(side, fleet, members, isWhole);
    }
    const settlement = fleet.settle();
    if (settlement.error && side === 1) throw settlement.error;
    const messages = [...(settlement.error ? [settlement.error] : []), ...failureWarnings(settlement)];
    for (const { message } of messages) this.warnings.push(`On the ${side === 0 ? 'old' : 'new'} side: ${message}`);
  }

  private async compileRound(
    side: number,
    fleet: SideFleet,
    names: readonly string[],
    isWhole: boolean,
  ): Promise<CompileRecord['asked']> {
    const fail = (name: string, { message }: PupcError): void =>
      fleet.adopt(name, { catalog: undefined, failure: message, asked: [] });
    const jobs = names.flatMap((name): MemberJob[] => {
      const order = this.orderFor(side, name);
      if (isOrder(order)) return [{ side, order, isWhole }];
      fail(name, order);
      return [];
    });
    const asked: CompileRecord['asked'][number][] = [];
    const secrets = new Set<string>();
    for (const [at, { value, error }] of (await this.perform(jobs)).entries()) {
      const { name } = jobs[at].order.node;
      const record = value as CompileRecord;
      if (error) fail(name, error);
      else fleet.adopt(name, record);
      asked.push(...(record?.asked ?? []));
      for (const secret of record?.secrets ?? []) secrets.add(secret);
    }
    for (const secret of secrets) fleet.secrets.add(secret);
    return asked;
  }

  private async perform(jobs: readonly Job[]): Promise<TaskResult<Done['value']>[]> {
    const recalled = jobs.map((job) => this.workforce.differ.recallResult(job));
    const done = await this.workforce.run(jobs.filter((_, at) => !recalled[at]));
    let next = 0;
    return recalled.map((known) => {
      if (known) return { value: known };
      const { value, error } = done[next++];
      this.compiles += value?.compiles ?? 0;
      return error ? { error } : { value: value.value };
    });
  }

  private originOf(index: number, name: string): Origin {
    const side = this.sides[index];
    if (side instanceof CodeSide) return side.knows(name) ? this.orderFor(index, name) : null;
    const path = side.catalogs.get(name);
    if (path !== undefined || index === 0) return path ?? null;
    // Its compile may have failed.
    return new PupcError(`${side.label} has no catalog of this node`, { kind: 'input' });
  }

  private orderFor(index: number, name: string): Order | PupcError {
    const side = this.sides[index] as CodeSide;
    let order = this.orders[index].get(name);
    try {
      if (!order) {
        const [node, code] = [side.describe(name), side.codeFor(name)];
        order = {
          node,
          code,
          key: digestOf(this.keys[index], digestOfFacts(node.facts), written([{ ...node, facts: null }, code])),
        };
      }
    } catch (thrown) {
      order = asPupcError(thrown);
    }
    this.orders[index].set(name, order);
    return order;
  }

  private changedFacts(name: string, [from, to]: Pair<Origin>): string | undefined {
    const [old, current] = this.sides.map((side) =>
      side instanceof CodeSide ? side.inventory?.node(name) : undefined,
    );
    const differs =
      isOrder(from) && isOrder(to) && old && current && digestOfFacts(old.facts) !== digestOfFacts(current.facts);
    return differs ? current.path : undefined;
  }
}

/** Both sides mostly have the very same facts. */
const digestOfFacts = oncePer((facts: Hash): string => digestOf(written(facts)));

/** Tells apart all that a compile can: the order of keys, and 1 from 1.0. */
function written(data: unknown): string {
  if (typeof data === 'string') return `${data.length}"${data}`;
  if (typeof data !== 'object' || data === null) return String(data);
  if (data instanceof Uint8Array) return digestOf(data);
  if (data instanceof Float || data instanceof Rich) return keyOf(data);
  let text = Array.isArray(data) ? '[' : '{';
  if (Array.isArray(data)) for (const item of data) text += `${written(item)},`;
  else {
    (data instanceof Map ? data : new Map(Object.entries(data))).forEach((entry, key) => {
      text += `${written(key)}:${written(entry)},`;
    });
  }
  return `${text}]`;
}

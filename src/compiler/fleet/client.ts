// A project's side of its fleet, the same on the main thread and in a worker.
import { BoundedCache } from '../../base/bounded-cache.js';
import { PupcError } from '../../base/errors.js';
import { counted, listOfNames } from '../../base/wording.js';
import type { Queries } from '../../inventory/index.js';
import { deepCopy, keyOf, type Value } from '../../values/value.js';
import type { Compiled, LogEntry } from '../compile.js';
import type { Dependencies, Tracked } from '../dependencies.js';
import { type Answered, type FleetAccess, Postponed, type Settlement } from './access.js';
import { asksAboutCatalogs, recordOfOutcome } from './member-record.js';

const FAILURES_EXPLAINED = 5;

export class FleetClient {
  /** How often work was ended to wait for a pool. The pool looks here, as a task may catch what that threw. */
  postponements = 0;
  /** Many nodes ask the same, and a large answer is costly to send between threads. */
  private readonly answers = new BoundedCache<string, Answered<Value>>(256);
  private settlement: Settlement | undefined = undefined;
  private doubt: string | undefined = undefined;

  constructor(readonly access: FleetAccess) {}

  /** Does the work with final answers. `isMember` says that it is the node's own compile, as a round would do it. */
  settled<T>(certname: string, work: () => Tracked<T>, isMember: boolean): Tracked<T> {
    const attempt = (): Tracked<T> => this.withDoubt(work());
    const status = this.settlement ? undefined : this.access.status(certname);
    const outcome = attempt();
    // A limit may be this thread's alone, so that compile is left to the first round.
    if (isMember && status?.wantsRecord && outcome.error?.kind !== 'limit')
      this.access.record(certname, recordOfOutcome(outcome as Tracked<unknown> as Tracked<Compiled>));
    if (!asksAboutCatalogs(outcome.dependencies.asked)) return outcome;
    this.settlement ??= this.access.settlement();
    if (!this.settlement) {
      this.postponements++;
      throw new Postponed();
    }
    return withSettlement(status?.isSettled === false ? attempt() : outcome, certname, this.settlement);
  }

  queriesFor(certname: string, dependencies: Dependencies): Queries {
    let usedCatalogs = false;
    const noted = <Row>({ rows, asked, doubt }: Answered<Row>): Row[] => {
      this.doubt = doubt;
      usedCatalogs ||= asked.usesCatalogs;
      dependencies.noteAsked(asked);
      return rows;
    };
    return {
      query: (query) => noted(this.query(query)).map(deepCopy),
      exportedResources: (type, filter) => noted(this.access.collect(certname, type, filter)),
      sharedSecrets: () => (usedCatalogs ? this.access.secrets() : undefined),
    };
  }

  private withDoubt<T>(outcome: Tracked<T>): Tracked<T> {
    if (this.doubt === undefined || outcome.dependencies.asked.length === 0) return outcome;
    return { ...outcome, logs: [...outcome.logs, { level: 'warning', message: this.doubt, isGuess: true }] };
  }

  private query(query: string | Value[]): Answered<Value> {
    const key = keyOf(query);
    const known = this.answers.get(key);
    if (known && !known.asked.usesCatalogs) return known;
    return this.answers.set(key, this.access.query(query, known?.asked) ?? (known as Answered<Value>));
  }
}

function withSettlement<T>(outcome: Tracked<T>, certname: string, settlement: Settlement): Tracked<T> {
  const logs = [...outcome.logs, ...failureWarnings(settlement, certname)];
  const { error } = settlement;
  const { secrets, dependencies } = outcome;
  return error ? { error: new PupcError(error.message, error), logs, secrets, dependencies } : { ...outcome, logs };
}

/** Says which nodes' resources an answer may lack. */
export function failureWarnings({ failures }: Settlement, except?: string): LogEntry[] {
  const others = failures.filter(({ certname }) => certname !== except);
  const messages = others
    .slice(0, FAILURES_EXPLAINED)
    .map(({ certname, message }) => `Resources of ${certname} may be missing, as it failed to compile: ${message}`);
  const rest = others.slice(FAILURES_EXPLAINED).map(({ certname }) => certname);
  if (rest.length > 0) {
    const more = counted(rest.length, 'more node');
    messages.push(`Resources of ${more} that failed to compile may be missing: ${listOfNames(rest, 50)}`);
  }
  return messages.map((message) => ({ level: 'warning', message }));
}

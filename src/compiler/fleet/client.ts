// A project's side of its fleet, the same on the main thread and in a worker.
import { asPupcError, PupcError } from '../../base/errors.js';
import type { ReadKind, ReadObserver } from '../../base/file-store.js';
import { counted, listOfNames } from '../../base/wording.js';
import { type Asked, compactCatalog, type Queries, storeCatalog } from '../../inventory/index.js';
import { hideSecrets } from '../../text/secrets.js';
import { deepCopy, keyOf, type Value } from '../../values/value.js';
import type { CompileOutcome, LogEntry, Outcome } from '../compile.js';
import { type Answered, type FleetAccess, type MemberRecord, Postponed, type Settlement } from './access.js';

const ANSWERS_KEPT = 256;
const FAILURES_EXPLAINED = 5;

/** One go at some work, with the answers that the fleet has now. */
export type Attempt<T> = (queries: Queries, onRead: ReadObserver | undefined) => Outcome<T>;

interface Tried<T> {
  readonly outcome: Outcome<T>;
  readonly asked: readonly Asked[];
  readonly reads: MemberRecord['reads'];
}

export class FleetClient {
  /** Many nodes ask the same, and a large answer is costly to send between threads. */
  private readonly answers = new Map<string, Answered<Value>>();
  private settlement: Settlement | undefined = undefined;

  constructor(readonly access: FleetAccess) {}

  /** A node's compile for one round. */
  recordOf(certname: string, attempt: Attempt<object>): MemberRecord {
    return recordFrom(this.attempt(certname, attempt, this.access.briefing(certname).wantsReads));
  }

  /** Does the work with final answers. `isMember` says that it is the node's own compile, as a round would do it. */
  settled<T>(certname: string, attempt: Attempt<T>, isMember: boolean, onAsk?: (asked: Asked) => void): Outcome<T> {
    const briefing = this.settlement ? undefined : this.access.briefing(certname);
    const wantsRecord = isMember && briefing?.wantsRecord === true;
    let tried = this.attempt(certname, attempt, wantsRecord && briefing.wantsReads);
    // A limit may be this thread's alone, so that compile is left to the first round.
    if (wantsRecord && tried.outcome.error?.kind !== 'limit') this.access.record(certname, recordFrom(tried));
    const usesCatalogs = tried.asked.some((asked) => asked.usesCatalogs);
    if (usesCatalogs) {
      this.settlement ??= this.access.settlement();
      if (!this.settlement) throw new Postponed();
      if (briefing?.isSettled === false) tried = this.attempt(certname, attempt, false);
    }
    for (const asked of tried.asked) onAsk?.(asked);
    return usesCatalogs ? withSettlement(tried.outcome, certname, this.settlement as Settlement) : tried.outcome;
  }

  private attempt<T>(certname: string, attempt: Attempt<T>, withReads: boolean): Tried<T> {
    const asked = new Map<string, Asked>();
    const noted = <Row>(answer: Answered<Row>): Row[] => {
      asked.set(answer.asked.question.text, answer.asked);
      return answer.rows;
    };
    const queries: Queries = {
      query: (query) => noted(this.query(query)).map(deepCopy),
      exportedResources: (type, filter) => noted(this.access.collect(certname, type, filter)),
    };
    const reads = withReads ? new Map<string, readonly [ReadKind, string]>() : undefined;
    const outcome = attempt(queries, reads && ((kind, path) => reads.set(kind + path, [kind, path])));
    return { outcome, asked: [...asked.values()], reads: reads && [...reads.values()] };
  }

  private query(query: string | Value[]): Answered<Value> {
    const key = keyOf(query);
    const known = this.answers.get(key);
    if (known && !known.asked.usesCatalogs) return known;
    const answer = this.access.query(query, known?.asked) ?? (known as Answered<Value>);
    if (this.answers.size >= ANSWERS_KEPT) this.answers.clear();
    this.answers.set(key, answer);
    return answer;
  }
}

export function failedRecord(thrown: unknown, secrets: ReadonlySet<string> = new Set()): MemberRecord {
  return { catalog: undefined, failure: hideSecrets(asPupcError(thrown).message, secrets), asked: [] };
}

function recordFrom({ outcome, asked, reads }: Tried<unknown>): MemberRecord {
  if (outcome.error) return { ...failedRecord(outcome.error, outcome.secrets), asked, reads };
  const { catalog, exported, exportedEdges } = outcome as CompileOutcome & { error: undefined };
  return { catalog: compactCatalog(storeCatalog(catalog, exported, exportedEdges)), failure: undefined, asked, reads };
}

function withSettlement<T>(outcome: Outcome<T>, certname: string, settlement: Settlement): Outcome<T> {
  const logs = [...outcome.logs, ...failureWarnings(settlement, certname)];
  const { error } = settlement;
  if (error) return { error: new PupcError(error.message, error), logs, secrets: outcome.secrets };
  return { ...outcome, logs };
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

import { PupcError } from '../../base/errors.js';
import {
  type Asked,
  type CollectedResource,
  type CollectorFilter,
  type CompactCatalog,
  compactCatalogs,
  FleetDatabase,
  type FleetDefaults,
  type Inventory,
  type Question,
  type StoredCatalog,
} from '../../inventory/index.js';
import type { Value } from '../../values/value.js';
import type { Answered, FleetAccess, FleetStatus, Member, Settlement } from './access.js';
import { type MemberRecord, needsWholeCatalogs } from './member-record.js';
import { RoundCounter, rounds, staleNodes } from './rounds.js';

/** Catalogs of an earlier run, which stand in for compiling those nodes. */
export interface SavedCatalogs {
  hasCatalog(certname: string): boolean;
  catalog(certname: string): StoredCatalog | undefined;
}

export interface FleetSetup {
  readonly inventory: Inventory;
  readonly defaults: FleetDefaults;
  readonly saved: SavedCatalogs | undefined;
  compile(certname: string): MemberRecord;
}

/**
 * The nodes of an inventory, and the catalogs that they settle on. Every compile of a round sees the catalogs of
 * the round before, so the result does not depend on their order or on how many run at once.
 */
export class Fleet implements FleetAccess {
  /** Set by a pool, which then settles the fleet itself. */
  isPooled = false;
  /** True once some node has queried more than exports. Until then a record may hold its node's exports alone. */
  needsWholeCatalogs = false;
  private database: FleetDatabase;
  private settled: Settlement | undefined = undefined;
  /** Whether some compile is waiting for the pool. Catalogs are kept only from then on. */
  private isAwaited = false;
  private readonly toCompile: readonly string[];
  /** The nodes that this round has yet to compile. */
  private waiting: Set<string>;
  private readonly records = new Map<string, MemberRecord>();
  private readonly knownSecrets = new Set<string>();
  private readonly counter: RoundCounter;
  private savedCatalogs: CompactCatalog[] | undefined = undefined;

  constructor(private readonly setup: FleetSetup) {
    this.toCompile = this.certnames().filter((certname) => !setup.saved?.hasCatalog(certname));
    this.waiting = new Set(this.toCompile);
    this.counter = new RoundCounter(this.toCompile.length);
    this.database = new FleetDatabase(setup.inventory, setup.defaults, () => this.readSaved());
    if (this.toCompile.length === 0) this.settled = { rounds: 0, failures: [], error: undefined };
  }

  get isSettled(): boolean {
    return this.settled !== undefined;
  }

  certnames(): string[] {
    return [...this.setup.inventory.certnames];
  }

  member(certname: string): Member | undefined {
    const { inventory } = this.setup;
    const saved = inventory.node(certname);
    return saved && { saved, classification: inventory.classification(certname) };
  }

  status(certname: string): FleetStatus {
    return { isSettled: this.isSettled, wantsRecord: this.isAwaited && this.waiting.has(certname) };
  }

  query(query: string | Value[], known?: Asked): Answered<Value> | undefined {
    if (known && this.database.digestOf(known.question) === known.digest) return undefined;
    return this.answer(query);
  }

  /** An answer that uses catalogs is final once the fleet has settled. */
  answer(query: string | Value[]): Answered<Value> {
    return this.withAsked((observer) => this.database.queriesFor('', observer).query(query));
  }

  collect(certname: string, type: string, filter: CollectorFilter | undefined): Answered<CollectedResource> {
    return this.withAsked((observer) => this.database.queriesFor(certname, observer).exportedResources(type, filter));
  }

  digestOf(question: Question): string {
    return this.database.digestOf(question);
  }

  /** Whether a compile that asked this would now get another answer. */
  isOutdated({ question, digest }: Asked): boolean {
    try {
      return this.digestOf(question) !== digest;
    } catch (thrown) {
      // New rows can make a query fail. The compile that asks it again reports that in the right place.
      if (thrown instanceof PupcError) return true;
      throw thrown;
    }
  }

  secrets(): ReadonlySet<string> {
    return this.knownSecrets;
  }

  /** Takes a node's compile for this round, whether it was just made or comes from a cache. */
  record(certname: string, record: MemberRecord): void {
    this.needsWholeCatalogs ||= needsWholeCatalogs(record.asked);
    const earlier = this.records.get(certname);
    if (this.settled || !(this.waiting.delete(certname) || earlier)) return;
    // PuppetDB too keeps the last catalog of a node that has begun to fail.
    this.records.set(certname, record.catalog ? record : { ...record, catalog: earlier?.catalog });
  }

  settlement(): Settlement | undefined {
    if (this.settled || !this.isPooled) return this.settle();
    this.isAwaited = true;
    return undefined;
  }

  /** Settles on this thread. */
  settle(): Settlement {
    for (const { due } of rounds([this])) for (const name of due[0]) this.record(name, this.setup.compile(name));
    return this.settled as Settlement;
  }

  /** The nodes whose records this round still needs. */
  due(): string[] {
    const lacksCatalog = (name: string): boolean => this.needsWholeCatalogs && !this.records.get(name)?.isWhole;
    return this.settled ? [] : this.toCompile.filter((name) => this.waiting.has(name) || lacksCatalog(name));
  }

  /** Answers from this round's catalogs from now on. The next round is for the nodes whose answers that changes. */
  endRound(): void {
    if (this.settled) return;
    const records = this.toCompile.map((name) => [name, this.records.get(name) as MemberRecord] as const);
    const catalogs = records.flatMap(([, { catalog }]) => catalog ?? []);
    for (const [, { secrets }] of records) for (const secret of secrets) this.knownSecrets.add(secret);
    this.database = this.database.withCatalogs(() => [...this.readSaved(), ...catalogs]);
    const askedBy = new Map(records.map(([certname, { asked }]) => [certname, asked]));
    const stale = staleNodes(askedBy, (asked) => this.isOutdated(asked));
    const error = stale.size > 0 ? this.counter.next(askedBy, stale) : undefined;
    this.waiting = new Set(error ? [] : stale.keys());
    if (this.waiting.size > 0) return;
    const failures = records.flatMap(([certname, { failure }]) =>
      failure === undefined ? [] : { certname, message: failure },
    );
    this.settled = { rounds: this.counter.rounds, failures, error };
  }

  /** They are read once, when first needed. */
  readSaved(): CompactCatalog[] {
    const { saved } = this.setup;
    this.savedCatalogs ??= saved ? compactCatalogs(this.certnames(), saved) : [];
    return this.savedCatalogs;
  }

  private withAsked<Row>(ask: (observer: (asked: Asked) => void) => Row[]): Answered<Row> {
    const heard: Asked[] = [];
    const rows = ask((asked) => heard.push(asked));
    return { rows, asked: heard[0], doubt: this.setup.inventory.doubt };
  }
}

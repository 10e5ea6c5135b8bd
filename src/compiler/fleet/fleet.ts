import {
  type Asked,
  type CollectedResource,
  type CollectorFilter,
  type CompactCatalog,
  compactCatalogs,
  FleetDatabase,
  type FleetDefaults,
  type Inventory,
  type StoredCatalog,
} from '../../inventory/index.js';
import type { Value } from '../../values/value.js';
import type { Answered, Briefing, FleetAccess, Member, MemberRecord, Settlement } from './access.js';
import { RoundCounter, staleNodes } from './rounds.js';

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
  /** How often a compile was told to wait for the pool. */
  postponed = 0;
  private current: FleetDatabase;
  private settled: Settlement | undefined = undefined;
  private readonly toCompile: ReadonlySet<string>;
  private readonly records = new Map<string, MemberRecord>();
  private savedCatalogs: CompactCatalog[] | undefined = undefined;

  constructor(private readonly setup: FleetSetup) {
    this.toCompile = new Set(this.certnames().filter((certname) => !setup.saved?.hasCatalog(certname)));
    this.current = new FleetDatabase(setup.inventory, setup.defaults, () => this.readSaved());
    if (this.toCompile.size === 0) this.settled = { rounds: 0, failures: [], error: undefined };
  }

  /** Its answers about catalogs are final once the fleet has settled. */
  get database(): FleetDatabase {
    return this.current;
  }

  certnames(): string[] {
    return [...this.setup.inventory.certnames];
  }

  member(certname: string): Member | undefined {
    const { inventory } = this.setup;
    const saved = inventory.node(certname);
    return saved && { saved, classification: inventory.classification(certname) };
  }

  briefing(certname: string): Briefing {
    const isSettled = this.settled !== undefined;
    // Catalogs are kept only once some node is known to need them.
    const wantsRecord = !isSettled && this.postponed > 0 && this.toCompile.has(certname) && !this.records.has(certname);
    return { isSettled, wantsRecord };
  }

  query(query: string | Value[], known?: Asked): Answered<Value> | undefined {
    if (known && this.current.digestOf(known.question) === known.digest) return undefined;
    return this.answer(query);
  }

  /** An answer that uses catalogs is final once the fleet has settled. */
  answer(query: string | Value[]): Answered<Value> {
    return withAsked((observer) => this.current.queriesFor('', observer).query(query));
  }

  collect(certname: string, type: string, filter: CollectorFilter | undefined): Answered<CollectedResource> {
    return withAsked((observer) => this.current.queriesFor(certname, observer).exportedResources(type, filter));
  }

  record(certname: string, record: MemberRecord): void {
    this.adopt(certname, record);
  }

  /** Takes a compile made elsewhere, such as in a cache. The node is compiled again only if its answers differ. */
  adopt(certname: string, { catalog, failure, asked }: MemberRecord): void {
    if (!this.toCompile.has(certname)) return;
    // PuppetDB too keeps the last catalog of a node that has begun to fail.
    const kept = catalog ?? this.records.get(certname)?.catalog;
    this.records.set(certname, { catalog: kept, failure, asked });
  }

  settlement(): Settlement | undefined {
    if (this.settled || !this.isPooled) return this.settle();
    this.postponed++;
    return undefined;
  }

  /** Settles on this thread. */
  settle(): Settlement {
    for (const certnames of this.rounds()) {
      for (const certname of certnames) this.record(certname, this.setup.compile(certname));
    }
    return this.settled as Settlement;
  }

  /** Yields the nodes of each round. The caller records a compile of each before it asks for the next round. */
  *rounds(): Generator<readonly string[]> {
    if (this.settled) return;
    const counter = new RoundCounter(this.toCompile.size);
    yield [...this.toCompile].filter((certname) => !this.records.has(certname));
    for (;;) {
      const records = Array.from(this.toCompile, (name) => [name, this.records.get(name) as MemberRecord] as const);
      const catalogs = records.flatMap(([, { catalog }]) => catalog ?? []);
      this.current = this.current.withCatalogs(() => [...this.readSaved(), ...catalogs]);
      const askedBy = new Map(records.map(([certname, { asked }]) => [certname, asked]));
      const stale = staleNodes(askedBy, this.current);
      const error = stale.size > 0 ? counter.next(askedBy, stale) : undefined;
      if (stale.size === 0 || error) {
        const failures = records.flatMap(([certname, { failure }]) =>
          failure === undefined ? [] : { certname, message: failure },
        );
        this.settled = { rounds: counter.rounds, failures, error };
        return;
      }
      yield [...stale.keys()];
    }
  }

  /** They are read once, when first needed. */
  readSaved(): CompactCatalog[] {
    const { saved } = this.setup;
    this.savedCatalogs ??= saved ? compactCatalogs(this.certnames(), saved) : [];
    return this.savedCatalogs;
  }
}

function withAsked<Row>(ask: (observer: (asked: Asked) => void) => Row[]): Answered<Row> {
  const heard: Asked[] = [];
  const rows = ask((asked) => heard.push(asked));
  return { rows, asked: heard[0] };
}

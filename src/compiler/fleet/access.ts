import type { PupcError } from '../../base/errors.js';
import type {
  Asked,
  Classification,
  CollectedResource,
  CollectorFilter,
  CompactCatalog,
  InventoryNode,
} from '../../inventory/index.js';
import type { Value } from '../../values/value.js';

/** What the inventory holds of one node. */
export interface Member {
  readonly saved: InventoryNode;
  readonly classification: Classification | undefined;
}

/** What the fleet learns from compiling one of its nodes. */
export interface MemberRecord {
  /** Undefined where the compile failed. */
  readonly catalog: CompactCatalog | undefined;
  /** Why it failed, with secrets hidden. */
  readonly failure: string | undefined;
  readonly asked: readonly Asked[];
}

export interface MemberFailure {
  readonly certname: string;
  readonly message: string;
}

export interface Settlement {
  readonly rounds: number;
  readonly failures: readonly MemberFailure[];
  /** Set where the answers never stop changing. */
  readonly error: PupcError | undefined;
}

export interface Answered<Row> {
  readonly rows: Row[];
  readonly asked: Asked;
}

/** What the fleet wants of a compile that is about to start. */
export interface Briefing {
  /** Until the fleet has settled, answers about catalogs are provisional. */
  readonly isSettled: boolean;
  readonly wantsRecord: boolean;
}

/** All that a compile asks of its fleet. A worker makes these calls of the main thread, so they pass only data. */
export interface FleetAccess {
  certnames(): string[];
  member(certname: string): Member | undefined;
  briefing(certname: string): Briefing;
  /** Undefined where the answer is still the one that `known` describes. */
  query(query: string | Value[], known?: Asked): Answered<Value> | undefined;
  collect(certname: string, type: string, filter: CollectorFilter | undefined): Answered<CollectedResource>;
  record(certname: string, record: MemberRecord): void;
  /** Settles the fleet if need be. Undefined where a pool will do that later, and then run the task again. */
  settlement(): Settlement | undefined;
}

/** Ends a pool's task that cannot go on until the fleet has settled. */
export class Postponed extends Error {}

import type { PupcError } from '../../base/errors.js';
import type {
  Asked,
  Classification,
  CollectedResource,
  CollectorFilter,
  InventoryNode,
  Question,
} from '../../inventory/index.js';
import type { Value } from '../../values/value.js';
import type { MemberRecord } from './member-record.js';

/** What the inventory holds of one node. */
export interface Member {
  readonly saved: InventoryNode;
  readonly classification: Classification | undefined;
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
  /** What the answer had to assume about the inventory. */
  readonly doubt: string | undefined;
}

/** Where the fleet stands when one node's compile is about to start. */
export interface FleetStatus {
  /** Until then, answers about catalogs are provisional. */
  readonly isSettled: boolean;
  /** Whether this compile can serve as the node's compile of the first round. */
  readonly wantsRecord: boolean;
}

/** All that a compile asks of its fleet. A worker makes these calls of the main thread, so they pass only data. */
export interface FleetAccess {
  certnames(): string[];
  member(certname: string): Member | undefined;
  status(certname: string): FleetStatus;
  /** Undefined where the answer is still the one that `known` describes. */
  query(query: string | Value[], known?: Asked): Answered<Value> | undefined;
  collect(certname: string, type: string, filter: CollectorFilter | undefined): Answered<CollectedResource>;
  /** Of the answer that the question would get now. */
  digestOf(question: Question): string;
  /** Those that the answers may hold. */
  secrets(): ReadonlySet<string>;
  record(certname: string, record: MemberRecord): void;
  /** Settles the fleet if need be. Undefined where a pool will do that later, and then run the task again. */
  settlement(): Settlement | undefined;
}

/** Ends a pool's task that cannot go on until the fleet has settled. */
export class Postponed extends Error {}

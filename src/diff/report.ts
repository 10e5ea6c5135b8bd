// What a diff found, as plain data with no secret in it. `Report` is also the JSON format.
import type { Shard } from '../compiler/fleet/selection.js';

export const REPORT_VERSION = 1;

export type Json = null | boolean | number | string | readonly Json[] | { readonly [key: string]: Json };

export type Action = 'added' | 'removed' | 'changed';

export const NOTES = {
  secret: 'a secret changed',
  sensitivity: 'only whether it is Sensitive changed',
  'line-ends': 'only line ends changed',
  'white-space': 'only white space changed',
  binary: 'binary content changed',
  type: 'only its data type changed',
  'key-order': 'only the order of keys changed',
  'agent-code': 'this file runs on the agent',
  repeated: 'the same lines change in another resource shown here',
} as const;

export type Note = keyof typeof NOTES;

export interface AttributeChange {
  /** A parameter's name, then the keys that lead into its hash. */
  readonly path: readonly string[];
  /** Absent where that side has no value, or where `diff` or `note` stands for it. */
  readonly old?: Json | undefined;
  readonly new?: Json | undefined;
  /** The hunks of a unified diff. */
  readonly diff?: string | undefined;
  readonly note?: Note | undefined;
  /** True where the agent does nothing else because of it. */
  readonly indirect?: boolean | undefined;
}

/** An edited line. Its number is on the new side, unless it is removed. */
export interface Cause {
  readonly file: string;
  readonly line: number;
  readonly removed?: true | undefined;
}

export interface Change {
  readonly action: Action;
  readonly type: string;
  readonly title: string;
  /** True for what the node exports. */
  readonly exported?: boolean | undefined;
  /** True for a define, class, fragment or relationship that changes nothing on the machine by itself. */
  readonly indirect?: boolean | undefined;
  /** The outermost defines that it came through. */
  readonly through?: readonly string[] | undefined;
  /** Where it is declared, or was if it is removed. */
  readonly file?: string | undefined;
  readonly line?: number | undefined;
  readonly attributes: readonly AttributeChange[];
  /** What the agent will refresh because of it, such as `Service[nginx]`. */
  readonly restarts: readonly string[];
  /** Absent where no trace shows one. */
  readonly causes?: readonly Cause[] | undefined;
}

export const STATUSES = {
  broken: 'newly broken',
  'still-broken': 'broken on both sides',
  changed: 'changed',
  fixed: 'fixed',
  unchanged: 'unchanged',
} as const;

export type Status = keyof typeof STATUSES;

export interface Failure {
  readonly message: string;
  readonly file?: string | undefined;
  readonly line?: number | undefined;
  readonly hint?: string | undefined;
}

export interface NodeSummary {
  readonly name: string;
  readonly status: Status;
  /** The files that it read and that differ between the sides. */
  readonly changedFiles: readonly string[];
  /** Why it fails on the new side, or for a fixed node why it failed on the old. */
  readonly failures?: readonly Failure[] | undefined;
}

export interface NodeResult extends NodeSummary {
  /** What its compiles had to assume, and what its comparison left open. */
  readonly unproved: readonly Unproved[];
  /** The absolute paths of the files whose contents it read on either side, and that differ. They may hold a secret. */
  readonly changesRead: readonly string[];
  readonly changes: readonly Change[];
  /** Only where a peer's format asks for it. */
  readonly detail?: NodeDetail | undefined;
}

/** Whole values, which a report of our own has no use for. */
export interface NodeDetail {
  readonly old: CatalogDetail;
  readonly new: CatalogDetail;
  readonly resources: readonly ResourceDetail[];
}

export interface CatalogDetail {
  readonly environment: string;
  readonly version: number | string;
  readonly resources: number;
}

export interface ResourceDetail {
  readonly change: Change;
  /** Each has its `old` and `new`, however long. */
  readonly attributes: readonly AttributeChange[];
  readonly old?: WholeResource | undefined;
  readonly new?: WholeResource | undefined;
}

export interface WholeResource {
  /** The title, or a file's path. */
  readonly name: string;
  readonly tags: readonly string[];
  readonly file?: string | undefined;
  readonly line?: number | undefined;
  readonly parameters: { readonly [name: string]: Json };
}

/** The changes that exactly these nodes share. A node may be in several groups, a change is in one. */
export interface Group {
  readonly nodes: readonly string[];
  readonly changedFiles: readonly string[];
  readonly changes: readonly Change[];
}

/** Something that the comparison took on trust or could not look at. It has no part in the exit status. */
export interface Unproved {
  readonly kind: 'unread' | 'guess' | 'shared' | 'behind' | 'no-target' | 'unchecked' | 'order';
  /** A whole sentence. The files and nodes are listed after it. */
  readonly message: string;
  readonly files?: readonly string[] | undefined;
  /** Absent where it is about the whole run. */
  readonly nodes?: readonly string[] | undefined;
}

export interface Report {
  readonly version: typeof REPORT_VERSION;
  readonly from: string;
  readonly to: string;
  readonly shard?: Shard | undefined;
  readonly summary: Readonly<Record<Status, number>>;
  readonly warnings: readonly string[];
  /** Faults of the change that belong to no node. */
  readonly errors: readonly Failure[];
  readonly unproved: readonly Unproved[];
  readonly nodes: readonly NodeSummary[];
  readonly groups: readonly Group[];
}

export function exitCodeOf({ summary, errors }: Report): 0 | 1 | 2 {
  if (summary.broken + summary['still-broken'] + errors.length > 0) return 1;
  return summary.changed + summary.fixed > 0 ? 2 : 0;
}

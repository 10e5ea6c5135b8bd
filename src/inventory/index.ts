import type { Hash, Value } from '../values/value.js';
import type { CollectorFilter } from './question.js';

export type { CollectorFilter };

/** Another node's exported resource, as PuppetDB gives it to a collector. */
export interface CollectedResource {
  /** The node that exported it. */
  readonly certname: string;
  /** Capitalised, such as `Nagios_host` or `Concat::Fragment`. */
  readonly type: string;
  readonly title: string;
  /** Plain data, so a reference is a string such as `File[/a]`. The caller may keep and change it. */
  readonly parameters: Hash;
  readonly tags: readonly string[];
  readonly file: string | undefined;
  readonly line: number | undefined;
}

/** What one node's compile may ask of the fleet. Every answer is the caller's own copy. */
export interface Queries {
  /** PQL text, or the AST form starting with `from`. */
  query(query: string | Value[]): Value[];
  /** The resources of a type that other nodes export. */
  exportedResources(type: string, filter: CollectorFilter | undefined): CollectedResource[];
}

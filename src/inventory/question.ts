import type { Hash, Value } from '../values/value.js';

/** A collector's query. `title` and `tag` are special; any other attribute is a parameter. */
export type CollectorFilter =
  | { readonly operator: '==' | '!='; readonly attribute: string; readonly value: Value }
  | { readonly operator: 'and' | 'or'; readonly left: CollectorFilter; readonly right: CollectorFilter };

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
  /** The secrets that other nodes' resources may hold. Undefined until an answer has drawn on those. */
  sharedSecrets?(): ReadonlySet<string> | undefined;
}

/** Something that a compile asked, as plain data that can be kept, sent to another thread and asked again. */
export interface Question {
  readonly form: 'pql' | 'ast' | 'collector';
  /** PQL, or JSON: a whole query in the AST form, or a collector's condition on resources. */
  readonly text: string;
}

export interface Asked {
  readonly question: Question;
  /** Equal for two answers exactly when they are the same. */
  readonly digest: string;
  /** False where facts alone settle the answer, so that no round of compiles can change it. */
  readonly usesCatalogs: boolean;
}

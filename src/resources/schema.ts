import type { Value } from '../values/value.js';

export interface TitlePattern {
  /** The parameters that a title gives, or undefined where the pattern does not match it. */
  parse(title: string): ReadonlyMap<string, Value> | undefined;
  /** True for a title that `parse` would give whole to the namevar, and to nothing else. */
  isVerbatim?(title: string): boolean;
}

/** What a compile needs to know of a resource type that is not a define. */
export interface ResourceSchema {
  /** In lower case. */
  readonly name: string;
  /** Parameters and properties, `provider` included where the type has one. Metaparameters are not listed. */
  readonly attributes: ReadonlySet<string>;
  /** The namevars, in Puppet's order. */
  readonly keyAttributes: readonly string[];
  /** Undefined for the default: the whole title is the only namevar. */
  readonly titlePatterns: readonly TitlePattern[] | undefined;
  /** False for a type such as `exec`, of which two resources may share a namevar. */
  readonly isomorphic: boolean;
  /** True where its file leaves something behind that a template or a function could see. */
  readonly changesRuby?: boolean;
  /** Where the type has a rule of its own for the names of parameters. */
  readonly accepts?: ((parameter: string) => boolean) | undefined;
}

// A finished catalog as plain data. Parameter values are as the manifest made them, rich values included.
import type { Value } from '../values/value.js';

export type ResourceKind = 'compilable_type' | 'defined_type' | 'class' | 'unknown';

export interface CatalogResource {
  /** Capitalised, as in `Apache::Vhost`. */
  readonly type: string;
  readonly title: string;
  readonly tags: readonly string[];
  readonly file: string | undefined;
  readonly line: number | undefined;
  readonly exported: boolean;
  readonly kind: ResourceKind;
  /**
   * As in Puppet's JSON: no undef values, references as `Type[title]` strings,
   * and a Sensitive parameter unwrapped and named in `sensitiveParameters`.
   */
  readonly parameters: ReadonlyMap<string, Value>;
  readonly sensitiveParameters: readonly string[];
  /** The other names that a reference may use: `alias` values and the namevar. Not part of Puppet's JSON. */
  readonly aliases?: readonly string[];
  /** Its type has several namevars, as `package` has. Not part of Puppet's JSON. */
  readonly hasCompositeKey?: boolean;
}

/** Containment, between two references such as `Class[Ntp]`. */
export interface Edge {
  readonly source: string;
  readonly target: string;
}

export interface Catalog {
  readonly name: string;
  readonly environment: string;
  readonly version: number | string;
  readonly uuid: string | null;
  readonly tags: readonly string[];
  readonly classes: readonly string[];
  readonly resources: readonly CatalogResource[];
  readonly edges: readonly Edge[];
}

export function referenceOf({ type, title }: Pick<CatalogResource, 'type' | 'title'>): string {
  return `${type}[${title}]`;
}

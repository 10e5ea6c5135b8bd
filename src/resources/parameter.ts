import type { NameMap } from '../base/name-map.js';
import type { Span } from '../base/source.js';
import type { Value } from '../values/value.js';

/** The class, define or node whose code set something. It decides who may override it. */
export class Origin {
  /** Once a collector of this class has overridden a resource, Puppet lets the class override anything. */
  overridesAll = false;
  parent: Origin | undefined = undefined;

  constructor(
    readonly name: string,
    readonly moduleName: string | undefined,
  ) {}

  isChildOf(other: Origin | undefined): boolean {
    if (this.overridesAll) return true;
    return this.parent !== undefined && (this.parent === other || this.parent.isChildOf(other));
  }
}

export interface Parameter {
  readonly value: Value;
  readonly origin: Origin | undefined;
  readonly span: Span | undefined;
  /** Written with `+>`. */
  readonly appends: boolean;
}

export type Parameters = NameMap<Parameter>;

export function parameterOf(value: Value, origin: Origin | undefined, span?: Span, appends = false): Parameter {
  return { value, origin, span, appends };
}

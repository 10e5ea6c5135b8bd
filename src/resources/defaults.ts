import { PupcError } from '../base/errors.js';
import { NameMap } from '../base/name-map.js';
import type { DefaultsDecider } from '../calls/context.js';
import { rubyEquals } from '../values/equality.js';
import type { Value } from '../values/value.js';
import { type Origin, type Parameter, parameterOf } from './parameter.js';

type Parameters = NameMap<Parameter>;

/** What the scopes of one compile have in common. Most types have no defaults anywhere. */
interface Everywhere {
  readonly types: Set<string>;
  hasDecider: boolean;
}

/** A scope's own defaults over those that it inherits. Both only grow, so their sizes tell when it is stale. */
interface Combined {
  readonly inherited: Parameters;
  readonly size: number;
  readonly all: Parameters;
}

/** One scope's resource defaults. Unlike variables, they reach every scope that was declared from it. */
export class Defaults {
  private byType: Map<string, Parameters> | undefined = undefined;
  private decider: { readonly decide: DefaultsDecider; readonly origin: Origin } | undefined = undefined;

  private combined: Map<Parameters, Combined> | undefined = undefined;
  private readonly everywhere: Everywhere;

  constructor(private readonly parent: Defaults | undefined) {
    this.everywhere = parent?.everywhere ?? { types: new Set(), hasDecider: false };
  }

  define(type: string, name: string, parameter: Parameter): void {
    this.byType ??= new Map();
    const parameters = this.byType.get(type) ?? new NameMap();
    const earlier = parameters.get(name);
    if (earlier) {
      throw new PupcError(`Default already defined for ${type} { ${name} }; cannot redefine`, {
        span: parameter.span,
        notes: [{ message: 'first defined here', span: earlier.span }],
      });
    }
    parameters.set(name, parameter);
    this.byType.set(type, parameters);
    this.everywhere.types.add(type);
  }

  decideBy(decide: DefaultsDecider, origin: Origin): void {
    this.decider = { decide, origin };
    this.everywhere.hasDecider = true;
  }

  get mayBeDecided(): boolean {
    return this.everywhere.hasDecider;
  }

  lookUp(type: string): Parameters | undefined {
    const { types, hasDecider } = this.everywhere;
    return hasDecider || types.has(type) ? this.inForce(type) : undefined;
  }

  private inForce(type: string): Parameters | undefined {
    let at: Defaults | undefined = this;
    while (at && !at.byType && !at.decider) at = at.parent;
    return at?.decider ? at.decided(type, at.decider.decide, at.decider.origin) : at?.written(type);
  }

  private decided(type: string, decide: DefaultsDecider, origin: Origin): Parameters {
    const { decider } = this;
    const written = this.written(type);
    const parametersOf = (values: ReadonlyMap<string, Value>): Parameters =>
      NameMap.from(
        Array.from(values, ([name, value]) => {
          const same = written?.get(name);
          return [name, same && rubyEquals(value, same.value) ? same : parameterOf(value, origin)];
        }),
      );
    // The decider asks for the written defaults through `lookUp`.
    this.decider = undefined;
    try {
      const { all, own } = decide(
        type,
        new Map(Array.from(this.byType?.get(type) ?? [], ([name, { value }]) => [name, value])),
      );
      this.byType = (this.byType ?? new Map()).set(type, parametersOf(own));
      return parametersOf(all);
    } finally {
      this.decider ??= decider;
    }
  }

  private written(type: string): Parameters | undefined {
    const inherited = this.parent?.inForce(type);
    const own = this.byType?.get(type);
    if (!inherited || !own) return own ?? inherited;
    const size = inherited.size + own.size;
    const known = this.combined?.get(own);
    if (known?.inherited === inherited && known.size === size) return known.all;
    const all = NameMap.from([...inherited, ...own]);
    this.combined = (this.combined ?? new Map()).set(own, { inherited, size, all });
    return all;
  }

  /** True where any scope on the way up has this very value as its default. */
  isDefault(type: string, name: string, value: Value): boolean {
    const own = this.byType?.get(type)?.get(name);
    if (own && rubyEquals(value, own.value)) return true;
    return this.parent?.isDefault(type, name, value) ?? false;
  }
}

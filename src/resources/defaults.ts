import { PupcError } from '../base/errors.js';
import { NameMap } from '../base/name-map.js';
import type { DefaultsDecider } from '../calls/context.js';
import { rubyEquals } from '../values/equality.js';
import type { Value } from '../values/value.js';
import { type Origin, type Parameter, type Parameters, parameterOf } from './parameter.js';

/** One scope's resource defaults. Unlike variables, they reach every scope that was declared from it. */
export class Defaults {
  private byType: Map<string, Parameters> | undefined = undefined;
  private decider: { readonly decide: DefaultsDecider; readonly origin: Origin } | undefined = undefined;

  constructor(private readonly parent: Defaults | undefined) {}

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
  }

  decideBy(decide: DefaultsDecider, origin: Origin): void {
    this.decider = { decide, origin };
  }

  lookUp(type: string): Parameters | undefined {
    return this.decider ? this.decided(type, this.decider.decide, this.decider.origin) : this.written(type);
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
    const inherited = this.parent?.lookUp(type);
    const own = this.byType?.get(type);
    return inherited && own ? NameMap.from([...inherited, ...own]) : (own ?? inherited);
  }

  /** True where any scope on the way up has this very value as its default. */
  isDefault(type: string, name: string, value: Value): boolean {
    const own = this.byType?.get(type)?.get(name);
    if (own && rubyEquals(value, own.value)) return true;
    return this.parent?.isDefault(type, name, value) ?? false;
  }
}

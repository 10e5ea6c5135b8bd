import { PupcError } from '../base/errors.js';
import { rubyEquals } from '../values/equality.js';
import type { Value } from '../values/value.js';
import type { Parameter, Parameters } from './parameter.js';

/** One scope's resource defaults. Unlike variables, they reach every scope that was declared from it. */
export class Defaults {
  private byType: Map<string, Map<string, Parameter>> | undefined = undefined;

  constructor(private readonly parent: Defaults | undefined) {}

  define(type: string, name: string, parameter: Parameter): void {
    this.byType ??= new Map();
    const parameters = this.byType.get(type) ?? new Map<string, Parameter>();
    const earlier = parameters.get(name);
    if (earlier) {
      throw new PupcError(`Default already defined for ${type} { ${name} }; cannot redefine`, {
        span: parameter.span,
        notes: [{ message: 'first defined here', span: earlier.span }],
      });
    }
    this.byType.set(type, parameters.set(name, parameter));
  }

  lookUp(type: string): Parameters | undefined {
    const inherited = this.parent?.lookUp(type);
    const own = this.byType?.get(type);
    return inherited && own ? new Map([...inherited, ...own]) : (own ?? inherited);
  }

  /** True where any scope on the way up has this very value as its default. */
  isDefault(type: string, name: string, value: Value): boolean {
    const own = this.byType?.get(type)?.get(name);
    if (own && rubyEquals(value, own.value)) return true;
    return this.parent?.isDefault(type, name, value) ?? false;
  }
}

// The constants that Ruby code has made, as text that is the same in two VMs only where they would behave alike.
import { serialOf } from '../../base/serials.js';
import type { Span } from '../../base/source.js';
import { Float } from '../../values/value.js';
import { AccessorBody, Method } from '../object/method.js';
import { RModule } from '../object/module.js';
import { RArray, RRegexp, RString, RSymbol, type RValue, type Watcher } from '../object/objects.js';
import type { VM } from './vm.js';

export const placeOfCode = ({ source, start }: Span): string => `${serialOf(source)}:${start}`;

/** A native method other than an accessor has no place, and no call that runs one is reused. */
export function describeMethods(module: RModule): string {
  const describe = (name: string): string => {
    const method = module.ownMethod(name);
    if (!(method instanceof Method)) return `${name} ${method}`;
    const { body, visibility } = method;
    return `${name} ${visibility} ${method.name} ${body.span ? placeOfCode(body.span) : body instanceof AccessorBody}`;
  };
  return `(${Array.from(module.ownMethodNames(), describe)})`;
}

function joined(parts: readonly (string | undefined)[]): string | undefined {
  return parts.includes(undefined) ? undefined : `[${parts}]`;
}

export class OwnConstants {
  /** The modules that some description has held. */
  readonly described = new Set<RModule>();
  private readonly holders = new Map<string, Set<RModule>>();

  constructor(
    private readonly vm: VM,
    /** Hears of a change to a string that has been described. */
    private readonly watcher: Watcher,
  ) {}

  holds(name: string, value: RValue): boolean {
    for (const { constants } of this.holders.get(name) ?? []) if (constants?.get(name) === value) return true;
    return false;
  }

  add(holder: RModule, name: string): void {
    this.holders.set(name, (this.holders.get(name) ?? new Set()).add(holder));
  }

  /** Every constant of that name. Undefined where one could change unseen. */
  describe(name: string): string | undefined {
    return joined(
      [...(this.holders.get(name) ?? [])].flatMap((holder) => [
        holder.name && `${holder.name} ${holder.privateConstants?.has(name)}`,
        this.describeValue(holder.constants?.get(name) ?? null),
      ]),
    );
  }

  private describeValue(value: RValue, depth = 0): string | undefined {
    if (typeof value !== 'object' || value === null) return String(value);
    if (value instanceof Float) return `f${value}`;
    if (value instanceof RSymbol) return `:${JSON.stringify(value.name)}`;
    if (value instanceof RModule) return this.describeModule(value);
    if (value.klass || value.ivars) return undefined;
    if (value instanceof RRegexp) return `/${value.regex.flags}${JSON.stringify(value.regex.source)}`;
    if (value instanceof RString) {
      value.watcher ??= this.watcher;
      return `${value.encoding} ${value.frozen} ${JSON.stringify(value.text)}`;
    }
    if (!(value instanceof RArray) || !value.frozen || depth > 2) return undefined;
    return joined(value.items.map((item) => this.describeValue(item, depth + 1)));
  }

  private describeModule(module: RModule): string | undefined {
    const { vm } = this;
    const describe = (part: RModule): string | undefined => {
      const whole = 'attached' in part && part.attached instanceof RModule ? part.attached : part;
      if (vm.builtins.isNative(whole)) return whole.name;
      this.described.add(part);
      return whole.name && whole.name + describeMethods(part);
    };
    return joined([...module.ancestors(), ...vm.singletonClass(module).ancestors()].map(describe));
  }
}

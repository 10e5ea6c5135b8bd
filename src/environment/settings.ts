import { PupcError } from '../base/errors.js';
import { spellingHint } from '../base/spelling.js';
import { keyOf, type Value } from '../values/value.js';
import { DEFAULT_SETTINGS } from './default-settings.js';

export type Strictness = 'off' | 'warning' | 'error';

/** Puppet's settings as a server has them: `$settings::name` and `Puppet[:name]`. */
export class Settings {
  readonly strict: Strictness;
  readonly strictVariables: boolean;
  readonly storeconfigs: boolean;
  /** The global layer's configuration, where the caller named one. */
  readonly hieraConfig: string | undefined;

  constructor(private readonly given: ReadonlyMap<string, Value> = new Map()) {
    for (const name of given.keys()) {
      if (Object.hasOwn(DEFAULT_SETTINGS, name)) continue;
      throw new PupcError(`Unknown setting '${name}'`, { kind: 'input', hint: spellingHint(name, this.names()) });
    }
    const strict = this.get('strict');
    if (strict !== 'off' && strict !== 'warning' && strict !== 'error') {
      const message = `Invalid value '${strict}' for parameter strict. Allowed values are 'off', 'warning', 'error'`;
      throw new PupcError(message, { kind: 'input' });
    }
    this.strict = strict;
    this.strictVariables = this.get('strict_variables') === true;
    this.storeconfigs = this.get('storeconfigs') === true;
    this.hieraConfig = given.has('hiera_config') ? String(this.get('hiera_config')) : undefined;
  }

  /** Undefined for a name that is no setting. */
  get(name: string, depth = 0): Value | undefined {
    if (!Object.hasOwn(DEFAULT_SETTINGS, name)) return undefined;
    const standard = DEFAULT_SETTINGS[name];
    const value = this.given.has(name) ? (this.given.get(name) as Value) : standard;
    if (Array.isArray(value)) return [...value];
    if (typeof value !== 'string' || name === 'code') return value;
    if (typeof standard === 'string' && !value.includes('$')) return value;
    if (typeof standard === 'boolean' && (value === 'true' || value === 'false')) return value === 'true';
    if (typeof standard === 'number' && /^\d+$/.test(value)) return Number(value);
    if (depth > 10) throw new PupcError(`The setting '${name}' refers to itself`, { kind: 'input' });
    return value.replace(/\$(\w+)/g, (whole, other: string) => String(this.get(other, depth + 1) ?? whole));
  }

  /** The same for equal settings. */
  get key(): string {
    return keyOf([...this.given]);
  }

  names(): string[] {
    return Object.keys(DEFAULT_SETTINGS);
  }
}

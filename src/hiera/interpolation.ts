import { PupcError } from '../base/errors.js';
import { limitExceeded } from '../base/limits.js';
import type { Source } from '../base/source.js';
import { withoutRoot } from '../syntax/names.js';
import { mapHash } from '../values/nested.js';
import { rubyToS } from '../values/printing.js';
import { derivedText, findStringObject, isForeign, type Text, unboxed } from '../values/strings.js';
import { deepCopy, Hash, StringObject, type Value } from '../values/value.js';
import { HieraIssue } from './errors.js';
import { dig, type LookupKey, parseKey } from './key.js';
import type { Search } from './search.js';

const EXPRESSION = /%\{([^}]*)\}/g;
const METHOD_CALL = /^(\w+)\((?:"([^"]+)"|'([^']+)')\)$/;
const EMPTY_EXPRESSIONS = new Set(['', '::', '""', "''", '"::"', "'::'"]);
const ALWAYS_DEFINED = /^(?:facts|trusted|server_facts|0|[1-9]\d*)$/;

export class UndefinedVariable extends PupcError {
  constructor(
    readonly variable: string,
    reason: string,
  ) {
    super(`Undefined variable '${variable}'; ${reason}`, { kind: 'data', rubyClass: 'ArgumentError' });
  }
}

/** Replaces `%{...}` in data. Arrays and hashes come back as fresh copies. */
export class Interpolator {
  constructor(protected readonly search: Search) {}

  value(value: Value): Value {
    if (typeof value === 'string') return value.includes('%{') ? this.explained(value) : value;
    if (typeof value !== 'object' || value === null) return value;
    if (value instanceof StringObject) return value.text.includes('%{') ? this.explained(value) : value;
    if (Array.isArray(value)) return value.map((entry) => this.value(entry));
    return value instanceof Hash ? mapHash(value, (part) => this.value(part)) : value;
  }

  /** A variable, or a part of one such as `facts.os.family`. Undef where there is none. */
  variable(key: LookupKey): Value {
    const { overrides, defaults } = this.search;
    let value = overrides?.get(key.root);
    if (value === undefined) value = readVariable(this.search, key.root);
    if (value === undefined) value = defaults?.get(key.root);
    if (value === undefined) this.undefinedVariable(key.root);
    return dig(key, value) ?? null;
  }

  /** Where set, an undefined variable is only a warning, even under `strict = error`. */
  protected get isLenient(): boolean {
    return false;
  }

  /** Where set, the text comes from this configuration, which may read variables and nothing else. */
  protected get config(): Source | undefined {
    return undefined;
  }

  private explained(subject: Text): Value {
    const { explainer } = this.search;
    if (!explainer) return this.text(subject);
    return explainer.step('interpolation', unboxed(subject), undefined, () => this.text(subject));
  }

  private text(subject: Text): Value {
    const { search } = this;
    const { host, identities } = search.session.setup;
    const text = unboxed(subject);
    let foreign = findStringObject(subject, isForeign);
    let result = '';
    let from = 0;
    for (const match of text.matchAll(EXPRESSION)) {
      result += text.slice(from, match.index);
      from = match.index + match[0].length;
      const expression = match[1].trim();
      if (EMPTY_EXPRESSIONS.has(expression)) continue;
      const call = METHOD_CALL.exec(expression);
      if (call && this.config) {
        throw new HieraIssue('Interpolation using method syntax is not allowed in this context', this.config);
      }
      const method = call ? call[1] : 'scope';
      const argument = call ? (call[2] ?? call[3]) : expression;
      if (method === 'alias') {
        if (text === match[0]) return this.lookup(argument);
        throw new HieraIssue("'alias' interpolation is only permitted if the expression is equal to the entire string");
      }
      const found = this.apply(method, argument, text);
      // What was found is interpolated in its turn, be it a variable's value.
      result += rubyToS(search.guarded(method === 'scope' ? `scope:${argument}` : argument, () => this.value(found)));
      foreign ??= findStringObject(found, isForeign);
      if (result.length > host.limits.valueSize)
        throw limitExceeded(host.limits, 'valueSize', 'An interpolation is too long');
    }
    result += text.slice(from);
    return identities.fresh(foreign || subject !== text ? derivedText(result, subject, foreign) : result);
  }

  private apply(method: string, argument: string, subject: string): Value {
    if (method === 'scope') return this.variable(parseKey(argument, subject));
    if (method === 'lookup' || method === 'hiera') return this.lookup(argument);
    if (method === 'literal') return argument;
    throw new HieraIssue(`Unknown interpolation method '${method}'`);
  }

  private lookup(key: string): Value {
    const { search } = this;
    const override = search.overrides?.get(key);
    if (override !== undefined) return deepCopy(override);
    const found = search.session.search(key, search.nested(search.hasLegacyScope && search.isGlobalOnly));
    if (found !== undefined) return found;
    const fallback = search.defaults?.get(key);
    return fallback === undefined ? '' : deepCopy(fallback);
  }

  private undefinedVariable(written: string): void {
    const { setup } = this.search.session;
    const { strict } = setup.settings;
    if (strict === 'off' || ALWAYS_DEFINED.test(written)) return;
    const bare = withoutRoot(written);
    const reason = bare.includes('::') ? this.search.scope.whyUndefined(bare) : '';
    const qualified = reason ? bare : `::${bare}`;
    const name = written.includes('::') && !this.search.hasLegacyScope ? qualified : written;
    if (strict === 'error' && !this.isLenient) throw new UndefinedVariable(name, reason);
    const message =
      strict === 'error'
        ? `Interpolation failed with '${name}', but compilation continuing; ${reason}`
        : `Undefined variable '${name}'; ${reason}`;
    setup.warnOnce(`Variable: ${name}`, message);
  }
}

/** Hiera 3 adds the `calling_` variables, and takes an empty string for undef. */
export function readVariable({ scope, hasLegacyScope }: Search, name: string): Value | undefined {
  if (!hasLegacyScope) return scope.findVariable(name);
  if (name === 'calling_class') return scope.callingClass() || null;
  if (name === 'calling_class_path') return scope.callingClass()?.replaceAll('::', '/') || null;
  const value = scope.findVariable(name === 'calling_module' ? 'module_name' : name);
  return unboxed(value) === '' ? null : value;
}

import { isRescuable } from '../base/errors.js';
import type { Span } from '../base/source.js';
import { spellingHint } from '../base/spelling.js';
import { Hash, type Value } from '../values/value.js';
import { SearchServices } from './backends/source.js';
import { LookupContext } from './context.js';
import { asGlobalLayerError, lookupError } from './errors.js';
import { Explainer, type Explanation, originsOf } from './explanation.js';
import { assertFixedType } from './fixed-types.js';
import type { HieraHost, LookupSetup } from './host.js';
import { dig, type LookupKey, parseKey } from './key.js';
import type { Layer } from './layer.js';
import { type LayerKind, Layers } from './layers.js';
import { checkedOptions, convert, OptionsTable } from './lookup-options.js';
import { EVERY_LEVEL, HASH, Strategy, strategyOf } from './merge.js';
import { Search, type Session } from './search.js';

export interface LookupRequest {
  /** A strategy's name, or a hash of `strategy` and its options. Without it, `lookup_options` decides. */
  readonly merge?: Value | undefined;
  /** Seen by interpolation, before variables and keys. */
  readonly overrides?: Hash | undefined;
  /** Seen by interpolation, after variables and keys. */
  readonly defaults?: Hash | undefined;
  /** Set for `hiera()` and its kin, with the levels that the call puts on top. */
  readonly legacyLevels?: readonly string[] | undefined;
  /** In place of any merge: goes on after the first answer, so that an explanation shows what it hides. */
  readonly triesEveryLevel?: boolean | undefined;
}

/** Told of each lookup that code asks for, in a traced compile. */
export type LookupObserver = (explanation: Explanation, isParameter: boolean) => void;

const LAYER_KINDS: readonly LayerKind[] = ['global', 'environment', 'module'];
const OPTIONS_KEY: LookupKey = { text: 'lookup_options', root: 'lookup_options', segments: [], moduleName: undefined };

/** The lookups of one compile. No other compile has the arrays and hashes that it gives. */
export class Lookups {
  observer: LookupObserver | undefined = undefined;
  private readonly layers: Layers;
  private readonly session: Session;
  private readonly isBindingOff: boolean;
  /** The innermost search under way. */
  private current: Search | undefined = undefined;
  /** `lookup_options` is read once a compile, even where the hierarchy changes later. */
  private readonly optionsByModule = new Map<string | undefined, OptionsTable>();
  private readonly defaultOptions = new Map<Layer, OptionsTable>();
  private globalOptions: OptionsTable | undefined = undefined;
  private sharedOptions: OptionsTable | undefined = undefined;

  constructor(readonly setup: LookupSetup) {
    this.layers = new Layers(setup);
    this.isBindingOff = setup.settings.get('data_binding_terminus') === 'none';
    this.session = { setup, underWay: [], fileData: new Map(), search: (key, search) => this.search(key, search) };
  }

  /** Undefined where no level has the key. An undef that is found (null) does not replace a default expression. */
  classParameter(className: string, parameter: string, scope: HieraHost): Value | undefined {
    return this.observed(`${className}::${parameter}`, new Search(this.session, scope, this.current), undefined, true);
  }

  /** Undefined where no level has the key. */
  find(key: string, scope: HieraHost, request: LookupRequest = {}): Value | undefined {
    return this.observed(key, this.newSearch(scope, request), request.merge, false);
  }

  /** Looks the key up, and keeps every step. */
  explain(key: string, scope: HieraHost, request: LookupRequest = {}): Explanation {
    const search = this.newSearch(scope, request);
    const explainer = new Explainer();
    search.explainer = explainer;
    this.search(key, search, request.triesEveryLevel ? EVERY_LEVEL : request.merge);
    return explainer.explanation;
  }

  /** Where a key is written in the data file that supplies it. It looks the key up again, so call it only on failure. */
  originOf(key: string, scope: HieraHost, request: LookupRequest = {}): Span | undefined {
    try {
      return originsOf(this.explain(key, scope, request))[0];
    } catch (thrown) {
      if (isRescuable(thrown)) return undefined;
      throw thrown;
    }
  }

  /** For a key that was just missed: a known key that is spelt nearly the same, or else how to learn more. */
  hintForMissing(key: string): string {
    return spellingHint(key, this.layers.knownKeys()) ?? `See every level that was tried: pupc lookup ${key} --explain`;
  }

  /** `Puppet::LookupContext.new`, by which a backend function is tried outside any hierarchy. */
  newContext(moduleName: string | undefined, scope: HieraHost): LookupContext {
    return new LookupContext(new SearchServices(this.newSearch(scope, {}), moduleName), new Hash(), !this.current);
  }

  private newSearch(scope: HieraHost, { overrides, defaults, legacyLevels }: LookupRequest): Search {
    const search = new Search(this.session, scope, this.current);
    search.overrides = overrides;
    search.defaults = defaults;
    if (legacyLevels) {
      search.isLegacyCall = true;
      search.isGlobalOnly ||= this.layers.environment?.config.version !== 5;
      if (legacyLevels.length > 0) search.extraLevels = legacyLevels;
    }
    return search;
  }

  private observed(key: string, search: Search, merge: Value | undefined, isParameter: boolean): Value | undefined {
    if (!this.observer || this.current) return this.search(key, search, merge);
    const explainer = new Explainer();
    search.explainer = explainer;
    const value = this.search(key, search, merge);
    this.observer(explainer.explanation, isParameter);
    return value;
  }

  private search(text: string, search: Search, merge?: Value | Strategy): Value | undefined {
    const outer = this.current;
    this.current = search;
    try {
      const { explainer } = search;
      if (!explainer) return this.answer(text, search, merge);
      return explainer.step('lookup', text, undefined, () => this.answer(text, search, merge));
    } finally {
      this.current = outer;
    }
  }

  private answer(text: string, search: Search, merge: Value | Strategy | undefined): Value | undefined {
    if (text === OPTIONS_KEY.text || text.startsWith('lookup_options.')) return undefined;
    const key = parseKey(text);
    const options = this.optionsTable(key.moduleName, search).optionsFor(key.root);
    const strategy = merge instanceof Strategy ? merge : strategyOf(merge ?? options?.get('merge'));
    if (strategy.name !== 'first') {
      search.explainer?.note(`Merge strategy: ${strategy.name}${merge ? '' : ', from lookup_options'}`);
    }
    let value = dig(key, this.fromLayers(key, search, strategy));
    if (value === undefined && !search.isGlobalOnly) value = dig(key, this.fromDefaultHierarchy(key, search));
    const conversion = options?.get('convert_to') ?? null;
    if (value === undefined || conversion === null) return value;
    search.explainer?.note(`Converted to ${conversion}, from lookup_options`);
    return convert(text, value, conversion, search.scope.types);
  }

  private fromLayers(key: LookupKey, search: Search, strategy: Strategy): Value | undefined {
    if (search.isGlobalOnly) return this.fromGlobalLayer(key, search, strategy);
    return strategy.over(LAYER_KINDS, (kind) => {
      if (kind === 'global') return this.fromGlobalLayer(key, search, strategy);
      const layer = kind === 'environment' ? this.layers.environment : this.layers.module(key.moduleName);
      return fromLayer(layer, key, search, strategy);
    });
  }

  private fromGlobalLayer(key: LookupKey, search: Search, strategy: Strategy): Value | undefined {
    const { settings } = this.setup;
    if (settings.hieraConfig === undefined && this.session.underWay.length === 0) return undefined;
    if (!search.isLegacyCall && this.isBindingOff) return undefined;
    try {
      return search.guarded(key.text, () => {
        const layer = this.layers.global;
        return layer?.config.version === 3
          ? this.fromVersion3(layer, key, search, strategy)
          : layer?.find(key, search, strategy);
      });
    } catch (thrown) {
      throw asGlobalLayerError(thrown, key.text);
    }
  }

  private fromVersion3(layer: Layer, key: LookupKey, outer: Search, asked: Strategy): Value | undefined {
    const search = outer.nested(true);
    search.isGlobalOnly ||= this.layers.environment?.config.version !== 5;
    const { legacyMerge } = layer.config;
    const strategy = search.isLegacyCall && asked === HASH && legacyMerge ? strategyOf(legacyMerge) : asked;
    const value = layer.find(key, search, strategy);
    if (value === undefined || !search.isLegacyCall) return value;
    if (strategy.name === 'hash' || strategy.name === 'deep') assertFixedType('value', 'Hash', value);
    if (key.segments.length > 0 && (strategy.name === 'hash' || strategy.name === 'unique')) {
      const type = strategy.name === 'hash' ? 'hash' : 'array';
      throw lookupError(
        `Resolution type :${type} is illegal when accessing values using dotted keys. Offending key was '${key.text}'`,
      );
    }
    return value;
  }

  /** A default hierarchy has `lookup_options` of its own, and takes no merge from the call. */
  private fromDefaultHierarchy(key: LookupKey, search: Search): Value | undefined {
    const layer = this.layers.module(key.moduleName);
    if (!layer?.config.defaultHierarchy) return undefined;
    let table = this.defaultOptions.get(layer);
    if (!table) {
      const found = search.guarded(OPTIONS_KEY.text, () => layer.findDefault(OPTIONS_KEY, quiet(search), HASH));
      table = new OptionsTable(checkedOptions(found, key.moduleName));
      this.defaultOptions.set(layer, table);
    }
    const strategy = strategyOf(table.optionsFor(key.root)?.get('merge'));
    return search.guarded(key.text, () => layer.findDefault(key, search, strategy));
  }

  private optionsTable(moduleName: string | undefined, search: Search): OptionsTable {
    let table = this.optionsByModule.get(moduleName);
    if (!table) {
      table = search.isGlobalOnly ? this.readGlobalOptions(quiet(search)) : this.readOptions(moduleName, quiet(search));
      this.optionsByModule.set(moduleName, table);
    }
    return table;
  }

  private readOptions(moduleName: string | undefined, search: Search): OptionsTable {
    if (!this.sharedOptions) {
      const global = this.readGlobalOptions(search).entries;
      const own = checkedOptions(fromLayer(this.layers.environment, OPTIONS_KEY, search, HASH));
      this.sharedOptions = new OptionsTable(global && own ? (HASH.combine(global, own) as Hash) : (global ?? own));
    }
    const found = fromLayer(this.layers.module(moduleName), OPTIONS_KEY, search, HASH);
    if (found === undefined) return this.sharedOptions;
    const own = checkedOptions(found, moduleName);
    const shared = this.sharedOptions.entries;
    // A module whose lookup_options is empty loses the environment's too, as it does in Puppet.
    return new OptionsTable(shared && own ? (HASH.combine(shared, own) as Hash) : own);
  }

  private readGlobalOptions(search: Search): OptionsTable {
    if (!this.globalOptions) {
      // A lookup that is needed to read them goes without.
      this.globalOptions = new OptionsTable(undefined);
      this.globalOptions = new OptionsTable(checkedOptions(this.fromGlobalLayer(OPTIONS_KEY, search, HASH)));
    }
    return this.globalOptions;
  }
}

function fromLayer(layer: Layer | null, key: LookupKey, search: Search, strategy: Strategy): Value | undefined {
  return layer ? search.guarded(key.text, () => layer.find(key, search, strategy)) : undefined;
}

/** A search for `lookup_options`, which sees no overrides and is left out of explanations. */
function quiet(search: Search): Search {
  const inner = new Search(search.session, search.scope, search);
  inner.explainer = undefined;
  inner.hasLegacyScope = search.hasLegacyScope;
  return inner;
}

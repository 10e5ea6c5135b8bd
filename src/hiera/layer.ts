import type { Hash, Value } from '../values/value.js';
import { DataSource, type Level } from './backends/source.js';
import { type HieraConfig, issueAt, type LevelConfig, literally } from './config/config.js';
import { UndefinedVariable } from './interpolation.js';
import type { LookupKey } from './key.js';
import { isUnchanged, LocationResolver, type Watch } from './locations.js';
import { FIRST, type Strategy } from './merge.js';
import { Search } from './search.js';

interface ResolvedLevel extends Level {
  readonly sources: readonly DataSource[];
}

interface Resolution {
  readonly levels: readonly ResolvedLevel[];
  readonly defaultLevels: readonly ResolvedLevel[];
  readonly watches: readonly Watch[];
}

/** The global, the environment's or one module's hierarchy, in one compile. */
export class Layer {
  private resolution: Resolution | undefined = undefined;

  constructor(
    private readonly label: string,
    readonly config: HieraConfig,
    /** The folder that a relative datadir starts from. */
    private readonly root: string,
    private readonly moduleName: string | undefined,
  ) {}

  find(key: LookupKey, search: Search, strategy: Strategy): Value | undefined {
    const { explainer } = search;
    if (!explainer) return this.findIn(this.resolved(search).levels, key, search, strategy);
    return explainer.step('layer', this.label, this.config.source.path, () =>
      this.findIn(this.resolved(search).levels, key, search, strategy),
    );
  }

  findDefault(key: LookupKey, search: Search, strategy: Strategy): Value | undefined {
    const run = (): Value | undefined => this.findIn(this.resolved(search).defaultLevels, key, search, strategy);
    const { explainer } = search;
    return explainer
      ? explainer.step('layer', `${this.label}, default hierarchy`, this.config.source.path, run)
      : run();
  }

  knownKeys(): string[] {
    const levels = [...(this.resolution?.levels ?? []), ...(this.resolution?.defaultLevels ?? [])];
    return levels.flatMap(({ sources }) => sources.flatMap((source) => source.knownKeys()));
  }

  private findIn(
    levels: readonly ResolvedLevel[],
    key: LookupKey,
    search: Search,
    strategy: Strategy,
  ): Value | undefined {
    const { explainer } = search;
    if (strategy === FIRST && !explainer && !search.extraLevels) {
      for (let i = 0; i < levels.length; i++) {
        const { sources } = levels[i];
        for (let j = 0; j < sources.length; j++) {
          const value = sources[j].find(key, search);
          if (value !== undefined) return value;
        }
      }
      return undefined;
    }
    const ask = (source: DataSource): Value | undefined => source.find(key, search);
    return strategy.over(levels, (level) => {
      const sources = search.extraLevels ? this.withExtraLevels(level, search) : level.sources;
      if (!explainer) return strategy.over(sources, ask);
      return explainer.step('level', level.spec.name, level.spec.backend, () => strategy.over(sources, ask));
    });
  }

  /** A hierarchy is resolved anew, and its backends forget all, whenever a variable that it used has changed. */
  private resolved(search: Search): Resolution {
    if (this.resolution) {
      if (this.resolution.watches.every((watch) => isUnchanged(watch, search))) return this.resolution;
      search.explainer?.note('The hierarchy is resolved again, since a variable in it has changed');
    }
    const resolver = this.resolver(search);
    const resolveAll = (specs: readonly LevelConfig[]): ResolvedLevel[] =>
      specs.map((spec) => this.resolveLevel(spec, resolver));
    try {
      const levels = resolveAll(this.config.hierarchy);
      const defaultLevels = resolveAll(this.config.defaultHierarchy ?? []);
      this.resolution = { levels, defaultLevels, watches: [...resolver.watches.values()] };
      return this.resolution;
    } catch (thrown) {
      if (!(thrown instanceof UndefinedVariable)) throw thrown;
      const usage = new RegExp(`%\\{['"]?${literally(thrown.variable)}['"]?}`);
      throw issueAt(this.config.source, usage, `Undefined variable '${thrown.variable}'`);
    }
  }

  /** A hierarchy sees the scope, but not the overrides and defaults of the call. */
  private resolver(search: Search): LocationResolver {
    const plain = new Search(search.session, search.scope, undefined);
    plain.hasLegacyScope = search.hasLegacyScope;
    return new LocationResolver(plain, this.config, this.root);
  }

  private resolveLevel(spec: LevelConfig, resolver: LocationResolver): ResolvedLevel {
    const locations = spec.backendKind === 'hiera3_backend' ? [] : (resolver.locationsOf(spec) ?? [undefined]);
    const options = spec.options.size > 0 ? (resolver.value(spec.options) as Hash) : spec.options;
    const sources: DataSource[] = [];
    const level = { config: this.config, spec, moduleName: this.moduleName, options, sources };
    for (const location of locations) sources.push(new DataSource(level, location));
    return level;
  }

  private withExtraLevels(level: ResolvedLevel, search: Search): readonly DataSource[] {
    if (this.config.version !== 3 || level.spec.backendKind === 'hiera3_backend') return level.sources;
    const locations = this.resolver(search).locationsOf(level.spec, search.extraLevels) ?? [];
    return [...locations.map((location) => new DataSource(level, location)), ...level.sources];
  }
}

// Finds the configuration of each layer, the first time that a compile needs it.

import { PupcError, unsupported } from '../base/errors.js';
import { dirname } from '../base/paths.js';
import { type HieraConfig, type LevelConfig, linesMatching, literally } from './config/config.js';
import { dataFunctionConfig, defaultConfig, parseHieraConfig } from './config/read.js';
import { assertFitsLayer } from './config/version5.js';
import { HieraIssue } from './errors.js';
import { type LookupSetup, workingDirectoryOf } from './host.js';
import { Layer } from './layer.js';

export type LayerKind = 'global' | 'environment' | 'module';

export class Layers {
  /** Null for a layer that does not exist. */
  private globalLayer: Layer | null | undefined = undefined;
  private environmentLayer: Layer | null | undefined = undefined;
  private readonly moduleLayers = new Map<string, Layer | null>();

  constructor(private readonly setup: LookupSetup) {}

  get global(): Layer | null {
    if (this.globalLayer === undefined) this.globalLayer = this.loadGlobal();
    return this.globalLayer;
  }

  get environment(): Layer | null {
    if (this.environmentLayer === undefined) this.environmentLayer = this.loadEnvironment();
    return this.environmentLayer;
  }

  module(name: string | undefined): Layer | null {
    if (name === undefined) return null;
    let layer = this.moduleLayers.get(name);
    if (layer === undefined) {
      layer = this.loadModule(name);
      this.moduleLayers.set(name, layer);
    }
    return layer;
  }

  /** The keys of the data that this compile has read. */
  knownKeys(): string[] {
    const layers = [this.globalLayer, this.environmentLayer, ...this.moduleLayers.values()];
    return layers.flatMap((layer) => layer?.knownKeys() ?? []);
  }

  private loadGlobal(): Layer | null {
    const path = this.setup.settings.hieraConfig;
    if (path === undefined) return null;
    const config = this.readConfig(path, 'global') ?? defaultConfig();
    if (config.source.path === '') this.setup.host.noteGuess(path, `The Hiera configuration ${path} does not exist`);
    for (const level of config.hierarchy)
      if (level.backendKind === 'hiera3_backend') this.checkOldBackend(level, config);
    return new Layer(
      'Global layer',
      config,
      config.version === 3 ? workingDirectoryOf(this.setup) : dirname(path),
      undefined,
    );
  }

  /** Puppet passes over a Hiera 3 backend that is not installed. One that is installed, pupc cannot run. */
  private checkOldBackend({ backend }: LevelConfig, { source }: HieraConfig): void {
    const file = `lib/hiera/backend/${backend.toLowerCase()}_backend.rb`;
    const [line = 1] = linesMatching(source, new RegExp(`\\W${literally(backend)}(?:\\W|$)`));
    const span = source.lineSpan(line);
    if (backend === 'eyaml' || this.setup.environment.modules.some((module) => module.find(file))) {
      const hint = 'Use a data_hash, lookup_key or data_dig function, such as eyaml_lookup_key.';
      throw unsupported(`pupc cannot run the Hiera 3 backend '${backend}'`, { span, hint });
    }
    this.setup.host.noteGuess(file, `No module has the Hiera 3 backend '${backend}', so it gives no data`, span);
  }

  private loadEnvironment(): Layer | null {
    const { directory, conf, name } = this.setup.environment;
    if (directory === undefined) return null;
    const provider = conf.get('environment_data_provider');
    const config = this.chooseConfig(this.readConfig(`${directory}/hiera.yaml`, 'environment'), provider, {
      setting: `environment_data_provider='${provider}' in environment.conf`,
      dataFunction: 'environment::data',
      unknown: `Environment '${name}', cannot find environment_data_provider '${provider}'`,
    });
    return config ? new Layer('Environment layer', config, directory, undefined) : null;
  }

  private loadModule(name: string): Layer | null {
    const { environment, surroundings } = this.setup;
    const module = environment.module(name);
    const path = module && (surroundings ? surroundings.hieraConfigOf(module) : `${module.directory}/hiera.yaml`);
    if (!module || !path) return null;
    const provider = module.metadata?.get('data_provider') ?? undefined;
    const config = this.chooseConfig(this.readConfig(path, 'module'), provider?.toString(), {
      setting: `"data_provider": "${provider}" in metadata.json`,
      dataFunction: `${name}::data`,
      unknown: `Environment '${environment.name}', cannot find module_data_provider '${provider}'`,
    });
    return config ? new Layer(`Module '${name}'`, config, dirname(path), name) : null;
  }

  /** Before version 5, a setting said where a layer's data came from. */
  private chooseConfig(
    file: HieraConfig | undefined,
    provider: string | undefined,
    names: { readonly setting: string; readonly dataFunction: string; readonly unknown: string },
  ): HieraConfig | undefined {
    if (provider === undefined) return file;
    const advice = file ? '' : " A 'hiera.yaml' file should be used instead";
    this.deprecation(names.dataFunction, `Defining ${names.setting} is deprecated.${advice}`);
    if (file?.version === 5) return file;
    if (provider === 'none') return undefined;
    if (provider === 'hiera') return file ?? defaultConfig();
    if (provider === 'function') return dataFunctionConfig(names.dataFunction);
    throw new PupcError(names.unknown, { kind: 'data', rubyClass: 'Puppet::Error' });
  }

  private readConfig(path: string, kind: LayerKind): HieraConfig | undefined {
    const { host, settings } = this.setup;
    const config = host.files.parsed(parseHieraConfig, path);
    if (!config) return undefined;
    if (config.warning) host.log('warning', config.warning);
    if (config.version < 5) {
      const advice = 'It should be converted to version 5';
      this.deprecation('hiera.yaml', `${path}: Use of 'hiera.yaml' version ${config.version} is deprecated. ${advice}`);
    }
    if (config.version === 3 && kind !== 'global' && settings.strict !== 'error') {
      const root = kind === 'module' ? 'module root' : 'the environment root';
      this.setup.warnOnce(path, `hiera.yaml version 3 found at ${root} was ignored`, config.source.lineSpan(1));
      return undefined;
    }
    assertUsableIn(kind, config);
    return config;
  }

  private deprecation(key: string, message: string): void {
    if (this.setup.settings.strict !== 'off') this.setup.warnOnce(`deprecated ${key}`, message);
  }
}

export function assertUsableIn(kind: LayerKind, config: HieraConfig): void {
  if (config.version === 5) assertFitsLayer(config, kind);
  else if (config.version === 4 && kind === 'global') {
    throw new HieraIssue('hiera.yaml version 4 cannot be used in the global layer', config.source);
  } else if (config.version === 3 && kind !== 'global') {
    const layer = kind === 'module' ? 'a module' : 'an environment';
    throw new HieraIssue(`hiera.yaml version 3 cannot be used in ${layer}`, config.source);
  }
}

// What the name of a type or function means. Plugins are loaded to learn that, in a Ruby that sees no node.
import { quietly } from '../../base/errors.js';
import { sealedHost } from '../../base/sealed-host.js';
import { entryOf } from '../../base/tables.js';
import type { PuppetFunction } from '../../calls/context.js';
import { type FunctionFile, NameRules, nearestFunction } from '../../environment/name-rules.js';
import { findBuiltin } from '../../functions/index.js';
import { findStdlibFunction, stdlibResourceSchema } from '../../functions/stdlib/index.js';
import { loadDataType } from '../../plugins/data-types.js';
import { loadLegacyFunction } from '../../plugins/functions/legacy.js';
import { loadModernFunction } from '../../plugins/functions/modern.js';
import { listedValuesOf, type ValueCheck } from '../../plugins/resource-types/listed-values.js';
import { readSchema } from '../../plugins/resource-types/schema.js';
import type { Runtime } from '../../plugins/runtime.js';
import { startRuntime } from '../../plugins/start.js';
import { findCoreSchema, isBundledType } from '../../resources/core-schemas.js';
import { parseGeneratedType } from '../../resources/generated-types.js';
import type { ResourceSchema } from '../../resources/schema.js';
import type { DefineDefinition, FunctionDefinition } from '../../syntax/index.js';
import { plainName } from '../../syntax/names.js';
import { defineType, ResourceType, type TypeResolver } from '../../types/index.js';
import { capitalizeName } from '../../values/reference.js';
import type { Type } from '../../values/rich.js';
import type { Summary } from '../summary/summary.js';
import type { Defined, Definitions } from './definitions.js';
import type { Layout } from './layout.js';
import type { IndexSetup } from './setup.js';

/** A function that exists. With neither `native` nor `defined` it is a stub, or its file does not load. */
export interface FoundFunction {
  readonly name: string;
  /** A built-in, or a function in Ruby. It is not to be called. */
  readonly native?: PuppetFunction | undefined;
  readonly defined?: Defined<FunctionDefinition> | undefined;
  readonly file?: FunctionFile | undefined;
}

/** A resource type that exists. With neither `schema` nor `defined`, its file does not load. */
export interface FoundResourceType {
  readonly schema?: ResourceSchema | undefined;
  /** For a type in Ruby, by attribute. */
  readonly listedValues?: ReadonlyMap<string, ValueCheck>;
  readonly defined?: Defined<DefineDefinition> | undefined;
}

type Outcome<T> = { readonly value: T } | { readonly thrown: unknown };

export class Loader implements TypeResolver {
  readonly names: NameRules;
  private shared: Runtime | undefined = undefined;
  private readonly plugins = new Map<string, Outcome<unknown>>();
  private readonly functionFiles = new Map<string, readonly FunctionFile[]>();
  private readonly types = new Map<string, Type | null>();

  constructor(
    private readonly layout: Layout,
    private readonly definitions: Definitions,
    private readonly setup: IndexSetup,
  ) {
    this.names = new NameRules(layout.environment);
  }

  resolveType(written: string): Type | undefined {
    const name = plainName(written);
    return entryOf(this.types, name, () => this.typeNamed(name) ?? null) ?? undefined;
  }

  /** A loose file sees its own aliases and defines too. */
  typesFor(summary: Summary): TypeResolver {
    if (summary.file.place !== 'loose') return this;
    const own = new Map<string, Type | null>();
    const resolver: TypeResolver = {
      resolveType: (written) =>
        entryOf(own, plainName(written), () => this.typeNamed(plainName(written), summary, resolver) ?? null) ??
        undefined,
    };
    return resolver;
  }

  findResourceType(name: string, from?: Summary): FoundResourceType | undefined {
    if (!name.includes(':')) {
      const core = findCoreSchema(name);
      if (core && !isBundledType(name)) return { schema: core };
      const generated = quietly(() => this.names.generatedTypeFile(name));
      if (generated)
        return { schema: quietly(() => this.layout.environment.files.parsed(parseGeneratedType, generated.path)) };
      const file = quietly(() => this.names.resourceTypeFile(name));
      const loaded = file && quietly(() => this.loadResourceType(name, file.path));
      if (file && (!loaded || loaded.schema)) return loaded ?? {};
      const schema = core ?? (this.layout.hasBuiltinStdlib ? stdlibResourceSchema(name) : undefined);
      if (schema) return { schema };
    }
    const defined = this.definitions.find('defineDefinition', name, from);
    return defined && { defined };
  }

  findFunction(name: string, from?: Summary): FoundFunction | undefined {
    if (this.setup.stubs.has(name)) return { name };
    const defined = this.definitions.find('functionDefinition', name, from);
    const builtin = findBuiltin(name);
    if (builtin && (!defined || defined.summary.file.place === 'functions')) return { name, native: builtin };
    const files = entryOf(this.functionFiles, name, () => quietly(() => this.names.functionFiles(name)) ?? []);
    const file = files.length > 1 ? nearestFunction(files, from?.file.module) : files[0];
    if (file && file.api !== 'puppet') return { name, file, native: quietly(() => this.loadFunction(name, file)) };
    if (file || defined) return { name, file, defined };
    if (quietly(() => this.names.strayFunctionFile(name))) return { name };
    const native = this.layout.hasBuiltinStdlib ? findStdlibFunction(name) : undefined;
    return native && { name, native };
  }

  /** These three throw what stops the file from loading. */
  loadFunction(name: string, { path, api }: Pick<FunctionFile, 'path' | 'api'>): PuppetFunction {
    const load = api === 'modern' ? loadModernFunction : loadLegacyFunction;
    return this.once(path, () => this.inRuby((runtime) => load(runtime, name, path)));
  }

  loadResourceType(name: string, path: string): FoundResourceType {
    return this.once(path, () => {
      const runtime = this.startRuby();
      const schema = readSchema(runtime, name, path);
      return { schema, listedValues: runtime.enter(undefined, () => listedValuesOf(runtime, name)) };
    });
  }

  loadDataType(name: string, path: string): Type {
    return this.once(path, () => this.inRuby((runtime) => loadDataType(runtime, name, path)));
  }

  /** An interpreter that nothing else uses. */
  startRuby(): Runtime {
    const { environment } = this.layout;
    const { files } = environment;
    const host = sealedHost({ files, limits: files.limits });
    return startRuntime({ host, environment, settings: this.setup.settings, typeNames: this });
  }

  private inRuby<T>(load: (runtime: Runtime) => T): T {
    this.shared ??= this.startRuby();
    const runtime = this.shared;
    return runtime.enter(undefined, () => load(runtime));
  }

  private once<T>(path: string, load: () => T): T {
    const outcome = entryOf(this.plugins, path, () => {
      try {
        return { value: load() };
      } catch (thrown) {
        return { thrown };
      }
    });
    if ('thrown' in outcome) throw outcome.thrown;
    return outcome.value as T;
  }

  private typeNamed(name: string, from?: Summary, resolver: TypeResolver = this): Type | undefined {
    if (this.findResourceType(name, from)) return new ResourceType(capitalizeName(name));
    const alias = this.definitions.find('typeAlias', name, from);
    if (alias) return defineType(alias.node, resolver);
    const file = this.names.dataTypeFile(name);
    return file && this.loadDataType(name, file.path);
  }
}

// Puppet's Ruby API: functions, resource types and ERB templates.

import { BoundedCache } from '../base/bounded-cache.js';
import type { Remembered } from '../base/file-store.js';
import { sealedHost } from '../base/sealed-host.js';
import { Source } from '../base/source.js';
import type { CallContext, PuppetFunction } from '../calls/context.js';
import type { ResourceSchema } from '../resources/schema.js';
import { diskOf } from '../ruby/core/io/disk.js';
import { unicodeText } from '../ruby/core/string/transcoding.js';
import { forgetCaches, loadFile, parseTemplate, RString, type Template } from '../ruby/index.js';
import { Purity } from '../ruby/runtime/purity.js';
import type { EncodedText } from '../text/encodings.js';
import type { Type } from '../values/rich.js';
import type { Text } from '../values/strings.js';
import { loadDataType } from './data-types.js';
import { describeLegacyFunction, loadLegacyFunction } from './functions/legacy.js';
import { loadModernFunction } from './functions/modern.js';
import { registeredFunction } from './functions/registered.js';
import { PURE_METHODS, withPatches } from './purity.js';
import { readSchema } from './resource-types/schema.js';
import { typeNamed } from './resource-types/type.js';
import type { Runtime } from './runtime.js';
import { startRuntime } from './start.js';
import type { Surroundings } from './surroundings.js';
import { render } from './templates.js';

/** `modern` is lib/puppet/functions, and `legacy` is lib/puppet/parser/functions. */
export type FunctionApi = 'modern' | 'legacy';

/** Some inline templates hold a node's own values, and would pile up without a bound. */
const MOST_INLINE_TEMPLATES = 2000;

/** What one environment's compiles share. */
export class PluginCache {
  readonly schemas = new Map<string, Remembered<ResourceSchema | undefined>>();
  private readonly inlineTemplates = new BoundedCache<string, Template>(MOST_INLINE_TEMPLATES);

  inlineTemplate(text: string): Template {
    return this.inlineTemplates.get(text) ?? this.inlineTemplates.set(text, parseTemplate(new Source('', text)));
  }
}

/** One compile's Ruby: that of its surroundings, or else one that starts when first needed. */
export class Plugins {
  private started: Runtime | undefined = undefined;
  private readonly awaitedTypes: string[] = [];

  constructor(
    private readonly cache: PluginCache,
    /** The top scope, outside any call. */
    private readonly topContext: () => CallContext,
    private readonly surroundings?: Surroundings,
  ) {}

  /** `path` is a file that exists. Load a function once a compile, and keep the result. */
  loadFunction(name: string, path: string, api: FunctionApi): PuppetFunction {
    const load = api === 'modern' ? loadModernFunction : loadLegacyFunction;
    return this.loading((runtime) => load(runtime, name, path));
  }

  /** A function that Ruby has made in passing, or that a file outside any module makes, for when no module has the name. */
  registeredFunction(name: string, strayPath?: string): PuppetFunction | undefined {
    if (strayPath) this.loading((runtime) => registeredFunction(runtime, name) ?? loadFile(runtime, strayPath));
    return this.started || this.surroundings ? registeredFunction(this.runtime, name) : undefined;
  }

  /**
   * `path` is lib/puppet/type/NAME.rb. Undefined where the file defines no such type.
   * Each type is read in a Ruby of its own, so that no compile depends on whether the schema was cached.
   */
  loadResourceType(name: string, path: string): ResourceSchema | undefined {
    const { host, environment, settings } = this.topContext().compile;
    const { files, limits } = host;
    return files.remember(this.cache.schemas, path, () =>
      readSchema(startRuntime({ host: sealedHost({ files, limits }), environment, settings }), name, path),
    );
  }

  /** Runs a type's file in the compile's own Ruby too, now or when that starts. */
  adoptResourceType(name: string): void {
    if (this.started) this.loading((runtime) => typeNamed(runtime, name));
    else this.awaitedTypes.push(name);
  }

  /** `path` is lib/puppet/datatypes/NAME.rb. */
  loadDataType(name: string, path: string): Type {
    return this.loading((runtime) => loadDataType(runtime, name, path));
  }

  /** `path` is a file that exists. An error has the place in the template. */
  renderErbFile(path: string, context: CallContext): Text {
    const template = context.compile.host.files.parsed(parseTemplate, path) as Template;
    return render(this.runtime, template, context, path);
  }

  renderErbText(text: string, context: CallContext): Text {
    return render(this.runtime, this.cache.inlineTemplate(text), context, undefined);
  }

  /** For a string in an encoding that only Ruby knows. */
  decode({ text, encoding }: EncodedText): string {
    return this.loading((runtime) => unicodeText(runtime, new RString(text, encoding)));
  }

  /** How this compile's Ruby differs from a new one, to a template. Undefined where that cannot be said. */
  get patches(): string | undefined {
    const { runtime } = this;
    return withPatches(runtime, runtime.purity?.helpers.identity);
  }

  /** How many methods Ruby code has called. */
  get calls(): number {
    return this.started?.calls ?? 0;
  }

  /** False once Ruby code has replaced the method. */
  isNative(className: string, method: string): boolean {
    const found = this.runtime.classNamed(className).findMethod(method);
    return found?.name === method && found.body.span === undefined;
  }

  describeLegacyFunction(name: string): string | undefined {
    return this.loading((runtime) => describeLegacyFunction(runtime, name));
  }

  describeConstant(name: string): string | undefined {
    return this.runtime.purity?.constants.describe(name);
  }

  /** Asks as Ruby's `File.exist?` does. */
  isMissing(path: string): boolean {
    return diskOf(this.runtime).kind(path) === undefined;
  }

  /** Compiled Ruby outlives the compile, and would keep it alive through its caches. */
  end(): void {
    if (this.started) forgetCaches();
  }

  private loading<T>(load: (runtime: Runtime) => T): T {
    const { runtime } = this;
    return runtime.enter(this.topContext(), () => load(runtime));
  }

  get runtime(): Runtime {
    if (!this.started) {
      const top = this.topContext();
      const runtime = this.surroundings?.rubyFor(top.compile) ?? startRuntime(top.compile, top.compile.identities);
      const { reuse } = top.compile;
      if (reuse) {
        runtime.purity = new Purity(runtime, reuse, PURE_METHODS, runtime.bridge.strings);
        runtime.forgetMethods();
      }
      runtime.enter(top, () => runtime.bridge.freezeFacts(top.scope));
      this.started = runtime;
      for (const name of this.awaitedTypes) this.adoptResourceType(name);
    }
    return this.started;
  }
}

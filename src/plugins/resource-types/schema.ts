import { isRescuable, PupcError } from '../../base/errors.js';
import type { ResourceSchema, TitlePattern } from '../../resources/schema.js';
import {
  asArray,
  type RModule,
  RProc,
  RRegexp,
  type RValue,
  splat,
  strOrNil,
  symbol,
  toS,
  truthy,
} from '../../ruby/index.js';
import { requiredNames } from '../../ruby/runtime/real-ruby.js';
import type { Value } from '../../values/value.js';
import type { Runtime } from '../runtime.js';
import { providerNames } from '../validation/providers.js';
import { providerNamed, type TypeModel, typeNamed } from './type.js';

/** An entry of `title_patterns`: a regexp, then for each group a parameter and perhaps a proc that converts it. */
function titlePattern(runtime: Runtime, entry: RValue): TitlePattern {
  const [regexp, groups] = asArray(runtime, entry).items;
  if (!(regexp instanceof RRegexp)) throw runtime.unsupported('title patterns that are not regexps');
  const targets = asArray(runtime, groups).items.map((group) => {
    const [name, convert] = splat(runtime, group);
    return { name: toS(runtime, name), convert: convert instanceof RProc ? convert : undefined };
  });
  const converted = (convert: RProc, text: string | undefined): Value =>
    runtime.enter(undefined, () => runtime.bridge.toPuppet(convert.call1(strOrNil(text))));
  return {
    parse(title) {
      const found = regexp.regex.match(title)?.groups;
      return (
        found &&
        new Map(
          targets.map(({ name, convert }, i) => [
            name,
            convert ? converted(convert, found[i + 1]) : (found[i + 1] ?? null),
          ]),
        )
      );
    },
  };
}

/** Puppet asks for the patterns only when it parses a title, so a fault in them waits until then. */
function titlePatterns(runtime: Runtime, { klass }: TypeModel, keys: readonly string[]): TitlePattern[] | undefined {
  const owner = runtime.singletonClass(klass).findMethod('title_patterns')?.owner;
  if (keys.length === 1 && owner === runtime.singletonClass(runtime.classNamed('Puppet::Type'))) return undefined;
  try {
    return runtime.enter(undefined, () => {
      const patterns = runtime.send(klass, 'title_patterns');
      return patterns === null
        ? undefined
        : asArray(runtime, patterns).items.map((entry) => titlePattern(runtime, entry));
    });
  } catch (error) {
    if (!isRescuable(error)) throw error;
    const parse = (): never => {
      throw new PupcError(error.message, { rubyClass: error.rubyClass });
    };
    return [{ parse }];
  }
}

export function schemaOf(runtime: Runtime, model: TypeModel): ResourceSchema {
  const { name, klass, parameters, properties } = model;
  const keyAttributes = asArray(runtime, runtime.send(klass, 'key_attributes')).items.map((key) => toS(runtime, key));
  const accepts = (parameter: string): boolean =>
    runtime.enter(undefined, () => truthy(runtime.send(klass, 'valid_parameter?', [symbol(parameter)])));
  const hasOwnRule = !runtime.isNative(klass, 'valid_parameter?') || !runtime.isNative(klass, 'validattr?');
  return {
    name,
    attributes: new Set([...properties.keys(), ...parameters.keys()]),
    keyAttributes,
    titlePatterns: titlePatterns(runtime, model, keyAttributes),
    isomorphic: truthy(runtime.send(klass, 'isomorphic?')),
    accepts: hasOwnRule ? accepts : undefined,
  };
}

/** True where code has left anything that a template or function could see, beside the type and its providers. */
function hasChangedRuby(runtime: Runtime): boolean {
  const { builtins, globals } = runtime;
  const isOwn = (module: RModule): boolean => !builtins.isNative(module);
  const isChanged = (module: RModule | undefined): boolean =>
    module !== undefined &&
    (module.isReopened ||
      [...module.includes, ...module.prepends].some(isOwn) ||
      [...(module.constants?.keys() ?? [])].some((name) => !builtins.constantMaker(module, name)));
  return (
    [...globals.keys()].some((name) => !/^\$LOAD(_PATH|ED_FEATURES)$/.test(name)) ||
    runtime.state(requiredNames).size > 0 ||
    builtins
      .modules()
      .some(
        (module) =>
          module.name !== 'Puppet::Type' && (isChanged(module) || isChanged(module.klass?.attached && module.klass)),
      )
  );
}

/**
 * Puppet loads every provider with its type. Most of one is for the agent, so only two faults count here: Ruby that
 * does not parse, and a `require` of what is not there.
 */
function assertLoads(runtime: Runtime, model: TypeModel, provider: string): void {
  try {
    runtime.enter(undefined, () => providerNamed(runtime, model, provider));
  } catch (error) {
    if (!(error instanceof PupcError) || error.kind === 'limit' || error.kind === 'internal') throw error;
    if (error.isFatal || !/^(SyntaxError|LoadError)$/.test(error.rubyClass)) return;
    const notes = [...(error.span ? [{ message: 'The provider fails here', span: error.span }] : []), ...error.notes];
    const hint =
      error.rubyClass === 'LoadError'
        ? "If the server has it as a gem, put an empty file of that name in a module's lib."
        : undefined;
    throw new PupcError(`Could not autoload puppet/provider/${model.name}/${provider}: ${error.message}`, {
      notes,
      hint,
    });
  }
}

/** Runs a type's file. Undefined where it defines no type of that name. */
export function readSchema(runtime: Runtime, name: string, path: string): ResourceSchema | undefined {
  try {
    const model = runtime.enter(undefined, () => typeNamed(runtime, name, path));
    if (!model) return undefined;
    const schema = {
      ...runtime.enter(undefined, () => schemaOf(runtime, model)),
      changesRuby: hasChangedRuby(runtime),
    };
    for (const provider of providerNames(runtime, model)) assertLoads(runtime, model, provider);
    return schema;
  } catch (error) {
    if (!isRescuable(error)) throw error;
    const { hint, notes } = error;
    throw new PupcError(`Could not autoload puppet/type/${name}: ${error.message}`, {
      rubyClass: 'Puppet::Error',
      hint,
      notes,
    });
  }
}

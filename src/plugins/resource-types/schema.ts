import { isRescuable, PupcError } from '../../base/errors.js';
import type { ResourceSchema, TitlePattern } from '../../resources/schema.js';
import { asArray, RProc, RRegexp, type RValue, splat, strOrNil, symbol, toS, truthy } from '../../ruby/index.js';
import type { Value } from '../../values/value.js';
import type { Runtime } from '../runtime.js';
import { type TypeModel, typeNamed } from './type.js';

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

/** Runs a type's file. Undefined where it defines no type of that name. */
export function readSchema(runtime: Runtime, name: string, path: string): ResourceSchema | undefined {
  try {
    return runtime.enter(undefined, () => {
      const model = typeNamed(runtime, name, path);
      return model && schemaOf(runtime, model);
    });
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

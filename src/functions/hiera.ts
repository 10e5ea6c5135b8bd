import { argumentError, PupcError } from '../base/errors.js';
import type { CallContext } from '../calls/context.js';
import { type Builtin, blockOverload, builtin, overload } from '../calls/declare.js';
import {
  DATA_FUNCTIONS,
  eyamlLookupKey,
  type LookupContext,
  type LookupRequest,
  lookupError,
  NEEDS_PATH,
  readDataFile,
} from '../hiera/index.js';
import { assertInstance } from '../types/index.js';
import { rubyToS } from '../values/printing.js';
import type { Callable, Type } from '../values/rich.js';
import { isText, type Text, unboxed } from '../values/strings.js';
import { flatten, type Hash, type Value } from '../values/value.js';

type Names = Text | Text[];

interface Question extends LookupRequest {
  readonly type?: Type | null | undefined;
  readonly fallback?: Value | undefined;
  readonly block?: Callable | undefined;
}

function lookup(context: CallContext, names: Names, question: Question): Value {
  const { lookups } = context.compile;
  const { type, overrides, defaults, fallback, block } = question;
  const keys = isText(names) ? [unboxed(names)] : names.map(String);
  const checked = (subject: string, value: Value): Value => {
    if (type) assertInstance(subject, type, value);
    return value;
  };
  for (const key of keys) {
    const override = overrides?.get(key);
    if (override !== undefined) return checked(`Value found for key '${key}' in override hash`, override);
    const value = lookups.find(key, context.hieraHost, question);
    if (value === undefined) continue;
    try {
      return checked('Found value', value);
    } catch (thrown) {
      const span = thrown instanceof PupcError && lookups.originOf(key, context.hieraHost, question);
      if (span) thrown.notes.push({ message: `'${key}' is set here`, span });
      throw thrown;
    }
  }
  for (const key of keys) {
    const value = defaults?.get(key);
    if (value !== undefined) return checked(`Value found for key '${key}' in default values hash`, value);
  }
  if (block) return checked('Value returned from default block', block.call([names]));
  if (fallback !== undefined) return checked('Default value', fallback);
  const quoted = keys.map((key) => `'${key}'`).join(', ');
  throw lookupError(
    `Function lookup() did not find a value for ${keys.length === 1 ? `the name ${quoted}` : `any of the names [${quoted}]`}`,
    { hint: keys.length > 0 ? lookups.hintForMissing(keys[0]) : undefined },
  );
}

function questionOf(options: Hash, block: Callable | undefined): Question {
  return {
    type: options.get('value_type') as Type | null | undefined,
    merge: options.get('merge'),
    fallback: options.get('default_value'),
    overrides: (options.get('override') ?? undefined) as Hash | undefined,
    defaults: (options.get('default_values_hash') ?? undefined) as Hash | undefined,
    block,
  };
}

const OPTIONS = `value_type => Optional[ValueType], default_value => Optional[DefaultValueType],
  override => Optional[Hash[String, Any]], default_values_hash => Optional[Hash[String, Any]],
  merge => Optional[MergeType]`;

const LOOKUP: Builtin = {
  ...builtin(
    'lookup',
    "Hiera's value for a key, or for the first of several that has one.",
    overload<[Names, Type?, Value?]>(
      'NameType $name, ValueType $value_type?, MergeType $merge?',
      ([names, type, merge], context) => lookup(context, names, { type, merge }),
    ),
    overload<[Names, Type | null, Value, Value]>(
      'NameType $name, Optional[ValueType] $value_type, Optional[MergeType] $merge, DefaultValueType $default_value',
      ([names, type, merge, fallback], context) => lookup(context, names, { type, merge, fallback }),
    ),
    blockOverload<[Names, Type?, Value?]>(
      'NameType $name, ValueType $value_type?, MergeType $merge?, BlockType &$block',
      ([names, type, merge], context, block) => lookup(context, names, { type, merge, block }),
    ),
    overload<[Hash]>('OptionsWithName $options_hash, BlockType &$block?', ([options], context, block) =>
      lookup(context, options.get('name') as Names, questionOf(options, block)),
    ),
    overload<[Names, Hash]>(
      'Variant[String, Array[String]] $name, OptionsWithoutName $options_hash, BlockType &$block?',
      ([names, options], context, block) => lookup(context, names, questionOf(options, block)),
    ),
  ),
  localTypes: {
    NameType: 'Variant[String, Array[String]]',
    ValueType: 'Type',
    DefaultValueType: 'Any',
    MergeType: 'Variant[String[1], Hash[String, Scalar]]',
    BlockType: 'Callable[NameType]',
    OptionsWithName: `Struct[{name => NameType, ${OPTIONS}}]`,
    OptionsWithoutName: `Struct[{${OPTIONS}}]`,
  },
};

type Finish = (value: Value, key: string, context: CallContext) => Value;

function legacyLookup(name: string, summary: string, merge: string, finish: Finish = (value) => value): Builtin {
  const run = (context: CallContext, key: Text, levels: Value | undefined, rest: Question): Value => {
    const { compile } = context;
    if (compile.settings.strict !== 'off') {
      const advice = 'See https://puppet.com/docs/puppet/8.10/deprecated_language.html';
      const message = `The function '${name}' is deprecated in favor of using 'lookup'. ${advice}`;
      compile.warnOnce(`deprecated ${name}`, message, context.span);
    }
    const legacyLevels = levels === undefined || levels === null ? [] : flatten([levels]).map(rubyToS);
    return finish(lookup(context, key, { ...rest, merge, legacyLevels }), unboxed(key), context);
  };
  return builtin(
    name,
    summary,
    overload('Tuple[String, Any, Any, 1, 3] $args', () => {
      throw new PupcError("undefined method `hiera' for an array of arguments", {
        rubyClass: 'NoMethodError',
        hint: `Puppet 8 cannot take the arguments of ${name}() as one array. Pass them one by one.`,
      });
    }),
    overload<[Text]>('String $key', ([key], context) => run(context, key, undefined, {})),
    overload<[Text, Value, Value?]>('String $key, Any $default, Any $override?', ([key, fallback, levels], context) =>
      run(context, key, levels, { fallback }),
    ),
    blockOverload<[Text]>('String $key, Callable[1,1] &$default_block', ([key], context, block) =>
      run(context, key, undefined, { block }),
    ),
    blockOverload<[Text, Value]>(
      'String $key, Any $override, Callable[1,1] &$default_block',
      ([key, levels], context, block) => run(context, key, levels, { block }),
    ),
  );
}

function includeClasses(classes: Value, key: string, context: CallContext): Value {
  if (classes === null) throw new PupcError(`Could not find data item ${key}`);
  const isEmpty = unboxed(classes) === '' || (Array.isArray(classes) && classes.length === 0);
  return isEmpty ? null : context.call('include', [classes]);
}

const DATA_BACKENDS = Array.from(DATA_FUNCTIONS, ([name, format]) =>
  builtin(
    name,
    `The Hiera backend that reads a ${format.toUpperCase()} file.`,
    overload<[Hash]>('Hash $options, Puppet::LookupContext $context', ([options], context) => {
      const path = unboxed(options.get('path'));
      if (options.size === 1 && path && typeof path === 'string') {
        const { identities, lookups } = context.compile;
        return identities.borrow(readDataFile(lookups.setup, format, path));
      }
      throw argumentError(`'${name}' ${NEEDS_PATH} when using this data_hash function`);
    }),
  ),
);

export const HIERA_FUNCTIONS: Builtin[] = [
  LOOKUP,
  legacyLookup('hiera', 'The first value that Hiera has for a key. Deprecated.', 'first'),
  legacyLookup('hiera_array', 'The values of all levels for a key, as one array. Deprecated.', 'unique'),
  legacyLookup('hiera_hash', 'The hashes of all levels for a key, merged. Deprecated.', 'hash'),
  legacyLookup('hiera_include', 'Includes the classes that all levels list under a key.', 'unique', includeClasses),
  ...DATA_BACKENDS,
  builtin(
    'eyaml_lookup_key',
    'The Hiera backend that reads a YAML file with encrypted values.',
    overload<[Text, Hash, LookupContext]>(
      'String[1] $key, Hash[String[1], Any] $options, Puppet::LookupContext $context',
      ([key, options, backend], context) => {
        const value = eyamlLookupKey(context.compile.lookups.setup, unboxed(key), options, backend);
        return value === undefined ? backend.notFound() : value;
      },
    ),
  ),
];

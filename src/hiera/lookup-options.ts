import { isRescuable } from '../base/errors.js';
import { compileRegex, type RubyRegex } from '../text/regex.js';
import { parseType, type TypeContext } from '../types/index.js';
import { isText, unboxed } from '../values/strings.js';
import { Hash, type Value } from '../values/value.js';
import { dataArgumentError, lookupError } from './errors.js';

/** The value of `lookup_options`, ready to be asked for one key after another. */
export class OptionsTable {
  private readonly patterns: (readonly [RubyRegex, Value])[] = [];

  constructor(readonly entries: Hash | undefined) {
    for (const [key, options] of entries ?? []) {
      if (typeof key !== 'string') throw dataArgumentError(`A key of lookup_options must be a string, got ${key}`);
      if (key.startsWith('^')) this.patterns.push([compileRegex(key), options]);
    }
  }

  /** The key's own entry, or else that of the first pattern that matches. */
  optionsFor(key: string): Hash | undefined {
    if (!this.entries) return undefined;
    const options = this.entries.get(key) ?? this.patterns.find(([pattern]) => pattern.test(key))?.[1];
    return options instanceof Hash ? options : undefined;
  }
}

export function checkedOptions(options: Value | undefined, moduleName?: string): Hash | undefined {
  if (options === undefined || options === null) return undefined;
  if (!(options instanceof Hash)) throw lookupError('value of lookup_options must be a hash');
  if (moduleName === undefined) return options;
  for (const key of Array.from(options.keys(), String)) {
    const isPattern = key.startsWith('^');
    if (key.startsWith(`${moduleName}::`, isPattern ? 1 : 0)) continue;
    const rule = isPattern ? 'patterns must match a key starting with' : 'keys must start with';
    throw lookupError(`all lookup_options ${rule} module name '${moduleName}'`, { hint: `The entry is '${key}'.` });
  }
  return options;
}

/** `conversion` is a type, or a type followed by more arguments for `new`. */
export function convert(key: string, value: Value, conversion: Value, types: TypeContext): Value {
  const [written = null, ...rest] = Array.isArray(conversion) ? conversion : [conversion];
  const type = rewording(
    () => (isText(written) ? parseType(unboxed(written), types) : written),
    `Invalid data type in lookup_options for key '${key}' could not parse '${written}', error: '`,
  );
  return rewording(
    () => types.call('new', [type, value, ...rest]),
    `The convert_to lookup_option for key '${key}' raised error: `,
  );
}

function rewording(run: () => Value, preface: string): Value {
  try {
    return run();
  } catch (thrown) {
    throw isRescuable(thrown) ? lookupError(preface + thrown.message) : thrown;
  }
}

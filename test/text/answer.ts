// Our side of scripts/record/text-oracle.rb.
import { PupcError } from '../../src/base/errors.js';
import { Source } from '../../src/base/source.js';
import {
  generateJson,
  generateYaml,
  parseHocon,
  parseJson,
  parseYaml,
  yamlOptionsFrom,
} from '../../src/formats/index.js';
import { crypt } from '../../src/text/crypt.js';
import { inspectString, inspectSymbol } from '../../src/text/inspect.js';
import { MersenneTwister } from '../../src/text/mersenne-twister.js';
import { leadingFloat, leadingInteger, requireFloat, requireInteger } from '../../src/text/numbers.js';
import { compileRegex, escapeRegex, gsub, split } from '../../src/text/regex.js';
import { scanf } from '../../src/text/scanf.js';
import { shellEscape, shellSplit } from '../../src/text/shell.js';
import { strftime } from '../../src/text/strftime.js';
import { rubyInspect, rubySprintf } from '../../src/values/printing.js';
import { Float, Hash } from '../../src/values/value.js';

const source = (text) => new Source('', text);

const OPERATIONS = {
  match(pattern, flags, text) {
    const match = compileRegex(pattern, flags).match(text);
    if (!match) return null;
    const groups = Array.from(match.groups, (group) => group ?? null);
    const named = new Hash(Array.from(match.names.keys(), (name) => [name, groups[match.numberOf(name)]]));
    return [groups, text.slice(0, match.offsets[0][0]), named];
  },
  gsub: (pattern, text, replacement) => gsub(text, compileRegex(pattern), replacement),
  split: (pattern, isRegex, text, limit) => split(text, isRegex ? compileRegex(pattern) : pattern, limit),
  'regex text'(pattern, flags) {
    const regex = compileRegex(pattern, flags);
    return [regex.toString(), regex.inspect(), escapeRegex(pattern)];
  },
  inspect: (text) => [inspectString(text), inspectSymbol(text)],
  sprintf: (format, ...args) => rubySprintf(format, args),
  strftime: (format, seconds, offset) =>
    strftime(format, { seconds, nanoseconds: 12_345_678, offset, zone: offset ? '' : 'UTC' }),
  random(seed, count) {
    const random = new MersenneTwister(BigInt(seed));
    const integers = [0, 1, 2].map(() => random.below(BigInt(count)));
    return [integers, new Float(random.float()), [...random.bytes(5)], new Float(random.inclusiveFloat())];
  },
  to_i: leadingInteger,
  Integer: requireInteger,
  to_f: (text) => new Float(leadingFloat(text)),
  Float: (text) => new Float(requireFloat(text)),
  scanf: (text, format) => scanf(text, format).map((item) => (typeof item === 'object' ? new Float(item.float) : item)),
  shell: (text) => [shellEscape(text), shellSplit(text)],
  crypt,
  'json load': (text) => parseJson(source(text)),
  'json dump': (value, pretty, options) =>
    generateJson(value, {
      pretty,
      indent: options.get('indent'),
      spaceBefore: options.get('space_before'),
      objectNewline: options.get('object_nl'),
      arrayNewline: options.get('array_nl'),
      maxNesting: options.get('max_nesting'),
      asciiOnly: options.get('ascii_only'),
    }),
  'yaml load': (text) => parseYaml(source(text)),
  'yaml dump': (value, options) => generateYaml(value, yamlOptionsFrom(options)),
  'yaml again': (text) => generateYaml(parseYaml(source(text), { permitted: 'all' })),
  hocon: (text) => parseHocon(source(text)),
};

export function answer(question) {
  const [name, ...args] = parseJson(source(question));
  try {
    return rubyInspect(OPERATIONS[name](...args));
  } catch (error) {
    if (!(error instanceof PupcError)) throw error;
    if (error.isFatal) return 'unsupported';
    if (name === 'hocon' || error.rubyClass === 'JSON::ParserError') return 'error';
    return `error: ${error.message.replace('(<unknown>): ', '')}`;
  }
}

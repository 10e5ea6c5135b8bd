import { unsupported } from '../../base/errors.js';
import { type Builtin, builtin, legacyBuiltin, overload } from '../../calls/declare.js';
import { capitalize, downcase, upcase } from '../../text/letter-case.js';
import { scanf } from '../../text/scanf.js';
import { chomp, chop, lstrip, rstrip, strip } from '../../text/trimming.js';
import { type Timespan, Timestamp } from '../../types/scalars/index.js';
import { mapLeaves } from '../../values/nested.js';
import { rubySprintf } from '../../values/printing.js';
import { asString, noMethod } from '../../values/ruby-errors.js';
import { isText, textLike, unboxed } from '../../values/strings.js';
import { Float, flatten, type Value } from '../../values/value.js';
import { digest } from './digests.js';
import { iteratorOf } from './iteration.js';

type Change = (text: string) => string;

/** Changes a string, or each string of a list. Numbers pass through. */
function flatChange(name: string, summary: string, change: Change): Builtin {
  const apply = (value: Value): Value => (isText(value) ? textLike(value, change(unboxed(value))) : value);
  return builtin(
    name,
    summary,
    overload<[Value]>('Numeric $arg', ([number]) => number),
    overload<[string]>('String $arg', ([text]) => change(text)),
    overload<[Value]>('Iterable[Variant[String, Numeric]] $arg', ([list]) => {
      return iteratorOf(name, list).toArray().map(apply);
    }),
  );
}

/** Changes every string at any depth, keys included. */
function deepChange(name: string, summary: string, change: Change): Builtin {
  const apply = (value: Value): Value => mapLeaves(value, (leaf) => (typeof leaf === 'string' ? change(leaf) : leaf));
  const overloads = ['Numeric', 'String', 'Array[StringData]', 'Hash[StringData, StringData]'].map((type) =>
    overload<[Value]>(`${type} $arg`, ([value]) => apply(value)),
  );
  const localTypes = { StringData: 'Variant[String, Numeric, Array[StringData], Hash[StringData, StringData]]' };
  return { name, summary, overloads, localTypes };
}

function shellWord(word: Value): string {
  if (typeof word !== 'string') throw noMethod('length', word);
  if (/^[\w@%+=:,./-]+$/.test(word)) return word;
  if (!/[!"`$\\]/.test(word)) return `"${word}"`;
  return word.includes("'") ? `"${word.replace(/[!"`$\\]/g, '\\$&')}"` : `'${word}'`;
}

function hexDigest(algorithm: string, text: Value): string {
  return digest(algorithm, asString(text)).toString('hex');
}

export const STRING_FUNCTIONS: Builtin[] = [
  deepChange('upcase', 'Puts strings in upper case, at any depth.', upcase),
  deepChange('downcase', 'Puts strings in lower case, at any depth.', downcase),
  flatChange('capitalize', 'Puts the first letter in upper case, and the rest in lower.', capitalize),
  flatChange('camelcase', 'Turns `snake_case` into `SnakeCase`.', (text) => text.split('_').map(capitalize).join('')),
  flatChange('chomp', 'Removes one line end from the end.', (text) => chomp(text)),
  flatChange('chop', 'Removes the last character.', chop),
  flatChange('strip', 'Removes white space from both ends.', strip),
  flatChange('lstrip', 'Removes white space from the start.', lstrip),
  flatChange('rstrip', 'Removes white space from the end.', rstrip),
  legacyBuiltin('sprintf', "Formats values as Ruby's `sprintf` does.", -2, ([format, ...values]) =>
    rubySprintf(asString(format), values),
  ),
  builtin(
    'scanf',
    'Reads values out of a string by a format.',
    overload<[string, string]>('String $data, String $format, Callable &$block?', ([text, format], _, block) => {
      const values = scanf(text, format).map((value) => (typeof value === 'object' ? new Float(value.float) : value));
      return block ? block.call([values]) : values;
    }),
  ),
  legacyBuiltin('shellquote', 'Quotes words for a Bourne shell, and joins them.', -1, (words) =>
    flatten(words).map(shellWord).join(' '),
  ),
  builtin(
    'strftime',
    'Formats a Timestamp or a Timespan.',
    overload<[Timespan, string]>('Timespan $time_object, String $format', ([span, format]) => span.format(format)),
    overload<[Timestamp, string, string?]>(
      'Timestamp $time_object, String $format, String $timezone?',
      ([time, format, timezone]) => time.format(format, timezone),
    ),
    overload<[string, string?]>('String $format, String $timezone?', ([format, timezone], { compile, span }) => {
      compile.warnOnce(
        'strftime without a time',
        'The argument signature (String format, [String timezone]) is deprecated for #strftime. See #strftime documentation and Timespan type for more info',
        span,
      );
      return Timestamp.fromMilliseconds(compile.host.now()).format(format, timezone);
    }),
  ),
  legacyBuiltin('md5', 'Gives the MD5 digest of a string, in hex.', 1, ([text]) => hexDigest('md5', text)),
  legacyBuiltin('sha1', 'Gives the SHA-1 digest of a string, in hex.', 1, ([text]) => hexDigest('sha1', text)),
  legacyBuiltin('sha256', 'Gives the SHA-256 digest of a string, in hex.', 1, ([text]) => hexDigest('sha256', text)),
  legacyBuiltin('digest', 'Gives the digest that the `digest_algorithm` setting names.', 1, ([text], { compile }) => {
    const algorithm = String(compile.settings.get('digest_algorithm') ?? 'sha256');
    if (!/^(md5|sha(1|224|256|384|512))$/.test(algorithm)) throw unsupported(`Unknown digest_algorithm '${algorithm}'`);
    return hexDigest(algorithm, text);
  }),
];

import { bytesFromText } from '../../base/bytes.js';
import { PupcError } from '../../base/errors.js';
import { type Builtin, builtin, overload } from '../../calls/declare.js';
import {
  decodeBase64,
  decodeStrictBase64,
  decodeUrlSafeBase64,
  encodeBase64Lines,
  encodeUrlSafeBase64,
} from '../../text/base64.js';
import { squeeze } from '../../text/character-sets.js';
import { BINARY, isAscii } from '../../text/encodings.js';
import { baseName, directoryName, extensionOf } from '../../text/file-names.js';
import { escapeXml } from '../../text/html.js';
import { swapcase } from '../../text/letter-case.js';
import { escapeRegex } from '../../text/regex.js';
import { shellEscape, shellJoin, shellSplit } from '../../text/shell.js';
import { rubyInspect, rubyToS } from '../../values/printing.js';
import { asString, noMethod } from '../../values/ruby-errors.js';
import { binaryString } from '../../values/strings.js';
import { isTruthy, textIn, type Value } from '../../values/value.js';
import { ANY_NUMBER, classic, MANY, ONE, ONE_OR_MORE } from './classic.js';

function onStrings(name: string, summary: string, change: (text: string) => string): Builtin {
  return classic(name, summary, ONE_OR_MORE, ([value], complain) => {
    if (Array.isArray(value)) return value.map((entry) => (typeof entry === 'string' ? change(entry) : entry));
    if (typeof value === 'string') return change(value);
    throw complain('Requires either array or string to work with');
  });
}

function lineEnds(name: string, summary: string, from: RegExp, to: string): Builtin {
  return classic(name, summary, 1, ([text], complain) => {
    if (typeof text !== 'string') throw complain('Requires string as argument');
    return text.replace(from, to);
  });
}

function escaping(name: string, summary: string, change: (text: string) => string): Builtin {
  return builtin(
    name,
    summary,
    overload<[Value]>('Any $string', ([value]) => change(rubyToS(value))),
  );
}

function edgeTest(name: string, summary: string, parameter: string, method: 'startsWith' | 'endsWith'): Builtin {
  return builtin(
    name,
    summary,
    overload<[string, string | string[]]>(
      `String $test_string, Variant[String[1],Array[String[1], 1]] $${parameter}`,
      ([text, edges]) => [edges].flat().some((edge) => text[method](edge)),
    ),
  );
}

const BASE64_DIALECTS = new Map<Value, { encode(bytes: Buffer): string; decode(text: string): Buffer }>([
  ['default', { encode: encodeBase64Lines, decode: decodeBase64 }],
  ['strict', { encode: (bytes) => bytes.toString('base64'), decode: decodeStrictBase64 }],
  ['urlsafe', { encode: encodeUrlSafeBase64, decode: decodeUrlSafeBase64 }],
]);

export const STRING_FUNCTIONS: Builtin[] = [
  onStrings('regexpescape', 'Escapes what has a meaning in a regular expression.', escapeRegex),
  onStrings('swapcase', 'Swaps upper and lower case.', swapcase),
  lineEnds('dos2unix', "Gives text Unix's line ends.", /\r\n/g, '\n'),
  lineEnds('unix2dos', "Gives text DOS's line ends.", /(?<!\r)\r*\n/g, '\r\n'),
  escaping('stdlib::shell_escape', 'Escapes a word for a Bourne shell.', shellEscape),
  escaping('stdlib::batch_escape', 'Quotes a word for a batch file.', (text) => {
    return `"${text.replace(/[$\\]/g, '\\$&').replaceAll('"', '""')}"`;
  }),
  escaping('stdlib::powershell_escape', 'Escapes a word for PowerShell.', (text) =>
    text.replace(/[ '`|\n$]/g, '`$&').replaceAll('"', '\\`"'),
  ),
  edgeTest('stdlib::start_with', 'Whether a string starts with one of some prefixes.', 'prefixes', 'startsWith'),
  edgeTest('stdlib::end_with', 'Whether a string ends with one of some suffixes.', 'suffixes', 'endsWith'),
  classic('shell_join', 'Makes a command line of words.', ONE, ([words]) => {
    if (!Array.isArray(words)) throw new PupcError(`First argument is not an Array: ${rubyInspect(words)}`);
    return shellJoin(words.map(rubyToS));
  }),
  classic('shell_split', 'Splits a command line into words.', ONE, ([line]) =>
    // Ruby builds each word on a binary string, which only a character beyond ASCII turns into text.
    shellSplit(rubyToS(line)).map((word) => (isAscii(word) ? textIn(BINARY, word) : word)),
  ),
  classic(
    'squeeze',
    'Shrinks each run of one character.',
    [1, 2, 'Wrong number of arguments given # for 2 or 1'],
    ([value, characters]) => {
      const one = (text: Value): string => {
        if (typeof text !== 'string') throw noMethod('squeeze', text);
        return squeeze(text, isTruthy(characters) ? [asString(characters)] : []);
      };
      return Array.isArray(value) ? value.map(one) : one(value);
    },
  ),
  classic(
    'base64',
    'Encodes or decodes Base64.',
    [2, MANY, 'Wrong number of arguments (#; must be >= 2)'],
    ([action, text, method = 'default'], complain) => {
      if (action !== 'encode' && action !== 'decode') {
        throw complain("the first argument must be one of 'encode' or 'decode'");
      }
      if (typeof text !== 'string') throw complain('the second argument must be a string to base64');
      const dialect = BASE64_DIALECTS.get(method);
      if (!dialect) throw complain("the third argument must be one of 'default', 'strict', or 'urlsafe'");
      return action === 'encode' ? dialect.encode(bytesFromText(text)) : binaryString(dialect.decode(text));
    },
  ),
  classic('basename', 'The last part of a path.', [0, 2, 'Too many arguments given (#)'], (args, complain) => {
    const [path, suffix = ''] = args;
    if (args.length === 0) throw complain('No arguments given');
    if (typeof path !== 'string') throw complain('Requires string as first argument');
    if (typeof suffix !== 'string') throw complain('Requires string as second argument');
    return baseName(path, suffix);
  }),
  classic('dirname', 'All but the last part of a path.', [0, 1, 'Too many arguments given (#)'], ([path], complain) => {
    if (path === undefined) throw complain('No arguments given');
    if (typeof path !== 'string') throw complain('Requires string as argument');
    if (path === '') throw complain('Requires a non-empty string as argument');
    return directoryName(path);
  }),
  builtin(
    'stdlib::extname',
    "A file name's extension, with its dot.",
    overload<[string]>('String $filename', ([path]) => extensionOf(path) || textIn(BINARY, '')),
  ),
  builtin(
    'stdlib::xml_encode',
    'Escapes text for XML, or quotes it as an attribute.',
    overload<[string, string?]>("String $str, Enum['text','attr'] $type?", ([text, type]) => {
      const escaped = escapeXml(text, type === 'attr');
      return type === 'attr' ? `"${escaped}"` : escaped;
    }),
  ),
  classic('uriescape', 'Fails, as it does on Puppet 8.', ANY_NUMBER, () => {
    throw new PupcError(
      'Puppet: This function is not available in Puppet 8. URI.escape no longer exists as of Ruby 3+.',
    );
  }),
];

import { asUtf8, isValidText, textFromBytes } from '../../../base/bytes.js';
import { isAscii, isWide } from '../../../text/encodings.js';
import { escapeXml } from '../../../text/html.js';
import {
  asText,
  type Methods,
  type RException,
  type RHash,
  type RProc,
  RString,
  type RValue,
  symbol,
  takeKeywords,
  truthy,
  US_ASCII,
  UTF_8,
  type VM,
} from '../../api.js';
import { changing } from '../declarations.js';
import { refuseOtherOptions } from '../options.js';
import { CODE_PAGES, tablesOf } from './code-pages.js';
import { asEncoding, encodingNamed, findEncoding, guardWide, isMarked } from './encodings.js';
import { hasValidEncoding, like } from './text.js';

/** One bad byte, or the good start of a UTF-8 sequence that was cut short. */
const BROKEN =
  /\udce0[\udca0-\udcbf]|\udced[\udc80-\udc9f]|[\udce1-\udcec\udcee\udcef][\udc80-\udcbf]|(?:\udcf0[\udc90-\udcbf]|\udcf4[\udc80-\udc8f]|[\udcf1-\udcf3][\udc80-\udcbf])[\udc80-\udcbf]?|[\udc80-\udcff]/gu;
const RAW_BYTE = /[\udc80-\udcff]/gu;
const BEYOND_ASCII = /[^\0-\x7f]/gu;
const OPTIONS = ['invalid', 'undef', 'replace', 'xml', 'universal_newline', 'crlf_newline', 'cr_newline'];

function hexOf(character: string, digits: number): string {
  return (character.codePointAt(0) as number).toString(16).toUpperCase().padStart(digits, '0');
}

function scrub(vm: VM, self: RString, replacement: RValue, block: RProc | undefined): string {
  if (hasValidEncoding(self)) return self.text;
  return self.text.replace(self.encoding === UTF_8 ? BROKEN : RAW_BYTE, (bad) => {
    if (replacement !== null) return asText(vm, replacement);
    if (block) return asText(vm, block.call1(like(self, bad)));
    return self.encoding === UTF_8 ? '\ufffd' : '?';
  });
}

/** What a code page has no entry for stays as it is. */
function recoded(text: string, encoding: string, to: 'characters' | 'bytes'): string {
  const page = CODE_PAGES.get(encoding);
  return page ? text.replace(BEYOND_ASCII, (one) => tablesOf(page)[to].get(one) ?? one) : text;
}

/** Ruby converts by way of UTF-8. `step` is the encoding that the failed step leads to. */
function undefinedConversion(vm: VM, what: string, from: string, step: string, to: string): RException {
  // Ruby's converters have the Windows pages in capitals, and it then takes a direct step for part of a longer way.
  const [next, last] = [step, to].map((name) => name.toUpperCase());
  const isDirect = (from === UTF_8 || to === UTF_8) && from === from.toUpperCase() && to === last;
  const way = from === UTF_8 || to === UTF_8 ? [from, last] : [from, UTF_8, last];
  const route = isDirect ? `from ${from} to ${to}` : `to ${next} in conversion from ${way.join(' to ')}`;
  return vm.error('Encoding::UndefinedConversionError', `${what} ${route}`);
}

/** Bytes that the encoding gives no meaning stay raw. */
function decode(vm: VM, bytes: Buffer, encoding: string): string {
  if (encoding === UTF_8) return textFromBytes(bytes);
  if (!isWide(encoding)) return recoded(RString.fromBytes(bytes).text, encoding, 'characters');
  if (isMarked(encoding)) {
    const order = ['BE', 'LE'].find((end) => {
      const mark = encodeText('\ufeff', encoding + end).bytes();
      return mark.equals(bytes.subarray(0, mark.length));
    });
    if (order || bytes.length === 0) return decode(vm, bytes, encoding + (order ?? 'BE')).slice(1);
  } else if (encoding.includes('16') && bytes.length % 2 === 0) {
    const text = (encoding.endsWith('BE') ? bytes.swap16() : bytes).toString('utf16le');
    if (!/\p{Cs}/u.test(text)) return text;
  } else if (encoding.includes('32') && bytes.length % 4 === 0) {
    const little = encoding.endsWith('BE') ? bytes.swap32() : bytes;
    const points = Array.from({ length: bytes.length / 4 }, (_, at) => little.readUInt32LE(at * 4));
    if (points.every((point) => point <= 0x10ffff)) return points.map((point) => String.fromCodePoint(point)).join('');
  }
  throw vm.unsupported(`conversion of broken ${encoding}`);
}

function encodeText(text: string, encoding: string): RString {
  if (encoding === UTF_8) return new RString(text);
  if (!isWide(encoding)) return new RString(recoded(text, encoding, 'bytes'), encoding);
  if (isMarked(encoding)) return new RString(text && encodeText(`\ufeff${text}`, `${encoding}BE`).text, encoding);
  let bytes = Buffer.from(text, 'utf16le');
  if (encoding.includes('32')) bytes = Buffer.from(Uint32Array.from(text, (c) => c.codePointAt(0) as number).buffer);
  if (encoding.endsWith('BE')) bytes = encoding.includes('32') ? bytes.swap32() : bytes.swap16();
  return RString.fromBytes(bytes, encoding);
}

function decorate(text: string, options: RHash | undefined): string {
  let result = text;
  if (truthy(options?.option('universal_newline'))) result = result.replace(/\r\n?/g, '\n');
  if (truthy(options?.option('crlf_newline'))) result = result.replaceAll('\n', '\r\n');
  if (truthy(options?.option('cr_newline'))) result = result.replaceAll('\n', '\r');
  const xml = options?.option('xml');
  if (xml === symbol('text')) return escapeXml(result, false);
  return xml === symbol('attr') ? `"${escapeXml(result, true)}"` : result;
}

function encode(vm: VM, self: RString, args: RValue[]): RString {
  const options = takeKeywords(vm, args);
  refuseOtherOptions(vm, options, OPTIONS, 'String#encode');
  const [to, from] = [args[0], args[1]].map((name) => (name === undefined ? self.encoding : findEncoding(vm, name)));
  const lacksConverter = (name: string): boolean => CODE_PAGES.has(name) && !CODE_PAGES.get(name)?.codec;
  if (!to || !from || (to !== from && !isAscii(self.text) && [to, from].some(lacksConverter))) {
    const names = [from ?? asText(vm, args[1]), to ?? asText(vm, args[0])];
    throw vm.error('Encoding::ConverterNotFoundError', `code converter not found (${names.join(' to ')})`);
  }
  const replaces = (fault: string): boolean => options?.option(fault) === symbol('replace');
  const replacement = (): string =>
    asText(vm, options?.option('replace') ?? new RString(to.startsWith('UTF') ? '\ufffd' : '?'));
  if (from === to && !(replaces('invalid') && (to === UTF_8 || to === US_ASCII))) {
    const same = RString.fromBytes(self.bytes(), to);
    return like(same, decorate(same.text, options));
  }
  let text = decorate(decode(vm, self.bytes(), from), options);
  if (!isValidText(text)) {
    text = text.replace(from === UTF_8 ? BROKEN : RAW_BYTE, (bad) => {
      const isInvalid = from === UTF_8 || from === US_ASCII;
      if (replaces(isInvalid ? 'invalid' : 'undef')) return replacement();
      const shown = `"${Array.from(bad, (byte) => `\\x${hexOf(byte, 4).slice(2)}`).join('')}"`;
      if (isInvalid) throw vm.error('Encoding::InvalidByteSequenceError', `${shown} on ${from}`);
      throw undefinedConversion(vm, shown, from, UTF_8, to);
    });
  }
  if (to.startsWith('UTF')) return encodeText(text, to);
  const narrow = text.replace(BEYOND_ASCII, (character) => {
    if (recoded(character, to, 'bytes') !== character) return character;
    if (options?.option('xml')) return `&#x${hexOf(character, 1)};`;
    if (replaces('undef')) return replacement();
    throw undefinedConversion(vm, `U+${hexOf(character, 4)}`, from, to, to);
  });
  return encodeText(narrow, to);
}

/** The characters of a string as JSON takes them: a binary string's bytes are UTF-8, and a byte order mark stays. */
export function unicodeText(vm: VM, string: RString): string {
  if (isMarked(string.encoding)) return string.text && `\ufeff${encode(vm, string, [new RString(UTF_8)]).text}`;
  if (isWide(string.encoding) || CODE_PAGES.has(string.encoding)) return encode(vm, string, [new RString(UTF_8)]).text;
  return asUtf8(string.text);
}

function become(vm: VM, self: RString, { text, encoding }: RString): void {
  self.text = text;
  self.encoding = encoding;
  guardWide(vm, self);
}

function normalized(vm: VM, self: RString, form: RValue = symbol('nfc')): string {
  const name = ['nfc', 'nfd', 'nfkc', 'nfkd'].find((known) => symbol(known) === form);
  if (!name) throw vm.error('ArgumentError', `Invalid normalization form ${asText(vm, vm.send(form, 'to_s'))}.`);
  if (self.encoding !== UTF_8 && self.encoding !== US_ASCII) {
    throw vm.error('Encoding::CompatibilityError', `Unicode Normalization not appropriate for ${self.encoding}`);
  }
  return self.text.normalize(name.toUpperCase());
}

export const transcodingMethods: Methods<RString> = {
  encoding: [0, 0, (vm, self) => encodingNamed(vm, self.encoding)],
  force_encoding: changing(1, 1, (vm, self, [name]) =>
    become(vm, self, RString.fromBytes(self.bytes(), asEncoding(vm, name))),
  ),
  b: [0, 0, (_vm, self) => RString.fromBytes(self.bytes())],
  'ascii_only?': [0, 0, (_vm, self) => isAscii(self.text) && !isWide(self.encoding)],
  'valid_encoding?': [0, 0, (_vm, self) => hasValidEncoding(self)],
  encode: [0, 3, (vm, self, args) => guardWide(vm, encode(vm, self, args))],
  'encode!': changing(0, 3, (vm, self, args) => become(vm, self, encode(vm, self, args))),
  scrub: [0, 1, (vm, self, [replacement = null], block) => like(self, scrub(vm, self, replacement, block))],
  'scrub!': changing(0, 1, (vm, self, [replacement = null], block) => {
    self.text = scrub(vm, self, replacement, block);
  }),
  unicode_normalize: [0, 1, (vm, self, [form]) => like(self, normalized(vm, self, form))],
  'unicode_normalize!': changing(0, 1, (vm, self, [form]) => {
    self.text = normalized(vm, self, form);
  }),
  'unicode_normalized?': [0, 1, (vm, self, [form]) => normalized(vm, self, form) === self.text],
};

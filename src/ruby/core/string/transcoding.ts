import { isValidText, textFromBytes } from '../../../base/bytes.js';
import { escapeXml } from '../../../text/html.js';
import {
  asText,
  BINARY,
  type Methods,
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
import { asEncoding, encodingNamed, findEncoding, guardWide, LATIN_1 } from './encodings.js';
import { hasValidEncoding, isAscii, isWide, like } from './text.js';

/** One bad byte, or the good start of a UTF-8 sequence that was cut short. */
const BROKEN =
  /\udce0[\udca0-\udcbf]|\udced[\udc80-\udc9f]|[\udce1-\udcec\udcee\udcef][\udc80-\udcbf]|(?:\udcf0[\udc90-\udcbf]|\udcf4[\udc80-\udc8f]|[\udcf1-\udcf3][\udc80-\udcbf])[\udc80-\udcbf]?|[\udc80-\udcff]/gu;
const RAW_BYTE = /[\udc80-\udcff]/gu;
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

/** Bytes that the encoding gives no meaning stay raw. */
function decode(vm: VM, bytes: Buffer, encoding: string): string {
  if (encoding === UTF_8) return textFromBytes(bytes);
  if (encoding === LATIN_1) return bytes.toString('latin1');
  if (!isWide(encoding)) return RString.fromBytes(bytes).text;
  if (encoding.includes('16') && bytes.length % 2 === 0) {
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
  let bytes = Buffer.from(text, isWide(encoding) ? 'utf16le' : 'latin1');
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
  if (!to || !from) {
    const names = [from ?? asText(vm, args[1]), to ?? asText(vm, args[0])];
    throw vm.error('Encoding::ConverterNotFoundError', `code converter not found (${names.join(' to ')})`);
  }
  const replaces = (fault: string): boolean => options?.option(fault) === symbol('replace');
  const replacement = (): string =>
    asText(vm, options?.option('replace') ?? new RString(to.startsWith('UTF') ? '\ufffd' : '?'));
  if (from === to && !(replaces('invalid') && to !== BINARY)) {
    const same = RString.fromBytes(self.bytes(), to);
    return like(same, decorate(same.text, options));
  }
  let text = decorate(decode(vm, self.bytes(), from), options);
  if (!isValidText(text)) {
    text = text.replace(from === UTF_8 ? BROKEN : RAW_BYTE, (bad) => {
      if (replaces(from === BINARY ? 'undef' : 'invalid')) return replacement();
      const shown = `"${Array.from(bad, (byte) => `\\x${hexOf(byte, 4).slice(2)}`).join('')}"`;
      if (from !== BINARY) throw vm.error('Encoding::InvalidByteSequenceError', `${shown} on ${from}`);
      const route =
        to === UTF_8 ? 'from ASCII-8BIT to UTF-8' : `to UTF-8 in conversion from ASCII-8BIT to UTF-8 to ${to}`;
      throw vm.error('Encoding::UndefinedConversionError', `${shown} ${route}`);
    });
  }
  if (to.startsWith('UTF')) return encodeText(text, to);
  const narrow = text.replace(to === LATIN_1 ? /[^\0-\xff]/gu : /[^\0-\x7f]/gu, (character) => {
    if (options?.option('xml')) return `&#x${hexOf(character, 1)};`;
    if (replaces('undef')) return replacement();
    const route = from === UTF_8 ? `from UTF-8 to ${to}` : `to ${to} in conversion from ${from} to UTF-8 to ${to}`;
    throw vm.error('Encoding::UndefinedConversionError', `U+${hexOf(character, 4)} ${route}`);
  });
  return encodeText(narrow, to);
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

import { escapeHtml } from '../../text/html.js';
import { formDecode, percentDecode, percentEncode } from '../../text/percent.js';
import { asString, asText, type Library, type NativeMethod, RArray, RHash, type RValue, str, type VM } from '../api.js';
import { LACKS_THE_REST } from '../core/declarations.js';
import { inEncoding } from '../core/string/encodings.js';
import { like } from '../core/string/text.js';

const CHARACTERS: Readonly<Record<string, string>> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

function unescapeHtml(text: string): string {
  return text.replace(/&(?:(amp|lt|gt|quot|apos)|#(\d+)|#[xX]([\da-fA-F]+));/g, (written, name, decimal, hex) => {
    if (name) return CHARACTERS[name];
    const code = decimal ? Number(decimal) : Number.parseInt(hex, 16);
    return code < 0x10ffff && (code < 0xd800 || code > 0xdfff) ? String.fromCodePoint(code) : written;
  });
}

function parseQuery(vm: VM, _: RValue, [query]: RValue[]): RValue {
  const parameters = new RHash();
  for (const pair of asText(vm, query).split(/[&;]/)) {
    if (pair === '') continue;
    const [key, value] = pair.split(/=(.*)/s, 2).map(formDecode);
    const values = (parameters.getText(key) as RArray | undefined) ?? new RArray();
    if (value !== undefined) values.items.push(str(value));
    parameters.setText(key, values);
  }
  parameters.defaultValue = new RArray().freeze();
  return parameters;
}

/** The result has the argument's encoding. */
function onText(convert: (text: string) => string): NativeMethod {
  return [1, 1, (vm, _, [text]) => like(asString(vm, text), convert(asText(vm, text)))];
}

function decoding(decode: (text: string) => string): NativeMethod {
  return [1, 2, (vm, _, [text, encoding = null]) => inEncoding(vm, decode(asText(vm, text)), encoding)];
}

export const cgiLibrary: Library = {
  definitions: {
    'CGI::Util': {
      methods: {
        escape: onText((text) => percentEncode(text, /[^\w.~ -]+/g).replaceAll(' ', '+')),
        unescape: decoding(formDecode),
        escapeURIComponent: onText((text) => percentEncode(text, /[^\w.~-]+/g)),
        unescapeURIComponent: decoding(percentDecode),
        'escapeHTML escape_html h': onText(escapeHtml),
        'unescapeHTML unescape_html': onText(unescapeHtml),
      },
    },
    CGI: {
      superclass: 'Object',
      includes: ['CGI::Util'],
      extends: ['CGI::Util'],
      statics: { parse: [1, 1, parseQuery] },
      lacks: LACKS_THE_REST,
    },
  },
};

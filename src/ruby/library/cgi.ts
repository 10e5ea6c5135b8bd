import { escapeHtml } from '../../text/html.js';
import { formDecode, percentDecode, percentEncode } from '../../text/percent.js';
import {
  asString,
  asText,
  type Library,
  type NativeMethod,
  RArray,
  RHash,
  RString,
  type RValue,
  str,
  UTF_8,
  type VM,
} from '../api.js';
import { LACKS_THE_REST } from '../core/declarations.js';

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

/** The result has the argument's encoding, unless it was decoded from percent escapes. */
function onText(convert: (text: string) => string, decodes = false): NativeMethod {
  const body = (vm: VM, _: RValue, [given]: RValue[]): RValue => {
    const { text, encoding } = asString(vm, given);
    return new RString(convert(text), decodes ? UTF_8 : encoding);
  };
  return [1, decodes ? 2 : 1, body];
}

export const cgiLibrary: Library = {
  definitions: {
    'CGI::Util': {
      methods: {
        escape: onText((text) => percentEncode(text, /[^\w.~ -]+/g).replaceAll(' ', '+')),
        unescape: onText(formDecode, true),
        escapeURIComponent: onText((text) => percentEncode(text, /[^\w.~-]+/g)),
        unescapeURIComponent: onText(percentDecode, true),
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

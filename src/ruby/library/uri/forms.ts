import { textFromBytes } from '../../../base/bytes.js';
import { formDecode, percentEncode } from '../../../text/percent.js';
import {
  asText,
  iterate,
  type Methods,
  RArray,
  type RValue,
  str,
  strings,
  toS,
  tryArray,
  UTF_8,
  type VM,
} from '../../api.js';
import { partly } from '../../core/declarations.js';
import { asEncoding, inEncoding } from '../../core/string/encodings.js';

function encode(vm: VM, value: RValue): string {
  return percentEncode(toS(vm, value), /[^\w.* -]+/g).replaceAll(' ', '+');
}

function refuseOtherEncoding(vm: VM, encoding: RValue = null): void {
  if (encoding !== null && asEncoding(vm, encoding) !== UTF_8)
    throw vm.unsupported('forms in encodings other than UTF-8');
}

function encodeComponent(vm: VM, _: RValue, [value, encoding]: RValue[]): RValue {
  refuseOtherEncoding(vm, encoding);
  return str(encode(vm, value));
}

function encodeForm(vm: VM, _: RValue, [form, encoding]: RValue[]): RValue {
  refuseOtherEncoding(vm, encoding);
  const pairs: string[] = [];
  iterate(vm, form, (args) => {
    const [key = null, value = null] = args.length === 1 && args[0] instanceof RArray ? args[0].items : args;
    const name = encode(vm, key);
    const list = tryArray(vm, value)?.items;
    if (list) pairs.push(list.map((item) => (item === null ? '' : `${name}=${encode(vm, item)}`)).join('&'));
    else pairs.push(value === null ? name : `${name}=${encode(vm, value)}`);
  });
  return str(pairs.join('&'));
}

function decodeForm(vm: VM, _: RValue, [form]: RValue[]): RValue {
  const text = asText(vm, form);
  if (/[^\0-\x7f]/.test(text))
    throw vm.error('ArgumentError', 'the input of URI.decode_www_form must be ASCII only string');
  const scrubbed = (part: string): string => textFromBytes(Buffer.from(str(formDecode(part)).bytes().toString()));
  const pairs = text === '' ? [] : text.replace(/&$/, '').split('&');
  return new RArray(pairs.map((pair) => strings([...pair.split(/=(.*)/s, 2), ''].slice(0, 2).map(scrubbed))));
}

function decodeComponent(vm: VM, _: RValue, [component, encoding = null]: RValue[]): RValue {
  const text = asText(vm, component);
  if (/%(?![\da-f]{2})/i.test(text)) throw vm.error('ArgumentError', `invalid %-encoding (${text})`);
  return inEncoding(vm, formDecode(text), encoding);
}

export const FORM_METHODS: Methods = {
  encode_www_form_component: [1, 2, encodeComponent],
  decode_www_form_component: [1, 2, decodeComponent],
  encode_www_form: [1, 2, encodeForm],
  decode_www_form: partly('URI.decode_www_form', [1, 1, decodeForm]),
};

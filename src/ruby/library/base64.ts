import { decodeUrlSafeBase64, encodeBase64Lines, encodeUrlSafeBase64 } from '../../text/base64.js';
import { asText, type Library, RString, type RValue, str, takeKeywords, truthy, type VM } from '../api.js';
import { bytesOf } from '../core/string/bytes.js';
import { ascii } from '../core/string/text.js';

export function urlSafeText(bytes: Buffer, pads: boolean): RString {
  return ascii(pads ? encodeUrlSafeBase64(bytes) : bytes.toString('base64url'));
}

function urlSafeEncode(vm: VM, _: RValue, args: RValue[]): RValue {
  const padding = takeKeywords(vm, args, ['padding'])?.option('padding');
  return urlSafeText(bytesOf(vm, args[0]), padding === undefined || truthy(padding));
}

export const base64Library: Library = {
  definitions: {
    Base64: {
      functions: {
        encode64: [1, 1, (vm, _, [data]) => ascii(encodeBase64Lines(bytesOf(vm, data)))],
        strict_encode64: [1, 1, (vm, _, [data]) => ascii(bytesOf(vm, data).toString('base64'))],
        urlsafe_encode64: [1, 2, urlSafeEncode],
        decode64: [1, 1, (vm, _, [text]) => vm.send(text, 'unpack1', [str('m')])],
        strict_decode64: [1, 1, (vm, _, [text]) => vm.send(text, 'unpack1', [str('m0')])],
        urlsafe_decode64: [1, 1, (vm, _, [text]) => RString.fromBytes(decodeUrlSafeBase64(asText(vm, text)))],
      },
    },
  },
};

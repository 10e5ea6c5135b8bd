import { encodeBase64Lines } from '../../text/base64.js';
import { asText, type Library, type RValue, str, takeKeywords, truthy, type VM } from '../api.js';
import { asciiString, bytesOf } from './digest.js';

/** By way of `unpack`, whose leniency and errors these share. */
function decode(vm: VM, text: string, directive: string): RValue {
  return vm.send(str(text), 'unpack1', [str(directive)]);
}

function urlSafeEncode(vm: VM, _: RValue, args: RValue[]): RValue {
  const padding = takeKeywords(vm, args, ['padding'])?.option('padding');
  const text = bytesOf(vm, args[0]).toString('base64url');
  return asciiString(padding === undefined || truthy(padding) ? padded(text) : text);
}

function padded(text: string): string {
  return text.endsWith('=') ? text : text.padEnd(Math.ceil(text.length / 4) * 4, '=');
}

export const BASE64_LIBRARY: Library = {
  definitions: {
    Base64: {
      functions: {
        encode64: [1, 1, (vm, _, [data]) => asciiString(encodeBase64Lines(bytesOf(vm, data)))],
        strict_encode64: [1, 1, (vm, _, [data]) => asciiString(bytesOf(vm, data).toString('base64'))],
        urlsafe_encode64: [1, 2, urlSafeEncode],
        decode64: [1, 1, (vm, _, [text]) => vm.send(text, 'unpack1', [str('m')])],
        strict_decode64: [1, 1, (vm, _, [text]) => vm.send(text, 'unpack1', [str('m0')])],
        urlsafe_decode64: [
          1,
          1,
          (vm, _, [text]) => decode(vm, padded(asText(vm, text)).replaceAll('-', '+').replaceAll('_', '/'), 'm0'),
        ],
      },
    },
  },
};

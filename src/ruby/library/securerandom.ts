// Drawn from the host's chance, so that a seed makes them repeatable.

import { asInt, Float, isNumeric, type Library, RString, type RValue, str, truthy, type VM } from '../api.js';
import { ascii } from '../core/string/text.js';
import { urlSafeText } from './base64.js';

const ALPHANUMERIC = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';

export function randomBytes(vm: VM, count: RValue | undefined): Buffer {
  return Buffer.from(draws(vm, count, 256));
}

function draws(vm: VM, count: RValue | undefined, bound: number): number[] {
  const length = asInt(vm, count ?? 16);
  if (length < 0) throw vm.error('ArgumentError', 'negative string size (or size too big)');
  vm.checkSize(length);
  return Array.from({ length }, () => Math.floor(vm.host.random() * bound));
}

function uuid(vm: VM): RValue {
  const bytes = randomBytes(vm, 16);
  bytes[6] = (bytes[6] & 0x0f) | 0x40;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  return str(bytes.toString('hex').replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-'));
}

function draw(vm: VM, args: RValue[]): RValue {
  return vm.send(vm.instantiate('Random', [Math.floor(vm.host.random() * 2 ** 53)]), 'rand', args);
}

/** Unlike `rand`, it answers a bound that is not positive with a float. */
function randomNumber(vm: VM, _: RValue, [bound = null]: RValue[]): RValue {
  const isEmpty = bound === null || (isNumeric(bound) && !(Number(bound instanceof Float ? bound.value : bound) > 0));
  return isEmpty ? new Float(vm.host.random()) : draw(vm, [bound]);
}

export const securerandomLibrary: Library = {
  definitions: {
    SecureRandom: {
      statics: {
        random_bytes: [0, 1, (vm, _, [count]) => RString.fromBytes(randomBytes(vm, count))],
        'bytes gen_random': [1, 1, (vm, _, [count]) => RString.fromBytes(randomBytes(vm, count))],
        hex: [0, 1, (vm, _, [count]) => ascii(randomBytes(vm, count).toString('hex'))],
        base64: [0, 1, (vm, _, [count]) => ascii(randomBytes(vm, count).toString('base64'))],
        urlsafe_base64: [0, 2, (vm, _, [count, pads]) => urlSafeText(randomBytes(vm, count), truthy(pads))],
        alphanumeric: [
          0,
          1,
          (vm, _, [count]) =>
            str(
              draws(vm, count, ALPHANUMERIC.length)
                .map((at) => ALPHANUMERIC[at])
                .join(''),
            ),
        ],
        uuid: [0, 0, uuid],
        random_number: [0, 1, randomNumber],
        rand: [0, 1, (vm, _, args) => draw(vm, args)],
      },
    },
  },
};

import type { Rounding } from '../../../text/rounding.js';
import {
  arityMessage,
  asInt,
  type Methods,
  type NativeMethod,
  type RValue,
  takeKeywords,
  toS,
  type VM,
} from '../../api.js';

function halfOption(vm: VM, args: RValue[]): Rounding {
  const half = takeKeywords(vm, args, ['half'])?.option('half') ?? null;
  const name = half === null ? 'up' : toS(vm, half);
  if (name === 'up' || name === 'even' || name === 'down') return name;
  throw vm.error('ArgumentError', `invalid rounding mode: ${name}`);
}

/** `round`, `floor`, `ceil` and `truncate`, each to a number of digits. */
export function roundingMethods<Self>(
  round: (vm: VM, self: Self, digits: number, rounding: Rounding) => RValue,
): Methods<Self> {
  const method = (fixed?: Rounding): NativeMethod<Self> => [
    0,
    fixed ? 1 : 2,
    (vm, self, args) => {
      const rounding = fixed ?? halfOption(vm, args);
      if (args.length > 1) throw vm.error('ArgumentError', arityMessage(args.length, 0, 1));
      return round(vm, self, args.length > 0 ? asInt(vm, args[0]) : 0, rounding);
    },
  ];
  return { round: method(), floor: method('floor'), ceil: method('ceil'), truncate: method('truncate') };
}

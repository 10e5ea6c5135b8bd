import {
  arityMessage,
  asInt,
  caseEqual,
  equal,
  type Methods,
  type NativeMethod,
  RArray,
  type RProc,
  RSymbol,
  type RValue,
  symbol,
  truthy,
  type VM,
} from '../../api.js';
import { enumeratorFor, sizeOfReceiver, yielding } from '../enumerator/enumerator.js';
import { generated } from '../enumerator/generator.js';
import { blockOrFail } from '../proc.js';
import { traverse } from './traversal.js';

function windows(
  name: string,
  whenInvalid: string,
  countOf: (length: number, size: number) => number,
  run: (vm: VM, self: RValue, size: number, block: RProc) => void,
): NativeMethod {
  return [
    1,
    1,
    (vm, self, args, block) => {
      const size = asInt(vm, args[0]);
      if (size <= 0) throw vm.error('ArgumentError', whenInvalid);
      if (block) {
        run(vm, self, size, block);
        return self;
      }
      return enumeratorFor(vm, self, name, args, () => {
        const length = sizeOfReceiver(vm, self);
        return typeof length === 'number' ? countOf(length, size) : length;
      });
    },
  ];
}

interface Cuts {
  before?(item: RValue, previous: RValue | undefined): boolean;
  after?(item: RValue): boolean;
}

function slices(vm: VM, self: RValue, cuts: Cuts): RValue {
  return generated(vm, self, (block) => {
    let slice: RValue[] = [];
    const flush = (): void => {
      if (slice.length > 0) block.call1(new RArray(slice));
      slice = [];
    };
    traverse(vm, self, (item) => {
      if (cuts.before?.(item, slice.at(-1))) flush();
      slice.push(item);
      if (cuts.after?.(item)) flush();
    });
    flush();
  });
}

function sliceAt(side: keyof Cuts): NativeMethod {
  return [
    0,
    1,
    (vm, self, args, block) => {
      if (block && args.length > 0) throw vm.error('ArgumentError', 'both pattern and block are given');
      if (!block && args.length === 0) throw vm.error('ArgumentError', arityMessage(0, 1, 1));
      const test = (item: RValue): boolean => (block ? truthy(block.call1(item)) : caseEqual(vm, args[0], item));
      return slices(vm, self, { [side]: test });
    },
  ];
}

function sliceBetween(cutsWhen: boolean): NativeMethod {
  return [
    0,
    0,
    (vm, self, _args, block) => {
      const test = blockOrFail(vm, block);
      return slices(vm, self, {
        before: (item, previous) => previous !== undefined && truthy(test.call([previous, item])) === cutsWhen,
      });
    },
  ];
}

function chunk(vm: VM, self: RValue, keyOf: RProc): RValue {
  return generated(vm, self, (block) => {
    let current: { key: RValue; items: RValue[] } | undefined;
    const flush = (): void => {
      if (current) block.call1(new RArray([current.key, new RArray(current.items)]));
      current = undefined;
    };
    traverse(vm, self, (item) => {
      const key = keyOf.call1(item);
      const isAlone = key === symbol('_alone');
      const isDropped = key === null || key === symbol('_separator');
      if (key instanceof RSymbol && key.name.startsWith('_') && !isAlone && !isDropped) {
        throw vm.error('RuntimeError', 'symbols beginning with an underscore are reserved');
      }
      if (current && (isAlone || !equal(vm, current.key, key))) flush();
      if (isDropped) return;
      current ??= { key, items: [] };
      current.items.push(item);
    });
    flush();
  });
}

export const slicingMethods: Methods = {
  each_slice: windows(
    'each_slice',
    'invalid slice size',
    (length, size) => Math.ceil(length / size),
    (vm, self, size, block) => {
      let slice: RValue[] = [];
      traverse(vm, self, (item) => {
        if (slice.push(item) < size) return;
        block.call1(new RArray(slice));
        slice = [];
      });
      if (slice.length > 0) block.call1(new RArray(slice));
    },
  ),
  each_cons: windows(
    'each_cons',
    'invalid size',
    (length, size) => Math.max(length - size + 1, 0),
    (vm, self, size, block) => {
      const window: RValue[] = [];
      traverse(vm, self, (item) => {
        if (window.push(item) > size) window.shift();
        if (window.length === size) block.call1(new RArray(window.slice()));
      });
    },
  ),
  slice_before: sliceAt('before'),
  slice_after: sliceAt('after'),
  slice_when: sliceBetween(true),
  chunk_while: sliceBetween(false),
  chunk: yielding('chunk', chunk),
};

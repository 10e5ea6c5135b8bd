import {
  asInt,
  caseEqual,
  type Definitions,
  MANY,
  type Methods,
  type NativeMethod,
  NativeProc,
  RArray,
  type RProc,
  type RValue,
  truthy,
  tryArray,
  type VM,
} from '../../api.js';
import { firstSeen } from '../enumerable/searching.js';
import { asCount, traverse, type Visitor, yieldApart } from '../enumerable/traversal.js';
import { packed, REnumerator, type Sizer, sizeOfReceiver } from './enumerator.js';
import { RYielder } from './generator.js';

/** Makes the visitor for one run through the source, or nothing where the source must not run at all. */
type Stage = (emit: (item: RValue, several?: RValue[]) => void) => Visitor | undefined;

/** A step of a lazy chain. Its `method` and `args` are only for `inspect`. */
class RLazy extends REnumerator {
  constructor(
    vm: VM,
    source: RValue,
    method: string,
    args: RValue[],
    private readonly stage: Stage,
    sizer?: Sizer,
  ) {
    super(source, method, args, sizer);
    this.klass = vm.classNamed('Enumerator::Lazy');
  }

  override run(vm: VM, block: RProc): RValue {
    const visit = this.stage((item, several) => void yieldApart(block, item, several));
    if (visit) traverse(vm, this.receiver, visit);
    return this.receiver;
  }
}

function withBlock(name: string, stageOf: (block: RProc, vm: VM) => Stage, sizer?: Sizer): NativeMethod {
  return [
    0,
    0,
    (vm, self, args, block) => {
      if (!block) throw vm.error('ArgumentError', `tried to call lazy ${name} without a block`);
      return new RLazy(vm, self, name, args, stageOf(block, vm), sizer);
    },
  ];
}

function passing(testOf: () => Visitor): Stage {
  return (emit) => {
    const test = testOf();
    return (item, several) => test(item, several) && emit(item, several);
  };
}

function grep(name: string, wanted: boolean): NativeMethod {
  return [
    1,
    1,
    (vm, self, args, block) =>
      new RLazy(vm, self, name, args, (emit) => (item) => {
        if (caseEqual(vm, args[0], item) === wanted) emit(block ? block.call1(item) : item);
      }),
  ];
}

function take(vm: VM, self: RValue, args: RValue[]): RLazy {
  const count = asCount(vm, args[0], 'attempt to take negative size');
  const stage: Stage = (emit) => {
    let left = count;
    if (left === 0) return undefined;
    return (item, several) => {
      emit(item, several);
      return --left === 0;
    };
  };
  return new RLazy(vm, self, 'take', args, stage, () => {
    const size = sizeOfReceiver(vm, self);
    return size === null ? size : typeof size === 'number' ? Math.min(size, count) : count;
  });
}

function drop(vm: VM, self: RValue, args: RValue[]): RLazy {
  const count = asCount(vm, args[0], 'attempt to drop negative size');
  const stage = passing(() => {
    let seen = 0;
    return () => ++seen > count;
  });
  return new RLazy(vm, self, 'drop', args, stage, () => {
    const size = sizeOfReceiver(vm, self);
    return typeof size === 'number' ? Math.max(size - count, 0) : size;
  });
}

function zip(vm: VM, self: RValue, others: RValue[], block: RProc | undefined): RValue {
  if (block) return vm.send(new REnumerator(self, 'each'), 'zip', others, block);
  const stage: Stage = (emit) => {
    const columns = others.map((other) => new REnumerator(other, 'each'));
    return (item) => emit(new RArray([item, ...columns.map((column) => nextOrNil(vm, column))]));
  };
  return new RLazy(vm, self, 'zip', others, stage, sizeOfReceiver);
}

function nextOrNil(vm: VM, enumerator: REnumerator): RValue {
  try {
    return vm.send(enumerator, 'next');
  } catch (thrown) {
    if (vm.isA(vm.rescuable(thrown) ?? null, 'StopIteration')) return null;
    throw thrown;
  }
}

function withIndex(vm: VM, self: RValue, [offset = null]: RValue[], block: RProc | undefined): RLazy {
  const first = offset === null ? 0 : asInt(vm, offset);
  const stage: Stage = (emit) => {
    let index = first;
    return (item) => {
      block?.call([item, index]);
      emit(block ? item : new RArray([item, index]));
      index++;
    };
  };
  return new RLazy(vm, self, 'with_index', [first], stage, sizeOfReceiver);
}

const lazyMethods: Methods = {
  'map collect': withBlock(
    'map',
    (block) => (emit) => (item, several) => emit(yieldApart(block, item, several)),
    sizeOfReceiver,
  ),
  'flat_map collect_concat': withBlock('flat_map', (block, vm) => (emit) => (item, several) => {
    const mapped = yieldApart(block, item, several);
    const parts = vm.isA(mapped, 'Enumerator::Lazy') ? mapped : tryArray(vm, mapped);
    if (parts) traverse(vm, parts, emit);
    else emit(mapped);
  }),
  'select filter find_all': withBlock('select', (block) => passing(() => (item) => truthy(block.call1(item)))),
  reject: withBlock('reject', (block) => passing(() => (item) => !truthy(block.call1(item)))),
  filter_map: withBlock('filter_map', (block) => (emit) => (item, several) => {
    const mapped = yieldApart(block, item, several);
    if (truthy(mapped)) emit(mapped);
  }),
  take_while: withBlock(
    'take_while',
    (block) => (emit) => (item, several) => !truthy(yieldApart(block, item, several)) || emit(item, several),
  ),
  drop_while: withBlock('drop_while', (block) =>
    passing(() => {
      let isDropping = true;
      return (item, several) => {
        isDropping &&= truthy(yieldApart(block, item, several));
        return !isDropping;
      };
    }),
  ),
  grep: grep('grep', true),
  grep_v: grep('grep_v', false),
  take: [1, 1, take],
  drop: [1, 1, drop],
  zip: [0, MANY, zip],
  with_index: [0, 1, withIndex],
  each_with_index: [
    0,
    0,
    (vm, self, args, block) =>
      block ? vm.send(new REnumerator(self, 'each'), 'each_with_index', args, block) : withIndex(vm, self, args, block),
  ],
  uniq: [
    0,
    0,
    (vm, self, args, block) =>
      new RLazy(
        vm,
        self,
        'uniq',
        args,
        passing(() => firstSeen(block)),
      ),
  ],
  compact: [
    0,
    0,
    (vm, self, args) =>
      new RLazy(
        vm,
        self,
        'compact',
        args,
        passing(() => (item) => item !== null),
      ),
  ],
  lazy: [0, 0, (_vm, self) => self],
  force: [0, MANY, (vm, self, args) => vm.send(self, 'to_a', args)],
  eager: [0, 0, (_vm, self) => new REnumerator(self, 'each', [], sizeOfReceiver)],
};

function newLazy(vm: VM, _klass: RValue, [source, size = null]: RValue[], block: RProc | undefined): RLazy {
  if (!block) throw vm.error('ArgumentError', 'tried to call lazy new without a block');
  const stage: Stage = (emit) => {
    const passOn = new NativeProc((args) => {
      emit(packed(args), args);
      return null;
    });
    const yielder = new RYielder(vm, passOn);
    return (item, several) => void block.call([yielder, ...(several ?? [item])]);
  };
  return new RLazy(vm, source, 'each', [], stage, () => size);
}

export const lazyClass: Definitions = {
  'Enumerator::Lazy': { superclass: 'Enumerator', methods: lazyMethods, statics: { new: [1, 2, newLazy] } },
  Enumerable: {
    methods: { lazy: [0, 0, (vm, self, args) => new RLazy(vm, self, '', args, (emit) => emit, sizeOfReceiver)] },
  },
};

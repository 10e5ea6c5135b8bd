import { addIntegers } from '../../../values/numbers.js';
import {
  asInteger,
  asName,
  type Definitions,
  Float,
  guardRecursion,
  type Integer,
  inspect,
  MANY,
  type Methods,
  NativeProc,
  RHash,
  RObject,
  type RProc,
  RSymbol,
  type RValue,
  str,
  type VM,
} from '../../api.js';
import { blockOrFail } from '../proc.js';
import { enumeratorFor, packed, REnumerator, sizeOfReceiver, yielding } from './enumerator.js';
import { externalMethods } from './external.js';
import { generated, generatorClasses, RGenerator, RYielder } from './generator.js';
import { lazyClass } from './lazy.js';

class RChain extends REnumerator {
  constructor(
    vm: VM,
    readonly parts: readonly RValue[],
  ) {
    super(null, 'each');
    this.klass = vm.classNamed('Enumerator::Chain');
  }

  override run(vm: VM, block: RProc): RValue {
    for (const part of this.parts) vm.send(part, 'each', [], block);
    return this;
  }

  override size(vm: VM): RValue {
    const sizes = this.parts.map((part) => sizeOfReceiver(vm, part));
    return sizes.includes(null) ? null : sizes.reduce((total, size) => vm.send(total, '+', [size]), 0);
  }
}

/** The `:each_slice(2)` of an enumerator's `inspect`, without the colon. */
export function describeCall(vm: VM, { method, args }: REnumerator): string {
  const shown = args.map((arg, at) => {
    const isKeywords = at === args.length - 1 && arg instanceof RHash && arg.size > 0;
    if (!isKeywords || !arg.keys().every((key) => key instanceof RSymbol)) return inspect(vm, arg);
    return Array.from(arg.entries(), ({ key, value }) => `${asName(vm, key)}: ${inspect(vm, value)}`).join(', ');
  });
  return shown.length > 0 ? `${method}(${shown.join(', ')})` : method;
}

function describe(vm: VM, self: REnumerator): string {
  if (self instanceof RChain) return `[${self.parts.map((part) => inspect(vm, part)).join(', ')}]`;
  return inspect(vm, self.receiver) + (self.method && `:${describeCall(vm, self)}`);
}

function withIndex(vm: VM, self: REnumerator, block: RProc, [offset = null]: RValue[]): RValue {
  let index: Integer = addIntegers(offset === null ? 0 : asInteger(vm, offset), -1);
  const counting = new NativeProc((args) => {
    index = addIntegers(index, 1);
    return block.call([packed(args), index]);
  });
  return self.run(vm, counting);
}

const enumeratorMethods: Methods<REnumerator> = {
  initialize: [
    0,
    1,
    (vm, self, [size = null], given) => {
      const body = blockOrFail(vm, given);
      self.receiver = new RGenerator(vm, (block, args) => body.call([new RYielder(vm, block), ...args]));
      self.sizer = () => (size instanceof RObject && vm.respondsTo(size, 'call') ? vm.send(size, 'call') : size);
      return self;
    },
  ],
  each: [
    0,
    MANY,
    (vm, self, args, block) => {
      const whole = args.length > 0 ? new REnumerator(self.receiver, self.method, [...self.args, ...args]) : self;
      return block ? whole.run(vm, block) : whole;
    },
  ],
  with_index: yielding('with_index', withIndex, { most: 1 }),
  each_with_index: yielding('each_with_index', withIndex),
  'with_object each_with_object': yielding(
    'with_object',
    (vm, self, block, [memo]) => {
      self.run(vm, new NativeProc((args) => block.call([packed(args), memo])));
      return memo;
    },
    { least: 1 },
  ),
  size: [0, 0, (vm, self) => self.size(vm)],
  '+': [1, 1, (vm, self, [other]) => new RChain(vm, [self, other])],
  inspect: [
    0,
    0,
    (vm, self) =>
      str(`#<${vm.className(self)}: ${guardRecursion(vm, 'inspect', self, '...', () => describe(vm, self))}>`),
  ],
};

function produce(vm: VM, _klass: RValue, args: RValue[], next: RProc | undefined): RValue {
  if (!next) throw vm.error('ArgumentError', 'no block given');
  const enumerator = generated(vm, null, (block) => {
    try {
      for (let item = args.length > 0 ? args[0] : next.call([]); ; item = next.call1(item)) block.call1(item);
    } catch (thrown) {
      if (!vm.isA(vm.rescuable(thrown) ?? null, 'StopIteration')) throw thrown;
    }
  });
  enumerator.sizer = () => new Float(Number.POSITIVE_INFINITY);
  return enumerator;
}

const kernelMethods: Methods = {
  'to_enum enum_for': [
    0,
    MANY,
    (vm, self, [method, ...args], size) =>
      enumeratorFor(
        vm,
        self,
        method === undefined ? 'each' : asName(vm, method),
        args,
        size && (() => size.call(args.slice())),
      ),
  ],
};

export const enumeratorClasses: readonly Definitions[] = [
  {
    Enumerator: {
      superclass: 'Object',
      includes: ['Enumerable'],
      allocate: () => new REnumerator(null, 'each'),
      methods: [enumeratorMethods, externalMethods],
      statics: { produce: [0, 1, produce] },
    },
    'Enumerator::Chain': {
      superclass: 'Enumerator',
      statics: { new: [0, MANY, (vm, _klass, parts) => new RChain(vm, parts)] },
    },
    Enumerable: { methods: { chain: [0, MANY, (vm, self, others) => new RChain(vm, [self, ...others])] } },
    Kernel: { methods: kernelMethods },
  },
  generatorClasses,
  lazyClass,
];

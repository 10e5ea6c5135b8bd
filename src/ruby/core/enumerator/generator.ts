import {
  type Definitions,
  MANY,
  type Methods,
  NativeProc,
  needBlock,
  RObject,
  type RProc,
  type RValue,
  type VM,
} from '../../api.js';
import { enumeratorFor, type REnumerator } from './enumerator.js';

/** The source of an enumerator that is made of code, not of a collection. */
export class RGenerator extends RObject {
  constructor(
    vm: VM,
    readonly produce: (block: RProc, args: RValue[]) => RValue,
  ) {
    super(vm.classNamed('Enumerator::Generator'));
  }
}

/** The `y` of `Enumerator.new { |y| ... }`. */
export class RYielder extends RObject {
  constructor(
    vm: VM,
    readonly block: RProc,
  ) {
    super(vm.classNamed('Enumerator::Yielder'));
  }
}

/** An enumerator of what `produce` yields, which is lazy if `origin` is. */
export function generated(vm: VM, origin: RValue, produce: (block: RProc) => void): REnumerator {
  const enumerator = enumeratorFor(vm, origin, 'each', []);
  enumerator.receiver = new RGenerator(vm, (block) => {
    produce(block);
    return null;
  });
  return enumerator;
}

const generatorMethods: Methods<RGenerator> = {
  each: [0, MANY, (vm, self, args, block) => self.produce(needBlock(vm, block), args)],
};

const yielderMethods: Methods<RYielder> = {
  yield: [0, MANY, (_vm, self, args) => self.block.call(args)],
  '<<': [
    1,
    1,
    (_vm, self, [item]) => {
      self.block.call1(item);
      return self;
    },
  ],
  to_proc: [0, 0, (_vm, self) => new NativeProc((args) => self.block.call(args))],
};

export const generatorClasses: Definitions = {
  'Enumerator::Generator': {
    superclass: 'Object',
    includes: ['Enumerable'],
    allocate: null,
    methods: generatorMethods,
  },
  'Enumerator::Yielder': { superclass: 'Object', allocate: null, methods: yielderMethods },
};

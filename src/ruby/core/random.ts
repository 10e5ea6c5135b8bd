import { MersenneTwister } from '../../text/mersenne-twister.js';
import { addIntegers, subtractIntegers } from '../../values/numbers.js';
import {
  asDouble,
  asInt,
  asInteger,
  type Definitions,
  Float,
  type Integer,
  inspect,
  isInteger,
  type Methods,
  RArray,
  RObject,
  RRange,
  RString,
  type RValue,
  takeKeywords,
  type VM,
} from '../api.js';
import { asCount } from './enumerable/traversal.js';

class RRandom extends RObject {
  seed: Integer = 0;
  private twister: MersenneTwister | undefined = undefined;

  get source(): MersenneTwister {
    this.twister ??= new MersenneTwister(this.seed);
    return this.twister;
  }

  reseed(seed: Integer): this {
    this.seed = seed;
    this.twister = undefined;
    return this;
  }

  override copy(): this {
    const copy = super.copy();
    copy.twister = Object.assign(Object.create(MersenneTwister.prototype), structuredClone(this.source));
    return copy;
  }
}

const newSeed = (vm: VM): number => Math.floor(vm.host.random() * Number.MAX_SAFE_INTEGER);
const newDefault = (vm: VM): RRandom => new RRandom().reseed(newSeed(vm));

/** `Random` itself stands for the default generator. */
function generatorOf(vm: VM, self: RValue): RRandom {
  return self instanceof RRandom ? self : vm.state(newDefault);
}

/** Nil for an empty range. */
function inRange(vm: VM, source: MersenneTwister, { begin, end, exclusive }: RRange): RValue {
  if (begin === null || end === null) throw vm.error('Errno::EDOM', 'Numerical argument out of domain');
  if (isInteger(begin) && isInteger(end)) {
    const count = addIntegers(subtractIntegers(end, begin), exclusive ? 0 : 1);
    return count > 0 ? addIntegers(begin, source.below(count)) : null;
  }
  const width = vm.send(end, '-', [begin]);
  const size = asDouble(vm, width);
  if (size <= 0) return size === 0 && !exclusive ? vm.send(begin, '+', [new Float(0)]) : null;
  return vm.send(begin, '+', [new Float(size * (exclusive ? source.float() : source.inclusiveFloat()))]);
}

/** Nil for a bound that leaves nothing to choose from. */
function below(vm: VM, source: MersenneTwister, bound: RValue): RValue {
  if (bound === null) return null;
  if (bound instanceof RRange) return inRange(vm, source, bound);
  if (bound instanceof Float) return bound.value > 0 ? new Float(bound.value * source.float()) : null;
  const count = asInteger(vm, bound);
  return count > 0 ? source.below(count) : null;
}

const generatorMethods: Methods = {
  rand: [
    0,
    1,
    (vm, self, [bound]) => {
      const { source } = generatorOf(vm, self);
      const value = bound === undefined ? new Float(source.float()) : below(vm, source, bound);
      if (value === null)
        throw vm.error('ArgumentError', `invalid argument - ${bound === null ? '' : inspect(vm, bound)}`);
      return value;
    },
  ],
  random_number: [
    0,
    1,
    (vm, self, [bound = null]) => {
      const { source } = generatorOf(vm, self);
      return below(vm, source, bound) ?? new Float(source.float());
    },
  ],
  bytes: [
    1,
    1,
    (vm, self, [size]) => {
      const count = asCount(vm, size, 'negative string size (or size too big)');
      vm.checkSize(count);
      return RString.fromBytes(generatorOf(vm, self).source.bytes(count));
    },
  ],
  seed: [0, 0, (vm, self) => generatorOf(vm, self).seed],
};

const instanceMethods: Methods<RRandom> = {
  initialize: [0, 1, (vm, self, [seed]) => self.reseed(seed === undefined ? newSeed(vm) : asInteger(vm, seed))],
  '==': [
    1,
    1,
    (_vm, self, [other]) => other instanceof RRandom && JSON.stringify(self.source) === JSON.stringify(other.source),
  ],
};

const seeding: Methods = {
  srand: [
    0,
    1,
    (vm, _self, [seed]) => {
      const generator = vm.state(newDefault);
      const previous = generator.seed;
      generator.reseed(seed === undefined ? newSeed(vm) : asInteger(vm, seed));
      return previous;
    },
  ],
};

const kernelFunctions: Methods = {
  rand: [
    0,
    1,
    (vm, _self, [bound = null]) => {
      const { source } = vm.state(newDefault);
      if (bound instanceof RRange) return inRange(vm, source, bound);
      const count = bound === null || bound === false ? 0 : asInteger(vm, bound);
      return count === 0 ? new Float(source.float()) : source.below(count < 0 ? -count : count);
    },
  ],
};

/** Takes the `random:` keyword, and gives a function that picks an index below a count. */
function pickerOf(vm: VM, args: RValue[]): (count: number) => number {
  const given = takeKeywords(vm, args, ['random'])?.option('random');
  if (given === undefined || given instanceof RRandom || given === vm.classNamed('Random')) {
    const { source } = generatorOf(vm, given ?? null);
    return (count) => source.below(count);
  }
  return (count) => {
    const index = count > 1 ? asInt(vm, vm.send(given, 'rand', [count])) : 0;
    if (index < 0 || index >= count)
      throw vm.error('RangeError', `random number too ${index < 0 ? 'small' : 'big'} ${index}`);
    return index;
  };
}

function shuffle(items: RValue[], pick: (count: number) => number): RValue[] {
  for (let last = items.length - 1; last > 0; last--) {
    const other = pick(last + 1);
    [items[last], items[other]] = [items[other], items[last]];
  }
  return items;
}

/** Ruby draws a small sample from what is left in order, and a large one by swapping. */
function sample(items: RValue[], count: number, pick: (count: number) => number): RValue[] {
  if (count <= 10) return Array.from({ length: count }, () => items.splice(pick(items.length), 1)[0]);
  for (let at = 0; at < count; at++) {
    const other = at + pick(items.length - at);
    [items[at], items[other]] = [items[other], items[at]];
  }
  return items.slice(0, count);
}

const arrayMethods: Methods<RArray> = {
  shuffle: [0, 1, (vm, self, args) => new RArray(shuffle(self.items.slice(), pickerOf(vm, args)))],
  'shuffle!': [
    0,
    1,
    (vm, self, args) => {
      self.modify(vm);
      shuffle(self.items, pickerOf(vm, args));
      return self;
    },
  ],
  sample: [
    0,
    2,
    (vm, { items }, args) => {
      const pick = pickerOf(vm, args);
      if (args.length === 0) return items.length > 0 ? items[pick(items.length)] : null;
      const count = Math.min(asCount(vm, args[0], 'negative sample number'), items.length);
      return new RArray(sample(items.slice(), count, pick));
    },
  ],
};

export const randomClass: Definitions = {
  Random: {
    superclass: 'Object',
    allocate: () => new RRandom(),
    methods: [generatorMethods, instanceMethods],
    statics: [generatorMethods, seeding, { new_seed: [0, 0, newSeed], urandom: generatorMethods.bytes }],
    constants: { DEFAULT: (vm) => vm.classNamed('Random') },
  },
  Kernel: { functions: [kernelFunctions, seeding] },
  Array: { methods: arrayMethods },
};

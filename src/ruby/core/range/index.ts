import { eachStringUpTo } from '../../../text/successor.js';
import { toInteger } from '../../../values/numbers.js';
import {
  asInt,
  compare,
  type Definitions,
  eql,
  equal,
  Float,
  hashCode,
  type Integer,
  inspect,
  isInteger,
  type Methods,
  type NativeMethod,
  NativeProc,
  RArray,
  type RProc,
  RRange,
  RString,
  RSymbol,
  type RValue,
  signOf,
  str,
  symbol,
  toS,
  truthy,
  type VM,
} from '../../api.js';
import { extremeItem } from '../enumerable/ordering.js';
import { asCount, firstItems, itemsOf } from '../enumerable/traversal.js';
import { enumeratorFor, unknownSize, yielding } from '../enumerator/enumerator.js';
import { bisect } from './bisection.js';
import { eachStep, RSequence, sequenceClass, stepCount } from './sequence.js';

const isNumber = (vm: VM, value: RValue): boolean => typeof value === 'number' || vm.isA(value, 'Numeric');

/** NaN where the two have no order, so that every test of it fails. */
function order(vm: VM, a: RValue, b: RValue): number {
  if (typeof a === 'number' && typeof b === 'number') return a - b;
  const answer = vm.send(a, '<=>', [b]);
  return answer === null ? Number.NaN : signOf(vm, answer, a, b);
}

function cannotIterate(vm: VM, from: RValue): RValue {
  return vm.error('TypeError', `can't iterate from ${vm.className(from)}`);
}

function each(vm: VM, self: RRange, block: RProc): RRange {
  const { begin, end, exclusive } = self;
  if (typeof begin === 'number' && typeof end === 'number') {
    for (let at = begin, last = exclusive ? end - 1 : end; at <= last; at++) block.call1(at);
  } else if (begin instanceof RString && end instanceof RString) {
    eachStringUpTo(begin.text, end.text, exclusive, (text) => block.call1(new RString(text, begin.encoding)));
  } else if (begin instanceof RSymbol && end instanceof RSymbol) {
    eachStringUpTo(begin.name, end.name, exclusive, (name) => block.call1(symbol(name)));
  } else {
    if (!vm.respondsTo(begin, 'succ')) throw cannotIterate(vm, begin);
    for (let item = begin; ; item = vm.send(item, 'succ')) {
      const place = end === null ? -1 : order(vm, item, end);
      if (place < 0 || (place === 0 && !exclusive)) block.call1(item);
      if (!(place < 0)) break;
    }
  }
  return self;
}

function stepping(name: string): NativeMethod<RRange> {
  return [
    name === '%' ? 1 : 0,
    1,
    (vm, self, args, block) => {
      const { begin, end, exclusive } = self;
      const step = args.length === 0 ? 1 : isNumber(vm, args[0]) ? args[0] : asInt(vm, args[0]);
      const steps = { begin, end, step, exclusive };
      if (equal(vm, step, 0)) throw vm.error('ArgumentError', "step can't be 0");
      const isArithmetic = isNumber(vm, begin ?? end) && isNumber(vm, end ?? begin);
      if (!block)
        return isArithmetic ? new RSequence(vm, self, name, args, steps) : enumeratorFor(vm, self, name, args);
      if (compare(vm, step, 0) < 0) throw vm.error('ArgumentError', "step can't be negative");
      if (isArithmetic && begin !== null) {
        eachStep(vm, steps, block);
        return self;
      }
      let seen = 0;
      return each(vm, self, new NativeProc((items) => (seen++ % asInt(vm, step) === 0 ? block.call(items) : null)));
    },
  ];
}

function covers(vm: VM, { begin, end, exclusive }: RRange, value: RValue): boolean {
  if (begin !== null && !(order(vm, begin, value) <= 0)) return false;
  if (end === null) return true;
  return exclusive ? order(vm, value, end) < 0 : order(vm, value, end) <= 0;
}

function coversRange(vm: VM, self: RRange, other: RRange): boolean {
  if ((self.end !== null && other.end === null) || (self.begin !== null && other.begin === null)) return false;
  if (other.begin !== null && other.end !== null && !covers(vm, other, other.begin)) return false;
  if (other.begin !== null && !covers(vm, self, other.begin)) return false;
  if (self.end === null) return other.end !== null || other.exclusive || !self.exclusive;
  const place = order(vm, self.end, other.end);
  if (place > 0 || (place === 0 && (other.exclusive || !self.exclusive))) return true;
  if (self.exclusive || !other.exclusive || (isNumber(vm, other.end) && !isInteger(other.end))) return false;
  return order(vm, self.end, vm.send(other, 'max')) >= 0;
}

function includes(vm: VM, self: RRange, [value]: RValue[]): RValue {
  const { begin, end } = self;
  const isContinuous = [begin, end].some((bound) => isNumber(vm, bound) || vm.isA(bound, 'Time'));
  const isOpenText = (begin === null && end instanceof RString) || (end === null && begin instanceof RString);
  if (isContinuous || isOpenText) return covers(vm, self, value);
  if (begin instanceof RString && !(value instanceof RString)) return false;
  return vm.send(self, 'any?', [], new NativeProc(([item]) => equal(vm, item, value)));
}

function minimum(vm: VM, self: RRange, [count]: RValue[], block: RProc | undefined): RValue {
  if (self.begin === null) throw vm.error('RangeError', 'cannot get the minimum of beginless range');
  if (block && self.end === null) {
    throw vm.error('RangeError', 'cannot get the minimum of endless range with custom comparison method');
  }
  if (block) return extremeItem(vm, self, -1, count ?? null, block);
  if (count !== undefined) return vm.send(self, 'first', [count]);
  return covers(vm, self, self.begin) ? self.begin : null;
}

function maximum(vm: VM, self: RRange, [count]: RValue[], block: RProc | undefined): RValue {
  const { begin, end, exclusive } = self;
  if (end === null) throw vm.error('RangeError', 'cannot get the maximum of endless range');
  if (block || count !== undefined || (exclusive && !isNumber(vm, end))) {
    if (begin !== null) return extremeItem(vm, self, 1, count ?? null, block);
    throw vm.error('RangeError', 'cannot get the maximum of beginless range with custom comparison method');
  }
  const place = begin === null ? -1 : compare(vm, begin, end);
  if (place > 0) return null;
  if (!exclusive) return end;
  if (!isInteger(end)) throw vm.error('TypeError', 'cannot exclude non Integer end value');
  if (place === 0) return null;
  if (!isInteger(begin)) throw vm.error('TypeError', 'cannot exclude end value with non Integer begin value');
  return vm.send(end, '-', [1]);
}

function size(vm: VM, { begin, end, exclusive }: RRange): RValue {
  if (begin === null || (end === null && isNumber(vm, begin))) return new Float(Number.POSITIVE_INFINITY);
  return isNumber(vm, begin) && isNumber(vm, end) ? stepCount(vm, { begin, end, step: 1, exclusive }) : null;
}

function toArray(vm: VM, self: RRange): RArray {
  if (self.end === null) throw vm.error('RangeError', 'cannot convert endless range to an array');
  if (isInteger(self.begin) && isInteger(self.end)) vm.checkSize(Number(self.end) - Number(self.begin));
  return new RArray(itemsOf(vm, self));
}

function inherited(vm: VM, self: RRange, name: string, args: RValue[], block: RProc | undefined): RValue {
  return vm.moduleNamed('Enumerable').findMethod(name)?.call(vm, self, args, block) ?? null;
}

function search(vm: VM, { begin, end, exclusive }: RRange, block: RProc): RValue {
  if (typeof begin === 'number' && typeof end === 'number') {
    return bisect(vm, begin, exclusive ? end : end + 1, (at) => block.call1(at)) ?? null;
  }
  if (isNumber(vm, begin ?? end)) throw vm.unsupported('Range#bsearch over floats or an open range');
  throw vm.error('TypeError', `can't do binary search for ${vm.className(begin)}`);
}

const rangeMethods: Methods<RRange> = {
  initialize: [
    2,
    3,
    (vm, self, [begin, end, exclusive]) => {
      self.modify(vm);
      if (begin !== null && end !== null && Number.isNaN(order(vm, begin, end))) {
        throw vm.error('ArgumentError', 'bad value for range');
      }
      Object.assign(self, { begin, end, exclusive: truthy(exclusive) });
      return vm.classOf(self).name === 'Range' ? self.freeze() : self;
    },
  ],
  begin: [0, 0, (_vm, self) => self.begin],
  end: [0, 0, (_vm, self) => self.end],
  'exclude_end?': [0, 0, (_vm, self) => self.exclusive],
  first: [
    0,
    1,
    (vm, self, [count]) => {
      if (self.begin === null) throw vm.error('RangeError', 'cannot get the first element of beginless range');
      if (count === undefined) return self.begin;
      return new RArray(firstItems(vm, self, asCount(vm, count, 'negative array size (or size too big)')));
    },
  ],
  last: [
    0,
    1,
    (vm, self, args) => {
      if (self.end === null) throw vm.error('RangeError', 'cannot get the last element of endless range');
      return args.length === 0 ? self.end : vm.send(toArray(vm, self), 'last', args);
    },
  ],
  min: [0, 1, minimum],
  max: [0, 1, maximum],
  minmax: [
    0,
    0,
    (vm, self, args, block) => new RArray([minimum(vm, self, args, block), maximum(vm, self, args, block)]),
  ],
  size: [0, 0, size],
  count: [
    0,
    1,
    (vm, self, args, block) => {
      if (block || args.length > 0) return inherited(vm, self, 'count', args, block);
      if (self.begin === null || self.end === null) return new Float(Number.POSITIVE_INFINITY);
      return isInteger(self.begin) && isInteger(self.end) ? size(vm, self) : itemsOf(vm, self).length;
    },
  ],
  sum: [
    0,
    1,
    (vm, self, [initial = 0], block) => {
      if (block || !isInteger(self.begin) || !isInteger(self.end) || !isInteger(initial)) {
        return inherited(vm, self, 'sum', [initial], block);
      }
      const count = BigInt(size(vm, self) as Integer);
      return toInteger(BigInt(initial) + count * BigInt(self.begin) + (count * (count - 1n)) / 2n);
    },
  ],
  each: yielding('each', each),
  step: stepping('step'),
  '%': stepping('%'),
  bsearch: yielding('bsearch', search, { size: unknownSize }),
  'to_a entries': [0, 0, toArray],
  'include? member?': [1, 1, includes],
  '===': [1, 1, (vm, self, [value]) => covers(vm, self, value)],
  'cover?': [
    1,
    1,
    (vm, self, [value]) => (value instanceof RRange ? coversRange(vm, self, value) : covers(vm, self, value)),
  ],
  '==': [
    1,
    1,
    (vm, self, [other]) =>
      other instanceof RRange &&
      self.exclusive === other.exclusive &&
      equal(vm, self.begin, other.begin) &&
      equal(vm, self.end, other.end),
  ],
  'eql?': [1, 1, (_vm, self, [other]) => eql(self, other)],
  hash: [0, 0, (_vm, self) => hashCode(self)],
  to_s: [0, 0, (vm, self) => str(toS(vm, self.begin) + (self.exclusive ? '...' : '..') + toS(vm, self.end))],
  inspect: [
    0,
    0,
    (vm, { begin, end, exclusive }) => {
      const shown = (bound: RValue): string => (bound === null && begin !== end ? '' : inspect(vm, bound));
      return str(shown(begin) + (exclusive ? '...' : '..') + shown(end));
    },
  ],
};

export const rangeClasses: Definitions = {
  Range: {
    superclass: 'Object',
    includes: ['Enumerable'],
    allocate: () => new RRange(null, null, false),
    methods: rangeMethods,
  },
  ...sequenceClass,
};

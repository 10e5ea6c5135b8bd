import {
  asArray,
  asInt,
  asString,
  eql,
  equal,
  guardRecursion,
  hashCode,
  hashKey,
  inspect,
  MANY,
  type Methods,
  RArray,
  type RProc,
  RRange,
  type RValue,
  str,
  truthy,
  tryArray,
  tryString,
  type VM,
} from '../../api.js';
import { searchingMethods } from '../enumerable/searching.js';
import { asCount } from '../enumerable/traversal.js';
import { enumeratorFor, unknownSize, yielding } from '../enumerator/enumerator.js';
import { digInto } from '../hash/access.js';
import { bisect } from '../range/bisection.js';
import { RSequence } from '../range/sequence.js';
import { clampSpan, openSpan, outOfRange, rangeSpan, type Span } from '../range/span.js';
import { flattenItems, joinItems } from './nesting.js';

function itemAt(items: readonly RValue[], index: number): RValue {
  return items[index < 0 ? index + items.length : index] ?? null;
}

function sliceOf(items: readonly RValue[], span: Span | undefined): RArray | null {
  return span ? new RArray(items.slice(span[0], span[0] + span[1])) : null;
}

function steppedSlice(vm: VM, items: readonly RValue[], sequence: RSequence): RValue {
  const step = asInt(vm, sequence.step);
  if (step < 0) throw vm.unsupported('Array#[] with a negative step');
  const span = openSpan(vm, new RRange(sequence.begin, sequence.end, sequence.exclusive), items.length);
  const isOutside = !span || span[0] > items.length || span[1] > items.length;
  if (isOutside && step > 1) throw vm.error('RangeError', `${inspect(vm, sequence)} out of range`);
  const slice = sliceOf(items, span && clampSpan(span[0], span[1], items.length));
  return slice && new RArray(slice.items.filter((_, at) => at % step === 0));
}

/** `array[index]`, `array[start, count]` or `array[range]`. */
export function indexItems(vm: VM, items: readonly RValue[], index: RValue, count: RValue | undefined): RValue {
  if (count !== undefined) return sliceOf(items, clampSpan(asInt(vm, index), asInt(vm, count), items.length));
  if (index instanceof RRange) return sliceOf(items, rangeSpan(vm, index, items.length));
  return index instanceof RSequence ? steppedSlice(vm, items, index) : itemAt(items, asInt(vm, index));
}

export function valuesAt(vm: VM, items: readonly RValue[], indexes: readonly RValue[]): RArray {
  const values = indexes.flatMap((index) => {
    if (!(index instanceof RRange)) return [itemAt(items, asInt(vm, index))];
    const span = openSpan(vm, index, items.length);
    if (!span) throw outOfRange(vm, index);
    vm.checkSize(span[1]);
    return Array.from({ length: span[1] }, (_, at) => items[span[0] + at] ?? null);
  });
  return new RArray(values);
}

function keysOf(vm: VM, array: RValue): Set<unknown> {
  return new Set(asArray(vm, array).items.map(hashKey));
}

function union(vm: VM, self: RArray, others: RValue[]): RArray {
  const seen = new Set<unknown>();
  const all = [self, ...others].flatMap((array) => asArray(vm, array).items);
  return new RArray(all.filter((item) => seen.size < seen.add(hashKey(item)).size));
}

function intersection(vm: VM, self: RArray, others: RValue[]): RArray {
  const sets = others.map((other) => keysOf(vm, other));
  return new RArray(self.items.filter((item) => sets.every((keys) => keys.delete(hashKey(item)))));
}

function difference(vm: VM, self: RArray, others: RValue[]): RArray {
  const sets = others.map((other) => keysOf(vm, other));
  return new RArray(self.items.filter((item) => !sets.some((keys) => keys.has(hashKey(item)))));
}

function repeat(vm: VM, self: RArray, [operand]: RValue[]): RValue {
  const separator = tryString(vm, operand);
  if (separator) return joinItems(vm, self, separator);
  const { items } = self;
  const length = items.length * asCount(vm, operand, 'negative argument');
  vm.checkSize(length);
  return new RArray(Array.from({ length }, (_, at) => items[at % items.length]));
}

function compareItems(vm: VM, left: readonly RValue[], right: readonly RValue[]): RValue {
  for (let at = 0; at < left.length && at < right.length; at++) {
    const order = vm.send(left[at], '<=>', [right[at]]);
    if (order !== 0) return order;
  }
  return Math.sign(left.length - right.length);
}

function associated(vm: VM, self: RArray, column: number, wanted: RValue): RValue {
  const isWanted = (row: RValue): boolean =>
    row instanceof RArray && row.items.length > column && equal(vm, row.items[column], wanted);
  return self.items.find(isWanted) ?? null;
}

function transpose(vm: VM, self: RArray): RArray {
  const rows = self.items.map((row) => asArray(vm, row).items);
  const odd = rows.find((row) => row.length !== rows[0].length);
  if (odd) throw vm.error('IndexError', `element size differs (${odd.length} should be ${rows[0].length})`);
  return new RArray(rows[0]?.map((_, at) => new RArray(rows.map((row) => row[at]))));
}

export function rotated(vm: VM, items: readonly RValue[], count: RValue = 1): RValue[] {
  const cut = asInt(vm, count) % (items.length || 1);
  return items.slice(cut).concat(items.slice(0, cut));
}

function searchIndex(vm: VM, self: RArray, block: RProc): number | undefined {
  return bisect(vm, 0, self.items.length, (at) => block.call1(self.items[at] ?? null));
}

export const readingMethods: Methods<RArray> = {
  '[] slice': [1, 2, (vm, self, args) => indexItems(vm, self.items, args[0], args[1])],
  at: [1, 1, (vm, self, [index]) => itemAt(self.items, asInt(vm, index))],
  fetch: [
    1,
    2,
    (vm, { items }, [index, fallback], block) => {
      const at = asInt(vm, index);
      if (at >= -items.length && at < items.length) return itemAt(items, at);
      if (block) return block.call1(index);
      if (fallback !== undefined) return fallback;
      throw vm.error('IndexError', `index ${at} outside of array bounds: ${-items.length}...${items.length}`);
    },
  ],
  dig: [1, MANY, (vm, self, [index, ...rest]) => digInto(vm, itemAt(self.items, asInt(vm, index)), rest)],
  values_at: [0, MANY, (vm, self, indexes) => valuesAt(vm, self.items, indexes)],
  first: [
    0,
    1,
    (vm, { items }, [count]) =>
      count === undefined ? itemAt(items, 0) : new RArray(items.slice(0, asCount(vm, count, 'negative array size'))),
  ],
  last: [
    0,
    1,
    (vm, { items }, [count]) => {
      if (count === undefined) return itemAt(items, -1);
      return new RArray(items.slice(Math.max(items.length - asCount(vm, count, 'negative array size'), 0)));
    },
  ],
  'size length': [0, 0, (_vm, self) => self.items.length],
  'empty?': [0, 0, (_vm, self) => self.items.length === 0],
  'include?': [1, 1, (vm, self, [wanted]) => self.items.some((item) => equal(vm, item, wanted))],
  index: searchingMethods.find_index,
  rindex: [
    0,
    1,
    (vm, self, [wanted], block) => {
      if (wanted === undefined && !block) return enumeratorFor(vm, self, 'rindex', []);
      const at = self.items.findLastIndex((item = null) =>
        wanted === undefined ? truthy(block?.call1(item)) : equal(vm, item, wanted),
      );
      return at < 0 ? null : at;
    },
  ],
  assoc: [1, 1, (vm, self, [key]) => associated(vm, self, 0, key)],
  rassoc: [1, 1, (vm, self, [value]) => associated(vm, self, 1, value)],
  bsearch: yielding('bsearch', (vm, self: RArray, block) => self.items[searchIndex(vm, self, block) ?? -1] ?? null, {
    size: unknownSize,
  }),
  bsearch_index: yielding('bsearch_index', (vm, self: RArray, block) => searchIndex(vm, self, block) ?? null, {
    size: unknownSize,
  }),

  each: yielding('each', (_vm, self, block) => {
    for (let at = 0; at < self.items.length; at++) block.call1(self.items[at]);
    return self;
  }),
  each_index: yielding('each_index', (_vm, self, block) => {
    for (let at = 0; at < self.items.length; at++) block.call1(at);
    return self;
  }),
  'map collect': yielding('map', (_vm, self, block) => {
    const mapped: RValue[] = [];
    for (let at = 0; at < self.items.length; at++) mapped.push(block.call1(self.items[at]));
    return new RArray(mapped);
  }),

  '+': [
    1,
    1,
    (vm, self, [other]) => {
      const { items } = asArray(vm, other);
      vm.checkSize(self.items.length + items.length);
      return new RArray(self.items.concat(items));
    },
  ],
  '*': [1, 1, repeat],
  '-': [1, 1, difference],
  '&': [1, 1, intersection],
  '|': [1, 1, union],
  difference: [0, MANY, difference],
  intersection: [0, MANY, intersection],
  union: [0, MANY, union],
  'intersect?': [1, 1, (vm, self, others) => intersection(vm, self, others).items.length > 0],
  reverse: [0, 0, (_vm, self) => new RArray(self.items.toReversed())],
  rotate: [0, 1, (vm, self, [count]) => new RArray(rotated(vm, self.items, count))],
  flatten: [0, 1, (vm, self, [depth]) => new RArray(flattenItems(vm, self, asInt(vm, depth ?? -1)))],
  transpose: [0, 0, transpose],
  join: [
    0,
    1,
    (vm, self, [separator]) =>
      joinItems(vm, self, separator == null || self.items.length === 0 ? undefined : asString(vm, separator)),
  ],

  to_a: [0, 0, (vm, self) => (vm.classOf(self) === vm.classes.array ? self : new RArray(self.items.slice()))],
  'to_ary deconstruct': [0, 0, (_vm, self) => self],
  'inspect to_s': [
    0,
    0,
    (vm, self) =>
      str(
        `[${guardRecursion(vm, 'inspect', self, '...', () => self.items.map((item) => inspect(vm, item)).join(', '))}]`,
      ),
  ],
  '==': [
    1,
    1,
    (vm, self, [other]) => {
      if (self === other) return true;
      if (!(other instanceof RArray)) return vm.respondsTo(other, 'to_ary') && equal(vm, other, self);
      if (self.items.length !== other.items.length) return false;
      return guardRecursion(vm, '==', self, true, () =>
        self.items.every((item, at) => equal(vm, item, other.items[at])),
      );
    },
  ],
  '<=>': [
    1,
    1,
    (vm, self, [value]) => {
      const other = tryArray(vm, value);
      if (!other) return null;
      return other === self ? 0 : compareItems(vm, self.items, other.items);
    },
  ],
  'eql?': [1, 1, (_vm, self, [other]) => eql(self, other)],
  hash: [0, 0, (_vm, self) => hashCode(self)],
};

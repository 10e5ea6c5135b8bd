import {
  arityMessage,
  asArray,
  asInt,
  equal,
  MANY,
  type Methods,
  type NativeMethod,
  RArray,
  type RProc,
  RRange,
  type RValue,
  tryArray,
  type VM,
} from '../../api.js';
import { changing } from '../declarations.js';
import { filteringMethods } from '../enumerable/filtering.js';
import { sortItems, sortItemsBy } from '../enumerable/ordering.js';
import { firstSeen } from '../enumerable/searching.js';
import { asCount } from '../enumerable/traversal.js';
import { yielding } from '../enumerator/enumerator.js';
import { clampSpan, openSpan, outOfRange, rangeSpan, type Span } from '../range/span.js';
import { flattenItems } from './nesting.js';
import { rotated } from './reading.js';

/** More than this are not spread into a call, for the stack's sake. */
const MOST_ARGUMENTS = 1000;

function grow(vm: VM, { items }: RArray, length: number): void {
  vm.checkSize(length);
  while (items.length < length) items.push(null);
}

function appendAll(vm: VM, { items }: RArray, added: readonly RValue[]): void {
  vm.checkSize(items.length + added.length);
  for (const item of added) items.push(item);
}

function splice(vm: VM, self: RArray, [start, count]: Span, added: readonly RValue[]): void {
  if (start <= self.items.length && added.length <= MOST_ARGUMENTS) {
    self.items.splice(start, count, ...added);
    vm.checkSize(self.items.length);
    return;
  }
  const tail = added.concat(self.items.slice(start + count));
  grow(vm, self, start);
  self.items.length = start;
  appendAll(vm, self, tail);
}

/** An index to write at, which may lie past the end. */
function writableIndex(vm: VM, index: number, length: number): number {
  if (index < -length) throw vm.error('IndexError', `index ${index} too small for array; minimum: ${-length}`);
  return index < 0 ? index + length : index;
}

function writableSpan(vm: VM, range: RRange, length: number): Span {
  const span = openSpan(vm, range, length);
  if (!span) throw outOfRange(vm, range);
  return span;
}

function assign(vm: VM, self: RArray, args: RValue[]): RValue {
  self.modify(vm);
  const index = args[0];
  const value = args[args.length - 1];
  const { length } = self.items;
  if (args.length === 3) {
    const [start, count] = [asInt(vm, index), asInt(vm, args[1])];
    if (count < 0) throw vm.error('IndexError', `negative length (${count})`);
    splice(vm, self, [writableIndex(vm, start, length), count], tryArray(vm, value)?.items ?? [value]);
  } else if (index instanceof RRange) {
    splice(vm, self, writableSpan(vm, index, length), tryArray(vm, value)?.items ?? [value]);
  } else {
    const at = writableIndex(vm, asInt(vm, index), length);
    grow(vm, self, at + 1);
    self.items[at] = value;
  }
  return value;
}

function fill(vm: VM, self: RArray, args: RValue[], block: RProc | undefined): void {
  if (block ? args.length > 2 : args.length < 1) {
    throw vm.error('ArgumentError', block ? arityMessage(args.length, 0, 2) : arityMessage(0, 1, 3));
  }
  const value = block ? null : (args.shift() as RValue);
  const [from = null, count = null] = args;
  const { length } = self.items;
  let span: Span;
  if (from instanceof RRange && count === null) span = writableSpan(vm, from, length);
  else {
    const index = asInt(vm, from ?? 0);
    const start = index < 0 ? Math.max(index + length, 0) : index;
    span = [start, count === null ? length - start : asInt(vm, count)];
  }
  if (span[1] > 0 || from instanceof RRange) grow(vm, self, span[0] + span[1]);
  for (let at = span[0]; at < span[0] + span[1]; at++) self.items[at] = block ? block.call1(at) : value;
}

function initialize(vm: VM, self: RArray, [size = 0, value]: RValue[], block: RProc | undefined): void {
  const source = value === undefined ? tryArray(vm, size) : undefined;
  self.items = source ? source.items.slice() : [];
  if (source) return;
  const length = asCount(vm, size, 'negative array size');
  vm.checkSize(length);
  for (let at = 0; at < length; at++) self.items.push(block ? block.call1(at) : (value ?? null));
}

/** True where anything was removed. What a block has judged stays judged if it breaks out. */
function retain(vm: VM, self: RArray, keeps: (item: RValue) => unknown): boolean {
  self.modify(vm);
  const kept: RValue[] = [];
  let at = 0;
  try {
    for (; at < self.items.length; at++) {
      const item = self.items[at];
      if (keeps(item)) kept.push(item);
    }
  } finally {
    if (kept.length < at) self.items = kept.concat(self.items.slice(at));
  }
  return kept.length < at;
}

function deleteAt(vm: VM, self: RArray, index: RValue): RValue {
  const at = asInt(vm, index);
  if (at < -self.items.length || at >= self.items.length) return null;
  self.modify(vm);
  return self.items.splice(at, 1)[0];
}

function removing(fromEnd: boolean): NativeMethod<RArray> {
  return [
    0,
    1,
    (vm, self, [count]) => {
      self.modify(vm);
      const { items } = self;
      if (count === undefined) return (fromEnd ? items.pop() : items.shift()) ?? null;
      const size = Math.min(asCount(vm, count, 'negative array size'), items.length);
      return new RArray(items.splice(fromEnd ? items.length - size : 0, size));
    },
  ];
}

function replacing(
  least: number,
  most: number,
  make: (vm: VM, self: RArray, args: RValue[], block?: RProc) => RValue[],
): NativeMethod<RArray> {
  return changing(least, most, (vm, self: RArray, args, block) => {
    self.items = make(vm, self, args, block);
  });
}

export const changingMethods: Methods<RArray> = {
  initialize: changing(0, 2, initialize),
  '[]=': [2, 3, assign],
  '<<': changing(1, 1, appendAll),
  'push append': changing(0, MANY, appendAll),
  'unshift prepend': changing(0, MANY, (vm, self, added) => splice(vm, self, [0, 0], added)),
  concat: changing(0, MANY, (vm, self, others) =>
    appendAll(
      vm,
      self,
      others.flatMap((other) => asArray(vm, other).items),
    ),
  ),
  insert: changing(1, MANY, (vm, self, [index, ...added]) => {
    const at = asInt(vm, index);
    if (added.length > 0) splice(vm, self, [writableIndex(vm, at, self.items.length + 1), 0], added);
  }),
  fill: changing(0, 3, fill),
  pop: removing(true),
  shift: removing(false),
  delete: [
    1,
    1,
    (vm, self, [wanted], block) => {
      const found = self.items.findLast((item) => equal(vm, item, wanted));
      if (found === undefined) return block ? block.call1(wanted) : null;
      retain(vm, self, (item) => !equal(vm, item, wanted));
      return found;
    },
  ],
  delete_at: [1, 1, (vm, self, [index]) => deleteAt(vm, self, index)],
  'slice!': [
    1,
    2,
    (vm, self, [index, count]) => {
      self.modify(vm);
      const { items } = self;
      let span: Span | undefined;
      if (count !== undefined) span = clampSpan(asInt(vm, index), asInt(vm, count), items.length);
      else if (index instanceof RRange) span = rangeSpan(vm, index, items.length);
      else return deleteAt(vm, self, index);
      return span ? new RArray(items.splice(span[0], span[1])) : null;
    },
  ],
  ...filteringMethods<RArray>((vm, self, keeps) => retain(vm, self, (item) => keeps([item]))),
  'compact!': [0, 0, (vm, self) => (retain(vm, self, (item) => item !== null) ? self : null)],
  'uniq!': [0, 0, (vm, self, _args, block) => (retain(vm, self, firstSeen(block)) ? self : null)],
  'flatten!': [
    0,
    1,
    (vm, self, [level]) => {
      self.modify(vm);
      const depth = asInt(vm, level ?? -1);
      if (depth === 0 || !self.items.some((item) => tryArray(vm, item))) return null;
      self.items = flattenItems(vm, self, depth);
      return self;
    },
  ],
  'map! collect!': yielding('map!', (vm, self, block) => {
    self.modify(vm);
    for (let at = 0; at < self.items.length; at++) {
      const mapped = block.call1(self.items[at]);
      grow(vm, self, at);
      self.items[at] = mapped;
    }
    return self;
  }),
  clear: replacing(0, 0, () => []),
  replace: replacing(1, 1, (vm, _self, [other]) => asArray(vm, other).items.slice()),
  'reverse!': replacing(0, 0, (_vm, self) => self.items.reverse()),
  'rotate!': replacing(0, 1, (vm, self, [count]) => rotated(vm, self.items, count)),
  'sort!': replacing(0, 0, (vm, self, _args, block) => sortItems(vm, self.items.slice(), block)),
  'sort_by!': yielding('sort_by!', (vm, self, block) => {
    self.modify(vm);
    self.items = sortItemsBy(vm, self, block);
    return self;
  }),
};

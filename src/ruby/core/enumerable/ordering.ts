import { compareStrings } from '../../../text/compare.js';
import { compare, type Methods, RArray, type RProc, RString, type RValue, signOf, type VM } from '../../api.js';
import { enumeratorFor, sizeOfReceiver, yielding } from '../enumerator/enumerator.js';
import { asCount, itemsOf } from './traversal.js';

type Order<Item> = (a: Item, b: Item) => number;

interface Keyed {
  readonly item: RValue;
  readonly key: RValue;
}

/**
 * Ruby sorts with glibc's stable merge sort. Comparing the same pairs in the same order
 * gives the same result for an inconsistent block, and the same pair in an error.
 */
function mergeSort<Item>(items: Item[], order: Order<Item>): Item[] {
  if (items.length < 2) return items;
  const left = mergeSort(items.slice(0, items.length >> 1), order);
  const right = mergeSort(items.slice(items.length >> 1), order);
  for (let i = 0, j = 0; i + j < items.length; ) {
    const takesLeft = j === right.length || (i < left.length && order(left[i], right[j]) <= 0);
    items[i + j] = takesLeft ? left[i++] : right[j++];
  }
  return items;
}

function orderOf(vm: VM, block: RProc | undefined): Order<RValue> {
  return block ? (a, b) => signOf(vm, block.call([a, b]), a, b) : (a, b) => compare(vm, a, b);
}

function isPlainString(item: RValue): item is RString {
  return item instanceof RString && !item.klass;
}

/** Sorts the list in place. */
export function sortItems(vm: VM, items: RValue[], block: RProc | undefined): RValue[] {
  if (!block && items.every(isPlainString)) return items.sort((a, b) => compareStrings(a.text, b.text));
  return mergeSort(items, orderOf(vm, block));
}

function keyedItems(vm: VM, self: RValue, block: RProc): Keyed[] {
  return itemsOf(vm, self).map((item) => ({ item, key: block.call1(item) }));
}

export function sortItemsBy(vm: VM, self: RValue, block: RProc): RValue[] {
  return mergeSort(keyedItems(vm, self, block), (a, b) => compare(vm, a.key, b.key)).map(({ item }) => item);
}

/** The first of the least items for a sign of -1, and of the greatest for 1. */
function extreme<Item>(items: readonly Item[], sign: number, order: Order<Item>): Item | undefined {
  let best = items[0];
  for (let at = 1; at < items.length; at++) if (order(items[at], best) * sign > 0) best = items[at];
  return best;
}

function leading(vm: VM, sorted: RValue[], sign: number, count: RValue): RArray {
  const size = asCount(vm, count, `negative size (${count})`);
  return new RArray((sign > 0 ? sorted.reverse() : sorted).slice(0, size));
}

export function extremeItem(vm: VM, self: RValue, sign: number, count: RValue, block: RProc | undefined): RValue {
  const items = itemsOf(vm, self);
  if (count !== null) return leading(vm, sortItems(vm, items, block), sign, count);
  // An array asks the best so far about each item, and anything else asks the item.
  const order: Order<RValue> = self instanceof RArray && !block ? (a, b) => -compare(vm, b, a) : orderOf(vm, block);
  return extreme(items, sign, order) ?? null;
}

function extremeByKey(vm: VM, keyed: readonly Keyed[], sign: number): RValue {
  return extreme(keyed, sign, (a, b) => compare(vm, a.key, b.key))?.item ?? null;
}

function extremeBy(name: string, sign: number): Methods[string] {
  return [
    0,
    1,
    (vm, self, args, block) => {
      if (!block) return enumeratorFor(vm, self, name, args, sizeOfReceiver);
      if (args[0] != null) return leading(vm, sortItemsBy(vm, self, block), sign, args[0]);
      return extremeByKey(vm, keyedItems(vm, self, block), sign);
    },
  ];
}

export const orderingMethods: Methods = {
  sort: [0, 0, (vm, self, _args, block) => new RArray(sortItems(vm, itemsOf(vm, self), block))],
  sort_by: yielding('sort_by', (vm, self, block) => new RArray(sortItemsBy(vm, self, block))),
  min: [0, 1, (vm, self, [count = null], block) => extremeItem(vm, self, -1, count, block)],
  max: [0, 1, (vm, self, [count = null], block) => extremeItem(vm, self, 1, count, block)],
  minmax: [
    0,
    0,
    (vm, self, _args, block) => {
      const all = new RArray(itemsOf(vm, self));
      return new RArray([-1, 1].map((sign) => extremeItem(vm, all, sign, null, block)));
    },
  ],
  min_by: extremeBy('min_by', -1),
  max_by: extremeBy('max_by', 1),
  minmax_by: yielding('minmax_by', (vm, self, block) => {
    const keyed = keyedItems(vm, self, block);
    return new RArray([-1, 1].map((sign) => extremeByKey(vm, keyed, sign)));
  }),
};

import { mergeSort } from '../../../base/merge-sort.js';
import { compareStrings } from '../../../text/compare.js';
import { compare, type Methods, RArray, type RProc, RString, type RValue, signOf, type VM } from '../../api.js';
import { enumeratorFor, sizeOfReceiver, yielding } from '../enumerator/enumerator.js';
import { asCount, itemsOf } from './traversal.js';

type Order<Item> = (a: Item, b: Item) => number;

interface Keyed {
  readonly item: RValue;
  readonly key: RValue;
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

/**
 * Moves the `count` least items to the front, and gives the last pivot. Which of several equal items
 * get there depends on every swap, so this is the three-way quickselect that Ruby uses.
 */
function selectLeast<Item>(items: Item[], count: number, order: Order<Item>): Item {
  const swap = (a: number, b: number): void => {
    [items[a], items[b]] = [items[b], items[a]];
  };
  for (let low = 0, high = items.length - 1; ; ) {
    swap((low + high) >> 1, high);
    let less = low;
    let equal = high;
    for (let at = low; at < equal; ) {
      const place = order(items[at], items[high]);
      if (place === 0) swap(at, --equal);
      else if (place < 0) swap(at++, less++);
      else at++;
    }
    for (let from = high, to = less; from >= equal && from > to; ) swap(from--, to++);
    const greater = less + high + 1 - equal;
    if (count < less) high = less - 1;
    else if (count > greater) low = greater;
    else return items[less];
  }
}

/** The `count` least or greatest items, best first. Ruby prunes whenever it holds four times that many. */
function leading<Item>(items: readonly Item[], sign: number, count: number, order: Order<Item>): Item[] {
  const ranking: Order<Item> = (a, b) => -sign * order(a, b);
  const best: Item[] = [];
  let bar: Item | undefined;
  const prune = (): void => {
    if (best.length <= count) return;
    bar = selectLeast(best, count, ranking);
    best.length = count;
  };
  for (const item of count > 0 ? items : []) {
    if ((bar === undefined || ranking(item, bar) < 0) && best.push(item) === count * 4) prune();
  }
  prune();
  const sorted = mergeSort(best, order);
  return sign > 0 ? sorted.reverse() : sorted;
}

function asSize(vm: VM, count: RValue): number {
  return asCount(vm, count, `negative size (${count})`);
}

export function extremeItem(vm: VM, self: RValue, sign: number, count: RValue, block: RProc | undefined): RValue {
  const items = itemsOf(vm, self);
  if (count !== null) return new RArray(leading(items, sign, asSize(vm, count), orderOf(vm, block)));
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
      if (args[0] == null) return extremeByKey(vm, keyedItems(vm, self, block), sign);
      const best = leading(keyedItems(vm, self, block), sign, asSize(vm, args[0]), (a, b) => compare(vm, a.key, b.key));
      return new RArray(best.map(({ item }) => item));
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

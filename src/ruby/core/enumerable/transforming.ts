import { addIntegers } from '../../../values/numbers.js';
import {
  asDouble,
  asHash,
  asInt,
  asName,
  Float,
  isInteger,
  isNumeric,
  MANY,
  type Methods,
  RArray,
  RHash,
  type RProc,
  type RValue,
  truthy,
  tryArray,
  type VM,
} from '../../api.js';
import { sizeOfReceiver, yielding } from '../enumerator/enumerator.js';
import { RRational } from '../numeric/rational-value.js';
import { asPair, collect, itemsOf, traverse, yieldApart, zipColumn } from './traversal.js';

/** Adds floats with Kahan-Babuska compensation, as Ruby does, for as long as every term is a number. */
function sum(vm: VM, initial: RValue, terms: readonly RValue[]): RValue {
  let total = initial;
  let compensation = 0;
  const settle = (): RValue => (total instanceof Float && compensation ? new Float(total.value + compensation) : total);
  const isReal = (value: RValue): boolean => isNumeric(value) || value instanceof RRational;
  for (const term of terms) {
    if (isInteger(total) && isInteger(term)) total = addIntegers(total, term);
    else if ((total instanceof Float || term instanceof Float) && isReal(total) && isReal(term)) {
      const [a, b] = [asDouble(vm, total), asDouble(vm, term)];
      if (Number.isFinite(a + b)) compensation += Math.abs(a) >= Math.abs(b) ? a - (a + b) + b : b - (a + b) + a;
      total = new Float(a + b);
    } else {
      total = vm.send(settle(), '+', [term]);
      compensation = 0;
    }
  }
  return settle();
}

function inject(vm: VM, self: RValue, args: RValue[], block: RProc | undefined): RValue {
  const operator = args.length === 2 || (args.length === 1 && !block) ? asName(vm, args.pop() as RValue) : undefined;
  let memo: RValue | undefined = args[0];
  traverse(vm, self, (item) => {
    if (memo === undefined) memo = item;
    else if (operator !== undefined) memo = vm.send(memo, operator, [item]);
    else if (block) memo = block.call([memo, item]);
    else throw vm.error('LocalJumpError', 'no block given');
  });
  return memo ?? null;
}

function cycleSize(vm: VM, self: RValue, [count = null]: RValue[]): RValue {
  const size = sizeOfReceiver(vm, self);
  if (size === null || size === 0) return size;
  return count === null ? new Float(Number.POSITIVE_INFINITY) : vm.send(size, '*', [Math.max(asInt(vm, count), 0)]);
}

export const transformingMethods: Methods = {
  'to_a entries': [0, MANY, (vm, self, args) => new RArray(itemsOf(vm, self, args))],
  'map collect': yielding('map', (vm, self, block) => {
    const spreadsPairs = self instanceof RHash && block.isLambda && block.arity > 1;
    return new RArray(
      collect(vm, self, (item, several, keep) => {
        keep(yieldApart(block, item, spreadsPairs && item instanceof RArray ? item.items : several));
      }),
    );
  }),
  'flat_map collect_concat': yielding('flat_map', (vm, self, block) => {
    const flat = collect(vm, self, (item, several, keep) => {
      const mapped = yieldApart(block, item, several);
      for (const part of tryArray(vm, mapped)?.items ?? [mapped]) keep(part);
    });
    return new RArray(flat);
  }),
  filter_map: yielding('filter_map', (vm, self, block) => {
    const kept = collect(vm, self, (item, several, keep) => {
      const mapped = yieldApart(block, item, several);
      if (truthy(mapped)) keep(mapped);
    });
    return new RArray(kept);
  }),
  to_h: [
    0,
    MANY,
    (vm, self, args, block) => {
      const hash = new RHash();
      let index = 0;
      const add = (item: RValue, several?: RValue[]): void => {
        const pair = block ? yieldApart(block, item, several) : item;
        const [key, value] = asPair(vm, pair, self instanceof RArray ? index++ : undefined);
        hash.set(key, value);
      };
      traverse(vm, self, add, args);
      return hash;
    },
  ],
  'inject reduce': [0, 2, inject],
  sum: [
    0,
    1,
    (vm, self, [initial = 0], block) =>
      sum(
        vm,
        initial,
        collect(vm, self, (item, _several, keep) => keep(block ? block.call1(item) : item)),
      ),
  ],
  group_by: yielding('group_by', (vm, self, block) => {
    const groups = new RHash();
    traverse(vm, self, (item) => {
      const key = block.call1(item);
      const group = groups.get(key);
      if (group instanceof RArray) group.items.push(item);
      else groups.set(key, new RArray([item]));
    });
    return groups;
  }),
  partition: yielding('partition', (vm, self, block) => {
    const halves = [new RArray(), new RArray()];
    traverse(vm, self, (item) => halves[truthy(block.call1(item)) ? 0 : 1].items.push(item));
    return new RArray(halves);
  }),
  tally: [
    0,
    1,
    (vm, self, [into]) => {
      const counts = into === undefined ? new RHash() : asHash(vm, into);
      counts.modify(vm);
      traverse(vm, self, (item) => {
        const count = counts.entry(item)?.value ?? 0;
        if (!isInteger(count))
          throw vm.error('TypeError', `wrong argument type ${vm.className(count)} (expected Integer)`);
        counts.set(item, addIntegers(count, 1));
      });
      return counts;
    },
  ],
  zip: [
    0,
    MANY,
    (vm, self, others, block) => {
      const items = itemsOf(vm, self);
      const columns = others.map((other) => zipColumn(vm, other, items.length));
      const rows = items.map((item, at) => new RArray([item, ...columns.map((column) => column[at] ?? null)]));
      if (block) for (const row of rows) block.call1(row);
      return block ? null : new RArray(rows);
    },
  ],
  each_with_index: yielding(
    'each_with_index',
    (vm, self, block, args) => {
      let index = 0;
      traverse(vm, self, (item) => void block.call([item, index++]), args);
      return self;
    },
    { most: MANY },
  ),
  each_with_object: yielding(
    'each_with_object',
    (vm, self, block, [memo]) => {
      traverse(vm, self, (item) => void block.call([item, memo]));
      return memo;
    },
    { least: 1 },
  ),
  each_entry: yielding(
    'each_entry',
    (vm, self, block, args) => {
      traverse(vm, self, (item) => void block.call1(item), args);
      return self;
    },
    { most: MANY },
  ),
  reverse_each: yielding(
    'reverse_each',
    (vm, self, block, args) => {
      for (const item of itemsOf(vm, self, args).reverse()) block.call1(item);
      return self;
    },
    { most: MANY },
  ),
  cycle: yielding(
    'cycle',
    (vm, self, block, [count = null]) => {
      const rounds = count === null ? Number.POSITIVE_INFINITY : asInt(vm, count);
      if (rounds <= 0) return null;
      const items = collect(vm, self, (item, _several, keep) => {
        keep(item);
        block.call1(item);
      });
      for (let round = 1; round < rounds && items.length > 0; round++) for (const item of items) block.call1(item);
      return null;
    },
    { most: 1, size: cycleSize },
  ),
};

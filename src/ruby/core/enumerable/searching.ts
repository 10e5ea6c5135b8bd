import {
  caseEqual,
  equal,
  hashKey,
  type Methods,
  type NativeMethod,
  RArray,
  type RProc,
  type RValue,
  truthy,
  type VM,
} from '../../api.js';
import { enumeratorFor, unknownSize, yielding } from '../enumerator/enumerator.js';
import { asCount, collect, firstItems, itemsOf, testOf, traverse, type Visitor, yieldApart } from './traversal.js';

/** Counts the items that pass, and stops at `enough`. */
function countPassing(vm: VM, self: RValue, test: Visitor, enough: number): number {
  let count = 0;
  traverse(vm, self, (item, several) => test(item, several) && ++count === enough);
  return count;
}

function quantifier(enough: number, wanted: number): NativeMethod {
  return [0, 1, (vm, self, [pattern], block) => countPassing(vm, self, testOf(vm, pattern, block), enough) === wanted];
}

function filtered(vm: VM, self: RValue, test: Visitor): RArray {
  return new RArray(collect(vm, self, (item, several, keep) => test(item, several) && keep(item)));
}

function grep(wanted: boolean): NativeMethod {
  return [
    1,
    1,
    (vm, self, [pattern], block) => {
      const { lastMatch } = vm;
      const found = collect(vm, self, (item, _several, keep) => {
        if (caseEqual(vm, pattern, item) === wanted) keep(block ? block.call1(item) : item);
      });
      if (!block) vm.lastMatch = lastMatch;
      return new RArray(found);
    },
  ];
}

/** Passes the first of each set of items that are `eql?`, or that the block maps to such. */
export function firstSeen(block: RProc | undefined): Visitor {
  const seen = new Set<unknown>();
  return (item, several) => seen.size < seen.add(hashKey(block ? yieldApart(block, item, several) : item)).size;
}

const take = (vm: VM, self: RValue, count: RValue): RArray =>
  new RArray(firstItems(vm, self, asCount(vm, count, 'attempt to take negative size')));

export const searchingMethods: Methods = {
  'all?': [
    0,
    1,
    (vm, self, [pattern], block) => {
      const test = testOf(vm, pattern, block);
      return countPassing(vm, self, (item, several) => !test(item, several), 1) === 0;
    },
  ],
  'any?': quantifier(1, 1),
  'none?': quantifier(1, 0),
  'one?': quantifier(2, 1),
  'include? member?': [1, 1, (vm, self, [wanted]) => countPassing(vm, self, (item) => equal(vm, item, wanted), 1) > 0],
  count: [
    0,
    1,
    (vm, self, [wanted], block) => {
      if (wanted !== undefined) return countPassing(vm, self, (item) => equal(vm, item, wanted), 0);
      return countPassing(vm, self, block ? testOf(vm, undefined, block) : () => true, 0);
    },
  ],
  'find detect': yielding(
    'find',
    (vm, self, block, [ifNone = null]) => {
      let found: RValue | undefined;
      traverse(vm, self, (item) => {
        if (truthy(block.call1(item))) found = item;
        return found !== undefined;
      });
      return found === undefined && ifNone !== null ? vm.send(ifNone, 'call') : (found ?? null);
    },
    { most: 1, size: unknownSize },
  ),
  find_index: [
    0,
    1,
    (vm, self, [wanted], block) => {
      if (wanted === undefined && !block) return enumeratorFor(vm, self, 'find_index', []);
      const test: Visitor = wanted === undefined ? testOf(vm, undefined, block) : (item) => equal(vm, item, wanted);
      let index = -1;
      const counting: Visitor = (item, several) => ++index >= 0 && test(item, several);
      return countPassing(vm, self, counting, 1) > 0 ? index : null;
    },
  ],
  'select filter find_all': yielding('select', (vm, self, block) =>
    filtered(vm, self, (item) => truthy(block.call1(item))),
  ),
  reject: yielding('reject', (vm, self, block) => filtered(vm, self, (item) => !truthy(block.call1(item)))),
  compact: [0, 0, (vm, self) => filtered(vm, self, (item) => item !== null)],
  uniq: [0, 0, (vm, self, _args, block) => filtered(vm, self, firstSeen(block))],
  grep: grep(true),
  grep_v: grep(false),
  first: [
    0,
    1,
    (vm, self, [count]) => (count === undefined ? (firstItems(vm, self, 1)[0] ?? null) : take(vm, self, count)),
  ],
  take: [1, 1, (vm, self, [count]) => take(vm, self, count)],
  take_while: yielding(
    'take_while',
    (vm, self, block) =>
      new RArray(collect(vm, self, (item, several, keep) => !truthy(yieldApart(block, item, several)) || keep(item))),
    { size: unknownSize },
  ),
  drop: [
    1,
    1,
    (vm, self, [count]) => new RArray(itemsOf(vm, self).slice(asCount(vm, count, 'attempt to drop negative size'))),
  ],
  drop_while: yielding(
    'drop_while',
    (vm, self, block) => {
      let isDropping = true;
      return filtered(vm, self, (item) => {
        isDropping &&= truthy(block.call1(item));
        return !isDropping;
      });
    },
    { size: unknownSize },
  ),
};

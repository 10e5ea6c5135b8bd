import { toInteger } from '../../../values/numbers.js';
import { asArray, asInt, MANY, type Methods, type NativeMethod, RArray, type RValue, type VM } from '../../api.js';
import { yielding } from '../enumerator/enumerator.js';

/** Says which indexes may follow those already chosen. */
type Rule = (index: number, chosen: readonly number[]) => boolean;

/** Visits every choice of one item from each pool that the rule allows, in dictionary order. */
function eachChoice(pools: readonly (readonly RValue[])[], allows: Rule, visit: (choice: RArray) => unknown): void {
  const chosen: number[] = [];
  const extend = (): void => {
    if (chosen.length === pools.length) {
      visit(new RArray(chosen.map((index, at) => pools[at][index])));
      return;
    }
    for (let index = 0; index < pools[chosen.length].length; index++) {
      if (!allows(index, chosen)) continue;
      chosen.push(index);
      extend();
      chosen.pop();
    }
  };
  extend();
}

function fallingProduct(from: number, factors: number): bigint {
  let product = 1n;
  for (let at = 0; at < factors && product > 0n; at++) product *= BigInt(from - at);
  return product;
}

function binomial(n: number, k: number): bigint {
  return k > n && k > 0 ? 0n : fallingProduct(n, k) / fallingProduct(k, k);
}

function choices(
  name: string,
  least: number,
  ruleFor: (length: number, size: number) => Rule,
  countFor: (length: number, size: number) => bigint,
): NativeMethod<RArray> {
  const sizeOf = (vm: VM, self: RArray, [size]: RValue[]): number =>
    asInt(vm, least ? size : (size ?? self.items.length));
  const count = (vm: VM, self: RArray, args: RValue[]): RValue => {
    const size = sizeOf(vm, self, args);
    return size < 0 ? 0 : toInteger(countFor(self.items.length, size));
  };
  return yielding(
    name,
    (vm, self: RArray, block, args) => {
      if (count(vm, self, args) === 0) return self;
      const size = sizeOf(vm, self, args);
      vm.checkSize(size);
      const pools = new Array<RValue[]>(size).fill(self.items.slice());
      eachChoice(pools, ruleFor(self.items.length, size), (choice) => block.call1(choice));
      return self;
    },
    { least, most: 1, size: count },
  );
}

const anyIndex: Rule = () => true;

export const combinationMethods: Methods<RArray> = {
  combination: choices(
    'combination',
    1,
    (length, size) => (index, chosen) => index > (chosen.at(-1) ?? -1) && length - index >= size - chosen.length,
    binomial,
  ),
  repeated_combination: choices(
    'repeated_combination',
    1,
    () => (index, chosen) => index >= (chosen.at(-1) ?? 0),
    (length, size) => binomial(length + size - 1, size),
  ),
  permutation: choices('permutation', 0, () => (index, chosen) => !chosen.includes(index), fallingProduct),
  repeated_permutation: choices(
    'repeated_permutation',
    1,
    () => anyIndex,
    (length, size) => BigInt(length) ** BigInt(size),
  ),
  product: [
    0,
    MANY,
    (vm, self, others, block) => {
      const pools = [self, ...others].map((array) => asArray(vm, array).items.slice());
      if (!block) vm.checkSize(pools.reduce((size, pool) => size * pool.length, 1));
      const rows: RValue[] = [];
      eachChoice(pools, anyIndex, (row) => (block ? block.call1(row) : rows.push(row)));
      return block ? self : new RArray(rows);
    },
  ],
};

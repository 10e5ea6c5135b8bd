import {
  asInt,
  caseEqual,
  describeType,
  iterate,
  RArray,
  RHash,
  type RProc,
  RRange,
  type RValue,
  truthy,
  tryArray,
  type VM,
} from '../../api.js';
import { packed } from '../enumerator/enumerator.js';
import { eachEntry } from '../hash/access.js';

/** `several` is there where `each` did not yield exactly one value. To return true stops the traversal. */
export type Visitor = (item: RValue, several?: RValue[]) => unknown;

export function traverse(vm: VM, self: RValue, visit: Visitor, args?: RValue[]): void {
  if (self instanceof RArray && !self.klass) {
    for (let at = 0; at < self.items.length; at++) if (visit(self.items[at]) === true) return;
  } else if (self instanceof RHash && !self.klass) {
    eachEntry(self, ({ key, value }) => visit(new RArray([key, value])) === true);
  } else {
    iterate(vm, self, (yielded) => (yielded.length === 1 ? visit(yielded[0]) : visit(packed(yielded), yielded)), args);
  }
}

/** A new list of all the items. */
export function itemsOf(vm: VM, self: RValue, args?: RValue[]): RValue[] {
  if (self instanceof RArray && !self.klass) return self.items.slice();
  return collect(vm, self, (item, _several, keep) => keep(item), args);
}

/** Gathers what `step` keeps. To return true stops the traversal. */
export function collect(
  vm: VM,
  self: RValue,
  step: (item: RValue, several: RValue[] | undefined, keep: (value: RValue) => void) => unknown,
  args?: RValue[],
): RValue[] {
  const kept: RValue[] = [];
  const keep = (value: RValue): void => vm.checkSize(kept.push(value));
  traverse(vm, self, (item, several) => step(item, several, keep), args);
  return kept;
}

export function firstItems(vm: VM, self: RValue, count: number): RValue[] {
  let left = count;
  if (left === 0) return [];
  return collect(vm, self, (item, _several, keep) => {
    keep(item);
    return --left === 0;
  });
}

/** Yields as `each` did, for the methods whose block sees several values apart. */
export function yieldApart(block: RProc, item: RValue, several: RValue[] | undefined): RValue {
  return several ? block.call(several.slice()) : block.call1(item);
}

/** The test of `all?` and its kin: a pattern, a block, or the item's own truth. */
export function testOf(
  vm: VM,
  pattern: RValue | undefined,
  block: RProc | undefined,
): (...seen: Parameters<Visitor>) => boolean {
  if (pattern !== undefined) return (item) => caseEqual(vm, pattern, item);
  return block ? (item, several) => truthy(yieldApart(block, item, several)) : truthy;
}

export function asCount(vm: VM, value: RValue, whenNegative: string): number {
  const count = asInt(vm, value);
  if (count < 0) throw vm.error('ArgumentError', whenNegative);
  return count;
}

/** The key and value that an item gives to `to_h`. Only arrays tell the index in their errors. */
export function asPair(vm: VM, item: RValue, index?: number): RValue[] {
  const pair = tryArray(vm, item)?.items;
  if (pair?.length === 2) return pair;
  const place = index === undefined ? '' : ` at ${index}`;
  if (!pair)
    throw vm.error(
      'TypeError',
      `wrong element type ${place ? vm.className(item) : describeType(vm, item)}${place} (expected array)`,
    );
  const fault = place ? `wrong array length${place}` : 'element has wrong array length';
  throw vm.error('ArgumentError', `${fault} (expected 2, was ${pair.length})`);
}

/** The leading items of an argument of `zip`. */
export function zipColumn(vm: VM, source: RValue, count: number): RValue[] {
  const array = source instanceof RRange ? undefined : tryArray(vm, source);
  if (array) return array.items;
  if (vm.respondsTo(source, 'each')) return firstItems(vm, source, count);
  throw vm.error('TypeError', `wrong argument type ${vm.className(source)} (must respond to :each)`);
}

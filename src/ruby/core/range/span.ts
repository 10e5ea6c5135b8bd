import { asInt, inspect, type RObject, type RRange, type VM } from '../../api.js';

/** A stretch of an array or a string. */
export type Span = readonly [start: number, count: number];

/** The stretch that a range names, which may reach past the end. Undefined where it starts before the first item. */
export function openSpan(vm: VM, range: RRange, length: number): Span | undefined {
  const begin = range.begin === null ? 0 : asInt(vm, range.begin);
  const end = range.end === null ? -1 : asInt(vm, range.end);
  const start = begin < 0 ? begin + length : begin;
  const stop = (end < 0 ? end + length : end) + (range.exclusive && range.end !== null ? 0 : 1);
  return start < 0 ? undefined : [start, Math.max(stop - start, 0)];
}

/** Cuts a stretch to what is there. Undefined where it starts outside; the very end is inside. */
export function clampSpan(start: number, count: number, length: number): Span | undefined {
  const from = start < 0 ? start + length : start;
  return from < 0 || from > length || count < 0 ? undefined : [from, Math.min(count, length - from)];
}

export function rangeSpan(vm: VM, range: RRange, length: number): Span | undefined {
  const span = openSpan(vm, range, length);
  return span && clampSpan(span[0], span[1], length);
}

export function outOfRange(vm: VM, range: RRange): RObject {
  return vm.error('RangeError', `${inspect(vm, range)} out of range`);
}

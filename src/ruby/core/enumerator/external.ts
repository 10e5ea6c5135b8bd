// `next` and `peek`. With no fibers to suspend an iteration, it is read ahead, which only Ruby's own can bear.
import { type Methods, NativeProc, RArray, RHash, RRange, RString, type RValue, type VM } from '../../api.js';
import { type Cursor, packed, REnumerator } from './enumerator.js';

const READ_AHEAD = 1024;

/** True where an iteration runs none of the user's code, so that to run it again changes nothing. */
function isRepeatable(vm: VM, { receiver, method }: REnumerator): boolean {
  if (!vm.isNative(receiver, method)) return false;
  if (receiver instanceof REnumerator) return isRepeatable(vm, receiver);
  const isCollection = [RArray, RHash, RRange, RString].some((kind) => receiver instanceof kind);
  return isCollection || vm.isA(receiver, 'Numeric');
}

function readAhead(vm: VM, enumerator: REnumerator, at: number): Cursor {
  const cursor: Cursor = { yields: [], at, end: undefined };
  const wanted = Math.max(READ_AHEAD, at * 2);
  vm.checkSize(at);
  const block = new NativeProc((args) => {
    if (cursor.yields.push(args) === wanted) throw cursor;
    return null;
  });
  try {
    cursor.end = { result: enumerator.run(vm, block) };
  } catch (thrown) {
    if (thrown !== cursor && !vm.rescuable(thrown)) throw thrown;
    if (thrown !== cursor) cursor.end = { thrown };
  }
  return cursor;
}

function read(vm: VM, enumerator: REnumerator, advances: boolean): RValue[] {
  if (!isRepeatable(vm, enumerator)) throw vm.unsupported('Enumerator#next or peek over items that a block makes');
  let cursor = enumerator.cursor ?? readAhead(vm, enumerator, 0);
  if (cursor.at === cursor.yields.length && !cursor.end) cursor = readAhead(vm, enumerator, cursor.at);
  enumerator.cursor = cursor;
  const { yields, at, end } = cursor;
  if (end && at >= yields.length) {
    throw 'thrown' in end
      ? end.thrown
      : vm.error('StopIteration', 'iteration reached an end').with('result', end.result);
  }
  if (advances) cursor.at++;
  return yields[at];
}

export const externalMethods: Methods<REnumerator> = {
  next: [0, 0, (vm, self) => packed(read(vm, self, true))],
  peek: [0, 0, (vm, self) => packed(read(vm, self, false))],
  next_values: [0, 0, (vm, self) => new RArray(read(vm, self, true))],
  peek_values: [0, 0, (vm, self) => new RArray(read(vm, self, false).slice())],
  rewind: [
    0,
    0,
    (vm, self) => {
      if (vm.respondsTo(self.receiver, 'rewind')) vm.send(self.receiver, 'rewind');
      self.cursor = undefined;
      return self;
    },
  ],
};

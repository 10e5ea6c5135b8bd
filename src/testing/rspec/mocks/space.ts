// The mocks of one example, which are checked and taken away when it ends.
import type { RValue, VM } from '../../../ruby/index.js';
import { type Instance, worldOf } from '../world.js';
import type { MockedMethod } from './mocked-method.js';
import type { Call, Rule } from './rule.js';

export class Space {
  readonly methods = new Map<RValue, Map<string, MockedMethod>>();
  /** Every call that a mock or a double got, in order. */
  readonly calls: (Call & { readonly target: RValue; readonly name: string })[] = [];
  /** The expectations marked `ordered` that still wait for their turn, once for each call. */
  readonly queue: Rule[] = [];
  /** Where in `calls` the latest `have_received(...).ordered` was met. */
  lastSeen = -1;
  readonly checks: (() => void)[] = [];
  readonly undos: (() => void)[] = [];
  isOver = false;

  close(): void {
    try {
      for (const check of this.checks) check();
    } finally {
      this.isOver = true;
      for (const undo of this.undos.toReversed()) undo();
    }
  }
}

const spaces = new WeakMap<Instance, Space>();
const newTemporary = (): Space[] => [];

export function spaceOf(vm: VM): Space {
  const instance = worldOf(vm).current;
  const known = vm.state(newTemporary).at(-1) ?? (instance && spaces.get(instance));
  if (known) return known;
  if (!instance?.example)
    throw vm.error(
      'RSpec::Mocks::OutsideOfExampleError',
      'The use of doubles or partial doubles from rspec-mocks outside of the per-test lifecycle is not supported.',
    );
  const space = new Space();
  spaces.set(instance, space);
  instance.cleanups.push(() => space.close());
  return space;
}

export function inTemporarySpace(vm: VM, work: () => RValue): RValue {
  const [open, space] = [vm.state(newTemporary), new Space()];
  open.push(space);
  try {
    return work();
  } catch (thrown) {
    space.checks.length = 0;
    throw thrown;
  } finally {
    open.pop();
    space.close();
  }
}

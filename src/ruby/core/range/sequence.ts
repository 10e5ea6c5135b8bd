// Arithmetic sequences: what `1.step(9, 2)` and `(1..9).step(2)` run through.
import { addIntegers, truncate } from '../../../values/numbers.js';
import {
  asDouble,
  compare,
  type Definitions,
  equal,
  Float,
  hashCode,
  inspect,
  isInteger,
  type Methods,
  RArray,
  type RProc,
  RRange,
  type RValue,
  str,
  truthy,
  type VM,
} from '../../api.js';
import { REnumerator } from '../enumerator/enumerator.js';
import { describeCall } from '../enumerator/index.js';

export interface Steps {
  readonly begin: RValue;
  /** Nil where there is no end. */
  readonly end: RValue;
  readonly step: RValue;
  readonly exclusive: boolean;
}

export class RSequence extends REnumerator implements Steps {
  readonly begin: RValue;
  readonly end: RValue;
  readonly step: RValue;
  readonly exclusive: boolean;

  constructor(vm: VM, receiver: RValue, method: string, args: RValue[], steps: Steps) {
    super(receiver, method, args);
    this.klass = vm.classNamed('Enumerator::ArithmeticSequence');
    this.begin = steps.begin;
    this.end = steps.end;
    this.step = steps.step;
    this.exclusive = steps.exclusive;
  }

  override run(vm: VM, block: RProc): RValue {
    eachStep(vm, this, block);
    return this;
  }

  override size(vm: VM): RValue {
    return stepCount(vm, this);
  }
}

function hasFloat({ begin, end, step }: Steps): boolean {
  return begin instanceof Float || end instanceof Float || step instanceof Float;
}

function doublesOf(vm: VM, { begin, end, step }: Steps): [begin: number, end: number, step: number] {
  const unit = asDouble(vm, step);
  return [asDouble(vm, begin), end === null ? (unit < 0 ? -1 : 1) / 0 : asDouble(vm, end), unit];
}

/** An end that rounding errors alone keep out of reach still counts. */
function floatStepCount(begin: number, end: number, step: number, exclusive: boolean): number {
  if (!Number.isFinite(step)) return (step > 0 ? begin <= end : begin >= end) ? 1 : 0;
  const steps = (end - begin) / step;
  const error = Math.min(
    ((Math.abs(begin) + Math.abs(end) + Math.abs(end - begin)) / Math.abs(step)) * Number.EPSILON,
    0.5,
  );
  if (!exclusive) return steps < 0 ? 0 : Math.floor(steps + error) + 1;
  if (steps <= 0) return 0;
  const count = (steps < 1 ? 0 : Math.floor(steps - error)) + 1;
  const next = count * step + begin;
  return (begin < end ? next < end : next > end) ? count + 1 : count;
}

export function stepCount(vm: VM, steps: Steps): RValue {
  const { begin, end, step, exclusive } = steps;
  if (hasFloat(steps) || end === null) {
    const count = floatStepCount(...doublesOf(vm, steps), exclusive);
    return Number.isFinite(count) ? truncate(count) : new Float(count);
  }
  const whole = vm.send(vm.send(end, '-', [begin]), 'div', [step]);
  if (compare(vm, whole, 0) < 0) return 0;
  const isEndLeftOut = exclusive && equal(vm, vm.send(begin, '+', [vm.send(step, '*', [whole])]), end);
  return isEndLeftOut ? whole : vm.send(whole, '+', [1]);
}

export function eachStep(vm: VM, steps: Steps, block: RProc): void {
  if (hasFloat(steps)) {
    const [begin, end, step] = doublesOf(vm, steps);
    const count = floatStepCount(begin, end, step, steps.exclusive);
    for (let at = 0; at < count; at++) {
      const value = at === 0 ? begin : at * step + begin;
      block.call1(new Float(step > 0 ? Math.min(value, end) : Math.max(value, end)));
    }
    return;
  }
  const { begin, end, step, exclusive } = steps;
  const direction = truthy(vm.send(step, '>', [0])) ? 1 : -1;
  const isWithin = (value: RValue): boolean =>
    end === null || compare(vm, value, end) * direction < (exclusive ? 0 : 1);
  for (let value = begin; isWithin(value); ) {
    block.call1(value);
    value = isInteger(value) && isInteger(step) ? addIntegers(value, step) : vm.send(value, '+', [step]);
  }
}

function definingValues({ begin, end, step, exclusive }: Steps): RArray {
  return new RArray([begin, end, step, exclusive]);
}

const sequenceMethods: Methods<RSequence> = {
  begin: [0, 0, (_vm, self) => self.begin],
  end: [0, 0, (_vm, self) => self.end],
  step: [0, 0, (_vm, self) => self.step],
  'exclude_end?': [0, 0, (_vm, self) => self.exclusive],
  last: [
    0,
    1,
    (vm, self, args) => {
      if (self.end === null) throw vm.error('RangeError', 'cannot get the last element of endless arithmetic sequence');
      return vm.send(vm.send(self, 'to_a'), 'last', args);
    },
  ],
  '== === eql?': [
    1,
    1,
    (vm, self, [other]) => other instanceof RSequence && equal(vm, definingValues(self), definingValues(other)),
  ],
  hash: [0, 0, (_vm, self) => hashCode(definingValues(self))],
  'inspect to_s': [
    0,
    0,
    (vm, self) => {
      const receiver = inspect(vm, self.receiver);
      return str(`(${self.receiver instanceof RRange ? `(${receiver})` : receiver}.${describeCall(vm, self)})`);
    },
  ],
};

export const sequenceClass: Definitions = {
  'Enumerator::ArithmeticSequence': { superclass: 'Enumerator', allocate: null, methods: sequenceMethods },
};

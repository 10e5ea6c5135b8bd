// What `with` takes: a list of values and of matchers that stand for arguments.
import { asName, MANY, type Methods, RArray, RHash, type RValue, symbol, type VM } from '../../../ruby/index.js';
import { Check, listOf, type Matcher, show, valuesMatch } from '../matcher.js';

const ANY_ARGS = symbol('any args');
const NO_ARGS = symbol('no args');

/** A list of arguments, as it was when the call was made. */
export class Arguments {
  readonly values: readonly RValue[];
  private readonly hasKeywords: boolean;

  constructor(values: readonly RValue[]) {
    const last = values.at(-1);
    this.values = [...values];
    this.hasKeywords = last instanceof RHash && last.isKeywords;
  }

  get isOpen(): boolean {
    return this.values.includes(ANY_ARGS);
  }

  /** Without `no_args`, which stands for nothing. */
  get listed(): RValue[] {
    return this.values.filter((value) => value !== NO_ARGS);
  }

  /** To make the call again. */
  spread(): RValue[] {
    const values = [...this.values];
    if (this.hasKeywords) values.push(Object.assign((values.pop() as RHash).copy(), { isKeywords: true }));
    return values;
  }

  /** Where keywords are wanted, a hash in braces will not do. */
  accepts(vm: VM, given: Arguments): boolean {
    if (this.hasKeywords && !given.hasKeywords && given.values.at(-1) instanceof RHash) return false;
    const [wanted, actual] = [this.listed, [...given.values]];
    const open = wanted.indexOf(ANY_ARGS);
    if (open >= 0) {
      wanted.splice(open, 1);
      actual.splice(open, Math.max(0, actual.length - wanted.length));
    }
    return valuesMatch(vm, new RArray(wanted), new RArray(actual));
  }

  describe(vm: VM): string {
    const words = this.listed.map((value) => (value === ANY_ARGS ? '*(any args)' : show(vm, value)));
    return `(${words.join(', ') || 'no args'})`;
  }
}

export const ANY_ARGUMENTS = new Arguments([ANY_ARGS]);

function hashMatcher(vm: VM, name: string, wanted: RValue[], isIncluding: boolean): Matcher {
  const fits = (actual: RHash, item: RValue): boolean =>
    item instanceof RHash
      ? [...item.entries()].every(
          ({ key, value }) => actual.get(key) !== undefined && valuesMatch(vm, value, actual.get(key) ?? null),
        )
      : actual.get(item) !== undefined;
  return new Check(
    vm,
    () => `${name}(${listOf(vm, wanted)})`,
    (actual) => actual instanceof RHash && wanted.every((item) => fits(actual, item)) === isIncluding,
  );
}

function arrayMatcher(vm: VM, name: string, given: RValue[], isIncluding: boolean): Matcher {
  const wanted = given.length === 1 && given[0] instanceof RArray ? given[0].items : given;
  return new Check(
    vm,
    () => `${name}(${listOf(vm, wanted)})`,
    (actual) =>
      actual instanceof RArray &&
      wanted.every((item) => actual.items.some((member) => valuesMatch(vm, item, member)) === isIncluding),
  );
}

function named(vm: VM, name: string, holds: (actual: RValue) => boolean): Matcher {
  return new Check(vm, () => name, holds);
}

export const ARGUMENT_MATCHERS: Methods = {
  any_args: [0, 0, () => ANY_ARGS],
  no_args: [0, 0, () => NO_ARGS],
  anything: [0, 0, (vm) => named(vm, 'anything', () => true)],
  boolean: [0, 0, (vm) => named(vm, 'boolean', (actual) => typeof actual === 'boolean')],
  duck_type: [
    0,
    MANY,
    (vm, _self, names) =>
      named(vm, `duck_type(${listOf(vm, names)})`, (actual) =>
        names.every((name) => vm.respondsTo(actual, asName(vm, name))),
      ),
  ],
  hash_including: [0, MANY, (vm, _self, wanted) => hashMatcher(vm, 'hash_including', wanted, true)],
  'hash_excluding hash_not_including': [
    0,
    MANY,
    (vm, _self, wanted) => hashMatcher(vm, 'hash_not_including', wanted, false),
  ],
  array_including: [0, MANY, (vm, _self, wanted) => arrayMatcher(vm, 'array_including', wanted, true)],
  array_excluding: [0, MANY, (vm, _self, wanted) => arrayMatcher(vm, 'array_excluding', wanted, false)],
};

// `include` and `contain_exactly`.
import { RHash, RString, type RValue, splat, truthy, type VM } from '../../ruby/index.js';
import { Check, listOf, Matcher, valuesMatch } from './matcher.js';
import { type Count, countFrom, describeCount, isWithinCount } from './mocks/rule.js';

function includes(vm: VM, actual: RValue, item: RValue): boolean {
  if (actual instanceof RHash) {
    const entries = [...actual.entries()];
    if (!(item instanceof RHash)) return entries.some(({ key }) => valuesMatch(vm, item, key));
    const [wanted] = item.entries();
    return entries.some(({ key, value }) => valuesMatch(vm, wanted.key, key) && valuesMatch(vm, wanted.value, value));
  }

  if (truthy(vm.send(actual, 'include?', [item]))) return true;
  return !(actual instanceof RString) && splat(vm, actual).some((member) => valuesMatch(vm, item, member));
}

/** `include`, perhaps with a count such as `.twice`. */
export class Inclusion extends Matcher {
  private count: Count | undefined = undefined;

  constructor(
    vm: VM,
    private readonly expected: readonly RValue[],
  ) {
    super(vm);
  }

  description(): string {
    return `include ${listOf(this.vm, this.expected)}${this.count ? ` ${describeCount(this.count)}` : ''}`;
  }

  protected test(actual: RValue): boolean {
    return this.holds(actual, true);
  }

  override doesNotMatch(actual: RValue): boolean {
    this.actual = actual;
    return this.holds(actual, false);
  }

  override refine(word: string, args: RValue[]): boolean {
    const count = countFrom(this.vm, word, args);
    if (count && this.count) throw this.vm.unsupported('RSpec matcher `include` with two counts');
    this.count ??= count;
    return count !== undefined || word === 'times';
  }

  private holds(given: RValue, wanted: boolean): boolean {
    const { vm, count, expected } = this;
    const actual = !(given instanceof RHash) && vm.respondsTo(given, 'to_hash') ? vm.send(given, 'to_hash') : given;
    if (!vm.respondsTo(actual, 'include?')) return false;
    if (count) return isWithinCount(count, this.occurrences(actual)) === wanted;
    const items = expected.flatMap((item) =>
      actual instanceof RHash && item instanceof RHash
        ? Array.from(item.entries(), ({ key, value }) => new RHash([[key, value]]))
        : [item],
    );
    return items.every((item) => includes(vm, actual, item) === wanted);
  }

  private occurrences(actual: RValue): number {
    const { vm, expected } = this;
    if (expected.length !== 1)
      throw vm.error('NotImplementedError', 'Count constraint supported only when testing for a single value');
    if (actual instanceof RString) return splat(vm, vm.send(actual, 'scan', [expected[0]])).length;
    return splat(vm, actual).filter((member) => valuesMatch(vm, expected[0], member)).length;
  }
}

/** Whether each expected value can be given an actual one of its own. */
function pairsUp(vm: VM, expected: readonly RValue[], actual: readonly RValue[]): boolean {
  const takenBy = new Map<number, number>();
  const place = (wanted: number, tried: Set<number>): boolean =>
    actual.some((value, at) => {
      if (tried.has(at) || !valuesMatch(vm, expected[wanted], value)) return false;
      tried.add(at);
      const holder = takenBy.get(at);
      return (holder === undefined || place(holder, tried)) && !!takenBy.set(at, wanted);
    });
  return expected.length === actual.length && expected.every((_value, wanted) => place(wanted, new Set()));
}

export function sameMembers(vm: VM, expected: RValue[]): Matcher {
  const holds = (actual: RValue): boolean =>
    actual !== null && vm.respondsTo(actual, 'to_a') && pairsUp(vm, expected, splat(vm, actual));
  return new Check(vm, () => `contain exactly ${listOf(vm, expected)}`, holds);
}

import { counted } from '../../../base/wording.js';
import { inspect, type RProc, type RValue, type VM } from '../../../ruby/index.js';
import { Matcher } from '../matcher.js';
import { findMockedMethod } from './mocked-method.js';
import { describeCount, isWithinCount, Rule } from './rule.js';
import { spaceOf } from './space.js';
import { Double, implementation, MOCK_ERROR } from './verifying.js';

const CONSTRAINTS = /^(with|ordered|exactly|at_least|at_most|times?|once|twice|thrice)$/;

export class HaveReceived extends Matcher {
  private readonly rule: Rule;
  /** The places of the fitting calls among all the calls of the example. */
  private found: number[] = [];

  constructor(
    vm: VM,
    name: string,
    private readonly inspector: RProc | undefined,
  ) {
    super(vm);
    this.rule = new Rule(vm, name);
  }

  description(): string {
    const { name, wanted, stated = { bound: 'exactly', times: 1 } } = this.rule;
    return `have received ${name}${wanted.describe(this.vm)} ${describeCount(stated)}`;
  }

  override refine(word: string, args: RValue[]): boolean {
    return CONSTRAINTS.test(word) && !!this.rule.refine(word, args);
  }

  protected test(target: RValue, block: RProc | undefined): boolean {
    const { vm, rule } = this;
    const space = spaceOf(vm);
    this.search(target);
    for (const at of this.found) (this.inspector ?? block)?.call(space.calls[at].args.spread(), space.calls[at].block);
    if (!isWithinCount(rule.stated ?? { bound: 'exactly', times: 1 }, this.found.length)) return false;
    if (!rule.isOrdered) return true;
    if (this.found[0] < space.lastSeen)
      throw vm.error(MOCK_ERROR, `${inspect(vm, target)} received :${rule.name} out of order`);
    space.lastSeen = this.found.at(-1) ?? space.lastSeen;
    return true;
  }

  override doesNotMatch(target: RValue): boolean {
    if (this.rule.stated) throw this.vm.error(MOCK_ERROR, "can't use a count when negative");
    this.actual = target;
    this.search(target);
    return this.found.length === 0;
  }

  override failure(isNegated: boolean): string {
    return `${super.failure(isNegated)}\n    received: ${counted(this.found.length, 'time')}`;
  }

  private search(target: RValue): void {
    const { vm, rule } = this;
    const method = findMockedMethod(vm, target, rule.name);
    const isSpy = target instanceof Double && target.isNull;
    if (isSpy && target.model) implementation(vm, target.model, rule.name);
    const refusal = method?.expectations.length
      ? 'that method has been mocked instead of stubbed or spied'
      : !isSpy && !method?.allowances.length && 'that object is not a spy or method has not been stubbed';
    if (refusal)
      throw vm.error(MOCK_ERROR, `${inspect(vm, target)} expected to have received ${rule.name}, but ${refusal}.`);
    this.found = spaceOf(vm).calls.flatMap((call, at) =>
      call.target === target && call.name === rule.name && rule.accepts(call.args) ? [at] : [],
    );
  }
}

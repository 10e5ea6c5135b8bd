// Mocked methods, and the rules that `allow` and `expect` give them.

import { Handle } from '../../plugins/bridge/wrappers.js';
import {
  asInt,
  inspect,
  MANY,
  type Method,
  RArray,
  type RClass,
  RModule,
  RObject,
  type RProc,
  type RValue,
  symbol,
  toS,
  type VM,
} from '../../ruby/index.js';
import { listOf, valuesMatch } from './matcher.js';
import { argumentFault, MOCK_ERROR, verifiedMethod } from './verifying.js';
import { type Instance, worldOf } from './world.js';

export const DOUBLE = 'RSpec::Mocks::Double';

type Original = (args: RValue[], block: RProc | undefined) => RValue;
type Answer = (args: RValue[], block: RProc | undefined, original: Original) => RValue;

const callOriginal: Answer = (args, block, original) => original(args, block);

/** All that an example has said about one method of one object. */
export class MockedMethod {
  readonly rules: Receive[] = [];
  readonly calls: RValue[][] = [];

  constructor(
    private readonly vm: VM,
    readonly target: RObject,
    readonly name: string,
    /** The method whose parameters each call must fit. */
    readonly real: Method | undefined,
  ) {}

  answer(args: RValue[], block: RProc | undefined, original: Original): RValue {
    const fault = this.real && argumentFault(this.real, args);
    if (fault) throw this.vm.error('ArgumentError', fault);
    const fitting = this.rules.filter((rule) => rule.accepts(args));
    // A call beyond an expectation goes to an allowance, unless the expectation states its count.
    const rule =
      fitting.findLast(({ isWaiting }) => isWaiting) ??
      fitting.findLast(({ role, statesCount }) => role !== 'allowed' && statesCount) ??
      fitting.findLast(({ role }) => role === 'allowed') ??
      fitting.at(-1);
    this.calls.push([...args]);
    if (rule) return rule.invoke(args, block, original);
    if (this.rules.some(({ role }) => role === 'never')) return null;
    const { vm, target, name } = this;
    throw vm.error(
      MOCK_ERROR,
      `${inspect(vm, target)} received :${name} with unexpected arguments: ${listOf(vm, args)}`,
    );
  }

  /** Puts it on a class, and gives what takes it off again. */
  attach(holder: RClass): () => void {
    const own = holder.ownMethod(this.name);
    const before = holder.findMethod(this.name);
    holder.defineNative<RValue>(this.name, [
      0,
      MANY,
      (vm, self, args, block) =>
        this.answer(args, block, (passed, passedBlock) =>
          before
            ? before.call(vm, self, passed, passedBlock)
            : vm.send(self, 'method_missing', [symbol(this.name), ...passed], passedBlock),
        ),
    ]);
    return () => holder.setMethod(this.name, own ?? 'removed');
  }
}

const mocked = new WeakMap<Instance, MockedMethod[]>();

export function mocksOf(instance: Instance): readonly MockedMethod[] {
  return mocked.get(instance) ?? [];
}

/** Whether Puppet or a plugin could meet the object, and not only the spec. */
export function isSharedWithPuppet({ target }: MockedMethod): boolean {
  return target instanceof RModule || target instanceof Handle || target.klass?.real.name === 'Object';
}

function mockedMethod(vm: VM, target: RValue, name: string): MockedMethod {
  const instance = worldOf(vm).current;
  if (!instance?.example) throw vm.error('RuntimeError', 'The use of doubles outside of an example is not supported.');
  if (!(target instanceof RObject)) throw vm.unsupported(`RSpec mock of ${inspect(vm, target)}`);
  const known = mocksOf(instance).find((method) => method.target === target && method.name === name);
  if (known) return known;
  const method = new MockedMethod(vm, target, name, verifiedMethod(vm, target, name, vm.isA(target, DOUBLE)));
  mocked.set(instance, [...mocksOf(instance), method]);
  instance.cleanups.push(method.attach(vm.singletonClass(target)));
  return method;
}

const COUNTS: Readonly<Record<string, number>> = { never: 0, once: 1, twice: 2, thrice: 3 };

type Role = 'allowed' | 'expected' | 'never';

export class Receive extends RObject {
  role: Role = 'allowed';
  statesCount = false;
  private wanted: RValue[] | undefined = undefined;
  private range: [least: number, most: number] | undefined = undefined;
  private count = 0;
  private results = 1;
  private readonly yields: RValue[][] = [];
  private reply: Answer | undefined = undefined;

  constructor(
    private readonly vm: VM,
    private readonly name: string,
    block: RProc | undefined,
  ) {
    super(vm.classNamed('RSpec::Mocks::Matchers::Receive'));
    this.replyWith(block);
  }

  get isWaiting(): boolean {
    return this.range !== undefined && (this.count < this.range[1] || this.range[1] === 0);
  }

  install(target: RValue, role: Role, block?: RProc): RValue {
    const { vm, name } = this;
    if (this.reply === callOriginal && vm.isA(target, DOUBLE))
      throw vm.error(MOCK_ERROR, 'A pure test double has no original for `and_call_original`');
    this.role = role;
    this.statesCount = this.range !== undefined;
    this.replyWith(block);
    if (role === 'never') this.range = [0, 0];
    else if (role === 'expected') this.range ??= [this.results, this.results];
    const { real, rules } = mockedMethod(vm, target, name);
    const { wanted } = this;
    const fault = real && wanted && !wanted.includes(symbol('any args')) && argumentFault(real, wanted);
    if (fault) throw vm.error(MOCK_ERROR, fault);
    rules.push(this);
    if (role !== 'expected') return this;
    worldOf(vm).current?.cleanups.push(() => {
      if (this.count < (this.range?.[0] ?? 0)) throw this.miscounted();
    });
    return this;
  }

  accepts(args: RValue[]): boolean {
    const { vm, wanted } = this;
    if (!wanted) return true;
    const open = wanted.indexOf(symbol('any args'));
    const spare = args.length - wanted.length + 1;
    if (open < 0 || spare < 0) return valuesMatch(vm, new RArray(wanted), new RArray(args));
    return valuesMatch(vm, new RArray(wanted.toSpliced(open, 1)), new RArray(args.toSpliced(open, spare)));
  }

  invoke(args: RValue[], block: RProc | undefined, original: Original): RValue {
    this.count++;
    if (this.range && this.count > this.range[1]) {
      // The code under test may rescue this, so it is raised again at the end.
      const error = this.miscounted();
      worldOf(this.vm).current?.cleanups.push(() => {
        throw error;
      });
      throw error;
    }
    const yielded = this.yields.map((values) => this.yieldTo(block, values));
    return this.reply ? this.reply(args, block, original) : (yielded.at(-1) ?? null);
  }

  /** For calls that have been made already. */
  isMetBy(count: number): boolean {
    const [least, most] = this.range ?? [1, 1];
    return count >= least && count <= most;
  }

  refine(word: string, args: RValue[], block: RProc | undefined): RValue {
    const { vm } = this;
    const count = (): number => COUNTS[toS(vm, args[0])] ?? asInt(vm, args[0]);
    if ((word === 'with' || word === 'and_return') && args.length === 0)
      throw vm.error('ArgumentError', `\`${word}\` must have at least one argument`);
    if (word === 'and_return' && block)
      throw vm.error('ArgumentError', "Implementation blocks aren't supported with `and_return`");
    if (word === 'with') this.wanted = args.filter((arg) => arg !== symbol('no args'));
    else if (word === 'and_return') this.returnInTurn(args);
    else if (word === 'and_raise') this.reply = () => vm.send(vm.main, 'raise', [...args]);
    else if (word === 'and_yield') this.yields.push(args);
    else if (word === 'and_call_original') this.reply = callOriginal;
    else if (Object.hasOwn(COUNTS, word)) this.range = [COUNTS[word], COUNTS[word]];
    else if (word === 'exactly') this.range = [count(), count()];
    else if (word === 'at_least') this.range = [count(), MANY];
    else if (word === 'at_most') this.range = [0, count()];
    else if (word !== 'times' && word !== 'time') throw vm.unsupported(`RSpec mock option \`${word}\``);
    this.replyWith(block);
    return this;
  }

  /** A list of results asks for at least as many calls. */
  private returnInTurn(results: RValue[]): void {
    this.reply = () => results[Math.min(this.count, results.length) - 1];
    this.results = results.length;
    const [least, most] = this.range ?? [0, 0];
    if (most > 0) this.range = [least && Math.max(least, this.results), Math.max(most, this.results)];
  }

  private yieldTo(block: RProc | undefined, args: RValue[]): RValue {
    if (block) return block.call([...args]);
    throw this.vm.error(MOCK_ERROR, `${this.name} was asked to yield ${listOf(this.vm, args)} but no block was passed`);
  }

  private replyWith(block: RProc | undefined): void {
    if (block) this.reply = (args, given) => block.call(args, given);
  }

  private miscounted(): RObject {
    const { vm, name, wanted, range, count } = this;
    const call = `${name}(${wanted ? listOf(vm, wanted) : '*(any args)'})`;
    return vm.error(MOCK_ERROR, `${call}\n    expected: ${range?.[0]} times\n    received: ${count} times`);
  }
}

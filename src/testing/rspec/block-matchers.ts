// Matchers that watch a block run: `change`, `output`, `throw_symbol` and `yield_*`.
import { type Handle, handle } from '../../plugins/bridge/wrappers.js';
import {
  asName,
  type Definitions,
  equal,
  MANY,
  type Methods,
  NativeProc,
  RArray,
  RProc,
  RSymbol,
  type RValue,
  truthy,
  type VM,
} from '../../ruby/index.js';
import { readGlobal } from '../../ruby/runtime/globals.js';
import { listOf, Matcher, show, valuesMatch } from './matcher.js';
import { type Count, countFrom, describeCount, isWithinCount } from './mocks/rule.js';

/** A value that is not a block fails both ways. */
abstract class BlockMatcher extends Matcher {
  override get takesBlocks(): boolean {
    return true;
  }

  protected abstract watch(block: RProc): boolean;

  protected test(actual: RValue): boolean {
    return actual instanceof RProc && this.watch(actual);
  }

  override doesNotMatch(actual: RValue): boolean {
    return !this.matches(actual) && actual instanceof RProc;
  }

  override failure(isNegated: boolean): string {
    return `expected the block ${isNegated ? 'not to' : 'to'} ${this.description()}`;
  }
}

const DELTAS: Readonly<Record<string, string>> = { by_at_least: '>=', by_at_most: '<=' };

class Change extends BlockMatcher {
  private readonly wanted = new Map<string, RValue>();
  private hasChanged = false;
  private fits = false;

  constructor(
    vm: VM,
    private readonly read: () => RValue,
  ) {
    super(vm);
  }

  description(): string {
    return ['change the result', ...Array.from(this.wanted, ([word, v]) => `${word} ${show(this.vm, v)}`)].join(' ');
  }

  protected watch(block: RProc): boolean {
    const { vm } = this;
    const first = this.read();
    const before = vm.isA(first, 'Enumerable') || vm.isA(first, 'String') ? vm.send(first, 'dup') : first;
    // The copy is shallow, so only the hash tells of a change deeper down.
    const hash = vm.send(first, 'hash');
    block.call([]);
    const after = this.read();
    this.hasChanged = !equal(vm, before, after) || hash !== vm.send(after, 'hash');
    this.fits = [...this.wanted].every(([word, value]) => {
      const got = word === 'from' ? before : word === 'to' ? after : vm.send(after, '-', [before]);
      return word in DELTAS ? truthy(vm.send(got, DELTAS[word], [value])) : valuesMatch(vm, value, got);
    });
    return this.fits && (this.hasChanged || [...this.wanted.keys()].some((word) => word.startsWith('by')));
  }

  override doesNotMatch(actual: RValue): boolean {
    const word = [...this.wanted.keys()].find((one) => one !== 'from');
    if (word) throw this.vm.error('NotImplementedError', `\`expect { }.not_to change { }.${word}()\` is not supported`);
    this.matches(actual);
    return this.fits && !this.hasChanged;
  }

  override refine(name: string, [value]: RValue[]): boolean {
    return /^(from|to|by|by_at_least|by_at_most)$/.test(name) && !!this.wanted.set(name, value);
  }
}

class Output extends BlockMatcher {
  private stream: string | undefined = undefined;
  private text: RValue = null;

  constructor(
    vm: VM,
    private readonly expected: RValue,
  ) {
    super(vm);
  }

  description(): string {
    return `output ${this.expected === null ? '' : `${show(this.vm, this.expected)} `}to ${this.stream}`;
  }

  protected watch(block: RProc): boolean {
    const { vm, stream, expected } = this;
    if (!stream)
      throw vm.error('RuntimeError', 'You must chain `to_stdout` or `to_stderr` off of the `output(...)` matcher.');
    const [before, captured] = [readGlobal(vm, `$${stream}`), vm.instantiate('StringIO')];
    vm.globals.set(`$${stream}`, captured);
    try {
      block.call([]);
    } finally {
      vm.globals.set(`$${stream}`, before ?? null);
    }
    this.text = vm.send(captured, 'string');
    return expected === null ? !truthy(vm.send(this.text, 'empty?')) : valuesMatch(vm, expected, this.text);
  }

  override failure(isNegated: boolean): string {
    return `${super.failure(isNegated)}, but output ${show(this.vm, this.text)}`;
  }

  override refine(name: string): boolean {
    if (name.endsWith('_from_any_process')) throw this.vm.unsupported(`RSpec matcher \`output.${name}\``);
    this.stream = /^to_(stdout|stderr)$/.exec(name)?.[1];
    return this.stream !== undefined;
  }
}

class ThrowSymbol extends BlockMatcher {
  override expectsJump = true;

  constructor(
    vm: VM,
    private readonly expected: readonly RValue[],
  ) {
    super(vm);
  }

  description(): string {
    return `throw ${listOf(this.vm, this.expected) || 'a Symbol'}`;
  }

  protected watch(block: RProc): boolean {
    const { vm } = this;
    const [tag = null, value = null] = this.expected;
    let hasEnded = false;
    const run = new NativeProc(() => {
      block.call([]);
      hasEnded = true;
      return null;
    });
    try {
      const thrown = tag === null ? run.call([]) : vm.send(vm.main, 'catch', [tag], run);
      return !hasEnded && (value === null || valuesMatch(vm, value, thrown));
    } catch (thrown) {
      const raised = vm.rescuable(thrown);
      if (!raised || !vm.isA(raised, 'UncaughtThrowError')) throw thrown;
      return tag === null && vm.send(raised, 'tag') instanceof RSymbol;
    }
  }
}

const PROBE = 'RSpec::Matchers::BuiltIn::YieldProbe';

interface Probe {
  readonly yields: RValue[][];
  isUsed: boolean;
}

class Yield extends BlockMatcher {
  private count: Count | undefined = undefined;

  constructor(
    vm: VM,
    private readonly name: string,
    private readonly expected: RValue[],
  ) {
    super(vm);
  }

  description(): string {
    return `${this.name.replaceAll('_', ' ')} ${this.count ? describeCount(this.count) : listOf(this.vm, this.expected)}`.trimEnd();
  }

  protected watch(block: RProc): boolean {
    const { vm, name, expected } = this;
    const probe: Probe = { yields: [], isUsed: false };
    if (block.arity === 1) block.call([handle(vm, PROBE, probe)]);
    if (!probe.isUsed)
      throw vm.error('RuntimeError', 'You must pass the argument yielded to your expect block on as a block.');
    const { yields } = probe;
    const fits = (actual: RValue[]): boolean => valuesMatch(vm, new RArray(expected), new RArray(actual));
    if (name === 'yield_control') return isWithinCount(this.count ?? { bound: 'at_least', times: 1 }, yields.length);
    if (name === 'yield_successive_args')
      return fits(yields.map((args) => (args.length > 1 ? new RArray(args) : (args[0] ?? null))));
    if (yields.length > 1)
      throw vm.error('RuntimeError', `The ${name} matcher is not designed for a method that yields multiple times.`);
    if (yields.length === 0) return false;
    if (name === 'yield_with_no_args') return yields[0].length === 0;
    return expected.length === 0 ? yields[0].length > 0 : fits(yields[0]);
  }

  override refine(word: string, args: RValue[]): boolean {
    const count = countFrom(this.vm, word, args);
    if (count && this.count) throw this.vm.unsupported('RSpec matcher `yield_control` with two counts');
    this.count ??= count;
    return this.name === 'yield_control' && (count !== undefined || word === 'times');
  }
}

const probeMethods: Methods<Handle<Probe>> = {
  to_proc: [
    0,
    0,
    (_vm, { target }) => {
      target.isUsed = true;
      return new NativeProc((args) => {
        target.yields.push(args);
        return null;
      });
    },
  ],
};

const matchers: Methods = {
  change: [
    0,
    2,
    (vm, _self, [receiver, name], block) =>
      new Change(vm, () => (block ? block.call([]) : vm.send(receiver, asName(vm, name ?? null)))),
  ],
  output: [0, 1, (vm, _self, [expected = null]) => new Output(vm, expected)],
  throw_symbol: [0, 2, (vm, _self, expected) => new ThrowSymbol(vm, expected)],
  yield_control: [0, 0, (vm) => new Yield(vm, 'yield_control', [])],
  yield_with_no_args: [0, 0, (vm) => new Yield(vm, 'yield_with_no_args', [])],
  yield_with_args: [0, MANY, (vm, _self, expected) => new Yield(vm, 'yield_with_args', expected)],
  yield_successive_args: [0, MANY, (vm, _self, expected) => new Yield(vm, 'yield_successive_args', expected)],
};

export const BLOCK_MATCHER_CLASSES: Definitions = {
  'RSpec::Matchers': { methods: matchers },
  [PROBE]: { superclass: 'Object', methods: probeMethods },
};

// Doubles, and `allow` and `expect` with `receive`.
import { Handle, handle } from '../../plugins/bridge/wrappers.js';
import {
  asHash,
  asInt,
  asName,
  type Definitions,
  inspect,
  MANY,
  type Methods,
  RArray,
  type RClass,
  RHash,
  RModule,
  RObject,
  type RProc,
  type RValue,
  symbol,
  toS,
  type VM,
} from '../../ruby/index.js';
import { Check, listOf, valuesMatch } from './matcher.js';
import { type Instance, worldOf } from './world.js';

const MOCK_ERROR = 'RSpec::Mocks::MockExpectationError';
const DOUBLE = 'RSpec::Mocks::Double';

type Original = (args: RValue[], block: RProc | undefined) => RValue;
type Answer = (args: RValue[], block: RProc | undefined, original: Original) => RValue;

/** All that an example has said about one method of one object. */
export class MockedMethod {
  readonly rules: Receive[] = [];
  readonly calls: RValue[][] = [];

  constructor(
    private readonly vm: VM,
    readonly target: RObject,
    readonly name: string,
  ) {}

  answer(args: RValue[], block: RProc | undefined, original: Original): RValue {
    const fitting = this.rules.filter((rule) => rule.accepts(args));
    const rule = fitting.findLast((candidate) => candidate.isWaiting) ?? fitting.at(-1);
    this.calls.push([...args]);
    if (rule) return rule.invoke(args, block, original);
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
  const method = new MockedMethod(vm, target, name);
  mocked.set(instance, [...mocksOf(instance), method]);
  instance.cleanups.push(method.attach(vm.singletonClass(target)));
  return method;
}

const COUNTS: Readonly<Record<string, number>> = { never: 0, once: 1, twice: 2, thrice: 3 };

export class Receive extends RObject {
  private wanted: RValue[] | undefined = undefined;
  private range: [least: number, most: number] | undefined = undefined;
  private count = 0;
  private results = 1;
  private reply: Answer = () => null;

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

  install(target: RValue, how: 'allowed' | 'expected' | 'never', block?: RProc): RValue {
    const { vm, name } = this;
    this.replyWith(block);
    if (how === 'never') this.range = [0, 0];
    else if (how === 'expected') this.range ??= [this.results, this.results];
    mockedMethod(vm, target, name).rules.push(this);
    if (how !== 'expected') return this;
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
    return this.reply(args, block, original);
  }

  refine(word: string, args: RValue[], block: RProc | undefined): RValue {
    const { vm } = this;
    const count = (): number => COUNTS[toS(vm, args[0])] ?? asInt(vm, args[0]);
    if (word === 'with') this.wanted = args.filter((arg) => arg !== symbol('no args'));
    else if (word === 'and_return') this.returnInTurn(args);
    else if (word === 'and_raise') this.reply = () => vm.send(vm.main, 'raise', [...args]);
    else if (word === 'and_yield') this.reply = (_given, yielded) => this.yieldTo(yielded, args);
    else if (word === 'and_call_original') this.reply = (given, passed, original) => original(given, passed);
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
    this.results = Math.max(results.length, 1);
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

function allowAll(vm: VM, target: RValue, answers: RHash): RValue {
  for (const { key, value } of answers.entries()) {
    const rule = new Receive(vm, asName(vm, key), undefined);
    rule.refine('and_return', [value], undefined);
    rule.install(target, 'allowed');
  }
  return target;
}

const exampleMethods: Methods = {
  'double instance_double class_double object_double': [
    0,
    2,
    (vm, _self, args) => {
      const answers = args.at(-1);
      const double = new RObject(vm.classNamed(DOUBLE));
      return answers instanceof RHash ? allowAll(vm, double, answers) : double;
    },
  ],
  allow: [1, 1, (vm, _self, [target]) => handle(vm, 'RSpec::Mocks::AllowanceTarget', target)],
  receive: [1, 1, (vm, _self, [name], block) => new Receive(vm, asName(vm, name), block)],
  receive_messages: [1, 1, (vm, _self, [answers]) => handle(vm, 'Object', asHash(vm, answers))],
  have_received: [
    1,
    1,
    (vm, self, [name]) => {
      const wasCalled = (target: RValue): boolean => {
        const method = mocksOf(self as Instance).find((m) => m.target === target && m.name === asName(vm, name));
        if (method) return method.calls.length > 0;
        throw vm.error(MOCK_ERROR, `${inspect(vm, target)} is not a spy, or the method has not been stubbed.`);
      };
      return new Check(vm, () => `have received ${toS(vm, name)}`, wasCalled);
    },
  ],
};

const allowanceMethods: Methods<Handle<RValue>> = {
  to: [
    1,
    1,
    (vm, { target }, [rule], block) => {
      if (rule instanceof Receive) return rule.install(target, 'allowed', block);
      if (rule instanceof Handle && rule.target instanceof RHash) return allowAll(vm, target, rule.target);
      throw vm.error('ArgumentError', 'only the `receive` matchers are supported with `allow(...).to`');
    },
  ],
};

export const MOCK_CLASSES: Definitions = {
  Object: { lacks: { methods: 'stubs expects unstub any_instance should_receive should_not_receive stub' } },
  'RSpec::Mocks': { statics: { 'setup verify teardown': [0, 0, () => null] }, lacks: { statics: '*', constants: '*' } },
  'RSpec::Mocks::Syntax': { statics: { enable_expect: [0, 1, () => null] }, lacks: { statics: '*' } },
  'RSpec::Mocks::ExampleMethods': {
    methods: exampleMethods,
    lacks: {
      methods: `allow_any_instance_of expect_any_instance_of stub_const hide_const spy instance_spy receive_message_chain
        without_partial_double_verification`,
    },
  },
  'RSpec::Mocks::AllowanceTarget': { superclass: 'Object', methods: allowanceMethods },
  'RSpec::Mocks::Matchers::Receive': {
    superclass: 'Object',
    methods: {
      method_missing: [1, MANY, (vm, self, [word, ...args], block) => self.refine(asName(vm, word), args, block)],
    } satisfies Methods<Receive>,
  },
  [MOCK_ERROR]: { superclass: 'Exception' },
  [DOUBLE]: {
    superclass: 'Object',
    methods: {
      method_missing: [
        1,
        MANY,
        (vm, _self, [name]) => {
          throw vm.error(MOCK_ERROR, `#<Double> received unexpected message ${inspect(vm, name)}`);
        },
      ],
    },
    lacks: { methods: 'as_null_object' },
  },
};

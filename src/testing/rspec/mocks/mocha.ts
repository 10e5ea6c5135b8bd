// Mocha, for the suites that choose it with `mock_with :mocha`.
import { entryOf } from '../../../base/tables.js';
import {
  asInt,
  asName,
  type Definitions,
  equal,
  inspect,
  MANY,
  type Methods,
  type NativeMethod,
  RHash,
  type RModule,
  RObject,
  type RProc,
  type RValue,
  truthy,
  type VM,
} from '../../../ruby/index.js';
import { Check, listOf } from '../matcher.js';
import { Arguments } from './arguments.js';
import { replaceMethod } from './mocked-method.js';
import { AnyInstance } from './receive.js';
import { type Space, spaceOf } from './space.js';

const FAILURE = 'Mocha::ExpectationError';

const COUNTS: Readonly<Record<string, (times: number) => [least: number, most: number]>> = {
  never: () => [0, 0],
  once: () => [1, 1],
  twice: () => [2, 2],
  times: (times) => [times, times],
  at_least: (times) => [times, MANY],
  at_least_once: () => [1, MANY],
  at_most: (times) => [0, times],
  at_most_once: () => [0, 1],
};

/** Mocha's own matchers stand for a value. Anything else must be equal. */
class ParameterMatcher extends Check {}

class Expectation extends RObject {
  calls = 0;
  private fits: (args: readonly RValue[]) => boolean = () => true;
  private readonly results: (() => RValue)[] = [];
  private yielded: RValue[] | undefined = undefined;

  constructor(
    private readonly vm: VM,
    public range: [least: number, most: number],
  ) {
    super(vm.classNamed('Mocha::Expectation'));
  }

  accepts(args: readonly RValue[]): boolean {
    return this.fits(args);
  }

  refine(word: string, args: RValue[], block: RProc | undefined): this {
    const { vm } = this;
    const same = (wanted: RValue, given: RValue): boolean =>
      wanted instanceof ParameterMatcher ? wanted.matches(given) : equal(vm, wanted, given);
    if (Object.hasOwn(COUNTS, word)) this.range = COUNTS[word](asInt(vm, args[0] ?? 0));
    else if (word === 'with' && block) this.fits = (given) => truthy(block.call([...given]));
    else if (word === 'with')
      this.fits = (given) => given.length === args.length && args.every((one, at) => same(one, given[at]));
    else if (word === 'returns') this.results.push(...args.map((result) => () => result));
    else if (word === 'raises')
      this.results.push(() => vm.send(vm.main, 'raise', args.length > 0 ? [...args] : [vm.constant('RuntimeError')]));
    else if (word === 'yields' && !this.yielded) this.yielded = args;
    else if (word !== 'then' || args.length > 0) throw vm.unsupported(`Mocha option \`${word}\``);
    return this;
  }

  invoke(block: RProc | undefined): RValue {
    const turn = Math.min(this.calls++, this.results.length - 1);
    if (this.yielded && !block) throw this.vm.error('LocalJumpError', 'no block given (yield)');
    if (this.yielded) block?.call([...this.yielded]);
    return this.results[turn]?.() ?? null;
  }
}

interface Stub {
  /** The latest comes first. */
  readonly all: Expectation[];
  readonly original: ReturnType<RModule['ownMethod']>;
}

/** By the class that holds the replaced methods. */
const stubs = new WeakMap<Space, Map<RValue, Map<string, Stub>>>();

const holderOf = (vm: VM, target: RValue): RModule =>
  target instanceof AnyInstance ? target.of : vm.singletonClass(target);

function stubsOn(vm: VM, target: RValue): Map<string, Stub> {
  const space = spaceOf(vm);
  const byHolder = stubs.get(space) ?? new Map<RValue, Map<string, Stub>>();
  stubs.set(space, byHolder);
  return entryOf(byHolder, holderOf(vm, target), () => new Map<string, Stub>());
}

function unstub(vm: VM, target: RValue, names: RValue[]): RValue {
  for (const name of names.map((given) => asName(vm, given))) {
    const stub = stubsOn(vm, target).get(name);
    if (!stub) continue;
    stub.all.length = 0;
    holderOf(vm, target).setMethod(name, stub.original ?? 'removed');
    stubsOn(vm, target).delete(name);
  }
  return null;
}

function stubOf(vm: VM, target: RValue, name: string): Stub {
  const holder = holderOf(vm, target);
  return entryOf(stubsOn(vm, target), name, () => {
    const [all, original] = [[] as Expectation[], holder.ownMethod(name)];
    replaceMethod(holder, name, (self, args, block) => {
      const fitting = all.filter((one) => one.accepts(args));
      const chosen = fitting.find(({ calls, range }) => calls < range[1] || range[1] === 0);
      if (chosen && chosen.range[1] > 0) return chosen.invoke(block);
      if (fitting.length === 0 && vm.isA(self, 'Mocha::LenientMock')) return null;
      for (const one of fitting.slice(0, 1)) one.calls++;
      throw vm.error(FAILURE, `unexpected invocation: ${inspect(vm, self)}.${name}${new Arguments(args).describe(vm)}`);
    });
    return { all, original };
  });
}

/** `given` is a name, or a hash of names and results. */
function expect(vm: VM, target: RValue, given: RValue, isRequired: boolean): RValue {
  if (given instanceof RHash) {
    for (const { key, value } of given.entries())
      (expect(vm, target, key, isRequired) as Expectation).refine('returns', [value], undefined);
    return target;
  }
  const [name, expectation] = [asName(vm, given), new Expectation(vm, isRequired ? [1, 1] : [0, MANY])];
  const { all } = stubOf(vm, target, name);
  all.unshift(expectation);
  spaceOf(vm).checks.push(() => {
    const { calls, range } = expectation;
    if (all.includes(expectation) && (calls < range[0] || calls > range[1]))
      throw vm.error(FAILURE, `not all expectations were satisfied: ${name} was invoked ${calls} times`);
  });
  return expectation;
}

function maker(isRequired: boolean, className = 'Mocha::Mock'): NativeMethod {
  return [
    0,
    2,
    (vm, _self, args) => {
      const [mock, answers] = [new RObject(vm.classNamed(className)), args.at(-1)];
      return answers instanceof RHash ? expect(vm, mock, answers, isRequired) : mock;
    },
  ];
}

function matching(
  name: string,
  most: number,
  holds: (vm: VM, actual: RValue, args: RValue[]) => boolean,
): NativeMethod {
  return [
    0,
    most,
    (vm, _self, args) =>
      new ParameterMatcher(
        vm,
        () => `${name}(${listOf(vm, args)})`,
        (actual) => holds(vm, actual, args),
      ),
  ];
}

const asks = (vm: VM, receiver: RValue, name: string, arg: RValue): boolean =>
  vm.respondsTo(receiver, name) && truthy(vm.send(receiver, name, [arg]));

const exampleMethods: Methods = {
  mock: maker(true),
  stub: maker(false),
  stub_everything: maker(false, 'Mocha::LenientMock'),
  anything: matching('anything', 0, () => true),
  regexp_matches: matching('regexp_matches', 1, (vm, actual, [pattern]) => asks(vm, actual, '=~', pattern)),
  includes: matching('includes', MANY, (vm, actual, items) =>
    items.every((item) => asks(vm, actual, 'include?', item)),
  ),
  'is_a kind_of': matching('is_a', 1, (vm, actual, [klass]) => asks(vm, actual, 'is_a?', klass)),
  instance_of: matching('instance_of', 1, (vm, actual, [klass]) => asks(vm, actual, 'instance_of?', klass)),
};

const objectMethods: Methods = {
  stubs: [1, 1, (vm, self, [given]) => expect(vm, self, given, false)],
  expects: [1, 1, (vm, self, [given]) => expect(vm, self, given, true)],
  unstub: [0, MANY, unstub],
};

const unexpected: NativeMethod = [
  1,
  MANY,
  (vm, _self, [name]) => {
    throw vm.error(FAILURE, `unexpected invocation: #<Mock>.${asName(vm, name)}`);
  },
];

const MOCHA: Definitions = {
  Object: { methods: objectMethods },
  'RSpec::Core::ExampleGroup': {
    methods: exampleMethods,
    lacks: { methods: 'all_of any_of any_parameters has_entries has_entry has_key optionally sequence states' },
  },
  'Mocha::Expectation': {
    superclass: 'Object',
    methods: {
      method_missing: [1, MANY, (vm, self, [word, ...args], block) => self.refine(asName(vm, word), args, block)],
      // biome-ignore lint/suspicious/noThenProperty: this is the name of a Ruby method.
      then: [0, 1, (_vm, self, args) => self.refine('then', args, undefined)],
    } satisfies Methods<Expectation>,
  },
  [FAILURE]: { superclass: 'Exception' },
  'Mocha::Mock': { superclass: 'Object', methods: { method_missing: unexpected } },
  'Mocha::LenientMock': { superclass: 'Object', methods: { method_missing: [1, MANY, () => null] } },
};

export const newFramework = (): { name: string } => ({ name: 'rspec' });

/** rspec-mocks is then not there. */
export function useMocha(vm: VM): void {
  vm.state(newFramework).name = 'mocha';
  vm.define(MOCHA);
  const rspec = vm.moduleNamed('RSpec::Mocks::ExampleMethods');
  for (const name of rspec.ownMethodNames()) rspec.setMethod(name, 'removed');
  for (const name of ['stub', 'should_receive', 'should_not_receive', 'stub_chain'])
    vm.classes.object.setMethod(name, 'removed');
}

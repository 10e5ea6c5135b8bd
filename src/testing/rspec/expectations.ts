// `expect(...).to`, `is_expected` and `should`.
import { type Handle, handle } from '../../plugins/bridge/wrappers.js';
import {
  type Definitions,
  type Methods,
  type NativeMethod,
  needBlock,
  type RException,
  RProc,
  type RValue,
  toS,
  truthy,
  type VM,
} from '../../ruby/index.js';
import { asMatcher, Check, type Explanation, NOT_MET, show } from './matcher.js';
import { Receive } from './mocks/index.js';
import { worldOf } from './world.js';

export const explanations = new WeakMap<RException, Explanation>();

interface Target {
  readonly actual: RValue;
  readonly isBlock: boolean;
}

function verify(vm: VM, target: Target, isNegated: boolean, [given, message]: RValue[], block?: RProc): RValue {
  if (given instanceof Receive) return given.install(target.actual, isNegated ? 'never' : 'expected', block);
  const instance = worldOf(vm).current;
  const expectation = { matcher: given, isNegated };
  if (instance) instance.lastExpectation = expectation;
  const matcher = asMatcher(vm, given);
  if (target.isBlock && !matcher.takesBlocks) {
    const advice = 'You must pass an argument rather than a block to `expect` to use the provided matcher';
    throw vm.error(NOT_MET, `${advice} (${matcher.description()})`);
  }
  const isMet = isNegated ? matcher.doesNotMatch(target.actual, block) : matcher.matches(target.actual, block);
  // The block of `raise_error` may hold expectations of its own.
  if (instance) instance.lastExpectation = expectation;
  if (isMet) return true;
  const custom = message instanceof RProc ? message.call([]) : message;
  const exception = vm.error(NOT_MET, custom ? toS(vm, custom) : matcher.failure(isNegated));
  explanations.set(exception, matcher.explain());
  throw exception;
}

function expecting(isNegated: boolean): NativeMethod<Handle<Target>> {
  return [
    0,
    2,
    (vm, self, args, block) => {
      if (args[0] != null) return verify(vm, self.target, isNegated, args, block);
      throw vm.error(
        'ArgumentError',
        'The expect syntax does not support operator matchers, so you must pass a matcher',
      );
    },
  ];
}

function should(isNegated: boolean, actualOf: (vm: VM, self: RValue) => RValue): NativeMethod {
  return [
    0,
    2,
    (vm, self, args, block) => {
      const actual = actualOf(vm, self);
      if (args[0] != null) return verify(vm, { actual, isBlock: false }, isNegated, args, block);
      return handle(vm, 'RSpec::Matchers::BuiltIn::OperatorMatcher', { actual, isNegated });
    },
  ];
}

/** `value.should == 1`. */
const operatorMethods: Methods<Handle<{ actual: RValue; isNegated: boolean }>> = Object.fromEntries(
  ['==', '===', '=~', '>', '>=', '<', '<=', '!=', '!~'].map((operator) => [
    operator,
    [
      1,
      1,
      (vm, { target: { actual, isNegated } }, [expected]) => {
        if (operator[0] === '!')
          throw vm.error('RuntimeError', `RSpec does not support \`should ${operator} expected\``);
        const holds = (value: RValue): boolean => truthy(vm.send(value, operator, [expected]));
        const matcher =
          operator === '=~' && vm.isA(actual, 'Array')
            ? vm.send(worldOf(vm).current ?? null, 'match_array', [expected])
            : new Check(vm, () => `${operator} ${show(vm, expected)}`, holds);
        return verify(vm, { actual, isBlock: false }, isNegated, [matcher]);
      },
    ],
  ]),
);

const targetOf = (vm: VM, actual: RValue, isBlock: boolean): RValue =>
  handle<Target>(vm, 'RSpec::Expectations::ExpectationTarget', { actual, isBlock });

const subjectOf = (vm: VM, self: RValue): RValue => vm.send(self, 'subject');

export const EXPECTATION_CLASSES: Definitions = {
  Kernel: { methods: { should: should(false, (_vm, self) => self), should_not: should(true, (_vm, self) => self) } },
  'RSpec::Matchers': {
    methods: {
      expect: [
        0,
        1,
        (vm, _self, args, block) => {
          if (args.length > 0 !== !!block) return targetOf(vm, block ?? args[0], !!block);
          throw vm.error('ArgumentError', 'You must pass either an argument or a block to `expect`.');
        },
      ],
      // The first failure already decides the verdict.
      aggregate_failures: [0, 2, (vm, _self, _args, block) => needBlock(vm, block).call([])],
    },
  },
  'RSpec::Core::ExampleGroup': {
    methods: {
      is_expected: [0, 0, (vm, self) => targetOf(vm, subjectOf(vm, self), false)],
      should: should(false, subjectOf),
      should_not: should(true, subjectOf),
    },
  },
  'RSpec::Expectations': { lacks: { statics: '*', constants: '*' } },
  'RSpec::Expectations::ExpectationTarget': {
    superclass: 'Object',
    methods: { to: expecting(false), 'not_to to_not': expecting(true) },
  },
  [NOT_MET]: { superclass: 'Exception' },
  'RSpec::Matchers::BuiltIn::OperatorMatcher': { superclass: 'Object', methods: operatorMethods },
};

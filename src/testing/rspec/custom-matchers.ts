// `RSpec::Matchers.define`. Each use of the matcher runs its definition on a new object.
import {
  asName,
  type Definitions,
  MANY,
  type Methods,
  type NativeMethod,
  needBlock,
  RArray,
  type RClass,
  RException,
  RModule,
  RObject,
  type RProc,
  type RValue,
  str,
  symbol,
  toS,
  truthy,
  type VM,
} from '../../ruby/index.js';
import { aliasOf } from './aliases.js';
import { asAlias, asMatcher, Check, listOf, NOT_MET, show } from './matcher.js';
import { missingMatcher } from './matchers.js';
import { rescued } from './raise-error.js';

const CUSTOM = 'RSpec::Matchers::DSL::Matcher';

class CustomMatcher extends RObject {
  constructor(
    klass: RClass,
    readonly name: string,
    readonly expected: readonly RValue[],
    /** The example that uses it, whose methods it can call. */
    readonly user: RValue,
    readonly block: RProc | undefined,
  ) {
    super(klass);
  }
}

const actualOf = (matcher: RObject): RValue => matcher.getIvar('@actual') ?? null;

function testing(method: string, judge: (vm: VM, run: () => RValue, args: RValue[]) => boolean): NativeMethod<RClass> {
  return [
    0,
    1,
    (vm, klass, args, block) => {
      const body = needBlock(vm, block);
      const test = (_vm: VM, self: RObject, [actual]: RValue[]): boolean => {
        self.setIvar('@actual', actual);
        return judge(vm, () => body.callAs(self, [actual]), args);
      };
      klass.defineNative<RObject>(method, [1, 1, test]);
      return null;
    },
  ];
}

/** An expectation that fails inside `match` makes it false. */
function holds(vm: VM, run: () => RValue): boolean {
  try {
    return truthy(run());
  } catch (thrown) {
    if (thrown instanceof RException && vm.isA(thrown, NOT_MET)) return false;
    throw thrown;
  }
}

function raisesNothing(vm: VM, run: () => RValue, [klass]: RValue[]): boolean {
  const exception = rescued(vm, run);
  if (exception && klass instanceof RModule && !vm.isA(exception, klass)) throw exception;
  return !exception;
}

function wording(method: string): NativeMethod<RClass> {
  return [
    0,
    0,
    (vm, klass, _args, block) => {
      const body = needBlock(vm, block);
      klass.defineNative<RObject>(method, [0, 0, (_vm, self) => body.callAs(self, [actualOf(self)])]);
      return null;
    },
  ];
}

const macros: Methods<RClass> = {
  'match match_for_should': testing('matches?', holds),
  'match_when_negated match_for_should_not': testing('does_not_match?', holds),
  match_unless_raises: testing('matches?', raisesNothing),
  'failure_message failure_message_for_should': wording('failure_message'),
  'failure_message_when_negated failure_message_for_should_not': wording('failure_message_when_negated'),
  description: wording('description'),
  diffable: [0, 0, () => null],
  supports_block_expectations: [
    0,
    0,
    (_vm, klass) => {
      klass.defineNative('supports_block_expectations?', [0, 0, () => true]);
      return null;
    },
  ],
  chain: [
    1,
    MANY,
    (vm, klass, [name, ...attributes], block) => {
      if (attributes.length > 0) vm.send(klass, 'attr_reader', [...attributes]);
      const link = (_vm: VM, self: RObject, args: RValue[]): RValue => {
        block?.callAs(self, args);
        for (const [i, attribute] of attributes.entries()) self.setIvar(`@${asName(vm, attribute)}`, args[i] ?? null);
        return self;
      };
      klass.defineNative<RObject>(asName(vm, name), [0, MANY, link]);
      return null;
    },
  ],
};

function expectedTo(words: string): NativeMethod<CustomMatcher> {
  return [
    0,
    0,
    (vm, self) => str(`expected ${show(vm, actualOf(self))} ${words} ${toS(vm, vm.send(self, 'description'))}`),
  ];
}

const customMethods: Methods<CustomMatcher> = {
  name: [0, 0, (_vm, self) => symbol(self.name)],
  actual: [0, 0, (_vm, self) => actualOf(self)],
  expected: [0, 0, (_vm, { expected }) => (expected.length === 1 ? expected[0] : new RArray([...expected]))],
  expected_as_array: [0, 0, (_vm, { expected }) => new RArray([...expected])],
  block_arg: [0, 0, (_vm, { block }) => block ?? null],
  description: [
    0,
    0,
    (vm, { name, expected }) => str(`${name.replaceAll('_', ' ')} ${listOf(vm, expected)}`.trimEnd()),
  ],
  failure_message: expectedTo('to'),
  failure_message_when_negated: expectedTo('not to'),
  method_missing: [
    1,
    MANY,
    (vm, self, [given, ...args], block) => {
      const name = asName(vm, given);
      if (vm.respondsTo(self.user, name)) return vm.send(self.user, name, args, block);
      return missingMatcher(vm, self, name, args);
    },
  ],
};

function definer(make: (vm: VM, name: string, args: RValue[], block: RProc | undefined) => NativeMethod): NativeMethod {
  return [
    1,
    3,
    (vm, self, [given, ...args], block) => {
      const name = asName(vm, given);
      const holder = self instanceof RModule ? self : vm.moduleNamed('RSpec::Matchers');
      holder.defineNative(name, make(vm, name, args, block));
      return null;
    },
  ];
}

const definitions: Methods = {
  'define matcher': definer((vm, name, _args, definition) => [
    0,
    MANY,
    (_vm, user, expected, block) => {
      const klass = vm.newClass(vm.classNamed(CUSTOM));
      needBlock(vm, definition).callAs(klass, [...expected], klass);
      return new CustomMatcher(klass, name, expected, user, block);
    },
  ]),
  alias_matcher: definer((vm, _name, [original]) => aliasOf(asName(vm, original))),
  define_negated_matcher: definer((vm, _name, [original]) => [
    0,
    MANY,
    (_vm, user, args, block) => {
      const matcher = asMatcher(vm, vm.send(user, asName(vm, original), args, block));
      const negated = new Check(
        vm,
        () => `not ${matcher.description()}`,
        (actual) => matcher.doesNotMatch(actual),
        (actual) => matcher.matches(actual),
      );
      return asAlias(vm, negated);
    },
  ]),
};

export const CUSTOM_MATCHER_CLASSES: Definitions = {
  'RSpec::Matchers': { statics: definitions },
  'RSpec::Matchers::DSL': { methods: definitions },
  'RSpec::Core::ExampleGroup': { extends: ['RSpec::Matchers::DSL'] },
  [CUSTOM]: {
    superclass: 'Object',
    includes: ['RSpec::Matchers', 'RSpec::Matchers::Composable'],
    statics: macros,
    methods: customMethods,
  },
};

// rspec-mocks: what an example calls to make doubles and mocks, and to ask about them.
import { type Handle, handle } from '../../../plugins/bridge/wrappers.js';
import {
  asHash,
  asName,
  type Definitions,
  MANY,
  type Methods,
  type NativeMethod,
  needBlock,
  RHash,
  type RProc,
  type RValue,
  type VM,
} from '../../../ruby/index.js';
import { ARGUMENT_MATCHERS } from './arguments.js';
import { DOUBLE_MAKERS, DOUBLE_METHODS } from './doubles.js';
import { HaveReceived } from './have-received.js';
import { findMockedMethod } from './mocked-method.js';
import { AnyInstance, Receive, receive, receiveChain, receiveMessages } from './receive.js';
import { type Role, RULE, type Rule } from './rule.js';
import { inTemporarySpace } from './space.js';
import { replaceConstant, stubConstant } from './stubbed-constants.js';
import { MOCK_ERROR, newVerification } from './verifying.js';

export { Receive } from './receive.js';

const TARGET = 'RSpec::Mocks::TargetBase';

interface Target {
  readonly object: RValue;
  readonly role: Role;
}

function targeting(role: Role, isAnyInstance: boolean): NativeMethod {
  return [
    1,
    1,
    (vm, _self, [given]) =>
      handle<Target>(vm, TARGET, { object: isAnyInstance ? new AnyInstance(vm, given) : given, role }),
  ];
}

function install(vm: VM, matcher: RValue, object: RValue, role: Role, block: RProc | undefined): RValue {
  if (matcher instanceof Receive) return matcher.install(object, role, block);
  throw vm.error('RSpec::Mocks::UnsupportedMatcherError', 'only the `receive` matchers are supported here');
}

const targetMethods: Methods<Handle<Target>> = {
  to: [1, 1, (vm, { target }, [matcher], block) => install(vm, matcher, target.object, target.role, block)],
  'not_to to_not': [
    1,
    1,
    (vm, { target }, [matcher], block) => {
      if (target.role === 'expected') return install(vm, matcher, target.object, 'never', block);
      throw vm.error('RSpec::Mocks::NegationUnsupportedError', '`allow(...).not_to receive` is not supported');
    },
  ],
};

function withoutVerification(vm: VM, block: RProc): RValue {
  const settings = vm.state(newVerification);
  const before = settings.partialDoubles;
  settings.partialDoubles = false;
  try {
    return block.call([]);
  } finally {
    settings.partialDoubles = before;
  }
}

const exampleMethods: Methods = {
  allow: targeting('allowed', false),
  allow_any_instance_of: targeting('allowed', true),
  expect_any_instance_of: targeting('expected', true),
  receive: [1, 1, (vm, _self, [name], block) => receive(vm, name, block)],
  receive_messages: [1, 1, (vm, _self, [answers]) => receiveMessages(vm, asHash(vm, answers))],
  receive_message_chain: [1, MANY, (vm, _self, links, block) => receiveChain(vm, links, block)],
  have_received: [1, 1, (vm, _self, [name], block) => new HaveReceived(vm, asName(vm, name), block)],
  stub_const: [2, 3, (vm, _self, [path, value, options]) => stubConstant(vm, asName(vm, path), value, options)],
  hide_const: [1, 1, (vm, _self, [path]) => (replaceConstant(vm, asName(vm, path), undefined) ?? null) && null],
  without_partial_double_verification: [
    0,
    0,
    (vm, _self, _args, block) => withoutVerification(vm, needBlock(vm, block)),
  ],
  allow_message_expectations_on_nil: [0, 0, () => null],
};

function saying(role: Role): NativeMethod {
  return [
    1,
    2,
    (vm, self, [given], block) =>
      (given instanceof RHash ? receiveMessages(vm, given) : receive(vm, given, block)).install(self, role),
  ];
}

/** RSpec's older syntax, which it still has unless a suite turns it off. */
const shouldSyntax: Methods = {
  stub: saying('allowed'),
  should_receive: saying('expected'),
  should_not_receive: saying('never'),
  stub_chain: [1, MANY, (vm, self, links, block) => receiveChain(vm, links, block).install(self, 'allowed')],
  unstub: [
    1,
    1,
    (vm, self, [name]) => {
      if (self instanceof AnyInstance) throw vm.unsupported('RSpec method `any_instance.unstub`');
      const method = findMockedMethod(vm, self, asName(vm, name));
      if (!method?.allowances.length)
        throw vm.error(MOCK_ERROR, `The method \`${asName(vm, name)}\` was not stubbed or was already unstubbed`);
      method.allowances = [];
      return null;
    },
  ],
};

const ruleMethods: Methods<Rule> = {
  method_missing: [1, MANY, (vm, self, [word, ...args], block) => self.refine(asName(vm, word), args, block)],
};

const receiveMethods: Methods<Receive> = {
  method_missing: [
    1,
    MANY,
    (vm, self, [word, ...args], block) => {
      for (const rule of self.rules) rule.refine(asName(vm, word), args, block);
      return self;
    },
  ],
};

export const MOCK_CLASSES: Definitions = {
  Object: { methods: shouldSyntax, lacks: { methods: 'stubs expects' } },
  Class: { methods: { any_instance: [0, 0, (vm, self) => new AnyInstance(vm, self)] } },
  'RSpec::Mocks': {
    statics: {
      'setup verify teardown': [0, 0, () => null],
      with_temporary_scope: [
        0,
        0,
        (vm, _self, _args, block) => inTemporarySpace(vm, () => needBlock(vm, block).call([])),
      ],
      configuration: [0, 0, (vm) => handle(vm, 'RSpec::Core::FrameworkOptions', undefined)],
    },
    lacks: { statics: '*', constants: '*' },
  },
  'RSpec::Mocks::Syntax': { statics: { enable_expect: [0, 1, () => null] }, lacks: { statics: '*' } },
  'RSpec::Mocks::ExampleMethods': { methods: [exampleMethods, DOUBLE_MAKERS, ARGUMENT_MATCHERS] },
  'RSpec::Mocks::AnyInstance::Proxy': { superclass: 'Object' },
  'RSpec::Mocks::Matchers::Receive': { superclass: 'Object', methods: receiveMethods },
  'RSpec::Mocks::Double': { superclass: 'Object', methods: DOUBLE_METHODS, allocate: null },
  [TARGET]: { superclass: 'Object', methods: targetMethods },
  [RULE]: { superclass: 'Object', methods: ruleMethods },
  [MOCK_ERROR]: { superclass: 'Exception' },
  'RSpec::Mocks::ExpiredTestDoubleError': { superclass: MOCK_ERROR },
  'RSpec::Mocks::OutsideOfExampleError': { superclass: 'StandardError' },
  'RSpec::Mocks::UnsupportedMatcherError': { superclass: 'StandardError' },
  'RSpec::Mocks::NegationUnsupportedError': { superclass: 'StandardError' },
  'RSpec::Mocks::VerifyingDoubleNotDefinedError': { superclass: 'StandardError' },
};

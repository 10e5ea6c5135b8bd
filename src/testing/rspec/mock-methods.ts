// What an example calls to make doubles and mocks, and to ask about them.

import { Handle, handle } from '../../plugins/bridge/wrappers.js';
import {
  asHash,
  asName,
  type Definitions,
  inspect,
  MANY,
  type Methods,
  RArray,
  RHash,
  RObject,
  type RValue,
  type VM,
} from '../../ruby/index.js';
import { Check, listOf, Matcher, valuesMatch } from './matcher.js';
import { DOUBLE, mocksOf, Receive } from './mocks.js';
import { stubConstant } from './stubbed-constants.js';
import { MOCK_ERROR, modelOn } from './verifying.js';
import type { Instance } from './world.js';

class HaveReceived extends Matcher {
  private readonly rule: Receive;

  constructor(
    vm: VM,
    private readonly instance: Instance,
    private readonly name: string,
  ) {
    super(vm);
    this.rule = new Receive(vm, name, undefined);
  }

  description(): string {
    return `have received ${this.name}`;
  }

  override refine(word: string, args: RValue[]): boolean {
    return !word.startsWith('and_') && !!this.rule.refine(word, args, undefined);
  }

  protected test(target: RValue): boolean {
    return this.rule.isMetBy(this.callsOn(target));
  }

  override doesNotMatch(target: RValue): boolean {
    this.actual = target;
    return this.callsOn(target) === 0;
  }

  private callsOn(target: RValue): number {
    const { vm, name, rule } = this;
    const method = mocksOf(this.instance).find((one) => one.target === target && one.name === name);
    if (method?.rules.every(({ role }) => role === 'allowed'))
      return method.calls.filter((args) => rule.accepts(args)).length;
    throw vm.error(MOCK_ERROR, `${inspect(vm, target)} is not a spy, or the method has not been stubbed.`);
  }
}

function hashIncluding(vm: VM, wanted: RValue[]): Matcher {
  const fits = (actual: RHash, item: RValue): boolean =>
    item instanceof RHash
      ? [...item.entries()].every(
          ({ key, value }) => actual.get(key) !== undefined && valuesMatch(vm, value, actual.get(key) ?? null),
        )
      : actual.get(item) !== undefined;
  return new Check(
    vm,
    () => `hash_including(${listOf(vm, wanted)})`,
    (actual) => actual instanceof RHash && wanted.every((item) => fits(actual, item)),
  );
}

function arrayIncluding(vm: VM, given: RValue[]): Matcher {
  const wanted = given.length === 1 && given[0] instanceof RArray ? given[0].items : given;
  return new Check(
    vm,
    () => `array_including(${listOf(vm, wanted)})`,
    (actual) =>
      actual instanceof RArray && wanted.every((item) => actual.items.some((member) => valuesMatch(vm, item, member))),
  );
}

function allowAll(vm: VM, target: RValue, answers: RHash): RValue {
  for (const { key, value } of answers.entries()) {
    const rule = new Receive(vm, asName(vm, key), undefined);
    rule.refine('and_return', [value], undefined);
    rule.install(target, 'allowed');
  }
  return target;
}

function newDouble(kind?: 'instance' | 'class' | 'object'): Methods[string] {
  return [
    kind ? 1 : 0,
    kind ? 3 : 2,
    (vm, _self, args) => {
      const double = new RObject(vm.classNamed(DOUBLE));
      if (kind) modelOn(vm, double, kind, args.shift() ?? null);
      const answers = args.at(-1);
      return answers instanceof RHash ? allowAll(vm, double, answers) : double;
    },
  ];
}

const exampleMethods: Methods = {
  double: newDouble(),
  instance_double: newDouble('instance'),
  class_double: newDouble('class'),
  object_double: newDouble('object'),
  stub_const: [
    2,
    3,
    (vm, self, [path, value, options]) => {
      if (options !== undefined) throw vm.unsupported('stub_const with options');
      return stubConstant(vm, self as Instance, asName(vm, path), value);
    },
  ],
  allow: [1, 1, (vm, _self, [target]) => handle(vm, 'RSpec::Mocks::AllowanceTarget', target)],
  receive: [1, 1, (vm, _self, [name], block) => new Receive(vm, asName(vm, name), block)],
  receive_messages: [1, 1, (vm, _self, [answers]) => handle(vm, 'Object', asHash(vm, answers))],
  have_received: [1, 1, (vm, self, [name]) => new HaveReceived(vm, self as Instance, asName(vm, name))],
  hash_including: [1, MANY, (vm, _self, wanted) => hashIncluding(vm, wanted)],
  array_including: [1, MANY, (vm, _self, wanted) => arrayIncluding(vm, wanted)],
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
      methods: `allow_any_instance_of expect_any_instance_of hide_const spy instance_spy receive_message_chain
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
  'RSpec::Mocks::VerifyingDoubleNotDefinedError': { superclass: 'StandardError' },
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
    lacks: { methods: 'as_null_object as_stubbed_const' },
  },
};

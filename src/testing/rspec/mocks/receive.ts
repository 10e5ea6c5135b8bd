// `receive` and its kin: rules that wait for `allow` or `expect` to give them an object.
import { NativeProc, RHash, RModule, RObject, type RProc, type RValue, toS, type VM } from '../../../ruby/index.js';
import { addForAnyInstance } from './any-instance.js';
import { Arguments } from './arguments.js';
import { findMockedMethod, mockedMethod } from './mocked-method.js';
import { type Role, Rule } from './rule.js';
import { spaceOf } from './space.js';
import { Double } from './verifying.js';

/** Stands for any instance of a class, where one object would stand. */
export class AnyInstance extends RObject {
  readonly of: RModule;

  constructor(vm: VM, given: RValue) {
    super(vm.classNamed('RSpec::Mocks::AnyInstance::Proxy'));
    if (!(given instanceof RModule))
      throw vm.error('NoMethodError', `undefined method \`ancestors' for ${toS(vm, given)}`);
    this.of = given;
  }
}

function put(vm: VM, target: RValue, rule: Rule, role: Role): Rule {
  if (target instanceof AnyInstance) return addForAnyInstance(vm, target.of, rule, role);
  return mockedMethod(vm, target, rule.name).add(rule, role);
}

/** Follows a link of a chain that is mocked already, or else mocks it to give a new double. */
function nextInChain(vm: VM, target: RValue, name: string, role: Role): RValue {
  const known = findMockedMethod(vm, target, name);
  const call = { args: new Arguments([]), block: undefined };
  const rule = [...(known?.allowances ?? []), ...(known?.expectations ?? [])].find((one) => one.accepts(call.args));
  if (rule) return rule.answer(call, 0, () => null);
  const double = new Double(vm, 'Double (anonymous)', undefined, spaceOf(vm));
  put(vm, target, new Rule(vm, name).answerWith(new NativeProc(() => double)), role);
  return double;
}

export class Receive extends RObject {
  /** `path` names the methods that lead to the object which gets the rules. */
  constructor(
    private readonly vm: VM,
    readonly rules: readonly Rule[],
    private readonly path: readonly string[] = [],
  ) {
    super(vm.classNamed('RSpec::Mocks::Matchers::Receive'));
  }

  install(target: RValue, role: Role, block?: RProc): RValue {
    const { vm } = this;
    const last = this.path.reduce((at, name) => nextInChain(vm, at, name, role), target);
    return this.rules.map((rule) => put(vm, last, rule.copy().answerWith(block), role)).at(-1) ?? null;
  }
}

export function receive(vm: VM, name: RValue, block: RProc | undefined): Receive {
  return new Receive(vm, [new Rule(vm, toS(vm, name)).answerWith(block)]);
}

function returning(vm: VM, answers: RHash): Rule[] {
  return Array.from(answers.entries(), ({ key, value }) => new Rule(vm, toS(vm, key)).refine('and_return', [value]));
}

/** Each is expected once or more. */
export function receiveMessages(vm: VM, answers: RHash): Receive {
  const rules = returning(vm, answers).map((rule) => rule.refine('at_least', [1]));
  return new Receive(vm, rules);
}

/** The names may hold dots, and the last may be a hash that gives the result. */
export function receiveChain(vm: VM, links: readonly RValue[], block: RProc | undefined): Receive {
  const last = links.at(-1);
  const names = links
    .flatMap((link) => (link instanceof RHash ? link.keys() : [link]))
    .flatMap((name) => toS(vm, name).split('.'));
  const rule = new Rule(vm, names.pop() ?? '').answerWith(block);
  if (last instanceof RHash) rule.refine('and_return', [[...last.entries()][0]?.value ?? null]);
  return new Receive(vm, [rule], names);
}

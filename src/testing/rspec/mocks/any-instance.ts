// Rules for every instance of a class. An instance gets its own copy of them when it is first called.
import { entryOf } from '../../../base/tables.js';
import { inspect, type RModule, type RValue, type VM } from '../../../ruby/index.js';
import { mockedMethod, replaceMethod } from './mocked-method.js';
import type { Role, Rule } from './rule.js';
import { type Space, spaceOf } from './space.js';
import { implementation, MOCK_ERROR, newVerification } from './verifying.js';

class Observer {
  readonly rules: { readonly rule: Rule; readonly role: Role }[] = [];
  /** Those that have the rules. An expectation is for the first alone. */
  private readonly instances = new Set<RValue>();

  constructor(
    private readonly vm: VM,
    klass: RModule,
    private readonly name: string,
  ) {
    if (vm.state(newVerification).partialDoubles) implementation(vm, { holder: klass }, name);
    replaceMethod(
      klass,
      name,
      (self, args, block) => {
        this.adopt(self);
        return vm.send(self, name, args, block);
      },
      'public',
    );
    spaceOf(vm).checks.push(() => {
      const isAwaited = this.rules.some(({ rule, role }) => role === 'expected' && rule.stated?.times !== 0);
      if (!isAwaited || this.instances.size > 0) return;
      throw vm.error(
        MOCK_ERROR,
        `Exactly one instance should have received the following message(s) but didn't: ${name}`,
      );
    });
  }

  add(rule: Rule, role: Role): void {
    this.rules.push({ rule, role });
    for (const instance of this.instances) this.give(instance, rule, role);
  }

  adopt(instance: RValue): void {
    const { vm, name } = this;
    if (this.instances.size > 0 && this.rules.some(({ role }) => role !== 'allowed'))
      throw vm.error(
        MOCK_ERROR,
        `The message '${name}' was received by ${inspect(vm, instance)} after another instance`,
      );
    this.instances.add(instance);
    for (const { rule, role } of this.rules) this.give(instance, rule, role);
  }

  private give(instance: RValue, rule: Rule, role: Role): void {
    mockedMethod(this.vm, instance, this.name).add(Object.assign(rule.copy(), { receiver: instance }), role);
  }
}

const observers = new WeakMap<Space, Map<RModule, Map<string, Observer>>>();

export function addForAnyInstance(vm: VM, klass: RModule, rule: Rule, role: Role): Rule {
  const space = spaceOf(vm);
  const byClass = observers.get(space) ?? new Map<RModule, Map<string, Observer>>();
  observers.set(space, byClass);
  const byName = entryOf(byClass, klass, () => new Map<string, Observer>());
  entryOf(byName, rule.name, () => new Observer(vm, klass, rule.name)).add(rule, role);
  return rule;
}

// Specs of functions: `run`, `subject.execute` and `scope`.
import { type Handle, handle } from '../../plugins/bridge/wrappers.js';
import { ModernFunction } from '../../plugins/functions/modern.js';
import {
  asName,
  type Definitions,
  equal,
  inspect,
  MANY,
  type Methods,
  type RException,
  type RModule,
  type RProc,
  RRegexp,
  RString,
  type RValue,
  str,
  symbol,
  toS,
  truthy,
  type VM,
} from '../../ruby/index.js';
import { type Explanation, forDiff, Matcher } from '../rspec/matcher.js';
import { explanationOf, messageOf, rescued } from '../rspec/raise-error.js';
import type { Instance } from '../rspec/world.js';
import { catalogObject } from './catalog-objects.js';
import { callsOf, type FunctionCalls } from './function-calls.js';
import { describedName } from './manifest.js';
import { manifestMatcher, messageFits } from './matchers.js';

const WRAPPER = 'RSpec::Puppet::FunctionExampleGroup::V4FunctionWrapper';
/** A function that is not written with Ruby's modern API. */
const FUNCTION = 'RSpec::Puppet::Function';

interface Named {
  readonly calls: FunctionCalls;
  readonly name: string;
  readonly func: RValue;
}

class RunMatcher extends Matcher {
  private args: RValue[] = [];
  private block: RProc | undefined = undefined;
  private result: RValue | undefined = undefined;
  private error: { readonly klass: RValue; readonly message: RValue } | undefined = undefined;
  private returned: RValue = null;
  private raised: RException | undefined = undefined;

  override refine(name: string, args: RValue[], block: RProc | undefined): boolean {
    const [first = null, second = null] = args;
    if (name === 'with_params') this.args = args;
    else if (name === 'with_lambda') this.block = block;
    else if (name === 'and_return') this.result = first;
    else if (name !== 'and_raise_error') return false;
    else if (first instanceof RString || first instanceof RRegexp) {
      this.error = { klass: this.vm.classNamed('Exception'), message: first };
    } else this.error = { klass: first, message: second };
    return true;
  }

  description(): string {
    const { vm, result, error } = this;
    if (error) {
      const message = error.message instanceof RRegexp ? ' with the message matching ' : 'with the message ';
      return `run ${this.call} and raise an ${toS(vm, error.klass)}${error.message === null ? '' : message + inspect(vm, error.message)}`;
    }
    if (result === undefined) return `run ${this.call} without error`;
    return `run ${this.call} and ${result instanceof RRegexp ? 'match' : 'return'} ${inspect(vm, result)}`;
  }

  protected test(subject: RValue): boolean {
    const { vm, result, error } = this;
    const raised = rescued(vm, () => {
      this.returned = vm.send(subject, 'execute', [...this.args], this.block);
    });
    this.raised = raised;
    if (error) {
      const isOfClass = !!raised && vm.isA(raised, error.klass as RModule);
      return isOfClass && (error.message === null || messageFits(vm, error.message, raised));
    }
    if (raised || result === undefined) return !raised;
    if (result instanceof RRegexp) return vm.send(this.returned, '=~', [result]) !== null;
    // rspec-puppet applies only an alias. Any other matcher is compared as a value, and so never fits.
    return result instanceof Matcher && result.isAlias
      ? result.matches(this.returned)
      : equal(vm, this.returned, result);
  }

  override failure(isNegated: boolean): string {
    const { vm, result, error, raised } = this;
    let wanted = 'run successfully';
    if (result !== undefined) wanted = `returned ${inspect(vm, result)}`;
    else if (error)
      wanted = `raised ${inspect(vm, error.klass)}${truthy(error.message) ? ` matching ${inspect(vm, error.message)}` : ''}`;
    if (isNegated) return `expected ${this.call} to not have ${wanted}`;
    const got = raised
      ? `${result === undefined ? '' : 'raising '}${vm.className(raised)}(${toS(vm, messageOf(vm, raised))})`
      : `${error ? 'returning ' : ''}${inspect(vm, this.returned)}`;
    return `expected ${this.call} to have ${wanted} instead of ${got}`;
  }

  override explain(): Explanation {
    const { vm, result, raised } = this;
    if (raised || result === undefined) return explanationOf(raised);
    return {
      differences: [{ label: 'result', expected: forDiff(vm, result), actual: forDiff(vm, this.returned) }],
    };
  }

  private get call(): string {
    const { vm, actual } = this;
    const name = vm.respondsTo(actual, 'func_name') ? toS(vm, vm.send(actual, 'func_name')) : 'an unknown function';
    return `${name}(${this.args.map((arg) => inspect(vm, arg)).join(', ')})`;
  }
}

function memoized(self: Instance, name: string, make: () => RValue): RValue {
  const value = self.memos.get(name) ?? make();
  self.memos.set(name, value);
  return value;
}

function findFunction(vm: VM, self: Instance, name: string): RValue {
  const calls = callsOf(vm, self);
  const found = calls.find(name);
  if (!found) return null;
  const func =
    found instanceof ModernFunction ? found.instance : handle<Named>(vm, FUNCTION, { calls, name, func: null });
  return handle<Named>(vm, WRAPPER, { calls, name, func });
}

export const FUNCTION_GROUP_METHODS: Methods<Instance> = {
  subject: [0, 0, (vm, self) => memoized(self, ' subject', () => findFunction(vm, self, describedName(self)))],
  find_function: [0, 1, (vm, self, [name]) => findFunction(vm, self, name ? toS(vm, name) : describedName(self))],
  call_function: [1, MANY, (vm, self, [name, ...args], block) => callsOf(vm, self).call(toS(vm, name), args, block)],
  scope: [0, 0, (vm, self) => callsOf(vm, self).scope],
  catalogue: [0, 0, (vm, self) => catalogObject(vm, callsOf(vm, self).catalog())],
  method_missing: [
    1,
    MANY,
    (vm, self, [name, ...args]) =>
      name === symbol('run') ? new RunMatcher(vm) : manifestMatcher(vm, self, asName(vm, name), args),
  ],
};

const wrapperMethods: Methods<Handle<Named>> = {
  execute: [0, MANY, (_vm, { target }, args, block) => target.calls.execute(target.name, args, block)],
  call: [1, MANY, (_vm, { target }, [, ...args], block) => target.calls.execute(target.name, args, block)],
  func_name: [0, 0, (_vm, { target }) => str(target.name)],
  func: [0, 0, (_vm, { target }) => target.func],
};

const functionMethods: Methods<Handle<Named>> = {
  call: [1, MANY, (_vm, { target }, [, ...args], block) => target.calls.call(target.name, args, block)],
  closure_scope: [0, 0, (_vm, { target }) => target.calls.scope],
};

export const FUNCTION_CLASSES: Definitions = {
  [WRAPPER]: { superclass: 'Object', methods: wrapperMethods, lacks: { methods: '*' } },
  [FUNCTION]: { superclass: 'Object', methods: functionMethods, lacks: { methods: '*' } },
};

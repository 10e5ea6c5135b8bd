// A function runs in the compile's Ruby, and its spec in another. This carries the spec's mocks across.
import type { Run } from '../../evaluator/run.js';
import { accessors } from '../../plugins/api/accessors.js';
import { Handle } from '../../plugins/bridge/wrappers.js';
import { runtimeOf } from '../../plugins/runtime.js';
import {
  type Definitions,
  MANY,
  type Methods,
  RClass,
  RException,
  RHash,
  RModule,
  type RProc,
  type RValue,
  str,
  symbol,
  toS,
  type VM,
} from '../../ruby/index.js';
import type { MockedMethod } from '../rspec/mocks.js';
import { messageOf } from '../rspec/raise-error.js';

export const SCOPE = 'RSpec::Puppet::Scope';

/** The classes of the compile's Ruby that the spec's stand-ins speak for. */
const STAND_INS: ReadonlyMap<string | undefined, string> = new Map([
  [SCOPE, 'Puppet::Parser::Scope'],
  ['RSpec::Puppet::Source', 'Puppet::Resource::Type'],
  ['RSpec::Puppet::Function', 'Puppet::Functions::Function'],
]);

const httpErrorMethods: Methods<RException> = {
  initialize: [
    2,
    2,
    (_vm, self, [message, io]) => {
      self.message = message;
      self.setIvar('@io', io);
      return null;
    },
  ],
};

/** pupc has no open-uri, but a spec that mocks it needs only the name. */
export const OPEN_URI: Definitions = {
  OpenURI: { lacks: { statics: '*', constants: '*' } },
  'OpenURI::HTTPError': { superclass: 'StandardError', methods: [httpErrorMethods, accessors('io')] },
};

/** An exception of one Ruby becomes one of the other. */
function crossing<T>(from: VM, to: VM, work: () => T): T {
  try {
    return work();
  } catch (thrown) {
    if (!(thrown instanceof RException) || thrown.klass?.vm !== from) throw thrown;
    const classes = from.classOf(thrown).ancestors();
    const known = classes.find((module) => module instanceof RClass && to.builtins.has(module.name ?? ''));
    const exception = to.error(known?.name ?? 'Exception', toS(from, messageOf(from, thrown)));
    exception.ivars = thrown.ivars;
    throw exception;
  }
}

/** A URI equals only one of the same Ruby. */
function comparable(from: VM, to: VM, value: RValue): RValue {
  return from.isA(value, 'URI::Generic') ? to.send(to.constant('URI'), 'parse', [str(toS(from, value))]) : value;
}

function supplyOpenUri(runtime: VM): void {
  const { object } = runtime.classes;
  const standard = object.findMethod('require');
  runtime.define(OPEN_URI);
  const require = (_vm: VM, self: RValue, args: RValue[]): RValue =>
    toS(runtime, args[0]) !== 'open-uri' && (standard?.call(runtime, self, args) ?? null);
  object.defineNative('require', [1, 1, require], 'private');
}

function holderOf(vm: VM, runtime: VM, { target, name }: MockedMethod): RModule {
  const standsFor = target instanceof Handle ? STAND_INS.get(target.klass?.real.name) : undefined;
  if (standsFor) return runtime.classNamed(standsFor);
  const owner = target instanceof RModule ? target.name : undefined;
  if (owner === 'OpenURI') supplyOpenUri(runtime);
  const twin = owner ? runtime.findConstant(owner) : undefined;
  if (twin instanceof RModule) return runtime.singletonClass(twin);
  throw vm.unsupported(`mock of \`${name}\` on ${owner ?? vm.className(target)}`);
}

export function mirror(vm: VM, run: Run, mock: MockedMethod): void {
  const { runtime } = run.plugins;
  const holder = holderOf(vm, runtime, mock);
  const before = holder.findMethod(mock.name);
  const answer = (_runtime: VM, self: RValue, args: RValue[], block: RProc | undefined): RValue => {
    const original = (passed: RValue[], given: RProc | undefined): RValue =>
      before
        ? before.call(runtime, self, passed, given)
        : runtime.send(self, 'method_missing', [symbol(mock.name), ...passed], given);
    return crossing(vm, runtime, () =>
      mock.answer(
        args.map((arg) => comparable(runtime, vm, arg)),
        block,
        (passed, given) => crossing(runtime, vm, () => original(passed, given)),
      ),
    );
  };
  holder.defineNative(mock.name, [0, MANY, answer]);
}

/** Built-in functions such as `fqdn_rand` read facts without Ruby, so a mock of those has to set the variable. */
export function applyMockedFacts(vm: VM, run: Run, mock: MockedMethod): void {
  if (mock.target.klass?.real.name !== SCOPE || (mock.name !== 'lookupvar' && mock.name !== '[]')) return;
  const args = mock.name === '[]' ? [str('facts')] : [str('facts'), new RHash()];
  if (!mock.rules.some((rule) => rule.accepts(args) && !rule.isWaiting)) return;
  run.top.own.variables.set('facts', runtimeOf(vm).bridge.toPuppet(mock.answer(args, undefined, () => null)));
}

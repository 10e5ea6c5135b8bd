// The compile in which one example calls functions.
import { asPupcError, PupcError } from '../../base/errors.js';
import type { PuppetFunction } from '../../calls/context.js';
import { strayJump } from '../../evaluator/code.js';
import type { Run } from '../../evaluator/run.js';
import { CallSite } from '../../evaluator/views/call-site.js';
import { Handle } from '../../plugins/bridge/wrappers.js';
import { type Runtime, runtimeOf } from '../../plugins/runtime.js';
import {
  RArray,
  RClass,
  RException,
  RHash,
  RModule,
  type RProc,
  RString,
  type RValue,
  str,
  toS,
  type VM,
} from '../../ruby/index.js';
import { isSharedWithPuppet, type MockedMethod, mocksOf } from '../rspec/mocks.js';
import { messageOf } from '../rspec/raise-error.js';
import type { Instance } from '../rspec/world.js';
import type { SpecCatalog } from './catalog.js';
import { callError, compileError } from './errors.js';
import { toRuby } from './objects.js';
import { prepare } from './request.js';
import { sessionOf } from './session.js';

/** The classes of the compile's Ruby that the spec's stand-ins speak for. */
const STAND_INS: ReadonlyMap<string | undefined, string> = new Map([
  ['RSpec::Puppet::Scope', 'Puppet::Parser::Scope'],
  ['RSpec::Puppet::Function', 'Puppet::Functions::Function'],
]);

/** An exception of one Ruby, for another. */
function translated(from: VM, to: VM, thrown: unknown): unknown {
  if (!(thrown instanceof RException) || thrown.klass?.vm !== from) return thrown;
  const names = from
    .classOf(thrown)
    .ancestors()
    .flatMap((module) => (module instanceof RClass ? (module.name ?? []) : []));
  const name = names.find((candidate) => to.builtins.has(candidate)) ?? 'Exception';
  return to.error(name, toS(from, messageOf(from, thrown)));
}

function crossing<T>(from: VM, to: VM, work: () => T): T {
  try {
    return work();
  } catch (thrown) {
    throw translated(from, to, thrown);
  }
}

export class FunctionCalls {
  readonly site: CallSite;
  readonly catalog: () => SpecCatalog;
  private readonly run: Run;
  private readonly mirrored = new Set<MockedMethod>();

  constructor(
    private readonly vm: VM,
    private readonly instance: Instance,
  ) {
    const { project, nodeName, request } = prepare(vm, instance, 'function');
    const outcome = sessionOf(vm).compiler.start(project, request());
    if (outcome.error) throw compileError(vm, outcome.error, nodeName, project.environment.name);
    sessionOf(vm).secrets.add(outcome.secrets);
    this.run = outcome.run;
    this.catalog = outcome.catalog;
    this.site = new CallSite(this.run.top, undefined);
  }

  find(name: string): PuppetFunction | undefined {
    return this.guarded(() => this.site.findFunction(name));
  }

  call(name: string, args: RValue[], block?: RProc): RValue {
    const { vm, site } = this;
    const { bridge } = runtimeOf(vm);
    this.find(name);
    for (const mock of mocksOf(this.instance)) if (isSharedWithPuppet(mock)) this.mirror(mock);
    // The bridge keeps what it has converted, and the function may change what it is given.
    const values = bridge.argumentsToPuppet(args.map(copyOf));
    return toRuby(
      vm,
      this.guarded(() => site.call(name, values, bridge.blockToPuppet(block))),
    );
  }

  guarded<T>(work: () => T): T {
    try {
      return sessionOf(this.vm).compiler.observing(this.run, work);
    } catch (thrown) {
      const error = strayJump(thrown);
      throw error instanceof Error
        ? callError(this.vm, error instanceof PupcError ? error : asPupcError(error))
        : error;
    }
  }

  /** Puts a mock of the spec's Ruby into the compile's own. */
  private mirror(mock: MockedMethod): void {
    if (this.mirrored.has(mock)) return;
    this.mirrored.add(mock);
    const { vm } = this;
    const { runtime } = this.run.plugins;
    const holder = this.holderOf(runtime, mock);
    const before = holder.findMethod(mock.name);
    holder.defineNative<RValue>(mock.name, [
      0,
      Number.POSITIVE_INFINITY,
      (_runtime, self, args, block) => {
        const original = (passed: RValue[], given: RProc | undefined): RValue =>
          crossing(runtime, vm, () =>
            before
              ? before.call(runtime, self, passed, given)
              : runtime.send(self, 'method_missing', [str(mock.name), ...passed]),
          );
        return crossing(vm, runtime, () => mock.answer(args, block, original));
      },
    ]);
  }

  private holderOf(runtime: Runtime, { target, name }: MockedMethod): RModule {
    const standsFor = target instanceof Handle ? STAND_INS.get(target.klass?.real.name) : undefined;
    if (standsFor) return runtime.classNamed(standsFor);
    const twin = target instanceof RModule && target.name ? runtime.findConstant(target.name) : undefined;
    if (twin instanceof RModule) return runtime.singletonClass(twin);
    throw this.vm.unsupported(
      `mock of \`${name}\` on ${target instanceof RModule ? target.name : this.vm.className(target)}`,
    );
  }
}

function copyOf(value: RValue): RValue {
  if (value instanceof RArray) return new RArray(value.items.map(copyOf));
  if (value instanceof RHash)
    return new RHash(Array.from(value.entries(), (entry) => [entry.key, copyOf(entry.value)]));
  return value instanceof RString ? value.copy() : value;
}

const started = new WeakMap<Instance, FunctionCalls>();

export function callsOf(vm: VM, instance: Instance): FunctionCalls {
  const calls = started.get(instance) ?? new FunctionCalls(vm, instance);
  started.set(instance, calls);
  return calls;
}

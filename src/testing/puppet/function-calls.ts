// The compile in which one example calls functions.

import { asPupcError } from '../../base/errors.js';
import type { PuppetFunction } from '../../calls/context.js';
import type { LogEntry } from '../../compiler/compile.js';
import { strayJump } from '../../evaluator/code.js';
import type { Run } from '../../evaluator/run.js';
import { CallSite } from '../../evaluator/views/call-site.js';
import { runtimeOf } from '../../plugins/runtime.js';
import { diskOf } from '../../ruby/core/io/disk.js';
import { RModule, type RProc, type RValue, str, type VM } from '../../ruby/index.js';
import { deepCopy } from '../gems/deep-copy.js';
import { isSharedWithPuppet, type MockedMethod, mocksOf } from '../rspec/mocks.js';
import { replaceConstant, stubbedConstantsOf } from '../rspec/stubbed-constants.js';
import type { Instance } from '../rspec/world.js';
import type { SpecCatalog } from './catalog.js';
import { callError, compileError } from './errors.js';
import { applyMockedFacts, mirror } from './mirror.js';
import { toRuby } from './objects.js';
import { prepare } from './request.js';
import { sessionOf } from './session.js';

/** The end of what `deprecation_warning` and `warn_once` log, which in Puppet goes through `Puppet.warning`. */
const PLACED_WARNING = /\n {3}\((location|file|line)/;

export class FunctionCalls {
  readonly site: CallSite;
  readonly catalog: () => SpecCatalog;
  private readonly run: Run;
  private readonly logs: readonly LogEntry[];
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
    this.logs = outcome.logs;
    this.catalog = outcome.catalog;
    this.site = new CallSite(this.run.top, undefined);
    diskOf(this.run.plugins.runtime).share(diskOf(vm));
  }

  find(name: string): PuppetFunction | undefined {
    return this.guarded(() => this.site.findFunction(name));
  }

  hasLegacyFunction(name: string): boolean {
    const { runtime } = this.run.plugins;
    const ask = (): RValue => runtime.send(runtime.constant('Puppet::Parser::Functions'), 'function', [str(name)]);
    return this.guarded(() => runtime.enter(this.site, ask)) !== false;
  }

  call(name: string, args: RValue[], block?: RProc): RValue {
    const { vm, site, logs } = this;
    const { bridge } = runtimeOf(vm);
    this.find(name);
    this.catchUp();
    // The bridge keeps what it has converted, and the function may change what it is given.
    const values = bridge.argumentsToPuppet(args.map(deepCopy));
    const logged = logs.length;
    try {
      return toRuby(
        vm,
        this.guarded(() => site.call(name, values, bridge.blockToPuppet(block))),
      );
    } finally {
      this.reportWarnings(logs.slice(logged));
    }
  }

  guarded<T>(work: () => T): T {
    try {
      return sessionOf(this.vm).compiler.observing(this.run, work);
    } catch (thrown) {
      const error = strayJump(thrown);
      throw error instanceof Error ? callError(this.vm, asPupcError(error)) : error;
    }
  }

  /** Brings the compile's Ruby up to date with what the spec has done to its own. */
  private catchUp(): void {
    const { vm, run } = this;
    const session = sessionOf(vm);
    const { runtime } = run.plugins;
    if (session.seed !== undefined) runtime.send(runtime.main, 'srand', [session.seed]);
    session.seed = undefined;
    for (const [name, value] of vm.host.variables) run.host.variables.set(name, value);
    for (const [path, value] of stubbedConstantsOf(this.instance)) {
      if (value instanceof RModule) throw vm.unsupported(`stub of ${path} with a module, while a function runs`);
      replaceConstant(runtime, path, value);
    }
    for (const mock of mocksOf(this.instance).filter(isSharedWithPuppet)) {
      if (!this.mirrored.has(mock)) mirror(vm, run, mock);
      this.mirrored.add(mock);
      applyMockedFacts(vm, run, mock);
    }
  }

  private reportWarnings(logs: readonly LogEntry[]): void {
    const puppet = this.vm.moduleNamed('Puppet');
    const mock = mocksOf(this.instance).find(({ target, name }) => target === puppet && name === 'warning');
    for (const { message } of logs)
      if (PLACED_WARNING.test(message)) mock?.answer([str(message)], undefined, () => null);
  }
}

const started = new WeakMap<Instance, FunctionCalls>();

export function callsOf(vm: VM, instance: Instance): FunctionCalls {
  const calls = started.get(instance) ?? new FunctionCalls(vm, instance);
  started.set(instance, calls);
  return calls;
}

// The compile in which one example calls functions. From its start to the end of the example, the spec's Ruby is inside it.

import { asPupcError } from '../../base/errors.js';
import type { PuppetFunction } from '../../calls/context.js';
import { publish } from '../../compiler/compile.js';
import { strayJump } from '../../evaluator/code.js';
import type { Run } from '../../evaluator/run.js';
import { CallSite } from '../../evaluator/views/call-site.js';
import { lastingScopeObject } from '../../plugins/api/scope-object.js';
import { ModernFunction } from '../../plugins/functions/modern.js';
import { type Runtime, runtimeOf } from '../../plugins/runtime.js';
import { RArray, RHash, type RObject, type RProc, RString, type RValue, type VM } from '../../ruby/index.js';
import type { Instance } from '../rspec/world.js';
import { lendVardir } from '../surroundings/vardir.js';
import { SpecCatalog } from './catalog.js';
import { callError, compileError } from './errors.js';
import { type Prepared, prepare } from './request.js';
import { sessionOf } from './session.js';

/** rspec-puppet freezes the arguments, so that a function which changes one fails. */
function freeze(value: RValue): void {
  if (value instanceof RArray) value.items.forEach(freeze);
  else if (value instanceof RHash) for (const entry of value.entries()) [entry.key, entry.value].forEach(freeze);
  else if (!(value instanceof RString)) return;
  value.freeze();
}

export class FunctionCalls {
  readonly scope: RObject;
  readonly catalog: () => SpecCatalog;
  private readonly site: CallSite;
  private readonly run: Run;
  private readonly prepared: Prepared;

  constructor(
    private readonly vm: Runtime,
    instance: Instance,
  ) {
    this.prepared = prepare(vm, instance, 'function');
    const { project, nodeName, request } = this.prepared;
    const { compiler, secrets } = sessionOf(vm);
    const asked = request();
    instance.cleanups.push(lendVardir(vm, asked.settings));
    const outcome = compiler.compile(project, asked, (run, input) => ({ run, input }));
    if (outcome.error) throw compileError(vm, outcome.error, nodeName, project.environment.name);
    secrets.add(outcome.secrets);
    const { run, input } = outcome;
    this.run = run;
    this.catalog = () => this.guarded(() => new SpecCatalog(run, publish(run, input).catalog));
    this.site = new CallSite(run.top, undefined);
    instance.cleanups.push(run.plugins.runtime.attend(this.site));
    this.scope = lastingScopeObject(vm, this.site);
    // A mock of `lookupvar` holds for `[]` too.
    vm.singletonClass(this.scope).defineNative<RValue>('[]', [
      1,
      2,
      (_vm, self, [name, options = new RHash()]) => vm.send(self, 'lookupvar', [name, options]),
    ]);
  }

  find(name: string): PuppetFunction | undefined {
    return this.guarded(() => this.site.findFunction(name));
  }

  /** As `execute` does. */
  execute(name: string, args: RValue[], block?: RProc): RValue {
    args.forEach(freeze);
    return this.call(name, args, block);
  }

  call(name: string, args: RValue[], block?: RProc): RValue {
    const { vm, site } = this;
    const found = this.find(name);
    this.prepared.followFiles();
    return this.guarded(() => {
      if (found instanceof ModernFunction) return vm.send(found.instance, 'call', [this.scope, ...args], block);
      return vm.bridge.toRuby(site.call(name, vm.bridge.argumentsToPuppet(args), vm.bridge.blockToPuppet(block)));
    });
  }

  private guarded<T>(work: () => T): T {
    try {
      return sessionOf(this.vm).compiler.observing(this.run, work);
    } catch (thrown) {
      const error = strayJump(thrown);
      throw error instanceof Error ? callError(this.vm, asPupcError(error)) : error;
    }
  }
}

const started = new WeakMap<Instance, FunctionCalls>();

export function callsOf(vm: VM, instance: Instance): FunctionCalls {
  const calls = started.get(instance) ?? new FunctionCalls(runtimeOf(vm), instance);
  started.set(instance, calls);
  return calls;
}

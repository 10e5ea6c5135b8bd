// One world: a compile runs in the Ruby of the spec that asks for it, with its files, variables, clock and mocks.
import type { Host, LogLevel } from '../../base/host.js';
import { type Span, textOf } from '../../base/source.js';
import type { CompileContext, PuppetFunction } from '../../calls/context.js';
import type { Module } from '../../environment/module.js';
import { millisecondsNow } from '../../plugins/api/values.js';
import type { Runtime } from '../../plugins/runtime.js';
import type { Surroundings } from '../../plugins/surroundings.js';
import type { ResourceSchema } from '../../resources/schema.js';
import { diskOf } from '../../ruby/core/io/disk.js';
import { equal, type RValue, str, symbol } from '../../ruby/index.js';
import type { Expression } from '../../syntax/index.js';
import { deliverLog } from '../agent/logs.js';
import { underMocks } from './builtins.js';
import { hieraConfigOf } from './module-data.js';
import { ownSchema, tryProviders } from './own-types.js';
import { callOn, isReplaced } from './replaced.js';

/** `warning()` and its kin log past `Puppet.warning`. */
function isLoggingCall(level: LogLevel, span: Span | undefined): boolean {
  const call = span as Expression | undefined;
  return call?.kind === 'call' && call.callee.kind === 'name' && textOf(call.callee) === level;
}

export class SpecSurroundings implements Surroundings {
  /** As the compile's host, but it leaves Ruby's own methods to meet the mocks, so that none is met twice. */
  private rubyHost: Host;

  constructor(private readonly vm: Runtime) {
    this.rubyHost = vm.host;
  }

  get workingFolder(): string {
    return diskOf(this.vm).workingFolder;
  }

  hieraConfigOf(module: Module): string | undefined {
    return hieraConfigOf(this.vm, module);
  }

  hostFor(own: Host): Host {
    const { vm } = this;
    const log: Host['log'] = (level, message, span) => {
      own.log(level, message, span);
      deliverLog(vm, level, message);
    };
    this.rubyHost = { ...own, variables: vm.host.variables, log };
    return {
      ...this.rubyHost,
      now: () => (isReplaced(vm, 'Time', 'now') ? this.inRuby(() => millisecondsNow(vm)) : own.now()),
      log: (level, message, span) => {
        if (!isReplaced(vm, 'Puppet', level) || isLoggingCall(level, span)) log(level, message, span);
        else this.inRuby(() => callOn(vm, 'Puppet', level, str(message)));
      },
    };
  }

  rubyFor(compile: CompileContext): Runtime {
    this.vm.admit(compile, this.rubyHost);
    return this.vm;
  }

  schemaOf(name: string): ResourceSchema | undefined {
    this.inRuby(() => tryProviders(this.vm, name));
    return ownSchema(this.vm, name);
  }

  adapt(builtin: PuppetFunction): PuppetFunction {
    return underMocks(this.vm, builtin);
  }

  private inRuby<T>(work: () => T): T {
    return this.vm.enter(this.vm.caller, work);
  }
}

/**
 * Puppet makes these calls in every compile, so a mock that is meant for other arguments alone fails there.
 * `manifest` is a file that it would read.
 */
export function meetMocks(vm: Runtime, manifest: string | undefined): void {
  const folder = diskOf(vm).workingFolder;
  const text = manifest && vm.host.files.readText(manifest);
  const calls: [owner: string, name: string, argument: RValue, needed?: RValue][] = [
    ['ENV', '[]', str('TMPDIR')],
    ['Puppet', '[]', symbol('environmentpath')],
    ['Dir', 'glob', str(`${folder}/*.pp`)],
    ['File', 'directory?', str(folder), true],
    ['File', 'exist?', str(folder), true],
  ];
  if (manifest && text) calls.push(['File', 'read', str(manifest), str(text)]);
  for (const [owner, name, argument, needed] of calls) {
    if (!isReplaced(vm, owner, name)) continue;
    const answer = callOn(vm, owner, name, argument);
    if (needed !== undefined && !equal(vm, needed, answer))
      throw vm.unsupported(`mock of ${owner}.${name} for the files that Puppet itself reads`);
  }
}

// Values that cross between Puppet and Ruby without being converted.
import { Jump } from '../../calls/control.js';
import {
  inspect,
  keyText,
  type Parameter,
  type RClass,
  RObject,
  RProc,
  type RValue,
  toS,
  truthy,
  type VM,
} from '../../ruby/index.js';
import { rubyClassName } from '../../values/printing.js';
import { Callable, type CallableParameter, type Sensitive } from '../../values/rich.js';
import { Rich, type Value } from '../../values/value.js';
import type { Runtime } from '../runtime.js';

/** A Ruby object that stands for something of ours. */
export class Handle<T> extends RObject {
  constructor(
    klass: RClass,
    readonly target: T,
  ) {
    super(klass);
  }
}

export function handle<T>(vm: VM, className: string, target: T): Handle<T> {
  return new Handle(vm.classNamed(className), target);
}

/** A value whose content is one instance variable, as YAML's dumper finds it in Puppet. */
export class OpenHandle<T extends Rich> extends Handle<T> {
  constructor(vm: VM, target: T, variable: string, content: RValue) {
    super(vm.classNamed(rubyClassName(target)), target);
    this.setIvar(variable, content);
  }

  override get showsState(): boolean {
    return true;
  }
}

export class SensitiveHandle extends OpenHandle<Sensitive> {
  constructor(runtime: Runtime, target: Sensitive) {
    super(runtime, target, '@value', runtime.bridge.toRuby(target.value));
  }
}

/** A Ruby object in Puppet code, where its type is `Runtime[ruby, ...]`. */
export class RubyObject extends Rich {
  constructor(
    private readonly runtime: Runtime,
    readonly object: RObject,
  ) {
    super();
  }

  get typeName(): string {
    return 'Runtime';
  }

  get rubyClass(): string {
    return this.runtime.className(this.object);
  }

  override key(): string {
    return this.inRuby(() => keyText(this.object));
  }

  override equals(other: Value): boolean {
    return this.inRuby(() => truthy(this.runtime.send(this.object, '==', [this.runtime.bridge.toRuby(other)])));
  }

  toString(): string {
    return this.inRuby(() => toS(this.runtime, this.object));
  }

  override inspect(): string {
    return this.inRuby(() => inspect(this.runtime, this.object));
  }

  private inRuby<T>(body: () => T): T {
    return this.runtime.enter(this.runtime.caller, body);
  }
}

/** A Puppet lambda as a Ruby block. */
export class LambdaProc extends RProc {
  constructor(
    private readonly runtime: Runtime,
    readonly lambda: Callable,
  ) {
    super(runtime.classNamed('Puppet::Pops::Evaluator::PuppetProc'));
  }

  override get parameters(): readonly Parameter[] {
    return this.lambda.parameters.map(({ name, optional, capturesRest }) => [
      capturesRest ? 'rest' : optional ? 'opt' : 'req',
      name,
    ]);
  }

  get arity(): number {
    const firstOptional = this.parameters.findIndex(([kind]) => kind !== 'req');
    return firstOptional < 0 ? this.parameters.length : -firstOptional - 1;
  }

  call(args: RValue[]): RValue {
    const { bridge } = this.runtime;
    this.runtime.assertSameStrictness();
    try {
      return bridge.toRuby(this.lambda.call(bridge.argumentsToPuppet(args)));
    } catch (thrown) {
      throw thrown instanceof Jump && thrown.kind === 'break' ? bridge.exceptionFor(thrown) : thrown;
    }
  }
}

const POSITIONAL: readonly string[] = ['req', 'opt', 'rest'];

/** A Ruby block as a Puppet lambda. */
export class RubyBlock extends Callable {
  readonly returnType = undefined;

  constructor(
    private readonly runtime: Runtime,
    readonly proc: RProc,
  ) {
    super();
  }

  /** Ruby calls each parameter of a plain block optional. */
  get parameters(): readonly CallableParameter[] {
    return this.proc.parameters
      .filter(([kind]) => POSITIONAL.includes(kind))
      .map(([kind, name = '']) => ({ name, type: undefined, optional: kind === 'opt', capturesRest: kind === 'rest' }));
  }

  call(args: Value[]): Value {
    const { runtime, proc } = this;
    const { bridge } = runtime;
    return runtime.enter(runtime.caller, () => bridge.toPuppet(proc.call(args.map((arg) => bridge.toRuby(arg)))));
  }

  toString(): string {
    return this.runtime.addressed(this.proc);
  }
}

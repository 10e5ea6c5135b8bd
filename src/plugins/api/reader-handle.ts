import type { RValue, VM } from '../../ruby/index.js';
import { Handle } from '../bridge/wrappers.js';

/** Stands for an object whose instance variables plugins read, as a 3.x function does with `@compiler`. */
export class ReaderHandle<T> extends Handle<T> {
  constructor(
    private readonly vm: VM,
    className: string,
    target: T,
    /** Puppet's own variables. Each is answered by the method of its name, which may be unsupported. */
    private readonly variables: readonly string[],
  ) {
    super(vm.classNamed(className), target);
  }

  override getIvar(name: string): RValue | undefined {
    const own = super.getIvar(name);
    return own === undefined && this.variables.includes(name) ? this.vm.send(this, name.slice(1)) : own;
  }
}

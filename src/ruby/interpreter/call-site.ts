import type { Span } from '../../base/source.js';
import { type Method, NativeBody } from '../object/method.js';
import type { RClass } from '../object/module.js';
import type { RProc, RValue } from '../object/objects.js';
import { type InlineCache, noteFilled } from '../runtime/caches.js';
import type { Frame } from '../runtime/frame.js';
import { callMissing } from '../runtime/missing.js';
import type { VM } from '../runtime/vm.js';

/** `self` has no receiver or `self` for one, and `variable` is a bare name. */
export type CallStyle = 'public' | 'self' | 'variable';

export class CallSite implements InlineCache {
  private klass: RClass | undefined = undefined;
  /** What the last call reached. */
  method: Method | undefined = undefined;
  private native: NativeBody | undefined = undefined;
  private version = -1;
  private isBuiltIn = false;

  constructor(
    readonly name: string,
    readonly span: Span,
    private readonly style: CallStyle = 'public',
  ) {}

  call(frame: Frame, receiver: RValue, args: RValue[], block?: RProc): RValue {
    const { vm } = frame;
    frame.at = this.span;
    vm.calls++;
    const klass = vm.dispatchClass(receiver);
    if (klass !== this.klass || vm.methodVersion !== this.version)
      return this.search(frame, klass, receiver, args, block);
    const { native } = this;
    if (native !== undefined && args.length >= native.least && args.length <= native.most) {
      return native.native(vm, receiver, args, block);
    }
    const method = this.method as Method;
    return method.body.invoke(vm, receiver, args, block, method);
  }

  private search(frame: Frame, klass: RClass, receiver: RValue, args: RValue[], block: RProc | undefined): RValue {
    const { vm } = frame;
    const method = klass.findMethod(this.name);
    if (!method)
      return callMissing(vm, receiver, this.name, args, block, this.style === 'variable' ? 'variable' : 'method');
    if (method.visibility === 'public' || this.style !== 'public') {
      this.keep(vm, klass, method);
    } else if (method.visibility === 'private' || !vm.isA(frame.self, method.owner)) {
      return callMissing(vm, receiver, this.name, args, block, method.visibility);
    }
    return method.body.invoke(vm, receiver, args, block, method);
  }

  private keep(vm: VM, klass: RClass, method: Method): void {
    if (!this.klass) noteFilled(this);
    this.klass = klass;
    this.method = method;
    this.version = vm.methodVersion;
    this.native = method.body instanceof NativeBody ? method.body : undefined;
    this.isBuiltIn = this.native !== undefined && method.name === this.name;
  }

  /** True where the site's last call, on the same class, reached the built-in method, which a shortcut may then stand in for. */
  reachesBuiltIn(vm: VM, klass: RClass): boolean {
    return this.isBuiltIn && klass === this.klass && vm.methodVersion === this.version;
  }

  forget(): void {
    this.klass = undefined;
    this.method = undefined;
    this.native = undefined;
  }
}

import type { Span } from '../../base/source.js';
import type { VM } from '../runtime/vm.js';
import { MANY, type Native, type NativeMethod } from './definition.js';
import type { RModule } from './module.js';
import type { Parameter, RProc, RValue } from './objects.js';

export type Visibility = 'public' | 'protected' | 'private';

export interface MethodBody {
  readonly arity: number;
  readonly parameters: readonly Parameter[];
  /** Undefined for a native method. */
  readonly span: Span | undefined;
  /** True for a `def`, which sees no variables but its own. */
  readonly isPlainScript?: boolean;
  invoke(vm: VM, self: RValue, args: RValue[], block: RProc | undefined, method: Method): RValue;
}

export class Method {
  /** An alias keeps the name and the owner of its original, which is where `super` starts from. */
  constructor(
    readonly name: string,
    readonly owner: RModule,
    readonly body: MethodBody,
    readonly visibility: Visibility,
  ) {}

  call(vm: VM, self: RValue, args: RValue[], block?: RProc): RValue {
    return this.body.invoke(vm, self, args, block, this);
  }

  withVisibility(visibility: Visibility): Method {
    return new Method(this.name, this.owner, this.body, visibility);
  }
}

export class NativeBody implements MethodBody {
  readonly span = undefined;
  readonly least: number;
  readonly most: number;
  readonly native: Native;
  private touching: NativeBody | undefined = undefined;

  constructor(method: NativeMethod<never>) {
    this.least = method[0];
    this.most = method[1];
    this.native = method[2] as Native;
  }

  get arity(): number {
    return this.least === this.most ? this.least : -1;
  }

  get parameters(): readonly Parameter[] {
    return this.least === this.most ? Array.from({ length: this.least }, () => ['req']) : [['rest']];
  }

  /** The same, for a method that may use lasting state. */
  impure(name: string): NativeBody {
    const { least, most, native } = this;
    const what = `Ruby's ${name}`;
    this.touching ??= new NativeBody([
      least,
      most,
      (vm, self, args, block) => {
        vm.touch(what);
        return native(vm, self, args, block);
      },
    ]);
    return this.touching;
  }

  invoke(vm: VM, self: RValue, args: RValue[], block: RProc | undefined): RValue {
    if (args.length < this.least || args.length > this.most) {
      throw vm.error('ArgumentError', arityMessage(args.length, this.least, this.most));
    }
    return this.native(vm, self, args, block);
  }
}

/** What `attr_reader` and its kin define. It tells of its own use of state. */
export class AccessorBody extends NativeBody {
  override impure(): NativeBody {
    return this;
  }
}

export function arityMessage(given: number, least: number, most: number, more = ''): string {
  const expected = least === most ? least : most === MANY ? `${least}+` : `${least}..${most}`;
  return `wrong number of arguments (given ${given}, expected ${expected}${more})`;
}

const ALWAYS_PRIVATE = new Set([
  'initialize',
  'initialize_copy',
  'initialize_clone',
  'initialize_dup',
  'respond_to_missing?',
]);

export function isAlwaysPrivate(name: string): boolean {
  return ALWAYS_PRIVATE.has(name);
}

import { type NativeMethod, RArray, type RClass, RHash, RObject, type RProc, type RValue, type VM } from '../../api.js';

/** What `size` answers for the enumerator of a call. */
export type Sizer<Self = RValue> = (vm: VM, self: Self, args: RValue[]) => RValue;

/** What `next` has read ahead. */
export interface Cursor {
  readonly yields: RValue[][];
  at: number;
  /** How the iteration ended, where it has. */
  end: { readonly result: RValue } | { readonly thrown: unknown } | undefined;
}

/** A call that waits for its block. */
export class REnumerator extends RObject {
  cursor: Cursor | undefined = undefined;
  /** The mark on the hash itself ends with the call that made the enumerator. */
  private readonly hasKeywords: boolean;

  constructor(
    public receiver: RValue,
    public method: string,
    public args: RValue[] = [],
    public sizer: Sizer | undefined = undefined,
  ) {
    super();
    const last = args[args.length - 1];
    this.hasKeywords = last instanceof RHash && last.isKeywords;
  }

  run(vm: VM, block: RProc): RValue {
    const args = this.args.slice();
    if (this.hasKeywords) args.push(Object.assign((args.pop() as RHash).copy(), { isKeywords: true }));
    return vm.send(this.receiver, this.method, args, block);
  }

  size(vm: VM): RValue {
    return this.sizer ? this.sizer(vm, this.receiver, this.args) : null;
  }

  override defaultClass(vm: VM): RClass {
    return vm.classNamed('Enumerator');
  }
}

export function sizeOfReceiver(vm: VM, self: RValue): RValue {
  return vm.respondsTo(self, 'size') ? vm.send(self, 'size') : null;
}

export const unknownSize: Sizer = () => null;

/** An enumerator made from a lazy one is lazy too. */
export function enumeratorFor(vm: VM, receiver: RValue, method: string, args: RValue[], sizer?: Sizer): REnumerator {
  const enumerator = new REnumerator(receiver, method, args, sizer);
  if (receiver instanceof REnumerator && vm.isA(receiver, 'Enumerator::Lazy')) {
    enumerator.klass = vm.classNamed('Enumerator::Lazy');
  }
  return enumerator;
}

interface YieldingOptions<Self> {
  readonly least?: number;
  readonly most?: number;
  readonly size?: Sizer<Self>;
}

/** A method that gives an enumerator when it has no block. */
export function yielding<Self extends RValue>(
  name: string,
  body: (vm: VM, self: Self, block: RProc, args: RValue[]) => RValue,
  { least = 0, most = least, size = sizeOfReceiver }: YieldingOptions<Self> = {},
): NativeMethod<Self> {
  return [
    least,
    most,
    (vm, self, args, block) =>
      block ? body(vm, self, block, args) : enumeratorFor(vm, self, name, args, size as Sizer),
  ];
}

/** Gives nil, or without a block an enumerator of the list. */
export function yieldEach(vm: VM, list: RArray, block: RProc | undefined): RValue {
  if (!block) return enumeratorFor(vm, list, 'each', []);
  for (const item of list.items) block.call1(item);
  return null;
}

/** The values of one `yield`, as one value. */
export function packed(args: readonly RValue[]): RValue {
  return args.length > 1 ? new RArray(args.slice()) : (args[0] ?? null);
}

// The values of Ruby: nil is null, and booleans, integers and floats are as in values/value.ts.
// The rest are symbols and RObjects. JavaScript's undefined means absent, and is never a value.

import { bytesFromText, textFromBytes } from '../../base/bytes.js';
import type { PupcError } from '../../base/errors.js';
import type { Span } from '../../base/source.js';
import { asBinaryText } from '../../text/binary.js';
import { BINARY, US_ASCII, UTF_8 } from '../../text/encodings.js';
import type { RubyRegex } from '../../text/regex.js';
import type { Float } from '../../values/value.js';
import type { VM } from '../runtime/vm.js';
import type { RClass, RModule } from './module.js';

export type RValue = null | boolean | number | bigint | Float | RSymbol | RObject;

export function truthy(value: RValue | undefined): boolean {
  return value !== false && value !== null && value !== undefined;
}

/** Immutable and interned, so that every VM shares them and `===` compares them. Made by `symbol`. */
export class RSymbol {
  constructor(readonly name: string) {}
}

const symbols = new Map<string, RSymbol>();

export function symbol(name: string): RSymbol {
  let found = symbols.get(name);
  if (!found) {
    found = new RSymbol(name);
    symbols.set(name, found);
  }
  return found;
}

/** Told before each change to an object, so that an embedder can write the change back later. */
export interface Watcher {
  changing(object: RObject): void;
  /** Told before Ruby code learns whether the object is frozen. */
  askingIfFrozen?(object: RObject): void;
}

/** A native class keeps its state in a subclass of this, out of Ruby's reach. */
export class RObject {
  declare frozen: boolean;
  /** By name, with the `@`. */
  declare ivars: Map<string, RValue> | undefined;
  declare watcher: Watcher | undefined;
  /** The class or singleton class. Undefined stands for `defaultClass`, so that plain values need no VM. */
  declare klass: RClass | undefined;

  // A constructor that dozens of classes share stores slowly, so the defaults stand on the prototype.
  static {
    Object.assign(RObject.prototype, { frozen: false, ivars: undefined, watcher: undefined, klass: undefined });
  }

  constructor(klass?: RClass | undefined) {
    if (klass) this.klass = klass;
  }

  defaultClass(vm: VM): RClass {
    return vm.classes.object;
  }

  /** True for a native object whose instance variables are those that it has in real Ruby. */
  get showsState(): boolean {
    return false;
  }

  /** True for an object that is made for one call, so that its instance variables tell nothing of another. */
  get isOfOneCall(): boolean {
    return false;
  }

  /** Every method that changes an object calls this first. */
  modify(vm: VM): void {
    if (this.frozen) throw vm.frozenError(this);
    this.watcher?.changing(this);
  }

  freeze(): this {
    this.frozen = true;
    return this;
  }

  /** Override this and `ivarNames` to supply variables lazily. Undefined where there is none. */
  getIvar(name: string): RValue | undefined {
    return this.ivars?.get(name);
  }

  setIvar(name: string, value: RValue): void {
    this.ivars ??= new Map();
    this.ivars.set(name, value);
  }

  ivarNames(): string[] {
    return this.ivars ? [...this.ivars.keys()] : [];
  }

  /** The start of `dup` and `clone`: every field, shallowly. Override it to copy a container that the object owns. */
  copy(): this {
    const copy: this = Object.assign(this.blank(), this);
    copy.frozen = false;
    copy.watcher = undefined;
    if (this.ivars) copy.ivars = new Map(this.ivars);
    return copy;
  }

  /** What `copy` fills. The common classes use their constructor, so that a copy has the shape that V8 expects. */
  protected blank(): object {
    return Object.create(Object.getPrototypeOf(this));
  }
}

export { BINARY, US_ASCII, UTF_8 };

export class RString extends RObject {
  override frozen = false;
  override watcher: Watcher | undefined = undefined;

  /** In a binary string each byte over 127 is a raw byte (base/bytes.ts), so that a character is a byte. */
  constructor(
    public text: string,
    public encoding: string = UTF_8,
  ) {
    super();
  }

  static fromBytes(bytes: Uint8Array, encoding: string = BINARY): RString {
    if (encoding === UTF_8) return new RString(textFromBytes(bytes));
    return new RString(asBinaryText(bytes), encoding);
  }

  bytes(): Buffer {
    return bytesFromText(this.text);
  }

  override defaultClass(vm: VM): RClass {
    return vm.classes.string;
  }

  protected override blank(): object {
    return this.constructor === RString ? new RString('') : super.blank();
  }
}

export class RArray extends RObject {
  override frozen = false;
  override watcher: Watcher | undefined = undefined;

  constructor(public items: RValue[] = []) {
    super();
  }

  override defaultClass(vm: VM): RClass {
    return vm.classes.array;
  }

  override copy(): this {
    const copy = super.copy();
    copy.items = this.items.slice();
    return copy;
  }

  protected override blank(): object {
    return this.constructor === RArray ? new RArray() : super.blank();
  }
}

export function str(text: string): RString {
  return new RString(text);
}

export function strOrNil(text: string | null | undefined): RString | null {
  return typeof text === 'string' ? new RString(text) : null;
}

export function strings(texts: Iterable<string>): RArray {
  return new RArray([...texts].map(str));
}

export class RRange extends RObject {
  constructor(
    public begin: RValue,
    public end: RValue,
    public exclusive: boolean,
  ) {
    super();
  }

  override defaultClass(vm: VM): RClass {
    return vm.classNamed('Range');
  }
}

export class RRegexp extends RObject {
  override frozen = false;

  constructor(public regex: RubyRegex) {
    super();
  }

  override defaultClass(vm: VM): RClass {
    return vm.classes.regexp;
  }
}

/** As `Proc#parameters` gives it: `req`, `opt`, `rest`, `keyreq`, `key`, `keyrest`, `nokey` or `block`. */
export type Parameter = readonly [kind: string, name?: string];

/** A block, proc or lambda. The callee owns the array of arguments. */
export abstract class RProc extends RObject {
  declare isLambda: boolean;

  static {
    RProc.prototype.isLambda = false;
  }

  abstract get arity(): number;

  /** `yield(*args)`. A block with several parameters spreads a lone array, as in Ruby. */
  abstract call(args: RValue[], block?: RProc): RValue;

  /** `yield a`. */
  call1(arg: RValue): RValue {
    return this.call([arg]);
  }

  /** `yield a, b`. */
  call2(first: RValue, second: RValue): RValue {
    return this.call([first, second]);
  }

  /** `instance_exec`, or with a module to define methods on, `class_exec`. */
  callAs(_self: RValue, args: RValue[], _definee?: RModule): RValue {
    return this.call(args);
  }

  get parameters(): readonly Parameter[] {
    return [['rest']];
  }

  get span(): Span | undefined {
    return undefined;
  }

  override defaultClass(vm: VM): RClass {
    return vm.classNamed('Proc');
  }
}

export class NativeProc extends RProc {
  constructor(
    private readonly body: (args: RValue[], block: RProc | undefined) => RValue,
    readonly arity = -1,
  ) {
    super();
  }

  call(args: RValue[], block?: RProc): RValue {
    return this.body(args, block);
  }
}

/** One level of a backtrace. */
export interface TraceEntry {
  readonly span: Span;
  readonly label: string;
}

/** Thrown as it is: `throw vm.error('TypeError', '...')`. */
export class RException extends RObject {
  /** Where it was raised, innermost first. */
  trace: readonly TraceEntry[] | undefined = undefined;
  /** What `set_backtrace` gave. */
  backtrace: RValue | undefined = undefined;
  cause: RValue | undefined = undefined;
  /** The error that this stands for, where Ruby code rescued one of ours. */
  original: PupcError | undefined = undefined;
  /** What readers such as `name`, `key`, `receiver` and `result` answer. */
  details: Map<string, RValue> | undefined = undefined;

  constructor(
    klass: RClass,
    public message: RValue = null,
  ) {
    super(klass);
  }

  with(detail: string, value: RValue): this {
    this.details ??= new Map();
    this.details.set(detail, value);
    return this;
  }
}

import { isRescuable, type PupcError, unsupported } from '../../base/errors.js';
import type { Host } from '../../base/host.js';
import { checkValueSize } from '../../base/limits.js';
import { watchMemory } from '../../base/memory.js';
import type { Span } from '../../base/source.js';
import { Float } from '../../values/value.js';
import type { Definitions } from '../object/definition.js';
import { RClass, RModule } from '../object/module.js';
import {
  RException,
  RObject,
  type RProc,
  RString,
  RSymbol,
  type RValue,
  str,
  symbol,
  type TraceEntry,
  truthy,
} from '../object/objects.js';
import { Builtins } from './builtins.js';
import { forgetCaches } from './caches.js';
import { inheritedConstant } from './constants.js';
import { Frame, Nesting } from './frame.js';
import type { Image } from './image.js';
import { callMissing, missingConstant, refuseIfLacking } from './missing.js';
import { inspect } from './protocols.js';
import type { Purity } from './purity.js';
import type { ReadObserver } from './reads.js';

const ENTRIES_BETWEEN_REPORTS = 100_000;

interface CoreClasses {
  readonly object: RClass;
  readonly string: RClass;
  readonly symbol: RClass;
  readonly array: RClass;
  readonly hash: RClass;
  readonly integer: RClass;
  readonly nil: RClass;
  readonly true: RClass;
  readonly false: RClass;
  readonly regexp: RClass;
}

/** One Ruby process: its classes, globals and stack. It is cheap to make, and shares only what is read-only. */
export class VM {
  readonly builtins: Builtins;
  readonly classes: CoreClasses;
  /** The top-level `self`. */
  readonly main: RObject;
  /** By name, with the `$`. */
  readonly globals = new Map<string, RValue>();
  /** The innermost frame of interpreted code. Native methods have none. */
  frame: Frame;
  depth = 0;
  /** How many methods Ruby code has called: a rough measure of its work. */
  calls = 0;
  /** `$!`. */
  handling: RException | null = null;
  /** What a call site has cached holds for as long as this stays the same, and what a class has for as long as `searchVersion` does. */
  methodVersion = 0;
  searchVersion = 0;
  /** By name, the classes that have cached a search for a method. To define any other name changes no cache. */
  readonly seekers = new Map<string, RModule[]>();
  constantVersion = 0;
  hierarchyVersion = 0;
  /** Where each of our own errors first met Ruby code. */
  readonly traces = new Map<PupcError, readonly TraceEntry[]>();
  /** Set by `observe`. */
  reads: ReadObserver | undefined = undefined;
  /** Set where calls may be reused. */
  purity: Purity | undefined = undefined;
  readonly deepest: number;
  private readonly states = new Map<unknown, unknown>();
  private readonly largestSize: number;
  /** The characters and items made since `watchMemory` was last told. */
  private unreported = 0;

  constructor(
    public host: Host,
    readonly image: Image,
  ) {
    this.deepest = 2 * host.limits.callDepth;
    this.largestSize = host.limits.valueSize;
    this.builtins = new Builtins(this, image.index);
    this.classes = {
      object: this.classNamed('Object'),
      string: this.classNamed('String'),
      symbol: this.classNamed('Symbol'),
      array: this.classNamed('Array'),
      hash: this.classNamed('Hash'),
      integer: this.classNamed('Integer'),
      nil: this.classNamed('NilClass'),
      true: this.classNamed('TrueClass'),
      false: this.classNamed('FalseClass'),
      regexp: this.classNamed('Regexp'),
    };
    this.main = new RObject(this.classes.object);
    const nesting = new Nesting(this.classes.object, undefined);
    this.frame = new Frame(this, { label: '<main>', names: [] }, this.main, [], undefined, nesting);
    forgetCaches();
    image.start(this);
  }

  /** For a change that can touch any method. */
  forgetMethods(): void {
    this.methodVersion++;
    this.searchVersion++;
    this.seekers.clear();
  }

  /** Tells an observer what the work reads. Call sites must look again for that, so their caches lapse. */
  observe<T>(reads: ReadObserver, work: () => T): T {
    const outer = this.reads;
    this.reads = reads;
    this.methodVersion++;
    this.constantVersion++;
    try {
      return work();
    } finally {
      this.reads = outer;
    }
  }

  /** For anything that reads or changes what outlasts a call. */
  touch(what: string): void {
    this.purity?.witness.refuse(what);
  }

  /** Calls a method, whatever its visibility. The callee owns `args`. */
  send(receiver: RValue, name: string, args: RValue[] = [], block?: RProc): RValue {
    const method = this.dispatchClass(receiver).findMethod(name);
    if (method) return method.body.invoke(this, receiver, args, block, method);
    return callMissing(this, receiver, name, args, block, 'method');
  }

  /** Calls a method as code outside its class would. */
  sendPublic(receiver: RValue, name: string, args: RValue[], block: RProc | undefined): RValue {
    const method = this.dispatchClass(receiver).findMethod(name);
    if (method?.visibility === 'public') return method.body.invoke(this, receiver, args, block, method);
    return callMissing(this, receiver, name, args, block, method?.visibility ?? 'method');
  }

  /** As `respond_to?` answers, even where Ruby code redefined it. */
  respondsTo(receiver: RValue, name: string, includePrivate = false): boolean {
    const own = this.dispatchClass(receiver).findMethod('respond_to?');
    if (!own?.body.span) return this.hasMethod(receiver, name, includePrivate);
    return truthy(
      own.call(this, receiver, includePrivate && own.body.arity !== 1 ? [symbol(name), true] : [symbol(name)]),
    );
  }

  /** What `Kernel#respond_to?` answers. */
  hasMethod(receiver: RValue, name: string, includePrivate: boolean): boolean {
    this.purity?.askingFor(name);
    const klass = this.dispatchClass(receiver);
    const method = klass.findMethod(name);
    if (method) return includePrivate || method.visibility === 'public';
    if (!klass.absent?.has(name)) {
      refuseIfLacking(this, receiver, name);
      klass.absent ??= new Set();
      klass.absent.add(name);
    }
    const hook = klass.findMethod('respond_to_missing?');
    return (
      hook !== undefined &&
      hook.owner.name !== 'Kernel' &&
      truthy(hook.call(this, receiver, [symbol(name), includePrivate]))
    );
  }

  /** True unless Ruby code supplied the method, so that a fast path may stand in for it. */
  isNative(receiver: RValue, name: string): boolean {
    const method = this.dispatchClass(receiver).findMethod(name);
    return method !== undefined && method.body.span === undefined;
  }

  /** `value.class`. */
  classOf(value: RValue): RClass {
    return this.dispatchClass(value).real;
  }

  className(value: RValue): string {
    return this.nameOf(this.classOf(value));
  }

  /** Where a search for a method starts: the singleton class, if there is one. */
  dispatchClass(value: RValue): RClass {
    // Asked apart, the commonest receiver meets no megamorphic load.
    if (value instanceof RString) return value.klass ?? this.classes.string;
    if (value instanceof RObject) return value.klass ?? value.defaultClass(this);
    if (typeof value === 'number') return this.classes.integer;
    if (value === null) return this.classes.nil;
    if (typeof value === 'boolean') return value ? this.classes.true : this.classes.false;
    if (value instanceof RSymbol) return this.classes.symbol;
    if (value instanceof Float) return this.classNamed('Float');

    if (typeof value === 'bigint') return this.classes.integer;
    throw new Error(`A native method gave ${typeof value}, which is not a Ruby value`);
  }

  isA(value: RValue, module: RModule | string): boolean {
    return this.dispatchClass(value).descendsFrom(typeof module === 'string' ? this.moduleNamed(module) : module);
  }

  singletonClass(value: RValue): RClass {
    if (value === null || typeof value === 'boolean') return this.dispatchClass(value);
    if (!(value instanceof RObject)) throw this.error('TypeError', "can't define singleton");
    if (value.klass?.attached === value) return value.klass;
    let parent = value.klass;
    if (value instanceof RClass) {
      parent = value.superclass ? this.singletonClass(value.superclass) : this.classNamed('Class');
    } else parent ??= value instanceof RModule ? this.classNamed('Module') : value.defaultClass(this);
    const singleton = new RClass(this, parent);
    singleton.attached = value;
    value.klass = singleton;
    if (value instanceof RModule) for (const part of value.definitions) this.builtins.applyStatics(singleton, part);
    return singleton;
  }

  /** `Module#to_s`. */
  nameOf(module: RModule): string {
    if (module.name !== undefined) return module.name;
    const attached = module instanceof RClass ? module.attached : undefined;
    if (!attached) return this.addressed(module);
    return `#<Class:${attached instanceof RModule ? this.nameOf(attached) : this.addressed(attached)}>`;
  }

  /** `#<Object:0x...>`, with an address that is the same on every run. */
  addressed(value: RValue, more = ''): string {
    return `#<${this.className(value)}:0x${this.objectId(value).toString(16).padStart(16, '0')}${more}>`;
  }

  objectId(value: RValue): number {
    this.touch("an object's id");
    const ids = this.state(newIdTable);
    if (!ids.has(value)) ids.set(value, 60 + ids.size * 20);
    return ids.get(value) as number;
  }

  /** The first object that this VM met that is `eql?` to this one. */
  representative(object: RObject): RObject {
    const hash = this.dispatchClass(object).findMethod('hash');
    if (!hash || hash.owner.name === 'Kernel') return object;
    const buckets = this.state(newBuckets);
    const code = hash.call(this, object, []);
    const bucket = buckets.get(code) ?? [];
    const found = bucket.find((other) => other === object || truthy(this.send(object, 'eql?', [other])));
    if (!found) buckets.set(code, [...bucket, object]);
    return found ?? object;
  }

  /** A constant by its whole path, such as `Float::INFINITY`. */
  constant(path: string): RValue {
    let value: RValue = this.classes.object;
    for (const name of path.split('::')) {
      if (!(value instanceof RModule)) throw this.error('TypeError', `${inspect(this, value)} is not a class/module`);
      const found = inheritedConstant(value, name, false);
      value = found === undefined ? missingConstant(value, name) : found;
    }
    return value;
  }

  findConstant(path: string): RValue | undefined {
    let value: RValue | undefined = this.classes.object;
    for (const name of path.split('::')) {
      value = value instanceof RModule ? inheritedConstant(value, name, false) : undefined;
    }
    return value;
  }

  moduleNamed(path: string): RModule {
    return this.builtins.find(path) ?? (this.constant(path) as RModule);
  }

  classNamed(path: string): RClass {
    return this.moduleNamed(path) as RClass;
  }

  /** Adds native modules, or adds to those that exist. Pass the same object to every VM: its index is cached. */
  define(definitions: Definitions): void {
    this.builtins.add(definitions);
  }

  /** An anonymous class, without the `inherited` hook. `setConstant` names it. */
  newClass(superclass: RClass = this.classes.object): RClass {
    const klass = new RClass(this, superclass);
    superclass.subclasses ??= [];
    superclass.subclasses.push(klass);
    return klass;
  }

  allocate(klass: RClass): RObject {
    if (klass.allocate === null) throw this.error('TypeError', `allocator undefined for ${this.nameOf(klass)}`);
    if (!klass.allocate) return new RObject(klass);
    const object = klass.allocate(this, klass);
    const isPlain = klass === this.classes.string || klass === this.classes.array || klass === this.classes.hash;
    if (!isPlain && klass.name !== 'Module') object.klass = klass;
    if (object instanceof RModule) this.singletonClass(object);
    return object;
  }

  /** `klass.new(*args)`. */
  instantiate(klass: RClass | string, args: RValue[] = [], block?: RProc): RValue {
    return this.send(typeof klass === 'string' ? this.classNamed(klass) : klass, 'new', args, block);
  }

  /** An exception to throw, with its backtrace. It does not run `initialize`. */
  error(klass: RClass | string, message: string): RException {
    const exception = this.allocate(typeof klass === 'string' ? this.classNamed(klass) : klass) as RException;
    exception.message = str(message);
    return this.raised(exception);
  }

  /** Gives an exception its backtrace and cause, unless it has them. */
  raised(exception: RException): RException {
    exception.trace ??= this.backtrace();
    if (exception.cause === undefined && exception !== this.handling) exception.cause = this.handling;
    return exception;
  }

  frozenError(value: RValue): RException {
    this.touch('a frozen value');
    const message = `can't modify frozen ${this.nameOf(this.dispatchClass(value))}: ${inspect(this, value)}`;
    return this.error('FrozenError', message).with('receiver', value);
  }

  /** An error to throw, which no Ruby code can rescue. `what` is such as "String#encode to UTF-16". */
  unsupported(what: string): PupcError {
    return unsupported(`pupc does not support Ruby's ${what}`, { span: this.span });
  }

  /** Call it before making a string or an array of a size that the code chose. `added` is the part that is new. */
  checkSize(size: number, added = size): void {
    this.unreported += added;
    if (size <= this.largestSize && this.unreported < ENTRIES_BETWEEN_REPORTS) return;
    const { unreported } = this;
    this.unreported = 0;
    if (size > this.largestSize) checkValueSize(this.host.limits, size, 'A Ruby value');
    watchMemory(unreported);
  }

  /** The call under way in Ruby code. */
  get span(): Span | undefined {
    let frame: Frame | undefined = this.frame;
    while (frame && !frame.at) frame = frame.caller;
    return frame?.at;
  }

  backtrace(): TraceEntry[] {
    const trace = [];
    for (let frame: Frame | undefined = this.frame; frame; frame = frame.caller) {
      if (frame.at) trace.push({ span: frame.at, label: frame.code.label });
    }
    return trace;
  }

  /** `$~` of the Ruby code that called: nil, or a MatchData that answers `[]`, `pre_match` and `post_match`. */
  get lastMatch(): RValue {
    return this.frame.home.match;
  }

  set lastMatch(match: RValue) {
    this.frame.home.match = match;
  }

  /** What Ruby code prints is logged, since standard output is for results. */
  output(_stream: 'stdout' | 'stderr', text: string): void {
    this.host.log('info', text.replace(/\n$/, ''), this.span);
  }

  /** A library's state in this VM, made on first use. The function is the key. */
  state<T>(make: (vm: VM) => T): T {
    const known = this.states.get(make);
    if (known !== undefined) return known as T;
    if (!this.states.has(make)) this.states.set(make, make(this));
    return this.states.get(make) as T;
  }

  /** What Ruby's `rescue` sees of something thrown: undefined for a jump or a fatal error. */
  rescuable(thrown: unknown): RException | undefined {
    if (thrown instanceof RException) return thrown;
    if (!isRescuable(thrown)) return undefined;
    const klass = this.findConstant(thrown.rubyClass);
    const exception = this.error(klass instanceof RClass ? klass : 'RuntimeError', thrown.message);
    exception.original = thrown;
    exception.trace = this.traces.get(thrown) ?? exception.trace;
    return exception;
  }
}

const newIdTable = (): Map<RValue, number> => new Map();
const newBuckets = (): Map<RValue, RObject[]> => new Map();

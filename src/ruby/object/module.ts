import { appendTo } from '../../base/tables.js';
import type { VM } from '../runtime/vm.js';
import type { Methods, ModuleDefinition, NativeMethod } from './definition.js';
import { AccessorBody, Method, type MethodBody, NativeBody, type Visibility } from './method.js';
import { NativeTables } from './native-tables.js';
import { RObject, type RValue } from './objects.js';

/** `undefined` hides the ancestors' methods of that name, and `removed` hides only the module's own native one. */
type MethodSlot = Method | 'undefined' | 'removed';

const methodOf = (module: RModule, name: string): unknown => module.findMethod(name);
const ownMethodOf = (module: RModule, name: string): unknown => module.ownMethod(name);
const variableOf = (module: RModule, name: string): unknown => module.ivars?.get(name);

/** The operators that the interpreter runs without looking for a method. */
const INLINED: ReadonlyMap<string | undefined, readonly string[]> = new Map([
  ['Integer', ['+', '-', '*', '<', '<=', '>', '>=', '==', '!=']],
  ['String', ['<<']],
]);

export class RModule extends RObject {
  /** The whole path. Undefined until a constant holds it. */
  name: string | undefined = undefined;
  /** Latest first, as in `ancestors`. */
  includes: readonly RModule[] = NONE;
  prepends: readonly RModule[] = NONE;
  /** Native constants are here only once they are made: read through runtime/constants.ts. */
  constants: Map<string, RValue> | undefined = undefined;
  privateConstants: Set<string> | undefined = undefined;
  /** Makes a constant on first use, or gives undefined where it turns out not to exist. */
  autoloads: Map<string, () => RValue | undefined> | undefined = undefined;
  classVariables: Map<string, RValue> | undefined = undefined;
  /** What it was made from, where it is native. */
  definitions: readonly ModuleDefinition[] = NONE;
  /** Methods that real Ruby lacks too, which conversions ask about all the time. Emptied with the cache of methods. */
  absent: Set<string> | undefined = undefined;
  private methods: Map<string, MethodSlot> | undefined = undefined;
  private natives = NativeTables.NONE;
  private lineage: readonly RModule[] = NONE;
  private lineageVersion = -1;
  private found: Map<string, Method | null> | undefined = undefined;
  private foundVersion = -1;

  constructor(readonly vm: VM) {
    super();
  }

  override defaultClass(vm: VM): RClass {
    return vm.singletonClass(this);
  }

  override getIvar(name: string): RValue | undefined {
    this.vm.reads?.note(variableOf, this, name);
    return this.ivars?.get(name);
  }

  ancestors(): readonly RModule[] {
    if (this.lineageVersion !== this.vm.hierarchyVersion) {
      const inherited = this.inheritedAncestors();
      if (this.includes === NONE && this.prepends === NONE) this.lineage = [this, ...inherited];
      else {
        const before = mixedIn(this.prepends, NONE);
        const after = mixedIn(this.includes, inherited).filter((module) => !before.includes(module));
        this.lineage = [...before, this, ...after, ...inherited];
      }
      this.lineageVersion = this.vm.hierarchyVersion;
    }
    return this.lineage;
  }

  protected inheritedAncestors(): readonly RModule[] {
    return NONE;
  }

  /** `self <= other`. */
  descendsFrom(other: RModule): boolean {
    return this === other || this.ancestors().includes(other);
  }

  /** True once Ruby code has defined a method here. */
  get isReopened(): boolean {
    return [...(this.methods ?? [])].some(
      ([name, slot]) =>
        !(slot instanceof Method) ||
        slot.name !== name ||
        slot.body.span !== undefined ||
        slot.body instanceof AccessorBody,
    );
  }

  /** Without Ruby's hooks. */
  include(module: RModule): void {
    if (this.descendsFrom(module)) return;
    this.vm.purity?.noteMixin(this);
    this.includes = [module, ...this.includes];
    this.hierarchyChanged();
  }

  prepend(module: RModule): void {
    if (this.prepends.includes(module)) return;
    this.vm.purity?.noteMixin(this);
    this.prepends = [module, ...this.prepends];
    this.hierarchyChanged();
  }

  findMethod(name: string): Method | undefined {
    this.vm.reads?.note(methodOf, this, name);
    if (!this.found || this.foundVersion !== this.vm.searchVersion) {
      this.found = new Map();
      this.absent = undefined;
      this.foundVersion = this.vm.searchVersion;
    }
    let method = this.found.get(name);
    if (method === undefined) {
      appendTo(this.vm.seekers, name, this);
      method = this.search(name, 0) ?? null;
      this.found.set(name, method);
    }
    return method ?? undefined;
  }

  /** What `super` calls from a method of `owner`. */
  findSuperMethod(name: string, owner: RModule): Method | undefined {
    const at = this.ancestors().indexOf(owner);
    const method = this.search(name, at + 1);
    if (method) this.vm.reads?.note(ownMethodOf, method.owner, name);
    return method;
  }

  ownMethod(name: string): Method | 'undefined' | undefined {
    const slot = this.methods?.get(name);
    if (slot) return slot === 'removed' ? undefined : slot;
    const native = this.natives === NativeTables.NONE ? null : this.natives.find(name);
    return native ? new Method(name, this, this.guarded(name, native.body), native.visibility) : undefined;
  }

  /** Some may be undefined or removed: ask `ownMethod`. */
  ownMethodNames(): Set<string> {
    return new Set([...(this.methods?.keys() ?? []), ...this.natives.names()]);
  }

  /** Without Ruby's hooks. */
  setMethod(name: string, slot: MethodSlot): void {
    if (INLINED.get(this.name)?.includes(name)) throw this.vm.unsupported(`redefinition of ${this.name}#${name}`);
    this.methods ??= new Map();
    this.methods.set(name, slot);
    const { vm } = this;
    const method = slot instanceof Method ? slot : undefined;
    vm.purity?.noteMethod(this, name, method?.body, method?.visibility);
    const seekers = vm.seekers.get(name);
    if (!seekers) return;
    for (const seeker of seekers) {
      seeker.found?.delete(name);
      seeker.absent?.delete(name);
    }
    vm.seekers.delete(name);
    vm.methodVersion++;
  }

  defineMethod(name: string, body: MethodBody, visibility: Visibility = 'public'): void {
    this.setMethod(
      name,
      new Method(name, this, body instanceof NativeBody ? this.guarded(name, body) : body, visibility),
    );
  }

  /** For a native method that is made at run time, such as a struct's reader. */
  defineNative<Self>(name: string, method: NativeMethod<Self>, visibility: Visibility = 'public'): void {
    this.defineMethod(name, new NativeBody(method), visibility);
  }

  /** Later tables win. */
  addMethods(table: Methods<never>, visibility: Visibility = 'public'): void {
    this.natives = this.natives.with(table, visibility);
    if (this.lineageVersion >= 0) this.vm.forgetMethods();
  }

  /** Names an anonymous module, as assigning it does. */
  setConstant(name: string, value: RValue): void {
    this.vm.purity?.noteConstant(this, name);
    this.constants ??= new Map();
    this.constants.set(name, value);
    this.autoloads?.delete(name);
    this.vm.constantVersion++;
    if (value instanceof RModule && value.name === undefined) {
      value.name = (this as RModule) === this.vm.classes.object ? name : `${this.vm.nameOf(this)}::${name}`;
    }
  }

  override copy(): this {
    const copy = super.copy();
    copy.name = undefined;
    copy.constants = this.constants && new Map(this.constants);
    copy.classVariables = this.classVariables && new Map(this.classVariables);
    copy.methods = new Map();
    for (const [name, slot] of this.methods ?? []) {
      copy.methods.set(name, slot instanceof Method ? new Method(slot.name, copy, slot.body, slot.visibility) : slot);
    }
    copy.found = undefined;
    copy.lineageVersion = -1;
    return copy;
  }

  private guarded(name: string, body: NativeBody): NativeBody {
    return this.vm.purity?.isPure(this, name) === false ? body.impure(name) : body;
  }

  private hierarchyChanged(): void {
    // Nothing is cached about a class that no search has passed through.
    if (this.lineageVersion < 0) return;
    this.vm.hierarchyVersion++;
    this.vm.forgetMethods();
    this.vm.constantVersion++;
  }

  private search(name: string, from: number): Method | undefined {
    const ancestors = this.ancestors();
    for (let i = from; i < ancestors.length; i++) {
      const method = ancestors[i].ownMethod(name);
      if (method) return method === 'undefined' ? undefined : method;
    }
    return undefined;
  }
}

export class RClass extends RModule {
  /** The object whose singleton class this is. */
  attached: RObject | undefined = undefined;
  allocate: ModuleDefinition['allocate'];
  subclasses: RClass[] | undefined = undefined;

  constructor(
    vm: VM,
    readonly superclass: RClass | undefined,
  ) {
    super(vm);
    this.allocate = superclass?.allocate;
  }

  /** The nearest class that is not a singleton class. */
  get real(): RClass {
    return this.attached && this.superclass ? this.superclass.real : this;
  }

  protected override inheritedAncestors(): readonly RModule[] {
    return this.superclass?.ancestors() ?? NONE;
  }
}

const NONE: readonly never[] = [];

/** A module that two mixins share stands where the earlier one put it. */
function mixedIn(mixins: readonly RModule[], inherited: readonly RModule[]): RModule[] {
  const all = mixins.flatMap((mixin) => mixin.ancestors());
  return all.filter(
    (module, i) => all.lastIndexOf(module) === i && (mixins.includes(module) || !inherited.includes(module)),
  );
}

import type { Definitions, Methods, ModuleDefinition } from '../object/definition.js';
import type { Visibility } from '../object/method.js';
import { RClass, RModule } from '../object/module.js';
import type { RValue } from '../object/objects.js';
import type { VM } from './vm.js';

type ConstantMaker = (vm: VM) => RValue;

/** Definitions arranged for look-up. It is read-only once made, so VMs share it. */
export class DefinitionIndex {
  readonly byPath = new Map<string, ModuleDefinition[]>();
  /** By the path of the module that holds them. */
  readonly constants = new Map<string, Map<string, ConstantMaker>>();

  constructor(all: readonly Definitions[]) {
    for (const definitions of all) for (const path in definitions) this.add(path, definitions[path]);
  }

  private add(path: string, definition: ModuleDefinition): void {
    this.byPath.set(path, [...(this.byPath.get(path) ?? []), definition]);
    for (const name in definition.constants) this.constantsOf(path).set(name, definition.constants[name]);
    for (let inner = path; ; ) {
      const whole = inner;
      const cut = whole.lastIndexOf('::');
      inner = cut < 0 ? 'Object' : whole.slice(0, cut);
      const siblings = this.constantsOf(inner);
      const name = cut < 0 ? whole : whole.slice(cut + 2);
      if (!siblings.has(name)) siblings.set(name, (vm) => vm.builtins.module(whole));
      if (cut < 0) return;
    }
  }

  private constantsOf(path: string): Map<string, ConstantMaker> {
    const constants = this.constants.get(path) ?? new Map<string, ConstantMaker>();
    this.constants.set(path, constants);
    return constants;
  }
}

const indexes = new WeakMap<Definitions, DefinitionIndex>();

/** One VM's native modules, each made when it is first wanted. */
export class Builtins {
  /** True while a native module is being given its parts, which is no doing of Ruby code. */
  isApplying = false;
  private readonly made = new Map<string, RModule>();
  private removed: Set<string> | undefined = undefined;
  private readonly indexes: DefinitionIndex[];

  constructor(
    private readonly vm: VM,
    first: DefinitionIndex,
  ) {
    this.indexes = [first];
  }

  add(definitions: Definitions): void {
    const index = indexes.get(definitions) ?? new DefinitionIndex([definitions]);
    indexes.set(definitions, index);
    if (this.indexes.includes(index)) return;
    this.indexes.push(index);
    this.vm.constantVersion++;
    this.vm.purity?.noteLibrary(definitions, index.byPath.keys());
    const existing = [...index.byPath].filter(([path]) => this.made.has(path) || this.adopt(path));
    for (const [path, parts] of existing) this.applying(() => this.apply(this.module(path), parts));
  }

  paths(): string[] {
    return [...new Set(this.indexes.flatMap((index) => [...index.byPath.keys()]))];
  }

  /** Those that have been made so far. */
  modules(): RModule[] {
    return [...this.made.values()];
  }

  has(path: string): boolean {
    return this.indexes.some((index) => index.byPath.has(path));
  }

  find(path: string): RModule | undefined {
    return this.made.get(path) ?? (this.has(path) ? this.module(path) : undefined);
  }

  isNative(module: RModule): boolean {
    return module.name !== undefined && this.made.get(module.name) === module;
  }

  module(path: string): RModule {
    const known = this.made.get(path);
    if (known) return known;
    const parts = this.indexes.flatMap((index) => index.byPath.get(path) ?? []);
    const parent = parts.find((part) => part.superclass !== undefined)?.superclass;
    const superclass = parent ? this.vm.classNamed(parent) : undefined;
    const madeMeanwhile = this.made.get(path);
    if (madeMeanwhile) return madeMeanwhile;
    const module = parent === undefined ? new RModule(this.vm) : new RClass(this.vm, superclass);
    module.name = path;
    this.made.set(path, module);
    this.applying(() => this.apply(module, parts));
    return module;
  }

  constantMaker(module: RModule, name: string): ConstantMaker | undefined {
    if (!this.isNative(module) || this.removed?.has(`${module.name}::${name}`)) return undefined;
    for (let i = this.indexes.length - 1; i >= 0; i--) {
      const maker = this.indexes[i].constants.get(module.name as string)?.get(name);
      if (maker) return maker;
    }
    return undefined;
  }

  makeConstant(module: RModule, name: string): RValue | undefined {
    const make = this.constantMaker(module, name);
    return make && this.applying(() => make(this.vm));
  }

  removeConstant(module: RModule, name: string): void {
    this.vm.purity?.patch(undefined);
    this.removed ??= new Set();
    this.removed.add(`${module.name}::${name}`);
  }

  constantNames(module: RModule): string[] {
    if (!this.isNative(module)) return [];
    return this.indexes.flatMap((index) => [...(index.constants.get(module.name as string)?.keys() ?? [])]);
  }

  /** Takes over a module that Ruby code opened before the library that defines it was loaded. */
  private adopt(path: string): boolean {
    const cut = path.lastIndexOf('::');
    const holder = this.made.get(cut < 0 ? 'Object' : path.slice(0, cut));
    const module = holder?.constants?.get(cut < 0 ? path : path.slice(cut + 2));
    if (module instanceof RModule && module.name === path) this.made.set(path, module);
    return this.made.has(path);
  }

  private applying<T>(work: () => T): T {
    const { isApplying } = this;
    this.isApplying = true;
    try {
      return work();
    } finally {
      this.isApplying = isApplying;
    }
  }

  private apply(module: RModule, parts: readonly ModuleDefinition[]): void {
    const { vm } = this;
    module.definitions = [...module.definitions, ...parts];
    for (const part of parts) {
      if (part.allocate !== undefined && module instanceof RClass) module.allocate = part.allocate;
      for (const name of part.includes ?? []) module.include(vm.moduleNamed(name));
      addTables(module, part.methods, 'public');
      addTables(module, part.privateMethods, 'private');
      addTables(module, part.functions, 'private');
      if (module.klass?.attached === module) this.applyStatics(module.klass, part);
    }
    for (const part of parts) part.setup?.(vm, module);
  }

  applyStatics(singleton: RClass, part: ModuleDefinition): void {
    for (const name of part.extends ?? []) this.applying(() => singleton.include(this.vm.moduleNamed(name)));
    addTables(singleton, part.functions, 'public');
    addTables(singleton, part.statics, 'public');
  }
}

function addTables(module: RModule, tables: ModuleDefinition['methods'], visibility: Visibility): void {
  if (Array.isArray(tables)) for (const table of tables) module.addMethods(table, visibility);
  else if (tables) module.addMethods(tables as Methods<never>, visibility);
}

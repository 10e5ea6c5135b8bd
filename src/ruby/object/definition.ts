// Native classes are declared as data that every VM shares. A VM makes a class when code first names it.
import type { VM } from '../runtime/vm.js';
import type { RClass, RModule } from './module.js';
import type { RObject, RProc, RValue } from './objects.js';

/** An optional argument that was not given is undefined. Keywords come as a last RHash: see `takeKeywords`. */
export type Native<Self = RValue> = (vm: VM, self: Self, args: RValue[], block: RProc | undefined) => RValue;

/** As the most arguments: no bound. */
export const MANY = Number.POSITIVE_INFINITY;

/** The VM checks the count of arguments, keywords included as one. */
export type NativeMethod<Self = RValue> = readonly [least: number, most: number, body: Native<Self>];

/** A key holds a method's names, parted by spaces: `'map collect'`. */
export type Methods<Self = RValue> = Readonly<Record<string, NativeMethod<Self>>>;

type Tables = Methods<never> | readonly Methods<never>[];

/** To add to a class that is defined elsewhere, give only the tables. */
export interface ModuleDefinition {
  /** Makes it a class, and without one it is a module. */
  readonly superclass?: string;
  readonly includes?: readonly string[];
  readonly extends?: readonly string[];
  /** `initialize`, `initialize_copy` and `respond_to_missing?` are private by themselves. */
  readonly methods?: Tables;
  readonly privateMethods?: Tables;
  /** Singleton methods, whose self is the class or a subclass. */
  readonly statics?: Tables;
  /** As `module_function` makes them. */
  readonly functions?: Tables;
  /** Each is made on first use. A nested class is a definition of its own, under its whole path. */
  readonly constants?: Readonly<Record<string, (vm: VM) => RValue>>;
  /** Makes the blank object that `new` calls `initialize` on; the VM sets its `klass`. Null where there is no `new`. */
  readonly allocate?: ((vm: VM, klass: RClass) => RObject) | null;
  /** Runs once in each VM that makes the module. */
  readonly setup?: (vm: VM, module: RModule) => void;
  /**
   * Names, parted by spaces, that the original has and this may lack, or `*` for any name. To use one is an
   * `unsupported` error. Ruby's own classes need none: runtime/real-ruby.ts knows them.
   */
  readonly lacks?: { readonly methods?: string; readonly statics?: string; readonly constants?: string };
}

/** By whole path, such as `Digest::MD5`. Top-level constants and functions go under `Object` and `Kernel`. */
export type Definitions = Readonly<Record<string, ModuleDefinition>>;

export interface Library {
  readonly requires?: readonly string[];
  readonly definitions?: Definitions;
  /** Runs on `require`, after the definitions are in place. */
  readonly load?: (vm: VM) => void;
}

/** By the name that `require` takes. Names that share one Library load it once. */
export type Libraries = Readonly<Record<string, Library>>;

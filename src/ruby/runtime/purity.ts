// Tells a witness whenever Ruby code reaches for state that outlasts a call. Native methods count as doing so unless they are listed.
import { serialOf, serialOfText } from '../../base/serials.js';
import type { Witness } from '../../base/witness.js';
import { Float } from '../../values/value.js';
import type { MethodBody } from '../object/method.js';
import { RClass, RModule } from '../object/module.js';
import { type RObject, RString, type RValue, type Watcher } from '../object/objects.js';
import { OwnConstants, placeOfCode } from './own-constants.js';
import type { VM } from './vm.js';

export interface PureMethods {
  /** The path of the class in which templates run. */
  readonly templateClass: string;
  /** `owner` is a module's path, with a dot after it for its singleton class. */
  has(owner: string, name: string): boolean;
  /** Whether calls may lean on the module, so that a change to it matters. */
  watches(path: string): boolean;
  /** True for a method that the embedder defines as it loads code, and accounts for by itself. */
  comesAndGoes(name: string, isNative: boolean): boolean;
}

/** A record tells which arrays and hashes of the manifest are frozen, but not which strings. */
export function isFrozen(vm: VM, object: RObject): boolean {
  if (object.watcher && object instanceof RString) vm.touch('whether a string is frozen');
  return object.frozen;
}

class Patches {
  /** Stands for all of them, in order. Undefined once there is one that cannot be described. */
  identity: string | undefined = '';
  private text = '';

  add(description: string | undefined): void {
    if (description === undefined) this.identity = undefined;
    if (!description || this.identity === undefined) return;
    // A template that defines a method does so each time that it runs.
    this.text = `${this.text.replace(`${description};`, '')}${description};`;
    this.identity = serialOfText(this.text);
  }
}

export class Purity {
  /** The methods that templates have defined for themselves. No other code can call them. */
  readonly helpers = new Patches();
  /** What else Ruby code has added to the watched modules. */
  readonly patches = new Patches();
  private readonly adopted = new Set<RModule>();
  readonly constants: OwnConstants;

  constructor(
    private readonly vm: VM,
    readonly witness: Witness,
    private readonly methods: PureMethods,
    /** Hears of a change to a string that a result may hold. */
    strings: Watcher,
  ) {
    this.constants = new OwnConstants(vm, strings);
  }

  /** From now on its methods may run in a call that is reused. */
  adopt(module: RModule): void {
    this.adopted.add(module);
  }

  isPure(owner: RModule, name: string): boolean {
    const attached = owner instanceof RClass ? owner.attached : undefined;
    const module = attached ?? owner;
    if (!(module instanceof RModule) || !this.vm.builtins.isNative(module)) return false;
    return this.methods.has(attached ? `${module.name}.` : (module.name as string), name);
  }

  /** For a method that is written in Ruby. */
  running(owner: RModule): void {
    if (this.witness.isRecording && !this.constants.described.has(owner) && !this.isWatched(owner))
      this.witness.refuse('a method of a class that is not described');
  }

  /** An object of a described class was made by the call, since each way to an older one is refused. */
  usingVariablesOf(object: RObject): void {
    if (!this.witness.isRecording || object.isOfOneCall) return;
    const klass = this.vm.classOf(object);
    if (object instanceof RModule || !this.constants.described.has(klass) || this.adopted.has(klass))
      this.witness.refuse('an instance variable');
  }

  /** For a constant that is not fixed. */
  reading(name: string, value: RValue | undefined): void {
    if (!this.witness.isRecording) return;
    if (value !== undefined && this.constants.holds(name, value)) this.witness.noteConstant(name);
    else this.witness.refuse('a constant');
  }

  askingFor(method: string): void {
    if (this.methods.comesAndGoes(method, true)) this.witness.refuse('a question about what is loaded');
  }

  /** Whether a constant is the same in each VM, and cannot change. */
  isFixed(name: string, value: RValue | undefined): boolean {
    if (value === undefined || this.constants.holds(name, value)) return false;
    if (value instanceof RModule) return this.vm.builtins.isNative(value);
    return typeof value !== 'object' || value instanceof Float || (value instanceof RString && value.frozen);
  }

  /** Before it is set. */
  noteConstant(module: RModule, name: string): void {
    const { builtins, classes } = this.vm;
    this.constants.add(module, name);
    if (module.constants?.has(name) && module.constants.get(name) instanceof RModule) this.patch(undefined);
    else if (builtins.constantMaker(module, name)) this.patch(undefined);
    else this.patch(builtins.constantMaker(classes.object, name) ? `${module.name}::${name}` : '');
  }

  /** `body` is undefined for a method that goes. */
  noteMethod(module: RModule, name: string, body: MethodBody | undefined, visibility = ''): void {
    if (this.vm.builtins.isApplying || (module instanceof RClass && module.attached?.isOfOneCall)) return;
    this.witness.refuse('a new method');
    if (this.methods.comesAndGoes(name, !body?.span) || !this.isWatched(module)) return;
    const isNamed = module.name !== undefined && body?.isPlainScript && body.span;
    const patches = module.name === this.methods.templateClass ? this.helpers : this.patches;
    patches.add(isNamed ? `${module.name} ${visibility} ${name} ${placeOfCode(isNamed)}` : undefined);
  }

  noteMixin(module: RModule): void {
    if (this.vm.builtins.isApplying) return;
    this.witness.refuse('a new method');
    if (this.isWatched(module)) this.patches.add(undefined);
  }

  noteLibrary(definitions: object, paths: Iterable<string>): void {
    this.patch([...paths].some((path) => this.methods.watches(path)) ? serialOf(definitions) : '');
  }

  /** Undefined stands for a change that cannot be described. */
  patch(description: string | undefined): void {
    this.witness.refuse('a change to Ruby itself');
    this.patches.add(description);
  }

  private isWatched(module: RModule): boolean {
    const attached = module instanceof RClass ? module.attached : undefined;
    if (attached) return this.isWatched(attached instanceof RModule ? attached : (module as RClass).real);
    return this.adopted.has(module) || (this.vm.builtins.isNative(module) && this.methods.watches(module.name ?? ''));
  }
}

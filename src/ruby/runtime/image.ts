import type { Definitions, Libraries, Library, Methods } from '../object/definition.js';
import { DefinitionIndex } from './builtins.js';
import { loadedWith } from './real-ruby.js';
import type { VM } from './vm.js';

export interface ImageOptions {
  /** Native modules that are there from the start. Each is made on first use. */
  readonly definitions?: readonly Definitions[];
  /** Further names for `require`. They win over Ruby's own and over `$LOAD_PATH`. */
  readonly libraries?: Libraries;
  /** Libraries that count as required from the start. */
  readonly preloaded?: readonly string[];
  /** Names for `require` that the embedder's original would find, so that to miss one is `unsupported`. */
  readonly lacksFeature?: (feature: string) => boolean;
  /** The singleton methods of `main`. */
  readonly mainMethods?: Methods;
}

/** All that VMs share of their classes and libraries. Make one and keep it. */
export class Image {
  readonly index: DefinitionIndex;
  readonly libraries: ReadonlyMap<string, Library>;
  readonly preloaded = new Set<Library>();
  readonly preloadedNames = new Set<string>();
  readonly lacksFeature: (feature: string) => boolean;
  private readonly mainMethods: Methods;
  private readonly hooks: ((vm: VM) => void)[];

  constructor(options: ImageOptions) {
    this.libraries = new Map(Object.entries(options.libraries ?? {}));
    this.lacksFeature = options.lacksFeature ?? (() => false);
    this.mainMethods = options.mainMethods ?? {};
    for (const name of options.preloaded ?? []) this.preload(name);
    const libraries = [...this.preloaded];
    const ofLibraries = libraries.flatMap((library) => (library.definitions ? [library.definitions] : []));
    this.index = new DefinitionIndex([...(options.definitions ?? []), ...ofLibraries]);
    this.hooks = libraries.flatMap((library) => library.load ?? []);
  }

  start(vm: VM): void {
    vm.singletonClass(vm.main).addMethods(this.mainMethods);
    for (const hook of this.hooks) hook(vm);
  }

  private preload(name: string): void {
    if (this.preloadedNames.has(name)) return;
    this.preloadedNames.add(name);
    const library = this.libraries.get(name);
    for (const required of library?.requires ?? []) this.preload(required);
    if (library) this.preloaded.add(library);
    for (const companion of loadedWith(name)) this.preload(companion);
  }
}

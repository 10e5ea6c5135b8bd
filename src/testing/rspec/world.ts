// The groups and examples that a spec file declares.
import type { Span } from '../../base/source.js';
import {
  caseEqual,
  RArray,
  type RClass,
  RHash,
  type RModule,
  RObject,
  RProc,
  RSymbol,
  type RValue,
  str,
  symbol,
  toS,
  truthy,
  type VM,
} from '../../ruby/index.js';

export type HookPosition = 'before' | 'after' | 'around';
export type HookScope = 'example' | 'context' | 'suite';

export interface Hook {
  readonly position: HookPosition;
  readonly scope: HookScope;
  readonly filter: RHash;
  readonly block: RProc;
}

/** A group or an example. */
export interface Declared {
  readonly id: string;
  readonly span: Span | undefined;
  readonly description: string;
  /** What the spec gave, with that of the groups around. */
  readonly metadata: RHash;
}

export class Group implements Declared {
  readonly children: Group[] = [];
  readonly examples: Example[] = [];
  /** In the order that they run in. */
  readonly hooks: Hook[] = [];
  readonly shared = new Map<RValue | string, RProc>();
  /** Outermost first, and itself last. */
  readonly lineage: readonly Group[];

  constructor(
    readonly klass: RClass,
    readonly parent: Group | undefined,
    readonly id: string,
    readonly span: Span | undefined,
    readonly described: RValue,
    readonly description: string,
    readonly fullDescription: string,
    readonly metadata: RHash,
  ) {
    this.lineage = [...(parent?.lineage ?? []), this];
  }

  nextId(): string {
    return `${this.id}:${this.children.length + this.examples.length + 1}`;
  }
}

export interface Example extends Declared {
  readonly group: Group;
  readonly block: RProc | undefined;
}

/** The `self` of an example, or of a hook around a whole group. */
export class Instance extends RObject {
  readonly memos = new Map<string, RValue>();
  /** The reason given to `pending`. */
  pending: string | undefined = undefined;
  lastExpectation: { readonly matcher: RValue; readonly isNegated: boolean } | undefined = undefined;
  /** Each undoes or checks something once the example is over. */
  readonly cleanups: (() => void)[] = [];

  constructor(
    klass: RClass,
    readonly group: Group | undefined,
    readonly example: Example | undefined,
  ) {
    super(klass);
  }
}

/** Thrown by `skip`. */
export class Skip {
  constructor(readonly reason: string) {}
}

/** What the configuration does to each new group whose metadata fits. */
export interface GroupExtension {
  readonly filter: RHash;
  apply(group: Group): void;
}

export class World {
  readonly groups: Group[] = [];
  readonly byClass = new Map<RModule, Group>();
  readonly hooks: Hook[] = [];
  readonly shared = new Map<RValue | string, RProc>();
  readonly extensions: GroupExtension[] = [];
  readonly settings = new Map<string, RValue>();
  readonly exclusions = new RHash();
  readonly inclusions = new RHash();
  readonly exitBlocks: RProc[] = [];
  /** Told of each new group before its body runs. */
  onGroup: ((group: Group) => void) | undefined = undefined;
  current: Instance | undefined = undefined;
  isExiting = false;
}

const newWorld = (): World => new World();

export function worldOf(vm: VM): World {
  return vm.state(newWorld);
}

/** A block written here, which gets the `self` that it is run with. */
export class SelfProc extends RProc {
  readonly arity = 0;

  constructor(private readonly body: (self: RValue) => RValue) {
    super();
  }

  call(): RValue {
    return this.body(null);
  }

  override callAs(self: RValue): RValue {
    return this.body(self);
  }
}

/** Takes the hash and the symbols off the end of the arguments. */
export function takeMetadata(args: RValue[], keep = 0): RHash {
  const last = args.at(-1);
  const metadata = args.length > keep && last instanceof RHash ? (args.pop() as RHash).copy() : new RHash();
  while (args.length > keep && args.at(-1) instanceof RSymbol) metadata.set(args.pop() as RSymbol, true);
  return metadata;
}

function entryFits(vm: VM, declared: Declared, key: RValue, wanted: RValue): boolean {
  const value = key === symbol('file_path') ? str(declared.span?.source.path ?? '') : declared.metadata.get(key);
  if (value === undefined) return false;
  if (wanted instanceof RProc) return truthy(wanted.call(wanted.arity === 2 ? [value, declared.metadata] : [value]));
  if (wanted === true) return truthy(value);
  const values = value instanceof RArray ? value.items : [value];
  return values.some((item) => caseEqual(vm, wanted, item) || toS(vm, wanted) === toS(vm, item));
}

export function fitsAll(vm: VM, declared: Declared, filter: RHash): boolean {
  return filter.size === 0 || [...filter.entries()].every(({ key, value }) => entryFits(vm, declared, key, value));
}

export function fitsAny(vm: VM, declared: Declared, filter: RHash): boolean {
  return filter.size > 0 && [...filter.entries()].some(({ key, value }) => entryFits(vm, declared, key, value));
}

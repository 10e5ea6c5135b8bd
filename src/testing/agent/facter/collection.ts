// The facts that Facter knows of, which it loads from the `facter` folders on Ruby's load path when one is asked for.
import { PupcError } from '../../../base/errors.js';
import { entryOf } from '../../../base/tables.js';
import { diskOf } from '../../../ruby/core/io/disk.js';
import {
  loadFile,
  loadPath,
  RArray,
  RHash,
  RObject,
  type RValue,
  splat,
  str,
  toS,
  type VM,
} from '../../../ruby/index.js';
import type { Hash } from '../../../values/value.js';
import { toRuby } from '../../puppet/objects.js';
import { machineFacts } from '../machine.js';
import { asks } from '../natives.js';
import { coreFact, forgetCoreFacts } from './core-facts.js';
import { Fact } from './fact.js';

export const ANSWER = 'Facter::ResolvedFact';

export function dig(value: RValue | undefined, keys: readonly string[]): RValue | undefined {
  return keys.reduce((at, key) => {
    if (at instanceof RHash) return at.getText(key);
    return at instanceof RArray && /^\d+$/.test(key) ? at.items[Number(key)] : undefined;
  }, value);
}

const definitionOf = (facts: Map<string, Fact>, name: string): unknown => facts.get(name);

export class Collection {
  /** Each question keeps its answer, which is the object whose `value` specs mock. */
  readonly answers = new Map<string, RObject>();
  folders: string[] = [];
  /** The facts of the example whose catalog was compiled last. */
  private given: (() => Hash) | undefined = undefined;
  private readonly facts = new Map<string, Fact>();
  private loaded = new Set<string>();
  /** From a file that pupc could not load, and which may define any fact. */
  private obstacle: PupcError | undefined = undefined;

  constructor(private readonly vm: VM) {}

  clear(given?: () => Hash): void {
    this.flush();
    this.reset();
    this.answers.clear();
    this.given = given;
  }

  reset(): void {
    this.facts.clear();
    forgetCoreFacts(this.vm);
    this.loaded = new Set();
    this.folders = [];
    this.given = undefined;
  }

  flush(): void {
    for (const fact of this.facts.values()) fact.flush();
  }

  fact(name: string): Fact {
    return entryOf(this.facts, name, () => new Fact(this.vm, name));
  }

  /** By dotted path. Null where there is no such fact. */
  answer(query: string): RObject | null {
    if (!this.given) this.vm.reads?.note(definitionOf, this.facts, query.split('.')[0]);
    const known = this.answers.get(query);
    if (known) return known;
    const value = this.resolve(query);
    if (value === undefined) return null;
    const answer = new RObject(this.vm.classNamed(ANSWER));
    answer.setIvar('@name', str(query));
    answer.setIvar('@value', value);
    this.answers.set(query, answer);
    return answer;
  }

  toHash(): RHash {
    this.loadAll();
    if (this.obstacle) throw this.obstacle;
    const names = [
      ...[...machineFacts(), ...(this.given?.() ?? [])].map(([name]) => String(name)),
      ...this.facts.keys(),
    ];
    const pairs = names.map((name): [RValue, RValue] => [str(name), this.resolve(name) ?? null]);
    return new RHash(pairs.filter(([, value]) => value !== null));
  }

  loadAll(): void {
    const { vm } = this;
    for (const folder of this.searchPath())
      for (const path of splat(vm, vm.send(vm.constant('Dir'), 'glob', [str(`${folder}/*.rb`)])))
        this.load(toS(vm, path));
  }

  /** Only where neither a file of the fact's name nor Facter itself has it are all the files loaded. */
  private resolve(query: string): RValue | undefined {
    const [root, ...keys] = query.split('.');
    const own = this.given?.().get(root) ?? null;
    const given = this.fromVariables(root) ?? (own === null ? undefined : toRuby(this.vm, own));
    if (given !== undefined) return dig(given, keys);
    for (const folder of this.searchPath()) this.load(`${folder}/${query}.rb`);
    const isKnown = (): boolean => this.facts.has(query) || this.facts.has(root);
    const core = isKnown() ? null : coreFact(this.vm, root);
    if (core !== null) return dig(core, keys);
    if (!isKnown()) this.loadAll();
    if (!isKnown() && this.obstacle) throw this.obstacle;
    const whole = this.facts.get(query);
    const fact = whole ?? this.facts.get(root);
    return fact && dig(this.vm.send(fact, 'value'), whole ? [] : keys);
  }

  private fromVariables(name: string): RValue | undefined {
    const found = [...this.vm.host.variables].find(([key]) => /^facter_?(\w+)$/i.exec(key)?.[1].toLowerCase() === name);
    return found && str(found[1]);
  }

  private searchPath(): string[] {
    const { vm } = this;
    const { files, variables } = vm.host;
    const listed = loadPath(vm).items.map((folder) => `${toS(vm, folder)}/facter`);
    return [...listed, ...(variables.get('FACTERLIB')?.split(':') ?? []), ...this.folders]
      .map((folder) => diskOf(vm).absolute(folder))
      .filter((folder) => files.isReadable(folder) && asks(vm, vm.constant('File'), 'directory?', str(folder)));
  }

  /** Facter logs what a file raises, and goes on. */
  private load(path: string): void {
    const { vm } = this;
    const real = vm.host.files.realPath(path) ?? path;
    if (this.loaded.has(real) || !asks(vm, vm.constant('FileTest'), 'file?', str(path))) return;
    this.loaded.add(real);
    try {
      loadFile(vm, path);
    } catch (thrown) {
      const raised = vm.rescuable(thrown);
      if (raised && (vm.isA(raised, 'StandardError') || vm.isA(raised, 'ScriptError'))) return;
      if (!(thrown instanceof PupcError)) throw thrown;
      this.obstacle ??= thrown;
    }
  }
}

const newCollection = (vm: VM): Collection => new Collection(vm);

export function collectionOf(vm: VM): Collection {
  return vm.state(newCollection);
}

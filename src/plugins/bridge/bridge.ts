// In Puppet, manifests and Ruby share their objects. Here each side has its own, kept in step.

import type { Witness } from '../../base/witness.js';
import type { ScopeView } from '../../calls/context.js';
import type { Jump } from '../../calls/control.js';
import { LookupContext } from '../../hiera/index.js';
import type { Watcher } from '../../ruby/api.js';
import {
  RArray,
  type RException,
  RHash,
  RObject,
  type RProc,
  RString,
  RSymbol,
  type RValue,
  symbol,
} from '../../ruby/index.js';
import { US_ASCII } from '../../text/encodings.js';
import { type Identities, isShared } from '../../values/identities.js';
import { type Callable, DEFAULT, RubySymbol } from '../../values/rich.js';
import { isText } from '../../values/strings.js';
import { deepCopy, Float, Hash, type Rich, type Twin, type Value } from '../../values/value.js';
import type { Runtime } from '../runtime.js';
import { type Change, Changes } from './changes.js';
import { objectToPuppet, richToRuby } from './rich-values.js';
import { StringBridge } from './strings.js';
import { handle } from './wrappers.js';

/** An array or a hash, as each side holds it. It also watches the strings inside. */
class Link implements Change, Watcher, Twin {
  hearsOfAll = true;

  constructor(
    readonly bridge: Bridge,
    readonly values: Value[] | Hash,
    readonly container: RArray | RHash,
  ) {}

  changing(object: RObject): void {
    const { bridge } = this;
    bridge.witness?.refuse('a change to a value of the manifest');
    if (object !== this.container) bridge.strings.changing(object);
    if (isShared(this.values)) bridge.identities.noteChangeOfShared();
    else bridge.note(this);
  }

  askingIfFrozen(object: RObject): void {
    this.bridge.strings.askingIfFrozen(object);
  }

  defaultFor(key: Value): Value {
    const { bridge, container } = this;
    const hasDefault = container instanceof RHash && (container.defaultProc || container.defaultValue !== null);
    return hasDefault ? bridge.ask(container, '[]', key) : null;
  }

  store(): void {
    this.bridge.fill(this);
  }
}

const FROZEN_VARIABLES: readonly string[] = ['facts', 'trusted', 'server_facts'];

export class Bridge {
  readonly strings: StringBridge;
  /** A hash that is not shared knows its own link, so that one which is soon dropped does not stay alive in here. */
  private readonly inRuby = new Map<Value[] | Hash | Rich, RObject>();
  private readonly richInPuppet = new Map<RObject, Rich>();
  private readonly frozen = new Set<object>();
  private readonly jumps = new Map<RException, Jump>();
  /** What the innermost call into Ruby has changed. */
  private changes: Changes | undefined = undefined;

  constructor(
    private readonly runtime: Runtime,
    readonly identities: Identities,
  ) {
    this.strings = new StringBridge(runtime, identities);
  }

  get witness(): Witness | undefined {
    return this.runtime.purity?.witness;
  }

  freezeFacts(top: ScopeView): void {
    for (const name of FROZEN_VARIABLES) this.freeze(top.find(name));
  }

  toRuby(value: Value): RValue {
    if (isText(value)) return this.strings.toRuby(value);
    if (typeof value !== 'object' || value === null || value instanceof Float) return value;
    if (value instanceof Hash) {
      const { twin } = value;
      if (twin instanceof Link && twin.bridge === this) return twin.container;
      return (twin && this.inRuby.get(value)) ?? this.hashToRuby(value);
    }
    if (value instanceof LookupContext) return handle(this.runtime, 'Puppet::Pops::Lookup::Context', value);
    const known = this.inRuby.get(value);
    if (known) return known;
    if (Array.isArray(value)) return this.arrayToRuby(value);
    if (value === DEFAULT) return symbol('default');
    if (value instanceof RubySymbol) return symbol(value.name);
    const object = richToRuby(this.runtime, value);
    this.pair(value, object);
    return object;
  }

  /** For a value that is Ruby's alone, where Puppet would have made it anew. */
  copyToRuby(value: Value): RValue {
    return this.toRuby(this.identities.fresh(deepCopy(value)));
  }

  blockToRuby(block: Callable | undefined): RProc | undefined {
    return block && (richToRuby(this.runtime, block) as RProc);
  }

  blockToPuppet(block: RProc | undefined): Callable | undefined {
    return block && (objectToPuppet(this.runtime, block) as Callable);
  }

  toPuppet(value: RValue): Value {
    this.writeBack();
    return this.convert(value);
  }

  argumentsToPuppet(args: readonly RValue[]): Value[] {
    this.writeBack();
    return args.map((arg) => this.convert(arg));
  }

  /** Brings Puppet's values up to date. Anything that lets Puppet code run or read must come after it. */
  writeBack(): void {
    this.changes?.store();
  }

  /** For a `Change`. */
  note(change: Change): void {
    this.changes ??= new Changes();
    this.changes.note(change, this.runtime.frame);
  }

  /** For a `Link`. */
  ask(receiver: RObject, method: string, argument: Value): Value {
    const { runtime } = this;
    return runtime.enter(runtime.caller, () => this.toPuppet(runtime.send(receiver, method, [this.toRuby(argument)])));
  }

  /** For a `Link`. */
  fill({ values, container }: Link): void {
    if (container instanceof RArray) this.fillArray(values as Value[], container);
    else this.fillHash(values as Hash, container);
  }

  beginChanges(): Changes | undefined {
    const outer = this.changes;
    this.changes = undefined;
    return outer;
  }

  endChanges(outer: Changes | undefined): void {
    this.writeBack();
    this.changes = outer;
  }

  /** Ruby sees `break()` as a StopIteration, which `loop` rescues. */
  exceptionFor(jump: Jump): RException {
    const exception = this.runtime.error('StopIteration', 'break() from context where this is illegal');
    this.jumps.set(exception, jump);
    return exception;
  }

  jumpOf(exception: RException): Jump | undefined {
    return this.jumps.get(exception);
  }

  private arrayToRuby(values: Value[]): RArray {
    const array = this.link(values, new RArray());
    array.items = values.map((value) => this.memberToRuby(array, value));
    return array;
  }

  private hashToRuby(values: Hash): RHash {
    const hash = this.link(values, new RHash());
    values.forEach((value, key) => {
      if (typeof key === 'string') hash.addText(key, this.memberToRuby(hash, value));
      else hash.set(this.toRuby(key), this.memberToRuby(hash, value));
    });
    return hash;
  }

  private memberToRuby(container: RObject, value: Value): RValue {
    if (!isText(value)) return value === null ? null : this.toRuby(value);
    const string = this.strings.toRuby(value, container.watcher);
    string.frozen ||= container.frozen;
    return string;
  }

  private convert(value: RValue): Value {
    if (typeof value !== 'object' || value === null) return value;
    if (value instanceof RString) return this.strings.toPuppet(value);
    if (value instanceof RSymbol) return value.name === 'default' ? DEFAULT : new RubySymbol(value.name);
    if (!(value instanceof RObject)) return value;
    const { watcher } = value;
    if (watcher instanceof Link && watcher.bridge === this) return watcher.values;
    if (value instanceof RArray) {
      const values: Value[] = [];
      return this.fillArray(values, this.link(values, value));
    }
    if (value instanceof RHash) {
      const values = new Hash();
      return this.fillHash(values, this.link(values, value));
    }
    const rich = this.richInPuppet.get(value) ?? objectToPuppet(this.runtime, value);
    this.pair(rich, value);
    return rich;
  }

  private fillArray(values: Value[], array: RArray): Value[] {
    if (array.klass || array.ivars || array.frozen) this.witness?.noteUnusual(values);
    values.length = 0;
    for (const item of array.items) values.push(this.memberToPuppet(array, item));
    return values;
  }

  private fillHash(values: Hash, hash: RHash): Hash {
    if (hash.byIdentity) throw this.runtime.unsupported('hash that compares by identity as a Puppet value');
    if (values.size > 0) for (const key of [...values.keys()]) values.delete(key);
    if (hash.klass || hash.ivars || hash.frozen || hash.defaultProc || hash.defaultValue !== null || hash.byIdentity)
      this.witness?.noteUnusual(values);
    const { list } = hash;
    for (let i = 0; i < list.length; i++) {
      const entry = list[i];
      values.set(entry.bareText ?? this.convert(entry.key), this.memberToPuppet(hash, entry.value));
    }
    return values;
  }

  private memberToPuppet(container: RObject, value: RValue): Value {
    if (typeof value !== 'object' || value === null) return value;
    if (!(value instanceof RString)) return this.convert(value);
    const link = container.watcher as Link;
    const text = this.strings.toPuppet(value, link);
    if (value.encoding === US_ASCII || value.klass) this.witness?.noteUnusual(link.values);
    if (value.watcher !== link && !value.frozen) link.hearsOfAll = false;
    return text;
  }

  private link<T extends RArray | RHash>(values: Value[] | Hash, container: T): T {
    if (this.frozen.has(values)) container.frozen = true;
    const link = new Link(this, values, container);
    container.watcher = link;
    if (values instanceof Hash && !isShared(values)) values.twin = link;
    else this.inRuby.set(values, container);
    return container;
  }

  private pair(rich: Rich, object: RObject): void {
    this.inRuby.set(rich, object);
    this.richInPuppet.set(object, rich);
  }

  private freeze(value: Value | undefined): void {
    if (!Array.isArray(value) && !(value instanceof Hash)) return;
    this.frozen.add(value);
    for (const member of value.values()) this.freeze(member);
  }
}

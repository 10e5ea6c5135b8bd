// What every matcher has in common. Ruby objects with `matches?` are matchers too.
import type { Note, PupcError } from '../../base/errors.js';
import {
  asName,
  caseEqual,
  equal,
  inspect,
  MANY,
  type Methods,
  NativeProc,
  RArray,
  type RClass,
  RHash,
  RObject,
  RProc,
  RString,
  type RValue,
  str,
  toS,
  truthy,
  type VM,
} from '../../ruby/index.js';
import type { Difference } from '../results.js';

export const NOT_MET = 'RSpec::Expectations::ExpectationNotMetError';
export const MATCHER = 'RSpec::Matchers::BuiltIn::BaseMatcher';

/** What a failure shows beyond RSpec's own message. */
export interface Explanation {
  readonly notes?: readonly Note[];
  readonly differences?: readonly Difference[];
  readonly hints?: readonly string[];
  readonly error?: PupcError | undefined;
}

export abstract class Matcher extends RObject {
  /** Made under a name such as `a_string_matching`, which is meant to stand for a value. */
  isAlias = false;
  /** Whether it waits for a `raise` or a `throw`. */
  expectsJump = false;
  protected actual: RValue = null;

  constructor(protected readonly vm: VM) {
    super();
  }

  override defaultClass(vm: VM): RClass {
    return vm.classNamed(MATCHER);
  }

  /** Whether it takes `expect { }`. */
  get takesBlocks(): boolean {
    return false;
  }

  abstract description(): string;

  protected abstract test(actual: RValue, block: RProc | undefined): boolean;

  matches(actual: RValue, block?: RProc): boolean {
    this.actual = actual;
    return this.test(actual, block);
  }

  doesNotMatch(actual: RValue, block?: RProc): boolean {
    return !this.matches(actual, block);
  }

  failure(isNegated: boolean): string {
    return `expected ${show(this.vm, this.actual)} ${isNegated ? 'not to' : 'to'} ${this.description()}`;
  }

  explain(): Explanation {
    return {};
  }

  /** Takes a call such as `.with_owner('root')`. False for a name that it does not know. */
  refine(_name: string, _args: RValue[], _block: RProc | undefined): boolean {
    return false;
  }
}

/** A matcher that needs no state. */
export class Check extends Matcher {
  constructor(
    vm: VM,
    private readonly describe: () => string,
    private readonly holds: (actual: RValue) => boolean,
    private readonly holdsNot?: (actual: RValue) => boolean,
  ) {
    super(vm);
  }

  description(): string {
    return this.describe();
  }

  protected test(actual: RValue): boolean {
    return this.holds(actual);
  }

  override doesNotMatch(actual: RValue): boolean {
    this.actual = actual;
    return this.holdsNot ? this.holdsNot(actual) : !this.holds(actual);
  }
}

/** A matcher written in Ruby. */
class ForeignMatcher extends Matcher {
  constructor(
    vm: VM,
    private readonly object: RValue,
  ) {
    super(vm);
  }

  override get takesBlocks(): boolean {
    return truthy(this.ask('supports_block_expectations?'));
  }

  description(): string {
    return toS(this.vm, this.ask('description') ?? this.object);
  }

  protected test(actual: RValue, block: RProc | undefined): boolean {
    return truthy(this.vm.send(this.object, 'matches?', [actual], block));
  }

  override doesNotMatch(actual: RValue, block?: RProc): boolean {
    if (!this.vm.respondsTo(this.object, 'does_not_match?')) return !this.matches(actual, block);
    return truthy(this.vm.send(this.object, 'does_not_match?', [actual], block));
  }

  override failure(isNegated: boolean): string {
    const message = isNegated
      ? (this.ask('failure_message_when_negated') ?? this.ask('negative_failure_message'))
      : (this.ask('failure_message') ?? this.ask('failure_message_for_should'));
    return message === undefined ? super.failure(isNegated) : toS(this.vm, message);
  }

  private ask(name: string): RValue | undefined {
    return this.vm.respondsTo(this.object, name) ? this.vm.send(this.object, name) : undefined;
  }
}

export function asMatcher(vm: VM, value: RValue): Matcher {
  return value instanceof Matcher ? value : new ForeignMatcher(vm, value);
}

export function asAlias(vm: VM, value: RValue): Matcher {
  const matcher = asMatcher(vm, value);
  matcher.isAlias = true;
  return matcher;
}

export function isMatcher(value: RValue): boolean {
  if (value instanceof Matcher) return true;
  return value instanceof RObject && !!value.klass && !!value.klass.findMethod('matches?');
}

class Compound extends Matcher {
  private failed: Matcher[] = [];

  constructor(
    vm: VM,
    private readonly word: 'and' | 'or',
    private readonly parts: readonly Matcher[],
  ) {
    super(vm);
  }

  description(): string {
    return this.parts.map((part) => part.description()).join(` ${this.word} `);
  }

  override get takesBlocks(): boolean {
    return this.parts.every((part) => part.takesBlocks);
  }

  /** A block runs once, inside both matchers. One that expects it to be left early must be the inner one. */
  private failuresOn(block: RProc): Matcher[] {
    const [inner, outer] = this.parts[1].expectsJump ? this.parts.toReversed() : this.parts;
    const failed: Matcher[] = [];
    const run = new NativeProc(() => (inner.matches(block) ? null : failed.push(inner)), 0);
    return outer.matches(run) ? failed : [...failed, outer];
  }

  protected test(actual: RValue): boolean {
    const isBlock = actual instanceof RProc && this.takesBlocks;
    this.failed = isBlock ? this.failuresOn(actual) : this.parts.filter((part) => !part.matches(actual));
    return this.word === 'and' ? this.failed.length === 0 : this.failed.length < this.parts.length;
  }

  override doesNotMatch(): boolean {
    throw this.vm.error('NotImplementedError', `\`expect(...).not_to matcher.${this.word} matcher\` is not supported`);
  }

  override failure(): string {
    return this.failed.map((part) => part.failure(false)).join(`\n\n...${this.word}:\n\n`);
  }

  override explain(): Explanation {
    return this.failed[0]?.explain() ?? {};
  }
}

const LONGEST_SHOWN = 200;

export function show(vm: VM, value: RValue): string {
  if (isMatcher(value)) return `(${asMatcher(vm, value).description()})`;
  const text = inspect(vm, value);
  return text.length > LONGEST_SHOWN ? `${text.slice(0, 99)}...${text.slice(-99)}` : text;
}

/** `1, 2, and 3`. */
export function listOf(vm: VM, values: readonly RValue[]): string {
  const words = values.map((value) => show(vm, value));
  return words.length < 3 ? words.join(' and ') : `${words.slice(0, -1).join(', ')}, and ${words.at(-1)}`;
}

const isPlainList = (vm: VM, value: RValue): boolean => vm.isA(value, 'Enumerable') && !vm.isA(value, 'Struct');

/** RSpec's loose comparison: `===` or `==`, through arrays and hashes. */
export function valuesMatch(vm: VM, expected: RValue, actual: RValue): boolean {
  if (expected instanceof RArray && actual instanceof RArray) {
    const { items } = actual;
    return expected.items.length === items.length && expected.items.every((item, i) => valuesMatch(vm, item, items[i]));
  }
  if (expected instanceof RHash && actual instanceof RHash) {
    return (
      expected.size === actual.size &&
      [...expected.entries()].every(({ key, value }) => {
        const found = actual.get(key);
        return found !== undefined && valuesMatch(vm, value, found);
      })
    );
  }
  if (expected instanceof RArray && actual instanceof RObject && isPlainList(vm, actual))
    return valuesMatch(vm, expected, vm.send(actual, 'to_a'));
  return equal(vm, actual, expected) || caseEqual(vm, expected, actual);
}

/** One line for each member, so that a diff points at the one that differs. */
export function forDiff(vm: VM, value: RValue): string {
  if (value instanceof RString) return value.text;
  if (value instanceof RArray) return value.items.map((item) => `${inspect(vm, item)}\n`).join('');
  if (!(value instanceof RHash)) return inspect(vm, value);
  const lines = Array.from(value.entries(), (entry) => `${inspect(vm, entry.key)} => ${inspect(vm, entry.value)}\n`);
  return lines.sort().join('');
}

export const COMPOSING: Methods = {
  'and &': [1, 1, (vm, self, [other]) => new Compound(vm, 'and', [asMatcher(vm, self), asMatcher(vm, other)])],
  'or |': [1, 1, (vm, self, [other]) => new Compound(vm, 'or', [asMatcher(vm, self), asMatcher(vm, other)])],
  '===': [1, 1, (vm, self, [actual]) => asMatcher(vm, self).matches(actual)],
};

export const MATCHER_METHODS: Methods<Matcher> = {
  'matches?': [1, 1, (_vm, self, [actual], block) => self.matches(actual, block)],
  'does_not_match?': [1, 1, (_vm, self, [actual], block) => self.doesNotMatch(actual, block)],
  'description inspect': [0, 0, (_vm, self) => str(self.description())],
  failure_message: [0, 0, (_vm, self) => str(self.failure(false))],
  failure_message_when_negated: [0, 0, (_vm, self) => str(self.failure(true))],
  'supports_block_expectations?': [0, 0, (_vm, self) => self.takesBlocks],
  method_missing: [
    1,
    MANY,
    (vm, self, [given, ...args], block) => {
      const name = asName(vm, given);
      if (self.refine(name, args, block)) return self;
      throw vm.error('NoMethodError', `undefined method \`${name}' for the matcher "${self.description()}"`);
    },
  ],
};

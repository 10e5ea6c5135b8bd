// RSpec's built-in matchers.
import {
  asName,
  type Definitions,
  equal,
  MANY,
  type Methods,
  type NativeMethod,
  needBlock,
  RArray,
  RHash,
  type RProc,
  RRegexp,
  RString,
  type RValue,
  splat,
  symbol,
  toS,
  truthy,
  type VM,
} from '../../ruby/index.js';
import { noMethodError } from '../../ruby/runtime/missing.js';
import {
  asAlias,
  asMatcher,
  Check,
  COMPOSING,
  type Explanation,
  forDiff,
  isMatcher,
  listOf,
  MATCHER,
  MATCHER_METHODS,
  Matcher,
  show,
  valuesMatch,
} from './matcher.js';
import { RaiseError } from './raise-error.js';

const asks = (vm: VM, receiver: RValue, name: string, ...args: RValue[]): boolean =>
  truthy(vm.send(receiver, name, args));

class Equality extends Matcher {
  constructor(
    vm: VM,
    private readonly word: string,
    private readonly operator: string,
    private readonly expected: RValue,
  ) {
    super(vm);
  }

  description(): string {
    return `${this.word} ${show(this.vm, this.expected)}`;
  }

  protected test(actual: RValue): boolean {
    return asks(this.vm, actual, this.operator, this.expected);
  }

  override failure(isNegated: boolean): string {
    const { vm, operator } = this;
    const expected = `${isNegated ? 'value != ' : ''}${show(vm, this.expected)}`;
    return `\nexpected: ${expected}\n     got: ${show(vm, this.actual)}\n\n(compared using ${operator})\n`;
  }

  override explain(): Explanation {
    const [expected, actual] = [this.expected, this.actual].map((value) => forDiff(this.vm, value));
    return { differences: [{ label: 'value', expected, actual }] };
  }
}

/** `be`, and `be > 1`. */
class Be extends Check {
  override defaultClass(vm: VM): ReturnType<Matcher['defaultClass']> {
    return vm.classNamed('RSpec::Matchers::BuiltIn::Be');
  }
}

/** `be_within(1).of(2)`, `be_between(1, 2).exclusive`. */
class Interval extends Matcher {
  private isExclusive = false;

  constructor(
    vm: VM,
    private bounds: RValue[] | undefined,
    private readonly delta: RValue = null,
  ) {
    super(vm);
  }

  description(): string {
    return `be between ${listOf(this.vm, this.bounds ?? [])} (${this.isExclusive ? 'exclusive' : 'inclusive'})`;
  }

  protected test(actual: RValue): boolean {
    const { vm, bounds, isExclusive } = this;
    if (!bounds) throw vm.error('ArgumentError', 'You must set an expected value using #of: be_within(x).of(y)');
    return (
      asks(vm, actual, isExclusive ? '>' : '>=', bounds[0]) && asks(vm, actual, isExclusive ? '<' : '<=', bounds[1])
    );
  }

  override refine(name: string, [middle]: RValue[]): boolean {
    if (name === 'of') this.bounds = ['-', '+'].map((sign) => this.vm.send(middle, sign, [this.delta]));
    else this.isExclusive = name === 'exclusive';
    return ['of', 'inclusive', 'exclusive'].includes(name);
  }
}

/** `change { }`, with `from`, `to` and `by`. */
class Change extends Matcher {
  private readonly wanted = new Map<string, RValue>();

  constructor(
    vm: VM,
    private readonly read: () => RValue,
  ) {
    super(vm);
  }

  override get takesBlocks(): boolean {
    return true;
  }

  description(): string {
    return ['change the result', ...Array.from(this.wanted, ([word, v]) => `${word} ${show(this.vm, v)}`)].join(' ');
  }

  protected test(actual: RValue): boolean {
    const { vm } = this;
    const before = vm.send(this.read(), 'dup');
    // The copy is shallow, so only the hash tells of a change deeper down.
    const hash = vm.send(before, 'hash');
    vm.send(actual, 'call');
    const after = this.read();
    const got = (word: string): RValue =>
      word === 'by' ? vm.send(after, '-', [before]) : word === 'to' ? after : before;
    const hasChanged = this.wanted.has('by') || !equal(vm, before, after) || hash !== vm.send(after, 'hash');
    return hasChanged && [...this.wanted].every(([word, value]) => valuesMatch(vm, value, got(word)));
  }

  override doesNotMatch(actual: RValue): boolean {
    if (this.wanted.size > 0) throw this.vm.unsupported('RSpec matcher `not_to change` with from, to or by');
    return !this.matches(actual);
  }

  override refine(name: string, [value]: RValue[]): boolean {
    return ['from', 'to', 'by'].includes(name) && !!this.wanted.set(name, value);
  }
}

function includes(vm: VM, actual: RValue, item: RValue): boolean {
  if (actual instanceof RHash) {
    const entries = [...actual.entries()];
    if (!(item instanceof RHash)) return entries.some(({ key }) => valuesMatch(vm, item, key));
    const [wanted] = item.entries();
    return entries.some(({ key, value }) => valuesMatch(vm, wanted.key, key) && valuesMatch(vm, wanted.value, value));
  }

  if (asks(vm, actual, 'include?', item)) return true;
  return !(actual instanceof RString) && splat(vm, actual).some((member) => valuesMatch(vm, item, member));
}

function inclusion(vm: VM, expected: RValue[]): Matcher {
  const itemsFor = (actual: RValue): RValue[] =>
    expected.flatMap((item) =>
      actual instanceof RHash && item instanceof RHash
        ? Array.from(item.entries(), ({ key, value }) => new RHash([[key, value]]))
        : [item],
    );
  const each = (wanted: boolean) => (actual: RValue) =>
    vm.respondsTo(actual, 'include?') && itemsFor(actual).every((item) => includes(vm, actual, item) === wanted);
  return new Check(vm, () => `include ${listOf(vm, expected)}`, each(true), each(false));
}

/** Whether each expected value can be given an actual one of its own. */
function pairsUp(vm: VM, expected: readonly RValue[], actual: readonly RValue[]): boolean {
  const takenBy = new Map<number, number>();
  const place = (wanted: number, tried: Set<number>): boolean =>
    actual.some((value, at) => {
      if (tried.has(at) || !valuesMatch(vm, expected[wanted], value)) return false;
      tried.add(at);
      const holder = takenBy.get(at);
      return (holder === undefined || place(holder, tried)) && !!takenBy.set(at, wanted);
    });
  return expected.length === actual.length && expected.every((_value, wanted) => place(wanted, new Set()));
}

function sameMembers(vm: VM, expected: RValue[]): Matcher {
  const holds = (actual: RValue): boolean =>
    actual !== null && vm.respondsTo(actual, 'to_a') && pairsUp(vm, expected, splat(vm, actual));
  return new Check(vm, () => `contain exactly ${listOf(vm, expected)}`, holds);
}

function edge(word: 'start' | 'end'): NativeMethod {
  return checking(1, MANY, `${word} with`, (vm, actual, expected) => {
    if (actual instanceof RString)
      return expected.length === 1 && expected[0] instanceof RString && asks(vm, actual, `${word}_with?`, expected[0]);
    if (!(actual instanceof RArray)) return false;
    const { items } = actual;
    const fits = (wanted: RValue[]): boolean =>
      valuesMatch(
        vm,
        new RArray(wanted),
        new RArray(word === 'start' ? items.slice(0, wanted.length) : items.slice(-wanted.length)),
      );
    return fits(expected) || (expected.length === 1 && expected[0] instanceof RArray && fits(expected[0].items));
  });
}

function checking(
  least: number,
  most: number,
  words: string,
  holds: (vm: VM, actual: RValue, expected: RValue[], block: RProc | undefined) => boolean,
): NativeMethod {
  return [
    least,
    most,
    (vm, _self, expected, block) =>
      new Check(
        vm,
        () => `${words} ${listOf(vm, expected)}`.trimEnd(),
        (actual) => holds(vm, actual, expected, block),
      ),
  ];
}

function equality(word: string, operator: string): NativeMethod {
  return [1, 1, (vm, _self, [expected]) => new Equality(vm, word, operator, expected)];
}

/** A value that lacks the method fails both ways. */
function predicate(vm: VM, words: string, names: string[], args: RValue[]): Matcher {
  const answers = (wanted: boolean) => (actual: RValue) => {
    const name = names.find((candidate) => vm.respondsTo(actual, candidate));
    return name !== undefined && asks(vm, actual, name, ...args) === wanted;
  };
  const describe = (): string => `${words.replaceAll('_', ' ')} ${listOf(vm, args)}`.trimEnd();
  return new Check(vm, describe, answers(true), answers(false));
}

export function missingMatcher(vm: VM, self: RValue, name: string, args: RValue[]): RValue {
  const be = /^be_(?:an?_)?(.+)/.exec(name)?.[1];
  if (be) return predicate(vm, name, [`${be}?`, `${be}s?`], args);
  if (name.startsWith('have_')) return predicate(vm, name, [`has_${name.slice(5)}?`], args);
  throw noMethodError(vm, self, name);
}

const builtIn: Methods = {
  eq: equality('eq', '=='),
  eql: equality('eql', 'eql?'),
  equal: equality('equal', 'equal?'),
  be: [
    0,
    1,
    (vm, _self, args) =>
      args.length > 0 ? new Equality(vm, 'equal', 'equal?', args[0]) : new Be(vm, () => 'be', truthy),
  ],
  be_truthy: checking(0, 0, 'be truthy', (_vm, actual) => truthy(actual)),
  be_falsey: checking(0, 0, 'be falsey', (_vm, actual) => !truthy(actual)),
  be_nil: checking(0, 0, 'be nil', (_vm, actual) => actual === null),
  'be_a be_an be_a_kind_of be_kind_of': checking(1, 1, 'be a kind of', (vm, actual, [module]) =>
    asks(vm, actual, 'kind_of?', module),
  ),
  'be_an_instance_of be_instance_of instance_of': checking(1, 1, 'be an instance of', (vm, actual, [klass]) =>
    asks(vm, actual, 'instance_of?', klass),
  ),
  match: checking(1, 1, 'match', (vm, actual, [expected]) => {
    if (valuesMatch(vm, expected, actual)) return true;
    const isText = expected instanceof RString || expected instanceof RRegexp;
    return isText && vm.respondsTo(actual, 'match') && asks(vm, actual, 'match', expected);
  }),
  include: [1, MANY, (vm, _self, expected) => inclusion(vm, expected)],
  contain_exactly: [0, MANY, (vm, _self, expected) => sameMembers(vm, expected)],
  match_array: [1, 1, (vm, _self, [expected]) => sameMembers(vm, splat(vm, expected))],
  start_with: edge('start'),
  end_with: edge('end'),
  respond_to: [
    1,
    MANY,
    (vm, _self, names) => {
      const each = (wanted: boolean) => (actual: RValue) =>
        names.every((name) => vm.respondsTo(actual, asName(vm, name)) === wanted);
      return new Check(
        vm,
        () => `respond to ${names.map((name) => `#${toS(vm, name)}`).join(', ')}`,
        each(true),
        each(false),
      );
    },
  ],
  satisfy: checking(0, 1, 'satisfy block', (vm, actual, _args, block) => truthy(needBlock(vm, block).call([actual]))),
  cover: checking(1, 1, 'cover', (vm, actual, [value]) => asks(vm, actual, 'cover?', value)),
  all: [
    1,
    1,
    (vm, _self, [given]) => {
      const matcher = asMatcher(vm, given);
      const holds = (actual: RValue): boolean =>
        vm.isA(actual, 'Enumerable') && splat(vm, actual).every((item) => matcher.copy().matches(item));
      return new Check(
        vm,
        () => `all ${matcher.description()}`,
        holds,
        () => {
          throw vm.error('NotImplementedError', '`expect().not_to all( matcher )` is not supported.');
        },
      );
    },
  ],
  have_attributes: [
    1,
    1,
    (vm, _self, [expected]) => {
      const pairs = splat(vm, expected).map((pair) => splat(vm, pair));
      const each = (wanted: boolean) => (actual: RValue) =>
        pairs.every(
          ([name, value]) =>
            vm.respondsTo(actual, asName(vm, name)) &&
            valuesMatch(vm, value, vm.send(actual, asName(vm, name))) === wanted,
        );
      return new Check(vm, () => `have attributes ${show(vm, expected)}`, each(true), each(false));
    },
  ],
  exist: [0, MANY, (vm, _self, args) => predicate(vm, 'exist', ['exist?', 'exists?'], args)],
  be_within: [1, 1, (vm, _self, [delta]) => new Interval(vm, undefined, delta)],
  be_between: [2, 2, (vm, _self, bounds) => new Interval(vm, bounds)],
  change: [
    0,
    2,
    (vm, _self, [receiver, name], block) =>
      new Change(vm, () => (block ? block.call([]) : vm.send(receiver, asName(vm, name)))),
  ],
  'raise_error raise_exception': [0, 2, (vm, _self, args, block) => new RaiseError(vm, args, block)],
  anything: checking(0, 0, 'anything', () => true),
  any_args: [0, 0, () => symbol('any args')],
  no_args: [0, 0, () => symbol('no args')],
  method_missing: [1, MANY, (vm, self, [name, ...args]) => missingMatcher(vm, self, asName(vm, name), args)],
};

const ALIASES = {
  eq: 'an_object_eq_to',
  be_truthy: 'a_truthy_value',
  be_falsey: 'be_falsy a_falsey_value',
  be_nil: 'a_nil_value',
  be_a: 'a_kind_of kind_of',
  be_instance_of: 'an_instance_of',
  match: 'match_regex a_string_matching matching an_object_matching',
  include: 'including a_string_including a_collection_including a_hash_including',
  contain_exactly: 'a_collection_containing_exactly',
  start_with: 'starting_with a_string_starting_with',
  end_with: 'ending_with a_string_ending_with',
  satisfy: 'satisfying',
  have_attributes: 'an_object_having_attributes',
};

export function aliasOf(original: string): NativeMethod {
  return [0, MANY, (vm, self, args, block) => asAlias(vm, vm.send(self, original, args, block))];
}

const aliases: Methods = Object.fromEntries(
  Object.entries(ALIASES).map(([original, names]) => [names, aliasOf(original)]),
);

const comparisons: Methods = Object.fromEntries(
  ['==', '<', '<=', '>', '>=', '===', '=~'].map((operator) => [
    operator,
    checking(1, 1, `be ${operator}`, (vm, actual, [expected]) => asks(vm, actual, operator, expected)),
  ]),
);

const composableMethods: Methods = {
  'values_match?': [2, 2, (vm, _self, [expected, actual]) => valuesMatch(vm, expected, actual)],
};

export const MATCHER_CLASSES: Definitions = {
  'RSpec::Matchers': {
    methods: [builtIn, aliases],
    statics: { 'is_a_matcher?': [1, 1, (_vm, _self, [value]) => isMatcher(value)] },
    lacks: {
      methods:
        'output throw_symbol yield_control yield_with_args yield_with_no_args yield_successive_args be_valid_type',
      constants: '*',
    },
  },
  'RSpec::Matchers::Composable': { methods: COMPOSING, privateMethods: composableMethods },
  [MATCHER]: {
    superclass: 'Object',
    includes: ['RSpec::Matchers::Composable'],
    methods: MATCHER_METHODS,
    allocate: null,
  },
  'RSpec::Matchers::BuiltIn::Be': { superclass: MATCHER, methods: comparisons },
};

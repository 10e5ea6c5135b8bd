// RSpec's built-in matchers.
import {
  asName,
  type Definitions,
  MANY,
  type Methods,
  type NativeMethod,
  needBlock,
  RArray,
  type RProc,
  RRegexp,
  RString,
  type RValue,
  splat,
  toS,
  truthy,
  type VM,
} from '../../ruby/index.js';
import { noMethodError } from '../../ruby/runtime/missing.js';
import { MATCHER_ALIASES } from './aliases.js';
import { Inclusion, sameMembers } from './collection-matchers.js';
import {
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
    const { vm, delta } = this;
    if (name === 'of' || name === 'percent_of') {
      const share = (): RValue => vm.send(vm.send(delta, '*', [vm.send(middle, 'abs')]), 'fdiv', [100]);
      this.bounds = ['-', '+'].map((sign) => vm.send(middle, sign, [name === 'of' ? delta : share()]));
    } else this.isExclusive = name === 'exclusive';
    return ['of', 'percent_of', 'inclusive', 'exclusive'].includes(name);
  }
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

class Responding extends Check {
  override refine(name: string): boolean {
    if (/^with(_|$)/.test(name)) throw this.vm.unsupported(`RSpec matcher \`respond_to.${name}\``);
    return false;
  }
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
  include: [1, MANY, (vm, _self, expected) => new Inclusion(vm, expected)],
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
      return new Responding(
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
  'raise_error raise_exception': [0, 2, (vm, _self, args, block) => new RaiseError(vm, args, block)],
  method_missing: [1, MANY, (vm, self, [name, ...args]) => missingMatcher(vm, self, asName(vm, name), args)],
};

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
    methods: [builtIn, MATCHER_ALIASES],
    statics: { 'is_a_matcher?': [1, 1, (_vm, _self, [value]) => isMatcher(value)] },
    lacks: {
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

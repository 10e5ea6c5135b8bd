// One thing that a spec has said about a method: which calls it covers, how many there must be, and what they do.
import { counted } from '../../../base/wording.js';
import { asInt, MANY, type RClass, RObject, type RProc, RSymbol, type RValue, type VM } from '../../../ruby/index.js';
import { ANY_ARGUMENTS, Arguments } from './arguments.js';
import { argumentFault, MOCK_ERROR } from './verifying.js';

export const RULE = 'RSpec::Mocks::MessageExpectation';

export type Role = 'allowed' | 'expected' | 'never';

export interface Call {
  readonly args: Arguments;
  readonly block: RProc | undefined;
}

export interface Count {
  readonly bound: 'exactly' | 'at_least' | 'at_most';
  readonly times: number;
}

/** `turn` counts the earlier calls. */
type Ending = (call: Call, turn: number) => RValue;

const TIMES: ReadonlyMap<string, number> = new Map([
  ['once', 1],
  ['twice', 2],
  ['thrice', 3],
]);

/** Undefined for a word that states no count. */
export function countFrom(vm: VM, word: string, [given = null]: readonly RValue[]): Count | undefined {
  const fixed = TIMES.get(word);
  if (fixed) return { bound: 'exactly', times: fixed };
  if (word !== 'exactly' && word !== 'at_least' && word !== 'at_most') return undefined;
  return { bound: word, times: (given instanceof RSymbol && TIMES.get(given.name)) || asInt(vm, given) };
}

export function isWithinCount({ bound, times }: Count, calls: number): boolean {
  return calls >= (bound === 'at_most' ? 0 : times) && calls <= (bound === 'at_least' ? MANY : times);
}

export function describeCount({ bound, times }: Count): string {
  return `${bound === 'exactly' ? '' : `${bound.replace('_', ' ')} `}${counted(times, 'time')}`;
}

const inTurn = <T>(items: readonly T[], turn: number): T => items[Math.min(turn, items.length - 1)];

export class Rule extends RObject {
  role: Role = 'allowed';
  wanted = ANY_ARGUMENTS;
  /** Set where the spec wrote a count. */
  stated: Count | undefined = undefined;
  isOrdered = false;
  calls = 0;
  /** The block of `and_wrap_original`, or true for `and_call_original`. */
  wrapper: RProc | true | undefined = undefined;
  /** A rule for any instance gives its block the receiver first. */
  receiver: RValue | undefined = undefined;
  /** Told of each refinement, once the rule is on a method. */
  onChange: (() => void) | undefined = undefined;
  /** A list of results asks for at least as many calls. */
  private results = 0;
  private yields: readonly Arguments[] = [];
  private body: RProc | undefined = undefined;
  private ending: Ending | undefined = undefined;

  constructor(
    private readonly vm: VM,
    readonly name: string,
  ) {
    super();
  }

  override defaultClass(vm: VM): RClass {
    return vm.classNamed(RULE);
  }

  /** Undefined where any number of calls will do. */
  get count(): Count | undefined {
    if (this.role === 'never') return { bound: 'exactly', times: 0 };
    const count: Count | undefined =
      this.role === 'expected' ? { bound: 'exactly', times: 1, ...this.stated } : this.stated;
    return count && { bound: count.bound, times: Math.max(count.times, this.results) };
  }

  get forbids(): boolean {
    return this.count?.times === 0;
  }

  get isUsedUp(): boolean {
    const { count } = this;
    return count !== undefined && count.bound !== 'at_least' && count.times > 0 && this.calls >= count.times;
  }

  get isMet(): boolean {
    return !this.count || isWithinCount(this.count, this.calls);
  }

  get hasAnswer(): boolean {
    return this.yields.length > 0 || !!(this.wrapper ?? this.body ?? this.ending);
  }

  accepts(args: Arguments): boolean {
    return this.wanted.accepts(this.vm, args);
  }

  answerWith(body: RProc | undefined): this {
    if (body && this.wrapper) throw this.alreadyWraps();
    this.body = body ?? this.body;
    return this;
  }

  /** Takes a call such as `.and_return(1)`. */
  refine(word: string, args: RValue[], block?: RProc): this {
    const { vm } = this;
    const count = countFrom(vm, word, args);
    if (count) this.state(count);
    else if (word === 'never') this.state({ bound: 'exactly', times: 0 });
    else if (word === 'with') this.wanted = new Arguments(this.some(word, args));
    else if (word === 'ordered') this.isOrdered = true;
    else if (word === 'and_call_original' || word === 'and_wrap_original') this.wrapper = block ?? true;
    else if (word.startsWith('and_')) this.addAction(word, args, block);
    else if (word !== 'times' && word !== 'time')
      throw vm.error('NoMethodError', `undefined method \`${word}' for a mock`);
    if (!word.startsWith('and_')) this.answerWith(block);
    this.onChange?.();
    return this;
  }

  /** Fails for what only an allowance or a positive expectation may say. */
  assertNegatable(): void {
    if (this.stated || this.results > 0)
      throw this.vm.error('RuntimeError', 'A count or a result is not supported with negative message expectations');
  }

  /** `original` gives the method that the mock hides. */
  answer(call: Call, turn: number, original: () => RValue): RValue {
    const { vm, wrapper, body, ending, receiver } = this;
    const args = call.args.spread();
    if (wrapper === true) return vm.send(original(), 'call', args, call.block);
    if (wrapper) return wrapper.call([original(), ...args], call.block);
    let result: RValue = null;
    for (const values of this.yields) result = this.yieldTo(call.block, values);
    if (body) result = body.call(receiver === undefined ? args : [receiver, ...args], call.block);
    return ending ? ending(call, turn) : result;
  }

  private state(count: Count): void {
    if (count.bound === 'at_least' && count.times === 0)
      throw this.vm.error('RuntimeError', 'at_least(0) has been removed, use allow(...).to receive(:message) instead');
    this.stated = count;
    this.results = 0;
  }

  private some(word: string, args: RValue[]): RValue[] {
    if (args.length === 0) throw this.vm.error('ArgumentError', `\`${word}\` must have at least one argument`);
    return args;
  }

  private addAction(word: string, args: RValue[], block: RProc | undefined): void {
    const { vm } = this;
    if (this.wrapper) throw this.alreadyWraps();
    if (word === 'and_return' || word === 'and_invoke') {
      if (block) throw vm.error('ArgumentError', `Implementation blocks aren't supported with \`${word}\``);
      const results = [...this.some(word, args)];
      this.results = results.length;
      this.ending = (call, turn) =>
        word === 'and_return'
          ? inTurn(results, turn)
          : vm.send(inTurn(results, turn), 'call', call.args.spread(), call.block);
    } else if (word === 'and_raise' || word === 'and_throw')
      this.ending = () => vm.send(vm.main, word.slice(4), [...args]);
    else if (word !== 'and_yield') throw vm.error('NoMethodError', `undefined method \`${word}' for a mock`);
    else if (block) throw vm.unsupported('RSpec mock option `and_yield` with a block');
    else this.yields = [...this.yields, new Arguments(args)];
  }

  private alreadyWraps(): RObject {
    const message = 'This method has already been configured to call the original implementation';
    return this.vm.error('StandardError', `${message}, and cannot be modified further.`);
  }

  private yieldTo(block: RProc | undefined, args: Arguments): RValue {
    const { vm } = this;
    const asked = `${this.name} was asked to yield ${args.describe(vm)}`;
    if (!block) throw vm.error(MOCK_ERROR, `${asked} but no block was passed`);
    // RSpec holds a block to its parameters as it would a lambda.
    const required = block.arity < 0 ? -block.arity - 1 : block.arity;
    const parameters = block.parameters.map(
      ([kind, name], at) => [kind === 'opt' && at < required ? 'req' : kind, name] as const,
    );
    if (argumentFault(parameters, args.values)) throw vm.error(MOCK_ERROR, `${asked} to a block with another arity`);
    return block.call(args.spread());
  }
}

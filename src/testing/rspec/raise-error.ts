import {
  inspect,
  type RException,
  RProc,
  RRegexp,
  RString,
  type RValue,
  toS,
  truthy,
  type VM,
} from '../../ruby/index.js';
import { explanations } from './expectations.js';
import { type Explanation, Matcher, show, valuesMatch } from './matcher.js';

export function messageOf(vm: VM, exception: RValue): RValue {
  return vm.send(exception, 'message');
}

/** The exception that the work raised. What pupc cannot do is no exception, and goes on to fail the example. */
export function rescued(vm: VM, work: () => unknown): RException | undefined {
  try {
    work();
    return undefined;
  } catch (thrown) {
    const exception = vm.rescuable(thrown);
    if (exception) return exception;
    throw thrown;
  }
}

export function explanationOf(exception: RException | undefined): Explanation {
  return (exception && explanations.get(exception)) ?? { error: exception?.original };
}

export class RaiseError extends Matcher {
  override expectsJump = true;
  /** A class, or a pattern for the message. */
  private readonly errorClass: RValue;
  private message: RValue;
  private raised: RException | undefined = undefined;

  constructor(
    vm: VM,
    [first, second = null]: RValue[],
    private readonly inspector: RProc | undefined,
  ) {
    super(vm);
    const isMessage = first instanceof RString;
    this.errorClass = isMessage || first == null ? vm.classNamed('Exception') : first;
    this.message = isMessage ? first : second;
  }

  override get takesBlocks(): boolean {
    return true;
  }

  description(): string {
    return `raise ${this.wanted()}`;
  }

  protected test(actual: RValue, block: RProc | undefined): boolean {
    const { vm, message } = this;
    if (!(actual instanceof RProc)) return false;
    const raised = rescued(vm, () => actual.call([]));
    this.raised = raised;
    if (!raised || ![raised, messageOf(vm, raised)].some((part) => valuesMatch(vm, this.errorClass, part)))
      return false;
    if (message !== null && !valuesMatch(vm, message, messageOf(vm, raised))) return false;
    (this.inspector ?? block)?.call([raised]);
    return true;
  }

  override doesNotMatch(actual: RValue): boolean {
    return !this.matches(actual) && actual instanceof RProc;
  }

  override failure(isNegated: boolean): string {
    const { vm, raised } = this;
    const got = raised && `, got #<${vm.className(raised)}: ${toS(vm, messageOf(vm, raised))}>`;
    const outcome = got ?? (this.actual instanceof RProc ? ' but nothing was raised' : ' but was not given a block');
    return `expected ${isNegated ? 'no ' : ''}${this.wanted()}${outcome}`;
  }

  override explain(): Explanation {
    return explanationOf(this.raised);
  }

  override refine(name: string, [message]: RValue[]): boolean {
    if (name !== 'with_message') return false;
    if (this.message !== null) throw this.vm.error('RuntimeError', 'The expected message can be given only once');
    this.message = message;
    return true;
  }

  private wanted(): string {
    const { vm, errorClass: klass, message } = this;
    if (!truthy(message)) return show(vm, klass);
    return `${show(vm, klass)} with ${message instanceof RRegexp ? 'message matching ' : ''}${inspect(vm, message)}`;
  }
}

// All that an example has said about one method of one object, and the choice of a rule for each call.
import { entryOf } from '../../../base/tables.js';
import { RMethod } from '../../../ruby/core/proc.js';
import {
  inspect,
  Method,
  type MethodBody,
  NativeProc,
  type Parameter,
  type RModule,
  RObject,
  type RProc,
  type RValue,
  symbol,
  type Visibility,
  type VM,
} from '../../../ruby/index.js';
import { Arguments } from './arguments.js';
import { type Call, describeCount, type Role, type Rule } from './rule.js';
import { type Space, spaceOf } from './space.js';
import { argumentFault, Double, MOCK_ERROR, verifiedMethod } from './verifying.js';

/** The method that each replacement hides. */
const hidden = new WeakMap<MethodBody, Method | undefined>();

/** Looks through mocks, such as those of a superclass. */
export function unmocked(method: Method | undefined): Method | undefined {
  return method && hidden.has(method.body) ? hidden.get(method.body) : method;
}

/** Until the space closes. The replacement has a span, so that no fast path takes it for the built-in method. */
export function replaceMethod(
  holder: RModule,
  name: string,
  answer: (self: RValue, args: RValue[], block: RProc | undefined) => RValue,
  visibility?: Visibility,
): void {
  const [own, before] = [holder.ownMethod(name), holder.findMethod(name)];
  const body: MethodBody = {
    arity: -1,
    parameters: [['rest']],
    span: holder.vm.span,
    invoke: (_vm, self, args, block) => answer(self, args, block),
  };
  hidden.set(body, unmocked(before));
  holder.setMethod(name, new Method(name, holder, body, visibility ?? before?.visibility ?? 'public'));
  spaceOf(holder.vm).undos.push(() => holder.setMethod(name, own ?? 'removed'));
}

export class MockedMethod {
  /** The latest first. */
  allowances: Rule[] = [];
  readonly expectations: Rule[] = [];
  private readonly original: Method | undefined;
  /** What each call must fit. */
  private readonly parameters: readonly Parameter[] | undefined;

  constructor(
    private readonly vm: VM,
    private readonly space: Space,
    readonly target: RValue,
    readonly name: string,
  ) {
    if (target instanceof RObject ? target.frozen : target !== null && typeof target !== 'boolean')
      throw vm.error('ArgumentError', `Cannot proxy frozen objects, such as ${inspect(vm, target)}`);
    const holder = vm.singletonClass(target);
    const real = verifiedMethod(vm, target, name, unmocked);
    this.original = unmocked(holder.findMethod(name));
    this.parameters = real?.parameters;
    const visibility = target instanceof Double ? (real?.visibility ?? 'public') : undefined;
    replaceMethod(holder, name, (_self, args, block) => this.receive({ args: new Arguments(args), block }), visibility);
  }

  add(rule: Rule, role: Role): Rule {
    if (role === 'never') rule.assertNegatable();
    rule.role = role;
    rule.onChange = () => this.admit(rule);
    this.admit(rule);
    if (role === 'allowed') this.allowances.unshift(rule);
    else {
      this.expectations.push(rule);
      this.space.checks.push(() => {
        if (!rule.isMet) throw this.miscounted(rule, rule.calls);
      });
    }
    return rule;
  }

  receive(call: Call): RValue {
    const { vm, target, name } = this;
    const fault = this.parameters && argumentFault(this.parameters, call.args.values);
    if (fault) throw vm.error('ArgumentError', fault);
    this.space.calls.push({ ...call, target, name });
    const fitting = this.expectations.filter((rule) => rule.accepts(call.args));
    const expectation = fitting.find(({ isUsedUp }) => !isUsedUp) ?? fitting.at(0);
    const allowance = this.allowances.find((rule) => rule.accepts(call.args));
    if (expectation && !(allowance && expectation.isUsedUp)) return this.apply(expectation, call, allowance);
    // A call beyond an expectation goes to an allowance, and still counts where the spec stated a number.
    if (expectation?.stated) expectation.calls++;
    if (allowance) return this.apply(allowance, call);
    if (this.expectations.some(({ forbids }) => forbids)) return null;
    const nearest = this.expectations.at(0) ?? this.allowances.at(0);
    if (!nearest) return vm.send(this.originalObject(), 'call', call.args.spread(), call.block);
    const lines = [`expected: ${nearest.wanted.describe(vm)}`, `     got: ${call.args.describe(vm)}`];
    throw vm.error(
      MOCK_ERROR,
      `${inspect(vm, target)} received :${name} with unexpected arguments\n  ${lines.join('\n  ')}`,
    );
  }

  private admit(rule: Rule): void {
    const { vm, parameters } = this;
    const { queue } = this.space;
    if (rule.wrapper && this.target instanceof Double)
      throw vm.error(MOCK_ERROR, `${inspect(vm, this.target)} is a pure test double, which has no original to call`);
    const fault = parameters && !rule.wanted.isOpen && argumentFault(parameters, rule.wanted.listed, true);
    if (fault) throw vm.error(MOCK_ERROR, fault);
    if (!rule.isOrdered || rule.role === 'allowed' || queue.includes(rule)) return;
    queue.push(...Array<Rule>(rule.stated?.bound === 'exactly' ? Math.max(1, rule.stated.times) : 1).fill(rule));
  }

  /** An expectation that says nothing of its answer gives that of the allowance. */
  private apply(rule: Rule, call: Call, allowance?: Rule): RValue {
    const { queue } = this.space;
    const turn = rule.calls++;
    if (rule.forbids || (rule.stated && rule.stated.bound !== 'at_least' && turn === rule.count?.times))
      throw this.miscounted(rule, turn + 1);
    if (queue[0] === rule) queue.shift();
    else if (queue.includes(rule))
      throw this.vm.error(MOCK_ERROR, `${inspect(this.vm, this.target)} received :${this.name} out of order`);
    if (rule.hasAnswer) return rule.answer(call, turn, () => this.originalObject());
    if (allowance) return this.apply(allowance, call);
    return this.target instanceof Double && this.target.isNull && rule.role !== 'allowed' ? this.target : null;
  }

  private originalObject(): RValue {
    const { vm, target, name, original } = this;
    if (original) return new RMethod(name, original, original.owner, target);
    return new NativeProc((args, block) => vm.send(target, 'method_missing', [symbol(name), ...args], block));
  }

  private miscounted(rule: Rule, calls: number): RObject {
    const { vm, target, name } = this;
    const lines = [
      `(${inspect(vm, target)}).${name}${rule.wanted.describe(vm)}`,
      `expected: ${describeCount(rule.count ?? { bound: 'at_least', times: 0 })}`,
      `received: ${describeCount({ bound: 'exactly', times: calls })}`,
    ];
    return vm.error(MOCK_ERROR, lines.join('\n    '));
  }
}

export function findMockedMethod(vm: VM, target: RValue, name: string): MockedMethod | undefined {
  return spaceOf(vm).methods.get(target)?.get(name);
}

export function mockedMethod(vm: VM, target: RValue, name: string): MockedMethod {
  const space = spaceOf(vm);
  if (target instanceof Double) target.assertAlive(vm);
  const methods = entryOf(space.methods, target, () => new Map<string, MockedMethod>());
  return entryOf(methods, name, () => new MockedMethod(vm, space, target, name));
}

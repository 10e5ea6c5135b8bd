// Lambdas, and functions written in Puppet.

import { watchMemory } from '../base/memory.js';
import { NameMap, type Shape, shapeOf } from '../base/name-map.js';
import { oncePer } from '../base/once-per.js';
import { serialOf } from '../base/serials.js';
import type { CallContext, PuppetFunction } from '../calls/context.js';
import { Jump } from '../calls/control.js';
import type { Block, Expression, FunctionDefinition, Parameter } from '../syntax/index.js';
import { assertInstance, Signature, signatureMismatch } from '../types/index.js';
import { Callable, type CallableParameter, type Type } from '../values/rich.js';
import type { Value } from '../values/value.js';
import { type Code, failure, via } from './code.js';
import { compileBlock, compileExpression } from './expressions/compile.js';
import { isConstant } from './expressions/type-names.js';
import { ParameterList } from './parameters.js';
import type { Run } from './run.js';
import { Frame, RESERVED_VARIABLES, type Scope } from './scope.js';
import { checkNotReserved } from './variables.js';

const ENTRIES_PER_CALL = 100;

const signatureOf = oncePer((parameters: readonly CallableParameter[]) => Signature.ofParameters(parameters));

/** Parameters and a body, apart from any scope. */
export class Routine {
  readonly parameters: ParameterList;
  private readonly returnType: Code | undefined;
  private readonly body: Code;
  private readonly needsCheck: boolean;
  private readonly reserved: Parameter | undefined;
  /** The variables of a call that has one argument for each parameter, where that is all there is to binding them. */
  private readonly shape: Shape | undefined;
  /** The last description whose order was found valid. */
  private checked: readonly CallableParameter[] | undefined = undefined;

  constructor(
    readonly name: string,
    declared: readonly Parameter[],
    returnType: Expression | undefined,
    body: Block,
  ) {
    this.parameters = new ParameterList(declared);
    this.returnType = returnType && compileExpression(returnType);
    this.body = compileBlock(body);
    this.needsCheck = declared.some(({ type, defaultValue }) => type || defaultValue);
    this.reserved = declared.find((one) => RESERVED_VARIABLES.has(one.name));
    const shape = shapeOf(this.parameters.names);
    const isPlain = shape.size === declared.length && !this.reserved && !declared.some((one) => one.capturesRest);
    this.shape = isPlain ? shape : undefined;
  }

  describe(scope: Scope): readonly CallableParameter[] {
    const described = this.parameters.describe(scope);
    if (described !== this.checked) this.checkOrder(described);
    return described;
  }

  private checkOrder(described: readonly CallableParameter[]): void {
    const firstOptional = described.findIndex(({ optional }) => optional);
    for (let i = firstOptional + 1; i > 0 && i < described.length; i++) {
      const { optional, capturesRest } = described[i];
      if (capturesRest ? Signature.ofParameters([described[i]]).min === 0 : optional) continue;
      const parameter = this.parameters.declared[i];
      throw failure(`Parameter $${parameter.name} is required but appears after optional parameters`, parameter);
    }
    this.checked = described;
  }

  resultType(scope: Scope): Type | undefined {
    return this.returnType?.(scope) as Type | undefined;
  }

  /** Runs in a new frame of the scope. Arguments beyond the parameters are dropped. `met` is a signature that they fit. */
  call(scope: Scope, args: Value[], met?: Signature): Value {
    const { frame, match } = scope;
    watchMemory(ENTRIES_PER_CALL);
    let result: Value;
    try {
      if (args.length === this.shape?.size) {
        const signature = this.needsCheck ? signatureOf(this.describe(scope)) : met;
        if (signature && signature !== met && !signature.accepts(args))
          throw signatureMismatch(this.name, [signature], args);
        scope.frame = new Frame(frame, new NameMap(this.shape, args.slice()));
      } else {
        scope.frame = new Frame(frame);
        this.bind(scope, args);
      }
      scope.run.observer?.entered(this.parameters.declared, scope);
      result = this.body(scope);
    } catch (thrown) {
      if (!(thrown instanceof Jump) || thrown.kind !== 'next') throw thrown;
      result = thrown.value;
    } finally {
      scope.frame = frame;
      scope.match = match;
    }
    return this.returnType ? this.checkResult(scope, result) : result;
  }

  private checkResult(scope: Scope, result: Value): Value {
    const type = this.resultType(scope);
    return type ? assertInstance(() => `value returned from ${this.name}`, type, result) : result;
  }

  private bind(scope: Scope, args: Value[]): void {
    const { declared, names } = this.parameters;
    const signature = this.needsCheck ? signatureOf(this.describe(scope)) : undefined;
    const { variables } = scope.frame;
    if (args.length < declared.length) this.parameters.reserve(scope);
    let bound = args.length > declared.length ? args.slice(0, declared.length) : args;
    for (let i = 0; i < declared.length; i++) {
      const name = names[i];
      const { capturesRest } = declared[i];
      if (i < args.length && !capturesRest) variables.set(name, args[i]);
      else {
        const value = capturesRest ? this.rest(scope, args, i) : this.fallback(scope, i);
        variables.set(name, value);
        bound = [...bound.slice(0, i), ...(capturesRest ? (value as Value[]) : [value])];
      }
    }
    if (this.reserved) checkNotReserved(this.reserved.name);
    if (signature && !signature.accepts(bound)) throw signatureMismatch(this.name, [signature], bound);
  }

  private fallback(scope: Scope, index: number): Value {
    const parameter = this.parameters.declared[index];
    if (parameter.defaultValue) return this.parameters.evaluateDefault(index, this.name, scope);
    throw failure(`Parameter $${parameter.name} is required but no value was given`, parameter);
  }

  /** A lone undef also takes the default. */
  private rest(scope: Scope, args: Value[], index: number): Value[] {
    const given = args.slice(index);
    if (!this.parameters.defaults[index] || given.length > 1 || (given[0] ?? null) !== null) return given;
    const value = this.fallback(scope, index);
    return Array.isArray(value) ? value : [value];
  }
}

export class Closure extends Callable {
  constructor(
    private readonly routine: Routine,
    private readonly scope: Scope,
  ) {
    super();
  }

  get parameters(): readonly CallableParameter[] {
    return this.routine.describe(this.scope);
  }

  get returnType(): Type | undefined {
    return this.routine.resultType(this.scope);
  }

  call(args: Value[]): Value {
    return this.routine.call(this.scope, args);
  }

  toString(): string {
    return '#<Proc>';
  }
}

const routineOf = oncePer(
  (node: FunctionDefinition) => new Routine(node.name, node.parameters, node.returnType, node.body),
);

/** Empty where a type holds a variable, which is read before the function has a frame and so goes unrecorded. */
const identityOf = oncePer((node: FunctionDefinition) =>
  [node.returnType, ...node.parameters.map(({ type }) => type)].every((type) => !type || isConstant(type))
    ? serialOf(node)
    : '',
);

/** A function written in Puppet. It runs in the top scope. */
export class LanguageFunction implements PuppetFunction {
  readonly name: string;
  readonly identity: string | undefined;
  private readonly routine: Routine;

  constructor(
    definition: FunctionDefinition,
    private readonly run: Run,
  ) {
    this.name = definition.name;
    this.identity = identityOf(definition) || undefined;
    this.routine = routineOf(definition);
  }

  get returnTypes(): readonly Type[] {
    const type = this.routine.resultType(this.run.top);
    return type ? [type] : [];
  }

  accepts(args: readonly Value[]): boolean {
    return signatureOf(this.routine.describe(this.run.top)).accepts(args);
  }

  call(context: CallContext, args: Value[], block: Callable | undefined): Value {
    const { routine, run } = this;
    const signature = signatureOf(routine.describe(run.top));
    if (!signature.accepts(args, block)) throw signatureMismatch(this.name, [signature], args, block);
    try {
      return run.top.afresh((top) => routine.call(top, args, signature));
    } catch (thrown) {
      if (!(thrown instanceof Jump) || thrown.kind !== 'return')
        throw via(thrown, `function ${this.name}`, context.span);
      // Puppet does not hold the value of `return` to the declared type.
      return thrown.value;
    }
  }
}

import type { Remembered } from '../base/file-store.js';
import { interned } from '../base/interning.js';
import { Trace } from '../base/trace.js';
import type { Resource } from '../resources/resource.js';
import type { Parameter } from '../syntax/index.js';
import type { StructMember } from '../types/index.js';
import { ANY } from '../types/index.js';
import { type CallableParameter, Type } from '../values/rich.js';
import type { Value } from '../values/value.js';
import { type Code, failure, generalTypeOf } from './code.js';
import { compileBlock, compileExpression, plainLiteralOf } from './expressions/compile.js';
import { isConstant } from './expressions/type-names.js';
import type { Scope } from './scope.js';

export class TypedParameter implements CallableParameter {
  /** A parameter mostly gets its default, or what it got last time. */
  private accepted: Value | undefined = undefined;

  constructor(
    readonly name: string,
    readonly type: Type | undefined,
    readonly optional: boolean,
    readonly capturesRest: boolean,
  ) {}

  accepts(value: Value): boolean {
    if (value === this.accepted || !this.type) return true;
    if (!this.type.isInstance(value)) return false;
    if (typeof value !== 'object' || value === null) this.accepted = value;
    return true;
  }
}

/** The declared parameters of a class, define, function, lambda or template. */
export class ParameterList {
  readonly names: readonly string[];
  readonly defaults: readonly (Code | undefined)[];
  /** The defaults that are written as a string, an integer, a boolean or undef. */
  readonly literals: readonly (Value | undefined)[];
  private readonly typeCodes: readonly (Code | undefined)[];
  private readonly typesAreConstant: boolean;
  private epoch = -1;
  private described: Remembered<readonly TypedParameter[]> | undefined = undefined;

  constructor(readonly declared: readonly Parameter[]) {
    this.names = declared.map(({ name }) => interned(name));
    this.literals = declared.map(({ defaultValue }) => defaultValue && plainLiteralOf(defaultValue));
    this.defaults = declared.map(({ defaultValue }) => defaultValue && compileBlock([defaultValue]));
    this.typeCodes = declared.map(({ type }) => type && compileExpression(type));
    this.typesAreConstant = declared.every(({ type }) => !type || isConstant(type));
  }

  /** The parameters with their types. The same array comes back for as long as the types stay the same. */
  describe(scope: Scope): readonly TypedParameter[] {
    const { types, host } = scope.run;
    const { described } = this;
    if (described && this.epoch === types.epoch && host.files.reuse(described.trace)) return described.value;
    const trace = new Trace();
    const value = host.files.track(trace, () => this.describeAnew(scope));
    if (this.typesAreConstant) {
      this.epoch = types.epoch;
      this.described = { value, trace };
    }
    return value;
  }

  private describeAnew(scope: Scope): readonly TypedParameter[] {
    return this.declared.map((parameter, i) => {
      const type = this.typeCodes[i]?.(scope);
      if (type !== undefined && !(type instanceof Type)) {
        throw failure(
          `Parameter '${parameter.name}' is given a type that is not a Puppet Type, got ${generalTypeOf(type)}`,
          parameter,
        );
      }
      return new TypedParameter(this.names[i], type, !!parameter.defaultValue, parameter.capturesRest);
    });
  }

  /** Makes the names known in the scope's frame, so that a default cannot see past a parameter that has no value. */
  reserve({ frame }: Scope): void {
    const { names } = this;
    for (let i = 0; i < names.length; i++) frame.variables.set(names[i], undefined);
  }

  evaluateDefault(index: number, callee: string | Resource, scope: Scope): Value {
    const literal = this.literals[index];
    if (literal !== undefined && !scope.run.onStep && !scope.run.identities.isRetry) return literal;
    const { frame, match } = scope;
    frame.pending = { callee, parameter: this.declared[index].name };
    try {
      return (this.defaults[index] as Code)(scope);
    } finally {
      frame.pending = undefined;
      scope.match = match;
    }
  }
}

export function membersOf(parameters: readonly CallableParameter[]): StructMember[] {
  return parameters.map(({ name, optional, type = ANY }) => ({ name, optional, type }));
}

import { PupcError } from '../../base/errors.js';
import { type Callable, DEFAULT, Type } from '../../values/rich.js';
import { Hash, Rich, type Value } from '../../values/value.js';
import { isAssignable } from '../algebra/assignable.js';
import { inferType } from '../algebra/inference.js';
import { matchesParameter } from '../algebra/parameter-match.js';
import { printExpanded } from '../algebra/printing.js';
import { builtinObject } from '../build/builtins.js';
import { QUALIFIED_NAME } from '../build/name-patterns.js';
import { internalType } from '../build/parse.js';
import { assertInstance } from '../mismatch/index.js';
import { DataType } from '../model/data-type.js';
import { unaliased } from '../model/known.js';
import { EMPTY_DEFINITION, type ObjectDefinition, readObjectDefinition } from './definition.js';
import { ObjectInstance } from './instance.js';
import { labelOfMember, type Member, specOf } from './members.js';

type Implementation = (receiver: ObjectInstance, name: string, args: Value[], block?: Callable) => Value | undefined;

export class ObjectType extends DataType {
  readonly kind = 'Object';
  /** For a type written in Ruby: answers for its own members, or leaves one to the default with undefined. */
  implementation: Implementation | undefined = undefined;
  private read: ObjectDefinition | undefined = undefined;

  constructor(
    readonly name: string | undefined,
    /** Gives the hash of `Object[{...}]`, when it is first needed. */
    private fields: (() => Value) | undefined,
  ) {
    super();
  }

  /** `Object[fields]` in an expression. */
  static of(fields: Value): ObjectType {
    if (fields === null || (fields instanceof Hash && fields.size === 0)) return builtinObject('Object');
    const name = fields instanceof Hash ? fields.get('name') : fields;
    if (!(fields instanceof Hash)) assertInstance('object name', internalType(QUALIFIED_NAME), fields);
    const type = new ObjectType(typeof name === 'string' ? name : undefined, () =>
      fields instanceof Hash ? fields : new Hash(),
    );
    type.resolve();
    return type;
  }

  get label(): string {
    return this.name ?? 'Object';
  }

  get isDefault(): boolean {
    return this.name === undefined && this.resolve() === EMPTY_DEFINITION;
  }

  get parent(): Type | undefined {
    return this.resolve().parent;
  }

  /** Its own attributes and functions. */
  get members(): ReadonlyMap<string, Member> {
    return this.resolve().members;
  }

  get annotations(): Hash | undefined {
    return this.resolve().annotations;
  }

  /** While its own definition is being read, a type has no parent and no members. */
  resolve(): ObjectDefinition {
    if (this.read) return this.read;
    this.read = EMPTY_DEFINITION;
    let definition: ObjectDefinition | undefined;
    try {
      definition = readObjectDefinition(this, this.fields?.() ?? null);
    } finally {
      this.read = definition;
    }
    this.fields = undefined;
    return definition;
  }

  /** From the first ancestor down to this type. */
  lineage(): ObjectType[] {
    const parent = this.parent && unaliased(this.parent);
    return parent?.kind === 'Object' ? [...parent.lineage(), this] : [this];
  }

  allMembers(): Map<string, Member> {
    return new Map(this.lineage().flatMap((type) => [...type.members]));
  }

  allTypeParameters(): Map<string, Member> {
    return new Map(this.lineage().flatMap((type) => [...type.resolve().typeParameters]));
  }

  /** The attributes that this type adds to the comparison of instances. */
  ownEquality(): readonly string[] {
    const compared = (member: Member): boolean => member.feature === 'attribute' && member.kind !== 'constant';
    return this.resolve().equality ?? [...this.members.values()].filter(compared).map(({ name }) => name);
  }

  isInstance(value: Value): boolean {
    if (value instanceof ObjectInstance) return isAssignable(this, value.exactType());
    if (!(value instanceof Rich)) return false;
    // Types are objects too, and so is the context that Hiera implements natively.
    if (value.typeName === LOOKUP_CONTEXT) return this.name === LOOKUP_CONTEXT || this.isDefault;
    return value instanceof Type && this.isDefault;
  }

  /** The hash that would define this type, in its shortest form. */
  initHash(includeName = true): Hash {
    const { parent, typeParameters, members, equality, checks, annotations } = this.resolve();
    const section = (group: readonly Member[], spec: (member: Member) => Value = specOf): Hash | undefined =>
      group.length === 0 ? undefined : new Hash(group.map((member) => [member.name, spec(member)]));
    const all = [...members.values()];
    const constants = all.filter(
      ({ kind, type, value }) => kind === 'constant' && type.equals(inferType(value ?? null, 'generalized')),
    );
    return Hash.of({
      annotations,
      name: includeName ? this.name : undefined,
      parent,
      type_parameters: section([...typeParameters.values()]),
      attributes: section(all.filter((member) => member.feature === 'attribute' && !constants.includes(member))),
      constants: section(constants, ({ value }) => value ?? null),
      functions: section(all.filter((member) => member.feature === 'function')),
      equality: equality && [...equality],
      checks,
    });
  }

  override toString(): string {
    return printExpanded(this);
  }
}

const LOOKUP_CONTEXT = 'Puppet::LookupContext';

/** An object type with its type parameters given, such as `Error['kind']`. */
export class ObjectExtension extends DataType {
  readonly kind = 'ObjectExtension';
  readonly parameters = new Hash();

  /** `args` go by position, or by name in one hash. `default` leaves a parameter open. */
  constructor(
    readonly base: ObjectType,
    args: readonly Value[],
  ) {
    super();
    const declared = base.allTypeParameters();
    const inOrder = [...declared.values()];
    if (inOrder.length === 0) throw new PupcError(`The ${base.label}-Type cannot be parameterized using []`);
    const [first] = args;
    const byName = args.length === 1 && first instanceof Hash && !inOrder[0].type.isInstance(first);
    const given = byName
      ? first
      : inOrder.slice(0, args.length).map(({ name }, at): [Value, Value] => [name, args[at]]);
    for (const [name, value] of given) {
      const parameter = declared.get(`${name}`);
      if (!parameter) throw new PupcError(`'${name}' is not a known type parameter for ${base.label}-Type`);
      if (value !== DEFAULT) this.parameters.set(name, assertInstance(labelOfMember(parameter), parameter.type, value));
    }
    if (this.parameters.size === 0) {
      throw new PupcError(`The ${base.label}-Type cannot be parameterized using an empty parameter list`);
    }
  }

  /** What stands between the brackets: by position for up to two parameters, otherwise one hash. */
  initParameters(): Value[] {
    const names = [...this.base.allTypeParameters().keys()];
    if (names.length > 2) return [this.parameters];
    const values = names.map((name) => (this.parameters.has(name) ? (this.parameters.get(name) ?? null) : DEFAULT));
    return values.slice(0, values.findLastIndex((value) => value !== DEFAULT) + 1);
  }

  isInstance(value: Value): boolean {
    if (!(value instanceof ObjectInstance) || !this.base.isInstance(value)) return false;
    return [...this.parameters].every(([name, wanted]) => {
      const attribute = value.get(`${name}`);
      return attribute !== undefined && matchesParameter(attribute, wanted);
    });
  }
}

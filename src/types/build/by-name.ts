// Puppet's type parser: a name, and perhaps literal parameters, as in an alias or a function's signature.

import { argumentError, PupcError, unsupported } from '../../base/errors.js';
import { withoutRoot } from '../../syntax/names.js';
import { rubyClassName } from '../../values/printing.js';
import { capitalizeName } from '../../values/reference.js';
import { Type } from '../../values/rich.js';
import { Hash, type Value } from '../../values/value.js';
import { generalize } from '../algebra/generalize.js';
import type { TypeResolver } from '../context.js';
import { TypeReference } from '../model/alias.js';
import { ClassType, ResourceType } from '../model/catalog.js';
import { ArrayType, CollectionType, HashType, TupleType } from '../model/collections.js';
import { InitType } from '../model/init.js';
import { known } from '../model/known.js';
import { IterableType, IteratorType, TypeType } from '../model/reflective.js';
import { BooleanType, EnumType, IntegerType, RegexpType, StringType } from '../model/scalars.js';
import { DEFAULT_TYPE } from '../model/simple.js';
import { NotUndefType, OptionalType, SensitiveType, variantOf } from '../model/wrappers.js';
import { ObjectExtension, ObjectType } from '../objects/object-type.js';
import { TypeSet } from '../objects/type-set.js';
import { builtinType } from './builtins.js';
import * as make from './factories.js';
import { parseType } from './parse.js';

const INTERNAL_NAME = /^(Pcore::\w+|Puppet::(AST|Resource)::\w+|RubyMethod)$/;

/** A capitalised name: a built-in, else the resolver's answer with its definition read, else a TypeReference. */
export function typeFromReference(name: string, resolver: TypeResolver): Type {
  const bare = withoutRoot(name);
  const found = builtinType(bare) ?? resolver.resolveType(bare) ?? memberOfTypeSet(bare, resolver);
  if (found) return readDefinition(found);
  if (INTERNAL_NAME.test(bare))
    throw unsupported(`The type ${bare} describes Puppet's own internals, which pupc lacks`);
  return new TypeReference(name);
}

/** Puppet reads a definition when the type is first named, so that is where its errors show. */
export function readDefinition(subject: Type): Type {
  const type = known(subject);
  if (type.kind === 'TypeAlias' || type.kind === 'Object' || type.kind === 'TypeSet') type.resolve();
  return type;
}

function memberOfTypeSet(name: string, resolver: TypeResolver): Type | undefined {
  for (let end = name.lastIndexOf('::'); end > 0; end = name.lastIndexOf('::', end - 1)) {
    if (resolver.isUnnamed?.(name.slice(0, end))) return undefined;
    const outer = resolver.resolveType(name.slice(0, end));
    if (outer instanceof TypeSet) return outer.find(name.slice(end + 2));
  }
  return undefined;
}

export function notAType(text: string): PupcError {
  return new PupcError(`The expression <${text}> is not a valid type specification.`);
}

class Parameters {
  constructor(
    readonly name: string,
    readonly values: readonly Value[],
    /** The whole expression as written. */
    readonly text: () => string,
  ) {}

  count(min: number, max: number, wanted = describeCount(min, max), name = this.name): void {
    if (this.values.length >= min && this.values.length <= max) return;
    const problem = `${name} requires ${wanted}, ${this.values.length} provided`;
    throw new PupcError(`Invalid number of type parameters specified: ${problem}`);
  }

  only(wanted = '1'): Value {
    this.count(1, 1, wanted);
    return this.values[0];
  }

  type(value: Value): Type {
    if (value instanceof Type) return value;
    throw notAType(this.text());
  }

  keyOrType(value: Value): Type {
    return typeof value === 'string' ? make.keyOrType(value) : this.type(value);
  }

  size(start: number): IntegerType | undefined {
    const bounds = this.values.slice(start);
    if (bounds.length === 0) return undefined;
    if (bounds.length === 1 && bounds[0] instanceof IntegerType) return bounds[0];
    if (!bounds.every(make.isBound)) throw notAType(this.text());
    return make.integerRange(...bounds);
  }
}

function describeCount(min: number, max: number): string {
  if (max === Infinity) return `${min} or more`;
  return min === max ? `${min}` : `${min} to ${max}`;
}

export function typeWithParameters(name: string, values: Value[], resolver: TypeResolver, text: () => string): Type {
  const type = known(typeFromReference(name, resolver));
  const isNamed = type.kind === 'Resource' ? type.resourceType : type.kind === 'Object' && type.name;
  const given = new Parameters(isNamed ? name : type.kind, values, text);
  const [first, second] = values;
  switch (type.kind) {
    case 'Boolean':
      if (typeof given.only() !== 'boolean') throw new PupcError('Boolean parameter must be true or false');
      return new BooleanType(first === true);
    case 'Integer':
    case 'Float':
      given.count(1, 2, '1 or 2');
      if (values.length === 1 && typeof first === 'string') throw notAType(text());
      return type.kind === 'Integer' ? make.integerRange(first, second) : make.floatRange(first, second);
    case 'String':
      given.count(1, 2);
      return new StringType(given.size(0));
    case 'Enum':
      return enumFrom(given);
    case 'Pattern':
      given.count(1, Infinity);
      return make.patternOf(values);
    case 'Regexp':
      return new RegexpType(make.regexpOf(given.only()));
    case 'SemVer':
      given.count(1, Infinity);
      return make.versionsOf(values);
    case 'Timestamp':
    case 'Timespan':
      given.count(0, 2);
      return make.timeRange(type.kind, values);
    case 'URI':
      return make.uriOf(given.only());
    case 'Collection':
      given.count(1, 2);
      return new CollectionType(given.size(0));
    case 'Array':
      given.count(1, 3);
      // With a size alone, Puppet makes the elements Default rather than Any. So too for Hash.
      if (values.length === 2 && !(first instanceof Type)) return new ArrayType(DEFAULT_TYPE, given.size(0));
      return new ArrayType(given.type(first), given.size(1));
    case 'Hash':
      given.count(2, 4);
      if (values.length === 2 && !(first instanceof Type))
        return new HashType(DEFAULT_TYPE, DEFAULT_TYPE, given.size(0));
      return new HashType(given.type(first), given.type(second), given.size(2));
    case 'Tuple': {
      given.count(1, Infinity);
      if (make.isBound(values.at(-2)) && !make.isBound(values.at(-1))) throw notAType(text());
      const [types, size] = make.splitSize(values);
      return new TupleType(types.map(make.asType), size);
    }
    case 'Struct':
      given.count(1, 1);
      if (!(first instanceof Hash)) throw notAType(text());
      return make.structOf(first);
    case 'Variant':
      given.count(1, Infinity);
      return variantOf(values.map((value) => given.type(value)));
    case 'Optional':
      return new OptionalType(given.keyOrType(given.only()));
    case 'NotUndef':
      return new NotUndefType(given.keyOrType(given.only('0 to 1')));
    case 'Sensitive':
      return new SensitiveType(generalize(given.type(given.only('0 to 1'))));
    case 'Type':
      return new TypeType(given.type(given.only()));
    case 'Iterable':
      return new IterableType(given.type(given.only()));
    case 'Iterator':
      return new IteratorType(given.type(given.only()));
    case 'Init':
      return new InitType(given.type(first), values.slice(1));
    case 'Runtime':
      given.count(2, 2);
      return make.runtimeOf(first, second);
    case 'Callable':
      if (Array.isArray(first)) given.count(1, 2, '2 when first parameter is an array', 'callable');
      return make.callableOf(values);
    case 'Class':
      return new ClassType(`${given.only()}`.replace(/^::/, ''));
    case 'Resource':
      if (isNamed) return new ResourceType(type.resourceType, `${given.only()}`);
      given.count(1, 2, '1 or 2');
      return resourceFrom(first, second, resolver);
    case 'Object':
      return isNamed ? new ObjectExtension(type, values) : ObjectType.of(given.only());
    case 'TypeSet':
      return TypeSet.of(given.only());
    default:
      if (type.kind === 'TypeReference' && name !== type.kind) return new TypeReference(text());
      throw new PupcError(`Not a parameterized type <${name}>`);
  }
}

function enumFrom(given: Parameters): Type {
  const last = given.values.at(-1);
  const names = typeof last === 'boolean' ? given.values.slice(0, -1) : given.values;
  new Parameters('Enum', names, given.text).count(1, Infinity);
  if (names.every((name): name is string => typeof name === 'string')) return new EnumType(names, last === true);
  throw new PupcError('Enum parameters must be identifiers or strings');
}

function resourceFrom(type: Value, title: Value | undefined, resolver: TypeResolver): Type {
  if (type instanceof TypeReference) {
    // `Resource[Unknown['title']]` means `Resource['Unknown', 'title']`.
    const [, name, titles] = /^([^[]*)(?:\[(.*)\])?$/s.exec(type.text) ?? [];
    return titles ? parseType(`Resource['${name}', ${titles}]`, resolver) : resourceFrom(name, title, resolver);
  }
  const text = title === undefined || title === null ? undefined : `${title}`;
  if (type instanceof ResourceType) return new ResourceType(type.resourceType, text);
  if (typeof type !== 'string') throw argumentError(`The type name cannot be a ${rubyClassName(type)}`);
  const name = capitalizeName(type);
  if (!make.TYPE_NAME.test(name)) throw argumentError(`Illegal type name '${name}'`);
  return new ResourceType(name, text);
}

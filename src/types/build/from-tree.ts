import { PupcError } from '../../base/errors.js';
import { textOf } from '../../base/source.js';
import { type TypeAlias as AliasDefinition, type Expression, extentOf } from '../../syntax/index.js';
import { subtractIntegers } from '../../values/numbers.js';
import { Regexp } from '../../values/regexp.js';
import { DEFAULT, Type } from '../../values/rich.js';
import { Float, Hash, isInteger, type Value } from '../../values/value.js';
import { normalize } from '../algebra/normalize.js';
import type { TypeResolver } from '../context.js';
import { TypeAlias } from '../model/alias.js';
import { ObjectType } from '../objects/object-type.js';
import { TypeSet } from '../objects/type-set.js';
import { notAType, typeFromReference, typeWithParameters } from './by-name.js';

/** Puppet's type parser, which takes literals only and differs from the evaluator. */
export function typeFromTree(expression: Expression, resolver: TypeResolver): Type {
  const type = literalOf(expression, resolver);
  if (type instanceof Type) return type;
  throw notAType(sourceOf(expression));
}

/** Puppet quotes the right side of an alias from the alias's name on. */
function sourceOf(expression: Expression): string {
  return textOf({ ...expression, start: Math.min(expression.start, extentOf(expression).start) });
}

export function literalOf(node: Expression, resolver: TypeResolver): Value {
  const inner = (child: Expression): Value => literalOf(child, resolver);
  switch (node.kind) {
    case 'typeName':
      return typeFromReference(node.value, resolver);
    case 'access':
      if (node.target.kind !== 'typeName') break;
      return typeWithParameters(node.target.value, node.keys.map(inner), resolver, () => sourceOf(node));
    case 'string':
    case 'name':
    case 'integer':
    case 'boolean':
      return node.value;
    case 'float':
      return new Float(node.value);
    case 'undef':
      return null;
    case 'default':
      return DEFAULT;
    case 'regex':
      return Regexp.of(node.pattern);
    case 'heredoc':
      return inner(node.text);
    case 'array':
      return node.items.map(inner);
    case 'hash':
      return new Hash(node.entries.map(({ key, value }) => [inner(key), inner(value)]));
    case 'typeAlias':
      return defineType(node, resolver);
    case 'negate': {
      const operand = inner(node.operand);
      if (operand instanceof Float) return new Float(-operand.value);
      if (isInteger(operand)) return subtractIntegers(0, operand);
    }
  }
  throw notAType(sourceOf(node));
}

/** Reads the definition when the type is first referred to, and lets go of the resolver then. */
export function defineType({ name, type }: AliasDefinition, resolver: TypeResolver): Type {
  return namedType(name, type, resolver);
}

function namedType(name: string, node: Expression, resolver: TypeResolver): Type {
  const meta = node.kind === 'access' && node.target.kind === 'typeName' ? node.target.value : undefined;
  const body = node.kind === 'access' ? node.keys[0] : node;
  if (meta === 'TypeSet') return new TypeSet(name, (set) => typeSetFields(set, body, resolver), resolver);
  if (meta === 'Object' || node.kind === 'hash') return new ObjectType(name, () => literalOf(body, resolver));
  if (node.kind === 'resourceDefaults') return new ObjectType(name, () => objectFields(node, resolver));
  return new TypeAlias(name, () => normalize(typeFromTree(node, resolver)));
}

/** In a type set, `Parent { ... }` is short for an object type, and the parser takes it for resource defaults. */
function objectFields(node: Expression & { kind: 'resourceDefaults' }, resolver: TypeResolver): Hash {
  const fields = new Hash();
  if (node.type.value !== 'Object' && node.type.value !== 'TypeSet')
    fields.set('parent', literalOf(node.type, resolver));
  for (const operation of node.operations) {
    if (operation.kind !== 'attribute') throw notAType(sourceOf(node));
    if (fields.has(operation.name)) {
      const message = `The key '${operation.name}' is declared more than once`;
      if (!resolver.reportStrict) throw new PupcError(message, { span: node });
      resolver.reportStrict(message, node);
    }
    fields.set(operation.name, literalOf(operation.value, resolver));
  }
  return fields;
}

/** The names under `types` and `references` are new ones, and the types may refer to each other by them. */
function typeSetFields(set: TypeSet, body: Expression, resolver: TypeResolver): Value {
  if (body.kind !== 'hash') return literalOf(body, resolver);
  const within: TypeResolver = {
    resolveType: (name) => resolver.resolveType(name) ?? set.find(name),
    reportStrict: resolver.reportStrict?.bind(resolver),
  };
  const fields = new Hash();
  for (const { key, value } of body.entries) {
    const field = literalOf(key, resolver);
    if (value.kind !== 'hash' || (field !== 'types' && field !== 'references')) {
      fields.set(field, literalOf(value, resolver));
      continue;
    }
    const members = value.entries.map((entry): [Value, Value] => {
      const name = entry.key.kind === 'typeName' ? entry.key.value : literalOf(entry.key, resolver);
      if (field === 'references') return [name, literalOf(entry.value, resolver)];
      return [name, namedType(`${set.name}::${name}`, entry.value, within)];
    });
    fields.set(field, new Hash(members));
  }
  return fields;
}

// The types that code writes out, as for a parameter.
import { quietly } from '../../base/errors.js';
import { oncePer } from '../../base/once-per.js';
import type { Expression, FunctionDefinition, Parameter } from '../../syntax/index.js';
import { literalOf } from '../../types/build/from-tree.js';
import { ANY, hasTitle, parameterize, Signature, TypeReference, type TypeResolver } from '../../types/index.js';
import { Type } from '../../values/rich.js';
import { Hash, type Value } from '../../values/value.js';
import type { Summary } from '../summary/summary.js';
import type { Loader } from './loader.js';

/**
 * The value of an expression that is made of literals and type names alone. Undefined for any other, and where it
 * names a type that does not exist. Throws for a type that is malformed.
 */
export function constantOf(node: Expression, resolver: TypeResolver): Value | undefined {
  const all = (nodes: readonly Expression[]): Value[] | undefined => {
    const values = nodes.map((inner) => constantOf(inner, resolver));
    return values.includes(undefined) ? undefined : (values as Value[]);
  };
  switch (node.kind) {
    case 'string':
    case 'name':
    case 'integer':
    case 'float':
    case 'boolean':
    case 'undef':
    case 'default':
    case 'regex':
      return literalOf(node, resolver);
    case 'negate':
      return node.operand.kind === 'integer' || node.operand.kind === 'float' ? literalOf(node, resolver) : undefined;
    case 'typeName': {
      // A fault in the type's own definition is reported there.
      const type = quietly(() => literalOf(node, resolver));
      return type instanceof TypeReference ? undefined : type;
    }
    case 'array':
      return all(node.items);
    case 'hash': {
      const [keys, values] = [all(node.entries.map(({ key }) => key)), all(node.entries.map(({ value }) => value))];
      return keys && values && new Hash(keys.map((key, i) => [key, values[i]]));
    }
    case 'access': {
      const isPlain =
        node.target.kind === 'typeName' && node.target.value !== 'Object' && node.target.value !== 'TypeSet';
      const target = isPlain ? constantOf(node.target, resolver) : undefined;
      const keys = target instanceof Type && !hasTitle(target) && all(node.keys);
      return keys ? parameterize(target, keys, node.keys) : undefined;
    }
    default:
      return undefined;
  }
}

export class Annotations {
  private readonly types = new WeakMap<Expression, Type>();
  private readonly signatures = new WeakMap<FunctionDefinition, Signature>();
  readonly resolverFor: (summary: Summary) => TypeResolver;

  constructor(loader: Loader) {
    this.resolverFor = oncePer((summary: Summary) => loader.typesFor(summary));
  }

  /** `Any` where there is none, or where it cannot be worked out. */
  typeOf(node: Expression | undefined, summary: Summary): Type {
    if (!node) return ANY;
    let type = this.types.get(node);
    if (!type) {
      const value = quietly(() => constantOf(node, this.resolverFor(summary)));
      type = value instanceof Type ? value : ANY;
      this.types.set(node, type);
    }
    return type;
  }

  /** True for one that has been worked out. */
  isKnown(node: Expression): boolean {
    return (this.types.get(node) ?? ANY) !== ANY;
  }

  signatureOf(node: FunctionDefinition, summary: Summary): Signature {
    const describe = ({ name, type, defaultValue, capturesRest }: Parameter) => ({
      name,
      type: this.typeOf(type, summary),
      optional: defaultValue !== undefined,
      capturesRest,
    });
    const signature = this.signatures.get(node) ?? Signature.ofParameters(node.parameters.map(describe));
    this.signatures.set(node, signature);
    return signature;
  }
}

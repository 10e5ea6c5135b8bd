// One pass over a manifest or EPP template, in the order of evaluation. It finds a type for each expression.
import { quietly } from '../../base/errors.js';
import type * as Tree from '../../syntax/index.js';
import { forEachChild } from '../../syntax/index.js';
import {
  ANY,
  ARRAY,
  BOOLEAN,
  EMPTY_ARRAY,
  exactly,
  NON_EMPTY_STRING,
  STRING,
  StringType,
  TupleType,
  UNDEF,
} from '../../types/index.js';
import type { Type } from '../../values/rich.js';
import { constantOf } from '../project/annotations.js';
import type { Summary } from '../summary/summary.js';
import { type Elsewhere, FileAnalysis, type Joins } from './analysis.js';
import { inferBody, inferTemplate } from './bodies.js';
import { inferChoice, inferConditional, inferLogic } from './branches.js';
import { inferCall } from './calls.js';
import { FALSE, TRUE } from './narrowing.js';
import { accessType, arithmeticType } from './operators.js';
import { casesOf, hashOf, isList, textOfType, typeOfValue } from './values.js';
import { Variables } from './variables.js';

export function analyse(summary: Summary, joins: Joins, elsewhere: Elsewhere): FileAnalysis {
  const analysis = new FileAnalysis(summary);
  const { tree } = summary;
  if (!tree) return analysis;
  const walker = new Inference(analysis, joins, elsewhere, tree);
  walker.frame.isOpen = summary.failure !== undefined;
  if (tree.kind === 'epp') inferTemplate(walker, tree);
  else {
    // The top of a file runs before any class that it defines.
    walker.block(tree.body);
    for (const node of tree.definitions) {
      if (node.kind !== 'typeAlias' && node.kind !== 'typeMapping' && node.kind !== 'typeDefinition')
        inferBody(walker, node);
    }
  }
  return analysis;
}

/** A longer string is not worth knowing to the letter, and doubling one again and again would never end. */
const LONGEST_KNOWN_TEXT = 4096;

export class Inference extends Variables {
  /** True once `next` or `break` has been met in the lambda in hand. */
  leavesLambda = false;

  readonly infer = (node: Tree.Expression): Type => {
    const type = this.typeOfNode(node);
    if (type !== ANY) this.analysis.types.set(node, type);
    return type;
  };

  typeOf(node: Tree.Node): Type {
    return this.analysis.typeOf(node);
  }

  block(body: Tree.Block): Type {
    let type: Type = UNDEF;
    for (const node of body) type = this.infer(node);
    return type;
  }

  private typeOfNode(node: Tree.Expression): Type {
    switch (node.kind) {
      case 'string':
      case 'name':
        return new StringType(node.value);
      case 'integer':
        return exactly(node.value);
      case 'boolean':
        return node.value ? TRUE : FALSE;
      case 'undef':
        return UNDEF;
      case 'float':
      case 'default':
      case 'regex':
      case 'typeName':
        return this.constant(node) ?? ANY;
      case 'variable':
        return this.read(node);
      case 'interpolation':
        return this.interpolation(node);
      case 'heredoc':
        return this.infer(node.text);
      case 'array': {
        const items = node.items.map(this.infer);
        return node.items.some(({ kind }) => kind === 'splat')
          ? ARRAY
          : items.length > 0
            ? new TupleType(items)
            : EMPTY_ARRAY;
      }
      case 'hash':
        return hashOf(node.entries.map(({ key, value }) => [this.infer(key), this.infer(value)]));
      case 'parenthesized':
        return this.infer(node.operand);
      case 'negate':
        return this.constant(node) ?? arithmeticType('-', exactly(0), this.infer(node.operand));
      case 'arithmetic':
        return arithmeticType(node.operator, this.infer(node.left), this.infer(node.right));
      case 'and':
      case 'or':
        inferLogic(this, node);
        return BOOLEAN;
      case 'not':
      case 'comparison':
      case 'match':
      case 'in':
        forEachChild(node, this.visit);
        return BOOLEAN;
      case 'assignment':
        return this.assignment(node);
      case 'access':
        return this.access(node);
      case 'call':
      case 'methodCall':
        return inferCall(this, node);
      case 'if':
      case 'unless':
        return inferConditional(this, node);
      case 'case':
      case 'selector':
        return inferChoice(this, node);
      case 'classDefinition':
      case 'defineDefinition':
      case 'nodeDefinition':
      case 'functionDefinition':
      case 'typeAlias':
      case 'typeMapping':
      case 'typeDefinition':
        return ANY;
      default:
        forEachChild(node, this.visit);
        return ANY;
    }
  }

  private readonly visit = (node: Tree.Node): void => {
    if (node.kind === 'resourceBody' || node.kind === 'attribute' || node.kind === 'attributeSplat')
      forEachChild(node, this.visit);
    else this.infer(node as Tree.Expression);
  };

  private constant(node: Tree.Expression): Type | undefined {
    const value = quietly(() => constantOf(node, this.joins.annotations.resolverFor(this.analysis.summary)));
    return value === undefined ? undefined : typeOfValue(value);
  }

  private access(node: Tree.Access): Type {
    const constant = node.target.kind === 'typeName' && this.constant(node);
    if (constant) return constant;
    const [target, keys] = [this.infer(node.target), node.keys.map(this.infer)];
    return node.keys.some(({ kind }) => kind === 'splat') ? ANY : accessType(target, keys);
  }

  private interpolation({ parts }: Tree.Interpolation): Type {
    const texts = parts.map((part) => textOfType(this.infer(part)));
    const whole = texts.includes(undefined) ? undefined : texts.join('');
    if (whole !== undefined && whole.length <= LONGEST_KNOWN_TEXT) return new StringType(whole);
    return texts.some(Boolean) ? NON_EMPTY_STRING : STRING;
  }

  private assignment({ left, right }: Tree.Assignment): Type {
    const type = this.infer(right);
    if (left.kind === 'variable') this.assign(left, type, this.analysis.examplesOf(right));
    else this.unpack(left, type);
    return type;
  }

  private unpack(target: Tree.Expression, type: Type): void {
    if (target.kind === 'variable') this.assign(target, type, []);
    else if (target.kind === 'array') {
      const isByPlace = casesOf(type).every(isList);
      for (const [i, item] of target.items.entries())
        this.unpack(item, isByPlace ? accessType(type, [exactly(i)]) : ANY);
    }
  }
}

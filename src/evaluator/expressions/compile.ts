import type { Block, Expression } from '../../syntax/index.js';
import { Regexp } from '../../values/regexp.js';
import { DEFAULT } from '../../values/rich.js';
import { Float, isTruthy, type Value } from '../../values/value.js';
import { type Code, failure, located } from '../code.js';
import { compileObserved, observed } from '../observer.js';
import { runBody } from '../reuse/statements.js';
import { compileAccess } from './access.js';
import { compileArithmetic, compileNegation } from './arithmetic.js';
import { compileRelationship } from './arrows.js';
import { compileAssignment, compileVariable } from './assignment.js';
import { compileCall, compileMethodCall } from './calls.js';
import { compileHash, compileList, compileSplat } from './collections.js';
import { compileCollector } from './collector.js';
import { compileComparison, compileIn, compileMatch } from './comparison.js';
import { compileCase, compileConditional, compileSelector } from './conditionals.js';
import { compileDefaults, compileOverride, compileResource } from './resources.js';
import { compileHeredoc, compileInterpolation, compileRender, compileString } from './text.js';
import { compileTypeName } from './type-names.js';

const UNDEF: Code = () => null;

function constant(value: Value): Code {
  return () => value;
}

export function compileExpression(node: Expression): Code {
  return observed(node, compileByKind(node));
}

function compileByKind(node: Expression): Code {
  switch (node.kind) {
    case 'string':
      return compileString(node);
    case 'integer':
    case 'boolean':
    case 'name':
      return constant(node.value);
    case 'float':
      return constant(new Float(node.value));
    case 'default':
      return constant(DEFAULT);
    case 'regex': {
      let regexp: Regexp | undefined;
      return located(node, () => (regexp ??= Regexp.of(node.pattern)));
    }
    case 'reserved':
      return () => {
        throw failure(`Use of reserved word: ${node.word}, must be quoted if intended to be a String value`, node);
      };
    case 'typeName':
      return compileTypeName(node);
    case 'variable':
      return compileVariable(node);
    case 'interpolation':
      return compileInterpolation(node);
    case 'heredoc':
      return compileHeredoc(node);
    case 'array':
      return compileList(node.items);
    case 'hash':
      return compileHash(node);
    case 'parenthesized':
      return compileExpression(node.operand);
    case 'not': {
      const operand = compileExpression(node.operand);
      return (scope) => !isTruthy(operand(scope));
    }
    case 'and':
    case 'or': {
      const left = compileExpression(node.left);
      const right = compileExpression(node.right);
      if (node.kind === 'and') return (scope) => isTruthy(left(scope)) && isTruthy(right(scope));
      return (scope) => isTruthy(left(scope)) || isTruthy(right(scope));
    }
    case 'negate':
      return compileNegation(node);
    case 'splat':
      return compileSplat(node);
    case 'arithmetic':
      return compileArithmetic(node);
    case 'comparison':
      return compileComparison(node);
    case 'match':
      return compileMatch(node);
    case 'in':
      return compileIn(node);
    case 'relationship':
      return compileRelationship(node);
    case 'assignment':
      return compileAssignment(node);
    case 'access':
      return compileAccess(node);
    case 'call':
      return compileCall(node);
    case 'methodCall':
      return compileMethodCall(node);
    case 'if':
    case 'unless':
      return compileConditional(node);
    case 'case':
      return compileCase(node);
    case 'selector':
      return compileSelector(node);
    case 'resource':
      return compileResource(node, true);
    case 'resourceDefaults':
      return compileDefaults(node);
    case 'resourceOverride':
      return compileOverride(node);
    case 'collector':
      return compileCollector(node);
    case 'renderText':
    case 'render':
      return compileRender(node);
    case 'undef':
    case 'classDefinition':
    case 'defineDefinition':
    case 'nodeDefinition':
    case 'functionDefinition':
    case 'typeAlias':
    case 'typeMapping':
    case 'typeDefinition':
      return UNDEF;
  }
}

/**
 * A block is compiled when it first runs, so a branch that is never taken costs nothing.
 * `choice` is the conditional whose branch it is.
 */
export function compileBlock(block: Block, choice?: Expression, branch?: number): Code {
  if (block.length === 0 && !choice) return UNDEF;
  let plain: Code[] | undefined;
  let traced: Code[] | undefined;
  return (scope) => {
    const { onStep, observer } = scope.run;
    if (onStep && choice) onStep(choice, branch);
    if (observer) {
      if (branch !== undefined) observer.chose(branch);
      traced ??= compileObserved(() => block.map(compileStatement));
    } else plain ??= block.map(compileStatement);
    const statements = (observer ? traced : plain) as Code[];
    let value: Value = null;
    for (let i = 0; i < statements.length; i++) {
      onStep?.(block[i]);
      value = statements[i](scope);
    }
    return value;
  };
}

/** As `compileBlock`, for a class or define, whose statements may be reused. */
export function compileBody(block: Block): Code<void> {
  const watched = compileBlock(block);
  let codes: Code[] | undefined;
  return (scope) => {
    if (scope.run.onStep || scope.run.observer) watched(scope);
    else {
      codes ??= block.map(compileStatement);
      runBody(block, codes, scope);
    }
  };
}

function compileStatement(node: Expression, index: number, block: Block): Code {
  const isValueUnused = node.kind === 'resource' && index < block.length - 1;
  return isValueUnused ? observed(node, compileResource(node, false)) : compileExpression(node);
}

export function withoutParentheses(node: Expression): Expression {
  return node.kind === 'parenthesized' ? withoutParentheses(node.operand) : node;
}

/** The value of a string, an integer, a boolean or undef that is written out. */
export function plainLiteralOf(node: Expression): Value | undefined {
  if (node.kind === 'undef') return null;
  if (node.kind === 'integer') return typeof node.value === 'number' ? node.value : undefined;
  return node.kind === 'string' || node.kind === 'name' || node.kind === 'boolean' ? node.value : undefined;
}

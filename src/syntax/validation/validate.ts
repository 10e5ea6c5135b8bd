// What the grammar lets through and Puppet refuses before it evaluates anything.
import { describeNode, labelOfNode } from '../labels.js';
import type * as N from '../tree.js';
import { forEachChild } from '../walk.js';
import {
  checkCaptureIsLast,
  checkDefinition,
  checkParameter,
  checkUnique,
  illegalExpression,
  refuseCapture,
  typeNameOf,
} from './definitions.js';
import { hasNoEffect, isDefinition, literalText } from './effects.js';
import { Findings } from './findings.js';

const VARIABLE_NAME = /^(?:(?:::)?(?:[a-z]\w*::)*[a-z_]\w*|0|[1-9]\d*)$/;
const QUERY_OPERANDS: ReadonlySet<string> = new Set(['variable', 'name', 'integer', 'float', 'string', 'boolean']);

export interface LiteralChecks {
  heredoc(node: N.Heredoc, text: N.StringLiteral): void;
  regex(node: N.RegexLiteral): void;
}

/** Throws the errors, and adds the warnings to the root's own list. */
export function validate(root: N.Program | N.EppTemplate, untitled: ReadonlySet<N.Node>, checks: LiteralChecks): void {
  const validator = new Validator(root, untitled, checks);
  validator.visit(root);
  validator.throwErrors();
}

class Validator extends Findings {
  private parent: N.Node;

  constructor(
    root: N.Program | N.EppTemplate,
    private readonly untitled: ReadonlySet<N.Node>,
    private readonly literals: LiteralChecks,
  ) {
    super(root.warnings as N.SyntaxWarning[]);
    this.parent = root;
  }

  readonly visit = (node: N.Node): void => {
    if (node.kind === 'string' || node.kind === 'name' || node.kind === 'typeName') return;
    this.check(node);
    const { parent } = this;
    this.parent = node;
    forEachChild(node, this.visit);
    this.parent = parent;
  };

  private check(node: N.Node): void {
    switch (node.kind) {
      case 'variable':
        if (!VARIABLE_NAME.test(node.name)) this.refuseVariable(node);
        break;
      case 'attribute':
        if (node.operator === '+>' && this.parent.kind !== 'collector' && this.parent.kind !== 'resourceOverride') {
          const rule = `This operator can not be used in ${describeNode(this.parent)}`;
          this.error(node, `Illegal +> operation on attribute ${node.name}. ${rule}`);
        }
        this.needValue(node.value);
        break;
      case 'attributeSplat':
        this.needValue(node.value);
        break;
      case 'interpolation':
        for (const part of node.parts) this.needValue(part);
        break;
      case 'array':
        for (const item of node.items) this.needValue(item);
        break;
      case 'hash':
        this.checkKeys(node);
        break;
      case 'hashEntry':
        this.needValue(node.key);
        this.needValue(node.value);
        break;
      case 'integer':
        if (node.value > 0x7fff_ffff_ffff_ffffn) {
          const range = `outside of Puppet Integer max range, got '+0x${node.value.toString(16)}'`;
          this.error(node, `A Literal Integer resulted in a value ${range}`);
        }
        break;
      case 'regex':
        this.literals.regex(node);
        break;
      case 'heredoc':
        if (node.syntax !== '' && node.text.kind === 'string') this.literals.heredoc(node, node.text);
        break;
      case 'reserved':
        this.error(node, `Use of reserved word: ${node.word}, must be quoted if intended to be a String value`);
        break;
      case 'parenthesized':
      case 'not':
      case 'negate':
      case 'splat':
        this.needValue(node.operand);
        break;
      case 'arithmetic':
      case 'comparison':
      case 'match':
      case 'in':
      case 'and':
      case 'or':
        this.needValue(node.left);
        this.needValue(node.right);
        break;
      case 'relationship':
        for (const side of [node.left, node.right]) if (side.kind !== 'collector') this.needValue(side);
        break;
      case 'assignment':
        this.checkAssignment(node);
        break;
      case 'call':
        this.checkCall(node);
        break;
      case 'methodCall':
        this.needValue(node.receiver);
        break;
      case 'parameter':
        checkParameter(this, node);
        break;
      case 'lambda':
        checkCaptureIsLast(this, node.parameters);
        this.checkBlock(node.body);
        break;
      case 'if':
      case 'unless':
        this.needValue(node.test);
        this.checkBlock(node.body);
        this.checkBlock(node.otherwise);
        break;
      case 'case':
        this.needValue(node.test);
        for (const extra of defaultsAmong(node.options.flatMap(({ values }) => values)).slice(1)) {
          this.refuseSecondDefault(extra, node);
        }
        break;
      case 'caseOption':
        for (const value of node.values) this.needValue(value);
        this.checkBlock(node.body);
        break;
      case 'selector': {
        this.needValue(node.test);
        const [, second] = defaultsAmong(node.options.map(({ match }) => match));
        if (second) this.refuseSecondDefault(second, node);
        break;
      }
      case 'selectorOption':
        this.needValue(node.match);
        break;
      case 'resource':
        if (node.form !== 'regular' && node.type.kind === 'name' && node.type.value === 'class') {
          this.error(node, 'Classes are not virtualizable');
        }
        break;
      case 'resourceBody':
        for (const extra of node.operations.filter(({ kind }) => kind === 'attributeSplat').slice(1)) {
          this.error(extra, 'Unfolding of attributes from Hash can only be used once per resource body');
        }
        break;
      case 'resourceDefaults':
      case 'resourceOverride':
        if (node.form !== 'regular') this.error(node, 'Resource Defaults are not virtualizable');
        break;
      case 'collector':
        if (node.type.kind !== 'typeName') this.error(node.type, illegalExpression(node.type, 'type name', node));
        if (node.query) this.checkQuery(node.query);
        break;
      case 'render':
        if (node.body.length === 1) this.needValue(node.body[0]);
        this.checkBlock(node.body);
        break;
      case 'epp':
        checkCaptureIsLast(this, node.parameters ?? []);
        refuseCapture(this, node.parameters ?? [], node);
        checkUnique(this, node.parameters ?? []);
        this.checkBlock(node.body);
        break;
      case 'program':
        this.checkBlock(node.body);
        break;
      default:
        if (isDefinition(node)) this.checkDefinition(node);
    }
  }

  private checkDefinition(node: N.Definition): void {
    checkDefinition(this, node, this.parent);
    if (!('body' in node)) return;
    const last = node.body.at(-1);
    const givesValue = node.kind === 'functionDefinition' || node.kind === 'typeDefinition';
    if (last && !givesValue && !this.untitled.has(last) && hasNoEffect(last, this.untitled)) {
      const rule = 'can not end with a value-producing expression without other effect';
      this.error(last, `This ${labelOfNode(last)} has no effect. ${describeNode(node, 'A')} ${rule}`);
    }
    this.checkBlock(node.body);
  }

  private checkBlock(block: N.Block): void {
    const [first, second] = block;
    if (block.length === 2 && first.kind === 'name' && second.kind === 'hash') {
      this.refuseUntitled(first);
      return;
    }
    for (let i = 0; i < block.length - 1; i++) {
      const statement = block[i];
      if (!hasNoEffect(statement, this.untitled)) continue;
      const label = this.untitled.has(statement) ? 'Block Expression' : labelOfNode(statement);
      const why = 'A value was produced and then forgotten (one or more preceding expressions may have the wrong form)';
      this.error(statement, `This ${label} has no effect. ${why}`, forgottenValueHint(statement, block[i + 1]));
      return;
    }
  }

  private needValue(node: N.Expression): void {
    if (node.kind === 'parenthesized' || node.kind === 'not' || node.kind === 'negate' || node.kind === 'splat') {
      this.needValue(node.operand);
    } else if (node.kind === 'collector' || isDefinition(node)) {
      this.error(node, `Invalid use of expression. ${describeNode(node, 'A')} does not produce a value`);
    }
  }

  private checkAssignment(node: N.Assignment): void {
    if (node.operator === '=') {
      this.checkAssignable(node.left);
      this.needValue(node.right);
      return;
    }
    const link = 'http://links.puppet.com/remove-plus-equals';
    const hint = `A variable is assigned once: give the result a new name, as in $b = $a ${node.operator[0]} [1].`;
    this.error(node, `The operator '${node.operator}' is no longer supported. See ${link}`, hint);
  }

  private checkAssignable(node: N.Expression): void {
    const start = 'Illegal attempt to assign';
    if (node.kind === 'array') for (const item of node.items) this.checkAssignable(item);
    else if (node.kind === 'access') this.error(node, `${start} via [index/key]. Not an assignable reference`);
    else if (node.kind !== 'variable') {
      const hint = node.kind === 'name' ? `Did you mean '$${node.value}'?` : undefined;
      this.error(node, `${start} to '${describeNode(node)}'. Not an assignable reference`, hint);
    } else if (node.name.includes('::')) {
      this.error(node, `${start} to '${node.name}'. Cannot assign to variables in other namespaces`);
    } else if (/^(?:0|[1-9]\d*)$/.test(node.name)) {
      const rule = 'Numeric variables are not assignable';
      this.error(node, `${start} to the numeric match result variable '$${node.name}'. ${rule}`);
    }
  }

  private checkCall(node: N.Call): void {
    const { callee } = node;
    if (callee.kind === 'name') {
      if (this.untitled.has(node)) this.refuseUntitled(callee);
    } else if (callee.kind === 'renderText') {
      const advice = "Probably missing '<%-' before parameters to remove leading whitespace";
      this.error(node, `Ambiguous EPP parameter expression. ${advice}`);
    } else if (!typeNameOf(callee)) this.error(callee, illegalExpression(callee, 'function name', node));
  }

  private checkKeys({ entries }: N.HashLiteral): void {
    if (entries.length < 2) return;
    const seen = new Set<string>();
    for (const entry of entries) {
      const text = literalText(entry.key);
      if (text === undefined) continue;
      if (seen.has(text)) {
        const shown = text.startsWith('"') ? JSON.parse(text) : text.replace(/^(?:nil$|:)/, '');
        this.warn(entry, `The key '${shown}' is declared more than once`, 'strict');
      }
      seen.add(text);
    }
  }

  private checkQuery(node: N.Expression): void {
    if (node.kind === 'and' || node.kind === 'or') {
      this.checkQuery(node.left);
      this.checkQuery(node.right);
    } else if (node.kind === 'parenthesized') this.checkQuery(node.operand);
    else if (node.kind === 'comparison' ? !/^[=!]=/.test(node.operator) : !QUERY_OPERANDS.has(node.kind)) {
      const hint = "A collector's query has only ==, !=, 'and' and 'or'.";
      this.error(node, `Illegal query expression. ${describeNode(node, 'A')} cannot be used in a query`, hint);
    }
  }

  private refuseUntitled(name: N.Name): void {
    const message = `This expression is invalid. Did you try declaring a '${name.value}' resource without a title?`;
    this.error(name, message, `Write ${name.value} { 'title': ... }, or capitalise the type to set defaults.`);
  }

  private refuseSecondDefault(node: N.Expression, owner: N.Node): void {
    this.error(node, `This ${labelOfNode(owner)} already has a 'default' entry - this is a duplicate`);
  }

  private refuseVariable(node: N.Variable): void {
    const [subject, rule] = /^\d/.test(node.name)
      ? ['numeric variable', 'must be a decimal value if it starts with a digit 0-9']
      : ['variable', 'does not conform to the naming rule /^((::)?[a-z]\\w*)*((::)?[a-z_]\\w*)$/'];
    this.error(node, `Illegal ${subject} name, The given name '${node.name}' ${rule}`);
  }
}

function defaultsAmong(values: N.Block): N.Expression[] {
  return values.filter(({ kind }) => kind === 'default');
}

function forgottenValueHint(statement: N.Expression, next: N.Expression): string | undefined {
  if (next.kind === 'array') return "To index a value, remove the space before '['.";
  return statement.kind === 'name' ? `To call it, write ${statement.value}(...).` : undefined;
}

import { PupcError } from '../../base/errors.js';
import { toResourceValue } from '../../calls/legacy.js';
import type { CollectorFilter } from '../../inventory/index.js';
import { CatalogCollector, type CollectorExpression, ExportedCollector } from '../../resources/collectors.js';
import type { Collector, Expression, TypeName } from '../../syntax/index.js';
import { rubyToS } from '../../values/printing.js';
import { deeplyUnboxed } from '../../values/strings.js';
import { type Code, failure, located } from '../code.js';
import { hintForType } from '../loading/hints.js';
import type { Run } from '../run.js';
import { compileParameters } from './attributes.js';
import { compileExpression, withoutParentheses } from './compile.js';

const MODEL_CLASSES: Partial<Record<Expression['kind'], string>> = {
  call: 'CallNamedFunctionExpression',
  methodCall: 'CallMethodExpression',
  array: 'LiteralList',
  hash: 'LiteralHash',
  regex: 'LiteralRegularExpression',
  default: 'LiteralDefault',
  typeName: 'QualifiedReference',
  arithmetic: 'ArithmeticExpression',
  negate: 'UnaryMinusExpression',
  not: 'NotExpression',
  selector: 'SelectorExpression',
  heredoc: 'HeredocExpression',
};

export function compileCollector(node: Collector): Code {
  const typeName = (node.type as TypeName).value.toLowerCase();
  const filterCode = node.query && compileFilter(node.query);
  const parameters = compileParameters(node.operations, (name) => failure(`Duplicate parameter '${name}'`, node));
  return located(node, (scope) => {
    const { run, origin } = scope;
    if (typeName === 'class') throw new PupcError('Classes cannot be collected');
    const implementation = run.resourceTypes.find(typeName);
    if (!implementation) {
      throw new PupcError(`Resource type ${typeName} doesn't exist`, { hint: hintForType(run, typeName) });
    }
    const override = node.operations.length > 0 ? { parameters: parameters(scope), origin, span: node } : undefined;
    const expression = { implementation, override, filter: filterCode?.(scope), declarer: scope, span: node };
    const collector = node.exported ? collectExported(expression, run) : new CatalogCollector(expression);
    run.draft.collectors.push(collector);
    return collector;
  });
}

function collectExported(expression: CollectorExpression, run: Run): ExportedCollector {
  const { queries } = run;
  const { implementation, filter, span } = expression;
  if (run.settings.storeconfigs) {
    return new ExportedCollector(expression, () => queries?.exportedResources(implementation.type, filter) ?? []);
  }
  run.warnAt(
    span,
    'You cannot collect exported resources without storeconfigs being set; the collection will be ignored',
  );
  return new ExportedCollector(expression, undefined);
}

const OPERANDS = /^(access|variable|boolean|string|interpolation|integer|float|undef|name)$/;

/** Puppet's validation lets any expression stand beside `==`, and its collector then knows only the simplest. */
function compileOperand(written: Expression): Code {
  const node = withoutParentheses(written);
  if (OPERANDS.test(node.kind)) return compileExpression(node);
  return () => {
    throw new PupcError(
      `Cannot transform object of class Puppet::Pops::Model::${MODEL_CLASSES[node.kind] ?? 'Expression'}`,
      {
        rubyClass: 'ArgumentError',
        hint: 'A query takes literals and variables. Assign the value to a variable first.',
      },
    );
  };
}

function compileFilter(written: Expression): Code<CollectorFilter> {
  const node = withoutParentheses(written);
  if (node.kind === 'and' || node.kind === 'or') {
    const left = compileFilter(node.left);
    const right = compileFilter(node.right);
    return (scope) => ({ operator: node.kind, left: left(scope), right: right(scope) });
  }
  if (node.kind !== 'comparison') throw failure('A query must compare an attribute with == or !=', node);
  const operator = node.operator === '==' ? '==' : '!=';
  const [attribute, value] = [node.left, node.right].map(compileOperand);
  const mayBeReference = withoutParentheses(node.right).kind === 'access';
  return (scope) => ({
    operator,
    attribute: rubyToS(attribute(scope)),
    value: deeplyUnboxed(mayBeReference ? toResourceValue(value(scope)) : value(scope)),
  });
}

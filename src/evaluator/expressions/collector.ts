import { PupcError } from '../../base/errors.js';
import { toResourceValue } from '../../calls/legacy.js';
import type { CollectorFilter } from '../../inventory/index.js';
import { CatalogCollector, type CollectorExpression, ExportedCollector } from '../../resources/collectors.js';
import type { Collector, Expression, TypeName } from '../../syntax/index.js';
import { rubyToS } from '../../values/printing.js';
import { type Code, failure, located } from '../code.js';
import { hintForType } from '../loading/hints.js';
import type { Run } from '../run.js';
import { compileParameters } from './attributes.js';
import { compileExpression, withoutParentheses } from './compile.js';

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

function compileFilter(written: Expression): Code<CollectorFilter> {
  const node = withoutParentheses(written);
  if (node.kind === 'and' || node.kind === 'or') {
    const left = compileFilter(node.left);
    const right = compileFilter(node.right);
    return (scope) => ({ operator: node.kind, left: left(scope), right: right(scope) });
  }
  if (node.kind !== 'comparison') throw failure('A query must compare an attribute with == or !=', node);
  const operator = node.operator === '==' ? '==' : '!=';
  const attribute = compileExpression(node.left);
  const value = compileExpression(node.right);
  const mayBeReference = withoutParentheses(node.right).kind === 'access';
  return (scope) => ({
    operator,
    attribute: rubyToS(attribute(scope)),
    value: mayBeReference ? toResourceValue(value(scope)) : value(scope),
  });
}

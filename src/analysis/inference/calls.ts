import { resultTypeOf } from '../../functions/results.js';
import type * as Tree from '../../syntax/index.js';
import { ANY, UNDEF } from '../../types/index.js';
import type { Type } from '../../values/rich.js';
import type { FoundFunction } from '../project/loader.js';
import { type AnyCall, argumentsOf, calledName, inlineEppOf } from '../summary/literals.js';
import { bindArguments, bindParameters } from './bodies.js';
import { exampleOfData } from './data.js';
import type { Inference } from './inference.js';
import { lambdaArguments, resultOf } from './results.js';
import { Frame, MOST_EXAMPLES } from './scope.js';
import { casesOf, NEVER, textOfType, union } from './values.js';

const LEAVING: ReadonlySet<string> = new Set(['fail', 'return', 'next', 'break']);

export function inferCall(walker: Inference, node: AnyCall): Type {
  const { analysis, joins } = walker;
  const name = calledName(node);
  const nodes = argumentsOf(node);
  const args = nodes.map(walker.infer);
  const hasMembers =
    node.kind === 'methodCall' && casesOf(args[0]).some(({ kind }) => kind === 'Object' || kind === 'Type');
  const found = hasMembers && name !== 'new' ? undefined : joins.loader.findFunction(name, analysis.summary);
  const isStandard = found?.native !== undefined && (!found.file || found.file.module?.name === 'stdlib');
  const isUnderstood = isStandard && !nodes.some(({ kind }) => kind === 'splat');
  const { lambda } = node;
  const block =
    lambda && inferLambda(walker, lambda, isUnderstood ? lambdaArguments(name, args, lambda.parameters.length) : []);
  if (name === 'inline_epp') inferInlineEpp(walker, node, nodes[1]);
  if (!found) return ANY;
  const { defined, native, file } = found;
  const signatures = defined ? [joins.annotations.signatureOf(defined.node, defined.summary)] : native?.signatures;
  analysis.targets.set(node, { found, signatures: defined?.summary.failure ? undefined : signatures });
  if (file && file.api !== 'puppet' && joins.corpus.summaryAt(file.path)?.setsVariables) walker.frame.isOpen = true;
  if (isUnderstood && name === 'lookup' && !lambda) noteData(walker, node, args);
  if (isStandard && LEAVING.has(name)) {
    walker.flow.hasEnded = true;
    if (name === 'next' || name === 'break') walker.leavesLambda = true;
    return NEVER;
  }
  return (
    (isUnderstood ? resultOf(name, args, block) : undefined) ??
    (isStandard ? resultTypeOf(name) : undefined) ??
    declaredResult(walker, found)
  );
}

function declaredResult({ joins, elsewhere }: Inference, { defined, native }: FoundFunction): Type {
  if (defined) {
    // Puppet does not hold the value of `return` to the declared type.
    const returns = defined.summary.mentions.some(({ kind, name }) => kind === 'function' && name === 'return');
    if (returns || defined.summary.failure) return ANY;
    const { returnType } = defined.node;
    const type =
      returnType || !defined.name.includes('::')
        ? joins.annotations.typeOf(returnType, defined.summary)
        : elsewhere.typeOf(defined.node);
    return type === NEVER ? ANY : type;
  }
  const { returnTypes = [], signatures } = native ?? {};
  return returnTypes.length > 0 && returnTypes.length === signatures?.length ? union(returnTypes) : ANY;
}

/** A lookup that neither merges nor checks its result can give each value that the data has for its key. */
function noteData(
  { joins: { supplies }, analysis }: Inference,
  node: AnyCall,
  [keyType, wanted = UNDEF, merge = UNDEF]: readonly Type[],
): void {
  const key = keyType && textOfType(keyType);
  const isPlain = wanted === UNDEF && (merge === UNDEF || textOfType(merge) === 'first');
  if (!key || !isPlain || supplies.optionsOf(key).length > 0) return;
  const values = supplies.valuesOf(key).filter(({ value, summary }) => value !== null && summary.file.holdsKeys);
  analysis.lookedUp.set(node, values.slice(0, MOST_EXAMPLES).map(exampleOfData));
}

function inferLambda(walker: Inference, node: Tree.Lambda, given: readonly Type[]): Type {
  const { leavesLambda } = walker;
  walker.leavesLambda = false;
  const type = walker.within(new Frame(node, walker.frame, undefined), () => {
    bindParameters(walker, node.parameters, given);
    if (node.returnType) walker.infer(node.returnType);
    return walker.block(node.body);
  });
  const result = walker.leavesLambda ? ANY : type;
  walker.leavesLambda = leavesLambda;
  return result;
}

/** An inline template sees the scope of its call. */
function inferInlineEpp(walker: Inference, call: AnyCall, given: Tree.Expression | undefined): void {
  const template = inlineEppOf(call);
  if (!template) return;
  walker.within(new Frame(template, walker.frame, undefined), () => {
    if (template.parameters) bindParameters(walker, template.parameters, []);
    else bindArguments(walker, given ? [walker.typeOf(given)] : [], true);
    walker.block(template.body);
  });
}

// Conditionals: each branch starts with what its test has shown, and what the branches set is joined after them.
import type * as Tree from '../../syntax/index.js';
import { ANY, UNDEF } from '../../types/index.js';
import type { Type } from '../../values/rich.js';
import { Hash } from '../../values/value.js';
import { argumentsOf, calledName, withoutParentheses } from '../summary/literals.js';
import type { Inference } from './inference.js';
import {
  type Split,
  splitByEquality,
  splitByMembership,
  splitByOption,
  splitByTruth,
  splitByType,
} from './narrowing.js';
import { Flow } from './scope.js';
import { ExactType, NEVER, union, valueOfType } from './values.js';

/** Notes in a stretch of code that a test, already gone through, came out so. */
function assume(walker: Inference, flow: Flow, written: Tree.Expression, outcome: boolean): void {
  const test = withoutParentheses(written);
  if (test.kind === 'not') assume(walker, flow, test.operand, !outcome);
  else if (test.kind === 'and' || test.kind === 'or') {
    if (outcome !== (test.kind === 'and')) return;
    assume(walker, flow, test.left, outcome);
    assume(walker, flow, test.right, outcome);
  } else {
    const [subject, split] = lessonOf(walker, test) ?? [];
    if (subject?.kind === 'variable' && split)
      walker.narrow(flow, subject, split(walker.typeOf(subject))[outcome ? 0 : 1]);
  }
}

type Lesson = readonly [subject: Tree.Expression | undefined, split: (type: Type) => Split];

function lessonOf(walker: Inference, test: Tree.Expression): Lesson | undefined {
  const turned = (isTurned: boolean, [holds, fails]: Split): Split => (isTurned ? [fails, holds] : [holds, fails]);
  switch (test.kind) {
    case 'variable':
      return [test, splitByTruth];
    case 'match': {
      const pattern = walker.typeOf(test.right);
      if (!(pattern instanceof ExactType) && test.right.kind !== 'regex') return undefined;
      return [test.left, (type) => turned(test.operator === '!~', splitByOption(type, pattern))];
    }
    case 'comparison': {
      const [subject, other] = test.left.kind === 'variable' ? [test.left, test.right] : [test.right, test.left];
      const value = test.operator === '==' || test.operator === '!=' ? valueOfType(walker.typeOf(other)) : undefined;
      return value === undefined
        ? undefined
        : [subject, (type) => turned(test.operator === '!=', splitByEquality(type, value))];
    }
    case 'in':
      return [test.left, (type) => splitByMembership(type, walker.typeOf(test.right))];
    case 'call':
    case 'methodCall': {
      const [subject, other] = argumentsOf(test);
      const name = calledName(test);
      if (name === 'empty') return [subject, (type) => [type, splitByType(type, UNDEF)[1]]];
      const wanted = name === 'is_a' && other ? walker.typeOf(other) : undefined;
      if (wanted instanceof ExactType) return [subject, (type) => splitByType(type, wanted.value)];
      // Such a function, like the old `is_array`, most likely tells the choices of a type apart.
      return /(^|::)is_/.test(name) ? [subject, () => [ANY, ANY]] : undefined;
    }
    default:
      return undefined;
  }
}

/** Goes through code in a branch of its own. */
function branch(walker: Inference, enter: (flow: Flow) => void, body: Tree.Block): [Flow, Type] {
  const outer = walker.flow;
  const flow = new Flow(outer);
  enter(flow);
  walker.flow = flow;
  const type = walker.block(body);
  walker.flow = outer;
  return [flow, flow.hasEnded ? NEVER : type];
}

function joinAll(walker: Inference, branches: readonly (readonly [Flow, Type])[]): Type {
  walker.flow.join(branches.map(([flow]) => flow));
  return union(branches.map(([, type]) => type));
}

export function inferConditional(walker: Inference, node: Tree.Conditional): Type {
  walker.infer(node.test);
  const side = (outcome: boolean, body: Tree.Block): [Flow, Type] =>
    branch(walker, (flow) => assume(walker, flow, node.test, outcome), body);
  const sides = [side(node.kind === 'if', node.body), side(node.kind !== 'if', node.otherwise)];
  sides[1][0].isRemainder = node.otherwise.length === 0 && node.source.text.startsWith('elsif', node.start);
  return joinAll(walker, sides);
}

export function inferLogic(walker: Inference, node: Tree.And | Tree.Or): void {
  walker.infer(node.left);
  const right = branch(walker, (flow) => assume(walker, flow, node.left, node.kind === 'and'), [node.right]);
  joinAll(walker, [right, [new Flow(walker.flow), NEVER]]);
}

export function inferChoice(walker: Inference, node: Tree.Case | Tree.Selector): Type {
  const test = withoutParentheses(node.test);
  const options =
    node.kind === 'case' ? node.options : node.options.map(({ match, value }) => ({ values: [match], body: [value] }));
  const isDefault = (value: Tree.Expression): boolean => withoutParentheses(value).kind === 'default';
  let rest = walker.infer(node.test);
  let isSure = true;
  // The default comes last wherever it is written.
  const taken = options.map(({ values }) =>
    values.map((value) => {
      const option = walker.infer(value);
      if (isDefault(value)) return NEVER;
      const [holds, fails] = splitByOption(rest, option);
      const pattern = valueOfType(option);
      isSure &&= pattern !== undefined && !Array.isArray(pattern) && !(pattern instanceof Hash);
      rest = fails;
      return holds;
    }),
  );
  const enter = (type: Type) => (flow: Flow) => walker.narrow(flow, test, type);
  const branches = options.map(({ values, body }, i) =>
    branch(walker, enter(union(values.some(isDefault) ? [...taken[i], rest] : taken[i])), body),
  );
  if (!options.some(({ values }) => values.some(isDefault))) {
    if (node.kind === 'selector' && isSure) walker.analysis.unmatched.set(node, rest);
    if (node.kind === 'case' && rest !== NEVER) branches.push(branch(walker, enter(rest), []));
  }
  for (const [i, [flow]] of branches.entries()) flow.isRemainder = !options[i] || options[i].values.some(isDefault);
  return joinAll(walker, branches);
}

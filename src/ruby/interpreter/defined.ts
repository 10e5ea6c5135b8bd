import * as N from '@ruby/prism/src/nodes.js';
import { RException, str } from '../object/objects.js';
import type { Frame } from '../runtime/frame.js';
import { type Rule, rule, type Scope } from './scope.js';
import { classVariable, constant, constantPath, globalVariable, instanceVariable, type Variable } from './variables.js';

/** Gives what `defined?` calls the expression, or false. */
type Probe = (frame: Frame) => string | false;

export const definedRules = (): Rule[] => [
  rule(N.DefinedNode, (node, scope) => {
    const probe = compileProbe(node.value, scope);
    return (frame) => {
      try {
        const answer = probe(frame);
        return answer ? str(answer).freeze() : null;
      } catch (thrown) {
        if (thrown instanceof RException || frame.vm.rescuable(thrown)) return null;
        throw thrown;
      }
    };
  }),
];

function compileProbe(node: N.Node, scope: Scope): Probe {
  const isSet =
    ({ peek }: Variable, answer: string): Probe =>
    (frame) =>
      peek(frame) !== undefined && answer;
  if (node instanceof N.ParenthesesNode) {
    const statements = node.body instanceof N.StatementsNode ? node.body.body : [];
    return statements.length === 1 ? compileProbe(statements[0], scope) : () => (node.body ? 'expression' : 'nil');
  }
  if (node instanceof N.InstanceVariableReadNode) return isSet(instanceVariable(node, scope), 'instance-variable');
  if (node instanceof N.GlobalVariableReadNode) return isSet(globalVariable(node), 'global-variable');
  if (node instanceof N.ClassVariableReadNode) return isSet(classVariable(node, scope), 'class variable');
  if (node instanceof N.ConstantReadNode) return isSet(constant(node, scope), 'constant');
  if (node instanceof N.ConstantPathNode) {
    const parent = compileEvery(node.parent ? [node.parent] : [], scope);
    const own = isSet(constantPath(node, scope), 'constant');
    return (frame) => parent(frame) && own(frame);
  }
  if (node instanceof N.NumberedReferenceReadNode || node instanceof N.BackReferenceReadNode) {
    const read = scope.compile(node);
    return (frame) => read(frame) !== null && 'global-variable';
  }
  if (node instanceof N.CallNode && !(node.block instanceof N.BlockNode)) return compileCallProbe(node, scope);
  if (node instanceof N.YieldNode) return (frame) => frame.block !== undefined && 'yield';
  if (node instanceof N.SuperNode || node instanceof N.ForwardingSuperNode) {
    return ({ vm, self, method }) =>
      !!method && !!vm.dispatchClass(self).findSuperMethod(method.name, method.owner) && 'super';
  }
  if (node instanceof N.ArrayNode) {
    const elements = compileEvery(node.elements, scope);
    return (frame) => elements(frame) && 'expression';
  }
  const answer = fixedAnswer(node);
  return () => answer;
}

function fixedAnswer(node: N.Node): string {
  if (node instanceof N.LocalVariableReadNode) return 'local-variable';
  if (node instanceof N.SelfNode) return 'self';
  if (node instanceof N.NilNode) return 'nil';
  if (node instanceof N.TrueNode) return 'true';
  if (node instanceof N.FalseNode) return 'false';
  const { type } = node.toJSON() as { type: string };
  return type.endsWith('WriteNode') && type !== 'MatchWriteNode' ? 'assignment' : 'expression';
}

function compileEvery(nodes: readonly N.Node[], scope: Scope): (frame: Frame) => boolean {
  const probes = nodes.map((node) => compileProbe(node, scope));
  return (frame) => probes.every((probe) => probe(frame));
}

function compileCallProbe(node: N.CallNode, scope: Scope): Probe {
  const parts = compileEvery(
    [...(node.receiver ? [node.receiver] : []), ...(node.arguments_?.arguments_ ?? [])],
    scope,
  );
  const receiver = node.receiver && scope.compile(node.receiver);
  const span = scope.span(node.location);
  return (frame) => {
    if (!parts(frame)) return false;
    const target = receiver ? receiver(frame) : frame.self;
    frame.at = span;
    const { vm } = frame;
    const method = vm.dispatchClass(target).findMethod(node.name);
    const seesHidden = !receiver || (method?.visibility === 'protected' && vm.isA(frame.self, method.owner));
    return vm.respondsTo(target, node.name, seesHidden) && 'method';
  };
}

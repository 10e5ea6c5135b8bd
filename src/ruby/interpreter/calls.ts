import * as N from '@ruby/prism/src/nodes.js';
import { interned } from '../../base/interning.js';
import { RHash } from '../object/hash.js';
import { RArray, RProc, type RValue, symbol } from '../object/objects.js';
import { type Frame, Unwind } from '../runtime/frame.js';
import { callMissing } from '../runtime/missing.js';
import { asBlock, needBlock } from '../runtime/protocols.js';
import {
  compileList,
  isSpread,
  joinParts,
  keywordsPart,
  type ListCode,
  type ListPart,
  onePart,
  splatPart,
} from './arguments.js';
import { CallSite, type CallStyle } from './call-site.js';
import { noteStatementCall } from './early-exit.js';
import { Operand } from './operand.js';
import { compileBinary, compileUnary } from './operators.js';
import { BlockProc, Routine } from './routine.js';
import { type Code, type Flow, OUT_OF_FRAME, type Rule, rule, Scope, UNDER_ENSURE } from './scope.js';

type Invoke = (frame: Frame, receiver: RValue, args: RValue[], block: RProc | undefined) => RValue;

export const callRules = (): Rule[] => [
  rule(N.CallNode, compileCall),
  rule(N.YieldNode, compileYield),
  rule(N.LambdaNode, (node, scope) => {
    const routine = blockRoutine(node, scope);
    return (frame) => Object.assign(new BlockProc(routine, frame), { isLambda: true });
  }),
  rule(N.SuperNode, (node, scope) => {
    const nodes = node.arguments_?.arguments_ ?? [];
    return compileSuper(node, scope, compileList(nodes, scope, true), nodes);
  }),
  rule(N.ForwardingSuperNode, (node, scope) => compileSuper(node, scope, ownArguments(scope), [])),
];

export function styleOf(receiver: N.Node | null): CallStyle {
  return !receiver || receiver instanceof N.SelfNode ? 'self' : 'public';
}

export function compileReceiver(receiver: N.Node | null, scope: Scope): Code {
  return receiver ? scope.compile(receiver) : (frame) => frame.self;
}

function compileCall(node: N.CallNode, scope: Scope, flow: Flow): Code {
  const style = node.isVariableCall() ? 'variable' : styleOf(node.receiver);
  const site = new CallSite(interned(node.name), scope.span(node.messageLoc ?? node.location), style);
  const nodes = node.arguments_?.arguments_ ?? [];
  const operand = new Operand(node.receiver, scope);
  const receiver = operand.code;
  const isSafe = node.isSafeNavigation();
  if (node.isAttributeWrite()) {
    const list = compileList(nodes, scope);
    return (frame) => {
      const target = receiver(frame);
      if (isSafe && target === null) return null;
      const args = list(frame);
      const value = args[args.length - 1];
      site.call(frame, target, args);
      return value;
    };
  }
  if (!node.block && !isSafe && !nodes.some(isSpread)) {
    if (flow & OUT_OF_FRAME && !(flow & UNDER_ENSURE) && scope.kind === 'method') noteStatementCall(site);
    if (nodes.length === 0) return compileUnary(site, operand, node.receiver);
    if (nodes.length === 1) return compileBinary(site, operand, nodes[0], scope);
    if (nodes.length === 2) {
      const [first, second] = nodes.map((one) => new Operand(one, scope));
      return (frame) => site.call(frame, operand.in(frame), [first.in(frame), second.in(frame)]);
    }
    const list = compileList(nodes, scope);
    return (frame) => site.call(frame, receiver(frame), list(frame));
  }
  const list = compileList(nodes, scope, true);
  const invoke = withBlock(node.block, nodes, scope, (frame, target, args, block) =>
    site.call(frame, target, args, block),
  );
  return (frame) => {
    const target = receiver(frame);
    return isSafe && target === null ? null : invoke(frame, target, list(frame), undefined);
  };
}

function blockRoutine(node: N.BlockNode | N.LambdaNode, outer: Scope): Routine {
  const scope = new Scope(outer.unit, 'block', outer.blockLabel(), node.locals, outer);
  return new Routine(scope, outer.span(node.openingLoc), node.parameters, node.body);
}

/** Wraps a call so that it gets the block written on it, and so that its keywords end with it. */
function withBlock(node: N.Node | null, args: readonly N.Node[], scope: Scope, plain: Invoke): Invoke {
  const invoke = args.some(isSpread) ? endingKeywords(plain) : plain;
  if (node instanceof N.BlockNode) {
    const routine = blockRoutine(node, scope);
    return (frame, receiver, values) => {
      const proc = new BlockProc(routine, frame);
      try {
        return invoke(frame, receiver, values, proc);
      } catch (thrown) {
        if (thrown instanceof Unwind && thrown.target === proc) return thrown.value;
        throw thrown;
      } finally {
        proc.isAttached = false;
      }
    };
  }
  if (!node && !args.some((arg) => arg instanceof N.ForwardingArgumentsNode)) return invoke;
  const expression = node instanceof N.BlockArgumentNode ? node.expression : null;
  const code = expression ? scope.compile(expression) : scope.read('&');
  const span = expression && scope.span(expression.location);
  return (frame, receiver, values) => {
    const value = code(frame);
    if (value instanceof RProc) return invoke(frame, receiver, values, value);
    if (span) frame.at = span;
    return invoke(frame, receiver, values, asBlock(frame.vm, value));
  };
}

/** A native method may keep the hash, which is then a hash like any other. */
function endingKeywords(invoke: Invoke): Invoke {
  return (frame, receiver, args, block) => {
    const last = args[args.length - 1];
    if (!(last instanceof RHash)) return invoke(frame, receiver, args, block);
    try {
      return invoke(frame, receiver, args, block);
    } finally {
      last.isKeywords = false;
    }
  };
}

function compileYield(node: N.YieldNode, scope: Scope): Code {
  const span = scope.span(node.keywordLoc);
  const nodes = node.arguments_?.arguments_ ?? [];
  if (nodes.length === 1 && !isSpread(nodes[0])) {
    const argument = scope.compile(nodes[0]);
    return (frame) => {
      const value = argument(frame);
      frame.at = span;
      return needBlock(frame.vm, frame.block).call1(value);
    };
  }
  const list = compileList(nodes, scope, true);
  const invoke = endingKeywords((frame, _receiver, args) => {
    frame.at = span;
    return needBlock(frame.vm, frame.block).call(args);
  });
  return (frame) => invoke(frame, null, list(frame), undefined);
}

function compileSuper(node: N.SuperNode | N.ForwardingSuperNode, scope: Scope, list: ListCode, args: N.Node[]): Code {
  const span = scope.span(node.location);
  const callSuper: Invoke = (frame, self, values, block) => {
    const { vm, method } = frame;
    frame.at = span;
    if (!method) throw vm.error('RuntimeError', 'super called outside of method');
    const next = vm.dispatchClass(self).findSuperMethod(method.name, method.owner);
    return next ? next.call(vm, self, values, block) : callMissing(vm, self, method.name, values, block, 'super');
  };
  const invoke = withBlock(node.block, args, scope, endingKeywords(callSuper));
  return (frame) => invoke(frame, frame.self, list(frame), frame.block);
}

/** The present values of the method's parameters, which a bare `super` passes on. */
function ownArguments(scope: Scope): ListCode {
  let depth = 0;
  let home = scope;
  for (; home.outer; home = home.outer) depth++;
  const read = (name: string): Code => scope.read(name, depth);
  const positional = (node: N.Node): ListPart =>
    onePart('name' in node ? read(node.name as string) : () => new RArray());
  const list = home.parameters;
  const parts: ListPart[] = [];
  if (list) {
    const forwards = list.keywordRest instanceof N.ForwardingParameterNode;
    parts.push(...[...list.requireds, ...list.optionals].map(positional));
    if (list.rest || forwards)
      parts.push(splatPart(read((list.rest as N.RestParameterNode | null)?.name ?? '*'), true));
    parts.push(...list.posts.map(positional));
    const named = (list.keywords as N.RequiredKeywordParameterNode[]).map(
      ({ name }) => [symbol(name), read(name)] as const,
    );
    const hasOthers = forwards || list.keywordRest instanceof N.KeywordRestParameterNode;
    const others = hasOthers ? read((list.keywordRest as N.KeywordRestParameterNode).name ?? '**') : undefined;
    const make = (frame: Frame): RHash => {
      const hash = others ? (others(frame) as RHash).copy() : new RHash();
      for (const [key, code] of named) hash.set(key, code(frame));
      return hash;
    };
    if (others || named.length > 0) parts.push(keywordsPart(make, true));
  }
  const values = joinParts(parts);
  return (frame) => {
    if (!frame.method || frame.method === frame.home.method) return values(frame);
    throw frame.vm.error(
      'RuntimeError',
      'implicit argument passing of super from method defined by define_method() is not supported. Specify all arguments explicitly.',
    );
  };
}

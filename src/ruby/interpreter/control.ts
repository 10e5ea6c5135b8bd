import * as N from '@ruby/prism/src/nodes.js';
import { NativeProc, RArray, type RValue, truthy } from '../object/objects.js';
import { type Frame, Unwind } from '../runtime/frame.js';
import { caseEqual, splat } from '../runtime/protocols.js';
import { compileList } from './arguments.js';
import { compileTarget } from './assignment.js';
import { CallSite } from './call-site.js';
import { BlockProc, BREAK, NEXT, REDO, RETURN } from './routine.js';
import { type Code, type Flow, nothing, OUT_OF_FRAME, OUT_OF_LOOP, type Rule, rule, type Scope } from './scope.js';

type JumpNode = N.ReturnNode | N.BreakNode | N.NextNode;

export const controlRules = (): Rule[] => [
  rule(N.StatementsNode, compileStatements),
  rule(N.ParenthesesNode, (node, scope, flow) => scope.compile(node.body, flow)),
  rule(N.ElseNode, (node, scope, flow) => scope.compile(node.statements, flow)),
  rule(N.PreExecutionNode, (node, scope) => scope.compile(node.statements)),
  rule(N.PostExecutionNode, () => nothing),
  rule(N.IfNode, (node, scope, flow) => compileBranch(scope, flow, node.predicate, node.statements, node.subsequent)),
  rule(N.UnlessNode, (node, scope, flow) =>
    compileBranch(scope, flow, node.predicate, node.elseClause, node.statements),
  ),
  rule(N.AndNode, (node, scope, flow) => {
    const [left, right] = [scope.compile(node.left), scope.compile(node.right, flow)];
    return (frame) => {
      const value = left(frame);
      return value === null || value === false ? value : right(frame);
    };
  }),
  rule(N.OrNode, (node, scope, flow) => {
    const [left, right] = [scope.compile(node.left), scope.compile(node.right, flow)];
    return (frame) => {
      const value = left(frame);
      return value === null || value === false ? right(frame) : value;
    };
  }),
  rule(N.CaseNode, compileCase),
  rule(N.WhileNode, (node, scope, flow) => compileLoop(node, scope, flow, true)),
  rule(N.UntilNode, (node, scope, flow) => compileLoop(node, scope, flow, false)),
  rule(N.ForNode, compileFor),
  rule(N.FlipFlopNode, compileFlipFlop),
  rule(N.ReturnNode, compileReturn),
  rule(N.NextNode, (node, scope, flow) => {
    if (scope.loop) return leaveLoop(node, scope, flow, NEXT);
    return leaveFrame(node, scope, flow);
  }),
  rule(N.BreakNode, (node, scope, flow) =>
    scope.loop ? leaveLoop(node, scope, flow, BREAK) : breakBlock(node, scope),
  ),
  rule(N.RedoNode, (_node, scope) => {
    scope.hasRedo ||= !scope.loop;
    const unwind = new Unwind(scope.loop ?? scope, null, REDO);
    return () => {
      throw unwind;
    };
  }),
];

function compileStatements(node: N.StatementsNode, scope: Scope, flow: Flow): Code {
  if (node.body.length <= 1) return scope.compile(node.body[0] ?? null, flow);
  const leading = node.body.slice(0, -1);
  // To store a local here saves a call.
  const slots = leading.map((statement) => assignedSlot(statement, scope));
  const codes = leading.map((statement, i) =>
    slots[i] < 0 ? scope.compile(statement, flow) : scope.compile((statement as N.LocalVariableWriteNode).value),
  );
  const last = scope.compile(node.body[leading.length], flow);
  return (frame) => {
    for (let i = 0; i < codes.length; i++) {
      const value = codes[i](frame);
      if (slots[i] >= 0) frame.locals[slots[i]] = value;
      else if (frame.jump !== 0) return value;
    }
    return last(frame);
  };
}

/** -1 unless the statement assigns a local of this frame. */
function assignedSlot(node: N.Node, scope: Scope): number {
  if (!(node instanceof N.LocalVariableWriteNode)) return -1;
  const [depth, slot] = scope.locate(node.name, node.depth);
  return depth === 0 ? slot : -1;
}

function compileBranch(
  scope: Scope,
  flow: Flow,
  condition: N.Node,
  then: N.Node | null,
  otherwise: N.Node | null,
): Code {
  const test = scope.compile(condition);
  const yes = then && scope.compile(then, flow);
  const no = otherwise && scope.compile(otherwise, flow);
  return (frame) => {
    const value = test(frame);
    if (value === null || value === false) return no === null ? null : no(frame);
    return yes === null ? null : yes(frame);
  };
}

function compileCase(node: N.CaseNode, scope: Scope, flow: Flow): Code {
  const subject = node.predicate && scope.compile(node.predicate);
  const options = (node.conditions as N.WhenNode[]).flatMap((when) => {
    const body = scope.compile(when.statements, flow);
    return when.conditions.map((condition) => {
      const isSplat = condition instanceof N.SplatNode;
      const pattern = scope.compile(isSplat ? condition.expression : condition);
      return { pattern, isSplat, body, span: scope.span(condition.location) };
    });
  });
  const otherwise = scope.compile(node.elseClause, flow);
  const matches = (frame: Frame, pattern: RValue, value: RValue): boolean =>
    subject ? caseEqual(frame.vm, pattern, value) : truthy(pattern);
  return (frame) => {
    const value = subject ? subject(frame) : null;
    for (let i = 0; i < options.length; i++) {
      const option = options[i];
      const pattern = option.pattern(frame);
      frame.at = option.span;
      const isMatch = option.isSplat
        ? splat(frame.vm, pattern).some((one) => matches(frame, one, value))
        : matches(frame, pattern, value);
      if (isMatch) return option.body(frame);
    }
    return otherwise(frame);
  };
}

function insideLoop<T>(scope: Scope, loop: object, compile: () => T): T {
  const outer = scope.loop;
  scope.loop = loop;
  const compiled = compile();
  scope.loop = outer;
  return compiled;
}

/** Runs a loop's body once, leaving a `break` or `return` in `Frame.jump`. */
function iteration(body: Code, loop: object): Code {
  return (frame) => {
    for (;;) {
      try {
        const value = body(frame);
        if (frame.jump === NEXT) frame.jump = 0;
        return value;
      } catch (thrown) {
        if (!(thrown instanceof Unwind) || thrown.target !== loop) throw thrown;
        if (thrown.kind === REDO) continue;
        frame.jump = thrown.kind === BREAK ? BREAK : 0;
        return thrown.value;
      }
    }
  };
}

function compileLoop(node: N.WhileNode | N.UntilNode, scope: Scope, flow: Flow, wanted: boolean): Code {
  const loop = {};
  const [test, body] = insideLoop(scope, loop, () => [
    iteration(scope.compile(node.predicate), loop),
    iteration(scope.compile(node.statements, flow | OUT_OF_LOOP), loop),
  ]);
  const runsFirst = node.isBeginModifier();
  return (frame) => {
    for (let skipsTest = runsFirst; ; skipsTest = false) {
      let value = skipsTest ? wanted : test(frame);
      if (frame.jump === 0) {
        if (truthy(value) !== wanted) return null;
        value = body(frame);
      }
      if (frame.jump === 0) continue;
      if (frame.jump === BREAK) frame.jump = 0;
      return value;
    }
  };
}

/** The body shares its frame with the code around it, but `each` drives it. */
function compileFor(node: N.ForNode, scope: Scope): Code {
  const loop = {};
  const collection = scope.compile(node.collection);
  const assign = compileTarget(node.index, scope);
  const body = iteration(
    insideLoop(scope, loop, () => scope.compile(node.statements, OUT_OF_LOOP)),
    loop,
  );
  const site = new CallSite('each', scope.span(node.forKeywordLoc));
  const takesMany = node.index instanceof N.MultiTargetNode;
  return (frame) => {
    const { vm } = frame;
    const block: NativeProc = new NativeProc((args) => {
      const caller = vm.frame;
      vm.frame = frame;
      try {
        assign(frame, takesMany && args.length > 1 ? new RArray(args) : (args[0] ?? null));
        const value = body(frame);
        if (frame.jump === 0) return value;
        frame.jump = 0;
        throw new Unwind(block, value);
      } finally {
        vm.frame = caller;
      }
    });
    try {
      return site.call(frame, collection(frame), [], block);
    } catch (thrown) {
      if (thrown instanceof Unwind && thrown.target === block) return thrown.value;
      throw thrown;
    }
  };
}

function compileFlipFlop(node: N.FlipFlopNode, scope: Scope): Code {
  const [starts, ends] = [scope.compile(node.left), scope.compile(node.right)];
  const active = new WeakSet<Frame>();
  return (frame) => {
    if (!active.has(frame.home)) {
      if (!truthy(starts(frame))) return false;
      active.add(frame.home);
      if (node.isExcludeEnd()) return true;
    }
    if (truthy(ends(frame))) active.delete(frame.home);
    return true;
  };
}

function compileResult(node: JumpNode, scope: Scope, flow: Flow = 0): Code {
  const nodes = node.arguments_?.arguments_ ?? [];
  if (nodes.length <= 1 && !(nodes[0] instanceof N.SplatNode))
    return scope.compile(nodes[0] ?? null, nodes[0] instanceof N.CallNode ? flow : 0);
  const list = compileList(nodes, scope);
  return (frame) => new RArray(list(frame));
}

function directJump(result: Code, kind: number): Code {
  if (result === nothing) {
    return (frame) => {
      frame.jump = kind;
      return null;
    };
  }
  return (frame) => {
    const value = result(frame);
    frame.jump = kind;
    return value;
  };
}

function leaveLoop(node: JumpNode, scope: Scope, flow: Flow, kind: number): Code {
  const result = compileResult(node, scope);
  if (flow & OUT_OF_LOOP) return directJump(result, kind);
  const { loop } = scope;
  return (frame) => {
    throw new Unwind(loop, result(frame), kind);
  };
}

function leaveFrame(node: JumpNode, scope: Scope, flow: Flow): Code {
  const result = compileResult(node, scope, flow);
  const span = scope.span(node.location);
  if (node instanceof N.NextNode && scope.kind !== 'block') {
    return (frame) => {
      frame.at = span;
      throw frame.vm.error('SyntaxError', 'Invalid next');
    };
  }
  if (flow & OUT_OF_FRAME) return directJump(result, RETURN);
  return (frame) => {
    throw new Unwind(frame, result(frame));
  };
}

function compileReturn(node: N.ReturnNode, scope: Scope, flow: Flow): Code {
  if (scope.kind === 'method' || scope.kind === 'file') return leaveFrame(node, scope, flow);
  const result = compileResult(node, scope);
  const span = scope.span(node.location);
  return (frame) => {
    const value = result(frame);
    // The block is a lambda, or the body of a method.
    if (flow & OUT_OF_FRAME && frame.takesReturn) {
      frame.jump = RETURN;
      return value;
    }
    let target: Frame | undefined = frame;
    while (target && !target.takesReturn) target = target.outer;
    if (target?.isLive) throw new Unwind(target, value);
    frame.at = span;
    throw frame.vm.error('LocalJumpError', 'unexpected return').with('exit_value', value);
  };
}

function breakBlock(node: N.BreakNode, scope: Scope): Code {
  const result = compileResult(node, scope);
  const span = scope.span(node.location);
  return (frame) => {
    const value = result(frame);
    const { proc } = frame;
    if (proc && frame.takesReturn) throw new Unwind(frame, value);
    if (proc instanceof BlockProc && proc.isAttached) throw new Unwind(proc, value);
    frame.at = span;
    throw proc
      ? frame.vm.error('LocalJumpError', 'break from proc-closure')
      : frame.vm.error('SyntaxError', 'Invalid break');
  };
}

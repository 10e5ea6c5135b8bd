import * as N from '@ruby/prism/src/nodes.js';
import { isRescuable } from '../../base/errors.js';
import { RModule } from '../object/module.js';
import { RException, type RValue } from '../object/objects.js';
import { type Frame, Unwind } from '../runtime/frame.js';
import { caseEqual } from '../runtime/protocols.js';
import { compileList, type ListCode } from './arguments.js';
import { compileTarget } from './assignment.js';
import { type Assign, type Code, type Flow, type Rule, rule, type Scope, UNDER_ENSURE } from './scope.js';

interface Handler {
  readonly classes: ListCode | undefined;
  readonly assign: Assign | undefined;
  readonly body: Code;
}

export const rescueRules = (): Rule[] => [
  rule(N.BeginNode, (node, scope, outerFlow) => {
    const flow = node.ensureClause ? outerFlow | UNDER_ENSURE : outerFlow;
    let code = scope.compile(node.statements, flow);
    if (node.rescueClause) {
      const retry = {};
      const handlers: Handler[] = [];
      for (let clause: N.RescueNode | null = node.rescueClause; clause; clause = clause.subsequent) {
        handlers.push({
          classes: clause.exceptions.length > 0 ? compileList(clause.exceptions, scope) : undefined,
          assign: clause.reference ? compileTarget(clause.reference, scope) : undefined,
          body: compileHandler(clause.statements, scope, flow, retry),
        });
      }
      code = rescuing(code, handlers, retry, node.elseClause ? scope.compile(node.elseClause, flow) : undefined);
    }
    return node.ensureClause ? ensuring(code, scope.compile(node.ensureClause.statements)) : code;
  }),
  rule(N.RescueModifierNode, (node, scope, flow) => {
    const retry = {};
    const body = compileHandler(node.rescueExpression, scope, flow, retry);
    return rescuing(scope.compile(node.expression, flow), [{ classes: undefined, assign: undefined, body }], retry);
  }),
  rule(N.RetryNode, (node, scope) => {
    if (!scope.retry) return scope.refuse(node, 'retry outside a rescue clause');
    const unwind = new Unwind(scope.retry, null);
    return () => {
      throw unwind;
    };
  }),
];

function compileHandler(node: N.Node | null, scope: Scope, flow: Flow, retry: object): Code {
  const outer = scope.retry;
  scope.retry = retry;
  const code = scope.compile(node, flow);
  scope.retry = outer;
  return code;
}

function handles(frame: Frame, { classes }: Handler, exception: RException): boolean {
  const { vm } = frame;
  if (!classes) return vm.isA(exception, 'StandardError');
  return classes(frame).some((klass) => {
    if (klass instanceof RModule) return caseEqual(vm, klass, exception);
    throw vm.error('TypeError', 'class or module required for rescue clause');
  });
}

function rescuing(body: Code, handlers: readonly Handler[], retry: object, otherwise?: Code): Code {
  return (frame) => {
    const { vm } = frame;
    for (;;) {
      let value: RValue;
      try {
        value = body(frame);
      } catch (thrown) {
        const exception = vm.rescuable(thrown);
        if (!exception) throw thrown;
        const outer = vm.handling;
        vm.handling = exception;
        try {
          const handler = handlers.find((one) => handles(frame, one, exception));
          if (!handler) throw thrown;
          handler.assign?.(frame, exception);
          return handler.body(frame);
        } catch (again) {
          if (again instanceof Unwind && again.target === retry) continue;
          throw again;
        } finally {
          vm.handling = outer;
        }
      }
      return otherwise && frame.jump === 0 ? otherwise(frame) : value;
    }
  };
}

function ensuring(body: Code, cleanup: Code): Code {
  return (frame) => {
    const { vm } = frame;
    let value: RValue;
    try {
      value = body(frame);
    } catch (thrown) {
      // An `ensure` could swallow the error with a `return`.
      if (thrown instanceof Error && !isRescuable(thrown)) throw thrown;
      const outer = vm.handling;
      vm.handling = thrown instanceof RException ? thrown : (vm.rescuable(thrown) ?? outer);
      try {
        cleanup(frame);
      } finally {
        vm.handling = outer;
      }
      throw thrown;
    }
    const { jump } = frame;
    frame.jump = 0;
    cleanup(frame);
    frame.jump = jump;
    return value;
  };
}

import { LookupContext } from '../../hiera/index.js';
import type { Call, Lambda, MethodCall } from '../../syntax/index.js';
import { callMember } from '../../types/index.js';
import type { Callable } from '../../values/rich.js';
import { Rich, type Value } from '../../values/value.js';
import { Closure, Routine } from '../closures.js';
import { type Code, failure, locate } from '../code.js';
import type { Scope } from '../scope.js';
import { CallSite } from '../views/call-site.js';
import { compileList } from './collections.js';

export function compileCall(node: Call): Code {
  const { callee } = node;
  if (callee.kind === 'renderText') {
    return () => {
      const message =
        "Ambiguous EPP parameter expression. Probably missing '<%-' before parameters to remove leading whitespace";
      throw failure(message, node);
    };
  }
  const name = callee.kind === 'name' ? callee.value : 'new';
  const args = compileList(callee.kind === 'name' ? node.args : [callee, ...node.args]);
  const lambda = compileLambda(node.lambda);
  return (scope) => invoke(node, name, args(scope), lambda?.(scope), scope);
}

export function compileMethodCall(node: MethodCall): Code {
  const args = compileList([node.receiver, ...node.args]);
  const lambda = compileLambda(node.lambda);
  return (scope) => invoke(node, node.name, args(scope), lambda?.(scope), scope);
}

function compileLambda(node: Lambda | undefined): Code<Callable> | undefined {
  if (!node) return undefined;
  const routine = new Routine('lambda', node.parameters, node.returnType, node.body);
  return (scope) => new Closure(routine, scope);
}

function invoke(
  node: Call | MethodCall,
  name: string,
  args: Value[],
  block: Callable | undefined,
  scope: Scope,
): Value {
  const { run } = scope;
  const depth = run.calls.length;
  try {
    run.enter(node);
    if (node.kind === 'methodCall' && args[0] instanceof Rich) {
      const [receiver, ...rest] = args;
      if (receiver instanceof LookupContext && receiver.hasMember(name)) return receiver.callMember(name, rest, block);
      const result = callMember(receiver, name, rest, block);
      if (result !== undefined) return result;
    }
    const found = run.functions.find(name, node);
    if (!found) throw failure(`Unknown function: '${name}'.`, node, run.functions.hintFor(name));
    return found.call(new CallSite(scope, node), args, block);
  } catch (thrown) {
    throw locate(thrown, node);
  } finally {
    if (run.calls.length > depth) run.calls.pop();
  }
}

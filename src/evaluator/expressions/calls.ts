import { isRescuable } from '../../base/errors.js';
import { interned } from '../../base/interning.js';
import { checkValueSize } from '../../base/limits.js';
import type { Activity, Profiler } from '../../base/profiler.js';
import type { PuppetFunction } from '../../calls/context.js';
import { findBuiltin } from '../../functions/index.js';
import { LookupContext } from '../../hiera/index.js';
import type { Call, Lambda, MethodCall } from '../../syntax/index.js';
import { callMember, IntegerType } from '../../types/index.js';
import type { Callable } from '../../values/rich.js';
import { Rich, type Value } from '../../values/value.js';
import { Closure, Routine } from '../closures.js';
import { type Code, failure, locate } from '../code.js';
import type { Scope } from '../scope.js';
import { CallSite } from '../views/call-site.js';
import { addsToMemo, markAdditionsToMemo } from './accumulation.js';
import { onlyAdds } from './adding-functions.js';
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
  const name = callee.kind === 'name' ? interned(callee.value) : 'new';
  const args = compileList(callee.kind === 'name' ? node.args : [callee, ...node.args]);
  return compileInvocation(node, name, args);
}

export function compileMethodCall(node: MethodCall): Code {
  return compileInvocation(node, interned(node.name), compileList([node.receiver, ...node.args]));
}

function compileInvocation(node: Call | MethodCall, name: string, args: Code<Value[]>): Code {
  if (addsToMemo(node)) return (scope) => addToMemo(node, name, args(scope), scope);
  const lambda = compileLambda(node.lambda);
  if (name !== 'reduce' || !node.lambda || !markAdditionsToMemo(node.lambda)) {
    return (scope) => invoke(node, name, args(scope), lambda?.(scope), scope);
  }
  return (scope) => {
    const given = args(scope);
    const reduce = (): Value => invoke(node, name, given, lambda?.(scope), scope);
    const { functions, accumulator } = scope.run;
    // An object may have a method of that name.
    const mayBeMethod = given[0] instanceof Rich && !(given[0] instanceof IntegerType);
    const isPuppets = !mayBeMethod && functions.find(name) === findBuiltin(name);
    return accumulator.during(isPuppets, reduce);
  };
}

/** A function of which nothing is known may keep the memo. */
function addToMemo(node: Call | MethodCall, name: string, args: Value[], scope: Scope): Value {
  const { accumulator, host } = scope.run;
  const call = (given: Value[]): Value => invoke(node, name, given, undefined, scope);
  try {
    if (!onlyAdds(scope.run, name, node)) {
      accumulator.expose();
      return call(args);
    }
    const result = accumulator.add(args, call);
    if (Array.isArray(result)) checkValueSize(host.limits, result.length, 'The result');
    return result;
  } catch (thrown) {
    throw locate(thrown, node);
  }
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
  const mark = run.secrecy.heard.length;
  let found: PuppetFunction | undefined;
  try {
    run.enter(node);
    if (node.kind === 'methodCall' && args[0] instanceof Rich) {
      if (args[0] instanceof LookupContext) run.reuse?.refuse("a backend's context");
      const result = callMethodOf(args, name, block);
      if (result !== undefined) return args[0] instanceof LookupContext ? result : run.secrecy.derive(args, result);
    }
    found = run.functions.find(name, node);
    if (!found) throw failure(`Unknown function: '${name}'.`, node, run.functions.hintFor(name));
    const site = new CallSite(scope, node);
    const result =
      run.profiler && !block ? measure(run.profiler, found, site, name, args) : site.invoke(found, args, block);
    if (typeof result === 'string' || Array.isArray(result))
      checkValueSize(run.host.limits, result.length, 'The result');
    return result;
  } catch (thrown) {
    if (found && isRescuable(thrown)) run.secrecy.afterFailure(mark, found, args, block, thrown);
    throw locate(thrown, node);
  } finally {
    if (run.calls.length > depth) run.calls.pop();
  }
}

/** Undefined where the receiver has no such member. */
function callMethodOf([receiver, ...args]: Value[], name: string, block: Callable | undefined): Value | undefined {
  if (receiver instanceof LookupContext && receiver.hasMember(name)) return receiver.callMember(name, args, block);
  return callMember(receiver, name, args, block);
}

function measure(profiler: Profiler, found: PuppetFunction, site: CallSite, name: string, args: Value[]): Value {
  return profiler.measure(...activityOf(name, args), () => site.invoke(found, args, undefined));
}

function activityOf(name: string, [first]: Value[]): [Activity, string] {
  if (typeof first !== 'string') return ['function', name];
  if (name === 'template' || name === 'epp') return ['template', first];
  return /^(lookup|hiera|hiera_array|hiera_hash)$/.test(name) ? ['lookup', first] : ['function', name];
}

import * as N from '@ruby/prism/src/nodes.js';
import { RArray, type RValue, truthy } from '../object/objects.js';
import type { Frame } from '../runtime/frame.js';
import { tryArray } from '../runtime/protocols.js';
import { compileList } from './arguments.js';
import { CallSite } from './call-site.js';
import { compileReceiver, styleOf } from './calls.js';
import { binaryOperator } from './operators.js';
import { type Assign, type Code, type Rule, rule, type Scope } from './scope.js';
import {
  classVariable,
  constant,
  constantPath,
  globalVariable,
  instanceVariable,
  local,
  type Variable,
  type VariableKind,
} from './variables.js';

type Written = N.Node & { readonly value: N.Node; readonly binaryOperator?: string };
type Form = 'or' | 'and' | 'operator';

/** Gives what to assign, or undefined to keep the present value. */
type Update = (frame: Frame, present: RValue) => RValue | undefined;

const FORMS: readonly Form[] = ['or', 'and', 'operator'];

const pathTarget = (node: N.ConstantPathWriteNode, scope: Scope): Variable => constantPath(node.target, scope);

export function assignmentRules(): Rule[] {
  // Each row holds the nodes for `=`, `||=`, `&&=` and `op=`.
  const variables: [VariableKind, ...unknown[]][] = [
    [
      local,
      N.LocalVariableWriteNode,
      N.LocalVariableOrWriteNode,
      N.LocalVariableAndWriteNode,
      N.LocalVariableOperatorWriteNode,
    ],
    [
      instanceVariable,
      N.InstanceVariableWriteNode,
      N.InstanceVariableOrWriteNode,
      N.InstanceVariableAndWriteNode,
      N.InstanceVariableOperatorWriteNode,
    ],
    [
      globalVariable,
      N.GlobalVariableWriteNode,
      N.GlobalVariableOrWriteNode,
      N.GlobalVariableAndWriteNode,
      N.GlobalVariableOperatorWriteNode,
    ],
    [
      classVariable,
      N.ClassVariableWriteNode,
      N.ClassVariableOrWriteNode,
      N.ClassVariableAndWriteNode,
      N.ClassVariableOperatorWriteNode,
    ],
    [constant, N.ConstantWriteNode, N.ConstantOrWriteNode, N.ConstantAndWriteNode, N.ConstantOperatorWriteNode],
    [
      pathTarget,
      N.ConstantPathWriteNode,
      N.ConstantPathOrWriteNode,
      N.ConstantPathAndWriteNode,
      N.ConstantPathOperatorWriteNode,
    ],
  ];
  const byForm = (types: unknown[], compile: (node: never, scope: Scope, form: Form) => Code): Rule[] =>
    types.map((type, i) => [type, (node, scope) => compile(node, scope, FORMS[i])]);
  return [
    ...variables.flatMap(([kind, plain, ...updates]): Rule[] => [
      [plain, (node, scope) => compileWrite(kind, node, scope)],
      ...byForm(updates, (node, scope, form) =>
        updateVariable(kind(node, scope), compileUpdate(node, scope, form), form),
      ),
    ]),
    ...byForm([N.CallOrWriteNode, N.CallAndWriteNode, N.CallOperatorWriteNode], updateByCalls),
    ...byForm([N.IndexOrWriteNode, N.IndexAndWriteNode, N.IndexOperatorWriteNode], updateByCalls),
    rule(N.MultiWriteNode, (node, scope) => assigning(compileDestructuring(node, scope), scope.compile(node.value))),
    rule(N.ShareableConstantNode, (node, scope) => scope.compile(node.write)),
  ];
}

function compileWrite(kind: VariableKind, node: Written, scope: Scope): Code {
  const { write } = kind(node as never, scope);
  const code = scope.compile(node.value);
  if (!(node instanceof N.LocalVariableWriteNode)) return assigning(write, code);
  const [depth, slot] = scope.locate(node.name, node.depth);
  if (depth > 0) return assigning(write, code);
  return (frame) => {
    const value = code(frame);
    frame.locals[slot] = value;
    return value;
  };
}

function assigning(write: Assign, code: Code): Code {
  return (frame) => {
    const value = code(frame);
    write(frame, value);
    return value;
  };
}

function compileUpdate(node: Written, scope: Scope, form: Form): Update {
  const value = scope.compile(node.value);
  if (form === 'or') return (frame, present) => (truthy(present) ? undefined : value(frame));
  if (form === 'and') return (frame, present) => (truthy(present) ? value(frame) : undefined);
  const operate = binaryOperator(new CallSite(node.binaryOperator as string, scope.span(node.location)));
  return (frame, present) => operate(frame, present, value(frame));
}

function updateVariable({ read, peek, write }: Variable, update: Update, form: Form): Code {
  const get = form === 'or' ? peek : read;
  return (frame) => {
    const present = get(frame) ?? null;
    const value = update(frame, present);
    if (value === undefined) return present;
    write(frame, value);
    return value;
  };
}

function updateByCalls(node: N.CallOrWriteNode | N.IndexOrWriteNode, scope: Scope, form: Form): Code {
  const isAttribute = 'readName' in node;
  const span = scope.span(node.location);
  const reader = new CallSite(isAttribute ? node.readName : '[]', span, styleOf(node.receiver));
  const writer = new CallSite(isAttribute ? node.writeName : '[]=', span, styleOf(node.receiver));
  const receiver = compileReceiver(node.receiver, scope);
  const list = compileList(isAttribute ? [] : (node.arguments_?.arguments_ ?? []), scope);
  const update = compileUpdate(node, scope, form);
  const isSafe = node.isSafeNavigation();
  return (frame) => {
    const target = receiver(frame);
    if (isSafe && target === null) return null;
    const args = list(frame);
    const present = reader.call(frame, target, args.slice());
    const value = update(frame, present);
    if (value === undefined) return present;
    args.push(value);
    writer.call(frame, target, args);
    return value;
  };
}

/** The left of a multiple assignment, or the variable of a `for`, a `rescue` or a pattern. */
export function compileTarget(node: N.Node, scope: Scope): Assign {
  if (node instanceof N.LocalVariableTargetNode) return local(node, scope).write;
  if (node instanceof N.RequiredParameterNode) return scope.write(node.name);
  if (node instanceof N.MultiTargetNode) return compileDestructuring(node, scope);
  if (node instanceof N.InstanceVariableTargetNode) return instanceVariable(node, scope).write;
  if (node instanceof N.GlobalVariableTargetNode) return globalVariable(node).write;
  if (node instanceof N.ClassVariableTargetNode) return classVariable(node, scope).write;
  if (node instanceof N.ConstantTargetNode) return constant(node, scope).write;
  if (node instanceof N.ConstantPathTargetNode) return constantPath(node, scope).write;
  if (node instanceof N.SplatNode) return node.expression ? compileTarget(node.expression, scope) : () => {};
  if (!(node instanceof N.CallTargetNode || node instanceof N.IndexTargetNode)) return () => {};
  const isAttribute = node instanceof N.CallTargetNode;
  const site = new CallSite(isAttribute ? node.name : '[]=', scope.span(node.location), styleOf(node.receiver));
  const receiver = scope.compile(node.receiver);
  const list = compileList(isAttribute ? [] : (node.arguments_?.arguments_ ?? []), scope);
  return (frame, value) => {
    const target = receiver(frame);
    if (target !== null || !node.isSafeNavigation()) site.call(frame, target, [...list(frame), value]);
  };
}

function compileDestructuring(node: N.MultiTargetNode | N.MultiWriteNode, scope: Scope): Assign {
  const lefts = node.lefts.map((target) => compileTarget(target, scope));
  const rest = node.rest && compileTarget(node.rest, scope);
  const rights = node.rights.map((target) => compileTarget(target, scope));
  return (frame, value) => {
    const items = tryArray(frame.vm, value)?.items ?? [value];
    for (let i = 0; i < lefts.length; i++) lefts[i](frame, items[i] ?? null);
    if (!rest) return;
    const end = Math.max(lefts.length, items.length - rights.length);
    rest(frame, new RArray(items.slice(lefts.length, end)));
    for (let i = 0; i < rights.length; i++) rights[i](frame, items[end + i] ?? null);
  };
}

import * as N from '@ruby/prism/src/nodes.js';
import { interned } from '../../base/interning.js';
import type { Span } from '../../base/source.js';
import { RClass, RModule } from '../object/module.js';
import { RObject, type RValue, symbol, truthy } from '../object/objects.js';
import { type InlineCache, noteFilled } from '../runtime/caches.js';
import { findClassVariable, readClassVariable, writeClassVariable } from '../runtime/class-variables.js';
import { inheritedConstant, lexicalConstant, lexicalModule } from '../runtime/constants.js';
import type { Frame, Nesting } from '../runtime/frame.js';
import { aliasGlobal, readGlobal, writeGlobal } from '../runtime/globals.js';
import { missingConstant, refuseIfConstantLacking } from '../runtime/missing.js';
import { inspect } from '../runtime/protocols.js';
import type { VM } from '../runtime/vm.js';
import { type Assign, type Code, type Rule, rule, type Scope } from './scope.js';

/** Something that has a name and can be assigned. */
export interface Variable {
  readonly read: Code;
  /** Undefined where it is not set. */
  readonly peek: (frame: Frame) => RValue | undefined;
  readonly write: Assign;
}

export interface Named {
  readonly location: N.Node['location'];
  readonly name: string;
}

export type VariableKind = (node: never, scope: Scope) => Variable;

export function local(node: Named & { depth: number }, scope: Scope): Variable {
  const read = scope.read(node.name, node.depth);
  return { read, peek: read, write: scope.write(node.name, node.depth) };
}

export function instanceVariable(node: Named, scope: Scope): Variable {
  const { location } = node;
  const name = interned(node.name);
  const holder = ({ self, vm }: Frame): RObject | undefined => {
    if (!(self instanceof RObject)) return undefined;
    vm.purity?.usingVariablesOf(self);
    return self;
  };
  return {
    read: (frame) => holder(frame)?.getIvar(name) ?? null,
    peek: (frame) => holder(frame)?.getIvar(name),
    write: (frame, value) => {
      const self = holder(frame);
      if (self && !self.frozen) return self.setIvar(name, value);
      frame.at = scope.span(location);
      throw frame.vm.frozenError(frame.self);
    },
  };
}

const globalOf = (vm: VM, name: string): unknown => vm.globals.get(name);

/** These belong to the method that made the match. */
const OF_LAST_MATCH = /^\$[~&`'+]$/;

export function globalVariable({ name }: Named): Variable {
  const isLasting = !OF_LAST_MATCH.test(name);
  const peek = ({ vm }: Frame): RValue | undefined => {
    vm.reads?.note(globalOf, vm, name);
    if (isLasting) vm.touch('a global variable');
    return readGlobal(vm, name);
  };
  return {
    read: (frame) => peek(frame) ?? null,
    peek,
    write: ({ vm }, value) => {
      vm.touch('a global variable');
      writeGlobal(vm, name, value);
    },
  };
}

export function classVariable({ name, location }: Named, scope: Scope): Variable {
  const span = scope.span(location);
  const holder = (frame: Frame): RModule => {
    frame.at = span;
    frame.vm.touch('a class variable');
    for (let level = frame.nesting; level.outer; level = level.outer) {
      const { module } = level;
      if (module && !level.isBorrowed && !(module instanceof RClass && module.attached)) return module;
    }
    throw frame.vm.error('RuntimeError', 'class variable access from toplevel');
  };
  return {
    read: (frame) => readClassVariable(holder(frame), name),
    peek: (frame) => findClassVariable(holder(frame), name),
    write: (frame, value) => writeClassVariable(holder(frame), name, value),
  };
}

/** Remembers a constant for as long as it is looked up from the same place and no constant changes. */
class ConstantCache implements InlineCache {
  from: Nesting | RModule | undefined = undefined;
  value: RValue = null;
  version = -1;
  private isFixed = true;

  constructor(private readonly name: string) {}

  /** Takes what a search has found. */
  seen<T extends RValue | undefined>({ vm }: Frame, value: T): T {
    if (vm.purity?.isFixed(this.name, value) === false) vm.purity.reading(this.name, value);
    return value;
  }

  kept({ vm }: Frame): RValue {
    if (!this.isFixed) vm.purity?.reading(this.name, this.value);
    return this.value;
  }

  keep(frame: Frame, from: Nesting | RModule, value: RValue): RValue {
    if (!this.from) noteFilled(this);
    this.from = from;
    this.value = value;
    this.version = frame.vm.constantVersion;
    this.isFixed = frame.vm.purity?.isFixed(this.name, value) ?? true;
    return value;
  }

  forget(): void {
    this.from = undefined;
    this.value = null;
  }
}

function refuseIfLackingHere(nesting: Nesting, name: string): void {
  for (let level: Nesting | undefined = nesting; level; level = level.outer) {
    if (level.module && !level.isBorrowed) refuseIfConstantLacking(level.module, name);
  }
}

export function constant({ name, location }: Named, scope: Scope): Variable {
  const span = scope.span(location);
  const cache = new ConstantCache(name);
  const peek = (frame: Frame): RValue | undefined => {
    frame.at = span;
    const value = cache.seen(frame, lexicalConstant(frame.nesting, name));
    if (value === undefined) refuseIfLackingHere(frame.nesting, name);
    return value;
  };
  return {
    peek,
    read: (frame) => {
      if (cache.from === frame.nesting && cache.version === frame.vm.constantVersion) return cache.kept(frame);
      const value = peek(frame);
      return value === undefined
        ? missingConstant(lexicalModule(frame.nesting), name)
        : cache.keep(frame, frame.nesting, value);
    },
    write: (frame, value) => assignConstant(frame, span, lexicalModule(frame.nesting), name, value),
  };
}

/** The module on the left of a `::`. */
export function compileHolder(parent: N.Node | null, scope: Scope): (frame: Frame) => RModule {
  if (!parent) return (frame) => frame.vm.classes.object;
  const code = scope.compile(parent);
  const span = scope.span(parent.location);
  return (frame) => {
    const module = code(frame);
    if (module instanceof RModule) return module;
    frame.at = span;
    throw frame.vm.error('TypeError', `${inspect(frame.vm, module)} is not a class/module`);
  };
}

export function constantPath(node: N.ConstantPathNode | N.ConstantPathTargetNode, scope: Scope): Variable {
  const name = node.name as string;
  const span = scope.span(node.location);
  const holder = compileHolder(node.parent, scope);
  const cache = new ConstantCache(name);
  const isPrivate = (module: RModule): boolean => module.ancestors().some((one) => one.privateConstants?.has(name));
  return {
    peek: (frame) => {
      const module = holder(frame);
      frame.at = span;
      const value = cache.seen(frame, isPrivate(module) ? undefined : inheritedConstant(module, name, false));
      if (value === undefined && (!node.parent || module !== frame.vm.classes.object))
        refuseIfConstantLacking(module, name);
      return value;
    },
    read: (frame) => {
      const module = holder(frame);
      if (cache.from === module && cache.version === frame.vm.constantVersion) return cache.kept(frame);
      frame.at = span;
      const value = cache.seen(frame, inheritedConstant(module, name, false));
      if (value === undefined) return missingConstant(module, name);
      if (!isPrivate(module)) return cache.keep(frame, module, value);
      const message = `private constant ${frame.vm.nameOf(module)}::${name} referenced`;
      throw frame.vm.error('NameError', message).with('name', symbol(name));
    },
    write: (frame, value) => assignConstant(frame, span, holder(frame), name, value),
  };
}

function assignConstant(frame: Frame, span: Span, module: RModule, name: string, value: RValue): void {
  frame.at = span;
  module.modify(frame.vm);
  module.setConstant(name, value);
}

export const variableRules = (): Rule[] => [
  rule(N.LocalVariableReadNode, (node, scope) => scope.read(node.name, node.depth)),
  rule(N.InstanceVariableReadNode, (node, scope) => instanceVariable(node, scope).read),
  rule(N.GlobalVariableReadNode, (node) => globalVariable(node).read),
  rule(N.BackReferenceReadNode, (node) => globalVariable(node).read),
  rule(N.ClassVariableReadNode, (node, scope) => classVariable(node, scope).read),
  rule(N.ConstantReadNode, (node, scope) => constant(node, scope).read),
  rule(N.ConstantPathNode, (node, scope) => constantPath(node, scope).read),
  rule(N.NumberedReferenceReadNode, ({ number }) => (frame) => {
    const { match } = frame.home;
    return match && frame.vm.send(match, '[]', [number]);
  }),
  rule(N.MatchWriteNode, (node, scope) => {
    const call = scope.compile(node.call);
    const targets = (node.targets as N.LocalVariableTargetNode[]).map((target) => ({
      group: symbol(target.name),
      write: local(target, scope).write,
    }));
    return (frame) => {
      const result = call(frame);
      const match = truthy(result) ? frame.home.match : null;
      for (const { group, write } of targets) write(frame, match && frame.vm.send(match, '[]', [group]));
      return result;
    };
  }),
  rule(N.AliasGlobalVariableNode, (node) => (frame) => {
    frame.vm.purity?.patch(undefined);
    aliasGlobal(frame.vm, (node.newName as Named).name, (node.oldName as Named).name);
    return null;
  }),
];

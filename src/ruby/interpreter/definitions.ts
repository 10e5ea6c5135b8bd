import * as N from '@ruby/prism/src/nodes.js';
import { RClass, RModule } from '../object/module.js';
import { type RSymbol, type RValue, symbol } from '../object/objects.js';
import { inheritedConstant, lexicalModule, ownConstant } from '../runtime/constants.js';
import { Frame, Nesting } from '../runtime/frame.js';
import {
  addMethod,
  aliasMethod,
  asSuperclass,
  defaultVisibility,
  definee,
  undefineMethod,
} from '../runtime/reflection.js';
import { Routine, runFrame, ScriptBody } from './routine.js';
import { type Code, type Rule, rule, Scope } from './scope.js';
import { compileHolder } from './variables.js';

export const definitionRules = (): Rule[] => [
  rule(N.DefNode, compileDef),
  rule(N.ClassNode, compileClass),
  rule(N.ModuleNode, (node, scope) => {
    const find = compileFind(node, scope);
    const body = compileBody(node, scope, `<module:${node.name}>`);
    return (frame) => {
      const [holder, existing] = find(frame);
      const module = existing === undefined ? new RModule(frame.vm) : existing;
      if (!(module instanceof RModule) || module instanceof RClass) {
        throw frame.vm.error('TypeError', `${node.name} is not a module`);
      }
      if (existing === undefined) holder.setConstant(node.name, module);
      return body(frame, module);
    };
  }),
  rule(N.SingletonClassNode, (node, scope) => {
    const object = scope.compile(node.expression);
    const body = compileBody(node, scope, 'singleton class');
    return (frame) => body(frame, frame.vm.singletonClass(object(frame)));
  }),
  rule(N.AliasMethodNode, (node, scope) => {
    const [name, original] = scope.compileAll([node.newName, node.oldName]);
    const span = scope.span(node.location);
    return (frame) => {
      frame.at = span;
      aliasMethod(definee(frame), (name(frame) as RSymbol).name, (original(frame) as RSymbol).name);
      return null;
    };
  }),
  rule(N.UndefNode, (node, scope) => {
    const names = scope.compileAll(node.names);
    const span = scope.span(node.location);
    return (frame) => {
      frame.at = span;
      for (const name of names) undefineMethod(definee(frame), (name(frame) as RSymbol).name);
      return null;
    };
  }),
];

function compileDef(node: N.DefNode, outer: Scope): Code {
  const { name } = node;
  const scope = new Scope(outer.unit, 'method', name, node.locals);
  scope.parameters = node.parameters;
  const routine = new Routine(scope, outer.span(node.nameLoc), node.parameters, node.body);
  const receiver = node.receiver && outer.compile(node.receiver);
  const result = symbol(name);
  return (frame) => {
    frame.at = routine.span;
    const body = new ScriptBody(routine, frame.nesting);
    if (receiver) addMethod(frame.vm.singletonClass(receiver(frame)), name, body, 'public');
    else addMethod(definee(frame), name, body, defaultVisibility(frame));
    return result;
  };
}

/** Gives the module that holds the name being opened, and what the name means there now. */
function compileFind(node: N.ClassNode | N.ModuleNode, scope: Scope): (frame: Frame) => [RModule, RValue | undefined] {
  const path = node.constantPath;
  const parent = path instanceof N.ConstantPathNode ? compileHolder(path.parent, scope) : undefined;
  const span = scope.span(path.location);
  return (frame) => {
    const holder = parent ? parent(frame) : lexicalModule(frame.nesting);
    frame.at = span;
    const isTop = holder === frame.vm.classes.object;
    return [holder, isTop ? inheritedConstant(holder, node.name, true) : ownConstant(holder, node.name)];
  };
}

function compileClass(node: N.ClassNode, scope: Scope): Code {
  const find = compileFind(node, scope);
  const parent = node.superclass && scope.compile(node.superclass);
  const body = compileBody(node, scope, `<class:${node.name}>`);
  const span = scope.span(node.constantPath.location);
  return (frame) => {
    const { vm } = frame;
    const given = parent?.(frame);
    frame.at = span;
    const superclass = given === undefined ? undefined : asSuperclass(vm, given);
    const [holder, existing] = find(frame);
    if (existing === undefined) {
      const klass = vm.newClass(superclass);
      holder.setConstant(node.name, klass);
      vm.send(klass.superclass as RClass, 'inherited', [klass]);
      return body(frame, klass);
    }
    if (!(existing instanceof RClass)) throw vm.error('TypeError', `${node.name} is not a class`);
    if (superclass && existing.superclass !== superclass) {
      throw vm.error('TypeError', `superclass mismatch for class ${node.name}`);
    }
    return body(frame, existing);
  };
}

function compileBody(
  node: N.ClassNode | N.ModuleNode | N.SingletonClassNode,
  outer: Scope,
  label: string,
): (frame: Frame, module: RModule) => RValue {
  const scope = new Scope(outer.unit, 'module', label, node.locals);
  const code = scope.compile(node.body);
  return ({ vm, nesting }, module) => {
    vm.touch('the body of a class');
    return runFrame(new Frame(vm, scope, module, scope.newLocals(), undefined, new Nesting(module, nesting)), code);
  };
}

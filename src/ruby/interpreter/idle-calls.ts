// Modules build long debug messages in their inner loops. Where the method would ignore one, it is not built.
import * as N from '@ruby/prism/src/nodes.js';
import { RHash } from '../object/hash.js';
import { NativeBody } from '../object/method.js';
import { RArray, RObject, RRegexp, RString, type RValue, US_ASCII, UTF_8 } from '../object/objects.js';
import type { VM } from '../runtime/vm.js';
import { CallSite } from './call-site.js';
import { Operand } from './operand.js';
import type { Code, Scope } from './scope.js';

/** It also ends the walk through a container that holds itself. */
const DEEPEST_CHECKED = 4;

/** Undefined unless the argument is a string that interpolates nothing but locals. */
export function compileMessageCall(
  site: CallSite,
  receiver: Operand,
  message: Operand,
  node: N.Node,
  scope: Scope,
): Code | undefined {
  if (!(node instanceof N.InterpolatedStringNode)) return undefined;
  const locals: Operand[] = [];
  for (const part of node.parts) {
    if (part instanceof N.StringNode && part.unescaped.validEncoding) continue;
    const statements = part instanceof N.EmbeddedStatementsNode ? part.statements?.body : undefined;
    if (statements?.length !== 1 || !(statements[0] instanceof N.LocalVariableReadNode)) return undefined;
    locals.push(new Operand(statements[0], scope));
  }
  const printers = locals.map(() => new CallSite('to_s', site.span, 'self'));
  return (frame) => {
    const target = receiver.in(frame);
    const { vm } = frame;
    let isSkipped = site.isIdleOn(vm, target);
    for (let i = 0; isSkipped && i < locals.length; i++) {
      const value = locals[i].in(frame);
      isSkipped =
        value instanceof RString
          ? value.encoding === UTF_8 || value.encoding === US_ASCII
          : printers[i].wouldReachBuiltIn(vm, value) && holdsPlainMembers(vm, value, 0);
    }
    return isSkipped ? null : site.call(frame, target, [message.in(frame)]);
  };
}

/** For a value whose own way to print is built in: true where printing it runs no Ruby code, and cannot fail. */
function holdsPlainMembers(vm: VM, value: RValue, depth: number): boolean {
  if (!(value instanceof RObject) || value instanceof RRegexp || value instanceof RString) return true;
  const members = depth < DEEPEST_CHECKED ? membersOf(value) : undefined;
  if (!members) return false;
  for (let i = 0; i < members.length; i++) if (!inspectsPlainly(vm, members[i], depth + 1)) return false;
  return true;
}

function membersOf(value: RObject): readonly RValue[] | undefined {
  if (value instanceof RArray) return value.items;
  return value instanceof RHash ? value.keys().concat(value.values()) : undefined;
}

function inspectsPlainly(vm: VM, value: RValue, depth: number): boolean {
  const method = vm.dispatchClass(value).findMethod('inspect');
  return method?.body instanceof NativeBody && method.name === 'inspect' && holdsPlainMembers(vm, value, depth);
}

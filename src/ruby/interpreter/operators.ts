// Calls with no argument or one, and no block.

import * as N from '@ruby/prism/src/nodes.js';
import { interned } from '../../base/interning.js';
import { matchIndex } from '../core/regexp/match.js';
import { append } from '../core/string/text.js';
import { hashKey, RHash } from '../object/hash.js';
import { RArray, RRegexp, RString, RSymbol, type RValue } from '../object/objects.js';
import type { Frame } from '../runtime/frame.js';
import type { CallSite } from './call-site.js';
import type { Code, Scope } from './scope.js';

/** Code, with its slot where it only reads a local of the frame. */
export interface Operand {
  readonly code: Code;
  readonly slot: number;
}

export function compileUnary(site: CallSite, { code, slot }: Operand, node: N.Node | null): Code {
  if (site.name === 'freeze' && node instanceof N.StringNode) return (frame) => (code(frame) as RString).freeze();
  if (site.name === '!') {
    return (frame) => {
      const value = code(frame);
      return value === null || typeof value === 'boolean' ? !value : site.call(frame, value, []);
    };
  }
  if (site.name === 'to_s') {
    return (frame) => {
      const value = code(frame);
      const isText = value instanceof RString && !value.klass && site.reachesBuiltIn(frame.vm, frame.vm.classes.string);
      return isText ? value : site.call(frame, value, []);
    };
  }
  if (slot >= 0) return (frame) => site.call(frame, frame.locals[slot], []);
  return (frame) => site.call(frame, code(frame), []);
}

// As in Ruby's own VM, these don't look for a redefinition on Integer. What is no safe integer is left to the method.
const INTEGER_OPERATORS: ReadonlyMap<string, (a: number, b: number) => number | boolean> = new Map<
  string,
  (a: number, b: number) => number | boolean
>([
  ['+', (a, b) => a + b],
  ['-', (a, b) => a - b],
  ['*', (a, b) => a * b + 0],
  ['<', (a, b) => a < b],
  ['<=', (a, b) => a <= b],
  ['>', (a, b) => a > b],
  ['>=', (a, b) => a >= b],
  ['==', (a, b) => a === b],
  ['!=', (a, b) => a !== b],
  ['%', (a, b) => (a >= 0 && b > 0 ? a % b : Number.NaN)],
  ['&', (a, b) => (a === (a | 0) && b === (b | 0) ? a & b : Number.NaN)],
]);

export function binaryOperator(site: CallSite): (frame: Frame, left: RValue, right: RValue) => RValue {
  const operate = INTEGER_OPERATORS.get(site.name);
  if (!operate) return (frame, left, right) => site.call(frame, left, [right]);
  return (frame, left, right) => {
    if (typeof left === 'number' && typeof right === 'number') {
      const result = operate(left, right);
      if (typeof result === 'boolean' || Number.isSafeInteger(result)) return result;
    }
    return site.call(frame, left, [right]);
  };
}

export function compileBinary(site: CallSite, receiver: Operand, node: N.Node, scope: Scope): Code {
  const { name } = site;
  const { code, slot } = receiver;
  const argument = scope.compile(node);
  // The commonest calls are answered in place for plain receivers.
  if (name === '<<') return compileAppend(site, code, argument);
  if (name === '=~') return compileMatch(site, receiver, argument);
  if (name === '==') return compileEquals(site, receiver, argument);
  if (name === '[]') {
    const isLiteral = node instanceof N.SymbolNode || node instanceof N.StringNode;
    return isLiteral ? compileLiteralIndex(site, receiver, argument) : compileIndex(site, receiver, argument);
  }
  if (INTEGER_OPERATORS.has(name)) {
    const operate = binaryOperator(site);
    return (frame) => operate(frame, code(frame), argument(frame));
  }
  const argumentSlot = scope.ownSlotOf(node);
  return (frame) =>
    site.call(frame, slot < 0 ? code(frame) : frame.locals[slot], [
      argumentSlot < 0 ? argument(frame) : frame.locals[argumentSlot],
    ]);
}

function compileAppend(site: CallSite, receiver: Code, argument: Code): Code {
  return (frame) => {
    const target = receiver(frame);
    const added = argument(frame);
    const isPlain = target instanceof RString && !target.klass && !target.frozen;
    if (!isPlain || !(added instanceof RString)) return site.call(frame, target, [added]);
    frame.at = site.span;
    target.watcher?.changing();
    return append(frame.vm, target, added);
  };
}

function compileIndex(site: CallSite, { code, slot }: Operand, argument: Code): Code {
  return (frame) => {
    const target = slot < 0 ? code(frame) : frame.locals[slot];
    const key = argument(frame);
    const { vm } = frame;
    if (typeof key === 'number') {
      const isItem = target instanceof RArray && !target.klass && key >= 0 && key < target.items.length;
      if (isItem && site.reachesBuiltIn(vm, vm.classes.array)) return target.items[key];
    } else if (target instanceof RHash && !target.klass && site.reachesBuiltIn(vm, vm.classes.hash)) {
      const value = key instanceof RString || key instanceof RSymbol ? target.get(key) : undefined;
      if (value !== undefined) return value;
    }
    return site.call(frame, target, [key]);
  };
}

/** `hash[:name]` or `hash['name']`, whose key is made only once. A hash by identity has no entry under a text. */
function compileLiteralIndex(site: CallSite, { code, slot }: Operand, literal: Code): Code {
  let key: unknown;
  const guess = { position: 0 };
  return (frame) => {
    const target = slot < 0 ? code(frame) : frame.locals[slot];
    const { vm } = frame;
    if (target instanceof RHash && !target.klass && site.reachesBuiltIn(vm, vm.classes.hash)) {
      key ??= internedKey(hashKey(literal(frame)));
      const value = target.getByHashKey(key, guess);
      if (value !== undefined) return value;
    }
    return site.call(frame, target, [literal(frame)]);
  };
}

function internedKey(key: unknown): unknown {
  return typeof key === 'string' ? interned(key) : key;
}

function compileEquals(site: CallSite, { code, slot }: Operand, argument: Code): Code {
  return (frame) => {
    const left = slot < 0 ? code(frame) : frame.locals[slot];
    const right = argument(frame);
    if (typeof left === 'number' && typeof right === 'number') return left === right;
    const { vm } = frame;
    const areTexts = left instanceof RString && right instanceof RString && !left.klass;
    if (areTexts && site.reachesBuiltIn(vm, vm.classes.string)) return left.text === right.text;
    return site.call(frame, left, [right]);
  };
}

function compileMatch(site: CallSite, { code, slot }: Operand, argument: Code): Code {
  return (frame) => {
    const left = slot < 0 ? code(frame) : frame.locals[slot];
    const right = argument(frame);
    const { vm } = frame;
    const isUsual = left instanceof RString && right instanceof RRegexp && !left.klass;
    if (!isUsual || !site.reachesBuiltIn(vm, vm.classes.string)) return site.call(frame, left, [right]);
    frame.at = site.span;
    return matchIndex(vm, right, left);
  };
}

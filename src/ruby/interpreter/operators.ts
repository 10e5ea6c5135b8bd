// Calls with no argument or one, and no block.

import * as N from '@ruby/prism/src/nodes.js';
import { interned } from '../../base/interning.js';
import type { RubyRegex } from '../../text/regex.js';
import { matchIndex } from '../core/regexp/match.js';
import { append } from '../core/string/text.js';
import { hashKey, RHash } from '../object/hash.js';
import { RArray, RRegexp, RString, RSymbol, type RValue, UTF_8 } from '../object/objects.js';
import type { Frame } from '../runtime/frame.js';
import type { CallSite } from './call-site.js';
import { compileRegexOf, isRegexpLiteral } from './literals.js';
import { Operand } from './operand.js';
import type { Code, Scope } from './scope.js';

export function compileUnary(site: CallSite, receiver: Operand, node: N.Node | null): Code {
  const { code } = receiver;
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
  return (frame) => site.call(frame, receiver.in(frame), []);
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
  if (name === '=~' && isRegexpLiteral(node)) return compileMatch(site, receiver, compileRegexOf(node, scope));
  const argument = new Operand(node, scope);
  // The commonest calls are answered in place for plain receivers.
  if (name === '<<') return compileAppend(site, receiver, argument);
  if (name === '==') return compileEquals(site, receiver, argument);
  if (name === '[]') {
    const isLiteral = node instanceof N.SymbolNode || node instanceof N.StringNode;
    return isLiteral ? compileLiteralIndex(site, receiver, argument.code) : compileIndex(site, receiver, argument);
  }
  if (INTEGER_OPERATORS.has(name)) {
    const operate = binaryOperator(site);
    return (frame) => operate(frame, receiver.in(frame), argument.in(frame));
  }
  return (frame) => site.call(frame, receiver.in(frame), [argument.in(frame)]);
}

function compileAppend(site: CallSite, receiver: Operand, argument: Operand): Code {
  const { text } = argument;
  if (text !== undefined) {
    // Half of a template's statements are like this.
    return (frame) => {
      const target = receiver.in(frame);
      const isPlain = target instanceof RString && !target.klass && !target.frozen && target.encoding === UTF_8;
      if (!isPlain || target.watcher) return site.call(frame, target, [argument.in(frame)]);
      frame.at = site.span;
      frame.vm.checkSize(target.text.length + text.length, text.length);
      target.text += text;
      return target;
    };
  }
  return (frame) => {
    const target = receiver.in(frame);
    const added = argument.in(frame);
    const isPlain = target instanceof RString && !target.klass && !target.frozen;
    if (!isPlain || !(added instanceof RString)) return site.call(frame, target, [added]);
    frame.at = site.span;
    target.watcher?.changing(target);
    return append(frame.vm, target, added);
  };
}

function compileIndex(site: CallSite, receiver: Operand, argument: Operand): Code {
  return (frame) => {
    const target = receiver.in(frame);
    const key = argument.in(frame);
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
function compileLiteralIndex(site: CallSite, receiver: Operand, literal: Code): Code {
  let key: unknown;
  const guess = { position: 0 };
  return (frame) => {
    const target = receiver.in(frame);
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

function compileEquals(site: CallSite, receiver: Operand, argument: Operand): Code {
  if (argument.text !== undefined) {
    const text = interned(argument.text);
    return (frame) => {
      const left = receiver.in(frame);
      const { vm } = frame;
      const isText = left instanceof RString && !left.klass && site.reachesBuiltIn(vm, vm.classes.string);
      return isText ? left.text === text : site.call(frame, left, [argument.in(frame)]);
    };
  }
  return (frame) => {
    const left = receiver.in(frame);
    const right = argument.in(frame);
    if (typeof left === 'number' && typeof right === 'number') return left === right;
    const { vm } = frame;
    const areTexts = left instanceof RString && right instanceof RString && !left.klass;
    if (areTexts && site.reachesBuiltIn(vm, vm.classes.string)) return left.text === right.text;
    return site.call(frame, left, [right]);
  };
}

function compileMatch(site: CallSite, receiver: Operand, pattern: (frame: Frame) => RubyRegex): Code {
  return (frame) => {
    const left = receiver.in(frame);
    const regex = pattern(frame);
    const { vm } = frame;
    const isUsual = left instanceof RString && !left.klass && site.reachesBuiltIn(vm, vm.classes.string);
    if (!isUsual) return site.call(frame, left, [new RRegexp(regex).freeze()]);
    frame.at = site.span;
    return matchIndex(vm, regex, left);
  };
}

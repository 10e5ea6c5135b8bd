// Calls with no argument or one, and no block.

import * as N from '@ruby/prism/src/nodes.js';
import { matchIndex } from '../core/regexp/match.js';
import { append } from '../core/string/text.js';
import { hashKey, RHash } from '../object/hash.js';
import { RRegexp, RString, RSymbol, type RValue } from '../object/objects.js';
import type { Frame } from '../runtime/frame.js';
import type { CallSite } from './call-site.js';
import type { Code } from './scope.js';

export function compileUnary(site: CallSite, receiver: Code, node: N.Node | null): Code {
  if (site.name === 'freeze' && node instanceof N.StringNode) return (frame) => (receiver(frame) as RString).freeze();
  if (site.name === '!') {
    return (frame) => {
      const value = receiver(frame);
      return value === null || typeof value === 'boolean' ? !value : site.call(frame, value, []);
    };
  }
  return (frame) => site.call(frame, receiver(frame), []);
}

// As in Ruby's own VM, these don't look for a redefinition on Integer.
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

export function compileBinary(site: CallSite, receiver: Code, argument: Code): Code {
  const shortcut = SHORTCUTS.get(site.name);
  if (shortcut) return shortcut(site, receiver, argument);
  if (!INTEGER_OPERATORS.has(site.name)) return (frame) => site.call(frame, receiver(frame), [argument(frame)]);
  const operate = binaryOperator(site);
  return (frame) => operate(frame, receiver(frame), argument(frame));
}

// The commonest calls, answered in place for plain receivers.
const SHORTCUTS = new Map([
  ['<<', compileAppend],
  ['[]', compileIndex],
  ['==', compileEquals],
  ['=~', compileMatch],
]);

function compileAppend(site: CallSite, receiver: Code, argument: Code): Code {
  return (frame) => {
    const target = receiver(frame);
    const added = argument(frame);
    const isPlain = target instanceof RString && !target.klass && !target.frozen;
    if (!isPlain || !(added instanceof RString)) return site.call(frame, target, [added]);
    frame.at = site.span;
    target.modify(frame.vm);
    return append(frame.vm, target, added);
  };
}

function compileIndex(site: CallSite, receiver: Code, argument: Code): Code {
  return (frame) => {
    const target = receiver(frame);
    const key = argument(frame);
    const { vm } = frame;
    if (target instanceof RHash && !target.klass && site.reachesBuiltIn(vm, vm.classes.hash)) {
      const value = key instanceof RSymbol || key instanceof RString ? target.get(key) : undefined;
      if (value !== undefined) return value;
    }
    return site.call(frame, target, [key]);
  };
}

/** `hash[:name]` or `hash['name']`, whose key is made only once. A hash by identity has no entry under a text. */
export function compileLiteralIndex(site: CallSite, receiver: Code, literal: Code): Code {
  let key: unknown;
  return (frame) => {
    const target = receiver(frame);
    const { vm } = frame;
    if (target instanceof RHash && !target.klass && site.reachesBuiltIn(vm, vm.classes.hash)) {
      key ??= hashKey(literal(frame));
      const value = target.getByHashKey(key);
      if (value !== undefined) return value;
    }
    return site.call(frame, target, [literal(frame)]);
  };
}

function compileEquals(site: CallSite, receiver: Code, argument: Code): Code {
  return (frame) => {
    const left = receiver(frame);
    const right = argument(frame);
    if (typeof left === 'number' && typeof right === 'number') return left === right;
    const { vm } = frame;
    const areTexts = left instanceof RString && right instanceof RString && !left.klass;
    if (areTexts && site.reachesBuiltIn(vm, vm.classes.string)) return left.text === right.text;
    return site.call(frame, left, [right]);
  };
}

function compileMatch(site: CallSite, receiver: Code, argument: Code): Code {
  return (frame) => {
    const left = receiver(frame);
    const right = argument(frame);
    const { vm } = frame;
    const isUsual = left instanceof RString && right instanceof RRegexp && !left.klass;
    if (!isUsual || !site.reachesBuiltIn(vm, vm.classes.string)) return site.call(frame, left, [right]);
    frame.at = site.span;
    return matchIndex(vm, right, left);
  };
}

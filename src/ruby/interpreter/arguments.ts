import * as N from '@ruby/prism/src/nodes.js';
import { RHash } from '../object/hash.js';
import type { RValue } from '../object/objects.js';
import type { Frame } from '../runtime/frame.js';
import { asHash, splat } from '../runtime/protocols.js';
import { forwardedKeywords } from './routine.js';
import type { Code, Scope } from './scope.js';

/** Gives a fresh array. */
export type ListCode = (frame: Frame) => RValue[];
export type ListPart = (frame: Frame, into: RValue[]) => void;

export function isSpread(node: N.Node): boolean {
  return node instanceof N.SplatNode || node instanceof N.KeywordHashNode || node instanceof N.ForwardingArgumentsNode;
}

/** The items of an array, or with `isCall` the arguments of a call. */
export function compileList(nodes: readonly N.Node[], scope: Scope, isCall = false): ListCode {
  if (nodes.some(isSpread)) return joinParts(nodes.flatMap((node) => compilePart(node, scope, isCall)));
  const codes = scope.compileAll(nodes);
  const [a, b, c] = codes;
  switch (codes.length) {
    case 0:
      return () => [];
    case 1:
      return (frame) => [a(frame)];
    case 2:
      return (frame) => [a(frame), b(frame)];
    case 3:
      return (frame) => [a(frame), b(frame), c(frame)];
    default:
      return joinParts(codes.map(onePart));
  }
}

export function joinParts(parts: readonly ListPart[]): ListCode {
  return (frame) => {
    const items: RValue[] = [];
    for (const part of parts) part(frame, items);
    return items;
  };
}

export function onePart(code: Code): ListPart {
  return (frame, into) => into.push(code(frame));
}

export function splatPart(code: Code, isCall: boolean): ListPart {
  return (frame, into) => {
    const items = splat(frame.vm, code(frame));
    frame.vm.checkSize(into.length + items.length);
    for (const item of items) into.push(item);
    const last = items[items.length - 1];
    if (isCall && last instanceof RHash && forwardedKeywords.has(last)) {
      into[into.length - 1] = Object.assign(last.copy(), { isKeywords: true });
    }
  };
}

/** `make` gives a fresh hash. An empty one is not passed at all. */
export function keywordsPart(make: (frame: Frame) => RHash, isCall: boolean): ListPart {
  return (frame, into) => {
    const hash = make(frame);
    hash.isKeywords = isCall;
    if (hash.size > 0) into.push(hash);
  };
}

function compilePart(node: N.Node, scope: Scope, isCall: boolean): ListPart[] {
  if (node instanceof N.SplatNode) {
    return [splatPart(node.expression ? scope.compile(node.expression) : scope.read('*'), isCall)];
  }
  if (node instanceof N.KeywordHashNode) return [keywordsPart(compileHash(node.elements, scope), isCall)];
  if (!(node instanceof N.ForwardingArgumentsNode)) return [onePart(scope.compile(node))];
  const keywords = scope.read('**');
  return [splatPart(scope.read('*'), true), keywordsPart((frame) => (keywords(frame) as RHash).copy(), true)];
}

export function compileHash(elements: readonly N.Node[], scope: Scope): (frame: Frame) => RHash {
  const pairs = elements.map((element) => {
    if (element instanceof N.AssocNode) return { key: scope.compile(element.key), value: scope.compile(element.value) };
    const { value } = element as N.AssocSplatNode;
    const code = value ? scope.compile(value) : scope.read('**');
    const span = scope.span(element.location);
    const spread: Code = (frame) => {
      const hash = code(frame);
      frame.at = span;
      return hash;
    };
    return { key: undefined, value: spread };
  });
  return (frame) => {
    const hash = new RHash();
    for (const { key, value } of pairs) {
      if (key) hash.set(key(frame), value(frame));
      else for (const entry of asHash(frame.vm, value(frame)).entries()) hash.set(entry.key, entry.value);
    }
    return hash;
  };
}

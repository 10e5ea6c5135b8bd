import * as N from '@ruby/prism/src/nodes.js';
import type { Span } from '../../base/source.js';
import { MANY } from '../object/definition.js';
import { RHash } from '../object/hash.js';
import { arityMessage } from '../object/method.js';
import { type Parameter, RArray, type RProc, type RSymbol, type RValue, symbol } from '../object/objects.js';
import type { Frame } from '../runtime/frame.js';
import { keywordError, tryArray } from '../runtime/protocols.js';
import { compileTarget } from './assignment.js';
import type { Assign, Code, Scope } from './scope.js';

interface Optional {
  readonly slot: number;
  readonly fallback: Code;
}

interface Keyword {
  readonly key: RSymbol;
  readonly slot: number;
  readonly fallback: Code | undefined;
}

const NO_SLOT = -1;

/** The parameters of a method or block. A frame that takes `return` counts its arguments strictly. */
export class Signature {
  /** The slot of the only parameter, where there is nothing else to bind. */
  readonly loneSlot: number = NO_SLOT;
  /** Likewise for two parameters, as in `|key, value|`. */
  readonly pairSlots: readonly number[] | undefined = undefined;
  /** Where each parameter is a required one with a name of its own. */
  private readonly plainSlots: readonly number[] | undefined = undefined;
  private readonly leading: Assign[] = [];
  private readonly optional: Optional[] = [];
  private readonly trailing: Assign[] = [];
  private readonly keywords: Keyword[] = [];
  private readonly described: Parameter[] = [];
  private rest = NO_SLOT;
  private keywordRest = NO_SLOT;
  private block = NO_SLOT;
  private refusesKeywords = false;
  private hasTrailingComma = false;
  private readonly isPlain: boolean;
  private readonly takesKeywords: boolean;
  private readonly spreads: boolean;

  constructor(
    scope: Scope,
    node: N.Node | null,
    private readonly span: Span,
  ) {
    const list = node instanceof N.BlockParametersNode ? node.parameters : node;
    if (list instanceof N.ParametersNode) this.read(scope, list);
    if (list instanceof N.NumberedParametersNode) {
      for (let i = 1; i <= list.maximum; i++) this.leading.push(this.required(scope, `_${i}`));
    }
    const required = this.leading.length + this.trailing.length;
    const positional = required + this.optional.length;
    const hasRest = this.rest !== NO_SLOT || this.hasTrailingComma;
    this.takesKeywords = this.keywords.length > 0 || this.keywordRest !== NO_SLOT;
    this.isPlain = this.described.length === this.leading.length;
    this.spreads = positional > 1 || (positional > 0 && hasRest) || (required > 0 && this.takesKeywords);
    const name = this.described[0]?.[1];
    if (this.isPlain && positional === 1 && !hasRest && name) this.loneSlot = scope.slot(name);
    const names = new Set(this.described.flatMap((parameter) => parameter[1] ?? []));
    if (this.isPlain && !hasRest && names.size === positional)
      this.plainSlots = [...names].map((one) => scope.slot(one));
    if (this.plainSlots?.length === 2) this.pairSlots = this.plainSlots;
  }

  arity(isStrict: boolean): number {
    if (this.isPlain) return this.leading.length;
    const needsKeyword = this.keywords.some((keyword) => !keyword.fallback);
    const required = this.leading.length + this.trailing.length;
    const isOpen = this.optional.length > 0 || (this.takesKeywords && !needsKeyword);
    if (this.rest !== NO_SLOT || (isStrict && isOpen)) return -required - 1 - (needsKeyword ? 1 : 0);
    return required + (needsKeyword ? 1 : 0);
  }

  describe(isStrict: boolean): readonly Parameter[] {
    return isStrict ? this.described : this.described.map((p) => (p[0] === 'req' ? ['opt', p[1]] : p));
  }

  bind(frame: Frame, args: RValue[], block: RProc | undefined): void {
    const slots = this.plainSlots;
    const { length } = args;
    if (slots === undefined || length !== slots.length) {
      this.bindAnyhow(frame, args, block);
      return;
    }
    const { locals } = frame;
    for (let i = 0; i < length; i++) {
      const arg = args[i];
      locals[slots[i]] = arg;
      if (i === length - 1 && arg instanceof RHash && arg.isKeywords) this.bindAnyhow(frame, args, block);
    }
  }

  private bindAnyhow(frame: Frame, given: RValue[], block: RProc | undefined): void {
    const { leading, optional, trailing } = this;
    let args = given;
    let keywords: RHash | undefined;
    const last = args.length > 0 ? args[args.length - 1] : null;
    if (last instanceof RHash && last.isKeywords) {
      last.isKeywords = false;
      if (this.refusesKeywords) throw this.failure(frame, 'no keywords accepted');
      if (this.takesKeywords) {
        keywords = last;
        args = args.slice(0, -1);
      }
    }
    if (frame.takesReturn) this.checkCount(frame, args.length, keywords);
    else if (this.spreads && args.length === 1 && !keywords) args = tryArray(frame.vm, args[0])?.items ?? args;
    let at = 0;
    for (; at < leading.length; at++) leading[at](frame, args[at] ?? null);
    if (this.isPlain) return;

    const { locals } = frame;
    if (this.block !== NO_SLOT) locals[this.block] = block ?? null;
    const end = Math.max(at, args.length - trailing.length);
    let filled = 0;
    for (; filled < optional.length && at < end; filled++) locals[optional[filled].slot] = args[at++];
    if (this.rest !== NO_SLOT) {
      locals[this.rest] = new RArray(args.slice(at, end));
      at = end;
    }
    for (const assign of trailing) assign(frame, args[at++] ?? null);
    for (; filled < optional.length; filled++) locals[optional[filled].slot] = optional[filled].fallback(frame);
    if (this.takesKeywords) this.bindKeywords(frame, keywords);
  }

  private checkCount(frame: Frame, count: number, keywords: RHash | undefined): void {
    const least = this.leading.length + this.trailing.length;
    const most = this.rest === NO_SLOT ? least + this.optional.length : MANY;
    if (count >= least && count <= most) return;
    const needed = keywords ? [] : this.keywords.filter((keyword) => !keyword.fallback).map(({ key }) => key.name);
    const more = needed.length > 0 ? `; required keyword${needed.length > 1 ? 's' : ''}: ${needed.join(', ')}` : '';
    throw this.failure(frame, arityMessage(count, least, most, more));
  }

  private bindKeywords(frame: Frame, given: RHash | undefined): void {
    frame.at = this.span;
    const others = given?.copy() ?? new RHash();
    const absent: Keyword[] = [];
    for (const keyword of this.keywords) {
      const value = others.delete(keyword.key);
      if (value === undefined) absent.push(keyword);
      else frame.locals[keyword.slot] = value;
    }
    const missing = absent.filter((keyword) => !keyword.fallback).map(({ key }) => key);
    if (missing.length > 0) throw keywordError(frame.vm, 'missing', missing);
    if (this.keywordRest !== NO_SLOT) frame.locals[this.keywordRest] = others;
    else if (others.size > 0) throw keywordError(frame.vm, 'unknown', others.keys());
    for (const { slot, fallback } of absent) frame.locals[slot] = (fallback as Code)(frame);
  }

  private failure(frame: Frame, message: string): unknown {
    frame.at = this.span;
    return frame.vm.error('ArgumentError', message);
  }

  private read(scope: Scope, list: N.ParametersNode): void {
    const positional = (node: N.Node): Assign => {
      if (node instanceof N.RequiredParameterNode) return this.required(scope, node.name);
      this.described.push(['req']);
      return compileTarget(node, scope);
    };
    const named = (kind: string, name: string | null, anonymous: string): number => {
      this.described.push(name === null && kind !== 'block' ? [kind] : [kind, name ?? anonymous]);
      return scope.slot(name ?? anonymous);
    };
    this.leading.push(...list.requireds.map(positional));
    for (const { name, value } of list.optionals as N.OptionalParameterNode[]) {
      this.optional.push({ slot: named('opt', name, ''), fallback: scope.compile(value) });
    }
    if (list.rest instanceof N.RestParameterNode) this.rest = named('rest', list.rest.name, '*');
    this.hasTrailingComma = list.rest instanceof N.ImplicitRestNode;
    this.trailing.push(...list.posts.map(positional));
    const keywords = list.keywords as (N.RequiredKeywordParameterNode | N.OptionalKeywordParameterNode)[];
    for (const node of keywords) {
      const fallback = node instanceof N.OptionalKeywordParameterNode ? scope.compile(node.value) : undefined;
      this.keywords.push({ key: symbol(node.name), slot: scope.slot(node.name), fallback });
    }
    for (const { key, fallback } of this.keywords) if (!fallback) this.described.push(['keyreq', key.name]);
    for (const { key, fallback } of this.keywords) if (fallback) this.described.push(['key', key.name]);
    const { keywordRest } = list;
    if (keywordRest instanceof N.KeywordRestParameterNode) this.keywordRest = named('keyrest', keywordRest.name, '**');
    else if (keywordRest instanceof N.ForwardingParameterNode) {
      this.rest = named('rest', '*', '');
      this.keywordRest = named('keyrest', '**', '');
      this.block = named('block', '&', '');
    } else if (keywordRest) {
      this.refusesKeywords = true;
      this.described.push(['nokey']);
    }
    if (list.block instanceof N.BlockParameterNode) this.block = named('block', list.block.name, '&');
  }

  private required(scope: Scope, name: string): Assign {
    const isRepeated = this.described.some((parameter) => parameter[1] === name);
    this.described.push(['req', name]);
    return isRepeated ? () => {} : scope.write(name);
  }
}

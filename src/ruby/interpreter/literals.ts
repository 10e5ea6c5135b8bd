import * as N from '@ruby/prism/src/nodes.js';
import { textFromBytes } from '../../base/bytes.js';
import { compileRegex, type RubyRegex } from '../../text/regex.js';
import { toInteger } from '../../values/numbers.js';
import { Float, type Integer } from '../../values/value.js';
import { append } from '../core/string/text.js';
import {
  BINARY,
  RArray,
  RRange,
  RRegexp,
  RString,
  type RValue,
  str,
  symbol,
  US_ASCII,
  UTF_8,
} from '../object/objects.js';
import type { Frame } from '../runtime/frame.js';
import { toS } from '../runtime/protocols.js';
import { compileHash, compileList } from './arguments.js';
import { CallSite } from './call-site.js';
import { Operand } from './operand.js';
import { type Code, nothing, type Rule, rule, type Scope } from './scope.js';

type TextCode = (frame: Frame) => string;
type RegexNode = N.RegularExpressionNode | N.InterpolatedRegularExpressionNode;

const constant =
  (value: RValue): Code =>
  () =>
    value;

export const literalRules = (): Rule[] => [
  rule(N.NilNode, () => nothing),
  rule(N.TrueNode, () => constant(true)),
  rule(N.FalseNode, () => constant(false)),
  rule(N.SelfNode, () => (frame) => frame.self),
  rule(N.IntegerNode, (node) => constant(integerOf(node.location.slice()))),
  rule(N.FloatNode, (node) => constant(new Float(node.value))),
  rule(N.RationalNode, (node, scope) => {
    const [whole, fraction = ''] = node.location.slice().replace(/_|r$/g, '').split('.');
    const parts = [
      integerOf(fraction ? (whole + fraction).replace(/^[-+]?/, '$&0d') : whole),
      toInteger(10n ** BigInt(fraction.length)),
    ];
    return kernelCall(node, scope, 'Rational', () => [...parts]);
  }),
  rule(N.ImaginaryNode, (node, scope) => {
    const imaginary = scope.compile(node.numeric);
    return kernelCall(node, scope, 'Complex', (frame) => [0, imaginary(frame)]);
  }),
  rule(N.StringNode, compileString),
  rule(N.InterpolatedStringNode, (node, scope) => {
    const make = compileInterpolation(node.parts, scope);
    const isFrozen = node.isFrozen() && node.parts.every((part) => part instanceof N.StringNode);
    return isFrozen ? (frame) => make(frame).freeze() : make;
  }),
  rule(N.SymbolNode, (node) => constant(symbol(textOf(node.unescaped)))),
  rule(N.InterpolatedSymbolNode, (node, scope) => {
    const text = compileParts(node.parts, scope);
    return (frame) => symbol(text(frame));
  }),
  rule(N.XStringNode, (node, scope) => kernelCall(node, scope, '`', () => [str(textOf(node.unescaped))])),
  rule(N.InterpolatedXStringNode, (node, scope) => {
    const text = compileParts(node.parts, scope);
    return kernelCall(node, scope, '`', (frame) => [str(text(frame))]);
  }),
  rule(N.RegularExpressionNode, compileRegexp),
  rule(N.InterpolatedRegularExpressionNode, compileRegexp),
  rule(N.EmbeddedStatementsNode, (node, scope) => scope.compile(node.statements)),
  rule(N.EmbeddedVariableNode, (node, scope) => scope.compile(node.variable)),
  rule(N.ImplicitNode, (node, scope) => scope.compile(node.value)),
  rule(N.ArrayNode, (node, scope) => {
    const list = compileList(node.elements, scope);
    return (frame) => new RArray(list(frame));
  }),
  rule(N.HashNode, (node, scope) => compileHash(node.elements, scope)),
  rule(N.KeywordHashNode, (node, scope) => compileHash(node.elements, scope)),
  rule(N.RangeNode, compileRange),
  rule(N.SourceFileNode, (_node, scope) => () => str(scope.unit.source.path || '(eval)')),
  rule(N.SourceLineNode, (node, scope) => constant(scope.unit.source.lineAt(scope.span(node.location).start))),
  rule(N.SourceEncodingNode, () => (frame) => frame.vm.constant('Encoding::UTF_8')),
];

/** From the text, since prism's reader overflows at 2^31. */
function integerOf(literal: string): Integer {
  const digits = literal
    .replace(/^[-+]|_/g, '')
    .replace(/^0(?=\d)/, '0o')
    .replace(/^0d/i, '');
  return toInteger(literal.startsWith('-') ? -BigInt(digits) : BigInt(digits));
}

/** Prism gives bytes that are not text as one character each. */
export function textOf({ value, encoding, validEncoding }: N.RubyString): string {
  return validEncoding && encoding !== 'ascii-8bit' ? value : textFromBytes(Buffer.from(value, 'latin1'));
}

function compileString(node: N.StringNode): Code {
  const isBinary = node.unescaped.encoding === 'ascii-8bit';
  const text = isBinary ? RString.fromBytes(Buffer.from(node.unescaped.value, 'latin1')).text : textOf(node.unescaped);
  const encoding = isBinary ? BINARY : UTF_8;
  return node.isFrozen() ? () => new RString(text, encoding).freeze() : () => new RString(text, encoding);
}

function compileInterpolation(nodes: readonly N.Node[], scope: Scope): (frame: Frame) => RString {
  const parts = nodes.map((node) => (node instanceof N.StringNode ? textOf(node.unescaped) : embedded(node, scope)));
  // Ruby starts from the first value, and so from its encoding, where literal text comes only after it.
  const startsFromValue = typeof parts[0] !== 'string' && parts.some((part) => typeof part === 'string');
  /** Goes on from the part at `from`, whose value is a string in another encoding. */
  const mixEncodings = (frame: Frame, start: string, from: number, foreign: RString): RString => {
    const { vm } = frame;
    const result = new RString(start, from === 0 && startsFromValue ? foreign.encoding : UTF_8);
    for (let i = from; i < parts.length; i++) {
      const part = parts[i];
      const value = i === from ? foreign : typeof part === 'string' ? part : part.in(frame);
      if (value instanceof RString && isForeign(value)) append(vm, result, value);
      else if (result.encoding === UTF_8) result.text += typeof value === 'string' ? value : toS(vm, value);
      else append(vm, result, str(typeof value === 'string' ? value : toS(vm, value)));
    }
    vm.checkSize(result.text.length);
    return result;
  };
  const conversions = nodes.map((node) => new CallSite('to_s', scope.span(node.location), 'self'));
  return (frame) => {
    let text = '';
    for (let i = 0; i < parts.length; i++) {
      const part = parts[i];
      if (typeof part === 'string') {
        text += part;
        continue;
      }
      const value = part.in(frame);
      if (!(value instanceof RString)) text += converted(frame, conversions[i], value);
      else if (value.encoding === UTF_8 || !isForeign(value)) text += value.text;
      else return mixEncodings(frame, text, i, value);
    }
    frame.vm.checkSize(text.length);
    return new RString(text);
  };
}

function embedded(node: N.Node, scope: Scope): Operand {
  const statements = node instanceof N.EmbeddedStatementsNode ? node.statements?.body : undefined;
  return new Operand(statements?.length === 1 ? statements[0] : node, scope);
}

function isForeign({ encoding }: RString): boolean {
  return encoding !== UTF_8 && encoding !== US_ASCII;
}

/** As `toS`, with the method cached at the place. */
function converted(frame: Frame, site: CallSite, value: RValue): string {
  if (typeof value === 'number') return String(value);
  const text = site.call(frame, value, []);
  return text instanceof RString ? text.text : frame.vm.addressed(value);
}

function compileParts(nodes: readonly N.Node[], scope: Scope): TextCode {
  if (nodes.length === 1) {
    const only = embedded(nodes[0], scope);
    return (frame) => toS(frame.vm, only.in(frame));
  }
  const make = compileInterpolation(nodes, scope);
  return (frame) => make(frame).text;
}

export function isRegexpLiteral(node: N.Node): node is RegexNode {
  return node instanceof N.RegularExpressionNode || node instanceof N.InterpolatedRegularExpressionNode;
}

function compileRegexp(node: RegexNode, scope: Scope): Code {
  const regex = compileRegexOf(node, scope);
  return (frame) => new RRegexp(regex(frame)).freeze();
}

export function flagsOf(node: RegexNode): string {
  const flags = { m: node.isMultiLine(), i: node.isIgnoreCase(), x: node.isExtended(), n: node.isAscii8bit() };
  return Object.entries(flags)
    .map(([flag, isSet]) => (isSet ? flag : ''))
    .join('');
}

export function compileRegexOf(node: RegexNode, scope: Scope): (frame: Frame) => RubyRegex {
  const flags = flagsOf(node);
  const span = scope.span(node.location);
  const source = compileSource(node, scope);
  const isFixed = node instanceof N.RegularExpressionNode;
  let regex: RubyRegex | undefined;
  return (frame) => {
    if (regex && isFixed) return regex;
    const text = source(frame);
    frame.at = span;
    if (text !== regex?.source) regex = compileRegex(text, flags);
    return regex as RubyRegex;
  };
}

function compileSource(node: RegexNode, scope: Scope): TextCode {
  if (node instanceof N.RegularExpressionNode) return () => textOf(node.unescaped);
  const text = compileParts(node.parts, scope);
  const once = (): { text?: string } => ({});
  if (!node.isOnce()) return text;
  return (frame) => {
    frame.vm.touch('a pattern that is made once');
    const made = frame.vm.state(once);
    made.text ??= text(frame);
    return made.text;
  };
}

function compileRange(node: N.RangeNode, scope: Scope): Code {
  const [left, right] = [scope.compile(node.left), scope.compile(node.right)];
  const exclusive = node.isExcludeEnd();
  const site = new CallSite('new', scope.span(node.location));
  return (frame) => {
    const begin = left(frame);
    const end = right(frame);
    const isPlain = typeof begin === 'number' && (typeof end === 'number' || end === null);
    if (isPlain) return new RRange(begin, end, exclusive).freeze();
    return site.call(frame, frame.vm.classNamed('Range'), [begin, end, exclusive]);
  };
}

function kernelCall(node: N.Node, scope: Scope, name: string, args: (frame: Frame) => RValue[]): Code {
  const site = new CallSite(name, scope.span(node.location), 'self');
  return (frame) => site.call(frame, frame.self, args(frame));
}

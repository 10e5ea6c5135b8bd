// What is being written at a place, from the tokens before it. The file need not parse.
import { quietly } from '../base/errors.js';
import { Source } from '../base/source.js';
import { scanSource } from '../syntax/lexer/scanner.js';
import * as T from '../syntax/lexer/tokens.js';
import { plainName } from '../syntax/names.js';
import type { Cursor } from './documents.js';

/** The tokens inside one open bracket. A bracket in it that is closed again leaves only its two ends. */
export interface Level {
  readonly opener: T.Token | undefined;
  readonly tokens: T.Token[];
  readonly outer: Level | undefined;
}

export interface OpenResource {
  readonly type: string;
  /** Where the title is a plain string or word. */
  readonly title: string | undefined;
  readonly isAtTitle: boolean;
  /** The attributes so far. */
  readonly given: readonly string[];
  /** The tokens of the attribute in hand. */
  readonly attribute: readonly T.Token[];
}

const CLOSERS = new Set(T.CLOSER_OF.values());
/** After these, a name and a brace are no resource. */
const BEFORE_BLOCKS = new Set([T.Class, T.Define, T.Inherits, T.NodeKeyword, T.FunctionKeyword, T.ShiftRight, T.Case]);

export function is(token: T.Token | undefined, ...types: T.Token['tokenType'][]): boolean {
  return token !== undefined && types.includes(token.tokenType);
}

/** Undefined in a comment or in a template's text. */
export function levelAt({ summary: { source, file } }: Cursor, offset: number): Level | undefined {
  const isTemplate = file.language === 'epp';
  const text = source.text.slice(0, offset).replace(/^\ufeff/, ' ');
  if (isTemplate && text.lastIndexOf('<%') <= text.lastIndexOf('%>')) return undefined;
  const closed = new Source('', isTemplate ? `${text} %>` : `${text} `);
  const scanned = quietly(() => scanSource(closed, isTemplate ? 'epp' : 'puppet', source.limits));
  if (!scanned || scanned.comments.some(({ start, end }) => start < offset && offset < end)) return undefined;
  let level: Level = { opener: undefined, tokens: [], outer: undefined };
  for (const token of scanned.tokens.filter(({ startOffset }) => startOffset < offset)) {
    if (CLOSERS.has(token.tokenType)) level = level.outer ?? level;
    level.tokens.push(token);
    if (T.CLOSER_OF.has(token.tokenType)) level = { opener: token, tokens: [], outer: level };
  }
  return level;
}

/** The tokens before a level's bracket, the nearest first. */
export function leadOf({ outer }: Level): T.Token[] {
  return outer?.tokens.slice(-4, -1).reverse() ?? [];
}

export function callOf(level: Level): { name: string; position: number } | undefined {
  const [name, before] = leadOf(level);
  if (!is(level.opener, T.LeftParenthesis) || !is(name, T.Name) || BEFORE_BLOCKS.has(before?.tokenType))
    return undefined;
  const position = level.tokens.filter((token) => is(token, T.Comma)).length + (is(before, T.Dot) ? 1 : 0);
  return { name: plainName(name.image), position };
}

export function resourceOf(level: Level): OpenResource | undefined {
  const [last, before, third] = leadOf(level);
  const isOverride = is(last, T.RightBracket) && is(third, T.TypeName);
  const isCollector = is(last, T.VirtualEnd, T.ExportedEnd);
  const type = isCollector ? collectedType(level) : isOverride ? third : last;
  if (!type || !is(level.opener, T.LeftBrace) || !is(type, T.Name, T.TypeName, T.Class)) return undefined;
  if (!isCollector && !isOverride && (BEFORE_BLOCKS.has(before?.tokenType) || isOperator(before))) return undefined;
  const body = level.tokens.slice(level.tokens.findLastIndex((token) => is(token, T.Semicolon)) + 1);
  const colon = body.findIndex((token) => is(token, T.Colon));
  return {
    type: plainName(type.image),
    title: colon === 1 && is(body[0], T.PlainString, T.Name) ? body[0].image : undefined,
    isAtTitle: colon < 0 && !is(type, T.TypeName),
    given: body.filter((_, at) => is(body[at + 1], T.FatArrow)).map(({ image }) => image),
    attribute: body.slice(body.findLastIndex((token) => is(token, T.Comma, T.Colon)) + 1),
  };
}

function collectedType({ outer }: Level): T.Token | undefined {
  return outer?.tokens.findLast((_, at, all) => is(all[at + 1], T.VirtualStart, T.ExportedStart));
}

function isOperator(token: T.Token | undefined): boolean {
  return token?.tokenType.CATEGORIES?.includes(T.BinaryOperator) ?? false;
}

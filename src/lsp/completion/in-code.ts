// What can come next in a manifest or a template.
import { CompletionItemKind as Kind } from 'vscode-languageserver';
import { quietly } from '../../base/errors.js';
import { METAPARAMETERS } from '../../resources/core-schemas.js';
import { wordsOfAttribute } from '../../resources/validation/index.js';
import * as T from '../../syntax/lexer/tokens.js';
import { ANY, parseType } from '../../types/index.js';
import type { Type } from '../../values/rich.js';
import type { Cursor } from '../documents.js';
import { definedBy } from '../signature-help.js';
import { callOf, is, type Level, leadOf, levelAt, type OpenResource, resourceOf } from '../surroundings.js';
import * as offer from './candidates.js';

/** The candidates, and the text before the cursor that each would replace. */
export type Offer = readonly [typed: string, candidates: readonly offer.Candidate[]];

const KEYWORDS =
  'class define function type node if elsif else unless case inherits and or in true false undef default';
const INCLUDES = /^(include|contain|require)$/;
/** A variable, its keys so far, and the start of another. */
const KEYS = /(?:\$\{?|@|scope\[['"])([\w:]+)(?:['"]\])?((?:\[[^[\]]+\])*)\[\s*(['"]?)([\w-]*)$/;
const DUG_KEYS = /\$\{?([\w:]+)\.dig\(((?:['"][\w-]+['"],\s*)*)(['"]?)([\w-]*)$/;
const DOTTED_KEYS = /(?:\bfact\(|\$\{?([\w:]+)\.get\()['"]((?:[\w-]+\.)*)([\w-]*)$/;

const inQuotes = (text: string): string => `'${text.replace(/[\\']/g, '\\$&')}'`;
const wordsIn = (text: string): string[] => text.match(/[\w-]+/g) ?? [];

/** `line` is the text before the cursor on its line. */
export function offerInCode(cursor: Cursor, line: string): Offer | undefined {
  const keyed = KEYS.exec(line) ?? DUG_KEYS.exec(line);
  if (keyed) {
    const [, variable, keys, quote, typed] = keyed;
    const found = offer.members(cursor, variable, wordsIn(keys));
    return [typed, quote ? found : found.map((one) => ({ ...one, text: inQuotes(one.label) }))];
  }
  const dotted = DOTTED_KEYS.exec(line);
  if (dotted) return [dotted[3], offer.members(cursor, dotted[1] ?? 'facts', wordsIn(dotted[2]))];
  const isErb = cursor.summary.file.language === 'erb';
  const variable = (isErb ? /(?:(?<!\w)@|(?:scope\[|lookupvar\()['"])([\w:]*)$/ : /\$\{?([\w:]*)$/).exec(line)?.[1];
  if (variable !== undefined) return [variable, offer.variables(cursor, variable)];
  if (isErb) return undefined;
  const [whole, quoted, bare] = /(?<![\w'"}])['"]([\w:./-]*)$|((?:(?:::)?\w+(?:::\w+)*(?:::)?|::)?)$/.exec(
    line,
  ) as string[];
  const level = levelAt(cursor, cursor.offset - whole.length);
  // Further on in a string, the scanner finds no end to it.
  const isInText =
    is(level?.tokens.at(-1), T.Unreadable) ||
    level?.tokens.slice(-9).some((token) => is(token, T.Unreadable) && token.end >= cursor.offset - whole.length);
  if (!level || isInText) return undefined;
  const typed = (quoted ?? bare).replace(/^::/, '');
  const quote = quoted === undefined ? inQuotes : String;
  return [typed, expectedAt(cursor, level, quote) ?? (quoted === undefined ? wordsAt(cursor, level, typed) : [])];
}

/** Where the place calls for one kind of thing. */
function expectedAt(cursor: Cursor, level: Level, quote: (text: string) => string): offer.Candidate[] | undefined {
  const { index } = cursor;
  const { tokens } = level;
  const asStrings = (all: offer.Candidate[]): offer.Candidate[] =>
    all.map((one) => ({ ...one, text: quote(one.label) }));
  const resource = resourceOf(level);
  if (resource?.isAtTitle) return resource.type === 'class' ? asStrings(offer.classes(index)) : [];
  const inResource = resource && expectedInResource(cursor, resource, quote);
  if (inResource) return inResource;
  const call = callOf(level);
  if (is(tokens.at(-1), T.Inherits) || INCLUDES.test(call?.name ?? statementOf(tokens))) return offer.classes(index);
  if (is(level.opener, T.LeftBracket) && leadOf(level)[0]?.image === 'Class') return asStrings(offer.classes(index));
  if (call && tokens.length === 0) {
    if (/^(epp|template)$/.test(call.name)) return asStrings(offer.templates(index, call.name === 'epp'));
    if (/^(lookup|hiera\w*)$/.test(call.name)) return asStrings(offer.keysInData(index));
  }
  const values = offer.valuesOf(typeExpectedAt(cursor, level), quote);
  return values.length > 0 ? values : undefined;
}

/** The function of a statement such as `include a, b,`. */
function statementOf(tokens: readonly T.Token[]): string {
  let at = tokens.length - 1;
  while (is(tokens[at], T.Comma) && is(tokens[at - 1], T.Name, T.PlainString)) at -= 2;
  return is(tokens[at], T.Name) ? tokens[at].image : '';
}

function expectedInResource(
  cursor: Cursor,
  resource: OpenResource,
  quote: (text: string) => string,
): offer.Candidate[] | undefined {
  const { index, summary } = cursor;
  const { type, given, attribute } = resource;
  const schema = type === 'class' ? undefined : index.joins.loader.findResourceType(type, summary)?.schema;
  const defined = schema ? undefined : definedBy(cursor, resource);
  if (attribute.length === 0) {
    const own = defined ? offer.parametersOf(defined) : offer.named(Kind.Property, schema?.attributes ?? []);
    return [...own, ...offer.named(Kind.Keyword, METAPARAMETERS)]
      .filter(({ label }) => !given.includes(label))
      .map((one) => ({ ...one, text: `${one.label} => ` }));
  }
  if (attribute.length !== 2 || !is(attribute[1], T.FatArrow)) return undefined;
  const name = attribute[0].image;
  const values = schema
    ? offer.named(Kind.EnumMember, wordsOfAttribute(type, name))
    : offer.valuesOf(offer.typeOfParameter(index, defined, name), quote);
  return values.length > 0 ? values : undefined;
}

/** That of a variable which is compared or chosen by, of a parameter's default, or of a function's argument. */
function typeExpectedAt(cursor: Cursor, level: Level): Type {
  const { index, summary } = cursor;
  const { loader, annotations } = index.joins;
  const { tokens, opener } = level;
  const [variable, operator] = [tokens.at(-2), tokens.at(-1)];
  if (variable && is(variable, T.Variable) && /^[=!]=$/.test(operator?.image ?? ''))
    return offer.typeOfVariable(cursor, variable.image);
  if (variable && is(variable, T.Variable) && is(operator, T.Equals) && is(opener, T.LeftParenthesis)) {
    const first = tokens[tokens.findLastIndex((token) => is(token, T.Comma)) + 1];
    const written = summary.source.text.slice(first.startOffset, variable.startOffset);
    return (written && quietly(() => parseType(written, loader.typesFor(summary)))) || ANY;
  }
  if (tokens.length > 0 && !is(operator, T.Comma, T.RightBrace)) return ANY;
  const [last, before] = leadOf(level);
  const test = is(opener, T.SelectorBrace) ? before : is(before, T.Case) ? last : undefined;
  if (test && is(test, T.Variable)) return offer.typeOfVariable(cursor, test.image);
  const call = callOf(level);
  const defined = call && loader.findFunction(call.name, summary)?.defined;
  return defined ? annotations.typeOf(defined.node.parameters[call.position]?.type, defined.summary) : ANY;
}

function wordsAt({ index }: Cursor, { tokens }: Level, typed: string): offer.Candidate[] {
  if (is(tokens.at(-1), T.Dot)) return offer.functions(index);
  if (/^[A-Z]/.test(typed)) return offer.types(index);
  const keywords = offer.named(Kind.Keyword, KEYWORDS.split(' '));
  return [...keywords, ...offer.resourceTypes(index), ...offer.functions(index), ...(typed ? [] : offer.types(index))];
}

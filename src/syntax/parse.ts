import { isRescuable, PupcError } from '../base/errors.js';
import type { Limits } from '../base/limits.js';
import { Source, type Span } from '../base/source.js';
import { scanSource } from './lexer/scanner.js';
import { type Parsed, PuppetParser } from './parser/parser.js';
import { savedTree } from './saved-tree.js';
import type { EppTemplate, Expression, Program } from './tree.js';
import { problemOfBase64, problemOfJson } from './validation/embedded.js';
import { rule } from './validation/rule.js';
import { type Validate, validatorWith } from './validation/validate.js';

let parser: PuppetParser | undefined;
let validate: Validate | undefined;

/** Here and not among the other rules, since the syntax may be Puppet's own. */
const heredocsHoldTheirSyntax = rule(['heredoc'], ({ syntax, text }) => {
  if (syntax !== '' && text.kind === 'string') checkHeredocSyntax(syntax, text.value, text);
});

/** Parses and validates, and throws on any error. */
export function parseManifest(source: Source, limits: Limits = source.limits): Program {
  return parse(source, (reader) => reader.readManifest(source, scanSource(source, 'puppet', limits), limits));
}
parseManifest.savedAs = savedTree<Program>('manifest');

export function parseEpp(source: Source, limits: Limits = source.limits): EppTemplate {
  return parse(source, (reader) => reader.readTemplate(source, scanSource(source, 'epp', limits), limits));
}
parseEpp.savedAs = savedTree<EppTemplate>('template');

/** Text that is one expression, such as a type. */
export function parseExpression(source: Source, limits: Limits = source.limits): Expression {
  const program = parseManifest(source, limits);
  if (program.body.length === 1) return program.body[0];
  throw new PupcError('Expected one expression', { kind: 'syntax', span: program.body[1] ?? program });
}

function parse<Root extends Program | EppTemplate>(source: Source, read: (parser: PuppetParser) => Parsed<Root>): Root {
  parser ??= new PuppetParser();
  validate ??= validatorWith(heredocsHoldTheirSyntax);
  try {
    const { root, untitled } = read(parser);
    validate(root, untitled);
    return root;
  } catch (error) {
    // Chevrotain, unwinding from a full stack, may raise a RangeError of its own.
    if (!(error instanceof RangeError)) throw error;
    throw new PupcError('Expressions are nested too deeply', { kind: 'limit', span: { source, start: 0, end: 0 } });
  }
}

/**
 * Checks a heredoc's text against its syntax tag. The parser does so for plain text;
 * text with interpolation can be checked only once it is evaluated. An unknown tag passes.
 */
export function checkHeredocSyntax(syntax: string, text: string, span: Span): void {
  // Of `a+b+json`, Puppet tries the whole, then `b+json`, then `json`.
  const problem = problemOf(syntax.slice(syntax.lastIndexOf('+') + 1), text);
  if (problem === undefined) return;
  throw new PupcError(`Invalid produced text having syntax: '${syntax}'. ${problem}`, { kind: 'syntax', span });
}

function problemOf(language: string, text: string): string | undefined {
  if (language === 'json') return problemOfJson(text);
  if (language === 'base64') return problemOfBase64(text);
  if (language !== 'pp' && language !== 'epp') return undefined;
  try {
    (language === 'pp' ? parseManifest : parseEpp)(new Source('', text));
    return undefined;
  } catch (error) {
    if (!isRescuable(error)) throw error;
    const { line, column } = error.location;
    const place = line ? ` (line: ${line}, column: ${column})` : '';
    return `${language.toUpperCase()} syntax checker: "${error.message}${place}"`;
  }
}

import { isRescuable, PupcError } from '../base/errors.js';
import type { Limits } from '../base/limits.js';
import { savedAsHint } from '../base/saved-as.js';
import { Source, type Span } from '../base/source.js';
import { scanSource } from './lexer/scanner.js';
import { type Parsed, PuppetParser } from './parser/parser.js';
import { type Input, NO_INPUT } from './parser/reader.js';
import { savedTree } from './saved-tree.js';
import type { EppTemplate, Expression, Program } from './tree.js';
import { problemOfBase64, problemOfJson } from './validation/embedded.js';
import { errorOf, throwFindings } from './validation/findings.js';
import { rule } from './validation/rule.js';
import { validatorWith } from './validation/validate.js';

let parser: PuppetParser | undefined;

/** Here and not among the other rules, since the syntax may be Puppet's own. */
const heredocsHoldTheirSyntax = rule(['heredoc'], ({ syntax, text }) => {
  if (syntax !== '' && text.kind === 'string') checkHeredocSyntax(syntax, text.value, text);
});
const validate = validatorWith(heredocsHoldTheirSyntax);

type Root = Program | EppTemplate;

interface Language<Tree extends Root> {
  readonly name: 'puppet' | 'epp';
  read(parser: PuppetParser, input: Input): Parsed<Tree>;
}

const MANIFEST: Language<Program> = { name: 'puppet', read: (reader, input) => reader.readManifest(input) };
const TEMPLATE: Language<EppTemplate> = { name: 'epp', read: (reader, input) => reader.readTemplate(input) };

/** Parses and validates, and throws the error that Puppet would. */
export function parseManifest(source: Source, limits: Limits = source.limits): Program {
  return parse(MANIFEST, source, limits);
}
parseManifest.savedAs = savedTree<Program>('manifest');

export function parseEpp(source: Source, limits: Limits = source.limits): EppTemplate {
  return parse(TEMPLATE, source, limits);
}
parseEpp.savedAs = savedTree<EppTemplate>('template');

export interface Recovered<Tree extends Root> {
  /** After a syntax error it lacks the broken statement, attribute, parameter or entry, and has not been validated. */
  readonly root: Tree;
  /** The syntax errors in order or, where there are none, the errors of validation. */
  readonly errors: readonly PupcError[];
}

/** Reads as much of a file as it can, for tools that show all errors or work on unfinished code. */
export function recoverManifest(source: Source): Recovered<Program> {
  return recover(MANIFEST, source);
}

export function recoverEpp(source: Source): Recovered<EppTemplate> {
  return recover(TEMPLATE, source);
}

/** Text that is one expression, such as a type. */
export function parseExpression(source: Source, limits: Limits = source.limits): Expression {
  const program = parseManifest(source, limits);
  if (program.body.length === 1) return program.body[0];
  throw new PupcError('Expected one expression', { kind: 'syntax', span: program.body[1] ?? program });
}

function parse<Tree extends Root>(language: Language<Tree>, source: Source, limits: Limits): Tree {
  return withinStack(source, () => {
    const { root, untitled } = read(language, { ...scanSource(source, language.name, limits), source, limits });
    throwFindings(validate(root, untitled));
    return root;
  });
}

function recover<Tree extends Root>(language: Language<Tree>, source: Source): Recovered<Tree> {
  const { limits } = source;
  const errors: PupcError[] = [];
  let { root } = read(language, { ...NO_INPUT, source });
  try {
    withinStack(source, () => {
      const parsed = read(language, { ...scanSource(source, language.name, limits), source, limits, errors });
      root = parsed.root;
      if (errors.length === 0) for (const finding of validate(root, parsed.untitled)) errors.push(errorOf(finding));
      else errors.sort((a, b) => (a.span?.start ?? 0) - (b.span?.start ?? 0));
    });
  } catch (thrown) {
    if (!(thrown instanceof PupcError)) throw thrown;
    errors.push(thrown);
  }
  if (isRescuable(errors[0])) errors[0].hint = savedAsHint(source) ?? errors[0].hint;
  return { root, errors };
}

function read<Tree extends Root>(language: Language<Tree>, input: Input): Parsed<Tree> {
  parser ??= new PuppetParser();
  return language.read(parser, input);
}

function withinStack<Result>(source: Source, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    // Chevrotain, unwinding from a full stack, may raise a RangeError of its own.
    if (!(error instanceof RangeError)) throw error;
    throw new PupcError('Expressions are nested too deeply', {
      kind: 'limit',
      errorCode: 'stack-overflow',
      span: { source, start: 0, end: 0 },
    });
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

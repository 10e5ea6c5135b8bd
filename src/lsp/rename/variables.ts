// Renames a variable or a parameter, with its callers, its templates and its data.
import {
  type Frame,
  type Occurrence,
  type OuterRead,
  occurrencesIn,
  occurrencesOf,
  type Summary,
  type SymbolName,
  type Variable,
  variablesAt,
} from '../../analysis/index.js';
import { type Span, textOf } from '../../base/source.js';
import { METAPARAMETERS } from '../../resources/core-schemas.js';
import type { Node } from '../../syntax/index.js';
import { holds, isQuoted } from '../documents.js';
import { assertArgumentsAreWritten, renameAttribute, renameInComment } from './parameters.js';
import type { Renaming } from './renaming.js';

const NAME = /^[a-z_]\w*$/;
const RESERVED = /^(title|name|facts|trusted|server_facts|module_name|caller_module_name)$/;
/** A call that takes a variable's name in a string, as far as that name. */
const ASKING = String.raw`(?:getvar|defined|(?:has_variable|exist|include|bound)\?)\(?\s*['"]\\?\$?(?:::)?`;

export function renameVariable(
  renaming: Renaming,
  symbol: SymbolName,
  frame: Frame,
  variable: Variable,
  name: string,
): void {
  const { index } = renaming;
  const old = variable.name;
  const isAttribute = !!variable.parameter && !!frame.prefix;
  if (!NAME.test(name)) renaming.refuse(`'${name}' is not a valid name`);
  if (RESERVED.test(name) || (isAttribute && METAPARAMETERS.has(name))) renaming.refuse(`Puppet sets $${name} itself`);
  const found = occurrencesOf(index, symbol);
  const home = index.summaryAt(frame.node.source.path) as Summary;
  const touched = [...new Set([home, ...found.flatMap(({ span }) => index.summaryAt(span.source.path) ?? [])])];
  const templates = templatesOf(renaming, home, frame, old);
  renaming.assertParsed(old, [...touched, ...templates]);
  if (frame.prefix !== undefined)
    renaming.assertParsed(isAttribute ? frame.prefix : frame.prefix ? symbol.name : old, renaming.summaries);
  for (const { span } of found) renaming.replace(span, old, name);
  for (const summary of new Set([...touched, ...templates])) {
    assertAlone(renaming, summary, symbol, found);
    assertFree(renaming, summary, summary === home ? frame.node : undefined, found, name);
    assertWrittenOut(renaming, summary, symbol, old);
  }
  if (frame.prefix !== undefined) renaming.assertNotComputed('variable', symbol.name.replace(/^::/, ''));
  if (isAttribute) renameAttribute(renaming, frame, old, name);
  else if (frame.prefix) renaming.assertNotHeld(symbol.name);
  if (frame.node.kind === 'epp') assertArgumentsAreWritten(renaming, home);
  if (variable.parameter && frame.node.kind !== 'lambda') renameInComment(renaming, home, frame.node, old, name);
}

/** Those that may see the variable. One of the same module that has unknown callers may be rendered from Ruby. */
function templatesOf(renaming: Renaming, home: Summary, { node }: Frame, name: string): Summary[] {
  const { analyses, joins } = renaming.index;
  const isInside = (frame: Frame): boolean => frame.chain().some((one) => one.node === node);
  const names = new Set(
    home.mentions.flatMap((one) => (one.role === 'erb' && holds(node, one.span.start) ? one.name : [])),
  );
  return [...joins.corpus.all('templates')].filter((template) => {
    if (template.file.language !== 'erb') return false;
    if (names.has(template.file.name)) return true;
    if (!template.variables.has(name) || analyses.callersOf(template, 0).isComplete) return false;
    return template.file.module === home.file.module || analyses.possibleCallersOf(template).some(isInside);
  });
}

/** A template with two callers reads a variable of each under one name. */
function assertAlone(renaming: Renaming, { file }: Summary, symbol: SymbolName, found: readonly Occurrence[]): void {
  const starts = new Set(found.flatMap(({ span }) => (span.source.path === file.path ? span.start : [])));
  const other = occurrencesIn(renaming.index, file.path).find(
    ({ kind, name, span }) => kind === 'variable' && name !== symbol.name && starts.has(span.start),
  );
  if (other)
    renaming.refuse('a template reads it, and another caller of that template has not the same variable', other.span);
}

/** The new name must neither hide another variable nor be hidden by one. */
function assertFree(
  renaming: Renaming,
  summary: Summary,
  within: Node | undefined,
  found: readonly Occurrence[],
  name: string,
): void {
  const { index } = renaming;
  const { path, language } = summary.file;
  const isBare = ({ source, start }: Span): boolean => source.text[start - 1] !== ':';
  const uses = found.filter(({ span, role }) => span.source.path === path && role !== 'declaration' && isBare(span));
  const isInReach = ({ start }: Span): boolean =>
    within ? holds(within, start) : uses.length > 0 || language === 'erb';
  const taken = occurrencesIn(index, path).find(
    ({ kind, role, span }) =>
      (kind === 'variable' || (kind === 'fact' && !isQuoted(span))) &&
      role !== 'declaration' &&
      textOf(span) === name &&
      isBare(span) &&
      isInReach(span),
  );
  const inherited =
    uses.length > 0 &&
    variablesAt(index, path, uses[0].span.start).find((one) => one.name === name && !one.symbol.startsWith('::'));
  if (taken || inherited) renaming.refuse(`$${name} is in use`, taken?.span ?? uses[0].span);
}

/** Code may also reach a variable through a string, or from a template whose callers are not known. */
function assertWrittenOut(renaming: Renaming, summary: Summary, symbol: SymbolName, old: string): void {
  const edits = renaming.edits.get(summary.file.path);
  const { analyses } = renaming.index;
  const isInDoubt = (read: OuterRead): boolean =>
    read.isOwn === true || analyses.bindingsOf(summary, read).some(({ kind }) => kind === 'opaque');
  const read = summary.reads.find((one) => one.name === old && isInDoubt(one));
  if (read) renaming.refuse('a template that has unknown callers, or that sets it too, may read it', read.span);
  const computed = summary.computed.find(({ kind, parts }) => kind === 'variable' && parts.join('') === '');
  if (computed) renaming.refuse('a computed name could be its own', computed.span);
  const owner = symbol.name.includes('@') ? '' : symbol.name.slice(0, -old.length);
  const asked = `${ASKING}(?:${owner})?(${old})['".]`;
  for (const span of renaming.matchesIn(summary, asked))
    if (!edits?.has(span.start)) renaming.refuse('it is asked for by a name in a string', span);
}

import type { Range } from 'vscode-languageserver';
import { type Defined, definitionsOf, type Occurrence, typeAt } from '../analysis/index.js';
import { argumentsOf, literalText } from '../analysis/summary/literals.js';
import { quietly } from '../base/errors.js';
import { textOf } from '../base/source.js';
import { listOfNames } from '../base/wording.js';
import { extentOf, type Parameter } from '../syntax/index.js';
import { ANY } from '../types/index.js';
import { shortened } from '../why/showing.js';
import { parameterDoc, parameterText, type Usage, usageOf, usagesOfFunction, valuesText } from './descriptions.js';
import { docAbove } from './doc-comments.js';
import { type Cursor, holds, isQuoted } from './documents.js';
import { codeBlock, paragraphs, prose } from './markdown.js';
import { symbolsAt, variableOf } from './navigation.js';
import type { Valued } from './preview.js';

const WIDEST_TYPE = 400;
const MOST_ATTRIBUTES = 60;

export interface Description {
  readonly markdown: string;
  readonly range: Range;
  /** What stands there, where a compile can tell its value. */
  readonly valued?: Valued | undefined;
}

export function hoverAt(cursor: Cursor): Description | undefined {
  const { index, path, offset, places, summary } = cursor;
  // A fact in quotes is a key like any other.
  const symbol = symbolsAt(cursor).find(
    ({ kind, span }) => kind !== 'resource' && !(kind === 'fact' && isQuoted(span)),
  );
  const markdown = symbol && describe(cursor, symbol);
  if (symbol && markdown) {
    const span = holds(symbol.span, offset)
      ? symbol.span
      : { ...symbol.span, start: symbol.span.end - symbol.name.length };
    return { markdown, range: places.rangeOf(span), valued: valuedOf(cursor, symbol) };
  }
  const inner = summary.tree && typeAt(index, path, offset);
  const isKey =
    inner && summary.source.text[inner.span.start - 1] === '[' && summary.source.text[inner.span.end] === ']';
  const typed = isKey ? typeAt(index, path, inner.span.end + 1) : inner;
  // The type of a literal is no news, and that of a whole block would follow the pointer everywhere.
  if (!typed || !/^\$?\w.*[\])]$/.test(textOf(typed.span))) return undefined;
  const type = codeBlock(shortened(String(typed.type), WIDEST_TYPE));
  return { markdown: type, range: places.rangeOf(typed.span), valued: { kind: 'expression' } };
}

function valuedOf({ summary }: Cursor, { kind, role, name }: Occurrence): Valued | undefined {
  if (summary.file.language === 'data') return role === 'declaration' ? { kind: 'parameter', name } : undefined;
  if (kind === 'key' && summary.tree) return { kind: 'expression' };
  const isVariable = (kind === 'variable' || kind === 'fact') && role !== 'declaration';
  return isVariable && /^(puppet|epp|erb)$/.test(summary.file.language) ? { kind: 'variable' } : undefined;
}

function describe(cursor: Cursor, symbol: Occurrence): string | undefined {
  const { index, summary } = cursor;
  const { definitions, loader } = index.joins;
  const { kind, name } = symbol;
  switch (kind) {
    case 'variable':
    case 'fact':
      return describeVariable(cursor, symbol);
    case 'key':
      return paragraphs([codeBlock(name), valuesText(cursor, name) || 'No data file has this key.']);
    case 'function': {
      const usages = usagesOfFunction(index, name, summary);
      return (
        usages[0] &&
        paragraphs([codeBlock(usages.map((one) => heading('function', one)).join('\n')), prose(usages[0].doc)])
      );
    }
    case 'class':
      return describeDefined('class', definitions.find('classDefinition', name, summary));
    case 'type': {
      const alias = definitions.find('typeAlias', name, summary)?.node;
      if (alias)
        return paragraphs([codeBlock(shortened(textOf(extentOf(alias)), WIDEST_TYPE)), prose(docAbove(alias).text)]);
      const { schema, defined } = loader.findResourceType(name, summary) ?? {};
      if (!schema) return describeDefined('define', defined);
      const attributes = `A resource type with the attributes ${listOfNames([...schema.attributes], MOST_ATTRIBUTES)}.`;
      return paragraphs([codeBlock(name), prose(attributes)]);
    }
    case 'template': {
      const [file] = quietly(() => definitionsOf(index, symbol)) ?? [];
      const tree = file && index.summaryAt(file.span.source.path)?.tree;
      const parameters = tree?.kind === 'epp' && tree.parameters?.map(parameterText);
      return parameters ? codeBlock(`<%- | ${parameters.join(',\n      ')} | -%>`) : undefined;
    }
    default:
      return undefined;
  }
}

function heading(keyword: string, { name, parameters, tail }: Usage): string {
  const labels = parameters.map(({ label }) => label);
  const isShort = labels.join().length < 70;
  return `${keyword} ${name}(${isShort ? labels.join(', ') : `\n  ${labels.join(',\n  ')},\n`})${tail}`;
}

function describeDefined(keyword: string, defined: Defined | undefined): string | undefined {
  const usage = defined && usageOf(defined);
  return usage && paragraphs([codeBlock(heading(keyword, usage)), prose(usage.doc)]);
}

function describeVariable(cursor: Cursor, symbol: Occurrence): string {
  const { index, path, offset } = cursor;
  const [frame, variable] = (symbol.kind === 'variable' && variableOf(cursor, symbol)) || [];
  const type = (symbol.role === 'declaration' ? undefined : typeAt(index, path, offset)?.type) ?? variable?.type ?? ANY;
  const typed = `${shortened(String(type), WIDEST_TYPE)} $${textOf(symbol.span)}`;
  const { parameter, definitions = [] } = variable ?? {};
  if (!frame || !parameter)
    return paragraphs([codeBlock(typed), definitions[0] && prose(docAbove(definitions[0]).text)]);
  const isNarrowed = String(type) !== String(variable?.type) || (!parameter.type && type !== ANY);
  const keys = new Set([frame.node.kind === 'classDefinition' ? symbol.name : undefined, keyLookedUpBy(parameter)]);
  return paragraphs([
    codeBlock(parameterText(parameter) + (isNarrowed ? `\n# here: ${shortened(String(type), WIDEST_TYPE)}` : '')),
    frame.node.kind !== 'lambda' && prose(parameterDoc(frame.node, parameter)),
    ...Array.from(keys, (key) => key && valuesText(cursor, key)),
  ]);
}

/** As in `$port = lookup('site::port')`. */
function keyLookedUpBy({ defaultValue }: Parameter): string | undefined {
  const isLookup = defaultValue?.kind === 'call' && /^(lookup|hiera)$/.test(literalText(defaultValue.callee) ?? '');
  return isLookup ? literalText(argumentsOf(defaultValue)[0]) : undefined;
}

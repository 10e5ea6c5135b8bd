// Where each symbol is defined and used.
import { Source } from '../base/source.js';
import { plainName, withoutRoot } from '../syntax/names.js';
import type { CodeIndex } from './code-index.js';
import type { Binding } from './inference/analysis.js';
import { SECTIONS } from './project/layout.js';
import { argumentsOf, literalText } from './summary/literals.js';
import type { DataEntry, Mention, Summary } from './summary/summary.js';
import { type Occurrence, ownerAndLeaf, type SymbolName, spanOfName } from './symbols.js';

/** The classes that an entry of the data lists for inclusion. */
export function classesListedIn({ joins }: CodeIndex, { key, value, texts }: DataEntry): Occurrence[] {
  const isList =
    key === 'classes' || joins.corpus.mentions('key', key, ['code']).some(({ role }) => role === 'classes');
  const items = new Set(isList ? [value].flat() : []);
  return texts
    .filter(({ text }) => items.has(text) && /^(::)?\w[\w:]*$/.test(text))
    .map(({ text, span }) => ({
      kind: 'class',
      name: plainName(text),
      role: 'include',
      span: spanOfName(span, withoutRoot(text)),
    }));
}

/** The parameter that a Hiera key sets, if there is one. */
export function parameterOfKey({ joins }: CodeIndex, key: string): SymbolName | undefined {
  const [owner, leaf] = ownerAndLeaf(key);
  const isSet =
    key === `${owner}::${leaf}` &&
    joins.definitions.find('classDefinition', owner)?.node.parameters.some(({ name }) => name === leaf);
  return isSet ? { kind: 'variable', name: key } : undefined;
}

function symbolOf(index: CodeIndex, written: string, binding: Binding): SymbolName | undefined {
  const [owner, leaf] = ownerAndLeaf(written);
  if (binding.kind === 'variable') return { kind: 'variable', name: binding.variable.symbol };
  if (binding.kind === 'top' && index.joins.top.isFact(leaf)) return { kind: 'fact', name: leaf };
  return binding.kind === 'opaque' ? undefined : { kind: 'variable', name: `${owner}::${leaf}` };
}

/** A define's attribute is its parameter, and so one of its variables. */
function resolved({ joins }: CodeIndex, mention: Mention, summary: Summary): Occurrence {
  const isOfDefine =
    mention.kind === 'attribute' && joins.definitions.find('defineDefinition', ownerAndLeaf(mention.name)[0], summary);
  return isOfDefine ? { ...mention, kind: 'variable' } : mention;
}

/** The keys of the hash that a call of `epp` passes are the template's variables. */
function templateArguments(index: CodeIndex, { role, name, node }: Mention): Occurrence[] {
  const given =
    role === 'epp' && (node?.kind === 'call' || node?.kind === 'methodCall') ? argumentsOf(node)[1] : undefined;
  const path = given?.kind === 'hash' ? index.environment.findTemplate(name) : undefined;
  const frame = path === undefined ? undefined : index.analysisAt(path)?.frames[0];
  return (given?.kind === 'hash' ? given.entries : []).flatMap(({ key }) => {
    const variable = frame?.variables.get(literalText(key) ?? '');
    return variable
      ? { kind: 'variable', name: variable.symbol, role: 'declaration', span: spanOfName(key, variable.name) }
      : [];
  });
}

/** Every name in a file with the symbol that it stands for, in order. One place may stand for several. */
export function occurrencesIn(index: CodeIndex, path: string): Occurrence[] {
  const summary = index.summaryAt(path);
  if (!summary) return [];
  const { bindings, frames } = index.analyses.of(summary);
  const covered = new Set([
    ...Array.from(bindings.keys(), ({ end }) => end),
    ...summary.reads.map(({ span }) => span.end),
  ]);
  const found: Occurrence[] = summary.mentions
    .filter(({ kind, name, span }) => !name.endsWith('::*') && !(kind === 'variable' && covered.has(span.end)))
    .flatMap((mention) => [resolved(index, mention, summary), ...templateArguments(index, mention)]);
  const definitions = new Set<number>();
  for (const variable of frames.flatMap(({ variables }) => [...variables.values()])) {
    for (const span of variable.definitions) {
      definitions.add(span.end);
      found.push({ kind: 'variable', name: variable.symbol, role: 'definition', span });
    }
  }
  for (const [node, binding] of bindings) {
    const span = spanOfName(node, ownerAndLeaf(node.name)[1]);
    const symbol = definitions.has(span.end) ? undefined : symbolOf(index, node.name, binding);
    if (symbol) found.push({ ...symbol, role: 'use', span });
  }
  for (const read of summary.reads) {
    const symbols = index.analyses
      .bindingsOf(summary, read)
      .flatMap((binding) => symbolOf(index, read.name, binding) ?? []);
    for (const symbol of new Map(symbols.map((one) => [one.name, one])).values())
      found.push({ ...symbol, role: 'use', span: read.span });
  }
  for (const entry of summary.entries.values()) {
    const parameter = parameterOfKey(index, entry.key);
    if (parameter) {
      const [owner, leaf] = ownerAndLeaf(entry.key);
      const { source, start, end } = entry.span;
      found.push({ kind: 'class', name: owner, role: 'use', span: { source, start, end: start + owner.length } });
      found.push({ ...parameter, role: 'declaration', span: { source, start: end - leaf.length, end } });
    }
    found.push(...classesListedIn(index, entry));
  }
  return found.sort((a, b) => a.span.start - b.span.start);
}

/** Those that hold an offset, the narrowest first. */
export function occurrencesAt(index: CodeIndex, path: string, offset: number): Occurrence[] {
  return occurrencesIn(index, path)
    .filter(({ span }) => span.start <= offset && offset <= span.end)
    .sort((a, b) => a.span.end - a.span.start - (b.span.end - b.span.start));
}

/** A template or a file is defined by the start of the file itself. Empty for what Puppet has built in. */
export function definitionsOf(index: CodeIndex, symbol: SymbolName): Occurrence[] {
  const { kind, name } = symbol;
  const { environment, joins } = index;
  const isDefinition = (one: Occurrence): boolean =>
    one.role === 'definition' && one.kind === kind && one.name === name;
  if (kind === 'template' || kind === 'file') {
    const path = kind === 'file' ? environment.findFile(name) : environment.findTemplate(name);
    return path ? [{ ...symbol, role: 'definition', span: { source: new Source(path, ''), start: 0, end: 0 } }] : [];
  }
  if (kind === 'resource')
    return joins.corpus.mentions(kind, name, ['code']).filter(({ role }) => role === 'declaration');
  if (kind === 'variable')
    return homesOf(index, name).flatMap((path) => occurrencesIn(index, path).filter(isDefinition));
  const inPuppet =
    kind === 'key'
      ? []
      : joins.definitions
          .allNamed(name)
          .flatMap(({ summary }) => (summary.file.path ? summary.mentions.filter(isDefinition) : []));
  if (inPuppet.length > 0) return [...new Set(inPuppet)];
  const { names } = joins.loader;
  const plugin =
    kind === 'function'
      ? names.functionFiles(name)[0]
      : kind === 'type'
        ? (names.resourceTypeFile(name) ?? names.dataTypeFile(name))
        : undefined;
  return (plugin ? (index.summaryAt(plugin.path)?.mentions ?? []) : joins.corpus.mentions(kind, name)).filter(
    isDefinition,
  );
}

/** The files that may define a variable. */
export function homesOf({ joins }: CodeIndex, symbol: string): string[] {
  if (symbol.includes('@')) return [symbol.slice(symbol.indexOf('@') + 1, symbol.lastIndexOf(':'))];
  const [owner] = ownerAndLeaf(symbol);
  const summaries =
    owner === ''
      ? joins.corpus.summariesIn(undefined, 'code')
      : joins.definitions.allNamed(owner).map(({ summary }) => summary);
  return [...new Set(summaries.map(({ file }) => file.path))];
}

/** Each definition and use in the project and in the modules that it leads to. */
export function occurrencesOf(index: CodeIndex, symbol: SymbolName): Occurrence[] {
  const { corpus } = index.joins;
  const { kind, name } = symbol;
  const paths = new Set(corpus.mentions(kind, name).map(({ span }) => span.source.path));
  const add = (summaries: Iterable<Summary>, isWanted: (summary: Summary) => boolean): void => {
    for (const summary of summaries) if (isWanted(summary)) paths.add(summary.file.path);
  };
  if (kind === 'class') {
    const isNamed = (key: string): boolean => key.startsWith(`${name}::`);
    add(
      corpus.all('data'),
      ({ texts, entries }) => texts.has(name) || texts.has(`::${name}`) || [...entries.keys()].some(isNamed),
    );
  } else if (kind === 'variable' || kind === 'fact') {
    const leaf = name.includes('@') ? name.slice(0, name.indexOf('@')) : ownerAndLeaf(name)[1];
    const homes = kind === 'fact' ? [] : homesOf(index, name);
    const called = homes.flatMap((path) =>
      corpus.mentions('template', index.summaryAt(path)?.file.name ?? '', ['code', 'templates']),
    );
    const given = [
      ...corpus.mentions('attribute', name, ['code']),
      ...corpus.mentions('key', name, ['data']),
      ...called,
    ];
    for (const path of [...homes, ...given.map(({ span }) => span.source.path)]) paths.add(path);
    const isGlobal = kind === 'fact' || name.startsWith('::');
    const reachesOut = ({ kind, role, name }: Mention): boolean =>
      role === 'inherits' || (kind === 'variable' && name.endsWith(`::${leaf}`));
    for (const section of SECTIONS.filter((one) => one !== 'rest')) {
      add(
        corpus.all(section),
        (one) => one.variables.has(leaf) && (isGlobal || one.file.language === 'erb' || one.mentions.some(reachesOut)),
      );
    }
  } else return [...corpus.mentions(kind, name)];
  return [...paths]
    .sort()
    .flatMap((path) => occurrencesIn(index, path).filter((one) => one.kind === kind && one.name === name));
}

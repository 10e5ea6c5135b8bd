// The names and values that can be offered.
import { type CompletionItem, CompletionItemKind as Kind } from 'vscode-languageserver';
import { type CodeIndex, type Defined, type Variable, variablesAt, variablesOfClass } from '../../analysis/index.js';
import { finestCasesOf } from '../../analysis/inference/narrowing.js';
import { casesOf, OpenStruct, union, valueOfType } from '../../analysis/inference/values.js';
import { pluginAt } from '../../analysis/summary/ruby.js';
import { ownerAndLeaf } from '../../analysis/symbols.js';
import { builtinNames } from '../../functions/index.js';
import { stdlibAliasNames, stdlibFunctionNames } from '../../functions/stdlib/index.js';
import { coreTypeNames } from '../../resources/core-schemas.js';
import { builtinTypeNames } from '../../types/build/builtins.js';
import { ANY, generalize, HashType, StructType } from '../../types/index.js';
import { capitalizeName } from '../../values/reference.js';
import type { Type } from '../../values/rich.js';
import { shortened } from '../../why/showing.js';
import { parameterDoc, parameterText } from '../descriptions.js';
import type { Cursor } from '../documents.js';

const WIDEST_DETAIL = 100;

export interface Candidate extends Pick<CompletionItem, 'label' | 'kind'> {
  /** In place of the label. */
  readonly text?: string | undefined;
  /** Asked only of those that are sent. */
  readonly describe?: (() => { detail: string; doc?: string }) | undefined;
}

export function named(kind: Kind, names: Iterable<string>): Candidate[] {
  return Array.from(names, (label) => ({ label, kind }));
}

function typed(label: string, kind: Kind, type: Type): Candidate {
  return { label, kind, describe: () => ({ detail: shortened(String(type), WIDEST_DETAIL) }) };
}

function definedAs({ environment, joins }: CodeIndex, kind: Defined['node']['kind']): Defined[] {
  const found: Defined[] = [];
  for (const module of [undefined, ...environment.modules]) {
    for (const [defined] of joins.definitions.namesIn(module).values())
      if (defined.node.kind === kind) found.push(defined);
  }
  return found;
}

function pluginNames({ environment, joins }: CodeIndex, ...kinds: string[]): string[] {
  const files = [undefined, ...environment.modules].flatMap((module) => [
    ...joins.corpus.layout.filesOf(module, 'plugins').values(),
  ]);
  return files
    .flatMap(({ name }) => pluginAt(name) ?? [])
    .flatMap(({ kind, name }) => (kinds.includes(kind) ? name : []));
}

const namesOf = (all: readonly Defined[]): string[] => all.map(({ name }) => name);

export function classes(index: CodeIndex): Candidate[] {
  return named(Kind.Class, namesOf(definedAs(index, 'classDefinition')));
}

export function resourceTypes(index: CodeIndex): Candidate[] {
  return named(Kind.Struct, [
    ...coreTypeNames(),
    ...pluginNames(index, 'type'),
    ...namesOf(definedAs(index, 'defineDefinition')),
  ]);
}

export function functions(index: CodeIndex): Candidate[] {
  return named(Kind.Function, [
    ...builtinNames(),
    ...(index.joins.corpus.layout.hasBuiltinStdlib ? stdlibFunctionNames() : []),
    ...pluginNames(index, 'functions', 'parser/functions'),
    ...namesOf(definedAs(index, 'functionDefinition')),
  ]);
}

/** All that is written with a capital. */
export function types(index: CodeIndex): Candidate[] {
  const dataTypes = [
    ...builtinTypeNames(),
    ...(index.joins.corpus.layout.hasBuiltinStdlib ? stdlibAliasNames() : []),
    ...definedAs(index, 'typeAlias').map(({ node }) => node.name),
    ...pluginNames(index, 'datatypes').map(capitalizeName),
  ];
  const references = resourceTypes(index).map((one) => ({ ...one, label: capitalizeName(one.label) }));
  return [...named(Kind.TypeParameter, dataTypes), ...references];
}

export function templates({ environment, joins }: CodeIndex, isEpp: boolean): Candidate[] {
  const files = environment.modules.flatMap((module) => [...joins.corpus.layout.filesOf(module, 'templates').values()]);
  return named(
    Kind.File,
    files.flatMap(({ name, language }) => ((language === 'epp') === isEpp ? name : [])),
  );
}

export function parametersOf({ node }: Defined, prefix = ''): Candidate[] {
  return (node.kind === 'typeAlias' ? [] : node.parameters).map((parameter) => ({
    label: prefix + parameter.name,
    kind: Kind.Property,
    describe: () => ({ detail: parameterText(parameter), doc: parameterDoc(node, parameter) }),
  }));
}

export function keysInData({ joins }: CodeIndex): Candidate[] {
  return named(Kind.Property, joins.corpus.names('key', 'data'));
}

/** Those that set a parameter, or that code looks up. A module's data can set only its own. */
export function keysInUse({ index, summary }: Cursor): Candidate[] {
  const { module } = summary.file;
  const all = [
    ...definedAs(index, 'classDefinition').flatMap((defined) => parametersOf(defined, `${defined.name}::`)),
    ...named(Kind.Property, index.joins.corpus.names('key', 'code')),
  ];
  const own = module ? all.filter(({ label }) => label.startsWith(`${module.name}::`)) : all;
  return [...own, ...named(Kind.Keyword, ['lookup_options'])];
}

/** A body that is not closed yet ends at its last token, which may be before the cursor. */
function variablesInScope({ index, path, offset, summary }: Cursor): Variable[] {
  return variablesAt(index, path, summary.failure ? summary.source.text.slice(0, offset).trimEnd().length : offset);
}

export function variables(cursor: Cursor, typedSoFar: string): Candidate[] {
  const { index } = cursor;
  const asCandidate = (prefix: string, { name, type }: Variable): Candidate =>
    typed(prefix + name, Kind.Variable, type);
  const inScope = variablesInScope(cursor);
  if (!typedSoFar.includes('::')) return inScope.map((variable) => asCandidate('', variable));
  const prefix = typedSoFar.slice(0, typedSoFar.lastIndexOf('::') + 2);
  const [owner] = ownerAndLeaf(typedSoFar);
  const root = typedSoFar.startsWith('::') ? '::' : '';
  const own = owner === '' ? inScope.filter(({ symbol }) => symbol.startsWith('::')) : variablesOfClass(index, owner);
  return [
    ...own.filter(({ definitions }) => owner === '' || definitions.length > 0).map((one) => asCandidate(prefix, one)),
    ...classes(index).flatMap((one) => (one.label.startsWith(owner) ? { ...one, label: `${root}${one.label}::` } : [])),
  ];
}

export function typeOfVariable(cursor: Cursor, name: string): Type {
  const [owner, leaf] = ownerAndLeaf(name);
  const all = owner === '' ? variablesInScope(cursor) : variablesOfClass(cursor.index, owner);
  return all.find((variable) => variable.name === leaf)?.type ?? ANY;
}

/** The keys of the hash that some keys lead to, as in `$facts['os']`. */
export function members(cursor: Cursor, variable: string, keys: readonly string[]): Candidate[] {
  const membersOf = (type: Type): StructType['members'] =>
    casesOf(type).flatMap((one) => (one instanceof StructType || one instanceof OpenStruct ? one.members : []));
  let type = typeOfVariable(cursor, variable);
  for (const key of keys) {
    const values = casesOf(type).flatMap((one) => (one instanceof HashType ? one.valueType : []));
    type = membersOf(type).find(({ name }) => name === key)?.type ?? union(values);
  }
  const custom = keys.length === 0 && ownerAndLeaf(variable)[1] === 'facts' ? cursor.index.joins.top.customFacts : [];
  return [
    ...membersOf(type).map((one) => typed(one.name, Kind.Field, generalize(one.type))),
    ...named(Kind.Field, custom),
  ];
}

/** The strings and booleans that a type lists. `quote` writes a string. */
export function valuesOf(type: Type, quote: (text: string) => string): Candidate[] {
  return finestCasesOf(type).flatMap((one): Candidate | [] => {
    const value = valueOfType(one);
    if (typeof value === 'boolean') return { label: String(value), kind: Kind.Keyword };
    return typeof value === 'string' ? { label: value, kind: Kind.EnumMember, text: quote(value) } : [];
  });
}

export function typeOfParameter({ joins }: CodeIndex, defined: Defined | undefined, name: string): Type {
  if (!defined || defined.node.kind === 'typeAlias') return ANY;
  return joins.annotations.typeOf(defined.node.parameters.find((one) => one.name === name)?.type, defined.summary);
}

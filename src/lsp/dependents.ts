// The other files whose findings an edit may have changed.
import { type CodeIndex, type Mention, occurrencesOf, type Summary, type SymbolName } from '../analysis/index.js';
import { type Defined, definitionsIn } from '../analysis/project/definitions.js';
import { ownerAndLeaf } from '../analysis/symbols.js';
import { textOf } from '../base/source.js';
import { extentOf } from '../syntax/index.js';
import { interpolate } from '../values/printing.js';

const SYMBOL_KINDS = {
  classDefinition: 'class',
  defineDefinition: 'type',
  functionDefinition: 'function',
  typeAlias: 'type',
} as const;

/** Undefined where it could be any, as for Ruby or hiera.yaml. */
export function dependentsOf(index: CodeIndex, before: Summary, after: Summary): Set<string> | undefined {
  const { language, place } = after.file;
  if (!/^(puppet|epp|erb|data)$/.test(language) || before.file.place !== place) return undefined;
  const found = new Dependents(index);
  if (place === 'templates') found.addUsers({ kind: 'template', name: after.file.name });
  for (const { kind, name } of [...before.mentions, ...after.mentions])
    if (kind === 'template') found.addTemplate(name);
  for (const defined of differing(definitionsIn(before), definitionsIn(after), faceOf)) found.addDefinition(defined);
  for (const { name, node } of definitionsIn(after)) if (node.kind === 'classDefinition') found.addReaders(name);
  for (const mention of differing(before.mentions, after.mentions, (one) => `${one.kind} ${one.role} ${one.name}`))
    found.addConcerned(mention);
  const [old, current] = [before, after].map(({ entries }) => [...entries.values()]);
  for (const { key } of differing(old, current, ({ key, value }) => `${key} ${interpolate(value)}`)) {
    if (key === 'lookup_options') return undefined;
    found.addKey(key);
  }
  return found.paths;
}

/** Those that only one side has. */
function differing<T>(before: readonly T[], after: readonly T[], keyOf: (item: T) => string): T[] {
  const [old, current] = [before, after].map((items) => new Map(items.map((item) => [keyOf(item), item])));
  return [...old, ...current].flatMap(([key, item]) => (old.has(key) && current.has(key) ? [] : [item]));
}

/** All of a definition that its users can see. What a function gives is worked out from its body. */
function faceOf({ name, node }: Defined): string {
  if (node.kind === 'typeAlias' || node.kind === 'functionDefinition') return textOf(extentOf(node));
  return [node.kind, name, ...node.parameters.map((parameter) => textOf(extentOf(parameter)))].join('\n');
}

class Dependents {
  readonly paths = new Set<string>();
  private readonly followed = new Set<string>();

  constructor(private readonly index: CodeIndex) {}

  addUsers({ kind, name }: SymbolName, isWanted: (mention: Mention) => boolean = () => true): void {
    for (const mention of this.index.joins.corpus.mentions(kind, name))
      if (isWanted(mention)) this.paths.add(mention.span.source.path);
  }

  addTemplate(name: string): void {
    const { environment, joins } = this.index;
    const templates = joins.corpus.layout.filesOf(environment.installed(name.split('/')[0]), 'templates');
    for (const file of templates.values()) if (file.name === name) this.paths.add(file.path);
  }

  /** Whatever is declared with a type alias changes with it. */
  addDefinition({ name, node }: Defined): void {
    const kind = SYMBOL_KINDS[node.kind];
    if (this.followed.has(`${kind} ${name}`)) return;
    this.followed.add(`${kind} ${name}`);
    for (const { span } of occurrencesOf(this.index, { kind, name })) this.paths.add(span.source.path);
    if (node.kind === 'classDefinition')
      for (const parameter of node.parameters) this.addUsers({ kind: 'key', name: `${name}::${parameter.name}` });
    if (node.kind !== 'typeAlias') return;
    for (const { owner, span } of this.index.joins.corpus.mentions('type', name, ['code'])) {
      const summary = this.index.summaryAt(span.source.path);
      for (const other of summary ? definitionsIn(summary) : []) if (other.node === owner) this.addDefinition(other);
    }
  }

  /** Those that read a class's variables. */
  addReaders(name: string): void {
    this.addUsers({ kind: 'class', name }, ({ role }) => role === 'use' || role === 'inherits');
  }

  addKey(key: string): void {
    this.addUsers({ kind: 'key', name: key });
    this.addSupplied('class', key);
  }

  /** For a name that the file has begun or ceased to mention. */
  addConcerned(mention: Mention): void {
    const { kind, role, name } = mention;
    if (kind === 'key' || (kind === 'resource' && role !== 'reference')) this.addUsers(mention);
    else if (kind === 'class' && role !== 'use') this.addUsers(mention, (other) => other.role !== 'include');
    else if (kind === 'variable' && role === 'definition') this.addTopVariable(mention);
    else if (kind === 'variable' && role !== 'use') this.addSupplied('class', name);
    else if (kind === 'attribute' && role === 'override') this.addSupplied('type', name);
  }

  /** A parameter has gained or lost a value, which its owner's other users may lack. */
  private addSupplied(kind: 'class' | 'type', parameter: string): void {
    this.addUsers({ kind, name: ownerAndLeaf(parameter)[0] });
  }

  private addTopVariable({ name }: SymbolName): void {
    const [, leaf] = ownerAndLeaf(name);
    for (const section of ['code', 'templates', 'data'] as const) {
      for (const { variables, file } of this.index.joins.corpus.all(section))
        if (variables.has(leaf)) this.paths.add(file.path);
    }
  }
}

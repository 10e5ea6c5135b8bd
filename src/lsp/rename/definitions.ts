// Renames a class or a define, with its users, its data and its file.
import { type Defined, occurrencesOf, type SymbolName, variablesOfClass } from '../../analysis/index.js';
import { definitionsIn } from '../../analysis/project/definitions.js';
import { textOf } from '../../base/source.js';
import type { ClassDefinition } from '../../syntax/index.js';
import { KEYWORDS } from '../../syntax/lexer/tokens.js';
import type { Renaming } from './renaming.js';

const NAME = /^[a-z][a-z0-9_]*(::[a-z][a-z0-9_]*)*$/;

export function renameDefinition(renaming: Renaming, symbol: SymbolName, defined: Defined, name: string): void {
  const { index } = renaming;
  const { definitions, loader, corpus, top } = index.joins;
  const old = symbol.name;
  if (!NAME.test(name) || KEYWORDS.has(name)) renaming.refuse(`'${name}' is not a valid name`);
  if (definitions.allNamed(name).length > 0 || (symbol.kind === 'type' && loader.findResourceType(name)))
    renaming.refuse(`there is already a ${name}`);
  const { summaries } = renaming;
  renaming.assertParsed(old, summaries);
  renaming.assertNotComputed(symbol.kind, old);
  planMove(renaming, defined, name);
  for (const { span } of occurrencesOf(index, symbol)) renaming.replace(span, old, name);
  // Data has no references, so it writes them as strings.
  const reference = symbol.kind === 'class' ? `\\bClass\\[['"]*(?:::)?(${old})['"]*\\]` : `['"\\s](?:::)?(${old})\\[`;
  for (const summary of summaries.filter(({ texts }) => [...texts].some((text) => text.includes('[')))) {
    for (const span of renaming.matchesIn(summary, reference))
      if (symbol.kind === 'class' || /^[A-Z]/.test(textOf(span))) renaming.replace(span, old, name);
  }
  if (defined.node.kind === 'classDefinition') renameMembers(renaming, defined as Defined<ClassDefinition>, name);
  if (symbol.kind === 'class' && top.facts.classified?.classes.has(old))
    renaming.refuse('the classifier gives it to a node');
  // A single word is as likely to be a package or a user.
  if (old.includes('::') || corpus.computed(symbol.kind, old).length > 0) renaming.assertNotHeld(old);
}

/** Its variables and its keys bear a class's name. */
function renameMembers(renaming: Renaming, { name: old, node, summary }: Defined<ClassDefinition>, name: string): void {
  const { index } = renaming;
  const { corpus, supplies, definitions } = index.joins;
  for (const variable of variablesOfClass(index, old)) {
    const qualified = `${old}::${variable.name}`;
    for (const { span, role } of corpus.mentions('variable', qualified)) {
      const start = span.start - old.length - '::'.length;
      if (role === 'use') renaming.replace({ source: span.source, start, end: start + old.length }, old, name);
    }
    if (variable.definitions.length > 0) renaming.assertNotComputed('variable', qualified);
  }
  for (const parameter of node.parameters) {
    const key = `${old}::${parameter.name}`;
    for (const {
      summary: { file },
      span,
    } of supplies.valuesOf(key)) {
      if (!file.holdsKeys)
        renaming.refuse("a backend of the project's own may find this key by the name of its file", span);
      if (file.module && file.module !== definitions.moduleFor(name))
        renaming.refuse("a module's data can set only that module's keys", span);
    }
    renaming.replaceInKey(key, 0, old, name);
  }
  const derived = summary.mentions.find(
    (one) => one.owner === node && one.name.includes(old) && /\$\{?(title|name)\b/.test(textOf(one.span)),
  );
  if (derived) renaming.refuse('another name is computed from its own', derived.span);
}

function planMove(renaming: Renaming, { name: old, summary, node }: Defined, name: string): void {
  const { environment, joins } = renaming.index;
  const { file } = summary;
  if (file.place !== 'manifests') return;
  const [first, ...rest] = name.split('::');
  const module = environment.installed(first);
  if (!module || !joins.corpus.layout.ownModules.has(module))
    renaming.refuse(`the new name must start with one of the project's own modules, and ${first} is none`);
  if (file.name !== old || definitionsIn(summary).length > 1) renaming.refuse('it has no file of its own', node);
  if (module !== file.module && summary.variables.has('module_name')) renaming.refuse('it reads $module_name', node);
  const path = `${module.directory}/manifests/${rest.join('/') || 'init'}.pp`;
  if (name === `${first}::init` || environment.files.kind(path)) renaming.refuse(`the file for ${name} is taken`);
  renaming.move = [file.path, path];
}

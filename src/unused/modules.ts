// The modules of the Puppetfile that nothing needs.
import type { CodeIndex } from '../analysis/index.js';
import { type Place, Source } from '../base/source.js';
import { puppetfileModules } from '../environment/missing-modules.js';
import type { Module } from '../environment/module.js';
import type { Reach } from './reach.js';

/** A server or an agent loads these by its settings, and not by any manifest. */
const LOADED_BY_SETTINGS = /^(puppet\/(reports|indirector|application|face)|hiera|augeas)\//;

/** `used` are the modules whose code or files count. The others may still be needed for their plugins, or by those. */
export function needlessModules(index: CodeIndex, reach: Reach, used: ReadonlySet<Module>): Module[] {
  const { environment } = index;
  const { ownModules } = index.joins.corpus.layout;
  const needed = new Set([
    ...used,
    ...environment.modules.filter((module) => !used.has(module) && servesUnnamed(index, reach, module)),
  ]);
  for (const module of [...ownModules]) needed.add(module);
  for (const module of needed)
    for (const name of module.dependencies) needed.add(environment.installed(name) ?? module);
  return puppetfileModules(environment).flatMap((name) => {
    const module = environment.installed(name);
    return module && !needed.has(module) ? module : [];
  });
}

function servesUnnamed({ joins: { corpus } }: CodeIndex, { variables, names, live }: Reach, module: Module): boolean {
  const plugins = corpus.summariesIn(module, 'plugins');
  const types = new Set([...live].flatMap(({ space, name }) => (space === 'type' ? name : [])));
  const isForBolt =
    corpus.layout.filesOf(module, 'code').size === 0 && !!(module.find('tasks') ?? module.find('plans'));
  return (
    isForBolt ||
    plugins.some(({ file: { name }, mentions, computed }) => {
      const [, type, provider] = /^puppet\/provider\/(\w+)\/(\w+)\.rb$/.exec(name) ?? [];
      const isOwnType = type !== undefined && module.find(`lib/puppet/type/${type}.rb`) !== undefined;
      return (
        LOADED_BY_SETTINGS.test(name) ||
        names.hasText(name.replace(/\.rb$/, '')) ||
        (type !== undefined && !isOwnType && (types.has(type) || names.hasText(provider))) ||
        computed.some(({ kind }) => kind === 'fact') ||
        mentions.some(({ kind, name: fact }) => kind === 'fact' && (variables.has(fact) || names.hasText(fact)))
      );
    })
  );
}

export function placeInPuppetfile({ environment: { directory, files } }: CodeIndex, { name }: Module): Place {
  const file = `${directory}/Puppetfile`;
  const source = new Source(file, files.readText(file) ?? '');
  return {
    file,
    line: source.lineAt(source.text.search(new RegExp(`^[ \\t]*mod[\\s(]*['"](\\w+[/-])?${name}['"]`, 'm'))),
  };
}

// The things that could be unused, in every module of the project.
import type { CodeIndex, DataEntry, ProjectFile } from '../analysis/index.js';
import { definitionsIn } from '../analysis/project/definitions.js';
import { pluginAt } from '../analysis/summary/ruby.js';
import { quietly } from '../base/errors.js';
import { basename } from '../base/paths.js';
import type { Span } from '../base/source.js';
import { filesBelow } from '../environment/environment.js';
import type { Module } from '../environment/module.js';
import type { Definition } from '../syntax/index.js';

/** The sets of names. A `document` is a YAML or JSON file that Hiera does not read, and goes by its base name. */
export type Space = 'class' | 'type' | 'function' | 'template' | 'file' | 'key' | 'document';

export interface Item {
  readonly space: Space;
  readonly name: string;
  readonly path: string;
  readonly module: Module | undefined;
  /** Absent for a whole file. */
  readonly span?: Span | undefined;
  readonly definition?: Definition | undefined;
  readonly entry?: DataEntry | undefined;
  /** True where nothing shows who uses it, so that it always counts. */
  readonly isGiven?: boolean | undefined;
  /** True for a file among Hiera's data that no level can name. */
  readonly isStray?: boolean | undefined;
}

const SPACES = {
  classDefinition: 'class',
  defineDefinition: 'type',
  functionDefinition: 'function',
  typeAlias: 'type',
} as const;
export const DOCUMENT = /\.(ya?ml|json)$/;

export function itemsOf(index: CodeIndex): Item[] {
  const items = [undefined, ...index.environment.modules].flatMap((module) => [
    ...codeOf(index, module),
    ...filesOf(index, module),
    ...dataOf(index, module),
  ]);
  // A data folder may belong to two layers.
  return [
    ...new Map(items.map((item) => [`${item.space} ${item.name} ${item.path} ${item.span?.start}`, item])).values(),
  ];
}

function codeOf({ joins: { corpus } }: CodeIndex, module: Module | undefined): Item[] {
  const defined = corpus
    .summariesIn(module, 'code')
    .flatMap(definitionsIn)
    .map(({ name, node, summary }): Item => {
      const span = 'nameSpan' in node ? node.nameSpan : node;
      return { space: SPACES[node.kind], name, path: summary.file.path, module, span, definition: node };
    });
  const plugins = [...corpus.layout.filesOf(module, 'plugins').values()].flatMap(({ path, name }): Item[] => {
    const plugin = pluginAt(name);
    return plugin
      ? [{ space: plugin.kind.endsWith('functions') ? 'function' : 'type', name: plugin.name, path, module }]
      : [];
  });
  return [...defined, ...plugins];
}

function filesOf({ joins: { corpus }, environment }: CodeIndex, module: Module | undefined): Item[] {
  if (!module) return [];
  const below = (folder: string): string[] =>
    quietly(() => filesBelow(environment.files, `${module.directory}/${folder}`, '')) ?? [];
  const named = (space: Space, folder: string): Item[] =>
    below(folder).map((path) => ({
      space,
      name: module.name + path.slice(`${module.directory}/${folder}`.length),
      path,
      module,
    }));
  const documents =
    corpus.layout.layersOf(module).length > 0 ? [] : below('data').filter((path) => DOCUMENT.test(path));
  return [
    ...named('template', 'templates'),
    ...named('file', 'files'),
    ...documents.map((path): Item => ({ space: 'document', name: basename(path), path, module })),
  ];
}

function dataOf(index: CodeIndex, module: Module | undefined): Item[] {
  const { layout } = index.joins.corpus;
  const keysOf = ({ path, holdsKeys }: ProjectFile): Item[] =>
    Array.from(index.summaryAt(path)?.entries.values() ?? [], (entry) => {
      const { key: name, span } = entry;
      // A backend of the user's own may make anything of a file. Only what is named after a module is taken for a key.
      const isKey = holdsKeys || (name.includes('::') && index.joins.definitions.moduleFor(name) !== undefined);
      return { space: 'key', name, path, module, span, entry, isGiven: !isKey || name === 'lookup_options' };
    });
  const strays = [...layout.filesOf(module, 'rest').values()].filter(({ language }) => language === 'stray');
  return [
    ...[...layout.filesOf(module, 'data').values()].flatMap(keysOf),
    ...strays.map(({ path }): Item => ({ space: 'document', name: basename(path), path, module, isStray: true })),
  ];
}

// Finds the specs of a module, or of a control repository and the modules inside it.
import { PupcError } from '../base/errors.js';
import type { FileStore } from '../base/file-store.js';
import { glob } from '../base/glob.js';
import { isWithin, resolvePath } from '../base/paths.js';
import { moduleNameOf } from '../compiler/layout.js';
import { Environment } from '../environment/environment.js';
import type { Suite } from './puppet/session.js';

const RUN_FOLDERS = /^(classes|defines|hosts|functions|type_aliases|aliases)\//;
const NAMES_ITS_TYPE = /\btype(:| *=>) *:(class|define|host|puppet_function|type_alias)\b/;
const ONCEOVER = 'spec/onceover.yaml';

export interface SpecFile {
  readonly path: string;
  readonly suite: Suite;
  readonly lines?: readonly number[] | undefined;
  readonly ids?: readonly string[] | undefined;
  /** Set for a onceover matrix, which is dealt out so that threads and shards can share it. */
  readonly part?: { readonly index: number; readonly count: number } | undefined;
}

export interface Discovered {
  readonly specs: readonly SpecFile[];
  /** Specs of providers, facts, Ruby types and real machines. */
  readonly notRun: readonly string[];
  readonly warnings: readonly string[];
}

function allSpecsOf(files: FileStore, directory: string): string[] {
  const folders = files.kind(`${directory}/spec`) === 'directory' ? (files.list(`${directory}/spec`) ?? []) : [];
  return folders
    .flatMap((name) => {
      if (name === 'fixtures' || files.kind(`${directory}/spec/${name}`) !== 'directory')
        return name.endsWith('_spec.rb') ? [name] : [];
      return glob(files, '**/*_spec.rb', { base: `${directory}/spec/${name}` }).map((path) => `${name}/${path}`);
    })
    .map((path) => `${directory}/spec/${path}`)
    .sort();
}

function isRunnable(files: FileStore, directory: string, path: string): boolean {
  return RUN_FOLDERS.test(path.slice(`${directory}/spec/`.length)) || NAMES_ITS_TYPE.test(files.readText(path) ?? '');
}

export function specFilesBeside(files: FileStore, { suite: { directory } }: SpecFile): string[] {
  return allSpecsOf(files, directory).filter((path) => isRunnable(files, directory, path));
}

/** The modules that a Puppetfile brings in are other people's, and so are their specs. */
function borrowedModules(files: FileStore, directory: string): Set<string> {
  const lists = (files.list(directory) ?? []).filter((name) => /^Puppetfile(\.(?!lock).*)?$/.test(name));
  const lines = lists.flatMap((name) => [
    ...(files.readText(`${directory}/${name}`) ?? '').matchAll(/^\s*mod\s+['"]([^'"]+)['"](.*)/gm),
  ]);
  return new Set(lines.filter(([, , rest]) => !/\blocal\b/.test(rest)).map(([, name]) => name.replace(/^.*[-/]/, '')));
}

function suitesIn(files: FileStore, directory: string, takesBorrowed: boolean): Suite[] {
  if (moduleNameOf(files, directory) !== undefined) return [{ directory, modulepath: [] }];
  const { modules, modulepath } = new Environment({ files, directory });
  const borrowed = takesBorrowed ? new Set() : borrowedModules(files, directory);
  const own = modules.filter((module) => isWithin(directory, module.directory) && !borrowed.has(module.name));
  return [directory, ...own.map((module) => module.directory)].map((folder) => ({ directory: folder, modulepath }));
}

function linksOutside(files: FileStore, { directory }: Suite): string[] {
  const folder = `${directory}/spec/fixtures/modules`;
  const names = files.kind(folder) === 'directory' ? (files.list(folder) ?? []) : [];
  return (files.isReadable(folder) ? names.map((name) => `${folder}/${name}`) : [folder])
    .filter((path) => !files.isReadable(path))
    .map((path) => `${path} counts as absent: it leads outside the folders that pupc may read (see --allow-read)`);
}

interface Target {
  readonly path: string;
  readonly lines: readonly number[];
  readonly ids: readonly string[];
}

function parseTarget(files: FileStore, directory: string, text: string): Target {
  const [, name, lines, ids] = /^(.*?)((?::\d+)*)(?:\[([\d:, ]+)\])?$/s.exec(text) as RegExpExecArray;
  const path = resolvePath(directory, name);
  files.assertReadable(path);
  if (!files.kind(path)) throw new PupcError(`There is no ${name} in ${directory}`, { kind: 'input' });
  return { path, lines: lines.split(':').slice(1).map(Number), ids: ids?.split(/, */) ?? [] };
}

/** `named` holds files and folders relative to the directory, each perhaps with `:LINE` or `[ID]`. */
export function discover(
  files: FileStore,
  directory: string,
  named: readonly string[],
  onceoverParts: number,
): Discovered {
  if (files.kind(directory) !== 'directory') throw new PupcError(`There is no folder ${directory}`, { kind: 'input' });
  const targets = named.map((text) => parseTarget(files, directory, text));
  const specs: SpecFile[] = [];
  const notRun: string[] = [];
  const warnings: string[] = [];
  for (const suite of suitesIn(files, directory, targets.length > 0)) {
    const before = specs.length;
    const matrix = `${suite.directory}/${ONCEOVER}`;
    const found = [...allSpecsOf(files, suite.directory), ...(files.kind(matrix) ? [matrix] : [])];
    const unusual = targets.filter(({ path }) => path.endsWith('.rb') && isWithin(`${suite.directory}/spec`, path));
    for (const path of new Set([...found, ...unusual.map((target) => target.path)])) {
      const chosen = targets.filter((target) => isWithin(target.path, path));
      if (targets.length > 0 && chosen.length === 0) continue;
      const isWhole = chosen.some(({ lines, ids }) => lines.length + ids.length === 0);
      const [lines, ids] = isWhole ? [[], []] : [chosen.flatMap((t) => t.lines), chosen.flatMap((t) => t.ids)];
      if (path === matrix) {
        for (let index = 0; index < onceoverParts; index++)
          specs.push({ path, suite, ids, part: { index, count: onceoverParts } });
      } else if (isRunnable(files, suite.directory, path)) specs.push({ path, suite, lines, ids });
      else notRun.push(path);
    }
    if (specs.length > before) warnings.push(...linksOutside(files, suite));
  }
  const idle = targets.find(
    (target) => ![...specs.map(({ path }) => path), ...notRun].some((path) => isWithin(target.path, path)),
  );
  if (idle)
    throw new PupcError(`There are no specs in ${idle.path}`, {
      kind: 'input',
      hint: 'Specs are named *_spec.rb, and lie below a spec folder.',
    });
  return { specs, notRun, warnings };
}

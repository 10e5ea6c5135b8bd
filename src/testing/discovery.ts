// Finds the specs of a module, or of a control repository and the modules inside it.
import picomatch from 'picomatch';
import { PupcError } from '../base/errors.js';
import type { FileStore } from '../base/file-store.js';
import { glob } from '../base/glob.js';
import { isWithin, resolvePath, shortenPath } from '../base/paths.js';
import { moduleNameOf } from '../compiler/layout.js';
import { Environment } from '../environment/environment.js';
import type { Suite } from './puppet/session.js';

/** Those of `rake spec`, in both puppetlabs_spec_helper and voxpupuli-test. */
const RUN_FOLDERS = /^(aliases|classes|defines|functions|hosts|integration|plans|tasks|type_aliases|types|unit)\//;
/** A task named `spec`, as one with no name is, and the indented lines after it. */
const OWN_TASK =
  /^[^#\n]*RSpec::Core::RakeTask\.new\b(?:[( ]\s*[:'"]spec(?![\w:])| *$| +do\b| *\{)(.*(?:\r?\n[ \t].*)*)/m;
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
  /** Those that `rake spec` does not run either, such as acceptance tests. */
  readonly notRun: readonly string[];
  /** Those that the caller or pupc.yaml has excluded. */
  readonly skipped: readonly string[];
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

/** The patterns of a `spec` task that the Rakefile defines itself. */
function ownPatterns(files: FileStore, directory: string): string[] {
  const task = OWN_TASK.exec(files.readText(`${directory}/Rakefile`) ?? '')?.[1];
  if (task === undefined) return [];
  const written = /\.pattern\s*=(.*)/.exec(task)?.[1] ?? "'spec/**/*_spec.rb'";
  return Array.from(written.matchAll(/['"]([^'"]+)['"]/g), ([, pattern]) => pattern);
}

/** A pattern that names a folder takes all that is in it. */
function matches(directory: string, pattern: string, path: string): boolean {
  const short = shortenPath(directory, pattern).replace(/^\.\/|\/+$/g, '');
  return short !== '' && picomatch.isMatch(shortenPath(directory, path), [short, `${short}/**`], { dot: true });
}

function isRunnable(files: FileStore, directory: string, path: string): boolean {
  return (
    RUN_FOLDERS.test(path.slice(`${directory}/spec/`.length)) ||
    ownPatterns(files, directory).some((pattern) => matches(directory, pattern, path)) ||
    NAMES_ITS_TYPE.test(files.readText(path) ?? '')
  );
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

/**
 * `named` holds files and folders relative to the directory, each perhaps with `:LINE` or `[ID]`.
 * A file that is itself named runs even where it is excluded.
 */
export function discover(
  files: FileStore,
  directory: string,
  named: readonly string[],
  onceoverParts: number,
  excluded: readonly string[] = [],
): Discovered {
  if (files.kind(directory) !== 'directory') throw new PupcError(`There is no folder ${directory}`, { kind: 'input' });
  const targets = named.map((text) => parseTarget(files, directory, text));
  const specs: SpecFile[] = [];
  const notRun: string[] = [];
  const skipped: string[] = [];
  const warnings: string[] = [];
  const idlePatterns = new Set(targets.length > 0 ? [] : excluded);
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
      const isNamed = chosen.some((target) => target.path.startsWith(`${suite.directory}/spec/`));
      const exclusions = excluded.filter((pattern) => matches(directory, pattern, path));
      for (const pattern of exclusions) idlePatterns.delete(pattern);
      if (path !== matrix && !isNamed && !isRunnable(files, suite.directory, path)) notRun.push(path);
      else if (exclusions.length > 0 && !chosen.some((target) => target.path === path)) skipped.push(path);
      else if (path === matrix) {
        for (let index = 0; index < onceoverParts; index++)
          specs.push({ path, suite, ids, part: { index, count: onceoverParts } });
      } else specs.push({ path, suite, lines, ids });
    }
    if (specs.length > before) warnings.push(...linksOutside(files, suite));
  }
  const idle = targets.find(
    (target) => ![...specs.map(({ path }) => path), ...notRun, ...skipped].some((path) => isWithin(target.path, path)),
  );
  if (idle)
    throw new PupcError(`There are no specs in ${idle.path}`, {
      kind: 'input',
      hint: 'Specs are named *_spec.rb, and lie below a spec folder.',
    });
  for (const pattern of idlePatterns) warnings.push(`No spec file matches '${pattern}', which is to be excluded`);
  return { specs, notRun, skipped, warnings };
}

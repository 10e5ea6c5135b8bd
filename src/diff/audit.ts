// What a diff says of the new side's code itself, whatever its nodes read.
import { asPupcError, PupcError } from '../base/errors.js';
import { isWithin } from '../base/paths.js';
import { placeOf } from '../base/source.js';
import type { Project } from '../compiler/project.js';
import type { Environment } from '../environment/environment.js';
import { parseEnvironmentConf } from '../environment/environment-conf.js';
import { DATA_PARSERS, parseHieraConfig } from '../hiera/index.js';
import { dataFilesOf, layersOf } from '../hiera/layer-files.js';
import { parseRuby, parseTemplate } from '../ruby/index.js';
import { parseEpp, parseManifest } from '../syntax/index.js';
import type { Failure, NodeResult, Unproved } from './report.js';
import { shownPath } from './shown-path.js';
import type { CodeSide } from './sides/side.js';

/** Throws where the file does not parse. */
type Load = () => unknown;

/** pupc reads these itself, before any node is compiled. */
const OF_THE_RUN = ['pupc.yaml', 'Puppetfile'];

export interface Audit {
  readonly errors: Failure[];
  readonly unproved: Unproved[];
}

/** `changed` has the real paths of the files that differ. */
export function auditOf(
  side: CodeSide,
  chosen: readonly string[],
  changed: readonly string[],
  nodes: readonly NodeResult[],
): Audit {
  const audit = auditChangedFiles(side, changed, nodes);
  const failedAlready = nodes.some(({ status }) => status.endsWith('broken'));
  if (failedAlready || side.environment.siteManifestFiles().length > 0) return audit;
  const hasCode = (name: string): boolean =>
    !!side.codeFor(name) || (side.knows(name) && !!side.describe(name).classes?.size);
  if (!chosen.some(hasCode))
    audit.errors.push({
      message: 'There is no site manifest and no node has a class, so the catalogs are empty',
      hint: 'Name the folder that holds the manifests, or give classes with --class or --enc.',
    });
  return audit;
}

function auditChangedFiles(project: Project, changed: readonly string[], nodes: readonly NodeResult[]): Audit {
  const { directory = '/', enc } = project.options;
  const shown = (path: string): string => shownPath(directory, path);
  const loads = changed.length > 0 ? loadsOf(project, changed) : new Map<string, Load>();
  const failing = new Set(
    nodes.flatMap(({ status, failures = [] }) => (status === 'fixed' ? [] : failures.map(({ file }) => file))),
  );
  const audit: Audit = { errors: [], unproved: [] };
  for (const [path, load] of loads) {
    try {
      if (!failing.has(shown(path))) load();
    } catch (thrown) {
      const error = asPupcError(thrown);
      const message = error.message.replaceAll(`${directory}/`, '');
      const line = error.span && placeOf(error.span).line;
      if (error.isFatal)
        audit.unproved.push({
          kind: 'unchecked',
          message: `pupc could not parse a changed file: ${message}`,
          files: [shown(path)],
        });
      else
        audit.errors.push({
          message: `A changed file cannot be loaded: ${message}`,
          file: shown(path),
          line,
          hint: error.hint,
        });
    }
  }
  const { files } = project.environment;
  const read = new Set(nodes.flatMap(({ changesRead }) => changesRead));
  for (const path of [...read]) read.add(files.realPath(path) ?? path);
  for (const name of OF_THE_RUN) read.add(`${directory}/${name}`);
  const unread = changed.filter((path) => !read.has(path) && !(enc && isWithin(enc, path)));
  // Code comes first, since a report shows only the first few.
  unread.sort((a, b) => Number(loads.has(b)) - Number(loads.has(a)));
  if (unread.length > 0)
    audit.unproved.unshift({
      kind: 'unread',
      message: 'No node that was compared read these changed files',
      files: unread.map(shown),
    });
  return audit;
}

/** For each changed file that some compile could load. */
function loadsOf({ environment, settings }: Project, changed: readonly string[]): Map<string, Load> {
  const { files } = environment;
  const present = new Set(changed.filter((path) => files.kind(path) === 'file'));
  const loads = new Map<string, Load>();
  const add = (path: string, load: Load): void => {
    const real = files.realPath(path);
    if (real && present.has(real)) loads.set(real, load);
  };
  const roots = rootsOf(environment);
  const manifest = environment.manifest && files.realPath(environment.manifest);
  for (const path of present) {
    const isSite = manifest && isWithin(manifest, path) && path.endsWith('.pp');
    const root = roots.find((one) => isWithin(one, path));
    const parser = isSite
      ? parseManifest
      : root &&
        parserAt(path.slice(root.length + 1), root === environment.directory && environment.namedModules.length === 0);
    if (parser) add(path, () => files.parsed<unknown>(parser, path));
  }
  for (const module of environment.modules)
    add(`${module.directory}/metadata.json`, () => {
      const fault = module.faultOfMetadata;
      if (fault)
        throw new PupcError(`Puppet leaves out the module ${module.name}. ${fault.message}`, { span: fault.span });
    });
  const hasData = [...present].some((path) => !loads.has(path));
  for (const layer of hasData ? layersOf(environment, settings.hieraConfig) : []) {
    const config = (): ReturnType<typeof parseHieraConfig> | undefined => files.parsed(parseHieraConfig, layer.path);
    add(layer.path, config);
    if (
      layer.kind === 'module' &&
      ![...present].some((path) => isWithin(files.realPath(layer.root) ?? layer.root, path))
    )
      continue;
    try {
      for (const { path, format, holdsKeys } of dataFilesOf(
        files,
        layer,
        config() as ReturnType<typeof parseHieraConfig>,
      ))
        if (holdsKeys || format === 'yaml') add(path, () => files.parsed(DATA_PARSERS[format], path));
    } catch (thrown) {
      // A configuration that cannot be read names no data. It is reported above if it has changed.
      if (!(thrown instanceof PupcError)) throw thrown;
    }
  }
  return loads;
}

/** The modules' real folders, and last the environment's, which may hold them. */
function rootsOf({ modules, files, directory }: Environment): string[] {
  const folders = modules.flatMap((module) => files.realPath(module.directory) ?? []);
  return [...folders.sort((a, b) => b.length - a.length), ...(directory ? [directory] : [])];
}

function parserAt(inside: string, isEnvironment: boolean): Parameters<Environment['files']['parsed']>[0] | undefined {
  if (/^(functions|types)\/.*\.pp$/.test(inside)) return parseManifest;
  if (/^lib\/.*\.rb$/.test(inside)) return isEnvironment && !inside.startsWith('lib/puppet/') ? undefined : parseRuby;
  if (isEnvironment) return inside === 'environment.conf' ? parseEnvironmentConf : undefined;
  if (/^manifests\/.*\.pp$/.test(inside)) return parseManifest;
  if (/^templates\/.*\.epp$/.test(inside)) return parseEpp;
  return /^templates\/.*\.erb$/.test(inside) ? parseTemplate : undefined;
}

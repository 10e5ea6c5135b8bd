// Tells a module that was never installed from a name that is misspelt.
import { spellingHint } from '../base/spelling.js';
import type { Environment } from './environment.js';
import { type Module, shortModuleName } from './module.js';

export interface MissingModule {
  readonly name: string;
  /** The file that asks for it, in words and as a path. */
  readonly wantedBy: string;
  readonly file: string;
  readonly remedy: string;
}

const INSTALL = 'Run `pupc install`, or pass --modulepath.';
const PUPPETFILE_MODULE = /^\s*mod\s*\(?\s*['"]([\w/-]+)['"]/gm;
const FIXTURE_SECTION = /^( +)(?:repositories|forge_modules):.*\n((?:\1 .*\n|\s*(?:#.*)?\n)*)/gm;

function fixtureNames(text: string): string[] {
  return [...`${text}\n`.matchAll(FIXTURE_SECTION)].flatMap(([, , section]) => {
    const keys = [...section.matchAll(/^( +)['"]?(\w+)['"]?:/gm)];
    return keys.filter(([, indent]) => indent === keys[0][1]).map(([, , name]) => name);
  });
}

/** The modules that the Puppetfile installs. One that it marks as local is the repository's own. */
export function puppetfileModules({ directory, files }: Environment): string[] {
  const entries = ((directory && files.readText(`${directory}/Puppetfile`)) ?? '').split(/^(?=\s*mod\b)/m);
  return entries
    .filter((entry) => !/^[^#\n]*\blocal\s*(=>|:)\s*true/m.test(entry))
    .flatMap((entry) => [...entry.matchAll(PUPPETFILE_MODULE)].map(([, name]) => shortModuleName(name)));
}

/**
 * The modules that the project lists, with those that they depend on.
 * Undefined where it has no Puppetfile, `.fixtures.yml` or `metadata.json`.
 */
export function declaredModules(environment: Environment): Set<string> | undefined {
  const { directory, files, namedModules } = environment;
  const lists = namedModules.flatMap((module) => {
    const fixtures = files.readText(`${module.directory}/.fixtures.yml`);
    const hasMetadata = files.kind(`${module.directory}/metadata.json`);
    return [...(fixtures === undefined ? [] : [fixtureNames(fixtures)]), ...(hasMetadata ? [[module.name]] : [])];
  });
  if (directory !== undefined && files.kind(`${directory}/Puppetfile`)) lists.push(puppetfileModules(environment));
  const names = new Set(lists.flat());
  for (const name of names) for (const needed of environment.installed(name)?.dependencies ?? []) names.add(needed);
  return lists.length > 0 ? names : undefined;
}

/** Says why an installed module is not on the path. */
function leftOutHint({ directory, faultOfMetadata, name }: Module): string | undefined {
  return (
    faultOfMetadata &&
    `Puppet leaves out the module '${name}'. ${faultOfMetadata.message.replace(/\.$/, '')}. Correct ${directory}/metadata.json, or remove it.`
  );
}

/** The modules that the Puppetfile, a `.fixtures.yml` or a `metadata.json` names and that are not on the path. */
export function missingModules(environment: Environment): MissingModule[] {
  const { directory, files, modules } = environment;
  const wanted = new Map<string, MissingModule>();
  const want = (names: readonly string[], wantedBy: string, file: string, remedy = INSTALL): void => {
    for (const name of names)
      if (!environment.installed(name) && !wanted.has(name)) wanted.set(name, { name, wantedBy, file, remedy });
  };
  want(puppetfileModules(environment), 'the Puppetfile', `${directory}/Puppetfile`);
  for (const module of environment.namedModules) {
    const file = `${module.directory}/.fixtures.yml`;
    want(fixtureNames(files.readText(file) ?? ''), '.fixtures.yml', file);
  }
  const remedy = remedyForDependencies(environment);
  for (const module of modules) {
    if (!files.isReadable(module.directory)) continue;
    want(module.dependencies, `${module.name}'s metadata.json`, `${module.directory}/metadata.json`, remedy);
  }
  return [...wanted.values()];
}

/** `pupc install` follows `metadata.json` only in a module that has no `.fixtures.yml`. */
export function remedyForDependencies({ namedModules, files }: Environment): string {
  const hasFixtures = namedModules.some(({ directory }) => files.kind(`${directory}/.fixtures.yml`));
  if (namedModules.length > 0 && !hasFixtures) return INSTALL;
  return `Add it to ${hasFixtures ? '.fixtures.yml' : 'the Puppetfile'} and run \`pupc install\`, or pass --modulepath.`;
}

/** For a class, type or function that was not found. `namesModule` says that its first segment must be a module. */
export function missingModuleHint(
  environment: Environment,
  name: string,
  namesModule = name.includes('::'),
): string | undefined {
  const [moduleName] = name.split('::');
  if (environment.module(moduleName) && namesModule) return undefined;
  const suspects = environment.modules.filter((module) => !namesModule || module.name === moduleName);
  const leftOut = suspects.find((module) => environment.files.isReadable(module.directory) && module.faultOfMetadata);
  if (leftOut) return leftOutHint(leftOut);
  const missing = missingModules(environment);
  const named = missing.find((module) => module.name === moduleName);
  if (named)
    return `The module '${moduleName}' is named in ${named.wantedBy}, but it is not installed. ${named.remedy}`;
  if (namesModule) {
    const near = spellingHint(
      moduleName,
      environment.modules.map((module) => module.name),
    );
    return `There is no module '${moduleName}' on the module path. ${near ?? ''}`.trimEnd();
  }
  const others = missing.filter((module) => module.name !== 'stdlib').slice(0, 8);
  if (others.length === 0) return undefined;
  return `It may be in a module that is not installed: ${others.map((module) => module.name).join(', ')}. ${others[0].remedy}`;
}

/** The built-in stdlib stands in for one that a server would have: never for one that the project has dropped. */
export function mayUseBuiltinStdlib(environment: Environment): boolean {
  return environment.options.builtinStdlib !== false && (declaredModules(environment)?.has('stdlib') ?? true);
}

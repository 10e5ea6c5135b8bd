// Tells a module that was never installed from a name that is misspelt.
import { spellingHint } from '../base/spelling.js';
import type { Environment } from './environment.js';
import { shortModuleName } from './module.js';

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

/** The modules that the Puppetfile, a `.fixtures.yml` or a `metadata.json` names and that are not on the path. */
export function missingModules(environment: Environment): MissingModule[] {
  const { directory, files, modules } = environment;
  const wanted = new Map<string, MissingModule>();
  const want = (names: readonly string[], wantedBy: string, file: string, remedy = INSTALL): void => {
    for (const name of names)
      if (!environment.module(name) && !wanted.has(name)) wanted.set(name, { name, wantedBy, file, remedy });
  };
  want(puppetfileModules(environment), 'the Puppetfile', `${directory}/Puppetfile`);
  for (const module of environment.namedModules) {
    const file = `${module.directory}/.fixtures.yml`;
    want(fixtureNames(files.readText(file) ?? ''), '.fixtures.yml', file);
  }
  const remedy = remedyForDependencies(environment);
  for (const module of modules) {
    // A broken metadata.json is reported where its module is used, and must not replace the error that is being explained.
    if (!files.isReadable(module.directory) || module.faultOfMetadata(true)?.span) continue;
    want(module.dependencies, `${module.name}'s metadata.json`, `${module.directory}/metadata.json`, remedy);
  }
  return [...wanted.values()];
}

/** `pupc install` follows `metadata.json` only in a module that has no `.fixtures.yml`. */
function remedyForDependencies({ namedModules, files }: Environment): string {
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

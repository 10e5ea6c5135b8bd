// What a Puppetfile, a .fixtures.yml or a metadata.json asks for, in one form.
import { PupcError } from '../base/errors.js';
import { isWithin } from '../base/paths.js';
import type { Span } from '../base/source.js';
import { hideSecrets } from '../text/secrets.js';
import { SemVer } from '../types/scalars/semver.js';

export interface ForgeSource {
  readonly kind: 'forge';
  /** `owner-name`. */
  readonly slug: string;
  /** A version or `latest`. Without one, whatever is installed will do. */
  readonly version: string | undefined;
  /** The Forge that the file names, if it names one. */
  readonly forge: string | undefined;
}

export interface GitSource {
  readonly kind: 'git';
  readonly url: string;
  /** The first that exists is taken. `HEAD` is the remote's default branch. */
  readonly refs: readonly string[];
  /** The part of the repository that is the module. */
  readonly subdir?: string | undefined;
}

export interface TarballSource {
  readonly kind: 'tarball';
  readonly url: string;
  readonly sha256: string | undefined;
}

export type ModuleSource = ForgeSource | GitSource | TarballSource;

export interface Placed {
  readonly name: string;
  /** The module's own folder, as an absolute path. */
  readonly folder: string;
  readonly span?: Span | undefined;
}

export interface WantedModule extends Placed {
  readonly source: ModuleSource;
  readonly excludesSpec: boolean;
}

export interface WantedLink extends Placed {
  readonly target: string;
}

/** A module whose version is still to be chosen, along with those of its own dependencies. */
export interface Requirement {
  readonly slug: string;
  readonly range: string;
  readonly wantedBy: string;
}

export interface Wanted {
  /** The file that says all this. */
  readonly path: string;
  /** Where modules go unless they say otherwise. */
  readonly moduledir: string;
  readonly modules: readonly WantedModule[];
  readonly links: readonly WantedLink[];
  /** Modules that are named, and that something else puts in place. */
  readonly local: readonly Placed[];
  readonly requirements: readonly Requirement[];
  readonly warnings: readonly string[];
}

export const NOTHING_WANTED = { modules: [], links: [], local: [], requirements: [], warnings: [] } as const;

export function mistake(message: string, span?: Span, hint?: string): PupcError {
  return new PupcError(message, { kind: 'input', span, hint });
}

export function forgeSource(title: string, version: string | undefined, forge?: string, span?: Span): ForgeSource {
  if (!/^\w+[-/]\w+$/.test(title))
    throw mistake(`Forge module names must match 'owner/modulename', instead got ${title}`, span);
  if (version !== undefined && version !== 'latest' && !SemVer.isValid(version))
    throw mistake(`Module version ${version} is not a valid Forge module version`, span, 'Name one version, as 1.2.3.');
  return { kind: 'forge', slug: title.replace('/', '-'), version, forge };
}

/** Refuses whatever git would take for an option, a helper program or an expression. */
export function gitSource(url: string, refs: readonly string[], subdir?: string, span?: Span): GitSource {
  const scheme = /^([\w+.-]+):\/\//.exec(url)?.[1];
  if (/^$|^-|^[\w+.-]*::|[\0-\x1f]|(\/\/|@)-/.test(url) || (scheme && !/^(https?|ssh|git|file|git\+ssh)$/.test(scheme)))
    throw mistake(`'${showUrl(url)}' is not the address of a git repository`, span);
  const odd = refs.find((ref) => /^$|^-|[\0- ~^:?*[\\\x7f]|\.\.|@\{/.test(ref));
  if (odd !== undefined) throw mistake(`'${odd}' is not the name of a branch, a tag or a commit`, span);
  return { kind: 'git', url, refs, subdir };
}

/** Each module has a folder to itself, inside the directory and outside git's own. */
export function checkPlaces(directory: string, { modules, links, local, moduledir }: Wanted): void {
  const all = [...modules, ...links, ...local];
  for (const one of all) {
    const { name, folder, span } = one;
    if (!/^\w[\w.-]*$/.test(name)) throw mistake(`'${name}' cannot be the name of a module's folder`, span);
    if (!isOwnPlace(directory, folder) || folder === directory)
      throw mistake(`'${name}' would be installed at ${folder}, which is not a part of ${directory}`, span);
    const other = all.find(
      (earlier) => earlier !== one && isWithin(earlier.folder.toLowerCase(), folder.toLowerCase()),
    );
    if (other) {
      const notes = [{ message: `'${other.name}' is declared here`, span: other.span }];
      throw new PupcError(`'${name}' would be installed within the folder of another`, { kind: 'input', span, notes });
    }
  }
  if (!isOwnPlace(directory, moduledir))
    throw mistake(`The folder of modules, ${moduledir}, is not a part of ${directory}`);
}

export function isOwnPlace(directory: string, path: string): boolean {
  return isWithin(directory, path) && !/(^|[/\\])\.git([/\\]|$)|\\\.\./i.test(path.slice(directory.length));
}

/** The passwords and tokens of every URL in a text. */
export function credentialsIn(text: string): Set<string> {
  const found = text.matchAll(/\bhttps?:\/\/(?:([^\s/'"]+)@)?[^\s?'"]*(?:\?([^\s'"]+))?/g);
  return new Set([...found].flatMap(([, user, query]) => [user, query].filter((part) => part !== undefined)));
}

export function showUrl(url: string): string {
  return url.replace(/^(https?:\/\/)[^/]*@/, '$1').replace(/^(https?:.*?)\?.*/, '$1');
}

export function withoutCredentials(text: string): string {
  return hideSecrets(text, credentialsIn(text));
}

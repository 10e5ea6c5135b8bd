// What a Puppetfile, a .fixtures.yml or a metadata.json asks for, in one form.
import { PupcError } from '../base/errors.js';
import { isAbsolutePath, isWithin, resolvePath } from '../base/paths.js';
import type { Span } from '../base/source.js';
import { hideSecrets } from '../text/secrets.js';
import { SemVer } from '../types/scalars/semver.js';
import { SemVerRange } from '../types/scalars/semver-range.js';

export interface ForgeSource {
  readonly kind: 'forge';
  /** `owner-name`. */
  readonly slug: string;
  /** A version, a range or `latest`. Without one, whatever is installed will do. */
  readonly version: string | undefined;
  /** The Forge that the file names, if it names one. */
  readonly forge: string | undefined;
  /** The archive's digest, where the file gives one. */
  readonly sha256?: string | undefined;
}

export interface GitSource {
  readonly kind: 'git';
  readonly url: string;
  /** The first that exists is taken. `HEAD` is the remote's default branch. */
  readonly refs: readonly string[];
  /** The part of the repository that is the module. */
  readonly subdir?: string | undefined;
  /** A folder whose entries move up, beside those of the root. */
  readonly raised?: string | undefined;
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
  /** Takes the source's place, unless that has this very version. */
  readonly rival?: ForgeSource | undefined;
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

export interface Needs {
  readonly requirements: readonly Requirement[];
  /** The names of modules that come from elsewhere, or are not wanted. */
  readonly provided: readonly string[];
  /** The version to try first, by slug in lower case. */
  readonly locked?: ReadonlyMap<string, string> | undefined;
  readonly forge?: string | undefined;
  readonly excludesSpec: boolean;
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
  /** Given where dependencies are followed. */
  readonly needs?: Needs | undefined;
  readonly warnings: readonly string[];
}

export const NOTHING_WANTED = { modules: [], links: [], local: [], warnings: [] } as const;

export function mistake(message: string, span?: Span, hint?: string): PupcError {
  return new PupcError(message, { kind: 'input', span, hint });
}

export function parseRange(text: string): SemVerRange | undefined {
  try {
    return SemVerRange.parse(text);
  } catch {
    return undefined;
  }
}

export function isRange(version: string | undefined): boolean {
  return version !== undefined && version !== 'latest' && !SemVer.isValid(version);
}

/** A path on this machine is taken from the directory. */
export function addressFrom(directory: string, written: string): string {
  return /^-|:/.test(written) || isAbsolutePath(written) ? written : resolvePath(directory, written);
}

export function forgeSource(title: string, version: string | undefined, forge?: string, span?: Span): ForgeSource {
  if (!/^\w+[-/]\w+$/.test(title))
    throw mistake(`Forge module names must match 'owner/modulename', instead got ${title}`, span);
  if (isRange(version) && !(version && parseRange(version))) {
    const hint = 'Name a version, as 1.2.3, or a range, as 1.x.';
    throw mistake(`Module version ${version} is not a valid Forge module version`, span, hint);
  }
  return { kind: 'forge', slug: title.replace('/', '-'), version, forge };
}

/** Refuses whatever git would take for an option or a helper program. A ref may go on to an ancestor, as `dev~1` does. */
export function gitSource(url: string, refs: readonly string[], span?: Span): GitSource {
  const scheme = /^([\w+.-]+):\/\//.exec(url)?.[1];
  if (/^$|^-|^[\w+.-]*::|[\0-\x1f]|(\/\/|@)-/.test(url) || (scheme && !/^(https?|ssh|git|file|git\+ssh)$/.test(scheme)))
    throw mistake(`'${showUrl(url)}' is not the address of a git repository`, span);
  const odd = refs.find((ref) => /^$|^-|[\0- ~^:?*[\\\x7f]|\.\.|@\{/.test(splitRevision(ref)[0]));
  if (odd !== undefined) throw mistake(`'${odd}' is not the name of a branch, a tag or a commit`, span);
  return { kind: 'git', url, refs };
}

/** The ref, and the steps from it. */
export function splitRevision(revision: string): [ref: string, steps: string] {
  const at = revision.search(/[~^]/);
  const hasSteps = at >= 0 && /^(~\d*|\^\{(commit|tag)?\}|\^\d*)+$/.test(revision.slice(at));
  return hasSteps ? [revision.slice(0, at), revision.slice(at)] : [revision, ''];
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

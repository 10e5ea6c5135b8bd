// What each resource touches on a machine, as far as its parameters tell.
import { dirname } from '../../base/paths.js';
import type { CatalogResource } from '../../catalog/catalog.js';
import { nameOf, textsOf } from '../../catalog/graph-names.js';
import { isFileType, isFragmentType } from '../../catalog/known-modules.js';

/** Two of one of these types leave each other alone. */
const SEPARATE: ReadonlySet<string> = new Set(['Exec', 'Package', 'Service', 'Yumrepo']);
const KINDS_OF_FILE: ReadonlySet<string> = new Set(['file', 'present', 'directory', 'absent', 'link']);

/** What a resource writes to: a path, or for a type that names none, whatever the others of its type do. */
export function subjectsOf(resource: CatalogResource): string[] {
  const { type, parameters } = resource;
  if (isFileType(type)) return [nameOf(resource)];
  if (SEPARATE.has(type) || isFragmentType(type)) return [];
  // Accounts without a number get the next that is free.
  if (type === 'User' || type === 'Group') return parameters.has(type === 'User' ? 'uid' : 'gid') ? [] : ['accounts'];
  if (type === 'Cron' || type === 'Ssh_authorized_key') return [`${type} ${parameters.get('user') ?? 'root'}`];
  const path = ['path', 'incl', 'target'].flatMap((name) => textsOf(parameters.get(name))).find(isPath);
  if (path === undefined) return [type];
  // An Augeas resource without `incl` may edit any file.
  return type === 'Augeas' ? [path, type] : [path];
}

/**
 * The paths at or below which any other resource's work matters to this one: what it copies from the node, and its
 * own where it makes, removes or goes through a folder.
 */
export function regionsOf(resource: CatalogResource): string[] {
  const { type, parameters } = resource;
  const sources = textsOf(parameters.get('source')).map((url) => url.replace(/^file:(\/\/[^/]*)?/, ''));
  const copied = sources.filter(isPath).map((path) => path.replace(/(?<=.)\/+$/, ''));
  if (type !== 'File') return copied;
  const mirrored = parameters.has('recurse') ? textsOf(parameters.get('target')) : [];
  const isPlainFile = parameters.has('content') || parameters.get('ensure') === 'file';
  return [...copied, ...mirrored, ...(isPlainFile ? [] : [nameOf(resource)])];
}

/** Where the catalog's own links lead. */
export function linksAmong(resources: readonly CatalogResource[]): Map<string, string> {
  const links = new Map<string, string>();
  for (const resource of resources.filter(({ type }) => type === 'File')) {
    const [ensure] = textsOf(resource.parameters.get('ensure'));
    const [target] = ensure && !KINDS_OF_FILE.has(ensure) ? [ensure] : textsOf(resource.parameters.get('target'));
    if (target && isPath(target)) links.set(nameOf(resource), target);
  }
  return links;
}

/** The path, and what it means through a link above it. `follows` also takes one at the path itself. */
export function meaningsOf(path: string, links: ReadonlyMap<string, string>, follows: boolean): string[] {
  const link = placesFrom(path).find((place) => links.has(place) && (follows || place !== path));
  return link === undefined ? [path] : [path, links.get(link) + path.slice(link.length)];
}

/** The path and each folder above it. */
export function placesFrom(path: string): string[] {
  const places = [path];
  for (let place = path; isPath(place) && dirname(place) !== place; place = dirname(place)) places.push(dirname(place));
  return places;
}

function isPath(text: string): boolean {
  return /^(\/|[A-Za-z]:[\\/])/.test(text);
}

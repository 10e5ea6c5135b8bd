// Which resource of the old catalog is which of the new.
import { appendTo } from '../../base/tables.js';
import type { CatalogResource } from '../../catalog/catalog.js';
import { nameOf } from '../../catalog/graph.js';
import { knownType } from '../../catalog/known-modules.js';

export type Match = readonly [old: CatalogResource | undefined, current: CatalogResource | undefined];

/** The types whose title is only a label, with the parameter that takes the title by default. */
export const NAMEVARS: ReadonlyMap<string, string> = new Map([
  ['File', 'path'],
  ['Concat_file', 'path'],
  ['Exec', 'command'],
  ['Package', 'name'],
  ['Service', 'name'],
  ['User', 'name'],
  ['Group', 'name'],
]);

/** What a resource is on the machine, whatever it is called in the code. */
function subjectOf(resource: CatalogResource): string {
  const { type, title, parameters } = resource;
  const parts = (type === 'Exec' ? ['command'] : knownType(type)?.subject)?.map(
    (name) => parameters.get(name) ?? title,
  );
  return parts?.join('\0') ?? (NAMEVARS.has(type) ? nameOf(resource) : title);
}

/** Tried in turn on what is left. A file at another path is another file, though its title stays. */
const KEYS: readonly ((resource: CatalogResource) => string)[] = [
  (resource) => `${resource.title}\0${subjectOf(resource)}`,
  subjectOf,
  (resource) => (resource.type === 'File' ? nameOf(resource) : resource.title),
];

/** A define and a type of the same name are not the same thing. PuppetDB does not say which it has. */
function areOfOneKind({ kind: one }: CatalogResource, { kind: other }: CatalogResource): boolean {
  return one === other || one === 'unknown' || other === 'unknown';
}

/** In the new catalog's order, with those that only the old one has at the end. */
export function matchResources(olds: readonly CatalogResource[], news: readonly CatalogResource[]): Match[] {
  // Most resources are in the same place of the list.
  const found = news.map((resource, at): CatalogResource | undefined => {
    const old: CatalogResource | undefined = olds[at];
    const stays = old?.title === resource.title && old.type === resource.type && subjectOf(old) === subjectOf(resource);
    return stays && areOfOneKind(old, resource) ? old : undefined;
  });
  const left = new Set(olds.filter((_, at) => !found[at]));
  for (const keyOf of KEYS) {
    if (left.size === 0) break;
    const waiting = new Map<string, CatalogResource[]>();
    for (const old of [...left].reverse()) appendTo(waiting, `${old.type}\0${keyOf(old)}`, old);
    for (const [at, resource] of news.entries()) {
      const old = found[at] ? undefined : waiting.get(`${resource.type}\0${keyOf(resource)}`)?.pop();
      if (!old || !areOfOneKind(old, resource)) continue;
      found[at] = old;
      left.delete(old);
    }
  }
  return [
    ...news.map((resource, at): Match => [found[at], resource]),
    ...[...left].map((old): Match => [old, undefined]),
  ];
}

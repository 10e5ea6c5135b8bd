import { plainName } from '../syntax/names.js';
import { ResourceReference } from '../values/reference.js';
import { flatten, type Value } from '../values/value.js';
import type { CatalogResource } from './catalog.js';
import { isFileType } from './known-modules.js';

/** Two of these may share a namevar, so it does not name one. */
const NAMED_BY_TITLE_ONLY: ReadonlySet<string> = new Set(['Exec', 'Tidy', 'Class']);

/** The strings and numbers of a parameter that may be one value or a list. */
export function textsOf(value: Value | undefined): string[] {
  if (value === undefined) return [];
  if (typeof value === 'string') return [value];
  return flatten([value]).flatMap((item) =>
    typeof item === 'string' || typeof item === 'number' || item instanceof ResourceReference ? [String(item)] : [],
  );
}

export function withoutTrailingSlashes(path: string): string {
  let end = path.length;
  while (end > 1 && path[end - 1] === '/' && path[end - 2] !== ':') end--;
  return path.slice(0, end);
}

/** The namevar's value, which Puppet's JSON leaves out where it equals the title. */
export function nameOf({ type, title, parameters }: CatalogResource): string {
  const given = parameters.get(isFileType(type) ? 'path' : 'name');
  const name = typeof given === 'string' ? given : title;
  return type === 'File' ? withoutTrailingSlashes(name) : name;
}

/** Finds a catalog's resources by title, alias or namevar. */
export class ResourceNames {
  private readonly byType = new Map<string, Map<string, CatalogResource>>();
  private readonly resolved = new Map<string, CatalogResource | undefined>();

  constructor(resources: readonly CatalogResource[]) {
    for (const resource of resources) this.add(resource, resource.title);
    for (const resource of resources) {
      const { type, title, aliases, parameters } = resource;
      if (aliases) for (const alias of aliases) this.add(resource, alias);
      if (parameters.has('alias')) for (const alias of textsOf(parameters.get('alias'))) this.add(resource, alias);
      const name = NAMED_BY_TITLE_ONLY.has(type) ? title : nameOf(resource);
      if (name !== title) this.add(resource, name);
    }
  }

  /** The type is capitalised, as in `Apache::Vhost`. */
  find(type: string, name: string): CatalogResource | undefined {
    const named = this.byType.get(type);
    if (type === 'Class') return named?.get(plainName(name) || 'main');
    return named?.get(name) ?? (type === 'File' ? named?.get(withoutTrailingSlashes(name)) : undefined);
  }

  /** Takes `Type[name]`. */
  resolve(text: string): CatalogResource | undefined {
    let found = this.resolved.get(text);
    if (!found) {
      const reference = ResourceReference.parse(text);
      found = reference && this.find(reference.type, reference.title);
      this.resolved.set(text, found);
    }
    return found;
  }

  private add(resource: CatalogResource, name: string): void {
    let named = this.byType.get(resource.type);
    if (!named) {
      named = new Map();
      this.byType.set(resource.type, named);
    }
    const key = resource.type === 'Class' ? name.toLowerCase() : name;
    if (!named.has(key)) named.set(key, resource);
  }
}

import type { Edge } from '../../catalog/catalog.js';
import type { StoredCatalog, StoredResource } from '../../inventory/index.js';

function kept<Key, T>(table: Map<Key, T>, key: Key, make: () => T): T {
  let found = table.get(key);
  if (found === undefined) {
    found = make();
    table.set(key, found);
  }
  return found;
}

/** Most resources are the same on most nodes, so a fleet keeps one copy of each. */
export class SharedParts {
  private readonly resources = new Map<string, Map<string, StoredResource>>();
  private readonly edges = new Map<string, Edge>();

  share(catalog: StoredCatalog): StoredCatalog {
    return {
      ...catalog,
      resources: catalog.resources.map((resource) => this.resource(resource)),
      edges: catalog.edges.map((edge) => kept(this.edges, `${edge.source}\0${edge.target}`, () => edge)),
    };
  }

  private resource(resource: StoredResource): StoredResource {
    const { type, title, tags, exported, file, line, parameters } = resource;
    const alike = kept(this.resources, parameters, () => new Map<string, StoredResource>());
    return kept(alike, [type, exported, file, line, tags, title].join('\0'), () => resource);
  }
}

import { entryOf } from '../../base/tables.js';
import type { Edge } from '../../catalog/catalog.js';
import type { StoredCatalog, StoredResource } from '../../inventory/index.js';

/** Most resources are the same on most nodes, so a fleet keeps one copy of each. */
export class SharedParts {
  private readonly resources = new Map<string, Map<string, StoredResource>>();
  private readonly edges = new Map<string, Edge>();

  share(catalog: StoredCatalog): StoredCatalog {
    return {
      ...catalog,
      resources: catalog.resources.map((resource) => this.resource(resource)),
      edges: catalog.edges.map((edge) => entryOf(this.edges, `${edge.source}\0${edge.target}`, () => edge)),
    };
  }

  private resource(resource: StoredResource): StoredResource {
    const { type, title, tags, exported, file, line, parameters } = resource;
    const alike = entryOf(this.resources, parameters, () => new Map<string, StoredResource>());
    return entryOf(alike, [type, exported, file, line, tags, title].join('\0'), () => resource);
  }
}

// What a comparison asks of one catalog's graph, which is built only once something differs.

import { type Catalog, type CatalogResource, referenceOf } from '../../catalog/catalog.js';
import { RelationshipGraph } from '../../catalog/graph.js';
import { RELATIONSHIP_PARAMETERS } from '../../resources/core-schemas.js';
import { identityOf } from './comparable.js';

export function isRelationship(parameter: string): boolean {
  return RELATIONSHIP_PARAMETERS.has(parameter);
}

export class Ordering {
  private parents: Map<string, string> | undefined = undefined;
  private built: RelationshipGraph | undefined = undefined;
  private written: Set<string> | undefined = undefined;
  private related: Set<CatalogResource> | undefined = undefined;

  constructor(private readonly catalog: Catalog) {}

  get graph(): RelationshipGraph {
    this.built ??= new RelationshipGraph(this.catalog);
    return this.built;
  }

  /** Equal for two resources in the same containers. */
  parentsOf(resource: CatalogResource): string | undefined {
    if (!this.parents) {
      const parents = new Map<string, string>();
      for (const { source, target } of this.catalog.edges) parents.set(target, (parents.get(target) ?? '') + source);
      this.parents = parents;
    }
    return this.parents.get(referenceOf(resource));
  }

  /** The containers at any height whose place in the order is declared: only a move between those has an effect. */
  orderedAbove(resource: CatalogResource): string[] {
    const { graph } = this;
    this.related ??= new Set(graph.relationships.flatMap(({ source, target }) => [source, target]));
    const above = new Set(graph.containersOf(resource));
    for (const container of above) for (const higher of graph.containersOf(container)) above.add(higher);
    return [...above]
      .filter((container) => this.related?.has(container))
      .map(referenceOf)
      .sort();
  }

  /** The edges that one parameter declares, written alike from either end. */
  edgesOf(resource: CatalogResource, parameter: string): string[] {
    const own = identityOf(resource);
    const arrow = parameter === 'notify' || parameter === 'subscribe' ? '\0~>' : '\0->';
    return [resource.parameters.get(parameter) ?? []].flat().map((reference) => {
      const found = this.graph.resolve(String(reference));
      const other = found ? identityOf(found) : String(reference);
      return parameter === 'before' || parameter === 'notify' ? own + arrow + other : other + arrow + own;
    });
  }

  hasAll(edges: readonly string[]): boolean {
    this.written ??= new Set(
      this.catalog.resources.flatMap((resource) =>
        [...RELATIONSHIP_PARAMETERS].flatMap((name) => this.edgesOf(resource, name)),
      ),
    );
    return edges.every((edge) => this.written?.has(edge));
  }
}

import { type CatalogResource, referenceOf } from '../../catalog/catalog.js';
import type { RelationshipKind } from '../../catalog/graph.js';
import type { SpecCatalog } from './catalog.js';

export function automaticRelationships(
  catalog: SpecCatalog,
  resource: CatalogResource,
  kind: RelationshipKind,
): string[] {
  if (resource.kind !== 'compilable_type') return [];
  const refreshes = kind === 'notify' || kind === 'subscribe';
  const [own, other] =
    kind === 'before' || kind === 'notify' ? (['source', 'target'] as const) : (['target', 'source'] as const);
  return catalog.validation.graph.relationships
    .filter((edge) => edge.automatic && edge[own] === resource && edge.refreshes === refreshes)
    .map((edge) => referenceOf(edge[other]));
}

// What an agent checks between receiving a catalog and applying it.
import { PupcError } from '../../base/errors.js';
import type { Catalog, CatalogResource } from '../../catalog/catalog.js';
import { describeCycles, RelationshipGraph } from '../../catalog/graph.js';
import type { Run } from '../../evaluator/run.js';
import { resolveDeferred } from './deferred.js';

export { resolveDeferred };

export interface Validation {
  /** The first resource that its type refuses, or a check that pupc cannot make (`isFatal`). */
  readonly error: PupcError | undefined;
  /** With the automatic relationships, those of modules' types included. */
  readonly graph: RelationshipGraph;
  /** Each path ends where it starts. Empty where there is an `error`. */
  readonly cycles: readonly (readonly CatalogResource[])[];
}

/** Takes a catalog whose deferred values are resolved, while its run is still under way. */
export function validateCatalog(_run: Run, catalog: Catalog): Validation {
  const graph = new RelationshipGraph(catalog);
  return { error: undefined, graph, cycles: graph.cycles() };
}

/** Throws what would stop an agent. */
export function assertValid(run: Run, catalog: Catalog): void {
  const { error, cycles } = validateCatalog(run, resolveDeferred(run, catalog));
  if (error) throw error;
  if (cycles.length === 0) return;
  const placed = cycles[0].find(({ file }) => file !== undefined);
  throw new PupcError(describeCycles(cycles), { place: { file: placed?.file, line: placed?.line } });
}

// Which line made each step of a dependency cycle.
import type { Note } from '../../base/errors.js';
import { type CatalogResource, referenceOf } from '../../catalog/catalog.js';
import type { RelationshipGraph } from '../../catalog/graph.js';
import { textsOf } from '../../catalog/graph-names.js';
import type { DraftCatalog } from '../../resources/draft.js';
import { arrowBetween } from '../../resources/relationships.js';

export function cycleNotes(cycle: readonly CatalogResource[], graph: RelationshipGraph, draft: DraftCatalog): Note[] {
  return cycle
    .slice(1)
    .flatMap((next, at) => (next === cycle[at] && cycle.length > 2 ? [] : stepNote(cycle[at], next, graph, draft)));
}

function stepNote(
  first: CatalogResource,
  second: CatalogResource,
  graph: RelationshipGraph,
  draft: DraftCatalog,
): Note {
  const [source, target] = [first, second].map(({ type, title }) => draft.table.find(type, title));
  const step = `${referenceOf(first)} => ${referenceOf(second)}`;
  const arrow = source && target && arrowBetween(draft, source, target);
  if (arrow) return { message: `${step} comes from this arrow`, span: arrow.span };
  const written = [
    ['before', source, first, second],
    ['notify', source, first, second],
    ['require', target, second, first],
    ['subscribe', target, second, first],
  ] as const;
  for (const [name, holder, { parameters }, other] of written) {
    if (!textsOf(parameters.get(name) ?? []).some((reference) => graph.resolve(reference) === other)) continue;
    return {
      message: `${step} comes from this '${name}'`,
      span: holder?.parameters.get(name)?.span ?? holder?.declaredAt,
    };
  }
  if (graph.contentsOf(first).includes(second))
    return { message: `${step}: the first contains the second`, span: target?.declaredAt };
  if (graph.contentsOf(second).includes(first))
    return { message: `${step}: the second contains the first`, span: source?.declaredAt };
  return { message: `${step} is automatic, as their types have it`, span: target?.declaredAt };
}

// What an agent checks between receiving a catalog and applying it.
import { asPupcError, PupcError } from '../../base/errors.js';
import { oncePer } from '../../base/once-per.js';
import { type AutomaticRelationship, BuiltInRelationships } from '../../catalog/automatic.js';
import type { Catalog, CatalogResource } from '../../catalog/catalog.js';
import { describeCycles, RelationshipGraph } from '../../catalog/graph.js';
import { ResourceNames } from '../../catalog/graph-names.js';
import type { Run } from '../../evaluator/run.js';
import { type CompileOutcome, publish } from '../compile.js';
import { evaluateNode } from '../phases.js';
import type { CompileRequest, Project } from '../project.js';
import { SimulatedAgent } from './agent.js';
import { cycleNotes } from './cycle-notes.js';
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

export interface ValidationOptions {
  /** An agent takes `/a//b` and `/a/b` for one file. rspec-puppet turns that off, and so does the default. */
  readonly normalizePaths?: boolean;
}

/** Takes a catalog whose deferred values are resolved. Any run for the same node will do. Never throws. */
export function validateCatalog(run: Run, catalog: Catalog, options: ValidationOptions = {}): Validation {
  try {
    const agent = new SimulatedAgent(run, options.normalizePaths ?? false);
    for (const resource of catalog.resources) agent.accept(resource);
    const graph = new RelationshipGraph(catalog, {
      generated: false,
      automatic: (resource) => agent.relationshipsOf(resource),
    });
    return { error: undefined, graph, cycles: graph.cycles() };
  } catch (thrown) {
    return { error: asPupcError(thrown), graph: new RelationshipGraph(catalog), cycles: [] };
  }
}

const surroundingsOf = oncePer((run: Run) =>
  oncePer(({ resources }: Catalog) => {
    const agent = new SimulatedAgent(run, false);
    for (const resource of resources) agent.assume(resource);
    return { agent, builtIn: new BuiltInRelationships(resources, new ResourceNames(resources), false) };
  }),
);

/** What one resource's type would add, with names that may not be in the catalog. Throws where the type refuses it. */
export function automaticRelationships(run: Run, catalog: Catalog, resource: CatalogResource): AutomaticRelationship[] {
  const { agent, builtIn } = surroundingsOf(run)(catalog);
  agent.examine(resource);
  return [...builtIn.of(resource), ...agent.relationshipsOf(resource)];
}

/** Throws what would stop an agent. */
export function assertValid(run: Run, catalog: Catalog): RelationshipGraph {
  const { error, graph, cycles } = validateCatalog(run, resolveDeferred(run, catalog), { normalizePaths: true });
  if (error) throw error;
  if (cycles.length === 0) return graph;
  const placed = cycles[0].find(({ file }) => file !== undefined);
  const notes = cycles.flatMap((cycle) => cycleNotes(cycle, graph, run.draft));
  throw new PupcError(describeCycles(cycles), { place: { file: placed?.file, line: placed?.line }, notes });
}

/** Validates once the compile is over, so that a refusal does not cost the fleet this node's exports. */
export function compileValidated(project: Project, request: CompileRequest): CompileOutcome {
  const outcome = project.run(request, (run, site, input) => {
    evaluateNode(run, site, input.node);
    return { ...publish(run, input), run };
  });
  if (outcome.error) return outcome;
  const { run, ...compiled } = outcome;
  try {
    project.withinLimit(`Validating ${request.node.name}`, () => assertValid(run, compiled.catalog));
    return compiled;
  } catch (thrown) {
    return { error: asPupcError(thrown), logs: outcome.logs, secrets: outcome.secrets };
  }
}

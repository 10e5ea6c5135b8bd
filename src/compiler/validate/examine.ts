// The agent's checks on every resource of a catalog, where `validateCatalog` stops at the first fault.
import { asPupcError, PupcError } from '../../base/errors.js';
import { Trace } from '../../base/trace.js';
import type { AutomaticRelationship } from '../../catalog/automatic.js';
import type { Catalog, CatalogResource } from '../../catalog/catalog.js';
import { RelationshipGraph } from '../../catalog/graph.js';
import type { Run } from '../../evaluator/run.js';
import { findBuiltin } from '../../functions/index.js';
import { Deferred } from '../../types/index.js';
import { Sensitive } from '../../values/rich.js';
import { Hash, type Value } from '../../values/value.js';
import type { CompileRequest, Project } from '../project.js';
import { SimulatedAgent } from './agent.js';
import { resolveDeferred } from './deferred.js';

export interface Objection {
  readonly resource: CatalogResource;
  readonly message: string;
}

export interface Examination {
  readonly refused: readonly Objection[];
  /** With the reason that pupc could not make the check. */
  readonly unchecked: readonly Objection[];
  /** With the automatic relationships of modules' types. Empty where they add none. */
  readonly cycles: readonly (readonly CatalogResource[])[];
}

/** Built-in functions whose answer on the node is not the one here. */
const ASKING_THE_NODE =
  /^(lookup|hiera\w*|file|binary_file|find_file|find_template|generate|template|inline_template)$/;
/** Any text will do for these, so the rest of the resource can be checked without it. */
const TAKING_ANY_TEXT: ReadonlySet<string> = new Set(['File.content', 'User.password', 'Concat_fragment.content']);

/** With the node's facts and the project's types. Never throws. */
export function examineFor(project: Project, request: CompileRequest, catalog: Catalog): Examination {
  // Code of its own keeps the site manifest from being read, and the node from waiting for its fleet.
  const outcome = project.run({ ...request, code: '\n' }, (run) => examineCatalog(run, catalog));
  if (!outcome.error) return outcome;
  const { message } = outcome.error;
  return { refused: [], unchecked: catalog.resources.map((resource) => ({ resource, message })), cycles: [] };
}

function examineCatalog(run: Run, catalog: Catalog): Examination {
  const { files } = run.host;
  const agent = new SimulatedAgent(run, true);
  const [refused, unchecked]: Objection[][] = [[], []];
  const attempt = <T>(resource: CatalogResource, check: () => T): T | undefined => {
    const trace = new Trace();
    try {
      return files.track(trace, check);
    } catch (thrown) {
      const error = asPupcError(thrown);
      // A type that has looked for a file on the node may have refused only because pupc has none.
      const isUnsure = error.isFatal || trace.isOutside;
      (isUnsure ? unchecked : refused).push({ resource, message: error.message });
      return undefined;
    }
  };
  const accepted = new Map<CatalogResource, CatalogResource>();
  for (const resource of catalog.resources) {
    const taken = attempt(resource, () => {
      const resolved = resolve(run, catalog, resource);
      agent.accept(resolved);
      return resolved;
    });
    if (taken) accepted.set(resource, taken);
    else agent.assume(resource);
  }
  const added = new Map<CatalogResource, AutomaticRelationship[]>();
  for (const [resource, taken] of accepted) {
    const relationships = attempt(resource, () => agent.relationshipsOf(taken));
    if (relationships?.length) added.set(resource, relationships);
  }
  const graph = added.size > 0 && new RelationshipGraph(catalog, { automatic: (one) => added.get(one) ?? [] });
  return { refused, unchecked, cycles: graph ? graph.cycles() : [] };
}

/** A module's function is never called here: it is written for the node, and may read or change it. */
function resolve(run: Run, catalog: Catalog, resource: CatalogResource): CatalogResource {
  const { type, kind } = resource;
  const parameters = new Map<string, Value>();
  let hasDeferred = false;
  for (const [name, value] of resource.parameters) {
    const called = calledIn(value);
    hasDeferred ||= called.length > 0;
    const functions = called.filter((one) => !one.startsWith('$'));
    const unknown = functions.find((one) => !run.functions.find(one));
    if (unknown) throw new PupcError(`Unknown function '${unknown}'`);
    const onNode = functions.find((one) => !findBuiltin(one) || ASKING_THE_NODE.test(one));
    if (!onNode) parameters.set(name, value);
    else if (TAKING_ANY_TEXT.has(`${type}.${name}`)) parameters.set(name, 'text');
    else if (kind !== 'class' && kind !== 'defined_type')
      throw new PupcError(`Its ${name} comes from ${onNode}, which runs on the node`, { kind: 'unsupported' });
  }
  return hasDeferred
    ? resolveDeferred(run, { ...catalog, resources: [{ ...resource, parameters }] }).resources[0]
    : resource;
}

function calledIn(value: Value): string[] {
  if (value instanceof Deferred) return [value.name, ...calledIn(value.arguments ?? [])];
  if (value instanceof Sensitive) return calledIn(value.value);
  return Array.isArray(value) || value instanceof Hash ? [...value.values()].flatMap(calledIn) : [];
}

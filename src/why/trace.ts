import type { Catalog } from '../catalog/catalog.js';
import { type Compiled, publish } from '../compiler/compile.js';
import type { Tracked } from '../compiler/dependencies.js';
import { type LookupOptions, lookUp } from '../compiler/lookup.js';
import { evaluateNode } from '../compiler/phases.js';
import type { CompileRequest, Project } from '../compiler/project.js';
import { Recording } from './recording/recording.js';

/** One node's compile, with all that is needed to ask about it. It holds much memory, so keep few. */
export interface NodeTrace {
  readonly project: Project;
  readonly recording: Recording;
  /** Undefined where the compile failed. Variables that were set before then can still be asked about. */
  readonly catalog: Catalog | undefined;
  readonly secrets: ReadonlySet<string>;
}

export interface Traced {
  readonly outcome: Tracked<Compiled>;
  /** Undefined where the compile failed before any code ran. */
  readonly trace: NodeTrace | undefined;
}

export function traceNode(project: Project, request: CompileRequest): Traced {
  let recording: Recording | undefined;
  const outcome = project.run(request, (run, site, input) => {
    recording = new Recording(run, input.node);
    evaluateNode(run, site, input.node);
    return publish(run, input);
  });
  const catalog = outcome.error ? undefined : outcome.catalog;
  return { outcome, trace: recording && { project, recording, catalog, secrets: outcome.secrets } };
}

/** A lookup once the node is compiled, with the trace of that compile. */
export function traceLookup(
  project: Project,
  request: CompileRequest,
  key: string,
  options: LookupOptions,
): { readonly outcome: ReturnType<typeof lookUp>; readonly trace: NodeTrace | undefined } {
  let recording: Recording | undefined;
  const outcome = lookUp(project, request, key, { ...options, compile: true }, (run) => {
    recording = new Recording(run, request.node);
  });
  return { outcome, trace: recording && { project, recording, catalog: undefined, secrets: outcome.secrets } };
}

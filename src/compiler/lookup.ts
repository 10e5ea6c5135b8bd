import type { Run } from '../evaluator/run.js';
import { ScopeForHiera } from '../evaluator/views/hiera-host.js';
import type { Explanation } from '../hiera/index.js';
import type { Outcome } from './compile.js';
import { evaluateNode } from './phases.js';
import type { CompileRequest, Project } from './project.js';

export interface LookupOptions {
  /** A strategy's name, in place of what `lookup_options` says. */
  readonly merge?: string | undefined;
  /** Compiles the node first, so that the hierarchy sees the variables that its manifests set. */
  readonly compile?: boolean | undefined;
}

export function lookUp(
  project: Project,
  request: CompileRequest,
  key: string,
  { merge, compile }: LookupOptions,
  onStart?: (run: Run) => void,
): Outcome<{ explanation: Explanation }> {
  // As with `puppet lookup`, the site manifest is not even parsed unless it is to run.
  return project.run(compile ? request : { ...request, code: '\n' }, (run, site) => {
    onStart?.(run);
    if (compile) evaluateNode(run, site, request.node);
    const nodeScope = [...run.classScopes.values()].find(({ resource }) => resource.type === 'Node');
    return { explanation: run.lookups.explain(key, new ScopeForHiera(nodeScope ?? run.top, undefined), { merge }) };
  });
}

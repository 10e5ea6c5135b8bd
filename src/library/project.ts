import { withEntropy } from '../compiler/chance.js';
import type { Outcome } from '../compiler/compile.js';
import { lookUp } from '../compiler/lookup.js';
import type { NodeOptions, ProjectOptions } from '../compiler/options.js';
import { withAbsoluteFacts, withAbsolutePaths } from '../system/absolute-options.js';
import { openProject as openOnDisk } from '../system/machine.js';
import { toRichData } from '../types/index.js';
import { type Plain, toPlain } from '../values/plain.js';
import { type Catalog, publicCatalog } from './catalog.js';
import { CompileError, publicly } from './compile-error.js';

/** A body of Puppet code. It reads each file once: open it again to see changes. */
export interface Project {
  /** Throws a `CompileError` where Puppet would fail, or where pupc cannot do what Puppet would. */
  compile(node?: NodeOptions): Catalog;
  /** Hiera's answer, or undefined where it has none. */
  lookup(key: string, node?: NodeOptions): Plain | undefined;
}

/** Opens a control repository, a directory environment or a module, with the options of its `pupc.yaml`. */
export function openProject(options: ProjectOptions = {}): Project {
  const project = publicly(() => openOnDisk(withEntropy(withAbsolutePaths(options))));
  return {
    compile: (node = {}) =>
      publicly(() => {
        const outcome = project.compile(project.requestFor(withAbsoluteFacts(node)));
        return publicCatalog(succeeded(outcome), outcome.logs);
      }),
    lookup: (key, node = {}) =>
      publicly(() => {
        const { value } = succeeded(lookUp(project, project.requestFor(withAbsoluteFacts(node)), key, {})).explanation;
        return value === undefined ? undefined : toPlain(toRichData(value));
      }),
  };
}

/** @internal */
export function succeeded<T>(outcome: Outcome<T>): T {
  if (outcome.error) throw new CompileError(outcome.error, outcome.secrets);
  return outcome as T;
}

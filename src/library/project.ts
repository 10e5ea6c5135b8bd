import type { Outcome } from '../compiler/compile.js';
import { lookUp } from '../compiler/lookup.js';
import type { NodeOptions, ProjectOptions } from '../compiler/options.js';
import { absolutePath } from '../system/disk.js';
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
  const project = publicly(() => openOnDisk(withAbsolutePaths(options)));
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

/** @internal */
export function withAbsolutePaths(options: ProjectOptions): ProjectOptions {
  const { directory, modulepath, hieraConfig, inventory, catalogs, enc, pathMap, allowRead } = options;
  return {
    ...options,
    directory: directory && absolutePath(directory),
    modulepath: modulepath?.map(absolutePath),
    hieraConfig: hieraConfig && absolutePath(hieraConfig),
    inventory: inventory && absolutePath(inventory),
    catalogs: catalogs && absolutePath(catalogs),
    record: options.record && absolutePath(options.record),
    replay: options.replay && absolutePath(options.replay),
    enc: enc && absolutePath(enc),
    pathMap: pathMap && Object.fromEntries(Object.entries(pathMap).map(([from, to]) => [from, absolutePath(to)])),
    allowRead: allowRead?.map(absolutePath),
  };
}

/** @internal */
export function withAbsoluteFacts(node: NodeOptions): NodeOptions {
  return typeof node.facts === 'string' ? { ...node, facts: absolutePath(node.facts) } : node;
}

// A caller's paths are relative to the working folder, which the compiler knows nothing of.
import type { NodeOptions, ProjectOptions } from '../compiler/options.js';
import { absolutePath } from './disk.js';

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

export function withAbsoluteFacts(node: NodeOptions): NodeOptions {
  return typeof node.facts === 'string' ? { ...node, facts: absolutePath(node.facts) } : node;
}

import { MemoryFiles } from '../../src/base/files.js';
import { openProject, realMachine } from '../../src/system/machine.js';

export const HIERA = `version: 5
hierarchy:
  - {name: node, path: "nodes/%{trusted.certname}.yaml"}
  - {name: common, path: common.yaml}
`;

export function projectOf(files, options = {}) {
  const all = Object.entries({ 'hiera.yaml': HIERA, ...files }).map(([path, text]) => [`/env/${path}`, text]);
  return openProject({ directory: '/env', ...options }, realMachine(new MemoryFiles(Object.fromEntries(all))));
}

import { MemoryFiles } from '../../src/base/files.js';
import { checkProject } from '../../src/check/check.js';
import { openProject, realMachine } from '../../src/system/machine.js';

/** The findings of an environment that is held in memory. */
export function check(files, options = {}, projectOptions = {}) {
  const placed = Object.entries(files).map(([path, text]) => [`/code/${path}`, text]);
  const machine = realMachine(new MemoryFiles(Object.fromEntries(placed)));
  return checkProject(openProject({ directory: '/code', ...projectOptions }, machine), options).findings;
}

export function brief(findings) {
  return findings.map(({ severity, rule, place }) => `${severity} ${rule} ${place.file.slice(6)}:${place.line}`);
}

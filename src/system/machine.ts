import type { Files } from '../base/files.js';
import { ParseCache } from '../base/parse-cache.js';
import { withConfigFile } from '../compiler/config-file.js';
import type { Machine } from '../compiler/machine.js';
import type { ProjectOptions } from '../compiler/options.js';
import { Project } from '../compiler/project.js';
import { DISK } from './disk.js';
import { outsideOf, runCommand } from './outside.js';
import { withTimeLimit } from './time-limit.js';

/** The real machine, with the disk or with other files in its place. */
export function realMachine(files: Files = DISK, parseCache = new ParseCache()): Machine {
  return { files, parseCache, outside: outsideOf(files), runTrusted: runCommand, now: Date.now, withTimeLimit };
}

/** Opens a folder with the options of its pupc.yaml. */
export function openProject(options: ProjectOptions, machine: Machine = realMachine()): Project {
  return new Project(withConfigFile(options, machine.files), machine);
}

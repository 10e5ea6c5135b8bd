import type { Files } from '../base/files.js';
import type { Command, CommandResult, OutsideWorld } from '../base/host.js';
import type { ParseCache } from '../base/parse-cache.js';
import type { SavedParses } from '../base/saved-parses.js';
import type { ProjectOptions } from './options.js';

export type Permissions = Pick<ProjectOptions, 'allowExec' | 'allowNet' | 'env' | 'record' | 'replay' | 'directory'>;

/** What a project needs of the machine that it runs on. `system/` has the real one. */
export interface Machine {
  readonly files: Files;
  readonly parseCache: ParseCache;
  /** What earlier processes parsed of a project. Only the command keeps such a cache. */
  readonly savedParsesOf?: ((directory: string) => SavedParses | undefined) | undefined;
  outside(permissions: Permissions): OutsideWorld;
  /** Runs a command that the caller named, not the code: with no sandbox, and with the caller's variables. */
  runTrusted(command: Command): CommandResult;
  now(): number;
  /** Undefined where the work was cut off, in which case none of its `finally` blocks ran. */
  withTimeLimit<T extends object>(seconds: number, work: () => T): T | undefined;
}

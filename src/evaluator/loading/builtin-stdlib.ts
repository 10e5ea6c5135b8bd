import { oncePer } from '../../base/once-per.js';
import { Source } from '../../base/source.js';
import { entryOf } from '../../base/tables.js';
import { mayUseBuiltinStdlib, remedyForDependencies } from '../../environment/missing-modules.js';
import { type Program, parseManifest } from '../../syntax/index.js';
import type { Run } from '../run.js';

const mayStandIn = oncePer(({ environment }: Run): boolean => mayUseBuiltinStdlib(environment));

/** What the built-in stdlib has under a name, where it answers for this project. */
export function fromBuiltinStdlib<T>(run: Run, find: (name: string) => T | undefined, name: string): T | undefined {
  const found = run.environment.installed('stdlib') ? undefined : find(name);
  if (found === undefined || !mayStandIn(run)) return undefined;
  run.host.noteGuess('built-in stdlib', 'stdlib is not on the module path, so the built-in stdlib 9 stands in for it');
  return found;
}

/** For a name that stdlib has, and that was not found. */
export function droppedStdlibHint({ environment }: Run): string | undefined {
  if (environment.installed('stdlib')) return undefined;
  return `It is in stdlib, which is not among this project's modules. ${remedyForDependencies(environment)}`;
}

const programs = new Map<string, Program>();

export function parseBuiltin(text: string): Program {
  return entryOf(programs, text, () => parseManifest(new Source('', text)));
}

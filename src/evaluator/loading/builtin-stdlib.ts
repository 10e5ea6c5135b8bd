import { Source } from '../../base/source.js';
import { entryOf } from '../../base/tables.js';
import { type Program, parseManifest } from '../../syntax/index.js';
import type { Run } from '../run.js';

/** What the built-in stdlib has under a name, unless a module called stdlib is on the path. */
export function fromBuiltinStdlib<T>(run: Run, find: (name: string) => T | undefined, name: string): T | undefined {
  const found = run.environment.module('stdlib') ? undefined : find(name);
  if (found !== undefined) noteBuiltinStdlib(run);
  return found;
}

function noteBuiltinStdlib(run: Run): void {
  run.host.noteGuess('built-in stdlib', 'stdlib is not on the module path, so the built-in stdlib 9 stands in for it');
}

const programs = new Map<string, Program>();

export function parseBuiltin(text: string): Program {
  return entryOf(programs, text, () => parseManifest(new Source('', text)));
}

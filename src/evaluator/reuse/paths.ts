import type { Access, Expression } from '../../syntax/index.js';
import type { Value } from '../../values/value.js';
import type { Code } from '../code.js';
import { readerOf } from '../variables.js';
import { UNKNOWN } from './inputs.js';
import { follow } from './questions.js';

/** `$facts['os']['family']` is recorded as a read of that part alone, since no two nodes have the same facts. */
export function readingNarrowly(node: Access, code: Code): Code {
  const path: Value[] = [];
  let root: Expression = node;
  for (; root.kind === 'access'; root = root.target) {
    const [key, ...others] = root.keys;
    if (key?.kind !== 'string' || others.length > 0) return code;
    path.unshift(key.value);
  }
  if (root.kind !== 'variable' || /^\d+$/.test(root.name)) return code;
  const { name } = root;
  const read = readerOf(name);
  return (scope) => {
    const { reuse } = scope.run;
    const part = reuse?.isRecording ? follow(read(scope), path) : UNKNOWN;
    if (part === UNKNOWN) return code(scope);
    reuse?.noteVariable(scope, name, 'code', part, path);
    return part ?? null;
  };
}

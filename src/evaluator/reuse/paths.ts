import type { Access, Expression } from '../../syntax/index.js';
import type { Code } from '../code.js';
import type { Scope } from '../scope.js';
import { readerOf } from '../variables.js';
import { follow } from './situation.js';
import { UNKNOWN } from './tokens.js';

type Key = (scope: Scope) => unknown;

const isNamed = (node: Expression): node is Expression & { kind: 'variable' } =>
  node.kind === 'variable' && !/^\d+$/.test(node.name);

function keyFrom(node: Expression): Key | undefined {
  if (node.kind === 'string') return () => node.value;
  if (!isNamed(node)) return undefined;
  const read = readerOf(node.name);
  return (scope) => {
    const value = read(scope);
    scope.run.reuse?.noteVariable(scope, node.name, 'code', value);
    return value;
  };
}

/** `$facts['os']['family']` is recorded as a read of that part alone, since no two nodes have the same facts. */
export function readingNarrowly(node: Access, code: Code): Code {
  const keys: Key[] = [];
  let root: Expression = node;
  for (; root.kind === 'access'; root = root.target) {
    const key = root.keys.length === 1 && keyFrom(root.keys[0]);
    if (!key) return code;
    keys.unshift(key);
  }
  if (!isNamed(root)) return code;
  const { name } = root;
  const read = readerOf(name);
  return (scope) => {
    const { reuse } = scope.run;
    if (!reuse?.isRecording) return code(scope);
    const whole = read(scope);
    const path = keys.map((key) => key(scope));
    const part = path.every((key) => typeof key === 'string') ? follow(whole, path) : UNKNOWN;
    if (part === UNKNOWN) return code(scope);
    reuse.noteVariable(scope, name, 'code', part, path as string[]);
    return part ?? null;
  };
}

// How a compile is traced. Code is compiled a second time for that, so that the usual closures know nothing of it.
import type { TemplateObserver } from '../calls/context.js';
import type { Expression, Parameter } from '../syntax/index.js';
import type { Value } from '../values/value.js';
import type { Code } from './code.js';
import type { Scope } from './scope.js';

export interface Observer extends TemplateObserver {
  /** Runs the code of an expression. */
  evaluate(node: Expression, scope: Scope, code: Code): Value;
  /** The conditional under way takes the branch at this position. */
  chose(branch: number): void;
  /** The scope's frame is that of a lambda, function or EPP template whose body is about to run. */
  entered(parameters: readonly Parameter[], scope: Scope): void;
  /** Ruby or a built-in has read a variable by name. */
  read(name: string, scope: Scope, value: Value): void;
  /** The same has set one. */
  wrote(name: string, scope: Scope): void;
}

let isObserving = false;

/** Whether the code that is being compiled is for an observer. */
export function compilesObserved(): boolean {
  return isObserving;
}

/** Compiling runs no code, so it never nests. */
export function compileObserved<T>(compile: () => T): T {
  isObserving = true;
  try {
    return compile();
  } finally {
    isObserving = false;
  }
}

export function observed(node: Expression, code: Code): Code {
  return isObserving ? (scope) => (scope.run.observer as Observer).evaluate(node, scope, code) : code;
}

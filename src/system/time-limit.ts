import { runInThisContext, Script } from 'node:vm';

const PENDING_WORK = Symbol.for('pupc.pendingWork');
let caller: Script | undefined;
/** Jest loads modules in a context with a global object of its own, which the script would not see. */
let mainGlobal: object | undefined;

/** V8's watchdog stops even a regular expression that runs away, which no check of a deadline could. */
export function withTimeLimit<T extends object>(seconds: number, work: () => T): T | undefined {
  caller ??= new Script("globalThis[Symbol.for('pupc.pendingWork')]()");
  mainGlobal ??= runInThisContext('globalThis') as object;
  Reflect.set(mainGlobal, PENDING_WORK, work);
  try {
    return caller.runInThisContext({ timeout: Math.ceil(seconds * 1000), displayErrors: false }) as T;
  } catch (thrown) {
    if ((thrown as NodeJS.ErrnoException | undefined)?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
    throw thrown;
  } finally {
    Reflect.set(mainGlobal, PENDING_WORK, undefined);
  }
}

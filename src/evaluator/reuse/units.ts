// Which compiles reuse, and which of their calls.
import type { Host } from '../../base/host.js';
import type { Span } from '../../base/source.js';
import type { PuppetFunction } from '../../calls/context.js';
import { KEY_NOT_FOUND, LookupContext } from '../../hiera/index.js';
import type { Callable } from '../../values/rich.js';
import { Hash, type Value } from '../../values/value.js';
import type { Run } from '../run.js';
import type { Scope } from '../scope.js';
import { Situation } from './questions.js';
import { Reuse } from './reuse.js';

/** The other built-ins cost no more than a search would. */
const TEMPLATES: ReadonlySet<string> = new Set(['template', 'epp', 'inline_template']);

export function reuseFor(run: Run): Reuse | undefined {
  const { reuse: mode = true, codebase, identities, surroundings, profiler, onStep } = run.setup;
  if (!mode || identities.isRetry || surroundings || profiler || onStep) return undefined;
  const { records } = codebase;
  return records.startCompile() || mode === 'check' ? new Reuse(run, records, mode === 'check') : undefined;
}

/** The same host, on which only files, and messages that are dropped, leave a call reusable. */
export function watchedHost(host: Host, reuse: Reuse, logLevel: Value | undefined): Host {
  const using = (reason: string): Host => {
    reuse.refuse(reason);
    return host;
  };
  const isVerbose = logLevel === 'debug' || logLevel === 'info';
  return {
    files: host.files,
    limits: host.limits,
    get outside() {
      return using('a command or the network').outside;
    },
    get variables() {
      return using('an environment variable').variables;
    },
    now: () => using('the clock').now(),
    random: () => using('chance').random(),
    log: (level, message, span) =>
      (isVerbose || (level !== 'debug' && level !== 'info') ? using('a message') : host).log(level, message, span),
    noteSecret: (text) => using('a secret').noteSecret(text),
    noteGuess: (key, message, span) => using('a guess').noteGuess(key, message, span),
    noteInvented: (path) => using('a guess').noteInvented?.(path),
  };
}

export function isUnit(found: PuppetFunction, block: Callable | undefined): boolean {
  return !block && (!found.isBuiltin || TEMPLATES.has(found.name));
}

export function reusingCall(
  reuse: Reuse,
  found: PuppetFunction,
  args: Value[],
  scope: Scope,
  span: Span | undefined,
  work: () => Value,
): Value {
  const { identity: code, name } = found;
  if (code === undefined) return work();
  const place = found.isBuiltin && typeof args[0] === 'string' ? args[0] : name;
  return reuse.call({ place, code, args, situation: new Situation(scope, span, undefined) }, work);
}

/** A backend that uses its context for more than `cache_has_key` and `not_found` changes it, and is refused. */
export function reusingBackend(
  reuse: Reuse,
  { identity: code, name }: PuppetFunction,
  given: Value[],
  scope: Scope,
  span: Span | undefined,
  work: () => Value | undefined,
): Value | undefined {
  const context = given.at(-1);
  const options = given.at(-2);
  if (code === undefined || !(context instanceof LookupContext) || !(options instanceof Hash)) return work();
  const situation = new Situation(scope, span, context.entries);
  const place = `${name} ${options.get('path')}`;
  return reuse.call({ place, code, args: [...given.slice(0, -1), BACKEND], situation }, () => {
    try {
      return work();
    } catch (thrown) {
      if (thrown === KEY_NOT_FOUND) return undefined;
      throw thrown;
    }
  });
}

/** Stands for the context. No text holds a lone high surrogate, so no other call has this argument. */
const BACKEND = '\udbff';

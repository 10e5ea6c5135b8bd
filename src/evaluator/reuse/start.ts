// Which compiles reuse.
import type { Host } from '../../base/host.js';
import type { Value } from '../../values/value.js';
import type { Run } from '../run.js';
import { Reuse } from './reuse.js';

export function reuseFor(run: Run): Reuse | undefined {
  const { reuse: mode = true, codebase, identities, surroundings, profiler, onStep } = run.setup;
  if (!mode || identities.isRetry || surroundings || profiler || onStep) return undefined;
  const { records } = codebase;
  return records.startCompile() || mode === 'check' ? new Reuse(run, records, mode === 'check') : undefined;
}

/** The same host, on which only files, and messages that are dropped, leave a unit reusable. */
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
    log: (level, message, span) => {
      if (isVerbose || (level !== 'debug' && level !== 'info')) reuse.noteMessage();
      host.log(level, message, span);
    },
    noteSecret: (text) => using('a secret').noteSecret(text),
    noteGuess: (key, message, span) => {
      reuse.noteGuess();
      host.noteGuess(key, message, span);
    },
    noteInvented: (path) => {
      reuse.refuseEvenInLoading('a guess');
      host.noteInvented?.(path);
    },
  };
}

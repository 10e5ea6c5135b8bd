// Ctrl-C ends the process at once, except that a write which is under way, on any thread, finishes first.
// Where the main thread compiles and writes one node after another, so does the compile that is under way.
import { getEnvironmentData, isMainThread, setEnvironmentData } from 'node:worker_threads';
import { PupcError } from '../base/errors.js';

export const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const GATE = 'pupc.interruption';
const [IS_STOPPING, WRITERS] = [0, 1];
// A worker that died in mid-write never says that it is done.
const LONGEST_WAIT_MS = 5000;
// Node drops a signal that arrives just as its listener goes, so the listener stays from one node's write to the next.
const LINGER_MS = 100;

let holds = 0;

/** Shared with every worker that starts after the first hold. */
function gate(): Int32Array {
  if (!getEnvironmentData(GATE)) setEnvironmentData(GATE, new Int32Array(new SharedArrayBuffer(8)));
  return getEnvironmentData(GATE) as Int32Array;
}

function stop(signal: NodeJS.Signals): void {
  // A program that embeds pupc and listens for itself decides what the signal means.
  if (process.listenerCount(signal) > 1) return;
  const shared = gate();
  const deadline = Date.now() + LONGEST_WAIT_MS;
  Atomics.store(shared, IS_STOPPING, 1);
  for (let writers = Atomics.load(shared, WRITERS); writers > 0; writers = Atomics.load(shared, WRITERS)) {
    if (Atomics.wait(shared, WRITERS, writers, deadline - Date.now()) === 'timed-out') break;
  }
  process.off(signal, stop);
  process.kill(process.pid, signal);
}

/** Resolves once a signal that was held back has had its chance. Only the second turn is sure to follow a poll. */
export function signalsHeard(): Promise<void> {
  return new Promise((resolve) => setImmediate(() => setImmediate(resolve)));
}

/** On the main thread. Until the result is called, a signal waits for the event loop and for workers that write. */
export function holdSignals(): () => void {
  gate();
  if (holds++ === 0) for (const signal of SIGNALS) process.prependListener(signal, stop);
  return () => void signalsHeard().then(() => setTimeout(letGo, LINGER_MS).unref());
}

async function letGo(): Promise<void> {
  await signalsHeard();
  if (--holds === 0) for (const signal of SIGNALS) process.off(signal, stop);
}

/** Runs synchronous work that must not be left half done. */
export function uninterrupted<T>(work: () => T): T {
  const shared = gate();
  const release = isMainThread ? holdSignals() : undefined;
  Atomics.add(shared, WRITERS, 1);
  try {
    if (Atomics.load(shared, IS_STOPPING)) throw new PupcError('Interrupted', { kind: 'input' });
    return work();
  } finally {
    Atomics.sub(shared, WRITERS, 1);
    Atomics.notify(shared, WRITERS);
    release?.();
  }
}

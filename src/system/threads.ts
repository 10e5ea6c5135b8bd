// What the program must know of its workers before it loads the pool.
import { isMainThread, workerData } from 'node:worker_threads';

let entry: string | undefined;

/** Names the program that workers run, which calls `serveTasks`. Without one, all work stays on this thread. */
export function setWorkerEntry(path: string): void {
  entry = path;
}

export function workerEntry(): string | undefined {
  return entry;
}

export function isPoolWorker(): boolean {
  return !isMainThread && 'pupcTask' in Object(workerData);
}

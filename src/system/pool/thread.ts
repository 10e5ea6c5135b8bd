// The main thread's handle on one worker.

import { MessageChannel, type MessagePort, Worker } from 'node:worker_threads';
import { asPupcError, PupcError } from '../../base/errors.js';
import { restoreV8 } from '../tuning.js';
import type {
  Call,
  CallAnswer,
  CallMessage,
  Job,
  JobMessage,
  JobResult,
  PreparedAnswer,
  WorkerData,
  WorkerMessage,
} from './protocol.js';
import { fromWire, toWire, type Wire } from './wire.js';

const STACK_MB = 64;
// Most of a large compile then fits in the young generation, and is never copied. That saves an eighth of its time.
const YOUNG_GENERATION_MB = 96;
const DEFAULT_HEAP_MB = 2048;

export interface ThreadSetup {
  /** The program that the worker runs. */
  readonly entry: string;
  readonly heapMb?: number | undefined;
  readonly task: string | undefined;
  readonly setup: Wire<unknown>;
  /** Makes a worker's call on an object of the main thread. */
  readonly respond?: (call: Call) => unknown;
}

interface Running {
  readonly worker: Worker;
  readonly answers: MessagePort;
  readonly answered: Int32Array;
}

interface Pending {
  readonly message: JobMessage;
  readonly resolve: (result: JobResult) => void;
}

/** Runs its jobs one at a time, in order. A worker that dies fails one job, and another takes over the rest. */
export class Thread {
  private running: Running | undefined = undefined;
  /** The worker has been sent them all, and is at the first. */
  private readonly pending: Pending[] = [];
  private isClosed = false;

  constructor(private readonly setup: ThreadSetup) {}

  perform(job: Job, prepared: readonly PreparedAnswer[] = []): Promise<JobResult> {
    return new Promise((resolve) => {
      const message = { job: toWire(job), prepared };
      this.send(message);
      this.pending.push({ message, resolve });
    });
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.running?.worker.terminate();
  }

  private send(message: JobMessage): void {
    this.running ??= this.start();
    this.running.worker.postMessage(message);
  }

  private start(): Running {
    const { entry, heapMb = DEFAULT_HEAP_MB, task, setup } = this.setup;
    const { port1, port2 } = new MessageChannel();
    const answered = new Int32Array(new SharedArrayBuffer(4));
    // The worker starts 50 ms sooner, and tunes V8 again for the whole process.
    restoreV8();
    const worker = new Worker(entry, {
      workerData: { pupcTask: task, setup, answers: port2, answered } satisfies WorkerData,
      transferList: [port2],
      resourceLimits: {
        stackSizeMb: STACK_MB,
        maxOldGenerationSizeMb: heapMb,
        maxYoungGenerationSizeMb: Math.min(YOUNG_GENERATION_MB, heapMb / 4),
      },
    });
    const running = { worker, answers: port1, answered };
    let death: NodeJS.ErrnoException | undefined;
    worker.on('message', (message: WorkerMessage) => {
      if ('call' in message) this.answer(running, message);
      else this.pending.shift()?.resolve(resultIn(message.result));
    });
    worker.on('error', (error) => {
      death = error;
    });
    worker.on('exit', (status) => {
      port1.close();
      this.running = undefined;
      const isOutOfMemory = death?.code === 'ERR_WORKER_OUT_OF_MEMORY';
      const error = isOutOfMemory ? outOfMemory(heapMb) : asPupcError(death ?? `a worker exited with ${status}`);
      for (const { resolve } of this.pending.splice(0, this.isClosed ? this.pending.length : 1)) resolve({ error });
      for (const { message } of this.pending) this.send(message);
    });
    return running;
  }

  private answer({ answers, answered }: Running, { id, call }: CallMessage): void {
    let result: CallAnswer['result'];
    try {
      result = toWire({ value: this.setup.respond?.(fromWire(call)) });
    } catch (thrown) {
      result = toWire({ error: asPupcError(thrown) });
    }
    answers.postMessage({ id, result } satisfies CallAnswer);
    Atomics.store(answered, 0, id);
    Atomics.notify(answered, 0);
  }
}

function resultIn(wire: Wire<JobResult>): JobResult {
  try {
    return fromWire(wire);
  } catch (thrown) {
    return { error: asPupcError(thrown) };
  }
}

function outOfMemory(heapMb: number): PupcError {
  const hint = 'Raise it with --worker-memory MB.';
  return new PupcError(`A worker ran out of memory (the limit is ${heapMb} MB)`, { kind: 'limit', hint });
}

// The worker's side of the pool.

import { type MessagePort, parentPort, receiveMessageOnPort, workerData } from 'node:worker_threads';
import { asPupcError } from '../../base/errors.js';
import type { Files } from '../../base/files.js';
import { ParseCache } from '../../base/parse-cache.js';
import type { FleetAccess } from '../../compiler/fleet/access.js';
import type { AnyTask, Task, TaskResult } from '../../compiler/fleet/task.js';
import { Project } from '../../compiler/project.js';
import { DISK } from '../disk.js';
import { realMachine } from '../machine.js';
import { tuneV8 } from '../tuning.js';
import type { Call, CallAnswer, Foreseen, Job, JobMessage, StandIn, WorkerData } from './protocol.js';
import { fromWire, toWire } from './wire.js';

export type TaskTable = Readonly<Record<string, () => Promise<AnyTask>>>;

/** Objects of the main thread. A compile is synchronous, so the worker sleeps until each call has its answer. */
class MainThread {
  readonly projects = new Map<number, Project>();
  /** For the job at hand. */
  foreseen: readonly Foreseen[] = [];
  private readonly parseCache = new ParseCache();
  private calls = 0;

  constructor(
    private readonly port: MessagePort,
    private readonly data: WorkerData,
  ) {}

  revive({ files, project }: StandIn): Files | Project {
    const tree = files === undefined ? DISK : this.remote<Files>(files);
    if (!project) return tree;
    const { id, options, how, fleet } = project;
    const access = fleet === undefined ? undefined : this.remote<FleetAccess>(fleet);
    const revived =
      this.projects.get(id) ?? new Project(options, realMachine(tree, this.parseCache), { ...how, fleet: access });
    this.projects.set(id, revived);
    return revived;
  }

  private remote<T extends object>(target: number): T {
    const method =
      (name: string) =>
      (...args: unknown[]): unknown =>
        this.call(target, name, args);
    return new Proxy({} as T, { get: (_, name) => method(String(name)) });
  }

  private call(target: number, method: string, args: unknown[]): unknown {
    const known = this.foreseen.find(
      (one) => one.target === target && one.method === method && one.certname === args[0],
    );
    if (known) return fromWire(known.value);
    const { answers, answered } = this.data;
    const call = ++this.calls;
    this.port.postMessage({ call, target, method, args: toWire(args) } satisfies Call);
    for (;;) {
      const last = Atomics.load(answered, 0);
      const answer = receiveMessageOnPort(answers)?.message as CallAnswer | undefined;
      if (!answer) Atomics.wait(answered, 0, last);
      // A compile that ran out of time may have left an answer behind.
      if (answer?.call !== call) continue;
      const { value, error } = fromWire(answer.result) as TaskResult<unknown>;
      if (error) throw error;
      return value;
    }
  }
}

export function serveTasks(table: TaskTable): void {
  const port = parentPort as MessagePort;
  const data = workerData as WorkerData;
  const main = new MainThread(port, data);
  let work: ((input: unknown) => unknown) | undefined;

  const perform = async (job: Job): Promise<unknown> => {
    if (!work) {
      if (!Object.hasOwn(table, data.pupcTask)) throw new Error(`The table of tasks lacks '${data.pupcTask}'`);
      const task = (await table[data.pupcTask]()) as Task<unknown, unknown, unknown>;
      work = task.start(fromWire(data.setup, (standIn) => main.revive(standIn as StandIn)));
      tuneV8();
    }
    if ('input' in job) return work(job.input);
    return (main.projects.get(job.project) as Project).compileMember(job.certname);
  };
  const serve = async ({ job, foreseen }: JobMessage): Promise<void> => {
    main.foreseen = foreseen;
    try {
      port.postMessage({ result: toWire({ value: await perform(fromWire(job) as Job) }) });
    } catch (thrown) {
      port.postMessage({ result: toWire({ error: asPupcError(thrown) }) });
    }
    // A turn of the event loop lets V8 collect this job's garbage, though the next job is waiting.
    await new Promise(setImmediate);
  };
  let last = Promise.resolve();
  port.on('message', (message: JobMessage) => {
    last = last.then(() => serve(message));
  });
}

// The worker's side of the pool.

import { type MessagePort, parentPort, receiveMessageOnPort, workerData } from 'node:worker_threads';
import { asPupcError } from '../../base/errors.js';
import type { Files } from '../../base/files.js';
import { ParseCache } from '../../base/parse-cache.js';
import type { AnyTask, Task } from '../../compiler/fleet/task.js';
import { Project } from '../../compiler/project.js';
import { DISK } from '../disk.js';
import { realMachine } from '../machine.js';
import { tuneV8 } from '../tuning.js';
import { performJob } from './job.js';
import type {
  Call,
  CallAnswer,
  JobMessage,
  JobResult,
  PreparedAnswer,
  Services,
  StandIn,
  WorkerData,
  WorkerMessage,
} from './protocol.js';
import { fromWire, toWire } from './wire.js';

export type TaskTable = Readonly<Record<string, () => Promise<AnyTask>>>;

const FILE_METHODS = ['kind', 'read', 'list', 'realPath', 'linkTarget', 'mode'] as const;
const FLEET_METHODS = [
  'certnames',
  'member',
  'status',
  'query',
  'collect',
  'digestOf',
  'secrets',
  'record',
  'settlement',
] as const;

/** Objects of the main thread. A compile is synchronous, so the worker sleeps until each call has its answer. */
class MainThread {
  readonly projects: Project[] = [];
  /** For the job at hand. */
  prepared: readonly PreparedAnswer[] = [];
  private readonly parseCache = new ParseCache();
  private calls = 0;

  constructor(
    private readonly port: MessagePort,
    private readonly data: WorkerData,
  ) {}

  revive({ files, project }: StandIn): Files | Project {
    const tree: Files = files === undefined ? DISK : this.remote('files', files, FILE_METHODS);
    if (!project) return tree;
    const { number, options, how, hasFleet } = project;
    const fleet = hasFleet ? this.remote('fleet', number, FLEET_METHODS) : undefined;
    this.projects[number] ??= new Project(options, realMachine(tree, this.parseCache), { ...how, fleet });
    return this.projects[number];
  }

  private remote<Service extends keyof Services, Method extends keyof Services[Service]>(
    service: Service,
    target: number,
    methods: readonly Method[],
  ): Pick<Services[Service], Method> {
    const entries = methods.map((method) => [
      method,
      (...args: unknown[]) => this.call({ service, target, method, args } as Call),
    ]);
    return Object.fromEntries(entries);
  }

  private call(call: Call): unknown {
    const known = this.prepared.find(
      ({ call: { target, method, args } }) =>
        target === call.target && method === call.method && args[0] === call.args[0],
    );
    if (known) return fromWire(known.value);
    const { answers, answered } = this.data;
    const id = ++this.calls;
    this.port.postMessage({ id, call: toWire(call) } satisfies WorkerMessage);
    for (;;) {
      const last = Atomics.load(answered, 0);
      const answer: CallAnswer | undefined = receiveMessageOnPort(answers)?.message;
      if (!answer) Atomics.wait(answered, 0, last);
      // A compile that ran out of time may have left an answer behind.
      if (answer?.id !== id) continue;
      const { value, error } = fromWire(answer.result);
      if (error) throw error;
      return value;
    }
  }
}

export function serveTasks(table: TaskTable): void {
  const port = parentPort as MessagePort;
  const data: WorkerData = workerData;
  const main = new MainThread(port, data);
  let work: ((input: unknown) => unknown) | undefined;

  const start = async (name: string | undefined): Promise<(input: unknown) => unknown> => {
    if (name !== undefined && !Object.hasOwn(table, name)) throw new Error(`The table of tasks lacks '${name}'`);
    const task = name === undefined ? undefined : ((await table[name]()) as Task<unknown, unknown, unknown>);
    const setup = fromWire(data.setup, (standIn: StandIn) => main.revive(standIn));
    const started = task?.start(setup);
    tuneV8();
    return (input) => started?.(input);
  };
  const reply = (result: JobResult): void => port.postMessage({ result: toWire(result) } satisfies WorkerMessage);
  const serve = async ({ job, prepared }: JobMessage): Promise<void> => {
    main.prepared = prepared;
    try {
      work ??= await start(data.pupcTask);
      reply(await performJob(fromWire(job), main.projects, work));
    } catch (thrown) {
      reply({ error: asPupcError(thrown) });
    }
    // A turn of the event loop lets V8 collect this job's garbage, though the next job is waiting.
    await new Promise(setImmediate);
  };
  let last = Promise.resolve();
  port.on('message', (message: JobMessage) => {
    last = last.then(() => serve(message));
  });
}

import { availableParallelism } from 'node:os';
import { asPupcError } from '../base/errors.js';
import type { Files } from '../base/files.js';
import type { MemberRecord } from '../compiler/fleet/access.js';
import { failedRecord } from '../compiler/fleet/client.js';
import type { Task, TaskResult } from '../compiler/fleet/task.js';
import { Project } from '../compiler/project.js';
import { DISK } from './disk.js';
import { holdSignals, signalsHeard } from './interruption.js';
import type { Foreseen, Job, StandIn } from './pool/protocol.js';
import { type Responder, Thread } from './pool/thread.js';
import { toWire } from './pool/wire.js';
import { workerEntry } from './threads.js';

const MOST_DEFAULT_JOBS = 8;
/** With more jobs than this left for each worker, it is sent one ahead. Nearer the end, that could leave another idle. */
const LONG_BACKLOG = 8;

export function defaultJobs(): number {
  return Math.min(availableParallelism(), MOST_DEFAULT_JOBS);
}

export interface Progress {
  /** The round of settling that is under way, or undefined for the task itself. */
  readonly round: number | undefined;
  readonly done: number;
  readonly total: number;
}

export interface PoolOptions<Input = unknown, Output = unknown> {
  /** The most threads to use. The default is one for each core, up to 8. */
  readonly jobs?: number | undefined;
  /** Each worker's heap, in megabytes. */
  readonly workerMemory?: number | undefined;
  readonly onProgress?: ((progress: Progress) => void) | undefined;
  /** Hears of each result as it comes, in any order. */
  readonly onResult?: ((result: TaskResult<Output>, input: Input) => void) | undefined;
}

/** Runs the task on each input, settling any fleet that it needs. The results are in the order of the inputs. */
export function runTask<Setup, Input, Output>(
  task: Task<Setup, Input, Output>,
  setup: Setup,
  inputs: readonly Input[],
  options: PoolOptions<Input, Output> = {},
): Promise<TaskResult<Output>[]> {
  return withPool(task, setup, options, (run) => run(inputs));
}

/** For several batches of inputs, one after another, on the same warm workers. */
export async function withPool<Setup, Input, Output, T>(
  task: Task<Setup, Input, Output>,
  setup: Setup,
  options: PoolOptions<Input, Output>,
  work: (run: (inputs: readonly Input[]) => Promise<TaskResult<Output>[]>) => Promise<T>,
): Promise<T> {
  const pool = new Pool(task as Task<unknown, unknown, unknown>, setup, options as PoolOptions);
  try {
    return await work((inputs) => pool.run(inputs) as Promise<TaskResult<Output>[]>);
  } finally {
    await pool.close();
  }
}

/** Asks for a fleet's settlement, so that the pool settles it. */
export const SETTLE: Task<Project, null, null> = {
  name: 'settle',
  start: (project) => () => {
    project.fleet?.settlement();
    return null;
  },
};

/** Settles a project's fleet on worker threads. `project.fleet.settle()` then gives the settlement at once. */
export async function settleOnPool(project: Project, options: PoolOptions<null, null> = {}): Promise<void> {
  await runTask(SETTLE, project, [null], options);
}

/** `waitsFor` collects the projects whose fleets the job needed before they had settled. */
type Performer = (job: Job, waitsFor: Set<Project>) => Promise<TaskResult<unknown>>;

class Pool {
  private readonly projects: Project[] = [];
  /** What workers call on. */
  private readonly targets: object[] = [];
  private readonly threads: Thread[] = [];
  private readonly wiredSetup: unknown;
  private work: ((input: unknown) => unknown) | undefined = undefined;

  constructor(
    private readonly task: Task<unknown, unknown, unknown>,
    private readonly setup: unknown,
    private readonly options: PoolOptions,
  ) {
    this.wiredSetup = toWire(setup, (object) => this.standInFor(object));
    for (const { fleet } of this.projects) if (fleet) fleet.isPooled = true;
  }

  async run(inputs: readonly unknown[]): Promise<TaskResult<unknown>[]> {
    const results = new Array<TaskResult<unknown>>(inputs.length);
    const unsettled = new Set<Project>();
    let done = 0;
    for (let left = inputs.map((_, index) => index); left.length > 0; left = left.filter((index) => !results[index])) {
      for (const project of unsettled) await this.settle(project);
      unsettled.clear();
      const indexes = left;
      const jobs = indexes.map((index) => ({ input: inputs[index] }));
      this.options.onProgress?.({ round: undefined, done, total: inputs.length });
      await this.spread(jobs, inputs.length === 1, (position, result, waitsFor) => {
        for (const project of waitsFor) unsettled.add(project);
        if (waitsFor.size > 0) return;
        results[indexes[position]] = result;
        this.options.onResult?.(result, jobs[position].input);
        this.options.onProgress?.({ round: undefined, done: ++done, total: inputs.length });
      });
    }
    return results;
  }

  async close(): Promise<void> {
    for (const { fleet } of this.projects) if (fleet) fleet.isPooled = false;
    await Promise.all(this.threads.map((thread) => thread.close()));
  }

  private async settle(project: Project): Promise<void> {
    const { fleet } = project;
    let round = 0;
    for (const certnames of fleet?.rounds() ?? []) {
      round++;
      let done = 0;
      const jobs = certnames.map((certname) => ({ project: this.projects.indexOf(project), certname }));
      await this.spread(jobs, false, (position, { value, error }) => {
        fleet?.record(certnames[position], error ? failedRecord(error) : (value as MemberRecord));
        this.options.onProgress?.({ round, done: ++done, total: certnames.length });
      });
    }
  }

  private async spread(
    jobs: readonly Job[],
    mayStayHere: boolean,
    onDone: (position: number, result: TaskResult<unknown>, waitsFor: Set<Project>) => void,
  ): Promise<void> {
    let next = 0;
    const drain = async (perform: Performer, end: number): Promise<void> => {
      while (next < end) {
        const position = next++;
        const waitsFor = new Set<Project>();
        try {
          onDone(position, await perform(jobs[position], waitsFor), waitsFor);
        } catch (thrown) {
          next = jobs.length;
          throw thrown;
        }
      }
    };
    const performers = this.performers(jobs.length, mayStayHere);
    const ahead = performers.length > 1 ? performers : [];
    await Promise.all([
      ...performers.map((perform) => drain(perform, jobs.length)),
      ...ahead.map((perform) => drain(perform, jobs.length - LONG_BACKLOG * ahead.length)),
    ]);
  }

  private performers(jobCount: number, mayStayHere: boolean): Performer[] {
    const { jobs = defaultJobs() } = this.options;
    const count = Math.min(jobs, jobCount);
    const staysHere = count <= 1 && (jobs === 1 || this.threads.length === 0 || mayStayHere);
    if (workerEntry() === undefined || staysHere) return [(job, waitsFor) => this.performHere(job, waitsFor)];
    return Array.from({ length: count }, (_, index) => (job, waitsFor) => this.performOn(index, job, waitsFor));
  }

  private async performOn(index: number, job: Job, waitsFor: Set<Project>): Promise<TaskResult<unknown>> {
    const heapMb = this.options.workerMemory;
    this.threads[index] ??= new Thread({
      entry: workerEntry() as string,
      heapMb,
      task: this.task.name,
      setup: this.wiredSetup,
    });
    const release = holdSignals();
    const respond: Responder = (target, method, args) => {
      const noteWaits = this.watchFleets(waitsFor);
      const value = this.respond(this.targets[target], method, args);
      noteWaits();
      return value;
    };
    const result = await this.threads[index].perform(job, respond, this.foresee(job));
    release();
    return result;
  }

  /** What each compile first asks of its fleet. A briefing that is a job old can only cost one more compile. */
  private foresee(job: Job): Foreseen[] {
    const certname = 'certname' in job ? job.certname : this.task.nodeOf?.(job.input);
    const { fleet } = this.projects['project' in job ? job.project : 0] ?? {};
    if (certname === undefined || !fleet) return [];
    const target = this.targets.indexOf(fleet);
    try {
      const methods = ['member', 'briefing'] as const;
      return methods.map((method) => ({ target, method, certname, value: toWire(fleet[method](certname)) }));
    } catch {
      // The worker will ask, and get the error where it can report it.
      return [];
    }
  }

  private async performHere(job: Job, waitsFor: Set<Project>): Promise<TaskResult<unknown>> {
    const overflows = (): number => this.projects.reduce((sum, project) => sum + project.overflows, 0);
    const before = overflows();
    const noteWaits = this.watchFleets(waitsFor);
    const result = await this.workHere(job).then(
      (value) => ({ value }),
      (thrown: unknown) => ({ error: asPupcError(thrown) }),
    );
    noteWaits();
    await signalsHeard();
    // The main thread's stack suits the default limits, and cannot grow. A worker's has room for raised ones.
    if (overflows() === before || workerEntry() === undefined) return result;
    waitsFor.clear();
    return this.performOn(0, job, waitsFor);
  }

  private async workHere(job: Job): Promise<unknown> {
    if ('certname' in job) return this.projects[job.project].compileMember(job.certname);
    this.work ??= this.task.start(this.setup);
    return this.work(job.input);
  }

  /** The fleets themselves say whether a job was put off, as the task may have caught what that threw. */
  private watchFleets(waitsFor: Set<Project>): () => void {
    const before = this.projects.map(({ fleet }) => fleet?.postponed);
    return () => {
      for (const [index, project] of this.projects.entries())
        if (project.fleet?.postponed !== before[index]) waitsFor.add(project);
    };
  }

  private respond(target: object, method: string, args: unknown[]): unknown {
    const call = (): unknown => Reflect.apply(Reflect.get(target, method), target, args);
    // A query's regex can run away, and the worker's own limit cannot stop this thread.
    const project = method === 'query' ? this.projects.find(({ fleet }) => fleet === target) : undefined;
    return project ? project.withinLimit('A query', call) : call();
  }

  private standInFor(object: object): StandIn {
    const placeOf = (target: object): number => this.targets.push(target) - 1;
    const filesOf = (files: Files): number | undefined => (files === DISK ? undefined : placeOf(files));
    if ('realPath' in object) return { files: filesOf(object as Files) };
    if (!(object instanceof Project)) throw new TypeError(`A ${object.constructor.name} cannot pass between threads`);
    if (!this.projects.includes(object)) this.projects.push(object);
    const { options, how, fleet, machine } = object;
    const project = { id: this.projects.indexOf(object), options, how, fleet: fleet && placeOf(fleet) };
    return { files: filesOf(machine.files), project };
  }
}

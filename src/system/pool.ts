import { availableParallelism } from 'node:os';
import { failedRecord, type MemberRecord } from '../compiler/fleet/member-record.js';
import { rounds } from '../compiler/fleet/rounds.js';
import type { Task, TaskResult } from '../compiler/fleet/task.js';
import type { Project } from '../compiler/project.js';
import { holdSignals, signalsHeard } from './interruption.js';
import { performJob } from './pool/job.js';
import type { Job, JobResult } from './pool/protocol.js';
import { SharedObjects } from './pool/shared.js';
import { Thread } from './pool/thread.js';
import { toWire, type Wire } from './pool/wire.js';
import { workerEntry } from './threads.js';

const MOST_DEFAULT_JOBS = 8;
/** With more jobs than this left for each worker, it is sent one ahead. Nearer the end, that could leave another idle. */
const LONG_BACKLOG = 8;

function defaultJobs(): number {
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
  /** Lowers that default, where a thread pays only with this many inputs to do. */
  readonly inputsPerThread?: number | undefined;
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

/** Settles a project's fleet on worker threads. `project.fleet.settle()` then gives the settlement at once. */
export async function settleOnPool(project: Project, options: PoolOptions = {}): Promise<void> {
  const pool = new Pool(undefined, project, options);
  await pool.settle([0]).finally(() => pool.close());
}

type Performer = (job: Job) => Promise<JobResult>;

class Pool {
  private readonly shared = new SharedObjects();
  private readonly threads: Thread[] = [];
  private readonly wiredSetup: Wire<unknown>;
  private work: ((input: unknown) => unknown) | undefined = undefined;

  constructor(
    private readonly task: Task<unknown, unknown, unknown> | undefined,
    private readonly setup: unknown,
    private readonly options: PoolOptions,
  ) {
    this.wiredSetup = toWire(setup, (object) => this.shared.standInFor(object));
    for (const { fleet } of this.shared.projects) if (fleet) fleet.isPooled = true;
  }

  async run(inputs: readonly unknown[]): Promise<TaskResult<unknown>[]> {
    const { onProgress, onResult } = this.options;
    const results = new Array<TaskResult<unknown>>(inputs.length);
    let done = 0;
    for (let left = [...inputs.keys()]; left.length > 0; left = left.filter((index) => !results[index])) {
      const unsettled = new Set<number>();
      const jobs = left.map((index) => ({ input: inputs[index] }));
      onProgress?.({ round: undefined, done, total: inputs.length });
      await this.spread(jobs, inputs.length === 1, (position, { value, error, waitsFor = [] }) => {
        for (const project of waitsFor) unsettled.add(project);
        if (waitsFor.length > 0) return;
        results[left[position]] = error ? { error } : { value };
        onResult?.(results[left[position]], jobs[position].input);
        onProgress?.({ round: undefined, done: ++done, total: inputs.length });
      });
      await this.settle([...unsettled]);
    }
    return results;
  }

  async settle(projects: readonly number[]): Promise<void> {
    const fleetOf = (project: number): Project['fleet'] => this.shared.projects[project].fleet;
    for (const { number, due } of rounds(projects.map(fleetOf))) {
      const jobs = projects.flatMap((project, at) => due[at].map((certname) => ({ project, certname })));
      let done = 0;
      await this.spread(jobs, false, (position, { value, error }) => {
        const { project, certname } = jobs[position];
        fleetOf(project)?.record(certname, error ? failedRecord(error.message) : (value as MemberRecord));
        this.options.onProgress?.({ round: number, done: ++done, total: jobs.length });
      });
    }
  }

  async close(): Promise<void> {
    for (const { fleet } of this.shared.projects) if (fleet) fleet.isPooled = false;
    await Promise.all(this.threads.map((thread) => thread.close()));
  }

  private async spread(
    jobs: readonly Job[],
    mayStayHere: boolean,
    onDone: (position: number, result: JobResult) => void,
  ): Promise<void> {
    let next = 0;
    const drain = async (perform: Performer, end: number): Promise<void> => {
      while (next < end) {
        const position = next++;
        try {
          onDone(position, await perform(jobs[position]));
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
    const { inputsPerThread } = this.options;
    const worthwhile = inputsPerThread ? Math.ceil(jobCount / inputsPerThread) : Number.POSITIVE_INFINITY;
    const { jobs = Math.min(defaultJobs(), worthwhile) } = this.options;
    const count = Math.min(jobs, jobCount);
    const staysHere = count <= 1 && (jobs === 1 || this.threads.length === 0 || mayStayHere);
    if (workerEntry() === undefined || staysHere) return [(job) => this.performHere(job)];
    return Array.from({ length: count }, (_, index) => (job) => this.performOn(index, job));
  }

  private async performOn(index: number, job: Job): Promise<JobResult> {
    const { shared, task } = this;
    this.threads[index] ??= new Thread({
      entry: workerEntry() as string,
      heapMb: this.options.workerMemory,
      task: task?.name,
      setup: this.wiredSetup,
      respond: (call) => shared.respond(call),
    });
    const prepared =
      'input' in job ? shared.answersFor(0, task?.nodeOf?.(job.input)) : shared.answersFor(job.project, job.certname);
    const release = holdSignals();
    return this.threads[index].perform(job, prepared).finally(release);
  }

  private async performHere(job: Job): Promise<JobResult> {
    const result = await performJob(job, this.shared.projects, (input) => {
      this.work ??= this.task?.start(this.setup);
      return this.work?.(input);
    });
    await signalsHeard();
    // The main thread's stack suits the default limits, and cannot grow. A worker's has room for raised ones.
    return result.overflowed && workerEntry() !== undefined ? this.performOn(0, job) : result;
  }
}

// What the main thread and a worker say to each other.
import type { MessagePort } from 'node:worker_threads';
import type { Files } from '../../base/files.js';
import type { FleetAccess } from '../../compiler/fleet/access.js';
import type { TaskResult } from '../../compiler/fleet/task.js';
import type { ProjectOptions } from '../../compiler/options.js';
import type { OpenOptions } from '../../compiler/project.js';
import type { Wire } from './wire.js';

export interface WorkerData {
  /** Undefined for a worker that only helps to settle a fleet. */
  readonly pupcTask: string | undefined;
  readonly setup: Wire<unknown>;
  /** Carries the answers to calls. The worker sleeps on `answered`, the id of the last call that has one. */
  readonly answers: MessagePort;
  readonly answered: Int32Array;
}

/** The objects of the main thread that a worker can call. */
export interface Services {
  readonly files: Files;
  readonly fleet: FleetAccess;
}

type CallOn<Service extends keyof Services> = {
  [Method in keyof Services[Service]]-?: {
    readonly service: Service;
    /** The number of the file tree, or of the project whose fleet it is. */
    readonly target: number;
    readonly method: Method;
    readonly args: Parameters<Extract<Services[Service][Method], (...args: never[]) => unknown>>;
  };
}[keyof Services[Service]];

export type Call = CallOn<'files'> | CallOn<'fleet'>;

/** Stands in the setup for a file tree or a project, which stay with the main thread. */
export interface StandIn {
  /** Undefined for the disk. */
  readonly files: number | undefined;
  readonly project?: {
    readonly number: number;
    readonly options: ProjectOptions;
    readonly how: OpenOptions;
    readonly hasFleet: boolean;
  };
}

/** One input of the task, or one node's compile in a round of settling. */
export type Job = { readonly input: unknown } | { readonly project: number; readonly certname: string };

export type JobResult = TaskResult<unknown> & {
  /** The projects whose fleets must settle before the job is run again. */
  readonly waitsFor?: readonly number[];
  /** Whether a compile ran out of the thread's stack. */
  readonly overflowed?: boolean;
};

/** The answer to a call that a job is expected to make. It goes with the job, so that the worker need not wait. */
export interface PreparedAnswer {
  readonly call: Call;
  readonly value: Wire<unknown>;
}

export interface JobMessage {
  readonly job: Wire<Job>;
  readonly prepared: readonly PreparedAnswer[];
}

export interface CallMessage {
  readonly id: number;
  readonly call: Wire<Call>;
}

export type WorkerMessage = CallMessage | { readonly result: Wire<JobResult> };

export interface CallAnswer {
  readonly id: number;
  readonly result: Wire<TaskResult<unknown>>;
}

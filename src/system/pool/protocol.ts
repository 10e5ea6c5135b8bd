// What the main thread and a worker say to each other. Each `unknown` is in the form of wire.ts.
import type { MessagePort } from 'node:worker_threads';
import type { ProjectOptions } from '../../compiler/options.js';
import type { OpenOptions } from '../../compiler/project.js';

export interface WorkerData {
  readonly pupcTask: string;
  readonly setup: unknown;
  /** Carries the answers to calls. The worker sleeps on `answered`, the number of the last call that has one. */
  readonly answers: MessagePort;
  readonly answered: Int32Array;
}

/** Stands in the setup for an object that stays with the main thread. `files` and `fleet` are places in its list. */
export interface StandIn {
  /** Undefined for the disk. */
  readonly files: number | undefined;
  readonly project?: {
    readonly id: number;
    readonly options: ProjectOptions;
    readonly how: OpenOptions;
    readonly fleet: number | undefined;
  };
}

/** One input of the task, or one node's compile in a round of settling. */
export type Job = { readonly input: unknown } | { readonly project: number; readonly certname: string };

/** The answer to a call that a job is expected to make, with a node's name as its one argument. */
export interface Foreseen {
  readonly target: number;
  readonly method: string;
  readonly certname: string;
  readonly value: unknown;
}

export interface JobMessage {
  readonly job: unknown;
  readonly foreseen: readonly Foreseen[];
}

export interface Call {
  readonly call: number;
  readonly target: number;
  readonly method: string;
  readonly args: unknown;
}

export type WorkerMessage = Call | { readonly result: unknown };

export interface CallAnswer {
  readonly call: number;
  readonly result: unknown;
}

import type { PupcError } from '../../base/errors.js';

/**
 * Work that a pool can spread over threads. The setup, each input and each output must be data: plain objects,
 * arrays, maps, sets, bytes, values and `PupcError`s. The setup may also hold `Project`s and `Files`.
 *
 * A compile that needs other nodes' catalogs ends the task, which is run again once the fleet has settled.
 * So a task compiles first, and writes afterwards.
 */
export interface Task<Setup, Input, Output> {
  /** Its key in the table of tasks. */
  readonly name: string;
  /** The node that an input will compile, if any. Its facts then go to a worker with the job, which saves asking. */
  nodeOf?(input: Input): string | undefined;
  /** Called once in each thread. */
  start(setup: Setup): (input: Input) => Output | Promise<Output>;
}

export type AnyTask = Task<never, never, unknown>;

/** The error is what the task threw, or the death of its worker. */
export type TaskResult<Output> =
  { readonly value: Output; readonly error?: undefined } | { readonly value?: undefined; readonly error: PupcError };

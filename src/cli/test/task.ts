import type { Task } from '../../compiler/fleet/task.js';
import type { SpecFile } from '../../testing/discovery.js';
import type { FileResult } from '../../testing/results.js';
import { type RunSetup, SpecRunner } from '../../testing/runner.js';
import { cachingMachine } from '../machine.js';

export interface TestJob {
  readonly spec: SpecFile;
  /** Goes up whenever files may have changed. */
  readonly round: number;
}

export const TEST: Task<RunSetup, TestJob, FileResult> = {
  name: 'test',
  start(setup) {
    const machine = cachingMachine();
    let current: { runner: SpecRunner; round: number } | undefined;
    return ({ spec, round }) => {
      if (current?.round !== round) current = { runner: new SpecRunner(setup, machine), round };
      return current.runner.run(spec);
    };
  },
};

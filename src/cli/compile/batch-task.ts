import { Batch } from '../../compiler/batch.js';
import type { Task } from '../../compiler/fleet/task.js';
import type { ProjectOptions } from '../../compiler/options.js';
import { absolutePath } from '../../system/disk.js';
import { realMachine } from '../../system/machine.js';

export const BATCH: Task<ProjectOptions, string, Uint8Array> = {
  name: 'batch',
  start(defaults) {
    const batch = new Batch(realMachine(), absolutePath, defaults);
    return (line) => new Uint8Array(batch.answer(line));
  },
};

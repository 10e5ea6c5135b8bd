import { asPupcError } from '../base/errors.js';
import { reasonOf } from '../system/disk.js';
import { noticeShortWrites } from '../system/output.js';
import { serveTasks } from '../system/pool/worker.js';
import { isPoolWorker, setWorkerEntry } from '../system/threads.js';
import { restoreV8, tuneV8 } from '../system/tuning.js';
import { reportError } from './diagnostics.js';
import { separateAllowedPrograms } from './options.js';
import { createProgram } from './program.js';
import { TASKS } from './tasks.js';

function main(): void {
  // A reader that has left, as `head` does, needs no message. The output is still incomplete, so the status says so.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') process.stderr.write(`error: Cannot write the output: ${reasonOf(error)}\n`);
    process.exit(1);
  });
  noticeShortWrites(process.stdout);
  process.stderr.on('error', () => process.exit(1));

  // Workers run this same bundle.
  setWorkerEntry(__filename);
  process.prependListener('exit', restoreV8);
  createProgram()
    .hook('preAction', tuneV8)
    .parseAsync(separateAllowedPrograms(process.argv))
    .catch((thrown: unknown) => {
      reportError(asPupcError(thrown));
      process.exitCode = 1;
    });
}

if (isPoolWorker()) serveTasks(TASKS);
else main();

import { asPupcError } from '../base/errors.js';
import { serveTasks } from '../system/pool/worker.js';
import { isPoolWorker, setWorkerEntry } from '../system/threads.js';
import { restoreV8, tuneV8, withoutTuning } from '../system/tuning.js';
import { reportError } from './diagnostics.js';
import { TASKS } from './tasks.js';

/** From bin/pupc.js. */
declare const loader: { around: typeof withoutTuning };

function main(): void {
  // Workers run this same bundle.
  setWorkerEntry(__filename);
  process.prependListener('exit', restoreV8);
  tuneV8();
  runCommand().catch((thrown: unknown) => {
    reportError(asPupcError(thrown));
    process.exitCode = 1;
  });
}

async function runCommand(): Promise<void> {
  const { createProgram } = await import('./program.js');
  const { separateAllowedPrograms } = await import('./options.js');
  await createProgram(process.argv[2]).parseAsync(separateAllowedPrograms(process.argv));
}

loader.around = withoutTuning;
if (isPoolWorker()) serveTasks(TASKS);
else main();

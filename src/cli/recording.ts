import { asPupcError } from '../base/errors.js';
import { counted } from '../base/wording.js';
import { startRecording, tidyRecording } from '../system/recording.js';
import { reportError, reportLogs, showPath } from './diagnostics.js';

const started = new Set<string>();

/** Threads add to the file as they go. It is put in order once they have all finished. */
export function recordUntilExit(path: string): void {
  if (started.has(path)) return;
  startRecording(path);
  started.add(path);
  process.once('exit', () => {
    try {
      const entries = tidyRecording(path);
      const caution = entries.some(({ about }) => !about.startsWith('dns '))
        ? ' What commands and servers said is in the clear: look for secrets before you commit it.'
        : '';
      const count = counted(entries.length, 'answer');
      reportLogs([{ level: 'notice', message: `${showPath(path)} holds ${count}.${caution}` }]);
    } catch (thrown) {
      reportError(asPupcError(thrown));
      process.exitCode = 1;
    }
  });
}

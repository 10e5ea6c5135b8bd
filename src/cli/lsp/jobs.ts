// What the server's threads say to each other. A job has all of the editor's state, so a new worker can take it up.
import type { PreviewQuestion } from '../../lsp/preview.js';
import type { RequestName } from '../../lsp/requests.js';
import type { EditorState, ServerSetup } from '../../lsp/workspace.js';
import { Thread } from '../../system/pool/thread.js';
import { toWire } from '../../system/pool/wire.js';
import { workerEntry } from '../../system/threads.js';

export interface IndexJob {
  readonly name: RequestName;
  readonly question: object;
  readonly state: EditorState;
  /** The paths that the editor has seen change on disk since the last job. */
  readonly changed: readonly string[];
}

export interface PreviewJob {
  readonly name: 'choices' | 'value' | 'render' | 'diff';
  readonly question: PreviewQuestion;
}

/** The channel on which a worker says that the disk has changed, or that it cannot be watched. */
export const NEWS = 'pupc-lsp';

export interface News {
  readonly warning?: string;
}

/** The worker starts with its first job, and again after one that it did not survive. */
export function workerFor<Job>(task: 'index' | 'preview', setup: ServerSetup): <Result>(job: Job) => Promise<Result> {
  const thread = new Thread({ entry: workerEntry() as string, task, heapMb: setup.heapMb, setup: toWire(setup) });
  return async <Result>(input: Job) => {
    const { value, error } = await thread.perform({ input });
    if (error) throw error;
    return value as Result;
  };
}

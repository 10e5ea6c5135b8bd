import { createInterface } from 'node:readline';
import type { PupcError } from '../../base/errors.js';
import type { ProjectOptions } from '../../compiler/options.js';
import { Thread } from '../../system/pool/thread.js';
import { toWire } from '../../system/pool/wire.js';
import { workerEntry } from '../../system/threads.js';

type Answerer = (line: string) => Uint8Array | Promise<Uint8Array>;

export async function serveBatch(defaults: ProjectOptions): Promise<void> {
  const entry = workerEntry();
  let thread: Thread | undefined;
  let answer: Answerer | undefined;
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Number.POSITIVE_INFINITY })) {
    if (line.trim() === '') continue;
    if (entry && !answer && isForWholeSite(line, defaults)) {
      thread = new Thread({ entry, task: 'batch', setup: toWire(defaults) });
    }
    answer ??= thread ? answererOn(thread) : (await import('./batch-task.js')).BATCH.start(defaults);
    const reply = await answer(line);
    await new Promise((written) => process.stdout.write(reply, written));
  }
  await thread?.close();
}

/** A worker's heap suits large compiles, and a snippet is answered before a worker has started. */
function isForWholeSite(line: string, { directory }: ProjectOptions): boolean {
  try {
    const { code, environment = directory } = JSON.parse(line);
    return !code && !!environment;
  } catch {
    return false;
  }
}

function answererOn(thread: Thread): Answerer {
  return async (line) => {
    const { value, error } = await thread.perform({ input: line }, () => undefined);
    return error ? failureReply(line, error) : (value as Uint8Array);
  };
}

async function failureReply(line: string, error: PupcError): Promise<Uint8Array> {
  const { replyToLostRequest } = await import('../../compiler/batch.js');
  return Buffer.from(replyToLostRequest(line, error));
}

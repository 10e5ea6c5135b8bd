import { createInterface } from 'node:readline';
import { Batch, replyToLostRequest } from '../../compiler/batch.js';
import type { ProjectOptions } from '../../compiler/options.js';
import { absolutePath } from '../../system/disk.js';
import { Thread } from '../../system/pool/thread.js';
import { toWire } from '../../system/pool/wire.js';
import { STDOUT } from '../../system/streams.js';
import { workerEntry } from '../../system/threads.js';
import { cachingMachine } from '../machine.js';

export async function serveBatch(defaults: ProjectOptions): Promise<void> {
  const batch = new Batch(cachingMachine(), absolutePath, defaults);
  const entry = workerEntry();
  let thread: Thread | undefined;
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Number.POSITIVE_INFINITY })) {
    if (line.trim() === '') continue;
    let reply: Uint8Array = batch.answer(line);
    // The main thread's stack suits the default limits, and cannot grow. A worker's has room for raised ones.
    if (batch.overflowed && entry) {
      thread ??= new Thread({ entry, task: 'batch', setup: toWire(defaults) });
      reply = await answerOn(thread, line);
    }
    STDOUT.write(reply);
    // A turn of the event loop lets V8 collect the garbage of the last compile.
    await new Promise(setImmediate);
  }
  await thread?.close();
}

async function answerOn(thread: Thread, line: string): Promise<Uint8Array> {
  const { value, error } = await thread.perform({ input: line });
  return error ? Buffer.from(replyToLostRequest(line, error)) : (value as Uint8Array);
}

import { createInterface } from 'node:readline';
import { Batch } from '../../compiler/batch.js';
import type { ProjectOptions } from '../../compiler/options.js';
import { absolutePath } from '../../system/disk.js';
import { realMachine } from '../../system/machine.js';

export async function serveBatch(defaults: ProjectOptions): Promise<void> {
  const batch = new Batch(realMachine(), absolutePath, defaults);
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Number.POSITIVE_INFINITY })) {
    if (line.trim() === '') continue;
    await new Promise((written) => process.stdout.write(batch.answer(line), written));
  }
}

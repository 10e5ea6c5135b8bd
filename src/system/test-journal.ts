// How tests in a runner's workers tell its main process what they read and ran: by lines in a file for each thread.
import { appendFileSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { threadId } from 'node:worker_threads';
import type { StepCount } from '../testing/coverage/index.js';

/** The variables that the plugin and its setup file give a worker. */
export const JOURNAL_FOLDER = 'PUPC_JOURNAL';
export const JOURNAL_TEST_FILE = 'PUPC_JOURNAL_TEST_FILE';

export interface JournalEntry {
  readonly testFile: string;
  /** The module or control repository. */
  readonly directory: string;
  readonly reads: readonly string[];
  readonly steps: readonly StepCount[];
}

/** Undefined where no plugin listens. */
export function currentTestFile(): string | undefined {
  return process.env[JOURNAL_FOLDER] ? process.env[JOURNAL_TEST_FILE] : undefined;
}

export function appendToJournal(entry: JournalEntry): void {
  appendFileSync(join(process.env[JOURNAL_FOLDER] ?? '', `${process.pid}-${threadId}`), `${JSON.stringify(entry)}\n`);
}

export class Journal {
  readonly folder = mkdtempSync(join(tmpdir(), 'pupc-journal-'));

  constructor() {
    process.once('exit', () => rmSync(this.folder, { recursive: true, force: true }));
  }

  /** All that was written since the last call. A worker that was stopped may have left half a line. */
  take(): JournalEntry[] {
    return readdirSync(this.folder).flatMap((name) => {
      const path = join(this.folder, name);
      const lines = readFileSync(path, 'utf8').split('\n').slice(0, -1);
      rmSync(path);
      return lines.map((line): JournalEntry => JSON.parse(line));
    });
  }
}

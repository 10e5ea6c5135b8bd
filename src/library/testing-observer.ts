// Notes what a test project reads and runs, for the plugin in `pupc/vitest`.
import type { Files } from '../base/files.js';
import { DISK } from '../system/disk.js';
import { appendToJournal, currentTestFile } from '../system/test-journal.js';
import { StepCounter } from '../testing/coverage/index.js';

/** @internal */
export class TestObserver {
  readonly steps = new StepCounter();
  readonly files: Files;
  private readonly reads = new Set<string>();
  private reported = { testFile: '', reads: 0 };

  constructor(private readonly directory: string) {
    const noting =
      <T>(ask: (path: string) => T) =>
      (path: string): T => {
        this.reads.add(path);
        return ask(path);
      };
    this.files = {
      kind: noting((path) => DISK.kind(path)),
      read: noting((path) => DISK.read(path)),
      list: noting((path) => DISK.list(path)),
      mode: noting((path) => DISK.mode(path)),
      linkTarget: (path) => DISK.linkTarget(path),
      realPath: (path) => DISK.realPath(path),
    };
  }

  /** A project reads each file once, so a test file is told of all that the project has read, and not only for it. */
  report(): void {
    const testFile = currentTestFile() ?? '';
    const reads = [...this.reads].slice(testFile === this.reported.testFile ? this.reported.reads : 0);
    this.reported = { testFile, reads: this.reads.size };
    appendToJournal({ testFile, directory: this.directory, reads, steps: this.steps.take() });
  }
}

// The entry point `pupc/vitest`.
import { join } from 'node:path';
import { textFromBytes } from '../base/bytes.js';
import { entryOf } from '../base/tables.js';
import { DISK } from '../system/disk.js';
import { JOURNAL_FOLDER, Journal } from '../system/test-journal.js';
import { Dependencies } from '../testing/changes.js';
import { coverageOf, type StepCount } from '../testing/coverage/index.js';
import { toIstanbul } from '../testing/coverage/istanbul.js';

/** The parts of Vitest that the plugin uses. They are spelt out so that the package needs no Vitest of its own. */
interface Vitest {
  readonly config: { reporters: unknown[]; watchTriggerPatterns?: unknown[] | undefined };
  readonly vite: { readonly watcher: { add(paths: string[]): unknown } };
}

interface CoverageMap {
  addFileCoverage(coverage: object): void;
}

export interface VitestPlugin {
  readonly name: string;
}

class Runs {
  readonly journal = new Journal();
  private readonly dependencies = new Map<string, Dependencies>();
  /** Of the latest run, by project. */
  private steps = new Map<string, StepCount[]>();

  /** Gives the files that the tests read, since some may lie outside the folder that Vitest watches. */
  finish(): string[] {
    const reads = new Map<string, string[]>();
    this.steps = new Map();
    for (const entry of this.journal.take()) {
      entryOf(reads, entry.testFile, () => []).push(...entry.reads);
      entryOf(this.steps, entry.directory, () => []).push(...entry.steps);
    }
    for (const [testFile, paths] of reads) this.dependencies.set(testFile, new Dependencies(DISK, paths));
    return [...new Set([...reads.values()].flat())].filter((path) => DISK.kind(path) === 'file');
  }

  /** Undefined leaves the file to Vitest. */
  affectedBy(path: string): string[] | undefined {
    const real = DISK.realPath(path) ?? path;
    const affected = [...this.dependencies].filter(([, reads]) => reads.isAffectedBy(real));
    return affected.length > 0 && !/\.[cm]?[jt]sx?$/.test(path) ? affected.map(([testFile]) => testFile) : undefined;
  }

  addCoverageTo(map: CoverageMap): void {
    const steps = [...this.steps.values()].flat();
    const files = [...this.steps.keys()].flatMap((directory) => coverageOf(DISK, directory, steps));
    for (const file of new Map(files.map((one) => [one.path, one])).values()) {
      map.addFileCoverage(toIstanbul(file, textFromBytes(DISK.read(file.path) ?? new Uint8Array())));
    }
  }
}

/** Reruns the tests that read a file when it changes, and adds manifests and EPP templates to Vitest's coverage. */
export function pupc(): VitestPlugin {
  const runs = new Runs();
  const plugin = {
    name: 'pupc',
    config: () => ({
      test: { setupFiles: [join(__dirname, 'vitest-setup.js')], env: { [JOURNAL_FOLDER]: runs.journal.folder } },
    }),
    configureVitest({ vitest }: { vitest: Vitest }): void {
      const { config, vite } = vitest;
      const trigger = { pattern: /./, testsToRun: (path: string) => runs.affectedBy(path) };
      config.watchTriggerPatterns = [...(config.watchTriggerPatterns ?? []), trigger];
      config.reporters.push({
        onTestRunEnd: () => void vite.watcher.add(runs.finish()),
        onCoverage: (map: CoverageMap) => runs.addCoverageTo(map),
      });
    },
  };
  return plugin;
}

// The results of a whole run, and what all formats say of them.

import { shortenPath } from '../../base/paths.js';
import { counted } from '../../base/wording.js';
import type { Discovered } from '../discovery.js';
import { type CoverageTotal, totalCoverage } from '../puppet/resource-coverage.js';
import type { ExampleResult, Failure, FileResult } from '../results.js';

export interface Entry extends ExampleResult {
  /** The file that ran it. */
  readonly specFile: string;
}

export interface Counts {
  readonly examples: number;
  readonly failures: number;
  readonly pending: number;
  readonly errors: number;
  /** Whole files. */
  readonly skipped: number;
}

const BEYOND_PUPC = /^pupc: (unsupported|sandbox)$/;
const NO_DETAILS = { at: undefined, backtrace: [], excerpts: [], differences: [], hints: [] };

export class Report {
  readonly entries: Entry[];
  readonly errors: readonly (readonly [file: string, failure: Failure])[];
  readonly coverage: CoverageTotal;

  constructor(
    readonly directory: string,
    readonly results: readonly FileResult[],
    readonly leftOut: Pick<Discovered, 'notRun' | 'skipped'>,
    readonly seconds: number,
  ) {
    this.entries = results.flatMap(({ file, examples }) =>
      examples.map((example) => ({
        ...example,
        specFile: file,
        failure: example.failure && this.withWayOut(example.failure, file),
      })),
    );
    this.errors = results.flatMap(({ file, errors }) =>
      errors.map((error) => [file, this.withWayOut(error, file)] as const),
    );
    this.coverage = totalCoverage(results.map(({ coverage }) => coverage));
    if (this.entries.length > 0)
      for (const suite of new Set(results.map(({ suite }) => suite))) this.addCoverageExample(suite);
  }

  get counts(): Counts {
    const count = (status: string): number => this.entries.filter((entry) => entry.status === status).length;
    return {
      examples: this.entries.length,
      failures: count('failed'),
      pending: count('pending'),
      errors: this.errors.length,
      skipped: this.leftOut.skipped.length,
    };
  }

  get hasPassed(): boolean {
    const { examples, failures, errors } = this.counts;
    return examples > 0 && failures + errors === 0;
  }

  get summaryLine(): string {
    const { examples, failures, pending, errors, skipped } = this.counts;
    const parts = [counted(examples, 'example'), counted(failures, 'failure')];
    if (pending > 0) parts.push(`${pending} pending`);
    if (skipped > 0) parts.push(counted(skipped, 'skipped file'));
    if (errors > 0) parts.push(`${counted(errors, 'error')} occurred outside of examples`);
    return parts.join(', ');
  }

  /** As RSpec writes a path. */
  path(path: string): string {
    const short = shortenPath(this.directory, path);
    return short === path ? path : `./${short}`;
  }

  descriptionOf({ description, file, line }: ExampleResult): string {
    return description || `example at ${this.path(file)}:${line}`;
  }

  /** What pupc cannot run, a suite can leave to another runner. */
  private withWayOut(failure: Failure, file: string): Failure {
    if (!BEYOND_PUPC.test(failure.className)) return failure;
    const pattern = shortenPath(this.directory, file).replace(/[\\*?[\]{}()!]/g, '\\$&');
    const quoted = /^[\w./-]+$/.test(pattern) ? pattern : `'${pattern.replaceAll("'", '?')}'`;
    const advice = `To skip this file, pass --exclude ${quoted}, or add it to test.exclude in pupc.yaml:`;
    return { ...failure, message: `${failure.message}\n${advice}\n  test: { exclude: [${quoted}] }` };
  }

  /** `RSpec::Puppet::Coverage.report!` adds an example of its own to the suite that calls it. */
  private addCoverageExample(suite: string): void {
    const results = this.results.filter((result) => result.suite === suite);
    const demands = results.flatMap(({ coverage }) => coverage.demand ?? []);
    const wanted = Math.max(0, ...demands.map(({ percent }) => percent));
    const { percent } = totalCoverage(results.map(({ coverage }) => coverage));
    const isMet = percent >= wanted;
    if (isMet && !demands.some(({ isExample }) => isExample)) return;
    const description = `must cover at least ${wanted}% of resources`;
    const message = `expected: >= ${wanted}\n     got:    ${percent}`;
    const file = `${suite}/spec/spec_helper.rb`;
    this.entries.push({
      id: '1:1',
      groups: ['Code coverage'],
      description,
      fullDescription: `Code coverage ${description}`,
      specFile: file,
      file,
      line: 1,
      status: isMet ? 'passed' : 'failed',
      seconds: 0,
      pendingMessage: undefined,
      failure: isMet ? undefined : { ...NO_DETAILS, className: 'RSpec::Expectations::ExpectationNotMetError', message },
    });
  }
}

// What a run of specs gives, as plain data that can leave a worker thread.
import type { StepCount } from './coverage/index.js';

/** A line of source that explains a failure. */
export interface Excerpt {
  readonly label: string;
  readonly file: string | undefined;
  readonly line: number;
  readonly text: string;
}

export interface Difference {
  readonly label: string;
  readonly expected: string;
  readonly actual: string;
}

export interface Failure {
  readonly className: string;
  readonly message: string;
  /** The line of the spec that failed. */
  readonly at: Excerpt | undefined;
  readonly backtrace: readonly string[];
  readonly excerpts: readonly Excerpt[];
  readonly differences: readonly Difference[];
  readonly hints: readonly string[];
}

export type Status = 'passed' | 'failed' | 'pending';

export interface ExampleResult {
  /** The position in its file, such as `1:2:1`. */
  readonly id: string;
  /** The descriptions of the groups around it, outermost first. */
  readonly groups: readonly string[];
  readonly description: string;
  readonly fullDescription: string;
  /** Where it is written, which for a shared example is not the file that ran it. */
  readonly file: string;
  readonly line: number;
  readonly status: Status;
  readonly seconds: number;
  readonly pendingMessage: string | undefined;
  readonly failure: Failure | undefined;
}

export interface ResourceCoverage {
  readonly declared: readonly string[];
  readonly touched: readonly string[];
  readonly filtered: readonly string[];
  /** Set where the suite itself asks for a report. One from `at_exit` is too late to count as an example. */
  readonly demand: { readonly percent: number; readonly isExample: boolean } | undefined;
}

export interface FileResult {
  readonly file: string;
  /** The folder that holds `spec`. */
  readonly suite: string;
  readonly examples: readonly ExampleResult[];
  /** Errors outside of examples, such as a file that does not load. */
  readonly errors: readonly Failure[];
  readonly warnings: readonly string[];
  readonly coverage: ResourceCoverage;
  /** The statements and branches that ran, where the caller asked for them. */
  readonly steps: readonly StepCount[];
  readonly compiles: number;
  /** The paths that the result depends on, where the caller asked for them. */
  readonly reads: readonly string[];
}

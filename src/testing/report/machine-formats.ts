// RSpec's JSON, and JUnit's XML.
import { printable } from '../../base/wording.js';
import type { Failure } from '../results.js';
import { RSPEC_VERSION } from '../rspec/configuration.js';
import type { Entry, Report } from './report.js';
import { failureLines, NO_COLORS } from './text.js';

const detailsOf = (report: Report, failure: Failure): string => failureLines(report, failure, NO_COLORS).join('\n');

export function jsonReport(report: Report, showsCoverage: boolean): string {
  const { examples, failures, pending, errors, skipped } = report.counts;
  const messages = report.errors.map(
    ([file, error]) => `An error occurred in ${report.path(file)}.\n${detailsOf(report, error)}`,
  );
  const exampleOf = (entry: Entry): object => ({
    id: `${report.path(entry.specFile)}[${entry.id}]`,
    description: report.descriptionOf(entry),
    full_description: entry.fullDescription,
    status: entry.status,
    file_path: report.path(entry.file),
    line_number: entry.line,
    run_time: Number(entry.seconds.toFixed(6)),
    pending_message: entry.pendingMessage ?? null,
    exception: entry.failure && {
      class: entry.failure.className,
      message: entry.failure.message,
      backtrace: entry.failure.backtrace,
    },
  });
  const summary = {
    duration: report.seconds,
    example_count: examples,
    failure_count: failures,
    pending_count: pending,
    skipped_count: skipped,
    errors_outside_of_examples_count: errors,
  };
  return `${JSON.stringify({
    version: RSPEC_VERSION,
    messages: messages.length > 0 ? messages : undefined,
    examples: report.entries.map(exampleOf),
    summary,
    summary_line: report.summaryLine,
    skipped: report.leftOut.skipped.map((path) => report.path(path)),
    not_run: report.leftOut.notRun.map((path) => report.path(path)),
    coverage: showsCoverage ? report.coverage : undefined,
  })}\n`;
}

function escaped(text: string): string {
  return printable(Buffer.from(text).toString())
    .replace(/[\ufffe\uffff]/g, '\ufffd')
    .replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function element(name: string, attributes: Record<string, string | number>, content = ''): string {
  const pairs = Object.entries(attributes).map(
    ([key, value]) => ` ${key}="${escaped(String(value)).replaceAll('\n', '&#10;')}"`,
  );
  return `<${name}${pairs.join('')}${content ? `>${content}</${name}>` : '/>'}`;
}

export function junitReport(report: Report): string {
  const { examples, failures, pending, errors, skipped } = report.counts;
  const problem = (name: string, failure: Failure): string =>
    element(name, { message: failure.message.trim(), type: failure.className }, escaped(detailsOf(report, failure)));
  const testCase = (path: string, name: string, seconds: number, content: string): string => {
    const file = report.path(path);
    const classname = file.replace(/^\.?\/|\.\w+$/g, '').replaceAll('/', '.');
    return `\n${element('testcase', { classname, name, file, time: seconds.toFixed(6) }, content)}`;
  };
  const cases = [
    ...report.entries.map(({ specFile, fullDescription, seconds, failure, pendingMessage }) => {
      const mark = pendingMessage === undefined ? '' : element('skipped', { message: pendingMessage });
      return testCase(specFile, fullDescription, seconds, failure ? problem('failure', failure) : mark);
    }),
    ...report.errors.map(([file, error]) => testCase(file, 'outside of examples', 0, problem('error', error))),
    ...report.leftOut.skipped.map((file) =>
      testCase(file, 'the whole file', 0, element('skipped', { message: 'excluded' })),
    ),
  ];
  const totals = {
    name: 'rspec',
    tests: examples + errors + skipped,
    skipped: pending + skipped,
    failures,
    errors,
    time: report.seconds.toFixed(6),
  };
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element('testsuite', totals, `${cases.join('')}\n`)}\n`;
}

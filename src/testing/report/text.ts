// RSpec's progress and documentation formats, with more to each failure.

import { structuredPatch } from 'diff';
import { createColors } from 'picocolors';
import { counted, printable } from '../../base/wording.js';
import type { Difference, ExampleResult, Excerpt, Failure, Status } from '../results.js';
import type { Entry, Report } from './report.js';

export type Colors = ReturnType<typeof createColors>;
export const NO_COLORS: Colors = createColors(false);

const LONGEST_MESSAGE = 2000;
const MOST_DIFF_LINES = 60;
const MOST_EDITS = 2000;
const MARKS: Readonly<Record<Status, string>> = { passed: '.', failed: 'F', pending: '*' };

const paint = (colors: Colors, status: Status, text: string): string =>
  colors[({ passed: 'green', failed: 'red', pending: 'yellow' } as const)[status]](printable(text));

const indent = (lines: readonly string[], by: number): string[] =>
  lines.flatMap((line) => line.split('\n')).map((line) => (line === '' ? '' : ' '.repeat(by) + line));

function diffLines({ label, expected, actual }: Difference, colors: Colors): string[] {
  if (expected === actual) return [];
  const [before, after] = [expected, actual].map((text) =>
    expected.endsWith('\n') && actual.endsWith('\n') ? text : `${text}\n`,
  );
  const patch = structuredPatch('', '', before, after, '', '', { context: 2, maxEditLength: MOST_EDITS });
  const lines = (patch?.hunks ?? []).flatMap((hunk, i) => [...(i > 0 ? [' ...'] : []), ...hunk.lines]);
  const tint = (line: string): string =>
    line[0] === '-' ? colors.red(line) : line[0] === '+' ? colors.green(line) : line;
  const cut = lines.length > MOST_DIFF_LINES ? [` ... ${lines.length - MOST_DIFF_LINES} more lines`] : [];
  return [
    `Diff of ${printable(label)} (- expected, + actual):`,
    ...[...lines.slice(0, MOST_DIFF_LINES).map(printable).map(tint), ...cut],
  ];
}

export function failureLines(report: Report, failure: Failure, colors: Colors): string[] {
  const { className, at, excerpts, differences, hints } = failure;
  const place = ({ file, line }: Excerpt): string =>
    printable(file ? `${report.path(file)}:${line}` : `line ${line} of the example's code`);
  const whole = failure.message.replace(/^\n+|\s+$/g, '');
  const message = whole.length > LONGEST_MESSAGE ? `${whole.slice(0, LONGEST_MESSAGE)}...` : whole;
  const heading = className.startsWith('RSpec::Expectations') ? [] : [`${printable(className)}:`];
  return [
    ...(at ? [`Failure/Error: ${printable(at.text)}`] : []),
    ...indent(
      [...heading, ...printable(message).split('\n')].map((line) => line && colors.red(line)),
      2,
    ),
    ...differences.flatMap((difference) => diffLines(difference, colors)),
    ...excerpts.flatMap((excerpt) => [
      colors.cyan(`${printable(excerpt.label)} ${place(excerpt)}`),
      `  ${printable(excerpt.text)}`,
    ]),
    ...hints.map((hint) => `${colors.green('hint')}: ${printable(hint)}`),
    ...(at ? [colors.cyan(`# ${place(at)}`)] : []),
  ];
}

/** Prints the examples of each file as it is done. */
export class LiveText {
  private failures = 0;

  constructor(
    private readonly format: 'progress' | 'documentation',
    private readonly colors: Colors,
  ) {}

  of(examples: readonly ExampleResult[]): string {
    const { colors } = this;
    if (this.format === 'progress') return examples.map(({ status }) => paint(colors, status, MARKS[status])).join('');
    let open: string[] = [];
    const lines = examples.flatMap(({ id, groups, description, status, pendingMessage, line }) => {
      const ids = id.split(':');
      const shared = groups.findIndex((_group, depth) => open[depth] !== ids[depth]);
      open = ids.slice(0, -1);
      const headings =
        shared < 0 ? [] : groups.slice(shared).map((text, i) => '  '.repeat(shared + i) + printable(text));
      const suffix = {
        passed: '',
        pending: ` (PENDING: ${pendingMessage})`,
        failed: ` (FAILED - ${this.failures + 1})`,
      }[status];
      if (status === 'failed') this.failures++;
      const text = paint(colors, status, `${description || `example at line ${line}`}${suffix}`);
      return [...(shared === 0 ? [''] : []), ...headings, '  '.repeat(groups.length) + text];
    });
    return lines.map((line) => `${line}\n`).join('');
  }
}

function coverageLines({ coverage: { total, untouched, percent } }: Report): string[] {
  return [
    'Coverage Report:',
    '',
    `Total resources:   ${total}`,
    `Touched resources: ${total - untouched.length}`,
    `Resource coverage: ${percent.toFixed(2).padStart(5)}%`,
    ...(untouched.length > 0 ? ['', 'Untouched resources:', ...indent(untouched.map(printable), 2)] : []),
  ];
}

function fileLines(report: Report, heading: string, paths: readonly string[], reason: string): string[] {
  if (paths.length === 0) return [];
  const listed = paths.map((path) => printable(report.path(path)));
  return [`${heading}: ${counted(paths.length, 'file')} ${reason}`, ...indent(listed, 2)];
}

/** A line may hold several examples, so each is named by its id unless it is alone there. */
function rerunLines(report: Report, failed: readonly Entry[], colors: Colors): string[] {
  const perLine = new Map<string, number>();
  for (const { file, line } of report.entries)
    perLine.set(`${file}:${line}`, (perLine.get(`${file}:${line}`) ?? 0) + 1);
  return failed.map(({ specFile, file, line, id, fullDescription }) => {
    const isAlone = file === specFile && line > 0 && perLine.get(`${file}:${line}`) === 1;
    const target = isAlone ? `${report.path(file)}:${line}` : `'${report.path(specFile)}[${id}]'`;
    return `${colors.red(printable(`pupc test ${target}`))} ${colors.cyan(`# ${printable(fullDescription.replaceAll('\n', ' '))}`)}`;
  });
}

export function summaryText(report: Report, colors: Colors, showsCoverage: boolean): string {
  const [failed, pending] = (['failed', 'pending'] as const).map((status) =>
    report.entries.filter((entry) => entry.status === status),
  );
  const numbered = (title: string, entries: readonly Entry[], details: (entry: Entry) => string[]): string[][] =>
    entries.map((entry, i) => [
      ...(i === 0 ? [title, ''] : []),
      `  ${i + 1}) ${printable(entry.fullDescription)}`,
      ...indent(details(entry), 5),
    ]);
  const compiles = report.results.reduce((sum, result) => sum + result.compiles, 0);
  const sections = [
    ...report.errors.map(([file, error]) => [
      `An error occurred outside of examples in ${report.path(file)}.`,
      ...failureLines(report, error, colors),
    ]),
    ...numbered('Pending:', pending, ({ pendingMessage, file, line }) =>
      [`# ${pendingMessage}`, `# ${report.path(file)}:${line}`].map((text) => colors.cyan(printable(text))),
    ),
    ...numbered('Failures:', failed, ({ failure }) => (failure ? failureLines(report, failure, colors) : [])),
    showsCoverage ? coverageLines(report) : [],
    fileLines(report, 'Not run', report.leftOut.notRun, 'that `rake spec` does not run either'),
    fileLines(report, 'Skipped', report.leftOut.skipped, 'excluded by --exclude or test.exclude'),
    report.entries.length === 0 ? ['No examples found.'] : [],
    [
      `Finished in ${report.seconds.toFixed(2)} seconds (${counted(compiles, 'compile')})`,
      paint(
        colors,
        !report.hasPassed ? 'failed' : pending.length + report.counts.skipped > 0 ? 'pending' : 'passed',
        report.summaryLine,
      ),
    ],
    failed.length > 0 ? ['Failed examples:', '', ...rerunLines(report, failed, colors)] : [],
  ];
  return sections.map((lines) => (lines.length > 0 ? `\n${lines.join('\n')}\n` : '')).join('');
}

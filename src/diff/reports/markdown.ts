// A pull request comment. All that comes from the code stands in code spans and fences, where it stays text.
import { counted } from '../../base/wording.js';
import type { Change, Report } from '../report.js';
import {
  causeText,
  countsOf,
  detailLines,
  ERRORS_HEADING,
  failureGroupsOf,
  failureHeading,
  failureLines,
  placeText,
  referenceText,
  SIGNS,
  theseNodes,
  throughText,
  UNPROVED_HEADING,
  unprovedDetails,
  visible,
} from './wording.js';

/** GitHub takes 65,536 characters. This counts bytes, and leaves room for a job to add a link. */
const MOST_BYTES = 60_000;
const RESERVED_BYTES = 500;
/** The lines shown of each change: the first of these with which everything fits, or else the last. */
const LINE_ALLOWANCES = [400, 100, 30, 10, 0];
const WIDEST_LINE = 300;
const NAMES_SHOWN = 12;
const MOST_FAILURES = 30;
const FAILURE_LINES = 10;

interface Omissions {
  lines: number;
  changes: number;
  failures: number;
  warnings: number;
  notes: number;
}

export function markdownReport(report: Report): string {
  let text = '';
  for (const allowance of LINE_ALLOWANCES) {
    const omitted: Omissions = { lines: 0, changes: 0, failures: 0, warnings: 0, notes: 0 };
    text = render(report, allowance, omitted);
    const parts = Object.entries(omitted).flatMap(([what, count]) =>
      count > 0 ? counted(count, what.slice(0, -1)) : [],
    );
    if (parts.length > 0)
      text += `\n**Left out to fit a comment: ${parts.join(', ')}.** \`--format html\` shows everything.\n`;
    if (omitted.changes === 0) break;
  }
  return text;
}

function render(report: Report, allowance: number, omitted: Omissions): string {
  let text = `<!-- pupc diff -->\n### pupc diff: ${countsOf(report)}\n\nFrom ${code(report.from)} to ${code(report.to)}\n`;
  let room = MOST_BYTES - RESERVED_BYTES - Buffer.byteLength(text);
  const fits = (part: string): boolean => {
    const size = Buffer.byteLength(part);
    if (size <= room) room -= size;
    else return false;
    return true;
  };
  const failures = [
    ...report.errors.map((failure, index) => ({ failure, head: index === 0 ? `\n#### ${ERRORS_HEADING}\n` : '' })),
    ...failureGroupsOf(report).map((group) => ({
      failure: group.failure,
      head: heading(failureHeading(group), group),
    })),
  ];
  for (const [index, { failure, head }] of failures.entries()) {
    const part = head + fenced('text', failureLines(failure, FAILURE_LINES));
    if (index < MOST_FAILURES && fits(part)) {
      text += part;
      omitted.lines += Math.max(0, failure.message.split('\n').length - FAILURE_LINES);
    } else omitted.failures++;
  }
  // It stands last, but a long diff must not crowd it out.
  let unproved = '';
  for (const [index, one] of report.unproved.entries()) {
    const lines = [visible(one.message), ...unprovedDetails(one).map((line) => `  ${line}`)];
    const part = (index === 0 ? `\n#### ${UNPROVED_HEADING}\n` : '') + fenced('text', lines);
    if (index < MOST_FAILURES && fits(part)) unproved += part;
    else omitted.notes++;
  }
  for (const warning of report.warnings) {
    const part = `\nWarning: ${code(warning)}\n`;
    if (fits(part)) text += part;
    else omitted.warnings++;
  }
  for (const group of report.groups) {
    const head = heading(theseNodes(group.nodes), group);
    const shown: string[] = [];
    for (const change of group.changes) {
      const { lines, left } = linesOf(change, allowance);
      // Each change pays for a fence, so the one that they share is sure to fit.
      if (fits((shown.length === 0 ? head : '') + fenced('diff', lines))) {
        shown.push(...lines);
        omitted.lines += left;
      } else omitted.changes++;
    }
    if (shown.length > 0) text += head + fenced('diff', shown);
  }
  return text + unproved;
}

function linesOf(change: Change, allowance: number): { lines: string[]; left: number } {
  const details = detailLines({ ...change, restarts: [] });
  const restarts = detailLines({ ...change, attributes: [] });
  const left = Math.max(0, details.length - allowance);
  const cut = left > 0 && allowance > 0 ? [{ sign: ' ', text: `... ${counted(left, 'more line')}` }] : [];
  const sign = change.action === 'changed' ? '!' : SIGNS[change.action];
  const below = [...details.slice(0, allowance), ...cut, ...restarts].map(
    (line) => `${line.sign === '@' ? ' ' : line.sign}     ${line.text}`,
  );
  const head = [`${sign} ${referenceText(change)}`, placeText(change), throughText(change), causeText(change)];
  return {
    lines: [head.filter(Boolean).join('  '), ...below],
    left,
  };
}

function heading(
  words: string,
  { nodes, changedFiles }: { nodes: readonly string[]; changedFiles: readonly string[] },
): string {
  const list = (names: readonly string[]): string =>
    names.slice(0, NAMES_SHOWN).map(code).join(', ') +
    (names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : '');
  return `\n#### ${words}\n\n${list(nodes)}\n${changedFiles.length > 0 ? `\nChanged files read: ${list(changedFiles)}\n` : ''}`;
}

function shortened(line: string): string {
  if (line.length <= WIDEST_LINE) return line;
  const start = line.slice(0, WIDEST_LINE).replace(/[\ud800-\udbff]$/, '');
  return `${start} ... ${counted(line.length - start.length, 'more character')}`;
}

/** More backticks than any run within. */
function ticksAround(text: string, fewest: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), fewest));
}

function code(text: string): string {
  const shown = shortened(visible(text));
  const ticks = ticksAround(shown, 1);
  return ticks.length > 1 ? `${ticks} ${shown} ${ticks}` : ticks + shown + ticks;
}

function fenced(language: string, lines: readonly string[]): string {
  const body = lines.map(shortened).join('\n');
  const ticks = ticksAround(body, 3);
  return `\n${ticks}${language}\n${body}\n${ticks}\n`;
}

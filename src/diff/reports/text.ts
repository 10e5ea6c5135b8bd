import type { createColors } from 'picocolors';
import { listOfNames } from '../../base/wording.js';
import type { Change, Failure, Report } from '../report.js';
import {
  causeText,
  countsOf,
  detailLines,
  ERRORS_HEADING,
  failureGroupsOf,
  failureHeading,
  placeText,
  referenceText,
  SIGNS,
  theseNodes,
  throughText,
  UNPROVED_HEADING,
  unprovedDetails,
  visible,
} from './wording.js';

type Colors = ReturnType<typeof createColors>;

export function textReport(report: Report, colors: Colors): string {
  const heading = (
    words: string,
    { nodes, changedFiles }: { nodes: readonly string[]; changedFiles: readonly string[] },
  ): string[] => [
    '',
    `${colors.bold(words)}: ${visible(listOfNames(nodes))}`,
    ...(changedFiles.length > 0 ? [colors.dim(`Changed files read: ${visible(listOfNames(changedFiles))}`)] : []),
  ];
  const failureText = ({ message, hint, ...place }: Failure): string[] => [
    ...message.split('\n').map((line) => `  ${visible(line)}`),
    ...(place.file ? [`  ${colors.dim(`at ${placeText(place)}`)}`] : []),
    ...(hint ? [`  hint: ${visible(hint)}`] : []),
  ];
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? ['', `${colors.bold(title)}:`, ...lines] : [];
  const failures = failureGroupsOf(report).flatMap((group) => [
    ...heading((group.status === 'fixed' ? colors.green : colors.red)(failureHeading(group)), group),
    ...failureText(group.failure),
  ]);
  const errors = section(colors.red(ERRORS_HEADING), report.errors.flatMap(failureText));
  const unproved = section(
    colors.yellow(UNPROVED_HEADING),
    report.unproved.flatMap((one) => [
      `  ${visible(one.message)}`,
      ...unprovedDetails(one).map((line) => `    ${colors.dim(line)}`),
    ]),
  );
  const groups = report.groups.flatMap((group) => [
    ...heading(theseNodes(group.nodes), group),
    ...group.changes.flatMap((change) => changeLines(change, colors)),
  ]);
  const warnings = report.warnings.map((warning) => `${colors.yellow('warning')}: ${visible(warning)}`);
  const body = [...groups, ...unproved, ...failures, ...errors];
  const lines = [
    `From ${visible(report.from)} to ${visible(report.to)}`,
    ...body,
    ...(body.length > 0 ? [''] : []),
    ...warnings,
    colors.bold(countsOf(report)),
  ];
  return `${lines.join('\n')}\n`;
}

function changeLines(change: Change, colors: Colors): string[] {
  const paint = { '+': colors.green, '-': colors.red, '~': colors.yellow, '@': colors.cyan, ' ': String };
  const sign = SIGNS[change.action];
  const place = [placeText(change), throughText(change), causeText(change)].filter(Boolean).join(', ');
  return [
    `  ${paint[sign](`${sign} ${referenceText(change)}`)}${place && `  ${colors.dim(place)}`}`,
    ...detailLines(change).map(
      (line) => `    ${paint[line.sign](`${line.sign === '@' ? ' ' : line.sign} ${line.text}`)}`,
    ),
  ];
}

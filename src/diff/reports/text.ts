import type { createColors } from 'picocolors';
import { listOfNames } from '../../base/wording.js';
import type { Change, Report } from '../report.js';
import {
  countsOf,
  detailLines,
  failureGroupsOf,
  failureHeading,
  placeText,
  referenceText,
  SIGNS,
  theseNodes,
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
  const failures = failureGroupsOf(report).flatMap((group) => {
    const { message, hint } = group.failure;
    const place = placeText(group.failure);
    return [
      ...heading((group.status === 'fixed' ? colors.green : colors.red)(failureHeading(group)), group),
      ...message.split('\n').map((line) => `  ${visible(line)}`),
      ...(place ? [`  ${colors.dim(`at ${place}`)}`] : []),
      ...(hint ? [`  hint: ${visible(hint)}`] : []),
    ];
  });
  const groups = report.groups.flatMap((group) => [
    ...heading(theseNodes(group.nodes), group),
    ...group.changes.flatMap((change) => changeLines(change, colors)),
  ]);
  const warnings = report.warnings.map((warning) => `${colors.yellow('warning')}: ${visible(warning)}`);
  const body = [...groups, ...failures];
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
  const place = placeText(change);
  return [
    `  ${paint[sign](`${sign} ${referenceText(change)}`)}${place && `  ${colors.dim(place)}`}`,
    ...detailLines(change).map(
      (line) => `    ${paint[line.sign](`${line.sign === '@' ? ' ' : line.sign} ${line.text}`)}`,
    ),
  ];
}

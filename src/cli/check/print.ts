import { PupcError } from '../../base/errors.js';
import { counted, printable } from '../../base/wording.js';
import type { Finding } from '../../check/finding.js';
import { countOf, jsonReport, type Reportable, sarifReport } from '../../check/reports.js';
import { STDOUT } from '../../system/streams.js';
import { annotation, colorsFor, formatError, showPath } from '../diagnostics.js';

export type Format = 'text' | 'json' | 'sarif';

/** `known` is the number of findings that a baseline has left out. */
export function printResult(result: Reportable, format: Format, known: number): void {
  if (format !== 'text') {
    STDOUT.write(`${JSON.stringify((format === 'json' ? jsonReport : sarifReport)(result, showPath), null, 2)}\n`);
    return;
  }
  const colors = colorsFor(STDOUT);
  const describe = ({ rule, severity, message, span, place, hint, notes }: Finding<string>): string => {
    const label = (severity === 'error' ? colors.red : colors.yellow)(`${severity}[${rule}]`);
    const text = formatError(new PupcError(message, { span, place, hint, notes }), colors, undefined, label);
    return `${text}${process.env.GITHUB_ACTIONS === 'true' ? annotation(severity, message, place) : ''}\n`;
  };
  const fixable = result.findings.filter(({ fix }) => fix).length;
  const lines = [
    result.unread.length > 0 &&
      `Not read, since no compile would load them: ${printable(result.unread.map(showPath).join(', '))}`,
    known > 0 && `Left out: ${counted(known, 'finding')} of the baseline`,
    fixable > 0 && `--fix would mend ${counted(fixable, 'finding')}`,
    `${counted(countOf(result, 'error'), 'error')} and ${counted(countOf(result, 'warning'), 'warning')} in ${counted(result.files, 'file')}`,
  ];
  STDOUT.write(`${result.findings.map(describe).join('')}${lines.filter(Boolean).join('\n')}\n`);
}

// Errors and warnings for a person at a terminal.

import { createColors } from 'picocolors';
import type { Note, PupcError } from '../base/errors.js';
import { shortenPath } from '../base/paths.js';
import { type Place, placeOf, type Span } from '../base/source.js';
import { printable } from '../base/wording.js';
import type { LogEntry } from '../compiler/compile.js';
import { absolutePath } from '../system/disk.js';
import { STDERR } from '../system/streams.js';
import { hideSecrets } from '../text/secrets.js';

export type Colors = ReturnType<typeof createColors>;

const MOST_STEPS = 12;
const WIDEST_LINE = 160;
const NO_SECRETS: ReadonlySet<string> = new Set();

export function colorsFor(stream: { isTTY?: boolean }): Colors {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  return createColors(!NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== '0' : !!stream.isTTY && TERM !== 'dumb'));
}

export function showPath(path: string): string {
  return shortenPath(absolutePath('.'), path);
}

function showPlace({ file, line, column }: Place): string {
  return [file ? showPath(file) : '(code)', line, column].filter(Boolean).join(':');
}

function excerpt(span: Span, mark: (text: string) => string, colors: Colors): string[] {
  const line = span.source.lineAt(span.start);
  const whole = span.source.lineSpan(line);
  const from = Math.max(whole.start, span.start - WIDEST_LINE / 2);
  const show = (start: number, end: number): string =>
    printable(span.source.text.slice(start, end).replaceAll('\t', '  '));
  const to = Math.min(whole.end, from + WIDEST_LINE);
  const carets = '^'.repeat(Math.max(1, [...show(span.start, Math.min(span.end, to))].length));
  const gutter = ' '.repeat(String(line).length);
  return [
    `${gutter}${colors.blue('-->')} ${showPlace(placeOf(span))}`,
    `${colors.blue(`${line} |`)} ${show(from, to)}`,
    `${gutter} ${colors.blue('|')} ${' '.repeat([...show(from, span.start)].length)}${mark(carets)}`,
  ];
}

function describeChain(chain: readonly Note[], colors: Colors): string[] {
  const steps = chain.map(
    ({ message, span }) => `  in ${message}${span ? colors.dim(`, from ${showPlace(placeOf(span))}`) : ''}`,
  );
  if (steps.length <= MOST_STEPS) return steps;
  return [...steps.slice(0, MOST_STEPS - 3), `  ... ${steps.length - MOST_STEPS} more`, ...steps.slice(-3)];
}

export function formatError(
  error: PupcError,
  colors: Colors,
  secrets: ReadonlySet<string> = NO_SECRETS,
  label = colors.red(error.kind === 'unsupported' ? 'unsupported' : 'error'),
): string {
  const lines = [`${colors.bold(label)}: ${colors.bold(printable(error.message.trimEnd()))}`];
  if (error.span) lines.push(...excerpt(error.span, colors.red, colors));
  else if (error.place?.file) lines.push(` ${colors.blue('-->')} ${showPlace(error.place)}`);
  for (const { message, span } of error.notes) {
    lines.push(`${colors.cyan('note')}: ${printable(message)}`, ...(span ? excerpt(span, colors.cyan, colors) : []));
  }
  lines.push(...describeChain(error.chain, colors));
  if (error.hint) lines.push(`${colors.green('hint')}: ${printable(error.hint)}`);
  if (process.env.PUPC_DEBUG && error.cause instanceof Error) lines.push(String(error.cause.stack));
  return `${hideSecrets(lines.join('\n'), secrets)}\n`;
}

/** A GitHub Actions workflow command, which shows the message beside the line in a pull request. */
export function annotation(level: 'error' | 'warning', message: string, { file, line, column }: Place): string {
  const data = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
  const properties = Object.entries({ file: file && showPath(file), line, col: column })
    .filter(([, value]) => value)
    .map(([name, value]) => `${name}=${data(String(value)).replace(/[:,]/g, encodeURIComponent)}`);
  return `::${level} ${properties.join(',')}::${data(message)}\n`;
}

export function reportError(error: PupcError, secrets: ReadonlySet<string> = NO_SECRETS): void {
  STDERR.write(formatError(error, colorsFor(STDERR), secrets));
  if (process.env.GITHUB_ACTIONS !== 'true') return;
  const place = error.span ? placeOf(error.span) : error.location;
  STDERR.write(annotation('error', hideSecrets(error.message, secrets), place));
}

export function reportLogs(logs: readonly LogEntry[], secrets: ReadonlySet<string> = NO_SECRETS): void {
  for (const log of logs) {
    const colors = colorsFor(STDERR);
    const label = log.level === 'notice' ? colors.cyan('notice') : colors.yellow(log.level);
    const place = log.line && log.level !== 'notice' ? colors.dim(` (${showPlace(log)})`) : '';
    STDERR.write(`${label}: ${printable(hideSecrets(log.message, secrets))}${place}\n`);
  }
}

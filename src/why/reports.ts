// An answer as text for a person, and as JSON for a program.
import { printable } from '../base/wording.js';
import { REDACTED } from '../text/secrets.js';
import type { Answer } from './answers.js';
import { NAMELESS } from './lead.js';
import type { Step } from './steps.js';

export interface TextStyle {
  showPath(path: string): string;
  bold(text: string): string;
  dim(text: string): string;
}

const PREFIXES = { source: '', lost: 'over ', condition: 'given ', note: 'note: ' } as const;

export function textReport(answer: Answer, style: TextStyle): string {
  const { origins, nearest } = answer;
  const lines = [
    style.bold(printable(headingOf(answer))),
    ...(answer.kind === 'line' ? [`  ${printable(answer.value ?? '')}`] : []),
    '',
    ...stepLines(answer, style),
  ];
  const places = origins.map((step) => placeOf(step, style) ?? `${step.subject}, which ${step.remark}`);
  const notes = [
    places.length > 0 &&
      style.bold(
        printable(`It starts at${places.length > 1 ? places.map((one) => `\n  ${one}`).join('') : ` ${places[0]}`}`),
      ),
    nearest.length > 0 && printable(`This node has ${nearest.join(', ')}`),
    answer.value === REDACTED && style.dim('--show-secrets shows what is hidden.'),
    isCut(answer) && style.dim('--depth 2 and above show more.'),
  ].filter((note) => note !== false);
  return `${[...lines, ...(notes.length > 0 ? ['', ...notes] : [])].join('\n')}\n`;
}

export function stepLines(answer: Answer, style: TextStyle): string[] {
  return new StepPrinter(style).linesBehind(answer);
}

function headingOf({ target, kind, node, isPresent, value }: Answer): string {
  if (!isPresent)
    return kind === 'variable' ? `${target} is not set on ${node}` : `${target} is not in the catalog of ${node}`;
  if (kind === 'resource') return `${target} is in the catalog of ${node}`;
  return kind === 'line' ? `${target} on ${node} is` : `${target} on ${node} is ${value}`;
}

function isCut({ steps, omitted }: Pick<Step, 'steps' | 'omitted'>): boolean {
  return omitted > 0 || steps.some(isCut);
}

function placeOf({ file, line }: Step, { showPath }: TextStyle): string | undefined {
  return line === undefined ? undefined : `${file ? showPath(file) : '(code)'}:${line}`;
}

class StepPrinter {
  /** A key and its value mostly come the same way, which is printed once. */
  private readonly printed = new Set<string>();

  constructor(private readonly style: TextStyle) {}

  /** A chain runs straight down. Only a fork, or a step beside the way, is indented. */
  linesBehind({ steps, omitted, value }: Pick<Step, 'steps' | 'omitted' | 'value'>, parent?: Step): string[] {
    const sources = steps.filter(({ role }) => role === 'source');
    const block = (step: Step): string[] => [
      ...this.ownLines(step, step.role === 'source' && sources.length === 1 ? value : undefined, parent),
      ...this.linesBehind(step, step),
    ];
    const aside = (...roles: Step['role'][]): string[] =>
      steps
        .filter(({ role }) => roles.includes(role))
        .flatMap((step) =>
          block(step).map((line, at) => (at > 0 && step.steps.length > 0 ? `    ${line}` : `  ${line}`)),
        );
    const before = parent ? aside('condition', 'note') : [];
    const blocks = sources.map(block).filter((lines) => lines.length > 0);
    const main = blocks.flatMap((lines) =>
      blocks.length > 1 ? lines.map((line, at) => (at === 0 ? `- ${line.trimStart()}` : `  ${line}`)) : lines,
    );
    const after = parent ? aside('lost') : aside('lost', 'condition', 'note');
    const isOnTheWay = (parent?.role ?? 'source') === 'source';
    return [
      ...before,
      ...main,
      ...after,
      ...(omitted > 0 && isOnTheWay ? [this.style.dim(`  and ${omitted} more`)] : []),
    ];
  }

  /** A step that only passes the value on is just its line of source. */
  private ownLines(step: Step, valueAbove: string | undefined, parent: Step | undefined): string[] {
    const { kind, role, subject, remark, value, text } = step;
    const { style } = this;
    const place = placeOf(step, style);
    const identity = [role, subject, place, step.isOrigin && value].join();
    if (this.printed.has(identity)) return [];
    this.printed.add(identity);
    if (kind === 'condition') {
      const outcome = `${role === 'source' ? 'since' : 'when'} ${subject}${value === undefined ? '' : ` is ${value}`}`;
      return [`${printable(outcome)}  ${style.dim(printable(place ?? ''))}`];
    }
    const isNews = value !== undefined && (value !== valueAbove || !place);
    const isNameless = subject === NAMELESS;
    const isPassing = parent && role === 'source' && !remark && !step.isInferred && (!isNews || kind === 'template');
    const isRepeat = place === undefined || (parent !== undefined && place === placeOf(parent, style));
    return [
      ...(isPassing || (isNameless && role === 'source' && !isRepeat) ? [] : [printable(headOf(step, isNews))]),
      ...(isRepeat ? [] : [`    ${style.dim(printable(`${place}:`))} ${printable(text ?? '')}`.trimEnd()]),
    ];
  }
}

function headOf({ role, subject, remark, value, isInferred }: Step, withValue: boolean): string {
  const isVerbal = remark !== undefined && /^(is|was|comes|asks) /.test(remark);
  const said = [PREFIXES[role] + subject, withValue && !isVerbal && `= ${value}`, remark].filter(Boolean).join(' ');
  return `${said}${withValue && isVerbal ? `: ${value}` : ''}${isInferred ? ' (matched by value)' : ''}`;
}

export function jsonReport(
  { isPresent, steps, origins, ...answer }: Answer,
  showPath: (path: string) => string,
): string {
  const asJson = ({ isOrigin, isInferred, steps: inner, omitted, ...step }: Step): object => ({
    ...step,
    file: step.file && showPath(step.file),
    origin: isOrigin,
    inferred: isInferred,
    omitted,
    steps: inner.map(asJson),
  });
  const report = { version: 1, ...answer, present: isPresent, origins: origins.map(asJson), steps: steps.map(asJson) };
  return `${JSON.stringify(report, undefined, 2)}\n`;
}

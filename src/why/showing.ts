// How a lead is put into words. All that an answer holds passes through here, so that secrets stay hidden.
import { REDACTED, Redactor } from '../text/secrets.js';
import { interpolate } from '../values/printing.js';
import { Sensitive } from '../values/rich.js';
import { isText } from '../values/strings.js';
import { Hash, type Value } from '../values/value.js';
import { entriesOf, type Lead, NAMELESS, opened, partOf, type Range, WHOLE, wantedOf } from './lead.js';
import type { Step } from './steps.js';
import { linesAround, offsetsOf } from './text-places.js';

const WIDEST_VALUE = 100;
const WIDEST_LINE = 160;
const COMPARES = /[=!][=~]|\bin\b/;
const QUOTED = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"/g;

type Description = Pick<Step, 'subject' | 'remark' | 'value' | 'file' | 'line' | 'text'>;

export function shortened(text: string, widest: number): string {
  return text.length > widest ? `${text.slice(0, widest - 3).toWellFormed()}...` : text;
}

export class Showing {
  private readonly redactor: Redactor;

  /** Without `secrets`, everything is shown. The set may grow, as when a level that lost is decrypted. */
  constructor(private readonly secrets: ReadonlySet<string> | undefined) {
    this.redactor = new Redactor(secrets ?? []);
  }

  hide(text: string): string {
    return this.secrets?.has(text) && text !== '' ? REDACTED : this.redactor.hide(text);
  }

  /** True where none of the value may be shown, nor any of what it was made from. */
  isSecret({ value, focus = WHOLE, isPrivate }: Pick<Lead, 'value' | 'focus' | 'isPrivate'>): boolean {
    const { secrets } = this;
    if (!secrets || isPrivate) return !!secrets;
    const part = partOf(value, focus.path);
    if (typeof part === 'string' && part !== '' && secrets.has(part)) return true;
    let isWrapped = value instanceof Sensitive;
    for (let at = 0; at < focus.path.length; at++) {
      const entry = entriesOf(partOf(value, focus.path.slice(0, at))).find(([key]) => key === focus.path[at]);
      isWrapped ||= entry?.[1] instanceof Sensitive;
    }
    return isWrapped && !(typeof part === 'string' && this.redactor.isPartlySecret(part));
  }

  holdsSecret(lead: Lead): boolean {
    const isIn = (value: Value | undefined): boolean =>
      value instanceof Sensitive ||
      (isText(value) ? this.hide(String(value)) !== String(value) : entriesOf(value).some(([, entry]) => isIn(entry)));
    return this.isSecret(lead) || (!!this.secrets && isIn(partOf(lead.value, lead.focus?.path ?? [])));
  }

  /** `holdsValue` says that the value is written on the lead's line. */
  describe(lead: Lead, isSecret: boolean, holdsValue: boolean): Description {
    const { label, remark, span, focus = WHOLE } = lead;
    const line = span?.source.lineAt(span.start);
    const keys = label === NAMELESS ? [] : focus.path.map((key) => `[${this.written(key)}]`);
    const isTest = lead.kind === 'condition';
    const subject = isSecret && isTest && COMPARES.test(label) ? label.replace(QUOTED, REDACTED) : label;
    return {
      subject: shortened(this.hide(subject).replace(/\s*\n\s*/g, ' ') + keys.join(''), WIDEST_LINE),
      remark: remark && this.hide(remark),
      value:
        isSecret && lead.value !== undefined && !(isTest && typeof lead.value === 'boolean')
          ? REDACTED
          : this.excerptOf(lead),
      file: span?.source.path || undefined,
      line,
      text:
        span && line
          ? this.lineOf(lead, span.source.text, span.source.lineSpan(line), isSecret && holdsValue)
          : undefined,
    };
  }

  excerptOf({ value, focus = WHOLE }: Pick<Lead, 'value' | 'focus'>): string | undefined {
    if (value === undefined || focus.isKey) return undefined;
    const part = wantedOf(value, focus) ?? null;
    const shown =
      typeof part === 'string' && focus.range ? quoted(this.linesOf(part, focus.range)) : this.written(part);
    return shortened(shown, WIDEST_VALUE);
  }

  /** A secret may run over several lines, so the whole text is searched before lines are taken from it. */
  linesOf(text: string, range: Range): string {
    const [from, to] = linesAround(text, range);
    const hidden = this.hide(text);
    if (hidden === text) return text.slice(from, to);
    const [first, last] = [from, to].map((offset) => offsetsOf(text, '\n', 0, offset).length);
    return hidden === REDACTED
      ? hidden
      : hidden
          .split('\n')
          .slice(first, last + 1)
          .join('\n');
  }

  private lineOf(
    { kind }: Lead,
    text: string,
    { start, end }: { start: number; end: number },
    isSecret: boolean,
  ): string {
    const line = this.linesOf(text, [start, Math.max(end, start + 1)]).trim();
    // A line of data may hold more than the compile used, and so more than it knows to be secret.
    const holdsSecret = kind === 'data' && line.includes(REDACTED);
    if (!isSecret && !holdsSecret) return shortened(line, WIDEST_LINE);
    const name =
      kind === 'file' || kind === 'literal' || kind === 'template' ? undefined : /^[^'"]*?(?::\s|=>|=)\s*/.exec(line);
    return `${name?.[0] ?? ''}${REDACTED}`;
  }

  private written(given: Value, room = WIDEST_VALUE): string {
    if (given instanceof Sensitive && this.secrets) return REDACTED;
    const value = opened(given) ?? null;
    if (typeof value === 'string') return quoted(shortened(this.hide(value), WIDEST_VALUE));
    if (!(value instanceof Hash || Array.isArray(value)))
      return value === null ? 'undef' : this.hide(interpolate(value));
    let text = '';
    for (const [key, entry] of value.entries()) {
      if (text.length > room) break;
      text += `${text && ', '}${value instanceof Hash ? `${this.written(key)} => ` : ''}${this.written(entry, room - text.length)}`;
    }
    return value instanceof Hash ? `{${text}}` : `[${text}]`;
  }
}

function quoted(text: string): string {
  return /[\0-\x1f']/.test(text) ? JSON.stringify(text) : `'${text}'`;
}

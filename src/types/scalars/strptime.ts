// Reads a time by a format, as Ruby's Date._strptime does.
import { zoneOffset } from './time-zones.js';

export { zoneOffset };

type NumberField =
  | 'year'
  | 'century'
  | 'month'
  | 'day'
  | 'yearDay'
  | 'weekDay'
  | 'week'
  | 'weekYear'
  | 'hour'
  | 'minute'
  | 'second'
  | 'nanosecond'
  | 'epochSeconds'
  | 'offset';

export type ParsedTime = { [field in NumberField]?: number } & {
  zone?: string;
  /** The text that the format did not reach. */
  leftover?: string;
};

const SHORTHANDS: Readonly<Record<string, string>> = {
  c: '%a %b %e %H:%M:%S %Y',
  D: '%m/%d/%y',
  x: '%m/%d/%y',
  F: '%Y-%m-%d',
  T: '%H:%M:%S',
  X: '%H:%M:%S',
  R: '%H:%M',
  r: '%I:%M:%S %p',
  v: '%e-%b-%Y',
  '+': '%a %b %e %H:%M:%S %Z %Y',
  n: ' ',
  t: ' ',
};

const BOUNDED: Readonly<Record<string, readonly [field: NumberField, pattern: RegExp, least: number, most: number]>> = {
  d: ['day', /^(?: \d|\d\d?)/, 1, 31],
  e: ['day', /^(?: \d|\d\d?)/, 1, 31],
  H: ['hour', /^(?: \d|\d\d?)/, 0, 24],
  k: ['hour', /^(?: \d|\d\d?)/, 0, 24],
  I: ['hour', /^(?: \d|\d\d?)/, 1, 12],
  l: ['hour', /^(?: \d|\d\d?)/, 1, 12],
  j: ['yearDay', /^\d{1,3}/, 1, 366],
  M: ['minute', /^\d\d?/, 0, 59],
  m: ['month', /^\d\d?/, 1, 12],
  S: ['second', /^\d\d?/, 0, 60],
  U: ['week', /^(?: \d|\d\d?)/, 0, 53],
  W: ['week', /^(?: \d|\d\d?)/, 0, 53],
  V: ['week', /^\d\d?/, 1, 53],
  u: ['weekDay', /^\d/, 1, 7],
  w: ['weekDay', /^\d/, 0, 6],
  y: ['year', /^\d\d?/, 0, 99],
  g: ['weekYear', /^\d\d?/, 0, 99],
};

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const DAYS = 'sunday monday tuesday wednesday thursday friday saturday'.split(' ');
const ZONE =
  /^(?:(?:gmt|utc?)?[-+]\d+(?:[,.:]\d+(?::\d+)?)?|[a-z.\s]+(?:standard|daylight)\s+time\b|[a-z]+(?:\sdst)?\b)/i;
const STARTS_WITH_NUMBER = /^(?:\d|%[EO]?[CDdeFGgHIjkLlMmNQRrSsTUuVvWwXxYy])/;

export function strptime(text: string, format: string): ParsedTime | undefined {
  const reader = new TimeReader(text);
  return reader.read(format) ? reader.finish() : undefined;
}

class TimeReader {
  private readonly time: ParsedTime = {};
  private afternoon: boolean | undefined;

  constructor(private rest: string) {}

  read(format: string): boolean {
    for (const match of format.matchAll(/%[-0^#_]?:{0,3}[EO]?([A-Za-z+%])|./gs)) {
      const [whole, letter] = match;
      const crowded = STARTS_WITH_NUMBER.test(format.slice(match.index + whole.length));
      if (!(letter ? this.directive(letter, crowded) : this.literal(whole))) return false;
    }
    return true;
  }

  finish(): ParsedTime {
    const { time } = this;
    if (this.rest) time.leftover = this.rest;
    if (time.century !== undefined && time.year !== undefined) time.year += time.century * 100;
    if (this.afternoon !== undefined && time.hour !== undefined) {
      time.hour = (time.hour % 12) + (this.afternoon ? 12 : 0);
    }
    return time;
  }

  private literal(text: string): boolean {
    if (/\s/.test(text)) return this.take(/^\s*/) !== undefined;
    if (!this.rest.startsWith(text)) return false;
    this.rest = this.rest.slice(text.length);
    return true;
  }

  /** `crowded` says that a number follows, so that an open-ended field takes only its usual width. */
  private directive(letter: string, crowded: boolean): boolean {
    if (letter in SHORTHANDS) return this.read(SHORTHANDS[letter]);
    if (letter in BOUNDED) return this.bounded(letter);
    switch (letter) {
      case 'A':
      case 'a':
        return this.name('weekDay', DAYS, 0);
      case 'B':
      case 'b':
      case 'h':
        return this.name('month', MONTHS, 1);
      case 'C':
        return this.number('century', crowded ? /^[-+]?\d\d?/ : /^[-+]?\d+/);
      case 'G':
      case 'Y':
        this.time.century = undefined;
        return this.number(letter === 'Y' ? 'year' : 'weekYear', crowded ? /^[-+]?\d{1,4}/ : /^[-+]?\d+/);
      case 'L':
      case 'N': {
        const digits = this.take(crowded ? (letter === 'L' ? /^\d{1,3}/ : /^\d{1,9}/) : /^\d+/);
        if (digits) this.time.nanosecond = Number(digits.padEnd(9, '0').slice(0, 9));
        return digits !== undefined;
      }
      case 'P':
      case 'p': {
        const half = this.take(/^[ap](?:m|\.m\.)/i);
        this.afternoon = half?.[0].toLowerCase() === 'p';
        return half !== undefined;
      }
      case 's':
        return this.number('epochSeconds', /^-?\d+/);
      case 'Q':
        return this.number('epochSeconds', /^-?\d+/, 1000);
      case 'Z':
      case 'z':
        this.time.zone = this.take(ZONE);
        this.time.offset = zoneOffset(this.time.zone ?? '');
        return this.time.zone !== undefined;
      default:
        return this.literal(letter === '%' ? '%' : `%${letter}`);
    }
  }

  private bounded(letter: string): boolean {
    const [field, pattern, least, most] = BOUNDED[letter];
    const value = Number(this.take(pattern));
    this.time[field] = value;
    if (letter === 'y') this.time.century ??= value >= 69 ? 19 : 20;
    return value >= least && value <= most;
  }

  private name(field: NumberField, names: readonly string[], first: number): boolean {
    const lower = this.rest.toLowerCase();
    const index = names.findIndex((name) => lower.startsWith(name.slice(0, 3)));
    if (index < 0) return false;
    this.rest = this.rest.slice(lower.startsWith(names[index]) ? names[index].length : 3);
    this.time[field] = index + first;
    return true;
  }

  private number(field: NumberField, pattern: RegExp, divisor = 1): boolean {
    const digits = this.take(pattern);
    this.time[field] = Number(digits) / divisor;
    return digits !== undefined;
  }

  private take(pattern: RegExp): string | undefined {
    const found = pattern.exec(this.rest)?.[0];
    if (found) this.rest = this.rest.slice(found.length);
    return found;
  }
}

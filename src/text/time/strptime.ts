// Ruby's Date._strptime.
import { COMPOSITES } from '../strftime.js';
import { DAY_NAMES, MONTH_NAMES } from './calendar.js';
import { type TimeFields, widenYear, ZONE, zoneOffset } from './fields.js';

type NumberField = 'mon' | 'mday' | 'yday' | 'wday' | 'cweek' | 'cwday' | 'wnum0' | 'wnum1' | 'hour' | 'min' | 'sec';

const SHORTHANDS: Readonly<Record<string, string>> = {
  ...COMPOSITES,
  v: '%e-%b-%Y',
  '+': '%a %b %e %H:%M:%S %Z %Y',
  n: ' ',
  t: ' ',
};

const NUMBERS: Readonly<Record<string, readonly [NumberField, RegExp, lowest: number, highest: number]>> = {
  d: ['mday', / \d|\d\d?/y, 1, 31],
  e: ['mday', / \d|\d\d?/y, 1, 31],
  H: ['hour', / \d|\d\d?/y, 0, 24],
  k: ['hour', / \d|\d\d?/y, 0, 24],
  I: ['hour', / \d|\d\d?/y, 1, 12],
  l: ['hour', / \d|\d\d?/y, 1, 12],
  j: ['yday', /\d{1,3}/y, 1, 366],
  M: ['min', /\d\d?/y, 0, 59],
  m: ['mon', /\d\d?/y, 1, 12],
  S: ['sec', /\d\d?/y, 0, 60],
  U: ['wnum0', / \d|\d\d?/y, 0, 53],
  W: ['wnum1', / \d|\d\d?/y, 0, 53],
  u: ['cwday', /\d/y, 1, 7],
  V: ['cweek', /\d\d?/y, 1, 53],
  w: ['wday', /\d/y, 0, 6],
};

const DIRECTIVE = /%(?:E(?=[CyY])|O(?=[deHImMSuUVwWy])|:{1,3}(?=z))?(.)|./gs;
const STARTS_WITH_NUMBER = /^(?:\d|%[EO]?[CDdeFGgHIjkLlMmNQRrSsTUuVvWwXxYy])/;

/** Undefined where the text does not fit the format. Text after the format's end is `leftover`. */
export function strptime(text: string, format: string): TimeFields | undefined {
  return new FormatReader(text).read(
    format.replace(/%(?:E(?=[cxX]))?(.)/gs, (all, letter) => SHORTHANDS[letter] ?? all),
  );
}

class FormatReader {
  private readonly fields: TimeFields = {};
  private at = 0;
  private century: number | undefined;
  private isShortYear = false;
  private meridian: number | undefined;

  constructor(private readonly text: string) {}

  read(format: string): TimeFields | undefined {
    for (const { 0: piece, 1: letter, index } of format.matchAll(DIRECTIVE)) {
      if (/\s/.test(piece)) this.take(/\s*/y);
      else if (letter === undefined || letter === '%') {
        if (this.text[this.at++] !== piece[0]) return undefined;
      } else if (!this.readDirective(letter, STARTS_WITH_NUMBER.test(format.slice(index + piece.length)))) {
        return undefined;
      }
    }
    const { fields, century, meridian } = this;
    for (const key of ['year', 'cwyear'] as const) {
      const year = fields[key];
      if (year !== undefined && century !== undefined) fields[key] = year + century * 100;
      else if (year !== undefined && this.isShortYear) fields[key] = widenYear(year);
    }
    if (meridian !== undefined && fields.hour !== undefined) fields.hour = (fields.hour % 12) + meridian;
    if (this.at < this.text.length) fields.leftover = this.text.slice(this.at);
    return fields;
  }

  private take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text)?.[0];
    this.at += found?.length ?? 0;
    return found;
  }

  private takeName(names: readonly string[]): number {
    const found = this.take(new RegExp([...names, ...names.map((name) => name.slice(0, 3))].join('|'), 'iy'));
    return found ? names.findIndex((name) => name.toLowerCase().startsWith(found.toLowerCase())) : -1;
  }

  /** A number that another follows directly takes only its usual count of digits. */
  private readDirective(letter: string, isCrowded: boolean): boolean {
    const { fields } = this;
    const signed = (digits: number): number =>
      Number(this.take(new RegExp(`[-+]?\\d{1,${isCrowded ? digits : ''}}`, 'y')));
    if (Object.hasOwn(NUMBERS, letter)) {
      const [key, pattern, lowest, highest] = NUMBERS[letter];
      const value = Number(this.take(pattern));
      fields[key] = value;
      return value >= lowest && value <= highest;
    }
    switch (letter) {
      case 'A':
      case 'a':
        fields.wday = this.takeName(DAY_NAMES);
        return fields.wday >= 0;
      case 'B':
      case 'b':
      case 'h':
        fields.mon = this.takeName(MONTH_NAMES) + 1;
        return fields.mon > 0;
      case 'C':
        this.century = signed(2);
        return !Number.isNaN(this.century);
      case 'Y':
      case 'G':
      case 'y':
      case 'g': {
        this.isShortYear = letter === 'y' || letter === 'g';
        if (!this.isShortYear) this.century = undefined;
        const year = this.isShortYear ? Number(this.take(/\d\d?/y)) : signed(4);
        fields[letter === 'Y' || letter === 'y' ? 'year' : 'cwyear'] = year;
        return !Number.isNaN(year);
      }
      case 'L':
      case 'N':
        fields.fraction = this.take(isCrowded ? (letter === 'L' ? /\d{1,3}/y : /\d{1,9}/y) : /\d+/y);
        return fields.fraction !== undefined;
      case 'P':
      case 'p': {
        const mark = this.take(/[ap](?:m|\.m\.)/iy);
        this.meridian = /^p/i.test(mark ?? '') ? 12 : 0;
        return mark !== undefined;
      }
      case 'Q':
      case 's': {
        const digits = this.take(/-?\d+/y);
        if (digits) fields.epochMilliseconds = BigInt(digits) * (letter === 's' ? 1000n : 1n);
        return digits !== undefined;
      }
      case 'Z':
      case 'z':
        fields.zone = this.take(new RegExp(ZONE, 'iy'));
        if (fields.zone !== undefined) fields.offset = zoneOffset(fields.zone);
        return fields.zone !== undefined;
      default:
        this.at += 2;
        return this.text.startsWith(`%${letter}`, this.at - 2);
    }
  }
}

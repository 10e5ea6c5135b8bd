import { PupcError } from '../base/errors.js';

export interface ZonedTime {
  /** Whole seconds since the epoch. */
  readonly seconds: number;
  readonly nanoseconds: number;
  /** Seconds east of UTC. */
  readonly offset: number;
  /** What `%Z` gives. */
  readonly zone: string;
}

const DAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');
const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const COMPOSITES: Readonly<Record<string, string>> = {
  c: '%a %b %e %H:%M:%S %Y',
  D: '%m/%d/%y',
  x: '%m/%d/%y',
  F: '%Y-%m-%d',
  T: '%H:%M:%S',
  X: '%H:%M:%S',
  R: '%H:%M',
  r: '%I:%M:%S %p',
  v: '%e-%^b-%Y',
};
const DAY = 86_400;
// The calendar repeats after 400 years, which brings any year into the range of Date.
const CYCLE = 146_097 * DAY;
const WIDEST_FIELD = 1 << 20;

interface Calendar {
  readonly time: ZonedTime;
  readonly date: Date;
  readonly year: number;
}

/** Ruby's `Time#strftime`. */
export function strftime(format: string, time: ZonedTime): string {
  const local = time.seconds + time.offset;
  const cycles = Math.floor(local / CYCLE);
  const date = new Date((local - cycles * CYCLE) * 1000);
  return expand(format, { time, date, year: date.getUTCFullYear() + cycles * 400 });
}

function expand(format: string, calendar: Calendar): string {
  const directives = /%([-0^#_]*)(\d*)(:{1,3}(?=z)|E(?=[cCxXyY])|O(?=[deHkIlmMSuUVwWy])|)([A-Za-z%])/g;
  return format.replace(directives, (written, flags: string, digits: string, modifier: string, letter: string) => {
    const width = Number(digits);
    if (width > WIDEST_FIELD)
      throw new PupcError(`Numerical result out of range - ${format}`, { rubyClass: 'Errno::ERANGE' });
    const padding = /([0_])[^0_]*$/.exec(flags)?.[1].replace('_', ' ');
    const unpadded = flags.includes('-');
    if (letter === 'z') return zoneOffset(calendar.time, modifier.length, width, padding, unpadded);
    if (letter === 'L' || letter === 'N') {
      const count = width || (letter === 'L' ? 3 : 9);
      return String(calendar.time.nanoseconds).padStart(9, '0').padEnd(count, '0').slice(0, count);
    }
    const number = numberFor(letter, calendar);
    if (number) return padNumber(number[0], unpadded ? 0 : width || number[1], padding ?? number[2] ?? '0');
    const composite = COMPOSITES[letter];
    let text = composite ? expand(composite, calendar) : nameFor(letter, calendar);
    if (text === undefined) return written;
    if (flags.includes('#') && 'pZ'.includes(letter)) text = text.toLowerCase();
    else if (flags.includes('^') || (flags.includes('#') && !composite)) text = text.toUpperCase();
    return (unpadded && !composite) || text === '' ? text : text.padStart(width, padding ?? ' ');
  });
}

function padNumber(value: number, width: number, padding: string): string {
  return value < 0 && padding === '0'
    ? `-${String(-value).padStart(width - 1, '0')}`
    : String(value).padStart(width, padding);
}

function nameFor(letter: string, { date, time }: Calendar): string | undefined {
  switch (letter) {
    case 'A':
      return DAYS[date.getUTCDay()];
    case 'a':
      return DAYS[date.getUTCDay()].slice(0, 3);
    case 'B':
      return MONTHS[date.getUTCMonth()];
    case 'b':
    case 'h':
      return MONTHS[date.getUTCMonth()].slice(0, 3);
    case 'p':
      return date.getUTCHours() < 12 ? 'AM' : 'PM';
    case 'P':
      return date.getUTCHours() < 12 ? 'am' : 'pm';
    case 'Z':
      return time.zone;
    default:
      return { n: '\n', t: '\t', '%': '%' }[letter];
  }
}

function numberFor(letter: string, calendar: Calendar): [value: number, width: number, padding?: string] | undefined {
  const { date, year, time } = calendar;
  const weekday = date.getUTCDay();
  switch (letter) {
    case 'Y':
      return [year, year < 0 ? 5 : 4];
    case 'C':
      return [Math.floor(year / 100), 2];
    case 'y':
      return [date.getUTCFullYear() % 100, 2];
    case 'm':
      return [date.getUTCMonth() + 1, 2];
    case 'd':
    case 'e':
      return [date.getUTCDate(), 2, letter === 'e' ? ' ' : '0'];
    case 'j':
      return [daysIntoYear(date) + 1, 3];
    case 'H':
    case 'k':
      return [date.getUTCHours(), 2, letter === 'k' ? ' ' : '0'];
    case 'I':
    case 'l':
      return [date.getUTCHours() % 12 || 12, 2, letter === 'l' ? ' ' : '0'];
    case 'M':
      return [date.getUTCMinutes(), 2];
    case 'S':
      return [date.getUTCSeconds(), 2];
    case 's':
      return [time.seconds, 1];
    case 'u':
      return [weekday || 7, 1];
    case 'w':
      return [weekday, 1];
    case 'U':
    case 'W':
      return [Math.floor((daysIntoYear(date) + 7 - (letter === 'U' ? weekday : (weekday + 6) % 7)) / 7), 2];
    case 'G':
    case 'g':
    case 'V':
      return isoWeekNumber(letter, calendar);
    default:
      return undefined;
  }
}

/** An ISO week belongs to the year of its Thursday. */
function isoWeekNumber(letter: string, { date, year }: Calendar): [value: number, width: number] {
  const thursday = new Date(date.getTime() + (4 - (date.getUTCDay() || 7)) * DAY * 1000);
  if (letter === 'V') return [Math.floor(daysIntoYear(thursday) / 7) + 1, 2];
  if (letter === 'g') return [thursday.getUTCFullYear() % 100, 2];
  const weekYear = year + thursday.getUTCFullYear() - date.getUTCFullYear();
  return [weekYear, weekYear < 0 ? 5 : 4];
}

function daysIntoYear(date: Date): number {
  return Math.floor((date.getTime() - Date.UTC(date.getUTCFullYear(), 0, 1)) / (DAY * 1000));
}

function zoneOffset(
  time: ZonedTime,
  colons: number,
  width: number,
  padding: string | undefined,
  unpadded: boolean,
): string {
  const size = Math.abs(time.offset);
  const hours = String(Math.floor(size / 3600));
  const [minutes, seconds] = [Math.floor(size / 60) % 60, size % 60].map((part) => String(part).padStart(2, '0'));
  const shortest = `:${minutes}:${seconds}`.replace(/(:00)+$/, '');
  const tail = [minutes, `:${minutes}`, `:${minutes}:${seconds}`, shortest][colons];
  // With `-`, Ruby writes UTC as RFC 3339's "-00:00".
  const sign = time.offset < 0 || (unpadded && time.zone === 'UTC') ? '-' : '+';
  const room = Math.max(width - tail.length, 3);
  return (padding === ' ' ? (sign + hours).padStart(room) : sign + hours.padStart(room - 1, '0')) + tail;
}

import { PupcError } from '../base/errors.js';
import { clockAt, DAY_NAMES, dayOfYear, isoWeekOf, MONTH_NAMES, type WallClock, weekdayOf } from './time/calendar.js';

export interface ZonedTime {
  /** Whole seconds since the epoch. */
  readonly seconds: number;
  readonly nanoseconds: number;
  /** Seconds east of UTC. */
  readonly offset: number;
  /** What `%Z` gives. */
  readonly zone: string;
}

/** The directives that stand for several others. */
export const COMPOSITES: Readonly<Record<string, string>> = {
  c: '%a %b %e %H:%M:%S %Y',
  D: '%m/%d/%y',
  x: '%m/%d/%y',
  F: '%Y-%m-%d',
  T: '%H:%M:%S',
  X: '%H:%M:%S',
  R: '%H:%M',
  r: '%I:%M:%S %p',
  v: '%e-%^b-%4Y',
};
const WIDEST_FIELD = 1 << 20;

/** Ruby's `Time#strftime`. */
export function strftime(format: string, time: ZonedTime): string {
  return expand(format, time, clockAt(time.seconds + time.offset));
}

function expand(format: string, time: ZonedTime, clock: WallClock): string {
  const directives = /%([-0^#_]*)(\d*)(:{1,3}(?=z)|E(?=[cCxXyY])|O(?=[deHkIlmMSuUVwWy])|)([A-Za-z%])/g;
  return format.replace(directives, (written, flags: string, digits: string, modifier: string, letter: string) => {
    const width = Number(digits);
    if (width > WIDEST_FIELD)
      throw new PupcError(`Numerical result out of range - ${format}`, { rubyClass: 'Errno::ERANGE' });
    const padding = /([0_])[^0_]*$/.exec(flags)?.[1].replace('_', ' ');
    const unpadded = flags.includes('-');
    if (letter === 'z') return zoneOffset(time, modifier.length, width, padding, unpadded);
    if (letter === 'L' || letter === 'N') {
      const count = width || (letter === 'L' ? 3 : 9);
      return String(time.nanoseconds).padStart(9, '0').padEnd(count, '0').slice(0, count);
    }
    const number = numberFor(letter, time, clock);
    if (number) return padNumber(number[0], unpadded ? 0 : width || number[1], padding ?? number[2] ?? '0');
    const composite = COMPOSITES[letter];
    let text = composite ? expand(composite, time, clock) : nameFor(letter, time, clock);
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

function nameFor(letter: string, time: ZonedTime, { days, month, hour }: WallClock): string | undefined {
  switch (letter) {
    case 'A':
      return DAY_NAMES[weekdayOf(days)];
    case 'a':
      return DAY_NAMES[weekdayOf(days)].slice(0, 3);
    case 'B':
      return MONTH_NAMES[month - 1];
    case 'b':
    case 'h':
      return MONTH_NAMES[month - 1].slice(0, 3);
    case 'p':
      return hour < 12 ? 'AM' : 'PM';
    case 'P':
      return hour < 12 ? 'am' : 'pm';
    case 'Z':
      return time.zone;
    default:
      return { n: '\n', t: '\t', '%': '%' }[letter];
  }
}

type NumberField = [value: number, width: number, padding?: string];

const fullYear = (year: number): NumberField => [year, year < 0 ? 5 : 4];
const shortYear = (year: number): NumberField => [year - Math.floor(year / 100) * 100, 2];

function numberFor(letter: string, time: ZonedTime, clock: WallClock): NumberField | undefined {
  const weekday = weekdayOf(clock.days);
  switch (letter) {
    case 'Y':
      return fullYear(clock.year);
    case 'C':
      return [Math.floor(clock.year / 100), 2];
    case 'y':
      return shortYear(clock.year);
    case 'm':
      return [clock.month, 2];
    case 'd':
    case 'e':
      return [clock.day, 2, letter === 'e' ? ' ' : '0'];
    case 'j':
      return [dayOfYear(clock.days), 3];
    case 'H':
    case 'k':
      return [clock.hour, 2, letter === 'k' ? ' ' : '0'];
    case 'I':
    case 'l':
      return [clock.hour % 12 || 12, 2, letter === 'l' ? ' ' : '0'];
    case 'M':
      return [clock.minute, 2];
    case 'S':
      return [clock.second, 2];
    case 's':
      return [time.seconds, 1];
    case 'u':
      return [weekday || 7, 1];
    case 'w':
      return [weekday, 1];
    case 'U':
    case 'W':
      return [Math.floor((dayOfYear(clock.days) + 6 - (letter === 'U' ? weekday : (weekday + 6) % 7)) / 7), 2];
    case 'G':
      return fullYear(isoWeekOf(clock.days).year);
    case 'g':
      return shortYear(isoWeekOf(clock.days).year);
    case 'V':
      return [isoWeekOf(clock.days).week, 2];
    default:
      return undefined;
  }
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

// The forms of date and time that Ruby's Date._parse knows and people write.
// Ruby also makes something of stray digits, by rules that are not followed here: those are refused.
import { unsupported } from '../../base/errors.js';
import { DAY_NAMES, MONTH_NAMES } from './calendar.js';
import { type TimeFields, widenYear, ZONE, zoneOffset } from './fields.js';

const WEEKDAY = /\b(sun|mon|tue|wed|thu|fri|sat)[^-/\d\s]*/i;
const MERIDIAN = '\\s*([ap])(?:m\\b|\\.m\\.)';
const CLOCK = `(\\d+)(?::(\\d+)(?::(\\d+)(?:[.,](\\d+))?)?|(?=\\s*[ap]\\.?m\\b))(?:${MERIDIAN})?(?:\\s*(${ZONE}))?`;
const MONTH = '(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)';
const ORDINAL = '(?:st|nd|rd|th)?';

type Groups = readonly (string | undefined)[];
/** A short year is one of two digits or fewer, as it was written. */
type DateFields = TimeFields & { hasShortYear?: boolean };
type DateForm = readonly [pattern: string, read: (groups: Groups) => DateFields];

const DATE_FORMS: readonly DateForm[] = [
  [
    `(\\d+)${ORDINAL}\\s*${MONTH}[^-\\d\\s']*(?:\\s*(\\d+)${ORDINAL})?`,
    ([day, month, year]) => named(year, month, day),
  ],
  [`\\b${MONTH}[^-\\d\\s']*\\s*(\\d+)${ORDINAL}(?:\\s*,?\\s*(\\d+))?`, ([month, day, year]) => named(year, month, day)],
  ['(-?\\d+)-(\\d+)-(\\d+)', numbered],
  [`(\\d+)-${MONTH}[^-.]*-(\\d+)`, ([day, month, year]) => named(year, month, day)],
  ['(\\d+)/\\s*(\\d+)(?:\\D\\s*(\\d+))?', numbered],
  ['(\\d+)\\.\\s*(\\d+)\\.\\s*(\\d+)', numbered],
  ['\\b(\\d{4})-?w(\\d\\d)(?:-?(\\d))?\\b', (groups) => numbers(['cwyear', 'cweek', 'cwday'], groups)],
  ['\\b(\\d{4})-?(\\d{3})\\b', (groups) => numbers(['year', 'yday'], groups)],
  ['\\b(\\d{4}|\\d\\d)(\\d\\d)(\\d\\d)(?:t?(\\d\\d)(\\d\\d)(\\d\\d)(?:[.,](\\d+))?(?:\\s*(z|[-+]\\d+))?)?\\b', compact],
  [`\\b${MONTH}\\S*`, ([month]) => named(undefined, month, undefined)],
];

/** Empty where the text says nothing of a time. `widen` gives a short year its century. */
export function parseFreeForm(text: string, widen = widenYear): TimeFields {
  const fields: TimeFields = {};
  let rest = text.replace(/[^-+',./:@\p{L}\d[\]]+/gu, ' ');
  const extract = (pattern: RegExp): Groups | undefined => {
    const found = pattern.exec(rest);
    if (found) rest = rest.replace(pattern, ' ');
    return found?.slice(1);
  };
  const weekday = extract(WEEKDAY);
  if (weekday) fields.wday = indexByPrefix(DAY_NAMES, weekday[0]);
  const clock = extract(new RegExp(CLOCK, 'i'));
  if (clock) Object.assign(fields, readClock(clock));
  for (const [pattern, read] of DATE_FORMS) {
    const groups = extract(new RegExp(pattern, 'i'));
    if (!groups) continue;
    const { hasShortYear, ...date } = read(groups);
    Object.assign(fields, date);
    if (hasShortYear) fields.year = widen(date.year as number);
    break;
  }
  if (/\d\d|\bb\.?c/i.test(rest) || (/\d/.test(rest) && Object.keys(fields).length > 0)) {
    throw unsupported(`The date '${text}' is in a form that is not supported`, { hint: 'Write it as YYYY-MM-DD.' });
  }
  if (fields.zone !== undefined) fields.offset = zoneOffset(fields.zone);
  return fields;
}

function indexByPrefix(names: readonly string[], prefix = ''): number {
  return names.findIndex((name) => name.toLowerCase().startsWith(prefix.toLowerCase()));
}

function numbers(keys: readonly (keyof TimeFields)[], groups: Groups): TimeFields {
  return Object.fromEntries(keys.flatMap((key, at) => (groups[at] === undefined ? [] : [[key, Number(groups[at])]])));
}

function readClock(groups: Groups): TimeFields {
  const [hour, , , fraction, meridian, zone] = groups;
  const fields = numbers(['hour', 'min', 'sec'], groups);
  if (meridian) fields.hour = (Number(hour) % 12) + (meridian.toLowerCase() === 'p' ? 12 : 0);
  if (fraction) fields.fraction = fraction;
  if (zone) fields.zone = zone;
  return fields;
}

function isLong(digits: string | undefined): boolean {
  return digits !== undefined && digits.length > 2;
}

function civil(year: string | undefined, month: string | undefined, day: string | undefined): DateFields {
  const fields = numbers(['year', 'mon', 'mday'], [year, month, day]);
  return { ...fields, hasShortYear: fields.year !== undefined && !isLong(year) && fields.year >= 0 };
}

/** A number of three digits or more is the year, wherever it stands. */
function named(year: string | undefined, monthName: string | undefined, day: string | undefined): DateFields {
  const month = String(indexByPrefix(MONTH_NAMES, monthName) + 1);
  return isLong(day) ? civil(day, month, year) : civil(year, month, day);
}

function numbered([first, second, third]: Groups): DateFields {
  if (third !== undefined) return isLong(third) ? civil(third, second, first) : civil(first, second, third);
  if (isLong(second)) return civil(second, first, undefined);
  return isLong(first) ? civil(first, second, undefined) : civil(undefined, first, second);
}

function compact([year, month, day, hour, minute, second, fraction, zone]: Groups): DateFields {
  return { ...civil(year, month, day), ...readClock([hour, minute, second, fraction, undefined, zone]) };
}

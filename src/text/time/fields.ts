import { unsupported } from '../../base/errors.js';

/** What a text says of a time. The names are the keys of Ruby's `Date._parse`. */
export interface TimeFields {
  year?: number;
  mon?: number;
  mday?: number;
  yday?: number;
  wday?: number;
  cwyear?: number;
  cweek?: number;
  cwday?: number;
  /** The week of the year, counted from the first Sunday (0) or Monday (1). */
  wnum0?: number;
  wnum1?: number;
  hour?: number;
  min?: number;
  sec?: number;
  /** The digits after the seconds' decimal point. */
  fraction?: string;
  epochMilliseconds?: bigint;
  zone?: string;
  /** Seconds east of UTC. */
  offset?: number;
  leftover?: string;
}

const HOURS_EAST: readonly (readonly [string, number])[] = [
  ['z ut utc gmt wet', 0],
  ['cet met mez bst west wat', 1],
  ['cest mest mesz eet sast cat', 2],
  ['eest msk eat', 3],
  ['ist', 5.5],
  ['sgt hkt awst', 8],
  ['jst kst', 9],
  ['acst', 9.5],
  ['aest', 10],
  ['aedt', 11],
  ['nzst', 12],
  ['nzdt', 13],
  ['adt brt', -3],
  ['edt ast', -4],
  ['est cdt', -5],
  ['cst mdt', -6],
  ['mst pdt', -7],
  ['pst akdt', -8],
  ['akst', -9],
  ['hst', -10],
];

/** The offset of a military letter: A to M go east, leaving out J, and N to Y go west. */
export function militaryOffset(letter: string): number | undefined {
  const east = 'ZABCDEFGHIKLM'.indexOf(letter);
  const west = 'ZNOPQRSTUVWXY'.indexOf(letter);
  if (letter.length !== 1 || (east < 0 && west < 0)) return undefined;
  return (east >= 0 ? east : -west) * 3600;
}

export function zoneOffset(zone: string): number | undefined {
  const numeric = /^(?:gmt|utc?)?([-+])(?:(\d+):(\d+)(?::(\d+))?|(\d\d?)(\d\d)?(\d\d)?)$/i.exec(zone);
  if (numeric) {
    const [hours, minutes = 0, seconds = 0] = numeric.slice(2).filter(Boolean).map(Number);
    const isOdd = /^\D*(\d{3}|\d{5})$/.test(zone);
    if (isOdd) return zoneOffset(zone.replace(/[-+]/, '$&0'));
    return (numeric[1] === '-' ? -1 : 1) * (hours * 3600 + minutes * 60 + seconds) + 0;
  }
  const named = HOURS_EAST.find(([names]) => names.split(' ').includes(zone.toLowerCase()));
  if (named) return named[1] * 3600;
  if (zone.length === 1) return militaryOffset(zone.toUpperCase());
  throw unsupported(`The time zone '${zone}' is not supported`, { hint: 'Write it as an offset, such as +02:00.' });
}

/** Ruby reads 69 to 99 as years of the 20th century. */
export function widenYear(year: number): number {
  return year + (year >= 69 ? 1900 : 2000);
}

// The proleptic Gregorian calendar, with days counted from 1970-01-01.

export const MONTH_NAMES =
  'January February March April May June July August September October November December'.split(' ');
export const DAY_NAMES = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');
export const SECONDS_PER_DAY = 86_400;

const DAYS_PER_ERA = 146_097;
const MILLISECONDS_PER_DAY = 86_400_000;

export interface CivilDate {
  readonly year: number;
  readonly month: number;
  readonly day: number;
}

export interface WallClock extends CivilDate {
  /** Since the epoch. */
  readonly days: number;
  readonly hour: number;
  readonly minute: number;
  readonly second: number;
}

/** A month or day beyond its range runs on into the next. */
export function daysFromCivil(year: number, month: number, day: number): number {
  // The calendar repeats every 400 years, which brings any year into the range of JavaScript's Date.
  const eras = Math.floor((year - 2000) / 400);
  return Date.UTC(year - eras * 400, month - 1, 1) / MILLISECONDS_PER_DAY + day - 1 + eras * DAYS_PER_ERA;
}

export function civilFromDays(days: number): CivilDate {
  const eras = Math.floor(days / DAYS_PER_ERA);
  const date = new Date((days - eras * DAYS_PER_ERA) * MILLISECONDS_PER_DAY);
  return { year: date.getUTCFullYear() + eras * 400, month: date.getUTCMonth() + 1, day: date.getUTCDate() };
}

/** What a clock shows at a count of seconds since the epoch, in its own zone. */
export function clockAt(seconds: number): WallClock {
  const days = Math.floor(seconds / SECONDS_PER_DAY);
  const rest = seconds - days * SECONDS_PER_DAY;
  const [hour, minute] = [Math.floor(rest / 3600), Math.floor(rest / 60) % 60];
  return { ...civilFromDays(days), days, hour, minute, second: rest % 60 };
}

export function daysInMonth(year: number, month: number): number {
  return daysFromCivil(year, month + 1, 1) - daysFromCivil(year, month, 1);
}

/** Sunday is 0. */
export function weekdayOf(days: number): number {
  return (((days + 4) % 7) + 7) % 7;
}

export function dayOfYear(days: number): number {
  return days - daysFromCivil(civilFromDays(days).year, 1, 0);
}

/** The ISO 8601 week, which belongs to the year of its Thursday. Monday is day 1. */
export function isoWeekOf(days: number): { year: number; week: number; day: number } {
  const day = weekdayOf(days) || 7;
  const thursday = days - day + 4;
  return { year: civilFromDays(thursday).year, week: Math.ceil(dayOfYear(thursday) / 7), day };
}

export function daysFromIsoWeek(year: number, week: number, day: number): number {
  const fourth = daysFromCivil(year, 1, 4);
  return fourth - (weekdayOf(fourth) || 7) + (week - 1) * 7 + day;
}

/** Week 1 starts on the year's first `firstWeekday`, as for strftime's %U (0) and %W (1). */
export function daysFromWeek(year: number, week: number, weekday: number, firstWeekday: number): number {
  const newYear = daysFromCivil(year, 1, 1);
  const weekOne = newYear + ((firstWeekday - weekdayOf(newYear) + 7) % 7);
  return weekOne + (week - 1) * 7 + ((weekday - firstWeekday + 7) % 7);
}

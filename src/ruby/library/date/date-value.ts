import { strftime } from '../../../text/strftime.js';
import { type RClass, RObject, type RString, str, type VM } from '../../api.js';
import { type Moment, NANOSECONDS, wholeSeconds, zonedTime } from '../../core/time/time-value.js';

export const DAY = 86_400n * NANOSECONDS;
/** The Julian day number of 1970-01-01. */
export const EPOCH_DAY = 2_440_588;
/** The Julian day number of 1582-10-15, before which Ruby's dates are in the Julian calendar. */
export const REFORM_DAY = 2_299_161;

/** A Date or a DateTime. */
export class RDate extends RObject implements Moment {
  constructor(
    klass: RClass,
    readonly nanoseconds: bigint,
    readonly offset = 0,
  ) {
    super(klass);
    if (wholeSeconds(this) / 86_400 < REFORM_DAY - EPOCH_DAY) throw klass.vm.unsupported('dates before October 1582');
  }
}

export function invalidDate(vm: VM): RObject {
  return vm.error('Date::Error', 'invalid date');
}

/** A date's `strftime` has two directives more than a time's, and names its zone by the offset. */
export function formatDate(date: RDate, format: string): RString {
  const extras = new Map([
    ['%+', '%a %b %e %T %Z %Y'],
    ['%Q', String(date.nanoseconds / 1_000_000n)],
  ]);
  const plain = format.replace(/%./g, (directive) => extras.get(directive) ?? directive);
  return str(strftime(plain, zonedTime(date, strftime('%:z', zonedTime(date)))));
}

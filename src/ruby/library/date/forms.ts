// The standard forms of a date, each of which Ruby reads with a method of its own.
import { type TimeFields, widenYear } from '../../../text/time/fields.js';
import { parseFreeForm } from '../../../text/time/free-form.js';
import type { VM } from '../../api.js';

export interface DateForm {
  readonly usual: RegExp;
  /** What else Ruby may accept, and pupc does not read. */
  readonly rare?: RegExp;
  readonly widen?: (year: number) => number;
}

export const widenAtFifty = (year: number): number => year + (year < 50 ? 2000 : 1900);

export const ISO_8601: DateForm = {
  usual:
    /^(?:-?\d+-\d\d-\d\d(?:T\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z|[-+]\d\d(?::?\d\d)?)?)?|\d{8}(?:T\d{6}(?:Z|[-+]\d+)?)?|\d{4}-?(?:W\d\d-?\d|\d{3}))$/i,
  rare: /^(?:\d{4,}-\d\d|-[-\dW]+|[-\d]*W[-\d]+|\d{2,}-\d{3}|\d{5,8}|\+[-\d]+)(?:T\d\d:?\d\d\S*)?$|^\d\d:\d\d/i,
};

export const XML_SCHEMA: DateForm = {
  usual: /^-?\d{4,}-\d\d-\d\d(?:T\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[-+]\d\d:\d\d)?)?$/i,
  rare: /^-?\d{4,}(?:-\d\d){0,2}(?:Z|[-+]\d\d:\d\d)?$|^--|^\d\d:\d\d/i,
};

export const RFC_3339: DateForm = { usual: /^-?\d{4}-\d\d-\d\d[T\s]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[-+]\d\d:\d\d)$/i };

export const RFC_2822: DateForm = {
  usual: /^(?:[a-z]{3}\s*,\s*)?\d\d?\s+[a-z]{3}\s+\d{2,}\s+\d\d:\d\d(?::\d\d)?\s+(?:[-+]\d{4}|[a-z]+)$/i,
  widen: widenAtFifty,
};

export const HTTP_DATE: DateForm = {
  usual: /^(?:[a-z]+, \d\d[ -][a-z]{3}[ -]\d+ [\d:]{8} GMT|[a-z]{3} [a-z]{3} [ \d]\d [\d:]{8} \d{4})$/i,
};

/** Undefined for text in another form. */
export function readForm(vm: VM, text: string, { usual, rare, widen = widenYear }: DateForm): TimeFields | undefined {
  if (usual.test(text.trim())) return parseFreeForm(text, widen);
  if (rare?.test(text.trim())) throw vm.unsupported(`reading of a date in the form of '${text}'`);
  return undefined;
}

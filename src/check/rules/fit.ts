// Whether a value can be of the type that is asked for, in Puppet's words.
import type { Example } from '../../analysis/index.js';
import { splitByType } from '../../analysis/inference/narrowing.js';
import { fitOf } from '../../analysis/inference/overlap.js';
import { casesOf, union, valueOfType } from '../../analysis/inference/values.js';
import { type Note, quietly } from '../../base/errors.js';
import { ANY, describeMismatch, describeTypeMismatch, generalize, UNDEF } from '../../types/index.js';
import type { Type } from '../../values/rich.js';
import type { Severity } from '../rule-list.js';

export interface Misfit {
  readonly message: string;
  readonly severity: Severity;
  readonly hint?: string;
  /** The type of the one value that does not fit, where others do. */
  readonly example?: Type;
  readonly notes: readonly Note[];
}

export interface Given {
  readonly type: Type;
  /** Only where the place is reached whatever values they are. */
  readonly examples?: readonly Example[];
  /** True where undef means that no value is given. */
  readonly mayBeUndef?: boolean;
}

/** A type as people would write it, with no values. */
export function shown(type: Type): string {
  const cases = casesOf(type).map((one) =>
    one.kind === 'Tuple'
      ? 'Array'
      : one.kind === 'Struct'
        ? 'Hash'
        : one.kind === 'Enum'
          ? 'String'
          : String(generalize(one)),
  );
  return [...new Set(cases)].join(' or ');
}

function describe(subject: string, expected: Type, actual: Type): string {
  const value = valueOfType(actual);
  const isPlain = casesOf(actual).length === 1;
  const text = quietly(() =>
    value !== undefined
      ? describeMismatch(subject, expected, value)
      : isPlain && describeTypeMismatch(subject, expected, actual),
  );
  // Puppet's wording lists each part that is not sure to fit, and only one of them cannot.
  return text && !text.includes('\n') && !text.endsWith('Any')
    ? text
    : value !== undefined && text
      ? text
      : `${subject} expects a value of type ${expected}, got ${shown(actual)}`;
}

/** For a message about Hiera's data, which may be secret. */
export function withoutValues(message: string): string {
  return message.replace(/, got ('|Enum\[).*/gs, ', got another String');
}

/** `subject` is as in `Class[A]: parameter 'b'`. */
export function misfitOf(
  subject: string,
  expected: Type,
  { type, examples = [], mayBeUndef }: Given,
): Misfit | undefined {
  if (expected === ANY || (type === ANY && examples.length === 0)) return undefined;
  const allowed = mayBeUndef ? union([expected, UNDEF]) : expected;
  const fit = fitOf(allowed, type);
  if (fit === 'never') return { message: describe(subject, expected, type), severity: 'error', notes: [] };
  if (fit === 'barely') {
    const message = describe(subject, expected, splitByType(type, UNDEF)[1]);
    return { message, severity: 'warning', hint: 'It fits only for as long as it is undef or empty.', notes: [] };
  }
  const wrong = examples.find((example) => fitOf(allowed, example.type) === 'never');
  return (
    wrong && {
      message: (wrong.isData ? withoutValues : String)(describe(subject, expected, wrong.type)),
      severity: 'warning',
      example: wrong.type,
      notes: [{ message: 'it can get this value', span: wrong.span }],
    }
  );
}

import { unsupported } from '../../base/errors.js';
import { addIntegers, toDouble } from '../../values/numbers.js';
import { Float, isInteger, isNumeric, type Numeric, type Value } from '../../values/value.js';
import type { Entity } from './entity.js';
import { queryError } from './errors.js';
import { extractableField } from './fields.js';
import { compareJson, jsonText } from './jsonb.js';

/** One key of a result's rows. */
export interface Output {
  readonly name: string;
  readonly aggregates: boolean;
  /** Of a group of rows; without grouping, of a single row. */
  read(rows: readonly unknown[]): Value | undefined;
}

const TIME_PARTS: Readonly<Record<string, readonly [from: number, to: number]>> = {
  YYYY: [0, 4],
  MM: [5, 7],
  DD: [8, 10],
  HH24: [11, 13],
  MI: [14, 16],
  SS: [17, 19],
  MS: [20, 23],
};

/** `call` is `["function", name, field, ...]`. */
export function functionOutput(entity: Entity, call: Value[]): Output {
  const name = String(call[1]);
  if (name === 'count' && call.length === 2) return { name, aggregates: true, read: (rows) => rows.length };
  if (!['count', 'sum', 'avg', 'min', 'max', 'to_string'].includes(name)) {
    throw queryError(
      call,
      `"${name}" is not a valid function`,
      'The functions are count, sum, avg, min, max and to_string.',
    );
  }
  if (call.length !== (name === 'to_string' ? 4 : 3)) {
    throw queryError(call, `wrong number of arguments (${call.length - 2}) provided for function ${name}`);
  }
  const { column, steps } = extractableField(entity, call[2], call);
  if (steps.length > 0)
    throw queryError(call, `PuppetDB takes no dotted field in ${name}()`, 'Select from fact_contents instead.');
  if (name === 'to_string') return { name, aggregates: false, read: ([row]) => formatted(column.read(row), call) };

  const numbers = (values: Value[]): Numeric[] =>
    values.map((value) => {
      if (isNumeric(value)) return value;
      throw queryError(call, `invalid input syntax for type numeric: ${jsonText(value)}`);
    });
  const aggregate = (values: Value[]): Value | undefined => {
    if (name === 'count') return values.length;
    if (values.length === 0) return undefined;
    if (name === 'sum') return sum(numbers(values));
    if (name === 'avg') return new Float(toDouble(sum(numbers(values))) / values.length);
    const sign = name === 'min' ? 1 : -1;
    const comparable: Value[] = column.type === 'json' ? numbers(values) : values;
    return comparable.reduce((best, value) => (sign * compareJson(value, best) < 0 ? value : best));
  };
  const present = (rows: readonly unknown[]): Value[] => rows.map(column.read).filter((value) => value !== undefined);
  return { name, aggregates: true, read: (rows) => aggregate(present(rows)) };
}

function sum(values: readonly Numeric[]): Numeric {
  if (values.every(isInteger)) return values.reduce(addIntegers);
  // PostgreSQL adds in decimal, so that 0.1 and 0.2 make 0.3.
  return new Float(Number(values.reduce((total: number, value) => total + toDouble(value), 0).toPrecision(15)));
}

/** The numeric patterns of PostgreSQL's `to_char` for times, and its plain run of nines for integers. */
function formatted(value: Value | undefined, call: Value[]): Value | undefined {
  const format = String(call[3]);
  if (value === undefined) return undefined;
  if (isInteger(value) && /^9+$/.test(format) && String(value).length <= format.length) {
    return String(value).padStart(format.length + 1);
  }
  const parts = /YYYY|MM|DD|HH24|MI|SS|MS/g;
  if (typeof value === 'string' && /^\d{4}-.*Z$/.test(value) && !/[a-z"]/i.test(format.replace(parts, ''))) {
    return format.replace(parts, (part) => value.slice(...TIME_PARTS[part]));
  }
  const { message, span } = queryError(
    call,
    `pupc does not know the format ${jsonText(format)} of to_string() for ${jsonText(value)}`,
  );
  throw unsupported(message, { span });
}

// Reads a report back, to merge it.
import { textFromBytes } from '../../base/bytes.js';
import { PupcError } from '../../base/errors.js';
import { NOTES, REPORT_VERSION, type Report, STATUSES } from '../report.js';
import { SIGNS } from './wording.js';

type Check = (value: unknown) => boolean;

const text: Check = (value) => typeof value === 'string';
const count: Check = Number.isSafeInteger;
const optional =
  (check: Check): Check =>
  (value) =>
    value === undefined || check(value);
const listOf =
  (check: Check): Check =>
  (value) =>
    Array.isArray(value) && value.every(check);
const keyOf =
  (table: object): Check =>
  (value) =>
    Object.hasOwn(table, String(value));
const having =
  (fields: Readonly<Record<string, Check>>): Check =>
  (value) =>
    typeof value === 'object' &&
    value !== null &&
    Object.entries(fields).every(([name, check]) => check(Reflect.get(value, name)));

/** The first release wrote neither list. */
type StoredReport = Omit<Report, 'errors' | 'unproved'> & Partial<Report>;

function isReport(data: unknown): data is StoredReport {
  const place = { file: optional(text), line: optional(count) };
  const texts = listOf(text);
  const attribute = having({
    path: texts,
    diff: optional((diff) => /^([-+ @\\][^\n]*\n)*$/.test(String(diff)) && text(diff)),
    note: optional(keyOf(NOTES)),
  });
  const change = having({
    ...place,
    action: keyOf(SIGNS),
    type: text,
    title: text,
    attributes: listOf(attribute),
    restarts: texts,
    through: optional(texts),
    causes: optional(listOf(having({ file: text, line: count }))),
  });
  const failure = having({ ...place, message: text, hint: optional(text) });
  return having({
    from: text,
    to: text,
    shard: optional(having({ index: count, count })),
    warnings: texts,
    errors: optional(listOf(failure)),
    unproved: optional(listOf(having({ kind: text, message: text, files: optional(texts), nodes: optional(texts) }))),
    nodes: listOf(
      having({ name: text, status: keyOf(STATUSES), changedFiles: texts, failures: optional(listOf(failure)) }),
    ),
    groups: listOf(having({ nodes: (nodes) => texts(nodes) && String(nodes) !== '', changes: listOf(change) })),
  })(data);
}

export function parseReport(path: string, bytes: Uint8Array | undefined): Report {
  const refuse = (why: string): PupcError =>
    new PupcError(`${path} is not a report of pupc diff: ${why}`, {
      kind: 'input',
      hint: 'Make it with --format json.',
    });
  if (!bytes) throw refuse('there is no such file');
  let data: { version?: unknown } | null;
  try {
    data = JSON.parse(textFromBytes(bytes));
  } catch {
    throw refuse('it is not JSON');
  }
  if (data?.version !== REPORT_VERSION) throw refuse(`its version is not ${REPORT_VERSION}`);
  if (!isReport(data)) throw refuse('a part is missing or of the wrong type');
  return { ...data, errors: data.errors ?? [], unproved: data.unproved ?? [] };
}

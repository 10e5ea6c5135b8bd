// Values of the data that do not fit the parameter that they set, or the type that a lookup asks for.
import type { DataEntry, Joins, Mention } from '../../analysis/index.js';
import { typeOfData } from '../../analysis/inference/data.js';
import { leavesOf } from '../../analysis/inference/results.js';
import { casesOf, contentsOf, isList, isMap, NEVER, union } from '../../analysis/inference/values.js';
import { parametersOf } from '../../analysis/project/definitions.js';
import { argumentsOf, calledName, literalText } from '../../analysis/summary/literals.js';
import { ownerAndLeaf } from '../../analysis/symbols.js';
import { ANY, ArrayType, HashType, STRING, StructType, TupleType, UNDEF } from '../../types/index.js';
import { capitalizeName } from '../../values/reference.js';
import type { Type } from '../../values/rich.js';
import { flatten, Hash, type Value } from '../../values/value.js';
import type { FileContext } from '../context.js';
import { type Misfit, misfitOf, withoutValues } from './fit.js';
import { declaredHere } from './parameters.js';

const MOST_ALIASES = 3;
const DEEPEST_MERGE = 6;

/** That of an alias: any of the values that the other key has. */
function typeOfKey(joins: Joins, key: string, steps: number): Type {
  const { supplies, corpus } = joins;
  if (
    steps >= MOST_ALIASES ||
    key.includes('.') ||
    corpus.layout.isLibrary ||
    supplies.mayBeElsewhere(key) ||
    supplies.optionsOf(key).length > 0
  )
    return ANY;
  const type = union(
    supplies.valuesOf(key).map(({ value }) => typeOfData(value, (other) => typeOfKey(joins, other, steps + 1))),
  );
  return type === NEVER ? ANY : type;
}

/** What one level may hold, where the levels together must make a value of the type. */
function partOf(type: Type, depth: number): Type {
  const inner = (part: Type): Type => (depth > 0 ? union([partOf(part, depth - 1), UNDEF]) : part);
  const parts = casesOf(type).map((one) => {
    if (isList(one)) return new ArrayType(inner(contentsOf(one)));
    if (one.kind === 'Struct')
      return new StructType(one.members.map(({ name, type: part }) => ({ name, optional: true, type: inner(part) })));
    return isMap(one) ? new HashType(one.keyType, inner(one.valueType)) : one;
  });
  return union(parts);
}

/** `merge` is as `lookup_options` or `lookup` takes it. */
function misfitWhenMerged(
  { joins }: FileContext,
  subject: string,
  expected: Type,
  value: Value,
  merge: Value | undefined,
): Misfit | undefined {
  const strategy = merge instanceof Hash ? merge.get('strategy') : (merge ?? 'first');
  const typeOf = (part: Value): Type => typeOfData(part, (key) => typeOfKey(joins, key, 0));
  if (strategy === 'first') return misfitOf(subject, expected, { type: typeOf(value) });
  if (merge instanceof Hash && merge.has('knockout_prefix')) return undefined;
  if (strategy !== 'unique')
    return misfitOf(subject, partOf(expected, strategy === 'hash' ? 0 : DEEPEST_MERGE), { type: typeOf(value) });
  const items = flatten([value]).map((item) => leavesOf(typeOf(item)));
  // A key that only one level has is not merged, but is made a list all the same.
  return items.length === 0 ? undefined : misfitOf(subject, partOf(expected, 0), { type: new TupleType(items) });
}

/** Undefined where the value fits under one of the ways in which the key is merged. */
function misfitUnderOptions(
  file: FileContext,
  subject: string,
  expected: Type,
  { key, value }: DataEntry,
  asked?: Value,
): Misfit | undefined {
  const options = file.joins.supplies.optionsOf(key);
  if (options.some((one) => one.has('convert_to'))) return undefined;
  const merges =
    asked !== undefined ? [asked] : options.length > 0 ? options.map((one) => one.get('merge')) : [undefined];
  const misfits = merges.map((merge) => misfitWhenMerged(file, subject, expected, value, merge));
  return misfits.includes(undefined) ? undefined : misfits[0];
}

function hintFor({ value }: DataEntry, expected: Type): string | undefined {
  const isInterpolated =
    typeof value === 'string' && /%\{(?!\s*alias)/.test(value) && misfitOf('', expected, { type: STRING });
  return isInterpolated ? `An interpolation always gives a String. Only "%{alias('key')}" keeps a type.` : undefined;
}

export function checkDataType(file: FileContext, entry: DataEntry): void {
  const { definitions, annotations, supplies, corpus } = file.joins;
  const { key, value, span } = entry;
  const [owner, leaf] = ownerAndLeaf(key);
  const defined = key === `${owner}::${leaf}` ? definitions.find('classDefinition', owner) : undefined;
  const parameter = defined && parametersOf(defined.node).get(leaf);
  if (!defined || !parameter)
    return void (value === null ? undefined : checkAgainstLookups(file, entry, corpus.mentions('key', key, ['code'])));
  // An undef does not replace a default. Low in a hierarchy it is a common way to say that a higher level must set the key.
  const isOverridden = (): boolean =>
    supplies.mayBeElsewhere(key) ||
    supplies.isDeclaredForClass(owner, leaf) ||
    supplies.valuesOf(key).some((other) => other.value !== null && !other.summary.file.module);
  if (value === null && (parameter.defaultValue || isOverridden())) return;
  const expected = annotations.typeOf(parameter.type, defined.summary);
  const misfit = misfitUnderOptions(file, `Class[${capitalizeName(owner)}]: parameter '${leaf}'`, expected, entry);
  const severity = value === null ? 'warning' : misfit?.severity;
  if (misfit)
    file.report('wrong-data-type', withoutValues(misfit.message), span, {
      severity,
      hint: hintFor(entry, expected),
      notes: [declaredHere(parameter)],
    });
}

/** Different nodes may reach different lookups, so a value is wrong only where it fits none. */
function checkAgainstLookups(file: FileContext, entry: DataEntry, lookups: readonly Mention[]): void {
  const { annotations, corpus } = file.joins;
  const misfits = lookups.map(({ node, span }) => {
    const summary = corpus.summaryAt(span.source.path);
    if (!summary || (node?.kind !== 'call' && node?.kind !== 'methodCall') || calledName(node) !== 'lookup')
      return undefined;
    const [key, type, merge] = argumentsOf(node);
    const asked = !merge || merge.kind === 'undef' ? undefined : (literalText(merge) ?? null);
    if (literalText(key) !== entry.key || asked === null) return undefined;
    return misfitUnderOptions(
      file,
      `The value of '${entry.key}' has wrong type,`,
      annotations.typeOf(type, summary),
      entry,
      asked,
    );
  });
  const [misfit] = misfits;
  if (!misfit || misfits.includes(undefined)) return;
  file.report('wrong-data-type', withoutValues(misfit.message), entry.span, {
    severity: misfit.severity,
    notes: [{ message: 'looked up here', span: lookups[0].span }],
  });
}

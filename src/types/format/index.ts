// String.new: a value as text, by formats.
import { Hash, isInteger, type Value } from '../../values/value.js';
import { printValue } from '../algebra/printing.js';
import { PuppetIterator } from '../iteration.js';
import { ObjectInstance } from '../objects/instance.js';
import { checkLetter } from './format.js';
import { bracketed, layOutCells, layOutEntries, newLine } from './layout.js';
import { type Rule, ruleFor, rulesFrom, usualElementRules } from './rules.js';
import { ScalarFormatter } from './scalar-formats.js';

/** What holds a value. A spread array is one with the `#` flag. */
type Holder = 'array' | 'spread array' | 'other';

/** `formats` is one format, or a hash of formats by type. */
export function formatValue(value: Value, formats?: Value): string {
  if (formats === undefined && (typeof value === 'string' || typeof value === 'boolean' || isInteger(value))) {
    return String(value);
  }
  return render(value, rulesFrom(formats, value), 0, 'other');
}

function render(value: Value, rules: readonly Rule[], depth: number, holder: Holder): string {
  if (value instanceof PuppetIterator) return render(value.toArray(), rules, depth, holder);
  const rule = ruleFor(value, rules);
  const { format } = rule;
  const isIndented = format.alternate || holder === 'spread array';
  if (value instanceof ObjectInstance) {
    checkLetter(format, 'Object', 'spq');
    if (format.letter === 'p') return printValue(value, isIndented ? { indent: depth } : {});
    return format.letter === 's' ? value.toString() : value.inspect();
  }
  if (!isNested(value)) return new ScalarFormatter(format).apply(value);

  const lead = isIndented && holder !== 'other' ? newLine(depth) : '';
  const inner = (element: Value, heldBy: Holder): string => {
    const keepsRules = isNested(element) || element instanceof ObjectInstance;
    return render(element, keepsRules ? rules : (rule.elements ?? usualElementRules()), depth + 1, heldBy);
  };
  if (Array.isArray(value)) {
    checkLetter(format, 'Array', 'asp');
    const heldBy = format.alternate ? 'spread array' : 'array';
    const cells = value.map((element) => ({ text: inner(element, heldBy), isNested: isNested(element) }));
    return lead + bracketed(layOutCells(cells, rule, depth), rule, '[]');
  }
  checkLetter(format, 'Hash', 'hasp');
  if (format.letter === 'a') return render([...value], rules, depth, holder);
  const entries = Array.from(value, (pair) =>
    pair.map((part) => inner(part, 'other')).join(rule.association ?? ' => '),
  );
  return lead + bracketed(layOutEntries(entries, rule, depth), rule, '{}');
}

function isNested(value: Value): value is Value[] | Hash {
  return Array.isArray(value) || value instanceof Hash;
}

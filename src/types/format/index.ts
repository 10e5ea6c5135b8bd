// String.new: a value as text, by formats.
import { characterCount } from '../../text/compare.js';
import { rstrip } from '../../text/trimming.js';
import { Hash, isInteger, type Value } from '../../values/value.js';
import { printValue } from '../algebra/printing.js';
import { PuppetIterator } from '../iteration.js';
import { ObjectInstance } from '../objects/instance.js';
import { checkLetter, type Format, type FormatMap } from './format.js';
import { defaultFormats, formatFor, formatsFrom } from './format-map.js';
import { ScalarFormatter } from './scalar-formats.js';

/** Where a value stands inside the containers around it. */
interface Position {
  readonly depth: number;
  /** Whether the container around it asked for indentation. */
  readonly indented: boolean;
  /** Elements of an array start a new line when indented, and those of a hash do not. */
  readonly inArray: boolean;
}

const TOP: Position = { depth: 0, indented: false, inArray: false };
const BRACKETS = ['[]', '{}', '()', '<>', '||'];

/** `formats` is one format, or a hash of formats by type. */
export function formatValue(value: Value, formats?: Value): string {
  if (formats === undefined && (typeof value === 'string' || typeof value === 'boolean' || isInteger(value))) {
    return String(value);
  }
  return render(value, formatsFrom(formats, value), TOP);
}

function render(value: Value, formats: FormatMap, position: Position): string {
  if (value instanceof PuppetIterator) return render(value.toArray(), formats, position);
  const format = formatFor(value, formats);
  if (Array.isArray(value)) return renderArray(value, format, formats, position);
  if (value instanceof Hash) return renderHash(value, format, formats, position);
  if (!(value instanceof ObjectInstance)) return new ScalarFormatter(format).apply(value);
  checkLetter(format, 'Object', 'spq');
  if (format.letter !== 'p') return format.letter === 's' ? value.toString() : value.inspect();
  return printValue(value, format.alternate || position.indented ? { indent: position.depth } : {});
}

function renderElement(value: Value, parent: Format, formats: FormatMap, position: Position): string {
  const isContainer = isCollection(value) || value instanceof ObjectInstance;
  return render(value, isContainer ? formats : (parent.elements ?? defaultFormats().elements), position);
}

function renderArray(values: readonly Value[], format: Format, formats: FormatMap, position: Position): string {
  checkLetter(format, 'Array', 'asp');
  const inside: Position = { depth: position.depth + 1, indented: format.alternate, inArray: true };
  const parts = values.map((value) => renderElement(value, format, formats, inside));
  const tooWide = format.alternate && format.width !== '' && widestRun(values, parts) > Number(format.width);
  const [open = '', close = ''] = bracketsOf(format, '[]');
  const pieces = [lineBreak(format, position) + open];
  for (const [index, part] of parts.entries()) {
    const isPlain = !isCollection(values[index]);
    let gap = index > 0 ? (format.separator ?? ', ') : tooWide && isPlain ? ' ' : '';
    if (index > 0 && isPlain && (tooWide || (format.alternate && isCollection(values[index - 1])))) {
      gap = `${gap.endsWith('\n') ? gap : rstrip(gap)}\n${margin(inside)}`;
    }
    pieces.push(gap.endsWith(' ') && part.startsWith('\n') ? rstrip(gap) : gap, part);
  }
  return pieces.join('') + close;
}

function renderHash(hash: Hash, format: Format, formats: FormatMap, position: Position): string {
  checkLetter(format, 'Hash', 'hasp');
  if (format.letter === 'a') return render([...hash], formats, position);
  const inside: Position = { depth: position.depth + 1, indented: false, inArray: false };
  const entries = Array.from(hash, (entry) =>
    entry.map((part) => renderElement(part, format, formats, inside)).join(format.association ?? ' => '),
  );
  const [open = '', close = ''] = bracketsOf(format, '{}');
  const separator = format.separator ?? ', ';
  if (!format.alternate) return lineBreak(format, position) + open + entries.join(separator) + close;
  const lineEnd = `${separator.endsWith('\n') ? separator : rstrip(separator)}\n`;
  const lines = entries.map((entry) => margin(inside) + entry).join(lineEnd);
  return `${lineBreak(format, position)}${open}\n${lines}\n${margin(position)}${close}`;
}

function isCollection(value: Value): boolean {
  return Array.isArray(value) || value instanceof Hash;
}

function margin({ depth }: Position): string {
  return '  '.repeat(depth);
}

function lineBreak(format: Format, position: Position): string {
  return position.inArray && (position.indented || format.alternate) ? `\n${margin(position)}` : '';
}

/** The space flag drops the brackets. */
function bracketsOf({ flags }: Format, usual: string): string {
  return BRACKETS.find(([open]) => flags.includes(open)) ?? (flags.includes(' ') ? '' : usual);
}

/** The most characters in a row of elements that no container breaks. */
function widestRun(values: readonly Value[], parts: readonly string[]): number {
  let widest = 0;
  let run = 0;
  for (const [index, value] of values.entries()) {
    run = isCollection(value) ? 0 : run + characterCount(parts[index]);
    widest = Math.max(widest, run);
  }
  return widest;
}

import { argumentError } from '../../base/errors.js';
import { inspectString } from '../../text/inspect.js';
import { rubyCompare } from '../../values/equality.js';
import { rubyClassName, rubyInspect, rubyToS } from '../../values/printing.js';
import { Regexp } from '../../values/regexp.js';
import { noMethod } from '../../values/ruby-errors.js';
import { Hash, type Value } from '../../values/value.js';

/** What stdlib's `to_toml` writes: keys are sorted, and values are as Ruby inspects them. */
export function generateToml(data: Hash): string {
  return tableBody(data, []);
}

function tableBody(table: Hash, path: readonly string[]): string {
  let settings = '';
  let tables = '';
  let tableArrays = '';
  for (const [key, value] of [...table].sort(([a], [b]) => compareKeys(a, b))) {
    const name = keyText(key);
    const inner = [...path, name];
    if (value instanceof Hash) {
      const needsHeader = value.size === 0 || [...value.values()].some(isSetting);
      tables += (needsHeader ? `[${inner.join('.')}]\n` : '') + tableBody(value, inner);
    } else if (isSetting(value)) settings += `${name} = ${valueText(value)}\n`;
    else
      for (const item of value as Value[]) tableArrays += `[[${inner.join('.')}]]\n${tableBody(asTable(item), inner)}`;
  }
  return settings + tables + tableArrays;
}

function isSetting(value: Value): boolean {
  return !((Array.isArray(value) ? value[0] : value) instanceof Hash);
}

function asTable(value: Value): Hash {
  if (!(value instanceof Hash)) throw noMethod('keys', value);
  return value;
}

function compareKeys(a: Value, b: Value): number {
  const order = rubyCompare(a, b);
  if (order !== undefined) return order;
  const other = typeof a === 'string' ? 'String' : rubyInspect(a);
  throw argumentError(`comparison of ${rubyClassName(b)} with ${other} failed`);
}

function keyText(key: Value): string {
  const text = rubyToS(key);
  if (/(?:^|\n(?!$))[\w-]*(?=\n|$)/.test(text)) return text;
  if (typeof key !== 'string') throw noMethod('gsub', key);
  return `"${key.replaceAll('"', '\\"')}"`;
}

function valueText(value: Value): string {
  if (typeof value === 'string') return inspectString(value).replace(/\\(?=#[$@{])/g, '');
  return value instanceof Regexp ? inspectString(value.inspect()) : rubyInspect(value);
}

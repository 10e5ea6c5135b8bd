import { Source } from '../../base/source.js';
import { generateJson, generateYaml, parseJson, parseYaml } from '../../formats/index.js';
import { rubyToS } from '../../values/printing.js';
import { Hash, keyOf, type Value } from '../../values/value.js';
import { fail } from '../skip.js';

/** The text of a concat target whose fragments are YAML or JSON documents. */
export function mergeFragments(texts: readonly string[], format: string, force: boolean): string {
  const merged = (documents: Value[]): Value => documents.reduce((all, next) => merge(all, next, force), new Hash());
  const sources = texts.map((text) => new Source('', text));
  if (format === 'yaml')
    return generateYaml(merged(sources.map((source) => parseYaml(source, { permitted: [], aliases: false }))));
  if (!/^json(-array)?(-pretty)?$/.test(format)) fail(`Invalid value "${format}" for format`);
  const documents = sources.map((source) => parseJson(source));
  return generateJson(format.includes('array') ? documents : merged(documents), { pretty: format.includes('pretty') });
}

function isEmpty(value: Value): boolean {
  if (value instanceof Hash) return value.size === 0;
  return value === null || value === '' || (Array.isArray(value) && value.length === 0);
}

function areAlike(a: Value, b: Value): boolean {
  return (a instanceof Hash && b instanceof Hash) || (Array.isArray(a) && Array.isArray(b));
}

/** Lists join without repeats. Of two values for one key, `force` keeps the earlier. */
function merge(earlier: Value, later: Value, force: boolean): Value {
  if (isEmpty(later)) return earlier;
  if (isEmpty(earlier)) return later;
  if (Array.isArray(earlier) && Array.isArray(later))
    return [...new Hash([...earlier, ...later].map((item) => [item, null])).keys()];
  if (!(earlier instanceof Hash && later instanceof Hash)) fail('The fragments are not all hashes or all arrays');
  const merged = new Hash(earlier);
  for (const [key, value] of later) {
    const known = merged.get(key);
    if (known === undefined) merged.set(key, value);
    else if (areAlike(known, value)) merged.set(key, merge(known, value, force));
    else if (!force && keyOf(known) !== keyOf(value))
      fail(`Duplicate key '${rubyToS(key)}' found with different values. Use 'force' attribute to merge keys.`);
  }
  return merged;
}

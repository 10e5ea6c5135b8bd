// pupc's own YAML files. The `yaml` package reads them, and each value then means what it would in Hiera's data.
import { isAlias, isMap, isScalar, isSeq, type ParsedNode, parseDocument } from 'yaml';
import { limitExceeded } from '../../base/limits.js';
import type { Source, Span } from '../../base/source.js';
import { Hash, type Value } from '../../values/value.js';
import { Builder, CORE_TAG_PREFIX } from './builder.js';
import { parseYaml, yamlKeySpans } from './parse.js';

export interface OwnFile {
  readonly value: Value;
  /** Where each top-level key stands. */
  readonly keySpans: ReadonlyMap<string, Span>;
}

export function parseOwnYaml(source: Source): OwnFile {
  const document = parseDocument(source.text, { schema: 'failsafe', uniqueKeys: false, prettyErrors: false });
  // Version 1 of these files allows the looser indentation that Psych does, so Psych decides what is an error.
  if (document.errors.length > 0 || !source.text.isWellFormed()) return asPsychReadsIt(source);
  const builder = new Builder(source, { kind: 'input' });
  let nodesLeft = source.text.length + source.limits.yamlAliases;

  const convert = (node: ParsedNode | null): Value => {
    if (--nodesLeft < 0) throw limitExceeded(source.limits, 'yamlAliases', `${source.path} has too many aliases`);
    if (isAlias(node)) {
      const target = node.resolve(document) as ParsedNode | undefined;
      return target ? convert(target) : asPsychReadsIt(source).value;
    }
    if (isSeq(node)) return node.items.map(convert);
    if (isMap(node)) return new Hash(node.items.flatMap(({ key, value }) => entriesOf(convert(key), convert(value))));
    if (!node) return null;
    const isText = node.type !== 'PLAIN' && !node.tag;
    return isText ? node.source : builder.scalar(node.source, node.tag?.replace(CORE_TAG_PREFIX, '!'), node.range[0]);
  };

  const { contents } = document;
  const value = convert(contents);
  if (builder.refusal) throw builder.refusal;
  const keys = isMap(contents) ? contents.items.flatMap(({ key }) => (isScalar(key) ? [key] : [])) : [];
  return {
    value,
    keySpans: new Map(keys.map(({ source: name, range: [start, end] }) => [name, { source, start, end }])),
  };
}

/** The key `<<` merges other hashes in, and the first of several wins. */
function entriesOf(key: Value, value: Value): [Value, Value][] {
  const merged = Array.isArray(value) ? value.toReversed() : [value];
  if (key !== '<<' || !merged.every((one) => one instanceof Hash)) return [[key, value]];
  return merged.flatMap((one) => [...one]);
}

function asPsychReadsIt(source: Source): OwnFile {
  return { value: parseYaml(source, { kind: 'input' }), keySpans: yamlKeySpans(source) };
}

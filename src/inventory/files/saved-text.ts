// Data files as people save them: redirected by PowerShell, edited on Windows, or with warnings above the data.

import { textFromBytes } from '../../base/bytes.js';
import { PupcError } from '../../base/errors.js';
import { parseOrExplain } from '../../base/parse-cache.js';
import { extname } from '../../base/paths.js';
import { Source } from '../../base/source.js';
import { parseJson, parseYaml } from '../../formats/index.js';
import { mapLeaves } from '../../values/nested.js';
import { RubySymbol } from '../../values/rich.js';
import { Hash, Rich, type Value } from '../../values/value.js';

const JSON_START = /^(?:\x1b\[[\d;]*m)*[ \t]*(?=\{|\[\s*[{\]])/m;
const YAML_START = /^(?:\x1b\[[\d;]*m)*(?=---(?:\s|$))/m;

export function decodeSavedText(bytes: Uint8Array): string {
  const [first, second] = bytes;
  const littleEndian = (first === 0xff && second === 0xfe) || (first > 0 && second === 0);
  const bigEndian = (first === 0xfe && second === 0xff) || (first === 0 && second > 0);
  if (!littleEndian && !bigEndian) return textFromBytes(bytes).replace(/^\ufeff/, '');
  const units = Buffer.from(bytes.subarray(0, bytes.length & ~1));
  return (bigEndian ? units.swap16() : units).toString('utf16le').replace(/^\ufeff/, '');
}

/** The JSON of a saved file, without the warnings above it. */
export function savedJsonSource(path: string, bytes: Uint8Array): Source {
  return new Source(path, from(JSON_START, decodeSavedText(bytes)));
}

/** JSON or YAML, by the extension or else by the look of it. Symbols and times become strings. */
export function parseSavedData(path: string, bytes: Uint8Array, what: string, mayGuess = true): Value {
  const text = decodeSavedText(bytes);
  if (text.trim() === '') throw notUsable(path, what, 'it is empty');
  const extension = extname(path).toLowerCase();
  const isJson = extension === '.json' || extension === '.facts';
  const isYaml = extension === '.yaml' || extension === '.yml';
  const looksLikeJson = mayGuess && !isYaml && !YAML_START.test(text) && JSON_START.test(text);
  if (isJson || looksLikeJson) return parseOrExplain(readJson, new Source(path, from(JSON_START, text)));
  return parseOrExplain(readYaml, new Source(path, from(YAML_START, text)));
}

const readJson = (source: Source): Value => parseJson(source, { kind: 'input' });
const readYaml = (source: Source): Value => plain(parseYaml(source, { plainData: true, kind: 'input' }));

export function notUsable(path: string, what: string, reason: string, hint?: string): PupcError {
  return new PupcError(`${path} is not ${what}: ${reason}`, { kind: 'input', place: { file: path }, hint });
}

/** Drops what stands above the data, but for its line ends, so that errors name the right line. */
function from(start: RegExp, text: string): string {
  const match = start.exec(text);
  if (!match) return text;
  const offset = match.index + match[0].length;
  return text.slice(0, offset).replace(/[^\n]/g, '') + text.slice(offset);
}

function plain(value: Value): Value {
  return mapLeaves(value, (leaf) =>
    leaf instanceof RubySymbol ? leaf.name : leaf instanceof Rich ? leaf.toString() : leaf,
  );
}

export function textAt(hash: Hash, key: string): string | undefined {
  const value = hash.get(key);
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export function hashAt(hash: Hash | undefined, key: string): Hash | undefined {
  const value = hash?.get(key);
  return value instanceof Hash ? value : undefined;
}

// A catalog holds only UTF-8. Puppet writes a binary string as a Binary, and converts text in another encoding.
import { asUtf8, bytesFromText, isValidText } from '../base/bytes.js';
import { PupcError } from '../base/errors.js';
import type { CatalogResource } from '../catalog/catalog.js';
import { BINARY, type EncodedText, US_ASCII, UTF_8 } from '../text/encodings.js';
import { ObjectInstance } from '../types/index.js';
import { mapLeaves } from '../values/nested.js';
import { Binary, Sensitive } from '../values/rich.js';
import { findStringObject } from '../values/strings.js';
import { Hash, StringObject, type Value } from '../values/value.js';
import type { DraftCatalog } from './draft.js';

/** Ruby's `encode('UTF-8')`. Only Ruby code makes a string that needs it. */
export type Decoder = (string: EncodedText) => string;

/** The value itself where it holds no StringObject. */
export function withPublishedText(value: Value, decode: Decoder): Value {
  if (!findStringObject(value)) return value;
  // A key cannot be a Binary, so there the bytes are read as UTF-8.
  const textOf = (string: StringObject): string =>
    [UTF_8, US_ASCII, BINARY].includes(string.encoding) ? asUtf8(string.text) : decode(string);
  const publish = (leaf: Value): Value => {
    if (leaf instanceof Sensitive) return new Sensitive(withPublishedText(leaf.value, decode));
    if (!(leaf instanceof StringObject)) return leaf;
    return leaf.encoding === BINARY ? new Binary(bytesFromText(leaf.text)) : textOf(leaf);
  };
  return mapLeaves(value, publish, (key) =>
    key instanceof StringObject ? textOf(key) : withPublishedText(key, decode),
  );
}

/** Puppet makes such a catalog, and then fails to write it as JSON. */
export function assertWritable(resources: readonly CatalogResource[], draft: DraftCatalog): void {
  for (const { type, title, parameters } of resources) {
    parameters.forEach((value, name) => {
      if (!holdsBrokenText(value)) return;
      const resource = draft.table.find(type, title);
      throw new PupcError(`source sequence is illegal/malformed utf-8 in '${name}' of ${type}[${title}]`, {
        span: resource?.parameters.get(name)?.span ?? resource?.declaredAt,
        place: {},
        hint: 'A catalog holds only UTF-8. Read a binary file with binary_file(), or serve it with source.',
      });
    });
  }
}

function holdsBrokenText(value: Value): boolean {
  if (typeof value === 'string') return !isValidText(value);
  if (typeof value !== 'object' || value === null) return false;
  if (Array.isArray(value)) return value.some(holdsBrokenText);
  if (value instanceof Sensitive) return holdsBrokenText(value.value);
  if (value instanceof ObjectInstance) return holdsBrokenText(value.initHash());
  let holds = false;
  if (value instanceof Hash) {
    value.forEach((entry) => {
      holds ||= holdsBrokenText(entry);
    });
  }
  return holds;
}

// A catalog holds only UTF-8. Puppet writes a binary string as a Binary, and converts text in another encoding.
import { asUtf8, bytesFromText } from '../base/bytes.js';
import { BINARY, type EncodedText, US_ASCII, UTF_8 } from '../text/encodings.js';
import { mapLeaves } from '../values/nested.js';
import { Binary, Sensitive } from '../values/rich.js';
import { findStringObject } from '../values/strings.js';
import { StringObject, type Value } from '../values/value.js';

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

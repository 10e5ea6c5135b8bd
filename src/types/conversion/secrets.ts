import { asUtf8, textFromBytes } from '../../base/bytes.js';
import type { Host } from '../../base/host.js';
import { Binary, Sensitive } from '../../values/rich.js';
import { Hash, isNumeric, StringObject, type Value } from '../../values/value.js';

/** Tells the host of all the text in a value, so that reports can hide it. Keys are not secret. */
export function noteSecrets(value: Value, host: Host): void {
  if (typeof value === 'string' || isNumeric(value)) host.noteSecret(String(value));
  else if (value instanceof StringObject) noteSecrets([value.text, asUtf8(value.text)], host);
  else if (value instanceof Sensitive) noteSecrets(value.value, host);
  else if (value instanceof Binary) noteSecrets([value.toString(), textFromBytes(value.bytes)], host);
  else if (Array.isArray(value) || value instanceof Hash) for (const part of value.values()) noteSecrets(part, host);
}

export function sensitiveOf(value: Value, host: Host): Sensitive {
  noteSecrets(value, host);
  return new Sensitive(value);
}

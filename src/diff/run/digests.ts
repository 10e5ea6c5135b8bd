import { digestText } from '../../base/digest.js';
import { Float, keyOf, Rich } from '../../values/value.js';

export function digestOf(...parts: readonly (string | Uint8Array)[]): string {
  let text = '';
  for (let i = 0; i < parts.length; i++) {
    const part = parts[i];
    text += typeof part === 'string' ? `${part.length}:${part}` : `#${digestText('sha256', part)}`;
  }
  return digestText('sha256', text);
}

/** Tells apart all that a compile can: the order of keys, and 1 from 1.0. */
export function digestOfData(...data: readonly unknown[]): string {
  return digestText('sha256', written(data));
}

function written(data: unknown): string {
  if (typeof data === 'string') return `${data.length}"${data}`;
  if (typeof data !== 'object' || data === null) return String(data);
  if (data instanceof Uint8Array) return digestOf(data);
  if (data instanceof Float || data instanceof Rich) return keyOf(data);
  let text = Array.isArray(data) ? '[' : '{';
  if (Array.isArray(data)) for (const item of data) text += `${written(item)},`;
  else {
    (data instanceof Map ? data : new Map(Object.entries(data))).forEach((entry, key) => {
      text += `${written(key)}:${written(entry)},`;
    });
  }
  return `${text}]`;
}

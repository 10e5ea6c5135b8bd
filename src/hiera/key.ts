import { rubyClassName } from '../values/printing.js';
import { Hash, type Value } from '../values/value.js';
import { lookupError } from './errors.js';

export type Segment = string | number;

/** A key such as `ntp::servers.0` or `"a.b".c`: what the data is asked for, and the way into the answer. */
export interface LookupKey {
  readonly text: string;
  readonly root: string;
  readonly segments: readonly Segment[];
  readonly moduleName: string | undefined;
}

const NO_SEGMENTS: readonly Segment[] = [];
const HAS_SEGMENTS = /['".]/;
const SEGMENT = /(?:\s*"([^"]+)"\s*|\s*'([^']+)'\s*|([^'".]+))(?:\.(?!$)|$)/y;

/** `subject` is the string that the key was found in, for an interpolation. */
export function parseKey(text: string, subject?: string): LookupKey {
  if (!HAS_SEGMENTS.test(text)) return keyOfParts(text, text, NO_SEGMENTS);
  const parts: Segment[] = [];
  for (SEGMENT.lastIndex = 0; SEGMENT.lastIndex < text.length; ) {
    const match = SEGMENT.exec(text);
    if (!match) {
      throw lookupError(`Syntax error in ${subject === undefined ? `key: '${text}'` : `string: ${subject}`}`, {
        hint: 'A dot digs into a value. Quote a part that holds one, as in a."b.c".',
      });
    }
    const bare = match[3]?.trim();
    parts.push(bare !== undefined && /^[+-]?\d+$/.test(bare) ? Number(bare) + 0 : (match[1] ?? match[2] ?? bare));
  }
  return keyOfParts(text, String(parts[0]), parts.slice(1));
}

function keyOfParts(text: string, root: string, segments: readonly Segment[]): LookupKey {
  const colons = root.indexOf('::');
  return { text, root, segments, moduleName: colons > 0 ? root.slice(0, colons) : undefined };
}

/** Follows the key's segments into the value of its root. */
export function dig(key: LookupKey, value: Value | undefined): Value | undefined {
  let inner = value;
  for (let i = 0; i < key.segments.length; i++) {
    const segment = key.segments[i];
    if (inner === null || inner === undefined) return undefined;
    if (inner instanceof Hash) inner = inner.get(segment);
    else if (Array.isArray(inner) && typeof segment === 'number') inner = inner[segment];
    else {
      const got = `Got ${rubyClassName(inner)} when a hash-like object was expected`;
      throw lookupError(
        `Data Provider type mismatch: ${got} to access value using '${segment}' from key '${key.text}'`,
      );
    }
  }
  return inner;
}

/** The least value from which `dig` gives this one. */
export function bury(key: LookupKey, value: Value): Value {
  return key.segments.reduceRight<Value>((inner, segment) => {
    if (typeof segment === 'string') return new Hash([[segment, inner]]);
    return Array.from({ length: segment + 1 }, (_, i) => (i === segment ? inner : null));
  }, value);
}

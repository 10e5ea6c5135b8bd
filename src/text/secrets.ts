// Hides secrets in text, however a template or a serialiser has quoted, folded or encoded them.

import { createHash } from 'node:crypto';
import { BoundedCache } from '../base/bounded-cache.js';
import { bytesFromText, isValidText, textFromBytes } from '../base/bytes.js';
import { escapeHtml, escapeXml } from './html.js';
import { percentEncode } from './percent.js';
import { type Range, SecretFinder } from './secret-finder.js';

export const REDACTED = '[redacted]';

/**
 * `whole` hides complete secrets, and leaves the text around them usable. `parts` is for text that others will read: it
 * also hides short secrets, single lines of keys and near spellings, and keeps the number of lines.
 */
export type Reach = 'whole' | 'parts';

/** Hiding a shorter secret wherever it occurs would garble the text, and so give the secret away. */
const SHORTEST_SECRET = 4;
/** The fewest letters and digits that identify a secret once all else is stripped from it. */
const SHORTEST_SKELETON = { parts: 6, whole: 16 } as const;
/** A line of a key or certificate. Any other line of a long secret may be a header that open files have too. */
const KEY_LINE = /^\s*[A-Za-z0-9+/]{20,}={0,2}\s*$/;
/** A header that a module wraps in Sensitive, where a file happens to have no entries. */
const ONLY_COMMENTS = /^(?:[ \t]*(?:(?:#+|\/\/|;+)(?:[ \t].*)?)?\r?\n)+$/;
const DIGESTS = ['md5', 'sha1', 'sha256', 'sha512'];
const WORD = /[\p{L}\p{N}]/u;
const NOT_WORD = /[^A-Za-z0-9]+/g;

interface Forms {
  readonly exact: readonly string[];
  readonly skeletons: readonly string[];
}

interface Index {
  readonly exact: SecretFinder;
  /** Too short for the finder. */
  readonly short: readonly string[];
  readonly skeletons: SecretFinder;
}

export class Redactor {
  private readonly secrets: readonly string[];
  /** Those that the reach passes over. */
  private readonly short: readonly string[];
  private index: Index | undefined = undefined;

  constructor(
    secrets: Iterable<string>,
    private readonly reach: Reach = 'parts',
  ) {
    const shortest = reach === 'whole' ? SHORTEST_SECRET : 1;
    const all = [...new Set(secrets)];
    this.short = all.filter((secret) => secret.trim().length < shortest);
    this.secrets = all.filter((secret) => secret.trim().length >= shortest && !ONLY_COMMENTS.test(secret));
  }

  hide(text: string): string {
    let [shown, at] = ['', 0];
    const ranges = this.rangesIn(text).sort((a, b) => a[0] - b[0]);
    for (let next = 0; next < ranges.length; ) {
      let [start, end] = ranges[next++];
      while (next < ranges.length && ranges[next][0] <= end) end = Math.max(end, ranges[next++][1]);
      shown += text.slice(at, start);
      shown += this.reach === 'whole' ? REDACTED : text.slice(start, end).replace(/[^\r\n]+/g, REDACTED);
      at = end;
    }
    return shown + text.slice(at);
  }

  /** The very same buffer where nothing was hidden. */
  hideInBytes(bytes: Buffer): Buffer {
    // Decoding a binary file without loss is slow, and only a secret that is not UTF-8 needs that to be found.
    if (this.secrets.length === 0 || (this.secrets.every(isValidText) && !this.isIn(bytes.toString()))) return bytes;
    const text = textFromBytes(bytes);
    const hidden = this.hide(text);
    return hidden === text ? bytes : bytesFromText(hidden);
  }

  /** True for a Sensitive text that is so only for the secrets in it, as EPP's result is. The rest of it may be shown. */
  isPartlySecret(text: string): boolean {
    const isPart = (secret: string): boolean => secret.length >= SHORTEST_SECRET && text.includes(secret.trim());
    return !this.secrets.includes(text) && this.secrets.some(isPart);
  }

  /** For a text that is known to hold secrets: it is left as it is, unless one of them is too short to be found later. */
  hideIfShort(text: string): string {
    const short = new Redactor(this.short);
    return short.isIn(text) ? short.hide(this.hide(text)) : text;
  }

  isIn(text: string): boolean {
    return this.rangesIn(text).length > 0;
  }

  private rangesIn(text: string): Range[] {
    if (this.secrets.length === 0) return [];
    this.index ??= indexOf(this.secrets.map((secret) => formsOf(secret, this.reach)));
    const ranges = this.index.exact.rangesIn(text);
    for (const form of this.index.short) {
      for (let at = text.indexOf(form); at >= 0; at = text.indexOf(form, at + 1)) {
        const end = at + form.length;
        if (!WORD.test(text.charAt(at - 1) + text.charAt(end))) ranges.push([at, end]);
      }
    }
    let offsets: number[] | undefined;
    let covered: Uint8Array | undefined;
    for (const [from, to] of this.index.skeletons.matchesIn(skeletonOf(text))) {
      offsets ??= Array.from(text.matchAll(/[A-Za-z0-9]/g), ({ index }) => index);
      const [start, end] = [offsets[from], offsets[to - 1] + 1];
      covered ??= ranges.reduce((mask, range) => mask.fill(1, ...range), new Uint8Array(text.length));
      if (!covered.subarray(start, end).includes(0)) continue;
      const range = widened(text, start, end);
      ranges.push(range);
      covered.fill(1, ...range);
    }
    return ranges;
  }
}

export function hideSecrets(text: string, secrets: Iterable<string>): string {
  return new Redactor(secrets, 'whole').hide(text);
}

function indexOf(all: readonly Forms[]): Index {
  const exact = [...new Set(all.flatMap((forms) => forms.exact))];
  return {
    exact: new SecretFinder(exact),
    short: exact.filter((form) => form.length < SHORTEST_SECRET),
    skeletons: new SecretFinder(all.flatMap((forms) => forms.skeletons)),
  };
}

/** The nodes of a fleet share most of their secrets. */
const knownForms = new BoundedCache<string, Forms>(1000);

function formsOf(secret: string, reach: Reach): Forms {
  return knownForms.get(reach + secret) ?? knownForms.set(reach + secret, findForms(secret, reach));
}

function findForms(secret: string, reach: Reach): Forms {
  const isLong = (form: string): boolean => skeletonOf(form).length >= SHORTEST_SKELETON[reach];
  const [escaped, encoded] = [escapedForms(secret.trim()), encodedForms(secret)];
  const lines = reach === 'parts' ? secret.split('\n').filter((line) => KEY_LINE.test(line)) : [];
  const short = encoded.filter((form) => !isLong(form) && skeletonOf(form).length >= SHORTEST_SKELETON.parts);
  return {
    exact: [...new Set([...escaped, bytesFromText(secret).toString('base64'), ...short])],
    skeletons: [...new Set([...escaped, ...lines, ...encoded].filter(isLong).map(skeletonOf))],
  };
}

/** Quotes, escapes of punctuation, indentation, folding and case all leave this the same. */
function skeletonOf(text: string): string {
  return text.replace(NOT_WORD, '').toLowerCase();
}

/** Takes in the rest of the word, where the secret's punctuation or the last bits of its encoding are. */
function widened(text: string, start: number, end: number): Range {
  let [from, to] = [start, end];
  while (from > 0 && /\S/.test(text[from - 1])) from--;
  while (to < text.length && /\S/.test(text[to])) to++;
  return [from, to];
}

function escapedForms(secret: string): string[] {
  const json = JSON.stringify(secret).slice(1, -1);
  const percent = percentEncode(secret, /[^\w.~-]+/g);
  return [
    secret,
    json,
    json.replace(/[^\0-~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
    JSON.stringify(json).slice(1, -1),
    secret.replaceAll("'", "''"),
    secret.replace(/[^\w\n.,:+/@-]/g, '\\$&'),
    percent,
    percent.replaceAll('%20', '+'),
    escapeXml(secret, true),
    escapeHtml(secret),
  ];
}

function encodedForms(secret: string): string[] {
  const bytes = bytesFromText(secret);
  // Inside a longer text, a secret starts at any of three places in a group of Base64.
  const shifted = [bytes, bytesFromText(JSON.stringify(secret).slice(1, -1))].flatMap((written) =>
    [0, 1, 2].map((shift) =>
      Buffer.concat([Buffer.alloc(shift), written])
        .toString('base64')
        .slice(Math.ceil((shift * 4) / 3), Math.floor(((shift + written.length) * 4) / 3)),
    ),
  );
  const digests = DIGESTS.map((name) => createHash(name).update(bytes).digest());
  // MySQL's password hash has no salt either.
  digests.push(createHash('sha1').update(digests[1]).digest());
  return [
    ...shifted,
    bytes.toString('hex'),
    ...digests.flatMap((one) => [one.toString('hex'), one.toString('base64')]),
  ];
}

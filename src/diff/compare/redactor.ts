// Hides secrets in text, however a template or a serialiser has quoted, folded or encoded them.

import { createHash } from 'node:crypto';
import { bytesFromText } from '../../base/bytes.js';
import { REDACTED } from '../../base/secrets.js';
import { appendTo } from '../../base/tables.js';
import type { CatalogResource } from '../../catalog/catalog.js';
import { escapeHtml } from '../../text/html.js';
import { percentEncode } from '../../text/percent.js';
import { Sensitive } from '../../values/rich.js';
import { Hash, type Value } from '../../values/value.js';
import { canonical } from './comparable.js';

/** Below this, a secret is hidden only where it stands as a word: it would otherwise be part of many. */
const SHORTEST_PART = 4;
/** The fewest letters and digits that identify a secret once all else is stripped from it. */
const SHORTEST_SKELETON = 6;
const SHORTEST_LINE = 8;
const DIGESTS = ['md5', 'sha1', 'sha256', 'sha512'];
const WORD = /[\p{L}\p{N}]/u;
const NOT_WORD = /[^A-Za-z0-9]+/g;
const XML_ESCAPES: Readonly<Record<string, string>> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos' };

type Range = [start: number, end: number];

export class Redactor {
  private readonly secrets: ReadonlySet<string>;
  private forms: { readonly exact: string[]; readonly skeletons: Map<string, string[]> } | undefined = undefined;

  constructor(secrets: Iterable<string>) {
    this.secrets = new Set(Array.from(secrets).filter((secret) => secret.trim() !== ''));
  }

  /** The result has as many lines as the text. */
  hide(text: string): string {
    if (this.secrets.size === 0) return text;
    let [shown, at] = ['', 0];
    const ranges = this.rangesIn(text).sort((a, b) => a[0] - b[0]);
    for (let next = 0; next < ranges.length; ) {
      let [start, end] = ranges[next++];
      while (next < ranges.length && ranges[next][0] <= end) end = Math.max(end, ranges[next++][1]);
      shown += text.slice(at, start) + text.slice(start, end).replace(/[^\r\n]+/g, REDACTED);
      at = end;
    }
    return shown + text.slice(at);
  }

  isIn(text: string): boolean {
    return this.secrets.size > 0 && this.rangesIn(text).length > 0;
  }

  private rangesIn(text: string): Range[] {
    this.forms ??= this.findForms();
    const ranges: Range[] = [];
    for (const form of this.forms.exact) {
      for (let at = text.indexOf(form); at >= 0; at = text.indexOf(form, at + 1)) {
        const end = at + form.length;
        if (form.length >= SHORTEST_PART || !WORD.test(text.charAt(at - 1) + text.charAt(end))) ranges.push([at, end]);
      }
    }
    const skeleton = skeletonOf(text);
    let offsets: number[] | undefined;
    for (let at = 0; at + SHORTEST_SKELETON <= skeleton.length; at++) {
      for (const form of this.forms.skeletons.get(skeleton.slice(at, at + SHORTEST_SKELETON)) ?? []) {
        if (!skeleton.startsWith(form, at)) continue;
        offsets ??= Array.from(text.matchAll(/[A-Za-z0-9]/g), ({ index }) => index);
        const [start, end] = [offsets[at], offsets[at + form.length - 1] + 1];
        if (!ranges.some(([from, to]) => from <= start && end <= to)) ranges.push(widened(text, start, end));
      }
    }
    return ranges;
  }

  private findForms(): { exact: string[]; skeletons: Map<string, string[]> } {
    const exact = new Set<string>();
    const skeletons = new Set<string>();
    for (const secret of this.secrets) {
      const lines = secret.split('\n').filter((line) => skeletonOf(line).length >= SHORTEST_LINE);
      const escaped = escapedForms(secret.trim());
      for (const form of escaped) exact.add(form);
      exact.add(bytesFromText(secret).toString('base64'));
      for (const form of [...escaped, ...lines, ...encodedForms(secret)]) skeletons.add(skeletonOf(form));
    }
    const byStart = new Map<string, string[]>();
    for (const form of skeletons) {
      const start = form.slice(0, SHORTEST_SKELETON);
      if (start.length === SHORTEST_SKELETON) appendTo(byStart, start, form);
    }
    return { exact: [...exact], skeletons: byStart };
  }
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
    secret.replace(/[&<>"']/g, (sign) => `&${XML_ESCAPES[sign]};`),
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

/** What the resources themselves mark as secret, which is all that a saved catalog can tell. */
export function secretsIn(resources: readonly CatalogResource[]): string[] {
  const secrets: string[] = [];
  const search = (value: Value, isSecret: boolean): void => {
    if (value instanceof Sensitive) search(value.value, true);
    else if (Array.isArray(value) || value instanceof Hash) for (const part of value.values()) search(part, isSecret);
    else if (isSecret && value !== null && typeof value !== 'boolean') secrets.push(String(value));
  };
  for (const { parameters, sensitiveParameters } of resources)
    for (const [name, value] of parameters) search(canonical(value), sensitiveParameters.includes(name));
  return secrets;
}

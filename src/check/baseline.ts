// The findings that a project has agreed to live with. An entry has no line, so code can move.
import { posix } from 'node:path';
import { digestText } from '../base/digest.js';
import { PupcError } from '../base/errors.js';
import { dirname, resolvePath } from '../base/paths.js';
import { Source, textOf } from '../base/source.js';
import { appendTo } from '../base/tables.js';
import { parseJson } from '../formats/index.js';
import { Hash } from '../values/value.js';
import type { Finding } from './finding.js';

const VERSION = 1;

interface Entry {
  /** From the baseline's own folder. */
  readonly file: string;
  readonly rule: string;
  readonly message: string;
  /** A digest of the line, which tells alike findings apart. */
  readonly code: string;
}

export class Baseline {
  private readonly folder: string;
  private readonly entries: readonly Entry[];

  /** Without text it is empty. */
  constructor(path: string, text: string | undefined) {
    this.folder = dirname(path);
    this.entries = text === undefined ? [] : readEntries(new Source(path, text));
  }

  /** The findings that it does not hold. */
  newAmong(findings: readonly Finding[]): Finding[] {
    const codes = new Map<string, string[]>();
    for (const entry of this.entries) appendTo(codes, keyOf(entry), entry.code);
    const take = (finding: Finding, mustBeSameLine: boolean): boolean => {
      const entry = this.entryOf(finding);
      const left = codes.get(keyOf(entry)) ?? [];
      const at = mustBeSameLine ? left.indexOf(entry.code) : left.length - 1;
      // Each file that uses a missing module reports it when it is checked alone.
      return at >= 0 && (entry.rule === 'missing-module' || left.splice(at, 1).length > 0);
    };
    return findings.filter((finding) => !take(finding, true)).filter((finding) => !take(finding, false));
  }

  /** Its text with these findings in place of the old ones, for the files that were checked. */
  updated(findings: readonly Finding[], wasChecked: (path: string) => boolean): string {
    const kept = this.entries.filter(({ file }) => !wasChecked(resolvePath(this.folder, file)));
    const lines = [...kept, ...findings.map((finding) => this.entryOf(finding))]
      .map((entry) => `    ${JSON.stringify(entry)}`)
      .sort();
    return `{\n  "version": ${VERSION},\n  "findings": [\n${lines.map((line, i) => `${line}${i < lines.length - 1 ? ',' : ''}\n`).join('')}  ]\n}\n`;
  }

  private entryOf({ rule, message, place, span }: Finding): Entry {
    const line = span && textOf(span.source.lineSpan(place.line ?? 1)).replace(/\s+/g, '');
    const lasting = message
      .replaceAll(`${this.folder}/`, '')
      .replace(/\b(line|column):? \d+/g, '$1')
      .replace(/; (one place uses|\d+ places use) it$/, '');
    return {
      file: posix.relative(this.folder, place.file ?? this.folder),
      rule,
      message: lasting,
      code: line ? digestText('sha256', line).slice(0, 8) : '',
    };
  }
}

function keyOf({ file, rule, message }: Entry): string {
  return [rule === 'missing-module' ? '' : file, rule, message].join('\0');
}

function readEntries(source: Source): Entry[] {
  const refuse = (reason: string, hint = 'Write it anew: remove it, and run with --update-baseline.'): never => {
    throw new PupcError(`${source.path} is no baseline that this pupc can read: ${reason}`, { kind: 'input', hint });
  };
  const data = parseJson(new Source(source.path, source.text.replace(/^\ufeff/, '')));
  const [version, findings] = ['version', 'findings'].map((key) => (data instanceof Hash ? data.get(key) : undefined));
  if (typeof version === 'number' && version > VERSION) refuse(`its version is ${version}`, 'Upgrade pupc.');
  if (version !== VERSION || !Array.isArray(findings)) return refuse('it needs a version and a list of findings');
  return findings.map((entry) => {
    const field = (name: string): string => {
      const value = entry instanceof Hash ? entry.get(name) : undefined;
      return typeof value === 'string' ? value : refuse(`a finding has no ${name}`);
    };
    return { file: field('file'), rule: field('rule'), message: field('message'), code: field('code') };
  });
}

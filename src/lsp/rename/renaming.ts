// The edits of one rename, and the checks that every kind of rename shares.
import type { CodeIndex, ComputedName, Summary, SymbolKind } from '../../analysis/index.js';
import { PupcError } from '../../base/errors.js';
import { shortenPath } from '../../base/paths.js';
import { type Span, textOf } from '../../base/source.js';
import { entryOf } from '../../base/tables.js';
import { capitalizeName } from '../../values/reference.js';

export class Renaming {
  /** By path, and then by offset. */
  readonly edits = new Map<string, Map<number, readonly [Span, string]>>();
  move: readonly [from: string, to: string] | undefined = undefined;

  constructor(
    readonly index: CodeIndex,
    /** As the user would write it. */
    private readonly subject: string,
  ) {}

  get summaries(): Summary[] {
    const { corpus } = this.index.joins;
    return (['code', 'templates', 'plugins', 'data', 'rest'] as const).flatMap((section) => [...corpus.all(section)]);
  }

  refuse(reason: string, at?: Span): never {
    const { directory, namedModules } = this.index.environment;
    const root = directory ?? namedModules[0]?.directory ?? '/';
    const place = at ? ` (${shortenPath(root, at.source.path)}:${at.source.lineAt(at.start)})` : '';
    throw new PupcError(`Cannot rename ${this.subject}: ${reason}${place}`, { kind: 'input' });
  }

  /** A name that is written with a capital gets one. */
  replace(span: Span, old: string, name: string): void {
    const written = textOf(span);
    if (written.toLowerCase() !== old.toLowerCase()) this.refuse('its name is computed, or not written out', span);
    const module = this.index.summaryAt(span.source.path)?.file.module;
    if (!span.source.path) this.refuse('it is built in');
    if (module && !this.index.joins.corpus.layout.ownModules.has(module))
      this.refuse(`that would change ${module.name}, a module that the project only depends on`, span);
    const text = written !== old && /^[A-Z]/.test(written) ? capitalizeName(name) : name;
    entryOf(this.edits, span.source.path, () => new Map()).set(span.start, [span, text]);
  }

  /** Each match's first group, in a file's text outside its comments. */
  matchesIn({ source, tree, file }: Summary, pattern: string): Span[] {
    const isComment = (offset: number): boolean =>
      tree?.comments.some(({ start, end }) => start <= offset && offset < end) ??
      (file.language !== 'erb' && /^\s*#/.test(textOf(source.lineSpan(source.lineAt(offset)))));
    return [...source.text.matchAll(new RegExp(pattern, 'dgim'))].flatMap(({ indices }) => {
      const [start, end] = indices?.[1] ?? [0, 0];
      return isComment(start) ? [] : { source, start, end };
    });
  }

  /** Puts `text` in place of the part of a key that starts at `at`: in the data, its options, and each lookup. */
  replaceInKey(key: string, at: number, old: string, text: string): void {
    const { corpus, supplies } = this.index.joins;
    const renamed = key.slice(0, at) + text + key.slice(at + old.length);
    const [taken] = corpus.mentions('key', renamed);
    if (taken) this.refuse(`the key ${renamed} is in use`, taken.span);
    const inOptions = corpus
      .holdersOf(key, ['data'])
      .filter(({ entries }) => entries.has('lookup_options'))
      .flatMap((summary) => this.matchesIn(summary, `[\\s{,]['"]?(${key})['"]?\\s*:(?!:)`));
    for (const span of [...corpus.mentions('key', key).map((mention) => mention.span), ...inOptions]) {
      if (textOf(span) !== key) this.refuse(`the key ${key} is computed`, span);
      this.replace({ source: span.source, start: span.start + at, end: span.start + at + old.length }, old, text);
    }
    const [before, after] = [key, renamed].map((one) => supplies.optionsOf(one));
    const isSame = before.length === after.length && before.every((options, i) => options === after[i]);
    if (inOptions.length === 0 && !isSame)
      this.refuse(`a pattern in lookup_options treats ${renamed} otherwise than ${key}`);
    this.assertNotComputed('key', key);
    this.assertNotHeld(key);
  }

  /** A name that is wholly unknown comes from a string elsewhere, which `assertNotHeld` looks for. */
  assertNotComputed(kind: SymbolKind, name: string): void {
    const { corpus } = this.index.joins;
    const isLikeName = ({ parts }: ComputedName): boolean => parts.some((part) => /\w::|::\w/.test(part));
    const [computed] = [
      ...corpus.computed(kind, name).filter(({ parts }) => parts.join('') !== ''),
      ...corpus.computed('text', name).filter(isLikeName),
    ];
    if (computed) this.refuse(`a computed name could be ${name}`, computed.span);
  }

  /** No string that is just this name may be left, since code may pass it on. A key of that name is another thing. */
  assertNotHeld(name: string): void {
    const written = `(?:['"]|:\\s+|-\\s+|[[,=>]\\s*)(?:::)?(${name})(?=['"]|\\s*[,\\]};]|\\s*$|\\s+#)`;
    const spellings = [name, `::${name}`, capitalizeName(name)];
    for (const summary of spellings.flatMap((text) => this.index.joins.corpus.holdersOf(text))) {
      const keys = summary.mentions.flatMap(({ kind, span }) => (kind === 'key' ? span.start : []));
      const known = [...(this.edits.get(summary.file.path)?.keys() ?? []), ...keys];
      const left = this.matchesIn(summary, written).find(
        ({ start, end }) => !known.some((at) => start <= at && at < end),
      );
      if (left) this.refuse('its name stands in a string, from which a name may be computed', left);
    }
  }

  /** What a file that does not parse makes of a name cannot be known. */
  assertParsed(word: string, summaries: readonly Summary[]): void {
    for (const { failure, source } of summaries) {
      const start = failure ? source.text.search(new RegExp(`\\b${word}\\b`, 'i')) : -1;
      if (start >= 0) this.refuse('a file that names it does not parse', { source, start, end: start });
    }
  }
}

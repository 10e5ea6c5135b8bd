import { isValidText } from '../../base/bytes.js';
import { PupcError, unsupported } from '../../base/errors.js';
import { type Limits, limitExceeded } from '../../base/limits.js';
import { Source, type Span } from '../../base/source.js';
import { RubySymbol } from '../../values/rich.js';
import { isText } from '../../values/strings.js';
import { Hash, type Value } from '../../values/value.js';
import { Builder, CORE_TAG_PREFIX, type YamlParseOptions } from './builder.js';
import { Cursor } from './cursor.js';
import { Scanner, type Token, type TokenKind } from './scanner.js';

/**
 * The first document, as Psych's `safe_load` reads it.
 * Errors have the messages of `Puppet::Util::Yaml`, such as "(path): problem at line 1 column 2".
 */
export function parseYaml(source: Source, options: YamlParseOptions = {}): Value {
  const value = new YamlParser(source, options).document();
  return value === undefined ? (options.fallback ?? null) : value;
}

export function parseYamlStream(source: Source, options: YamlParseOptions = {}): Value[] {
  const parser = new YamlParser(source, options);
  const documents: Value[] = [];
  for (let value = parser.document(); value !== undefined; value = parser.document()) documents.push(value);
  return documents;
}

/** Where each top-level key stands; of a repeated key, the last, since that one wins. */
export function yamlKeySpans(source: Source): Map<string, Span> {
  const spans = new Map<string, Span>();
  new YamlParser(source, { plainData: true }, spans).document();
  return spans;
}

interface Anchored {
  /** Undefined until the node has been read. */
  value: Value | undefined;
  /** The nodes that it expands to. */
  size: number;
}

const UNPRINTABLE = /[\0-\x08\v\f\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]/;
const MERGE_KEY = '<<';
// Psych treats these core tags as it does the local ones of the same name.
const SHORTENED_TAGS = new RegExp(`^${CORE_TAG_PREFIX}(?=(?:str|binary|float|omap|set)$)`);

class YamlParser {
  private readonly cursor: Cursor;
  private readonly scanner: Scanner;
  private readonly builder: Builder;
  private readonly limits: Limits;
  private readonly anchors = new Map<string, Anchored>();
  private readonly tagPrefixes = new Map<string, string>();
  private isFirstDocument = true;
  private depth = 0;
  private nodeCount = 0;
  private aliasedCount = 0;

  constructor(
    private readonly source: Source,
    private readonly options: YamlParseOptions,
    private readonly keySpans?: Map<string, Span>,
  ) {
    this.cursor = new Cursor(source, options.kind ?? 'data');
    this.scanner = new Scanner(this.cursor);
    this.builder = new Builder(source, options);
    this.limits = options.limits ?? source.limits;
    const { text } = source;
    if (UNPRINTABLE.test(text)) this.cursor.fail('control characters are not allowed', '', 0, text.search(UNPRINTABLE));
    if (!isValidText(text)) {
      const at = text.search(/[\udc80-\udcff]/u);
      const isLead = text[at] >= '\udcc0' && text[at] <= '\udcf7';
      this.cursor.fail(`invalid ${isLead ? 'trailing' : 'leading'} UTF-8 octet`, '', 0, at);
    }
  }

  /** Undefined at the end of the stream. */
  document(): Value | undefined {
    const { scanner } = this;
    if (!this.isFirstDocument) while (scanner.skip('...'));
    const { kind } = scanner.peek();
    if (kind === 'end') return undefined;
    const isExplicit = !this.isFirstDocument || kind === 'directive' || kind === '---';
    this.isFirstDocument = false;
    this.anchors.clear();
    this.readDirectives();
    if (isExplicit && !scanner.skip('---')) this.fail('did not find expected <document start>', '', 0);
    const isEmpty = isExplicit && ['directive', '---', '...', 'end'].includes(scanner.peek().kind);
    const value = isEmpty ? null : this.node('block');
    scanner.skip('...');
    if (this.builder.refusal) throw this.builder.refusal;
    return value;
  }

  private readDirectives(): void {
    const { scanner, tagPrefixes } = this;
    tagPrefixes.clear();
    tagPrefixes.set('!', '!').set('!!', CORE_TAG_PREFIX);
    while (scanner.peek().kind === 'directive') {
      const [name, prefix] = scanner.peek().text.split(/[ \t]+/);
      if (prefix) tagPrefixes.set(name, prefix);
      else if (name !== '1.1' && name !== '1.2') this.fail('found incompatible YAML document', '', 0);
      scanner.next();
    }
  }

  /** In a `mapping`, a sequence needs no indentation. */
  private node(context: 'block' | 'mapping' | 'flow'): Value {
    const { scanner } = this;
    const first = scanner.peek();
    if (first.kind === 'alias') return this.alias(scanner.next());
    if (first.kind !== 'anchor' && first.kind !== 'tag') {
      const value = this.content(context, undefined);
      if (value !== undefined) return value;
      this.fail(
        'did not find expected node content',
        `parsing a ${context === 'flow' ? 'flow' : 'block'} node`,
        first.start,
      );
    }
    scanner.next();
    const second = scanner.peek().kind === (first.kind === 'tag' ? 'anchor' : 'tag') ? scanner.next() : undefined;
    const [anchor, tagToken] = first.kind === 'tag' ? [second, first] : [first, second];
    const tag = tagToken && this.tag(tagToken.text, first.start);
    const anchored: Anchored = { value: undefined, size: this.nodeCount };
    if (anchor) this.anchors.set(anchor.text, anchored);
    const isScalar = scanner.peek().kind === 'plain' || scanner.peek().kind === 'text';
    let value = this.content(context, tag);
    if (value === undefined) value = this.builder.scalar('', tag, first.start);
    else if (tag && !isScalar) value = this.builder.collection(value as Value[] | Hash, tag, first.start);
    if (anchor && isText(value)) value = this.options.anchoredText?.(value) ?? value;
    anchored.value = value;
    anchored.size = this.nodeCount - anchored.size;
    return value;
  }

  private tag(written: string, start: number): string {
    const handle = /^!(?:[\w-]*!)?/.exec(written)?.[0] ?? '';
    const prefix = this.tagPrefixes.get(handle) ?? this.fail('found undefined tag handle', 'parsing a node', start);
    const tag = written[1] === '<' ? written.slice(2, -1) : prefix + written.slice(handle.length);
    return tag.replace(SHORTENED_TAGS, '!');
  }

  private content(context: string, tag: string | undefined): Value | undefined {
    const { scanner } = this;
    const { kind, start, text } = scanner.peek();
    this.nodeCount++;
    if (kind === 'plain' || kind === 'text') {
      scanner.next();
      return kind === 'text' && tag === undefined ? text : this.builder.scalar(text, tag, start);
    }
    if (++this.depth > this.limits.nesting) this.exceed('nesting', 'YAML is nested too deeply', start);
    let value: Value | undefined;
    if (kind === '-') value = context === 'mapping' ? this.blockItems(true) : undefined;
    else if (kind === '[') value = this.flowSequence();
    else if (kind === '{') value = this.flowMapping();
    else if (kind === 'mapping') value = this.blockMapping();
    else if (kind === 'sequence') value = this.blockSequence();
    this.depth--;
    return value;
  }

  private alias({ text, start }: Token): Value {
    const anchored = this.options.aliases === false ? undefined : this.anchors.get(text);
    if (anchored?.value === undefined) {
      const error = anchored
        ? unsupported(`The YAML alias *${text} is inside its own anchor`)
        : new PupcError(`Unknown alias: ${text}`, { rubyClass: 'Psych::BadAlias' });
      return this.builder.refuse(error, start, text.length + 1);
    }
    this.nodeCount += anchored.size;
    this.aliasedCount += anchored.size;
    if (this.aliasedCount > this.limits.yamlAliases)
      this.exceed('yamlAliases', 'YAML aliases expand to too many values', start);
    return anchored.value;
  }

  private blockSequence(): Value[] {
    const { start } = this.scanner.next();
    const items = this.blockItems(false);
    if (!this.scanner.skip('dedent'))
      this.fail("did not find expected '-' indicator", 'parsing a block collection', start);
    return items;
  }

  private blockItems(inMapping: boolean): Value[] {
    const items: Value[] = [];
    while (this.scanner.skip('-')) {
      const { kind } = this.scanner.peek();
      const isEmpty = kind === '-' || kind === 'dedent' || (inMapping && (kind === '?' || kind === ':'));
      items.push(isEmpty ? null : this.node('block'));
    }
    return items;
  }

  private blockMapping(): Hash {
    const { scanner } = this;
    const { start } = scanner.next();
    const hash = new Hash();
    while (scanner.skip('?')) {
      const keyToken = scanner.peek();
      const key = this.blockEntryPart();
      const valueKind = scanner.skip(':') ? scanner.peek().kind : undefined;
      this.store(hash, keyToken, key, valueKind, valueKind ? this.blockEntryPart() : null);
    }
    if (!scanner.skip('dedent')) this.fail('did not find expected key', 'parsing a block mapping', start);
    return hash;
  }

  private blockEntryPart(): Value {
    const { kind } = this.scanner.peek();
    return kind === '?' || kind === ':' || kind === 'dedent' ? null : this.node('mapping');
  }

  private flowSequence(): Value[] {
    const { scanner } = this;
    const { start } = scanner.next();
    const items: Value[] = [];
    while (this.hasFlowEntry(']', items.length === 0, start)) {
      items.push(scanner.skip('?') ? this.flowPair(new Hash(), ']') : this.node('flow'));
    }
    return items;
  }

  private flowMapping(): Hash {
    const { scanner } = this;
    const { start } = scanner.next();
    const hash = new Hash();
    for (let isFirst = true; this.hasFlowEntry('}', isFirst, start); isFirst = false) {
      if (scanner.skip('?')) this.flowPair(hash, '}');
      else this.store(hash, scanner.peek(), this.node('flow'), undefined, null);
    }
    return hash;
  }

  private hasFlowEntry(closer: ']' | '}', isFirst: boolean, start: number): boolean {
    const { scanner } = this;
    if (scanner.skip(closer)) return false;
    if (!isFirst && !scanner.skip(',')) {
      this.fail(
        `did not find expected ',' or '${closer}'`,
        `parsing a flow ${closer === ']' ? 'sequence' : 'mapping'}`,
        start,
      );
    }
    return !scanner.skip(closer);
  }

  private flowPair(hash: Hash, closer: ']' | '}'): Hash {
    const { scanner } = this;
    const keyToken = scanner.peek();
    const hasKey = keyToken.kind !== ':' && keyToken.kind !== ',' && keyToken.kind !== closer;
    // In a sequence, libyaml loses the token after an empty key.
    if (!hasKey && closer === ']') scanner.next();
    const key = hasKey ? this.node('flow') : null;
    const valueKind = scanner.skip(':') ? scanner.peek().kind : ',';
    this.store(hash, keyToken, key, valueKind, valueKind === ',' || valueKind === closer ? null : this.node('flow'));
    return hash;
  }

  /** Unlike the specification, Psych lets a merge override the keys before it. */
  private store(hash: Hash, keyToken: Token, key: Value, valueKind: TokenKind | undefined, value: Value): void {
    if (key === MERGE_KEY && !(keyToken.kind === 'tag' && keyToken.text === '!!str')) {
      const sources = Array.isArray(value) && valueKind !== 'alias' ? value.toReversed() : [value];
      if (sources.every((source) => source instanceof Hash)) {
        for (const source of sources) for (const [name, entry] of source) this.put(hash, keyToken, name, entry);
      } else hash.set(key, value);
    } else
      this.put(
        hash,
        keyToken,
        this.options.symbolizeNames && typeof key === 'string' ? new RubySymbol(key) : key,
        value,
      );
  }

  private put(hash: Hash, { start, text, kind }: Token, key: Value, value: Value): void {
    hash.set(key, value);
    if (this.keySpans && this.depth === 1) {
      this.keySpans.set(String(key), {
        source: this.source,
        start,
        end: start + text.length + (kind === 'text' ? 2 : 0),
      });
    }
  }

  private exceed(limit: keyof Limits, what: string, start: number): never {
    const error = limitExceeded(this.limits, limit, what);
    error.span = { source: this.source, start, end: start + 1 };
    throw error;
  }

  private fail(problem: string, context: string, contextStart: number): never {
    return this.cursor.fail(problem, context, contextStart, this.scanner.peek().start);
  }
}

/** For YAML that Psych gets as a string: it counts a byte order mark as a column, which indents the first line. */
export function asPsychString(text: string): string {
  return text.startsWith('\ufeff') ? ` ${text.slice(1)}` : text;
}

/** `parseYaml`, as Psych reads a string. */
export function parseYamlString(source: Source, options: YamlParseOptions = {}): Value {
  const text = asPsychString(source.text);
  return parseYaml(text === source.text ? source : new Source(source.path, text, source.limits), options);
}

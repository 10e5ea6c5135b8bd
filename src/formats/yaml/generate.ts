import { bytesFromText, isValidText } from '../../base/bytes.js';
import { argumentError, PupcError, unsupported } from '../../base/errors.js';
import { asBinaryText } from '../../text/binary.js';
import { characterCount } from '../../text/compare.js';
import { compileRegex } from '../../text/regex.js';
import { strftime } from '../../text/strftime.js';
import { rubyClassName, rubyToS } from '../../values/printing.js';
import { Regexp } from '../../values/regexp.js';
import { Binary, DEFAULT, RubySymbol, Sensitive } from '../../values/rich.js';
import { isText, unboxed } from '../../values/strings.js';
import { Float, Hash, Rich, type Value } from '../../values/value.js';
import { resolvePlain } from './resolve.js';
import { TaggedYaml, YamlTime } from './values.js';
import { isMultiline, possibleStyle, type ScalarStyle, Writer } from './writer.js';

export interface YamlGenerateOptions {
  /** -1 for no limit. */
  readonly lineWidth?: number | undefined;
  readonly indentation?: number | undefined;
  /** Starts with `%YAML 1.1`. */
  readonly header?: boolean | undefined;
}

/** The options of Ruby's `to_yaml`, under string or symbol keys. Psych ignores those that it does not know. */
export function yamlOptionsFrom(options: Hash): YamlGenerateOptions {
  const byName = new Map(Array.from(options, ([key, value]) => [rubyToS(key), value]));
  if (byName.get('canonical') || byName.has('version'))
    throw unsupported("pupc lacks to_yaml's canonical and version options");
  const integer = (name: string): number | undefined => {
    const value = byName.get(name);
    if (value === undefined || typeof value === 'number') return value;
    const problem = value === null ? 'from nil to integer' : `of ${rubyClassName(value)} into Integer`;
    throw new PupcError(`no implicit conversion ${problem}`, { rubyClass: 'TypeError' });
  };
  return {
    lineWidth: integer('line_width'),
    indentation: integer('indentation'),
    header: Boolean(byName.get('header')),
  };
}

/** Ruby's `to_yaml`. An array or hash that occurs twice, as the same object, gets an anchor. */
export function generateYaml(value: Value, options: YamlGenerateOptions = {}): string {
  const { lineWidth, indentation = 2, header } = options;
  if (lineWidth !== undefined && lineWidth < -1) {
    throw argumentError(`Invalid line_width ${lineWidth}, must be non-negative or -1 for unlimited.`);
  }
  const step = indentation > 1 && indentation < 10 ? indentation : 2;
  const unlimited = Number.POSITIVE_INFINITY;
  const writer = new Writer(step, lineWidth === -1 ? unlimited : lineWidth && lineWidth > step * 2 ? lineWidth : 80);
  const root = new Representer(lineWidth === undefined || lineWidth < 0 ? unlimited : lineWidth).node(value);
  writer.word('---');
  writeNode(writer, root, -1, 'other');
  writer.newLine(0);
  return `${header ? '%YAML 1.1\n' : ''}${writer.output}${writer.isOpenEnded ? '...\n' : ''}`;
}

interface Node {
  /** `bare` is a scalar that is not a string. */
  readonly kind: 'alias' | 'bare' | 'sequence' | 'mapping' | ScalarStyle;
  readonly tag: string;
  readonly text: string;
  /** Of a mapping, keys and values in turn. */
  readonly children: Node[];
  anchor: string;
}

function nodeOf(kind: Node['kind'], text = '', tag = ''): Node {
  return { kind, tag, text, children: [], anchor: '' };
}

const STARTS_WITH_SYMBOL = '^[^[:word:]][^"]*$';

/** Chooses each value's tag and style as Psych does. */
class Representer {
  private readonly seen = new Map<Value, Node>();
  private anchorCount = 0;

  constructor(private readonly foldedBeyond: number) {}

  node(value: Value): Node {
    if (isText(value)) return this.string(unboxed(value));
    if (value === null) return nodeOf('bare');
    if (typeof value !== 'object') return nodeOf('bare', String(value));
    if (value instanceof Float)
      return nodeOf('bare', value.toString().replace('Infinity', '.inf').replace('NaN', '.nan'));
    if (value instanceof RubySymbol || value === DEFAULT) {
      return value.toString() === '' ? nodeOf('bare', '', '!ruby/symbol') : nodeOf('bare', `:${value}`);
    }
    const earlier = this.seen.get(value);
    if (earlier) {
      earlier.anchor ||= String(++this.anchorCount);
      return nodeOf('alias', earlier.anchor);
    }
    const { tag, content } = value instanceof Rich ? tagged(value) : { tag: '', content: value };
    const kind = Array.isArray(content) ? 'sequence' : content instanceof Hash ? 'mapping' : 'bare';
    const node = nodeOf(kind, kind === 'bare' ? rubyToS(content) : '', tag);
    if (!(value instanceof YamlTime && value.rubyClass === 'Date')) this.seen.set(value, node);
    if (Array.isArray(content)) for (const item of content) node.children.push(this.node(item));
    else if (content instanceof Hash)
      for (const [key, entry] of content) node.children.push(this.node(key), this.node(entry));
    return node;
  }

  private string(text: string): Node {
    if (!isValidText(text)) return nodeOf('literal', bytesFromText(text).toString('base64'), '!binary');
    if (/\n(?!\n?$)/.test(text)) return nodeOf('literal', text);
    if (text === '<<') return nodeOf('single', text, '!!str');
    if (text === 'y' || text === 'n') return nodeOf('double', text);
    if (text.length > this.foldedBeyond && characterCount(text) > this.foldedBeyond) return nodeOf('folded', text);
    if (!/^\w.*$/.test(text) && compileRegex(STARTS_WITH_SYMBOL).test(text)) return nodeOf('double', text);
    const isAmbiguous = typeof resolvePlain(text, () => {}) !== 'string' || /^0[0-7]*[89]/.test(text);
    return nodeOf(isAmbiguous ? 'single' : 'plain', text);
  }
}

function tagged(value: Rich): TaggedYaml {
  if (value instanceof TaggedYaml) return value;
  if (value instanceof Regexp) return new TaggedYaml('!ruby/regexp', value.inspect());
  if (value instanceof YamlTime) {
    const zone = value.time.zone === 'UTC' ? 'Z' : '%:z';
    return new TaggedYaml('', strftime(value.rubyClass === 'Date' ? '%F' : `%F %T.%9N ${zone}`, value.time));
  }
  const tag = `!ruby/object:${rubyClassName(value)}`;
  if (value instanceof Sensitive) return new TaggedYaml(tag, Hash.of({ value: value.value }));
  if (value instanceof Binary) return new TaggedYaml(tag, Hash.of({ binary_buffer: asBinaryText(value.bytes) }));
  if ('nanoseconds' in value) return new TaggedYaml(tag, Hash.of({ nsecs: value.nanoseconds as bigint }));
  throw unsupported(`pupc cannot write a ${value.typeName} as YAML`, {
    hint: "Ruby would dump the object's internals. Convert it with String() first.",
  });
}

const LONGEST_SIMPLE_KEY = 128;

function writeNode(writer: Writer, node: Node, outer: number, role: 'simple key' | 'in mapping' | 'other'): void {
  const { kind, children, text } = node;
  const indent = outer < 0 ? 0 : outer + writer.step;
  if (node.anchor) writer.word(`&${node.anchor}`);
  if (node.tag) writer.word(node.tag);
  if (kind === 'alias') writer.word(role === 'simple key' ? `*${text} ` : `*${text}`);
  else if (kind !== 'sequence' && kind !== 'mapping') {
    const style = possibleStyle(text, kind === 'bare' ? 'plain' : kind, role === 'simple key');
    // A symbol or a nil that has to be quoted would read back as a string without this tag.
    if (style !== 'plain' && kind === 'bare' && node.tag === '') writer.word('!');
    writer.scalar(text, style, indent || writer.step, role === 'simple key');
  } else if (children.length === 0) writer.word(kind === 'sequence' ? '[]' : '{}');
  else if (kind === 'mapping') writeEntries(writer, children, indent);
  else {
    const itemIndent = role === 'in mapping' && !writer.inIndentation ? outer : indent;
    for (const item of children) {
      writer.entryIndicator('-', itemIndent);
      writeNode(writer, item, itemIndent, 'other');
    }
  }
}

function writeEntries(writer: Writer, children: readonly Node[], indent: number): void {
  for (let i = 0; i < children.length; i += 2) {
    const key = children[i];
    const length = key.anchor.length + key.tag.length + Buffer.byteLength(key.text);
    if (key.children.length === 0 && length <= LONGEST_SIMPLE_KEY && !isMultiline(key.text)) {
      writer.newLine(indent);
      writeNode(writer, key, indent, 'simple key');
      writer.put(':');
    } else {
      writer.entryIndicator('?', indent);
      writeNode(writer, key, indent, 'in mapping');
      writer.entryIndicator(':', indent);
    }
    writeNode(writer, children[i + 1], indent, 'in mapping');
  }
}

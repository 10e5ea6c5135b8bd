import { textFromBytes } from '../../base/bytes.js';
import { type ErrorKind, PupcError } from '../../base/errors.js';
import type { Limits } from '../../base/limits.js';
import type { Source } from '../../base/source.js';
import { VALUE_ADAPTER } from '../../values/printing.js';
import { Regexp } from '../../values/regexp.js';
import { RubySymbol } from '../../values/rich.js';
import { binaryString, type Text } from '../../values/strings.js';
import { Float, Hash, type Value } from '../../values/value.js';
import { resolvePlain } from './resolve.js';
import { TaggedYaml, YamlTime } from './values.js';

export interface YamlParseOptions {
  /** The Ruby classes that the document may hold: `['Symbol']` by default, as for Hiera's data. */
  readonly permitted?: readonly string[] | 'all' | undefined;
  /** True by default. An alias gives the very same array or hash again. */
  readonly aliases?: boolean | undefined;
  /** For facts files: every class is permitted, a tagged object is a Hash, and a date or time stays text. */
  readonly plainData?: boolean | undefined;
  readonly symbolizeNames?: boolean | undefined;
  /** The result where the text holds no document: null by default. */
  readonly fallback?: Value | undefined;
  /** Can give an identity to a string that has an anchor, which its aliases then share. */
  readonly anchoredText?: ((text: Text) => Text) | undefined;
  readonly limits?: Limits | undefined;
  /** The kind of the errors: `data` by default. */
  readonly kind?: ErrorKind | undefined;
}

export const CORE_TAG_PREFIX = 'tag:yaml.org,2002:';

const CLASSES_BY_TAG: ReadonlyMap<string, string> = new Map([
  ['!ruby/object', 'Object'],
  ['!ruby/struct', 'Struct'],
  ['!ruby/exception', 'Exception'],
  ['!ruby/range', 'Range'],
  ['!set', 'Psych::Set'],
]);

/** Gives nodes their Ruby meaning. Psych parses before it builds, so a refusal waits for any syntax error. */
export class Builder {
  refusal: PupcError | undefined = undefined;
  private readonly need = (rubyClass: string): void => {
    const { permitted = ['Symbol'], plainData } = this.options;
    if (plainData || permitted === 'all' || permitted.includes(rubyClass)) return;
    throw new PupcError(`(${this.source.path || '<unknown>'}): Tried to load unspecified class: ${rubyClass}`, {
      rubyClass: 'Psych::DisallowedClass',
      hint: /^(Date|Time|Symbol)$/.test(rubyClass) ? 'Put the value in quotes to keep it a string.' : undefined,
    });
  };

  constructor(
    private readonly source: Source,
    private readonly options: YamlParseOptions,
  ) {}

  /** A plain or a tagged scalar. */
  scalar(text: string, tag: string | undefined, start: number): Value {
    try {
      const value = tag === undefined ? resolvePlain(text, this.need) : this.taggedScalar(text, tag);
      return this.options.plainData && value instanceof YamlTime ? text : value;
    } catch (error) {
      return this.refuse(error, start, text.length);
    }
  }

  collection(content: Value[] | Hash, tag: string, start: number): Value {
    if (tag === '!omap' && Array.isArray(content)) return orderedMap(content);
    if (Array.isArray(content) && !/^!(?:seq|ruby\/array):/.test(tag)) return content;
    const named = /^!(?:ruby\/(?:object|struct|exception|array|hash(?:-with-ivars)?|marshalable)|seq|map):(.+)/.exec(
      tag,
    );
    const rubyClass = named?.[1] ?? (content instanceof Hash ? CLASSES_BY_TAG.get(tag) : undefined);
    if (rubyClass === undefined || rubyClass === 'Hash') return content;
    try {
      this.need(rubyClass);
      return this.options.plainData ? content : new TaggedYaml(tag, content);
    } catch (error) {
      return this.refuse(error, start, tag.length);
    }
  }

  refuse(error: unknown, start: number, length: number): null {
    if (!(error instanceof PupcError)) throw error;
    const { message, rubyClass, hint, isFatal } = error;
    const span = { source: this.source, start, end: start + length };
    this.refusal ??= new PupcError(message, {
      rubyClass,
      hint,
      span,
      kind: isFatal ? error.kind : (this.options.kind ?? 'data'),
    });
    return null;
  }

  private taggedScalar(text: string, tag: string): Value {
    if (tag === '!str' || tag === '!ruby/string') return text;
    if (tag === '!binary') {
      const bytes = Buffer.from(text.replace(/[^\d+/=A-Za-z]/g, ''), 'base64');
      return this.options.plainData ? textFromBytes(bytes) : binaryString(bytes);
    }
    if (tag === '!float') return new Float(VALUE_ADAPTER.toFloat(resolvePlain(text, this.need)));
    if (tag.startsWith('!ruby/sym')) {
      this.need('Symbol');
      return new RubySymbol(text);
    }
    if (tag === '!ruby/regexp') {
      this.need('Regexp');
      const [, source = '', flags = ''] = /^\/(.*)\/([mixn]*)$/s.exec(text) ?? [];
      return Regexp.of(source, flags);
    }
    const named = /^!(?:(?:str|ruby\/string):(.+)|ruby\/object:(BigDecimal|DateTime|Complex|Rational))$/.exec(tag);
    const rubyClass = /^!ruby\/(class|module)$/.test(tag)
      ? text
      : tag === '!ruby/range'
        ? 'Range'
        : (named?.[1] ?? named?.[2]);
    if (rubyClass === undefined) return resolvePlain(text, this.need);
    this.need(rubyClass);
    return this.options.plainData ? text : new TaggedYaml(tag, text);
  }
}

function orderedMap(pairs: readonly Value[]): Hash {
  const hash = new Hash();
  for (const pair of pairs) {
    const items = pair instanceof Hash ? [...pair].flat() : Array.isArray(pair) ? pair : [pair];
    hash.set(items[0] ?? null, items.at(-1) ?? null);
  }
  return hash;
}

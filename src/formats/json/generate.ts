import { bytesFromText, isValidText } from '../../base/bytes.js';
import { PupcError } from '../../base/errors.js';
import { rubyToS } from '../../values/printing.js';
import { Float, Hash, Rich, type Value } from '../../values/value.js';

/** The options of Ruby's generator. */
export interface JsonGenerateOptions {
  /** Starts from the settings of `JSON.pretty_generate`. */
  readonly pretty?: boolean | undefined;
  readonly indent?: string | undefined;
  readonly space?: string | undefined;
  readonly spaceBefore?: string | undefined;
  readonly objectNewline?: string | undefined;
  readonly arrayNewline?: string | undefined;
  readonly allowNan?: boolean | undefined;
  readonly asciiOnly?: boolean | undefined;
  readonly escapeSlash?: boolean | undefined;
  /** 100 by default; 0 for no limit. */
  readonly maxNesting?: number | undefined;
  /** The depth at which the value stands. */
  readonly depth?: number | undefined;
}

/** A value with a `to_json` of its own. Any other rich value is written as its string. */
export abstract class CustomJson extends Rich {
  abstract toJson(depth: number): string;
}

/** Ruby's `JSON.generate`, or with `pretty` its `JSON.pretty_generate`. */
export function generateJson(value: Value, options: JsonGenerateOptions = {}): string {
  return new JsonWriter(options).write(value, options.depth ?? 0);
}

const NEEDS_ESCAPE = /["\\\0-\x1f\udc80-\udcff]/;

export function quoteJson(text: string): string {
  if (!NEEDS_ESCAPE.test(text)) return `"${text}"`;
  if (isValidText(text)) return JSON.stringify(text);
  // Ruby first checks that the bytes which a lead byte announces are there at all.
  const rest = bytesFromText(text.slice(text.search(/[\udc80-\udcff]/u)));
  const isCut = rest.length < Math.min(Math.clz32(~rest[0] << 24), 6);
  throw new PupcError(
    isCut ? 'partial character in source, but hit end' : 'source sequence is illegal/malformed utf-8',
    { rubyClass: 'JSON::GeneratorError' },
  );
}

class JsonWriter {
  private readonly indent: string;
  private readonly colon: string;
  private readonly objectNewline: string | undefined;
  private readonly arrayNewline: string | undefined;

  constructor(private readonly options: JsonGenerateOptions) {
    const { pretty } = options;
    this.indent = options.indent ?? (pretty ? '  ' : '');
    this.colon = `${options.spaceBefore ?? ''}:${options.space ?? (pretty ? ' ' : '')}`;
    this.objectNewline = options.objectNewline ?? (pretty ? '\n' : undefined);
    this.arrayNewline = options.arrayNewline ?? (pretty ? '\n' : undefined);
  }

  write(value: Value, depth: number): string {
    if (typeof value === 'string') return this.string(value);
    if (typeof value !== 'object' || value === null) return String(value);
    if (Array.isArray(value)) return this.array(value, depth);
    if (value instanceof Hash) return this.object(value, depth);
    if (value instanceof CustomJson) return value.toJson(depth);
    if (!(value instanceof Float)) return this.string(value.toString());
    if (Number.isFinite(value.value) || this.options.allowNan) return value.toString();
    throw new PupcError(`${value} not allowed in JSON`, { rubyClass: 'JSON::GeneratorError' });
  }

  private string(text: string): string {
    const quoted = this.options.escapeSlash ? quoteJson(text).replaceAll('/', '\\/') : quoteJson(text);
    if (!this.options.asciiOnly) return quoted;
    return quoted.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  }

  private array(items: readonly Value[], depth: number): string {
    const lead = this.lead(this.arrayNewline, depth + 1);
    let text = items.length === 0 ? `[${this.arrayNewline ?? ''}` : '[';
    for (let i = 0; i < items.length; i++) text += (i > 0 ? ',' : '') + lead + this.write(items[i], depth + 1);
    return `${text}${this.tail(this.arrayNewline, depth)}]`;
  }

  private object(hash: Hash, depth: number): string {
    const lead = this.lead(this.objectNewline, depth + 1);
    let text = '';
    for (const [key, entry] of hash) {
      text += (text && ',') + lead + this.string(rubyToS(key)) + this.colon + this.write(entry, depth + 1);
    }
    return `{${text}${this.tail(this.objectNewline, depth)}}`;
  }

  private lead(newline: string | undefined, depth: number): string {
    const allowed = this.options.maxNesting ?? 100;
    if (allowed !== 0 && depth > allowed) {
      throw new PupcError(`nesting of ${depth - 1} is too deep`, { rubyClass: 'JSON::NestingError' });
    }
    return (newline ?? '') + this.indent.repeat(depth);
  }

  private tail(newline: string | undefined, depth: number): string {
    return newline === undefined ? '' : newline + this.indent.repeat(depth);
  }
}

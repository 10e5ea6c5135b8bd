// Data between threads. Structured cloning would turn a Hash into a Map, and a Float or an error into a bare object.
import { type ErrorCode, type ErrorKind, type Note, PupcError } from '../../base/errors.js';
import { type Place, Source, type Span } from '../../base/source.js';
import { ParameterTable } from '../../catalog/parameter-table.js';
import { fromRichData, toRichData } from '../../types/index.js';
import { Float, Hash, Rich, type Value } from '../../values/value.js';

enum Tag {
  Array,
  Object,
  Hash,
  Map,
  Set,
  Float,
  Rich,
  Source,
  Error,
  Other,
}

interface ErrorData {
  readonly message: string;
  readonly kind: ErrorKind;
  readonly errorCode: ErrorCode;
  readonly rubyClass: string;
  readonly span: Span | undefined;
  readonly place: Place | undefined;
  readonly hint: string | undefined;
  readonly notes: Note[];
  readonly chain: Note[];
  readonly evaluating: string | undefined;
}

declare const carried: unique symbol;

/** A `T` on its way between threads. */
export type Wire<T> = { readonly [carried]: T };

function refuse(object: object): never {
  throw new TypeError(`A ${object.constructor.name} cannot pass between threads`);
}

/** `other` gives a stand-in for each object that is not data. */
export function toWire<T>(data: T, other: (object: object) => unknown = refuse): Wire<T> {
  const pairs = (tag: Tag, entries: Iterable<readonly [unknown, unknown]>): unknown[] => {
    const wire: unknown[] = [tag];
    for (const [key, value] of entries) wire.push(encode(key), encode(value));
    return wire;
  };
  const encode = (item: unknown): unknown => {
    if (typeof item === 'function') return refuse(item);
    if (typeof item !== 'object' || item === null || item instanceof Uint8Array) return item;
    if (Array.isArray(item)) return [Tag.Array, item.map(encode)];
    if (item instanceof Map) return pairs(item instanceof Hash ? Tag.Hash : Tag.Map, item);
    if (item instanceof ParameterTable) return pairs(Tag.Map, item);
    if (item instanceof Set) return [Tag.Set, Array.from(item, encode)];
    if (item instanceof Float) return [Tag.Float, item.value];
    if (item instanceof Rich) return [Tag.Rich, encode(toRichData(item))];
    if (item instanceof Source) return [Tag.Source, item.path, item.text];
    if (item instanceof PupcError)
      return [Tag.Error, encode(errorData(item)), item.cause instanceof Error ? item.cause : undefined];
    const isPlain = Object.getPrototypeOf(item) === Object.prototype && !Object.values(item).some(isFunction);
    return isPlain ? pairs(Tag.Object, Object.entries(item)) : [Tag.Other, encode(other(item))];
  };
  return encode(data) as Wire<T>;
}

/** `other` turns a stand-in back into an object. */
export function fromWire<T, StandIn>(data: Wire<T>, other?: (standIn: StandIn) => unknown): T {
  const pairs = <Key, Entry>(wire: readonly unknown[]): [Key, Entry][] => {
    const entries: [Key, Entry][] = [];
    for (let at = 1; at < wire.length; at += 2) entries.push([decode(wire[at]) as Key, decode(wire[at + 1]) as Entry]);
    return entries;
  };
  const decode = (wire: unknown): unknown => {
    if (!Array.isArray(wire)) return wire;
    switch (wire[0] as Tag) {
      case Tag.Array:
        return wire[1].map(decode);
      case Tag.Object:
        return Object.fromEntries(pairs<string, unknown>(wire));
      case Tag.Hash:
        return new Hash(pairs<Value, Value>(wire));
      case Tag.Map:
        return new Map(pairs(wire));
      case Tag.Set:
        return new Set(wire[1].map(decode));
      case Tag.Float:
        return new Float(wire[1]);
      case Tag.Rich:
        return fromRichData(decode(wire[1]) as Value);
      case Tag.Source:
        return new Source(wire[1], wire[2]);
      case Tag.Error:
        return errorFrom(decode(wire[1]) as ErrorData, wire[2]);
      case Tag.Other:
        return other?.(decode(wire[1]) as StandIn);
    }
  };
  return decode(data) as T;
}

function isFunction(value: unknown): boolean {
  return typeof value === 'function';
}

/** A span is often a syntax node, with a whole tree below it. */
function bare(span: Span | undefined): Span | undefined {
  return span && { source: span.source, start: span.start, end: span.end };
}

function errorData({
  message,
  kind,
  errorCode,
  rubyClass,
  span,
  place,
  hint,
  notes,
  chain,
  evaluating,
}: PupcError): ErrorData {
  const bareNote = (note: Note): Note => ({ message: note.message, span: bare(note.span) });
  return {
    message,
    kind,
    errorCode,
    rubyClass,
    span: bare(span),
    place: place && { file: place.file, line: place.line, column: place.column },
    hint,
    notes: notes.map(bareNote),
    chain: chain.map(bareNote),
    evaluating,
  };
}

function errorFrom(data: ErrorData, cause: Error | undefined): PupcError {
  const error = new PupcError(data.message, data);
  error.evaluating = data.evaluating;
  error.chain.push(...data.chain);
  if (cause) error.cause = cause;
  return error;
}

// Puppet's rich-data form, as a catalog has it: types by name, symbols as strings, and no local references.
import { bytesFromText, isValidText } from '../../base/bytes.js';
import { PupcError } from '../../base/errors.js';
import { BINARY } from '../../text/encodings.js';
import { rubyClassName, withArticle } from '../../values/printing.js';
import { ResourceReference } from '../../values/reference.js';
import { Regexp } from '../../values/regexp.js';
import { DEFAULT, RubySymbol, Sensitive, Type } from '../../values/rich.js';
import { assertReadable, encodedText, isText } from '../../values/strings.js';
import { Float, Hash, type Rich, type Value } from '../../values/value.js';
import { ObjectInstance, objectSignatures } from '../objects/instance.js';
import { StructElement } from './struct-element.js';
import { TYPE_KEY, UnresolvedData, VALUE_KEY, WRITTEN_AS_TEXT } from './tags.js';
import { describeType } from './type-attributes.js';

export interface RichDataOptions {
  /** Takes the complaint about a Ruby object that has to become a string. Without it, that is an error. */
  readonly warn?: ((message: string) => void) | undefined;
  /** What the complaint calls the value. */
  readonly prefix?: string | undefined;
}

/** Gives only undef, booleans, numbers, strings, arrays, and hashes with string keys. */
export function toRichData(value: Value, options: RichDataOptions = {}): Value {
  return new DataWriter(options).convert(value);
}

/** Whether JSON can hold the keys as they are. */
export function hasPlainKeys(hash: ReadonlyMap<Value, Value>): boolean {
  for (const key of hash.keys()) if (!isText(key) || key === TYPE_KEY) return false;
  return true;
}

function tagged(typeName: string, value?: Value): Hash {
  return Hash.of({ [TYPE_KEY]: typeName, [VALUE_KEY]: value });
}

/** In the order of the arguments of `new`. Only the defaults at the end are left out. */
function writtenAttributes(object: ObjectInstance): Hash {
  const [, { names }] = objectSignatures(object.type);
  const given = object.initHash();
  const count = names.findLastIndex((name) => given.has(name)) + 1;
  return new Hash(names.slice(0, count).map((name) => [name, object.get(name) ?? null]));
}

class DataWriter {
  private readonly path: Value[] = [];
  private readonly openTypes = new Set<Type>();

  constructor(private readonly options: RichDataOptions) {}

  convert(value: Value): Value {
    if (isText(value)) {
      assertReadable('a Deferred value or an object', value);
      const { text, encoding } = encodedText(value);
      return encoding !== BINARY && isValidText(text) ? text : tagged('Binary', bytesFromText(text).toString('base64'));
    }
    if (typeof value !== 'object' || value === null || value instanceof Float) return value;
    if (Array.isArray(value)) return value.map((element, index) => this.child(index, element));
    if (!(value instanceof Hash)) return this.rich(value);
    if (hasPlainKeys(value)) return this.fill(new Hash(), value);
    return tagged(
      'Hash',
      [...value].flatMap(([key, entry]) => [this.convert(key), this.child(key, entry)]),
    );
  }

  private rich(value: Rich): Value {
    if (value === DEFAULT) return tagged('Default');
    if (value instanceof RubySymbol || value instanceof ResourceReference) return value.toString();
    if (value instanceof Sensitive) return tagged('Sensitive', this.convert(value.value));
    if (value instanceof Regexp) return tagged('Regexp', value.pattern);
    if (value instanceof UnresolvedData) return value.data;
    if (value instanceof StructElement) {
      return this.fill(tagged(value.typeName), Hash.of({ key_type: value.keyType, value_type: value.valueType }));
    }
    if (value instanceof Type) return this.type(value);
    if (value instanceof ObjectInstance) return this.fill(tagged(value.typeName), writtenAttributes(value));
    return WRITTEN_AS_TEXT.has(value.typeName) ? tagged(value.typeName, value.toString()) : this.unknown(value);
  }

  private type(type: Type): Hash {
    const [name, attributes] = describeType(type);
    if (this.openTypes.has(type)) {
      throw new PupcError(
        `Endless recursion detected when attempting to serialize value of class Puppet::Pops::Types::P${name}`,
      );
    }
    this.openTypes.add(type);
    const data = this.fill(tagged(`Pcore::${name}`), attributes);
    this.openTypes.delete(type);
    return data;
  }

  private unknown(value: Rich): string {
    const { prefix = '', warn } = this.options;
    const path = this.path.map((key) => (typeof key === 'string' ? `['${key}']` : `[${key}]`)).join('');
    const message = `${prefix}${path} contains ${withArticle(rubyClassName(value))} value. It will be converted to the String '${value}'`;
    if (!warn) throw new PupcError(message);
    warn(message);
    return value.toString();
  }

  private fill(data: Hash, entries: Hash): Hash {
    for (const [key, entry] of entries) data.set(key, this.child(key, entry));
    return data;
  }

  private child(key: Value, value: Value): Value {
    this.path.push(key);
    const data = this.convert(value);
    this.path.pop();
    return data;
  }
}

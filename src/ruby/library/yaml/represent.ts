import { isValidText } from '../../../base/bytes.js';
import { TaggedYaml, YamlTime } from '../../../formats/index.js';
import { Regexp } from '../../../values/regexp.js';
import { RubySymbol } from '../../../values/rich.js';
import { Float, Hash, type Value } from '../../../values/value.js';
import {
  asArray,
  asInt,
  BINARY,
  iterate,
  RArray,
  RClass,
  RHash,
  RModule,
  RObject,
  RRange,
  RRegexp,
  RString,
  RSymbol,
  type RValue,
  str,
  toS,
  truthy,
  type VM,
} from '../../api.js';
import { unicodeText } from '../../core/string/transcoding.js';

/** Turns Ruby's objects into what the YAML writer takes, keeping their identity for its anchors. */
export class Representer {
  private readonly made = new Map<RValue, Value>();

  constructor(private readonly vm: VM) {}

  value(object: RValue): Value {
    const { vm } = this;
    if (typeof object !== 'object' || object === null || object instanceof Float) return object;
    if (object instanceof RSymbol) return new RubySymbol(object.name);
    const known = this.made.get(object);
    if (known !== undefined) return known;
    if (vm.dispatchClass(object).findMethod('encode_with')) return this.encoded(object);
    const name = vm.className(object);
    if (object instanceof RString)
      return name === 'String' ? this.text(object) : new TaggedYaml(`!ruby/string:${name}`, object.text);
    if (object instanceof RArray || object instanceof RHash) return this.collection(object, name);
    if (object instanceof RRegexp) return this.keep(object, new Regexp(object.regex));
    if (object instanceof RRange) {
      return this.fields(object, '!ruby/range', [
        ['begin', object.begin],
        ['end', object.end],
        ['excl', object.exclusive],
      ]);
    }
    if (object instanceof RModule)
      throw vm.unsupported(`to_yaml of a ${object instanceof RClass ? 'class' : 'module'}`);
    if (name === 'Time' || name === 'Date') return this.keep(object, this.time(object, name));
    if (name === 'Set') {
      const members = asArray(vm, vm.send(object, 'to_a')).items;
      return this.fields(object, '!ruby/object:Set', [['hash', new RHash(members.map((member) => [member, true]))]]);
    }
    const variables = object.ivarNames().map((ivar): Field => [ivar.slice(1), object.getIvar(ivar) ?? null]);
    const suffix = name === 'Object' || name.startsWith('#') ? '' : `:${name}`;
    if (vm.isA(object, 'Struct')) {
      const members = asArray(vm, vm.send(object, 'members')).items;
      const fields = members.map((member): Field => [toS(vm, member), vm.send(object, '[]', [member])]);
      return this.fields(object, `!ruby/struct${suffix}`, [...fields, ...variables]);
    }
    // A native object keeps its state where Ruby would have had variables to dump.
    if (object.constructor !== RObject && !object.showsState) throw vm.unsupported(`to_yaml of a ${name}`);
    return this.fields(object, `!ruby/object${suffix}`, variables);
  }

  private text(string: RString): string {
    const { encoding } = string;
    const text = encoding === BINARY ? string.text : unicodeText(this.vm, string);
    if (encoding === BINARY || isValidText(text)) return text;
    throw this.vm.error('ArgumentError', `invalid byte sequence in ${encoding}`);
  }

  private keep(object: RValue, value: Value): Value {
    this.made.set(object, value);
    return value;
  }

  /** Psych goes through `each`, which modules redefine to sort a hash. */
  private collection(object: RArray | RHash, name: string): Value {
    const { vm } = this;
    const content = object instanceof RArray ? ([] as Value[]) : new Hash();
    const isPlain = name === 'Array' || name === 'Hash';
    if (!isPlain && object.ivarNames().length > 0) throw vm.unsupported(`to_yaml of a ${name} with instance variables`);
    const result = this.keep(
      object,
      isPlain ? content : new TaggedYaml(`!ruby/${content instanceof Hash ? 'hash' : 'array'}:${name}`, content),
    );
    const add = (args: RValue[]): void => {
      if (Array.isArray(content)) content.push(this.value(args[0]));
      else {
        const [key = null, entry = null] = args.length === 1 && args[0] instanceof RArray ? args[0].items : args;
        content.set(this.value(key), this.value(entry));
      }
    };
    if (!vm.isNative(object, 'each')) iterate(vm, object, add);
    else if (object instanceof RArray) for (const item of object.items) add([item]);
    else for (const { key, value } of object.entries()) add([key, value]);
    return result;
  }

  private fields(object: RValue, tag: string, fields: readonly Field[]): Value {
    const content = new Hash();
    const result = this.keep(object, new TaggedYaml(tag, content));
    for (const [name, value] of fields) content.set(new TaggedYaml('', name), this.value(value));
    return result;
  }

  private time(object: RValue, rubyClass: 'Time' | 'Date'): YamlTime {
    const { vm } = this;
    const ask = (name: string): number => asInt(vm, vm.send(object, name));
    if (rubyClass === 'Date') {
      const seconds = Number(toS(vm, vm.send(object, 'strftime', [str('%s')])));
      return new YamlTime(rubyClass, { seconds, nanoseconds: 0, offset: 0, zone: '' });
    }
    const zone = truthy(vm.send(object, 'utc?')) ? 'UTC' : '';
    return new YamlTime(rubyClass, { seconds: ask('to_i'), nanoseconds: ask('nsec'), offset: ask('utc_offset'), zone });
  }

  private encoded(object: RObject): Value {
    const { vm } = this;
    const coder = new Coder(vm, str(`!ruby/object:${vm.className(object)}`));
    vm.send(object, 'encode_with', [coder]);
    const content = this.value(coder.content);
    if (coder.isReplacement || (coder.tag === null && typeof content !== 'string')) return content;
    return this.keep(object, new TaggedYaml(toS(vm, coder.tag), content));
  }
}

type Field = readonly [name: string, value: RValue];

/** What `encode_with` fills in. */
export class Coder extends RObject {
  content: RValue = new RHash();
  /** The content is another object, to be dumped in this one's place. */
  isReplacement = false;

  constructor(
    vm: VM,
    public tag: RValue,
  ) {
    super(vm.classNamed('Psych::Coder'));
  }

  represent(tag: RValue, content: RValue, isReplacement = false): RValue {
    this.tag = tag;
    this.content = content;
    this.isReplacement = isReplacement;
    return content;
  }
}

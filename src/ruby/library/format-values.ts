import { TaggedYaml, YamlTime } from '../../formats/index.js';
import { Regexp } from '../../values/regexp.js';
import { RubySymbol } from '../../values/rich.js';
import { encodedText, isText, unboxed } from '../../values/strings.js';
import { Float, Hash, type Value } from '../../values/value.js';
import {
  asString,
  RArray,
  RHash,
  RObject,
  RRegexp,
  RString,
  type RValue,
  str,
  symbol,
  truthy,
  type VM,
} from '../api.js';
import { unicodeText } from '../core/string/transcoding.js';

/** The text of a string, or all that an IO holds. */
export function documentText(vm: VM, source: RValue): string {
  const isStream = !(source instanceof RString) && vm.respondsTo(source, 'read');
  return unicodeText(vm, asString(vm, isStream ? vm.send(source, 'read') : source));
}

export function readWholeFile(vm: VM, path: RValue): string {
  return documentText(vm, vm.send(vm.constant('File'), 'read', [path]));
}

export function isOn(options: RHash | undefined, name: string): boolean {
  return truthy(options?.option(name));
}

export interface RevivalOptions {
  readonly freeze?: boolean;
  readonly symbolKeys?: boolean;
}

/** Makes fresh objects, of which those that an alias shared are still shared. */
export function toRubyData(vm: VM, data: Value, options: RevivalOptions = {}): RValue {
  const made = new Map<Value, RValue>();
  const finish = (object: RValue): RValue => (options.freeze && object instanceof RObject ? object.freeze() : object);
  const convertKey = (key: Value): RValue => {
    if (typeof key !== 'string') return convert(key);
    return options.symbolKeys ? symbol(key) : str(key).freeze();
  };
  const convert = (value: Value): RValue => {
    if (isText(value)) return finish(new RString(unboxed(value), encodedText(value).encoding));
    if (typeof value !== 'object' || value === null || value instanceof Float) return value;
    if (value instanceof RubySymbol) return symbol(value.name);
    let object = made.get(value);
    if (object !== undefined) return object;
    if (Array.isArray(value)) object = new RArray(value.map(convert));
    else if (value instanceof Hash) {
      const hash = new RHash();
      value.forEach((entry, key) => {
        if (typeof key === 'string' && !options.symbolKeys) hash.addText(key, convert(entry));
        else hash.set(convertKey(key), convert(entry));
      });
      object = hash;
    } else if (value instanceof Regexp) object = new RRegexp(value.regex);
    else if (value instanceof TaggedYaml) object = revive(vm, value.tag, convert(value.content));
    else object = timeObject(vm, value as YamlTime);
    made.set(value, object);
    return finish(object);
  };
  return convert(data);
}

function timeObject(vm: VM, value: Value): RValue {
  if (!(value instanceof YamlTime)) throw vm.unsupported(`data of the kind ${value}`);
  if (value.rubyClass === 'Date') {
    vm.send(vm.main, 'require', [str('date')]);
    return vm.instantiate('Date', value.toString().split('-').map(Number));
  }
  const { seconds, nanoseconds, offset, zone } = value.time;
  const time = vm.send(vm.constant('Time'), 'at', [seconds, nanoseconds, symbol('nsec')]);
  return zone === 'UTC' ? vm.send(time, 'utc') : vm.send(time, 'getlocal', [offset]);
}

function revive(vm: VM, tag: string, content: RValue): RValue {
  if (tag === '!ruby/range' && content instanceof RHash) {
    return vm.instantiate(
      'Range',
      ['begin', 'end', 'excl'].map((name) => content.getText(name) ?? null),
    );
  }
  const [, kind, name = 'Object'] = /^!ruby\/(object|struct)(?::(.+))?$/.exec(tag) ?? [];
  if (!kind || !(content instanceof RHash)) throw vm.unsupported(`YAML tag ${tag}`);
  if (vm.findConstant(name) === undefined) throw vm.error('ArgumentError', `undefined class/module ${name}`);
  const object = vm.allocate(vm.classNamed(name));
  if (kind === 'object' && (object.constructor !== RObject || vm.respondsTo(object, 'init_with'))) {
    throw vm.unsupported(`YAML tag ${tag}`);
  }
  for (const { key, value } of content.entries()) {
    if (kind === 'struct') vm.send(object, '[]=', [key, value]);
    else object.setIvar(`@${asString(vm, key).text}`, value);
  }
  return object;
}

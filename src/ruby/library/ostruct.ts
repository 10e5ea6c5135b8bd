import {
  arityMessage,
  asName,
  eql,
  equal,
  guardRecursion,
  hashCode,
  inspect,
  type Library,
  MANY,
  type Methods,
  NativeProc,
  RHash,
  RObject,
  type RValue,
  splat,
  str,
  symbol,
  type VM,
} from '../api.js';
import { yielding } from '../core/enumerator/enumerator.js';
import { digInto } from '../core/hash/access.js';
import { noMethodError } from '../runtime/missing.js';

class ROpenStruct extends RObject {
  /** By symbol. */
  fields = new RHash();

  override copy(): this {
    const copy = super.copy();
    copy.fields = this.fields.copy();
    return copy;
  }
}

function read(vm: VM, self: ROpenStruct, key: RValue): RValue {
  return self.fields.option(asName(vm, key)) ?? null;
}

/** A field hides any method that a plain OpenStruct has, such as `method`, but none that a subclass adds. */
function addAccessors(vm: VM, self: ROpenStruct, name: string): void {
  const hidden = vm.classOf(self).findMethod(name);
  if (hidden && !vm.classNamed('OpenStruct').descendsFrom(hidden.owner)) return;
  const singleton = vm.singletonClass(self);
  singleton.defineNative<ROpenStruct>(name, [0, 0, (_vm, struct) => struct.fields.option(name) ?? null]);
  singleton.defineNative<ROpenStruct>(`${name}=`, [1, 1, (_vm, struct, [value]) => write(vm, struct, name, value)]);
}

function write(vm: VM, self: ROpenStruct, name: string, value: RValue): RValue {
  const isNew = !self.fields.has(symbol(name));
  if (self.frozen && !isNew) throw vm.frozenError(self.fields);
  if (self.frozen) throw vm.error('FrozenError', `can't modify frozen object: ${inspect(vm, self)}`);
  if (isNew) addAccessors(vm, self, name);
  self.fields.set(symbol(name), value);
  return value;
}

function missing(vm: VM, self: ROpenStruct, [key, ...args]: RValue[]): RValue {
  const name = asName(vm, key);
  if (/[^=]=$/.test(name)) {
    if (args.length !== 1) throw vm.error('ArgumentError', arityMessage(args.length, 1, 1));
    return write(vm, self, name.slice(0, -1), args[0]);
  }
  if (args.length === 0) return read(vm, self, key);
  throw noMethodError(vm, self, name);
}

function describe(vm: VM, self: ROpenStruct): string {
  const list = (): string =>
    Array.from(self.fields.entries(), ({ key, value }) => ` ${asName(vm, key)}=${inspect(vm, value)}`).join(',');
  return `#<${vm.className(self)}${guardRecursion(vm, 'inspect', self, ' ...', list)}>`;
}

const methods: Methods<ROpenStruct> = {
  initialize: [
    0,
    1,
    (vm, self, [source = null]) => {
      const add = new NativeProc((args) => {
        const [key, value] = args.length === 1 ? splat(vm, args[0]) : args;
        return write(vm, self, asName(vm, vm.send(key, 'to_sym')), value);
      });
      return source === null ? null : vm.send(source, 'each_pair', [], add);
    },
  ],
  initialize_dup: [
    1,
    1,
    (vm, self) => {
      for (const key of self.fields.keys()) addAccessors(vm, self, asName(vm, key));
      return self;
    },
  ],
  '[]': [1, 1, (vm, self, [key]) => read(vm, self, key)],
  '[]=': [2, 2, (vm, self, [key, value]) => write(vm, self, asName(vm, key), value)],
  dig: [1, MANY, (vm, self, [key, ...rest]) => digInto(vm, read(vm, self, key), rest)],
  delete_field: [
    1,
    1,
    (vm, self, [key], block) => {
      self.modify(vm);
      const name = asName(vm, key);
      const value = self.fields.delete(symbol(name));
      if (value !== undefined) {
        for (const accessor of [name, `${name}=`]) vm.singletonClass(self).setMethod(accessor, 'removed');
        return value;
      }
      if (block) return block.call([]);
      throw vm.error('NameError', `no field \`${name}' in ${inspect(vm, self)}`).with('name', symbol(name));
    },
  ],
  each_pair: yielding(
    'each_pair',
    (vm, self: ROpenStruct, block) => {
      vm.send(self.fields, 'each', [], block);
      return self;
    },
    { size: (_vm, self) => self.fields.size },
  ),
  to_h: [0, 0, (vm, self, _args, block) => vm.send(self.fields.copy(), 'to_h', [], block)],
  'table marshal_dump': [0, 0, (_vm, self) => self.fields],
  'inspect to_s': [0, 0, (vm, self) => str(describe(vm, self))],
  '==': [1, 1, (vm, self, [other]) => other instanceof ROpenStruct && equal(vm, self.fields, other.fields)],
  'eql?': [1, 1, (_vm, self, [other]) => other instanceof ROpenStruct && eql(self.fields, other.fields)],
  hash: [0, 0, (_vm, self) => hashCode(self.fields)],
};

const privateMethods: Methods<ROpenStruct> = { method_missing: [1, MANY, missing] };

export const ostructLibrary: Library = {
  definitions: { OpenStruct: { superclass: 'Object', allocate: () => new ROpenStruct(), methods, privateMethods } },
};

import {
  arityMessage,
  asInt,
  asName,
  type Definitions,
  eql,
  equal,
  guardRecursion,
  hashCode,
  inspect,
  MANY,
  type Methods,
  RArray,
  type RClass,
  RHash,
  RObject,
  type RProc,
  RString,
  RSymbol,
  type RValue,
  str,
  symbol,
  takeKeywords,
  toS,
  truthy,
  type VM,
} from '../api.js';
import { valuesAt } from './array/reading.js';
import { yielding } from './enumerator/enumerator.js';
import { digInto } from './hash/access.js';

interface Layout {
  readonly members: readonly RSymbol[];
  readonly takesKeywords: boolean;
}

class RStruct extends RObject {
  values: RValue[];

  constructor(readonly layout: Layout) {
    super();
    this.values = layout.members.map(() => null);
  }

  override copy(): this {
    const copy = super.copy();
    copy.values = this.values.slice();
    return copy;
  }
}

function placeOf(vm: VM, { layout, values }: RStruct, key: RValue): number {
  if (key instanceof RSymbol || key instanceof RString) {
    const name = asName(vm, key);
    const place = layout.members.indexOf(symbol(name));
    if (place < 0) throw vm.error('NameError', `no member '${name}' in struct`).with('name', key);
    return place;
  }
  const offset = asInt(vm, key);
  if (offset >= -values.length && offset < values.length) return offset < 0 ? offset + values.length : offset;
  throw vm.error(
    'IndexError',
    `offset ${offset} too ${offset < 0 ? 'small' : 'large'} for struct(size:${values.length})`,
  );
}

function assign(vm: VM, self: RStruct, place: number, value: RValue): RValue {
  self.modify(vm);
  self.values[place] = value;
  return value;
}

function initialize(vm: VM, self: RStruct, args: RValue[]): RValue {
  self.modify(vm);
  const { members, takesKeywords } = self.layout;
  const [fields] = args;
  if (!takesKeywords || args.length === 0) {
    if (args.length > members.length) throw vm.error('ArgumentError', 'struct size differs');
    self.values = members.map((_, at) => args[at] ?? null);
  } else if (args.length === 1 && fields instanceof RHash) {
    const unknown = fields.keys().filter((key) => !members.includes(symbol(toS(vm, key))));
    if (unknown.length > 0)
      throw vm.error('ArgumentError', `unknown keywords: ${unknown.map((key) => toS(vm, key)).join(', ')}`);
    for (const { key, value } of fields.entries()) self.values[placeOf(vm, self, key)] = value;
  } else throw vm.error('ArgumentError', arityMessage(args.length, 0, 0));
  return null;
}

function toHash({ layout, values }: RStruct): RHash {
  return new RHash(layout.members.map((member, at) => [member, values[at]]));
}

function inspectStruct(vm: VM, self: RStruct): string {
  const { name = '' } = vm.classOf(self);
  return guardRecursion(vm, 'inspect', self, `#<struct ${vm.className(self)}:...>`, () => {
    const fields = self.layout.members.map((member, at) => {
      const label = /^[a-z_]\w*$/i.test(member.name) ? member.name : inspect(vm, member);
      return `${label}=${inspect(vm, self.values[at])}`;
    });
    return `#<struct ${name}${name && ' '}${fields.join(', ')}>`;
  });
}

function isSibling(vm: VM, self: RStruct, other: RValue): other is RStruct {
  return other instanceof RStruct && vm.classOf(self) === vm.classOf(other);
}

const methods: Methods<RStruct> = {
  initialize: [0, MANY, initialize],
  '[]': [1, 1, (vm, self, [key]) => self.values[placeOf(vm, self, key)]],
  '[]=': [2, 2, (vm, self, [key, value]) => assign(vm, self, placeOf(vm, self, key), value)],
  dig: [
    1,
    MANY,
    (vm, self, [key, ...rest]) => {
      const value =
        key instanceof RSymbol || key instanceof RString
          ? toHash(self).option(asName(vm, key))
          : self.values.at(asInt(vm, key));
      return digInto(vm, value ?? null, rest);
    },
  ],
  values_at: [
    0,
    MANY,
    (vm, self, keys) =>
      valuesAt(
        vm,
        self.values,
        keys.map((key) => (typeof key === 'number' ? placeOf(vm, self, key) : key)),
      ),
  ],
  members: [0, 0, (_vm, self) => new RArray([...self.layout.members])],
  'to_a values deconstruct': [0, 0, (_vm, self) => new RArray(self.values.slice())],
  to_h: [0, 0, (vm, self, _args, block) => vm.send(toHash(self), 'to_h', [], block)],
  deconstruct_keys: [
    1,
    1,
    (vm, self, [keys]) => (keys instanceof RArray ? vm.send(toHash(self), 'slice', keys.items.slice()) : toHash(self)),
  ],
  'size length': [0, 0, (_vm, self) => self.values.length],
  each: yielding('each', (_vm, self, block) => {
    for (const value of self.values) block.call1(value);
    return self;
  }),
  each_pair: yielding('each_pair', (vm, self, block) => {
    vm.send(toHash(self), 'each', [], block);
    return self;
  }),
  '==': [
    1,
    1,
    (vm, self, [other]) =>
      isSibling(vm, self, other) &&
      guardRecursion(vm, '==', self, true, () => self.values.every((value, at) => equal(vm, value, other.values[at]))),
  ],
  'eql?': [
    1,
    1,
    (vm, self, [other]) => isSibling(vm, self, other) && eql(new RArray(self.values), new RArray(other.values)),
  ],
  hash: [0, 0, (_vm, self) => hashCode(new RArray(self.values))],
  'inspect to_s': [0, 0, (vm, self) => str(inspectStruct(vm, self))],
};

function construct(vm: VM, klass: RClass, args: RValue[], block: RProc | undefined): RValue {
  const struct = vm.allocate(klass);
  vm.send(struct, 'initialize', args, block);
  return struct;
}

function defineStruct(vm: VM, parent: RClass, args: RValue[], body: RProc | undefined): RClass {
  const keywordInit = takeKeywords(vm, args, ['keyword_init'])?.option('keyword_init') ?? null;
  const name = args[0] instanceof RString || args[0] === null ? args.shift() : undefined;
  const members = args.map((member) => symbol(asName(vm, member)));
  const repeated = members.find((member, at) => members.indexOf(member) !== at);
  if (repeated) throw vm.error('ArgumentError', `duplicate member: ${repeated.name}`);
  const layout = { members, takesKeywords: truthy(keywordInit) };
  const klass = vm.newClass(parent);
  klass.allocate = () => new RStruct(layout);
  if (name instanceof RString) {
    if (!/^\p{Lu}/u.test(name.text)) throw vm.error('NameError', `identifier ${name.text} needs to be constant`);
    parent.setConstant(name.text, klass);
  }
  const statics: Methods<RClass> = {
    'new []': [0, MANY, construct],
    members: [0, 0, () => new RArray([...members])],
    'keyword_init?': [0, 0, () => (keywordInit === null ? null : layout.takesKeywords)],
    inspect: [0, 0, (_vm, self) => str(vm.nameOf(self) + (layout.takesKeywords ? '(keyword_init: true)' : ''))],
  };
  vm.singletonClass(klass).addMethods(statics);
  for (const [place, member] of members.entries()) {
    klass.defineNative<RStruct>(member.name, [0, 0, (_vm, self) => self.values[place]]);
    klass.defineNative<RStruct>(`${member.name}=`, [1, 1, (_vm, self, [value]) => assign(vm, self, place, value)]);
  }
  vm.send(parent, 'inherited', [klass]);
  body?.callAs(klass, [klass], klass);
  return klass;
}

export const structClass: Definitions = {
  Struct: {
    superclass: 'Object',
    includes: ['Enumerable'],
    allocate: null,
    methods,
    statics: { new: [1, MANY, defineStruct] },
  },
};

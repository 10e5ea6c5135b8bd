import {
  guardRecursion,
  hashCode,
  inspect,
  type Library,
  MANY,
  type Methods,
  type NativeMethod,
  RArray,
  type RClass,
  RHash,
  RObject,
  type RProc,
  type RValue,
  str,
  type VM,
} from '../api.js';
import { changing } from '../core/declarations.js';
import { filteringMethods } from '../core/enumerable/filtering.js';
import { itemsOf } from '../core/enumerable/traversal.js';
import { yielding } from '../core/enumerator/enumerator.js';
import { eachEntry } from '../core/hash/access.js';

class RSet extends RObject {
  /** Each member is a key, as in Ruby's own Set. */
  members = new RHash();

  override modify(vm: VM): void {
    if (this.frozen) throw vm.frozenError(this.members);
    super.modify(vm);
  }

  override copy(): this {
    const copy = super.copy();
    copy.members = this.members.copy();
    return copy;
  }
}

function elementsOf(vm: VM, source: RValue): RValue[] {
  if (source instanceof RSet) return source.members.keys();
  if (!vm.respondsTo(source, 'each')) throw vm.error('ArgumentError', 'value must be enumerable');
  return itemsOf(vm, source);
}

function addAll(vm: VM, set: RSet, items: readonly RValue[]): RSet {
  for (const item of items) set.members.set(item, true);
  vm.checkSize(set.members.size);
  return set;
}

function refill(vm: VM, set: RSet, items: readonly RValue[]): RSet {
  set.modify(vm);
  set.members.clear();
  return addAll(vm, set, items);
}

/** A new set of the same class. */
function setLike(vm: VM, model: RSet, items: readonly RValue[]): RSet {
  const set = vm.allocate(vm.classOf(model)) as RSet;
  set.members.byIdentity = model.members.byIdentity;
  return addAll(vm, set, items);
}

function subtract(vm: VM, set: RSet, [other]: RValue[]): RSet {
  for (const item of elementsOf(vm, other)) set.members.delete(item);
  return set;
}

/** The order is that of the operand, unless it is the larger set. */
function intersection(vm: VM, self: RSet, [other]: RValue[]): RSet {
  if (other instanceof RSet && other.members.size > self.members.size) return intersection(vm, other, [self]);
  return setLike(
    vm,
    self,
    elementsOf(vm, other).filter((item) => self.members.has(item)),
  );
}

function isSubset({ members }: RSet, other: RSet): boolean {
  return members.size <= other.members.size && members.keys().every((item) => other.members.has(item));
}

/** -1 for a proper subset, 0 for an equal set, 1 for a proper superset. */
function inclusion(self: RSet, other: RSet): number | null {
  const order = Math.sign(self.members.size - other.members.size);
  return (order > 0 ? isSubset(other, self) : isSubset(self, other)) ? order : null;
}

function relation(...orders: number[]): NativeMethod<RSet> {
  return [
    1,
    1,
    (vm, self, [other]) => {
      if (!(other instanceof RSet)) throw vm.error('ArgumentError', 'value must be a set');
      return orders.includes(inclusion(self, other) ?? Number.NaN);
    },
  ];
}

function flattened(vm: VM, set: RSet, open: readonly RSet[] = []): RValue[] {
  if (open.includes(set)) throw vm.error('ArgumentError', 'tried to flatten recursive Set');
  return set.members.keys().flatMap((item) => (item instanceof RSet ? flattened(vm, item, [...open, set]) : [item]));
}

function classify(vm: VM, self: RSet, block: RProc): RHash {
  const classes = new RHash();
  for (const item of self.members.keys()) {
    const key = block.call1(item);
    classes.set(key, addAll(vm, (classes.get(key) as RSet | undefined) ?? setLike(vm, self, []), [item]));
  }
  return classes;
}

const methods: Methods<RSet> = {
  initialize: changing(0, 1, (vm, self, [source = null], block) => {
    const items = source === null ? [] : elementsOf(vm, source);
    addAll(vm, self, block ? items.map((item) => block.call1(item)) : items);
  }),
  'add <<': changing(1, 1, addAll),
  'add?': [1, 1, (vm, self, args) => (self.members.has(args[0]) ? null : vm.send(self, 'add', args))],
  delete: changing(1, 1, (_vm, self, [item]) => self.members.delete(item)),
  'delete?': [1, 1, (vm, self, args) => (self.members.has(args[0]) ? vm.send(self, 'delete', args) : null)],
  merge: changing(1, 1, (vm, self, [other]) => addAll(vm, self, elementsOf(vm, other))),
  subtract: changing(1, 1, subtract),
  replace: [1, 1, (vm, self, [other]) => refill(vm, self, elementsOf(vm, other))],
  clear: [0, 0, (vm, self) => refill(vm, self, [])],
  reset: [0, 0, (vm, self) => refill(vm, self, self.members.keys())],
  ...filteringMethods<RSet>((vm, self, keeps) => {
    const members = self.members.keys();
    return (
      refill(
        vm,
        self,
        members.filter((item) => keeps([item])),
      ).members.size < members.length
    );
  }),
  'map! collect!': yielding('collect!', (vm, self, block) =>
    refill(
      vm,
      self,
      self.members.keys().map((item) => block.call1(item)),
    ),
  ),
  flatten: [0, 0, (vm, self) => setLike(vm, self, flattened(vm, self))],
  'flatten!': [
    0,
    0,
    (vm, self) =>
      self.members.keys().some((item) => item instanceof RSet) ? refill(vm, self, flattened(vm, self)) : null,
  ],
  compare_by_identity: changing(0, 0, (vm, self) => vm.send(self.members, 'compare_by_identity')),
  'compare_by_identity?': [0, 0, (_vm, self) => self.members.byIdentity],

  'include? member? ===': [1, 1, (_vm, self, [item]) => self.members.has(item)],
  'size length': [0, 0, (_vm, self) => self.members.size],
  'empty?': [0, 0, (_vm, self) => self.members.size === 0],
  each: yielding('each', (_vm, self, block) => {
    eachEntry(self.members, ({ key }) => void block.call1(key));
    return self;
  }),
  classify: yielding('classify', classify),
  divide: yielding('divide', (vm, self, block) => {
    if (block.arity === 2) throw vm.unsupported('Set#divide by a relation');
    return setLike(vm, self, classify(vm, self, block).values());
  }),
  to_a: [0, 0, (_vm, self) => new RArray(self.members.keys())],
  join: [0, 1, (vm, self, args) => vm.send(new RArray(self.members.keys()), 'join', args)],
  'inspect to_s': [
    0,
    0,
    (vm, self) => {
      const list = (): string =>
        self.members
          .keys()
          .map((item) => inspect(vm, item))
          .join(', ');
      return str(`#<${vm.className(self)}: {${guardRecursion(vm, 'inspect', self, '...', list)}}>`);
    },
  ],

  '| + union': [1, 1, (vm, self, [other]) => setLike(vm, self, self.members.keys().concat(elementsOf(vm, other)))],
  '- difference': [1, 1, (vm, self, args) => subtract(vm, setLike(vm, self, self.members.keys()), args)],
  '& intersection': [1, 1, intersection],
  '^': [
    1,
    1,
    (vm, self, [other]) => {
      const set = setLike(vm, self, elementsOf(vm, other));
      for (const item of self.members.keys()) if (set.members.delete(item) === undefined) set.members.set(item, true);
      return set;
    },
  ],
  'intersect?': [1, 1, (vm, self, args) => intersection(vm, self, args).members.size > 0],
  'disjoint?': [1, 1, (vm, self, args) => intersection(vm, self, args).members.size === 0],
  'subset? <=': relation(-1, 0),
  'proper_subset? <': relation(-1),
  'superset? >=': relation(0, 1),
  'proper_superset? >': relation(1),
  '<=>': [1, 1, (_vm, self, [other]) => (other instanceof RSet ? inclusion(self, other) : null)],
  '== eql?': [1, 1, (_vm, self, [other]) => other instanceof RSet && inclusion(self, other) === 0],
  hash: [0, 0, (_vm, self) => hashCode(self.members)],
};

const statics: Methods<RClass> = { '[]': [0, MANY, (vm, klass, items) => vm.instantiate(klass, [new RArray(items)])] };

const enumerableMethods: Methods = {
  to_set: [
    0,
    MANY,
    (vm, self, [klass = vm.classNamed('Set'), ...rest], block) => {
      const isSetAlready = vm.classOf(self) === klass && klass === vm.classNamed('Set') && !block && rest.length === 0;
      return isSetAlready ? self : vm.send(klass, 'new', [self, ...rest], block);
    },
  ],
};

export const setLibrary: Library = {
  definitions: {
    Set: { superclass: 'Object', includes: ['Enumerable'], allocate: () => new RSet(), methods, statics },
    Enumerable: { methods: enumerableMethods },
  },
};

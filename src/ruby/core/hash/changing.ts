import {
  arityMessage,
  asHash,
  type HashEntry,
  MANY,
  type Methods,
  type RHash,
  RProc,
  type RValue,
  tryConvert,
  type VM,
} from '../../api.js';
import { changing } from '../declarations.js';
import { filteringMethods } from '../enumerable/filtering.js';
import { enumeratorFor, sizeOfReceiver, yielding } from '../enumerator/enumerator.js';
import { eachEntry, iterating } from './access.js';
import { pairOf, transformKeys } from './reading.js';

/** True where anything was deleted. */
function deleteEntries(vm: VM, hash: RHash, test: (entry: HashEntry) => boolean): boolean {
  hash.modify(vm);
  const { size } = hash;
  eachEntry(hash, (entry) => void (test(entry) && hash.delete(entry.key)));
  return hash.size < size;
}

function update(vm: VM, self: RHash, others: RValue[], block?: RProc): RHash {
  for (const other of others) {
    for (const { key, value } of asHash(vm, other).entries()) {
      const old = block && self.entry(key);
      self.set(key, block && old ? block.call([old.key, old.value, value]) : value);
    }
  }
  vm.checkSize(self.size);
  return self;
}

function setDefaultProc(vm: VM, hash: RHash, proc: RProc | undefined): void {
  if (proc?.isLambda && proc.arity !== 2 && (proc.arity >= 0 || proc.arity < -3)) {
    const arity = proc.arity < 0 ? -proc.arity - 1 : proc.arity;
    throw vm.error('TypeError', `default_proc takes two arguments (2 for ${arity})`);
  }
  hash.defaultValue = null;
  hash.defaultProc = proc;
}

export const changingMethods: Methods<RHash> = {
  initialize: changing(0, 1, (vm, self, args, block) => {
    if (block && args.length > 0) throw vm.error('ArgumentError', arityMessage(1, 0, 0));
    setDefaultProc(vm, self, block);
    self.defaultValue = args[0] ?? null;
  }),
  '[]= store': [
    2,
    2,
    (vm, self, args) => {
      self.modify(vm);
      vm.checkSize(self.set(args[0], args[1]).size);
      return args[1];
    },
  ],
  delete: [
    1,
    1,
    (vm, self, [key], block) => {
      self.modify(vm);
      const value = self.delete(key);
      return value === undefined && block ? block.call1(key) : (value ?? null);
    },
  ],
  shift: [
    0,
    0,
    (vm, self) => {
      self.modify(vm);
      const [first] = self.entries();
      if (!first) return vm.send(self, 'default', [null]);
      self.delete(first.key);
      return pairOf(first);
    },
  ],
  clear: changing(0, 0, (_vm, self) => self.clear()),
  rehash: changing(0, 0, (_vm, self) => self.rehash()),
  replace: changing(1, 1, (vm, self, [value]) => {
    const other = asHash(vm, value);
    if (other === self) return;
    self.clear();
    self.byIdentity = other.byIdentity;
    self.defaultValue = other.defaultValue;
    self.defaultProc = other.defaultProc;
    update(vm, self, [other]);
  }),
  'merge! update': changing(0, MANY, update),
  merge: [
    0,
    MANY,
    (vm, self, others, block) => {
      const merged = self.copy();
      merged.klass = self.klass?.real === vm.classes.hash ? undefined : self.klass?.real;
      merged.ivars = undefined;
      return update(vm, merged, others, block);
    },
  ],
  ...filteringMethods<RHash>((vm, self, keeps) => deleteEntries(vm, self, ({ key, value }) => !keeps([key, value]))),
  'compact!': [0, 0, (vm, self) => (deleteEntries(vm, self, ({ value }) => value === null) ? self : null)],
  'transform_values!': yielding('transform_values!', (vm, self, block) => {
    self.modify(vm);
    iterating(self, () => self.changeValues((value) => block.call1(value)));
    return self;
  }),
  'transform_keys!': [
    0,
    1,
    (vm, self, [mapping], block) => {
      if (mapping === undefined && !block) return enumeratorFor(vm, self, 'transform_keys!', [], sizeOfReceiver);
      self.modify(vm);
      const transformed = transformKeys(vm, self, mapping, block);
      self.clear();
      return update(vm, self, [transformed]);
    },
  ],
  'default=': changing(1, 1, (_vm, self, [value]) => {
    self.defaultValue = value;
    self.defaultProc = undefined;
  }),
  'default_proc=': changing(1, 1, (vm, self, [value]) => {
    const proc = value === null ? undefined : tryConvert(vm, value, RProc, 'Proc', 'to_proc');
    if (value !== null && !proc) {
      throw vm.error('TypeError', `wrong default_proc type ${vm.className(value)} (expected Proc)`);
    }
    setDefaultProc(vm, self, proc);
  }),
  compare_by_identity: changing(0, 0, (_vm, self) => {
    self.byIdentity = true;
    self.rehash();
  }),
};

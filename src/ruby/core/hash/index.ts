import {
  type Definitions,
  MANY,
  type Methods,
  type RClass,
  RHash,
  type RValue,
  tryArray,
  tryHash,
  type VM,
} from '../../api.js';
import { changingMethods } from './changing.js';
import { readingMethods } from './reading.js';

function hashFrom(vm: VM, klass: RClass, args: RValue[]): RHash {
  const hash = vm.allocate(klass) as RHash;
  const source = args.length === 1 ? (tryHash(vm, args[0]) ?? tryArray(vm, args[0])) : undefined;
  if (source instanceof RHash) for (const { key, value } of source.entries()) hash.set(key, value);
  else if (source) {
    for (const [index, item] of source.items.entries()) {
      const pair = tryArray(vm, item)?.items;
      if (!pair) {
        const type = item === null ? 'nil' : vm.className(item);
        throw vm.error('ArgumentError', `wrong element type ${type} at ${index} (expected array)`);
      }
      if (pair.length < 1 || pair.length > 2) {
        throw vm.error('ArgumentError', `invalid number of elements (${pair.length} for 1..2)`);
      }
      hash.set(pair[0], pair[1] ?? null);
    }
  } else if (args.length % 2) throw vm.error('ArgumentError', 'odd number of arguments for Hash');
  else for (let at = 0; at < args.length; at += 2) hash.set(args[at], args[at + 1]);
  return hash;
}

const statics: Methods<RClass> = {
  '[]': [0, MANY, hashFrom],
  try_convert: [1, 1, (vm, _klass, [value]) => tryHash(vm, value) ?? null],
};

export const hashClass: Definitions = {
  Hash: {
    superclass: 'Object',
    includes: ['Enumerable'],
    allocate: () => new RHash(),
    methods: [readingMethods, changingMethods],
    statics,
  },
};

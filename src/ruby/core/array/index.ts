import { type Definitions, MANY, type Methods, RArray, type RClass, tryArray } from '../../api.js';
import { changingMethods } from './changing.js';
import { combinationMethods } from './combinations.js';
import { readingMethods } from './reading.js';

const statics: Methods<RClass> = {
  '[]': [0, MANY, (vm, klass, items) => Object.assign(vm.allocate(klass), { items })],
  try_convert: [1, 1, (vm, _klass, [value]) => tryArray(vm, value) ?? null],
};

export const arrayClass: Definitions = {
  Array: {
    superclass: 'Object',
    includes: ['Enumerable'],
    allocate: () => new RArray(),
    methods: [readingMethods, changingMethods, combinationMethods],
    statics,
  },
};

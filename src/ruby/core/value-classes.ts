import { type Definitions, RArray, RHash, RString } from '../api.js';

/** Strings, numbers, collections, time and chance. */
export const VALUE_CLASSES: readonly Definitions[] = [
  {
    Comparable: {},
    Enumerable: {},
    String: { superclass: 'Object', includes: ['Comparable'], allocate: () => new RString('') },
    Symbol: { superclass: 'Object', includes: ['Comparable'], allocate: null },
    Array: { superclass: 'Object', includes: ['Enumerable'], allocate: () => new RArray() },
    Hash: { superclass: 'Object', includes: ['Enumerable'], allocate: () => new RHash() },
    Numeric: { superclass: 'Object', includes: ['Comparable'] },
    Integer: { superclass: 'Numeric', allocate: null },
    Float: { superclass: 'Numeric', allocate: null },
    Range: { superclass: 'Object', includes: ['Enumerable'] },
    Regexp: { superclass: 'Object' },
  },
];

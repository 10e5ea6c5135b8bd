import { type Definitions, Float, type Methods, RArray, RHash, truthy } from '../api.js';
import { ascii } from './string/text.js';

const logic: Methods<boolean | null> = {
  '&': [1, 1, (_vm, self, [other]) => truthy(self) && truthy(other)],
  '|': [1, 1, (_vm, self, [other]) => truthy(self) || truthy(other)],
  '^': [1, 1, (_vm, self, [other]) => truthy(self) !== truthy(other)],
  '===': [1, 1, (_vm, self, [other]) => self === other],
};

const nilMethods: Methods<null> = {
  'nil?': [0, 0, () => true],
  to_s: [0, 0, () => ascii('').freeze()],
  to_a: [0, 0, () => new RArray()],
  to_h: [0, 0, () => new RHash()],
  to_i: [0, 0, () => 0],
  to_f: [0, 0, () => new Float(0)],
  inspect: [0, 0, () => ascii('nil')],
  '=~': [1, 1, () => null],
};

const booleanMethods: Methods<boolean> = {
  'to_s inspect': [0, 0, (_vm, self) => ascii(String(self)).freeze()],
  '!': [0, 0, (_vm, self) => !self],
};

export const booleanClasses: Definitions = {
  NilClass: { superclass: 'Object', allocate: null, methods: [logic, nilMethods] },
  TrueClass: { superclass: 'Object', allocate: null, methods: [logic, booleanMethods] },
  FalseClass: { superclass: 'Object', allocate: null, methods: [logic, booleanMethods] },
};

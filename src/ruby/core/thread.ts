// There is one thread, so a lock only has to remember that it is held.
import {
  asName,
  type Definitions,
  type Methods,
  needBlock,
  RArray,
  RObject,
  type RValue,
  symbol,
  type VM,
} from '../api.js';

class RThread extends RObject {
  readonly locals = new Map<string, RValue>();
  readonly variables = new Map<string, RValue>();
}

class RLock extends RObject {
  holds = 0;
}

const currentThread = (vm: VM): RThread => new RThread(vm.classNamed('Thread'));

function store(vm: VM, table: Map<string, RValue>, [key, value]: RValue[]): RValue {
  if (value === null) table.delete(asName(vm, key));
  else table.set(asName(vm, key), value);
  return value;
}

const threadMethods: Methods<RThread> = {
  '[]': [1, 1, (vm, self, [key]) => self.locals.get(asName(vm, key)) ?? null],
  '[]=': [2, 2, (vm, self, args) => store(vm, self.locals, args)],
  'key?': [1, 1, (vm, self, [key]) => self.locals.has(asName(vm, key))],
  keys: [0, 0, (_vm, self) => new RArray([...self.locals.keys()].map(symbol))],
  thread_variable_get: [1, 1, (vm, self, [key]) => self.variables.get(asName(vm, key)) ?? null],
  thread_variable_set: [2, 2, (vm, self, args) => store(vm, self.variables, args)],
  'thread_variable?': [1, 1, (vm, self, [key]) => self.variables.has(asName(vm, key))],
  'alive?': [0, 0, () => true],
  name: [0, 0, () => null],
};

function lock(vm: VM, self: RLock): RLock {
  if (self.holds > 0) throw vm.error('ThreadError', 'deadlock; recursive locking');
  self.holds = 1;
  return self;
}

const mutexMethods: Methods<RLock> = {
  lock: [0, 0, lock],
  try_lock: [0, 0, (vm, self) => self.holds === 0 && lock(vm, self) === self],
  'locked? owned?': [0, 0, (_vm, self) => self.holds > 0],
  unlock: [
    0,
    0,
    (vm, self) => {
      if (self.holds === 0) throw vm.error('ThreadError', 'Attempt to unlock a mutex which is not locked');
      self.holds = 0;
      return self;
    },
  ],
  synchronize: [
    0,
    0,
    (vm, self, _args, block) => {
      lock(vm, self);
      try {
        return needBlock(vm, block).call([]);
      } finally {
        self.holds = 0;
      }
    },
  ],
};

const monitorMethods: Methods = {
  'synchronize mon_synchronize': [0, 0, (vm, _self, _args, block) => needBlock(vm, block).call([])],
  'mon_enter mon_exit': [0, 0, () => null],
  'mon_try_enter try_mon_enter': [0, 0, () => true],
};

export const threadClasses: Definitions = {
  Thread: {
    superclass: 'Object',
    allocate: (vm) => {
      throw vm.unsupported('threads');
    },
    methods: threadMethods,
    statics: { 'current main': [0, 0, (vm) => vm.state(currentThread)], pass: [0, 0, () => null] },
  },
  'Thread::Mutex': { superclass: 'Object', allocate: () => new RLock(), methods: mutexMethods },
  Monitor: { superclass: 'Object', methods: [monitorMethods, { 'enter exit': [0, 0, () => null] }] },
  MonitorMixin: { methods: monitorMethods, privateMethods: { mon_initialize: [0, 0, () => null] } },
  Object: { constants: { Mutex: (vm) => vm.classNamed('Thread::Mutex') } },
};

// Facter, as the specs of custom facts use it.
import { accessors } from '../../../plugins/api/accessors.js';
import { type Definitions, MANY, type Methods, type RValue, strings, toS, type VM } from '../../../ruby/index.js';
import { doing, standardErrorOf } from '../natives.js';
import { ANSWER, collectionOf } from './collection.js';
import { RESOLVER_CLASSES } from './core-facts.js';
import { EXAMPLE_FACT_CLASSES } from './example-facts.js';
import { EXECUTION_CLASSES } from './execution.js';
import { FACT_CLASSES } from './fact.js';
import { RESOLUTION_CLASSES } from './resolution.js';

const nameOf = (vm: VM, name: RValue): string => toS(vm, name).toLowerCase();

const statics: Methods = {
  add: doing(1, 2, (vm, _self, [name, options], body) =>
    collectionOf(vm).fact(nameOf(vm, name)).define(null, options, body),
  ),
  define_fact: [
    1,
    2,
    (vm, _self, [name], body) => {
      const fact = collectionOf(vm).fact(nameOf(vm, name));
      return standardErrorOf(vm, () => body?.callAs(fact, [fact])) ? null : fact;
    },
  ],
  fact: [1, 1, (vm, _self, [name]) => collectionOf(vm).answer(nameOf(vm, name))],
  '[]': [1, 1, (vm, self, args) => vm.send(self, 'fact', args)],
  value: [
    1,
    1,
    (vm, _self, [name]) => {
      const answer = collectionOf(vm).answer(nameOf(vm, name));
      return answer && vm.send(answer, 'value');
    },
  ],
  to_hash: [0, 0, (vm) => collectionOf(vm).toHash()],
  list: [0, 0, (vm) => vm.send(vm.send(collectionOf(vm).toHash(), 'keys'), 'sort')],
  each: [0, 0, (vm, self, _args, block) => vm.send(collectionOf(vm).toHash(), 'each', [], block) && self],
  clear: doing(0, 0, (vm) => collectionOf(vm).clear()),
  reset: doing(0, 0, (vm) => collectionOf(vm).reset()),
  flush: doing(0, 0, (vm) => collectionOf(vm).flush()),
  loadfacts: doing(0, 0, (vm) => collectionOf(vm).loadAll()),
  search: doing(0, MANY, (vm, _self, folders) => collectionOf(vm).folders.push(...folders.map((one) => toS(vm, one)))),
  search_path: [0, 0, (vm) => strings(collectionOf(vm).folders)],
  // These write only to Facter's own log.
  clear_messages: [0, 0, () => null],
  'debugging? trace?': [0, 0, () => false],
  log_exception: [1, 2, () => null],
  // Facter 4 has no such method, and answers nil for any that it lacks.
  collection: [0, 0, () => null],
};

export const FACTER_API: readonly Definitions[] = [
  RESOLUTION_CLASSES,
  FACT_CLASSES,
  EXECUTION_CLASSES,
  RESOLVER_CLASSES,
  EXAMPLE_FACT_CLASSES,
  {
    Facter: { statics, constants: { VERSION: (vm) => vm.send(vm.constant('Facter'), 'version') } },
    [ANSWER]: { superclass: 'Object', methods: accessors('name value'), lacks: { methods: '*' } },
  },
];

// rspec-its: an example about one attribute of the subject.
import {
  type Library,
  MANY,
  type Methods,
  NativeProc,
  RArray,
  RHash,
  type RValue,
  str,
  toS,
  type VM,
} from '../../ruby/index.js';
import { declareExample, declareGroup, defineMemoized, ownGroup } from '../rspec/groups.js';
import { SelfProc } from '../rspec/world.js';

const ATTRIBUTE = '__its_subject';

/** A list holds keys or indexes, and anything else names a chain of methods. */
function attributeOf(vm: VM, subject: RValue, attribute: RValue): RValue {
  if (!(attribute instanceof RArray))
    return toS(vm, attribute)
      .split('.')
      .reduce((at, name) => vm.send(at, name), subject);
  if (!(subject instanceof RHash)) return vm.send(subject, '[]', [...attribute.items]);
  return attribute.items.reduce<RValue>((at, key) => vm.send(at, '[]', [key]), subject);
}

const expectValue = (vm: VM, self: RValue): RValue => vm.send(self, 'expect', [vm.send(self, ATTRIBUTE)]);
const expectBlock = (vm: VM, self: RValue): RValue =>
  vm.send(self, 'expect', [], new NativeProc(() => vm.send(self, ATTRIBUTE)));

const expectations: Methods = {
  'is_expected are_expected': [0, 0, expectValue],
  should: [0, 2, (vm, self, args) => vm.send(vm.send(self, ATTRIBUTE), 'should', args)],
  should_not: [0, 2, (vm, self, args) => vm.send(vm.send(self, ATTRIBUTE), 'should_not', args)],
  will: [1, 2, (vm, self, args) => vm.send(expectBlock(vm, self), 'to', args)],
  will_not: [1, 2, (vm, self, args) => vm.send(expectBlock(vm, self), 'not_to', args)],
};

const declarations: Methods = {
  its: [
    1,
    MANY,
    (vm, self, [attribute, ...metadata], block) => {
      const group = declareGroup(vm, ownGroup(vm, self), [str(toS(vm, attribute))], undefined);
      defineMemoized(
        group,
        ATTRIBUTE,
        new SelfProc((example) => attributeOf(vm, vm.send(example, 'subject'), attribute)),
      );
      group.klass.addMethods(expectations);
      declareExample(vm, group, [null, ...metadata], block);
      return group.klass;
    },
  ],
};

export const RSPEC_ITS: Library = { definitions: { 'RSpec::Core::ExampleGroup': { statics: declarations } } };

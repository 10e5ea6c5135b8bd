import { type Definitions, MANY, type Methods, RArray, type RClass } from '../api.js';
import { callMissing } from '../runtime/missing.js';
import { asSuperclass } from '../runtime/reflection.js';

const classMethods: Methods<RClass> = {
  new: [
    0,
    MANY,
    (vm, self, args, block) => {
      if (self.allocate === null) return callMissing(vm, self, 'new', args, block, 'method');
      if (self.attached) throw vm.error('TypeError', "can't create instance of singleton class");
      const object = vm.allocate(self);
      vm.send(object, 'initialize', args, block);
      return object;
    },
  ],
  allocate: [0, 0, (vm, self) => vm.allocate(self)],
  superclass: [0, 0, (_vm, self) => self.superclass ?? null],
  subclasses: [0, 0, (_vm, self) => new RArray((self.subclasses ?? []).toReversed())],
};

const classStatics: Methods = {
  new: [
    0,
    1,
    (vm, _self, [parent = vm.classes.object], block) => {
      const klass = vm.newClass(asSuperclass(vm, parent));
      vm.send(parent, 'inherited', [klass]);
      block?.callAs(klass, [klass], klass);
      return klass;
    },
  ],
};

export const classClass: Definitions = {
  Class: {
    superclass: 'Module',
    allocate: null,
    methods: classMethods,
    privateMethods: { inherited: [1, 1, () => null] },
    statics: classStatics,
  },
};

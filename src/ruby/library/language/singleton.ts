import { type Library, type Methods, type RClass, type RValue, symbol } from '../../api.js';

const singletonStatics: Methods<RClass> = {
  instance: [
    0,
    0,
    (vm, self) => {
      if (self.getIvar('@singleton__instance__') === undefined)
        self.setIvar('@singleton__instance__', vm.send(self, 'new'));
      return self.getIvar('@singleton__instance__') as RValue;
    },
  ],
};

function refusing(verb: string): Methods[string] {
  return [
    0,
    1,
    (vm, self) => {
      throw vm.error('TypeError', `can't ${verb} instance of singleton ${vm.className(self)}`);
    },
  ];
}

export const singletonLibrary: Library = {
  definitions: {
    Singleton: {
      methods: { clone: refusing('clone'), dup: refusing('dup') },
      statics: {
        included: [
          1,
          1,
          (vm, _self, [klass]) => {
            vm.singletonClass(klass).addMethods(singletonStatics);
            return vm.send(klass, 'private_class_method', [symbol('new'), symbol('allocate')]);
          },
        ],
      },
    },
  },
};

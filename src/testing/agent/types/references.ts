// Ways to a resource other than making it: by an edge, or by its name on the machine.
import { accessors } from '../../../plugins/api/accessors.js';
import {
  type Definitions,
  equal,
  type Methods,
  RHash,
  RObject,
  type RValue,
  splat,
  str,
  symbol,
  toS,
  type VM,
} from '../../../ruby/index.js';
import { asks, doing, ivar } from '../natives.js';

/** Of a file, only `ensure` is read. */
function fileAt(vm: VM, path: RValue): RObject {
  const file = vm.constant('File');
  const isThere = asks(vm, file, 'symlink?', path) || asks(vm, file, 'exist?', path);
  const state = symbol(isThere ? toS(vm, vm.send(file, 'ftype', [path])) : 'absent');
  const found = new RObject(vm.classNamed(FINDING));
  found.setIvar('@ensure', state);
  return found;
}

const findingMethods: Methods<RObject> = {
  '[]': [
    1,
    1,
    (vm, self, [name]) => {
      if (toS(vm, name) === 'ensure') return ivar(self, '@ensure');
      throw vm.unsupported(`reading of a file's ${toS(vm, name)} through Puppet::Resource.indirection`);
    },
  ],
};

/** As `puppet resource` finds one: among those on the machine, or else as a new one whose state is all read. */
function findResource(vm: VM, key: string): RValue {
  const [type, name] = [key.slice(0, key.indexOf('/')), str(key.slice(key.indexOf('/') + 1))];
  const klass = vm.send(vm.constant('Puppet::Type'), 'type', [str(type)]);
  if (!klass) throw vm.error('Puppet::Error', `Could not find type ${type}`);
  if (klass === vm.findConstant('Puppet::Type::File'))
    return fileAt(vm, vm.send(vm.send(klass, 'new', [RHash.of({ path: name })]), '[]', [symbol('path')]));
  const known = splat(vm, vm.send(klass, 'instances')).find((one) => equal(vm, vm.send(one, 'name'), name));
  return vm.send(
    known ?? vm.send(klass, 'new', [RHash.of({ name, audit: vm.send(klass, 'validproperties') })]),
    'to_resource',
  );
}

const FINDING = 'Puppet::Resource::FileState';
const FINDER = 'Puppet::Resource::Ral';
const newFinder = (vm: VM): RValue => vm.instantiate(FINDER);

const edgeMethods: Methods<RObject> = {
  initialize: doing(2, 3, (_vm, self, [source, target, options]) => {
    self.setIvar('@source', source);
    self.setIvar('@target', target);
    for (const name of ['event', 'callback'])
      self.setIvar(`@${name}`, (options instanceof RHash && options.option(name)) || null);
  }),
  ref: [0, 0, (vm, self) => str(`${toS(vm, ivar(self, '@source'))} => ${toS(vm, ivar(self, '@target'))}`)],
  to_s: [0, 0, (vm, self) => vm.send(self, 'ref')],
  inspect: [0, 0, (vm, self) => str(`{ ${toS(vm, self)} }`)],
};

export const REFERENCE_CLASSES: Definitions = {
  'Puppet::Resource': { statics: { indirection: [0, 0, (vm) => vm.state(newFinder)] } },
  [FINDING]: { superclass: 'Object', methods: findingMethods, lacks: { methods: '*' } },
  [FINDER]: {
    superclass: 'Object',
    methods: { find: [1, 1, (vm, _self, [key]) => findResource(vm, toS(vm, key))] },
    lacks: { methods: '*' },
  },
  'Puppet::Relationship': {
    superclass: 'Object',
    methods: [edgeMethods, accessors('source target event callback')],
    lacks: { methods: '*' },
  },
};

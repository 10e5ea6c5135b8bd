// The users and groups that every Puppet server has. Plugins ask for them to own the files that they keep.
import { type Definitions, type Methods, type NativeMethod, type RValue, str, toS, type VM } from '../../ruby/index.js';
import { type Handle, handle } from '../bridge/wrappers.js';
import { PARTIAL } from './partial.js';

const NAMES: readonly string[] = ['root', 'puppet'];

function finder(className: string, nameOf: (vm: VM, key: RValue) => string): NativeMethod {
  return [
    0,
    1,
    (vm, _self, [key = 0]) => {
      const name = nameOf(vm, key);
      if (NAMES.includes(name)) return handle(vm, className, name);
      throw vm.unsupported(`${className} for ${toS(vm, key)}, which depends on the server`);
    },
  ];
}

const byNumber = (_vm: VM, id: RValue): string => (id === 0 ? 'root' : '');

const id: Methods<Handle<string>>[string] = [
  0,
  0,
  (vm, { target }) => {
    if (target === 'root') return 0;
    throw vm.unsupported(`number for the account ${target}, which depends on the server`);
  },
];

const groupMethods: Methods<Handle<string>> = { name: [0, 0, (_vm, { target }) => str(target)], gid: id };

export const ACCOUNT_CLASSES: Definitions = {
  Etc: {
    statics: {
      getpwnam: finder('Etc::Passwd', toS),
      getpwuid: finder('Etc::Passwd', byNumber),
      getgrnam: finder('Etc::Group', toS),
      getgrgid: finder('Etc::Group', byNumber),
    },
  },
  'Etc::Passwd': { ...PARTIAL, methods: [groupMethods, { uid: id }] },
  'Etc::Group': { ...PARTIAL, methods: groupMethods },
};

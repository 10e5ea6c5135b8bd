// Root, who owns the process and every file here. Other users and groups depend on the server.
import { type Definitions, type Methods, type NativeMethod, RString, str, toS } from '../../ruby/index.js';
import { handle } from '../bridge/wrappers.js';
import { PARTIAL } from './partial.js';

function finder(className: string, by: 'name' | 'number'): NativeMethod {
  return [
    by === 'name' ? 1 : 0,
    1,
    (vm, _self, [key = 0]) => {
      if (by === 'name' ? key instanceof RString && key.text === 'root' : key === 0) return handle(vm, className, 0);
      throw vm.unsupported(`${className} for ${toS(vm, key)}, which depends on the server`);
    },
  ];
}

const rootMethods: Methods = { name: [0, 0, () => str('root')], gid: [0, 0, () => 0] };

export const ACCOUNT_CLASSES: Definitions = {
  Etc: {
    statics: {
      getpwnam: finder('Etc::Passwd', 'name'),
      getpwuid: finder('Etc::Passwd', 'number'),
      getgrnam: finder('Etc::Group', 'name'),
      getgrgid: finder('Etc::Group', 'number'),
    },
  },
  'Etc::Passwd': { ...PARTIAL, methods: [rootMethods, { uid: rootMethods.gid, dir: [0, 0, () => str('/root')] }] },
  'Etc::Group': { ...PARTIAL, methods: rootMethods },
};

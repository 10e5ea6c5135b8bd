// Puppet::Util::FileType: where a parsed file is kept, on the disk or in memory.
import { accessors } from '../../../plugins/api/accessors.js';
import {
  type Definitions,
  type Methods,
  RHash,
  type RObject,
  type RValue,
  str,
  toS,
  type VM,
} from '../../../ruby/index.js';
import { asks, doing, ivar } from '../natives.js';

const FILE_TYPE = 'Puppet::Util::FileType';
const CLASSES: Readonly<Record<string, string>> = { flat: 'FileTypeFlat', ram: 'FileTypeRam' };

const newMemory = (): RHash => new RHash();
const pathOf = (self: RObject): RValue => ivar(self, '@path');
const files = (vm: VM): RValue => vm.constant('Puppet::FileSystem');
const exists = (vm: VM, self: RObject): boolean => asks(vm, files(vm), 'exist?', pathOf(self));

/** Puppet's own header is not part of the content. */
const withoutHeader = (vm: VM, text: RValue): RValue => str(toS(vm, text).replace(/# HEADER.*\n/g, ''));

const flat: Methods<RObject> = {
  read: [0, 0, (vm, self) => withoutHeader(vm, exists(vm, self) ? vm.send(files(vm), 'read', [pathOf(self)]) : null)],
  write: doing(1, 1, (vm, self, [text]) => {
    const mode = exists(vm, self) ? null : ivar(self, '@default_mode');
    vm.send(vm.constant('File'), 'write', [pathOf(self), text]);
    if (mode) vm.send(vm.constant('File'), 'chmod', [mode, pathOf(self)]);
  }),
  remove: [0, 0, (vm, self) => (exists(vm, self) ? vm.send(files(vm), 'unlink', [pathOf(self)]) : null)],
  backup: [0, 0, (vm, self) => (exists(vm, self) ? vm.send(vm.send(self, 'bucket'), 'backup', [pathOf(self)]) : null)],
};

const inMemory: Methods<RObject> = {
  read: [0, 0, (vm, self) => withoutHeader(vm, vm.state(newMemory).get(pathOf(self)) ?? null)],
  write: doing(1, 1, (vm, self, [text]) => vm.state(newMemory).set(pathOf(self), text)),
  remove: doing(0, 0, (vm, self) => vm.state(newMemory).delete(pathOf(self))),
};

const statics: Methods = {
  filetype: [
    1,
    1,
    (vm, _self, [given]) => {
      const name = toS(vm, given);
      if (/^(cron|sun|aix)tab$/.test(name)) throw vm.unsupported(`file type ${name}`);
      return Object.hasOwn(CLASSES, name) ? vm.classNamed(`${FILE_TYPE}::${CLASSES[name]}`) : null;
    },
  ],
};

const methods: Methods<RObject> = {
  ...accessors('path'),
  initialize: doing(1, 2, (vm, self, [path, mode = null]) => {
    if (path === null) throw vm.error('ArgumentError', 'Path is nil');
    self.setIvar('@path', path);
    self.setIvar('@default_mode', mode);
  }),
};

export const FILE_TYPE_CLASSES: Definitions = {
  [FILE_TYPE]: {
    superclass: 'Object',
    statics,
    methods,
    lacks: { statics: 'newfiletype', methods: 'bucket loaded synced' },
  },
  [`${FILE_TYPE}::FileReadError`]: { superclass: 'Puppet::Error' },
  [`${FILE_TYPE}::${CLASSES.flat}`]: { superclass: FILE_TYPE, methods: flat },
  [`${FILE_TYPE}::${CLASSES.ram}`]: {
    superclass: FILE_TYPE,
    methods: inMemory,
    statics: { clear: doing(0, 0, (vm) => vm.send(vm.state(newMemory), 'clear')) },
  },
};

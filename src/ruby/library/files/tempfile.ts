import {
  type Library,
  type Methods,
  RArray,
  type RClass,
  type RValue,
  str,
  takeKeywords,
  toS,
  type VM,
} from '../../api.js';
import { partly } from '../../core/declarations.js';
import { diskOf } from '../../core/io/disk.js';
import { fileMethods } from '../../core/io/file.js';
import { openFile } from '../../core/io/opening.js';
import { asPath } from '../../core/io/paths.js';
import { RStream, streamMethods, using } from '../../core/io/stream.js';

const newCounter = (): { made: number } => ({ made: 0 });

function temporaryFolder(vm: VM): string {
  diskOf(vm).makeFolders('/tmp');
  return '/tmp';
}

function temporaryPath(vm: VM, name: RValue, folder: RValue | undefined): string {
  const [prefix = null, suffix = null] = name instanceof RArray ? name.items : [name];
  const unique = `pupc-${++vm.state(newCounter).made}`;
  return `${folder == null ? temporaryFolder(vm) : asPath(vm, folder)}/${toS(vm, prefix)}${unique}${toS(vm, suffix)}`;
}

function openTemporary(vm: VM, self: RStream, args: RValue[]): RStream {
  takeKeywords(vm, args);
  return openFile(vm, self, [str(temporaryPath(vm, args[0] ?? null, args[1])), str('w+'), 0o600]);
}

function unlink(vm: VM, self: RStream): true {
  if (self.path) diskOf(vm).remove(self.path);
  self.path = undefined;
  return true;
}

const methods: Methods<RStream> = {
  initialize: [0, 3, openTemporary],
  'unlink delete': [0, 0, unlink],
  'close!': [0, 0, (vm, self) => self.close() ?? unlink(vm, self)],
  close: [0, 1, (vm, self, [unlinks]) => self.close() ?? (unlinks ? unlink(vm, self) : null)],
  open: [0, 0, (vm, self) => openFile(vm, Object.assign(self, { position: 0 }), [str(self.path ?? ''), str('r+')])],
  length: [0, 0, (_vm, self) => self.size],
};

const statics: Methods<RClass> = {
  open: [0, 3, (vm, self, args, block) => using(vm, vm.instantiate(self, args), block)],
  create: [
    0,
    3,
    (vm, _self, args, block) => {
      const file = openTemporary(vm, new RStream(vm.classNamed('File')), args);
      try {
        return using(vm, file, block);
      } finally {
        if (block) diskOf(vm).remove(file.path as string);
      }
    },
  ],
};

export const tempfileLibrary: Library = {
  requires: ['tmpdir'],
  definitions: {
    Tempfile: {
      superclass: 'Object',
      includes: ['Enumerable'],
      allocate: () => new RStream(),
      methods: [streamMethods, fileMethods, methods],
      statics,
    },
  },
};

const folderStatics: Methods = {
  tmpdir: [0, 0, (vm) => str(temporaryFolder(vm))],
  mktmpdir: partly('Dir.mktmpdir', [
    0,
    2,
    (vm, _self, [name, folder], block) => {
      const path = temporaryPath(vm, name ?? str('d'), folder);
      diskOf(vm).makeFolder(path, 0o700);
      if (!block) return str(path);
      try {
        return block.call1(str(path));
      } finally {
        diskOf(vm).remove(path);
      }
    },
  ]),
};

const nameStatics: Methods = {
  create: [
    1,
    2,
    (vm, _self, [name, folder], block) => {
      const path = str(temporaryPath(vm, name, folder));
      block?.call([path]);
      return path;
    },
  ],
};

export const tmpdirLibrary: Library = {
  requires: ['fileutils'],
  definitions: { Dir: { statics: folderStatics }, 'Dir::Tmpname': { statics: nameStatics, lacks: { statics: '*' } } },
};

import { glob } from '../../../base/glob.js';
import {
  asInt,
  type Definitions,
  MANY,
  type Methods,
  RArray,
  RObject,
  type RValue,
  str,
  strings,
  takeKeywords,
  type VM,
} from '../../api.js';
import { yieldEach } from '../enumerator/enumerator.js';
import { systemError } from '../errno.js';
import { diskOf } from './disk.js';
import { asPath, FNM, homeFolder } from './paths.js';

export function childrenOf(vm: VM, path: string): readonly string[] {
  const disk = diskOf(vm);
  if (disk.existing(path, 'dir_initialize') === 'file') throw systemError(vm, 'ENOTDIR', path, 'dir_initialize');
  return disk.list(path) ?? [];
}

export function globPaths(vm: VM, args: RValue[], takesFlags: boolean): string[] {
  const options = takeKeywords(vm, args, ['base', 'sort', 'flags']);
  const flags = asInt(vm, (takesFlags && args.length > 1 ? args.pop() : options?.option('flags')) ?? 0);
  const disk = diskOf(vm);
  const base = disk.absolute(asPath(vm, options?.option('base') ?? str('.')));
  const patterns = args.flatMap((arg) => (arg instanceof RArray ? arg.items : [arg]));
  return patterns.flatMap((pattern) => glob(disk, asPath(vm, pattern), { base, dot: (flags & FNM.DOTMATCH) !== 0 }));
}

const children = (vm: VM, path: RValue): RArray => strings(childrenOf(vm, asPath(vm, path)));
const entries = (vm: VM, path: RValue): RArray => strings(['.', '..', ...childrenOf(vm, asPath(vm, path))]);

const dirStatics: Methods = {
  glob: [
    1,
    3,
    (vm, _self, args, block) => {
      const found = strings(globPaths(vm, args, true));
      return block ? yieldEach(vm, found, block) : found;
    },
  ],
  '[]': [0, MANY, (vm, _self, args) => strings(globPaths(vm, args, false))],
  children: [1, 2, (vm, _self, [path]) => children(vm, path)],
  entries: [1, 2, (vm, _self, [path]) => entries(vm, path)],
  each_child: [1, 2, (vm, _self, [path], block) => yieldEach(vm, children(vm, path), block)],
  foreach: [1, 2, (vm, _self, [path], block) => yieldEach(vm, entries(vm, path), block)],
  'exist? exists?': [1, 1, (vm, _self, [path]) => diskOf(vm).kind(asPath(vm, path)) === 'directory'],
  'empty?': [
    1,
    1,
    (vm, _self, [path]) =>
      diskOf(vm).existing(asPath(vm, path), 'rb_dir_s_empty_p') !== 'file' &&
      childrenOf(vm, asPath(vm, path)).length === 0,
  ],
  'pwd getwd': [0, 0, (vm) => str(diskOf(vm).workingFolder)],
  home: [0, 0, (vm) => str(homeFolder(vm))],
  chdir: [
    1,
    1,
    (vm, _self, [path], block) => {
      const disk = diskOf(vm);
      const before = disk.workingFolder;
      const [folder, origin] = [asPath(vm, path), block ? 'dir_chdir' : 'dir_s_chdir'];
      if (disk.existing(folder, origin) === 'file') throw systemError(vm, 'ENOTDIR', folder, origin);
      disk.workingFolder = disk.absolute(folder);
      if (!block) return 0;
      try {
        return block.call1(path);
      } finally {
        disk.workingFolder = before;
      }
    },
  ],
  mkdir: [
    1,
    2,
    (vm, _self, [path, mode = 0o777]) => {
      diskOf(vm).makeFolder(asPath(vm, path), asInt(vm, mode) & 0o755);
      return 0;
    },
  ],
  'rmdir delete unlink': [
    1,
    1,
    (vm, _self, [given]) => {
      const path = asPath(vm, given);
      diskOf(vm).existing(path, 'dir_s_rmdir');
      if (childrenOf(vm, path).length > 0) throw systemError(vm, 'ENOTEMPTY', path, 'dir_s_rmdir');
      diskOf(vm).remove(path);
      return 0;
    },
  ],
};

/** An open folder, with the names that have not been read yet. */
class RDir extends RObject {
  path: RValue = null;
  unread: RValue[] = [];
}

const dirMethods: Methods<RDir> = {
  initialize: [1, 1, (vm, self, [path]) => Object.assign(self, { path, unread: entries(vm, path).items })],
  'path to_path': [0, 0, (_vm, self) => self.path],
  read: [0, 0, (_vm, self) => self.unread.shift() ?? null],
  each: [0, 0, (vm, self, _args, block) => yieldEach(vm, entries(vm, self.path), block)],
  children: [0, 0, (vm, self) => children(vm, self.path)],
  close: [0, 0, () => null],
};

export const dirClasses: Definitions = {
  Dir: {
    superclass: 'Object',
    includes: ['Enumerable'],
    allocate: () => new RDir(),
    methods: dirMethods,
    statics: dirStatics,
  },
};

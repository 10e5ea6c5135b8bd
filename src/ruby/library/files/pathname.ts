import { joinPath } from '../../../base/paths.js';
import { compareStrings } from '../../../text/compare.js';
import { extensionOf } from '../../../text/file-names.js';
import {
  asText,
  hashCode,
  inspect,
  keywords,
  type Library,
  MANY,
  type Methods,
  RArray,
  type RClass,
  RObject,
  type RValue,
  str,
  truthy,
  type VM,
} from '../../api.js';
import { methodsNamed, partly } from '../../core/declarations.js';
import { yieldEach } from '../../core/enumerator/enumerator.js';
import { childrenOf, globPaths } from '../../core/io/dir.js';
import { diskOf } from '../../core/io/disk.js';
import { asPath } from '../../core/io/paths.js';

class RPathname extends RObject {
  path = '';
}

const pathname = (vm: VM, path: string): RPathname => Object.assign(new RPathname(vm.classNamed('Pathname')), { path });
const pathnames = (vm: VM, paths: readonly string[]): RArray => new RArray(paths.map((path) => pathname(vm, path)));
const namesIn = (path: string): string[] => path.split('/').filter(Boolean);
const clean = (path: string): string => joinPath(path || '.');

/** `Pathname#+`, which resolves only the `.` and `..` at the joint. */
function append(base: string, added: string): string {
  if (added.startsWith('/')) return added;
  const isAbsolute = base.startsWith('/');
  let head = base;
  let tail = added;
  for (;;) {
    tail = tail.replace(/^(\.(\/+|$))+/, '');
    const last = /([^/]+)\/*$/.exec(head);
    const goesUp = /^\.\.(\/|$)/.test(tail);
    if (last?.[1] === '.') head = head.slice(0, last.index);
    else if (goesUp && (last ? last[1] !== '..' : isAbsolute)) {
      head = head.slice(0, last?.index);
      tail = tail.replace(/^\.\.\/*/, '');
    } else break;
  }
  const folder = head.replace(/(?<=[^/])\/+$/, '');
  if (tail === '') return folder || '.';
  return folder === '' || folder.endsWith('/') ? folder + tail : `${folder}/${tail}`;
}

function relativePath(vm: VM, target: string, base: string): string {
  const [to, from] = [target, base].map((path) => namesIn(clean(path)).filter((name) => name !== '.'));
  const show = (path: string): string => inspect(vm, str(path));
  if (target.startsWith('/') !== base.startsWith('/')) {
    throw vm.error(
      'ArgumentError',
      `different prefix: ${show(target.startsWith('/') ? '/' : '')} and ${show(clean(base))}`,
    );
  }
  let shared = 0;
  while (shared < from.length && from[shared] === to[shared]) shared++;
  if (from.slice(shared).includes('..')) throw vm.error('ArgumentError', `base_directory has ..: ${show(clean(base))}`);
  return [...from.slice(shared).fill('..'), ...to.slice(shared)].join('/') || '.';
}

/** The path and each folder above it. */
function upward(path: string): string[] {
  const above = path.replace(/[^/]+\/*$/, '').replace(/(?<=[^/])\/+$/, '');
  return path === '' ? [] : above === path ? [path] : [path, ...upward(above)];
}

function children(vm: VM, { path }: RPathname, withFolder: RValue = true): RArray {
  return pathnames(
    vm,
    childrenOf(vm, path).map((name) =>
      truthy(withFolder) && path !== '.' ? `${path.replace(/\/$/, '')}/${name}` : name,
    ),
  );
}

/** Methods that call a singleton method of the same name, with the path first. */
function delegated(owner: string, names: string, givesPath = false): Methods<RPathname> {
  return methodsNamed<RPathname>(names, (name) => [
    0,
    MANY,
    (vm, self, args, block) => {
      const result = vm.send(vm.constant(owner), name, [str(self.path), ...args], block);
      return givesPath ? pathname(vm, asText(vm, result)) : result;
    },
  ]);
}

const sortable = (path: string): string => path.replaceAll('/', '\0');

const methods: Methods<RPathname> = {
  initialize: [1, 1, (vm, self, [path]) => Object.assign(self, { path: asPath(vm, path) })],
  'to_s to_path': [0, 0, (_vm, self) => str(self.path)],
  inspect: [0, 0, (_vm, self) => str(`#<Pathname:${self.path}>`)],
  '== === eql?': [1, 1, (_vm, self, [other]) => other instanceof RPathname && other.path === self.path],
  '<=>': [
    1,
    1,
    (_vm, self, [other]) =>
      other instanceof RPathname ? Math.sign(compareStrings(sortable(self.path), sortable(other.path))) : null,
  ],
  hash: [0, 0, (_vm, self) => hashCode(str(self.path))],
  '+ /': [1, 1, (vm, self, [other]) => pathname(vm, append(self.path, asPath(vm, other)))],
  join: [
    0,
    MANY,
    (vm, self, parts) =>
      pathname(
        vm,
        [self.path, ...parts.map((part) => asPath(vm, part))].reduceRight((tail, head) => append(head, tail)),
      ),
  ],
  parent: [0, 0, (vm, self) => pathname(vm, append(self.path, '..'))],
  cleanpath: partly('Pathname#cleanpath', [0, 0, (vm, self) => pathname(vm, clean(self.path))]),
  relative_path_from: [1, 1, (vm, self, [base]) => pathname(vm, relativePath(vm, self.path, asPath(vm, base)))],
  'absolute?': [0, 0, (_vm, self) => self.path.startsWith('/')],
  'relative?': [0, 0, (_vm, self) => !self.path.startsWith('/')],
  'root?': [0, 0, (_vm, self) => /^\/+$/.test(self.path)],
  split: [0, 0, (vm, self) => new RArray([vm.send(self, 'dirname'), vm.send(self, 'basename')])],
  sub: [1, 2, (vm, self, args, block) => pathname(vm, asText(vm, vm.send(str(self.path), 'sub', args, block)))],
  sub_ext: [
    1,
    1,
    (vm, { path }, [ending]) =>
      pathname(vm, path.slice(0, path.length - extensionOf(path).length) + asText(vm, ending)),
  ],
  each_filename: [0, 0, (vm, self, _args, block) => yieldEach(vm, new RArray(namesIn(self.path).map(str)), block)],
  ascend: [0, 0, (vm, self, _args, block) => yieldEach(vm, pathnames(vm, upward(self.path)), block)],
  descend: [0, 0, (vm, self, _args, block) => yieldEach(vm, pathnames(vm, upward(self.path).reverse()), block)],
  children: [0, 1, (vm, self, [withFolder]) => children(vm, self, withFolder)],
  each_child: [0, 1, (vm, self, [withFolder], block) => vm.send(children(vm, self, withFolder), 'each', [], block)],
  entries: [0, 0, (vm, self) => pathnames(vm, ['.', '..', ...childrenOf(vm, self.path)])],
  each_line: [0, 3, (vm, self, args, block) => vm.send(vm.classNamed('File'), 'foreach', [self, ...args], block)],
  'fnmatch fnmatch?': [
    1,
    2,
    (vm, self, [pattern, ...rest]) => vm.send(vm.classNamed('File'), 'fnmatch', [pattern, self, ...rest]),
  ],
  glob: [
    1,
    2,
    (vm, self, args, block) => {
      const names = globPaths(vm, [...args, keywords({ base: self })], true);
      const found = pathnames(
        vm,
        names.map((name) => append(self.path, name)),
      );
      return block ? yieldEach(vm, found, block) : found;
    },
  ],
  'empty?': [
    0,
    0,
    (vm, self) => vm.send(vm.classNamed(diskOf(vm).kind(self.path) === 'directory' ? 'Dir' : 'File'), 'empty?', [self]),
  ],
  'unlink delete': [
    0,
    0,
    (vm, self) => vm.send(vm.classNamed(diskOf(vm).kind(self.path) === 'directory' ? 'Dir' : 'File'), 'unlink', [self]),
  ],
  chmod: [1, 1, (vm, self, [mode]) => vm.send(vm.classNamed('File'), 'chmod', [mode, self])],
  mkpath: [
    0,
    1,
    (vm, self) => {
      diskOf(vm).makeFolders(self.path);
      return null;
    },
  ],
  rmtree: [
    0,
    0,
    (vm, self) => {
      diskOf(vm).remove(self.path);
      return null;
    },
  ],
};

const statics: Methods<RClass> = {
  'pwd getwd': [0, 0, (vm) => pathname(vm, diskOf(vm).workingFolder)],
  glob: [
    1,
    3,
    (vm, _self, args, block) => {
      const found = pathnames(vm, globPaths(vm, args, true));
      return block ? yieldEach(vm, found, block) : found;
    },
  ],
};

export const pathnameLibrary: Library = {
  definitions: {
    Pathname: {
      superclass: 'Object',
      allocate: () => new RPathname(),
      methods: [
        delegated('FileTest', 'exist? file? directory? symlink? readable? writable? executable? zero? size size?'),
        delegated('File', 'extname read binread readlines write binwrite open stat lstat ftype rename'),
        delegated('File', 'basename dirname expand_path realpath readlink', true),
        delegated('Dir', 'mkdir rmdir'),
        methods,
      ],
      statics,
    },
    Kernel: {
      functions: {
        Pathname: [1, 1, (vm, _self, [path]) => (path instanceof RPathname ? path : pathname(vm, asPath(vm, path)))],
      },
    },
  },
};

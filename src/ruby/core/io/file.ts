import { baseName, directoryName, extensionOf, joinParts } from '../../../text/file-names.js';
import {
  asInt,
  asText,
  BINARY,
  type Definitions,
  keywords,
  MANY,
  type Methods,
  type Native,
  RArray,
  type RClass,
  type RHash,
  RObject,
  RString,
  type RValue,
  str,
  strings,
  strOrNil,
  takeKeywords,
  toS,
  UTF_8,
  type VM,
} from '../../api.js';
import { numberConstants, textConstant } from '../declarations.js';
import { systemError } from '../errno.js';
import { diskOf } from './disk.js';
import { FLAGS, openFile } from './opening.js';
import { asPath, expandPath, FNM, matchesPattern } from './paths.js';
import { RStream, streamMethods, using } from './stream.js';

const LOCKS = { LOCK_SH: 1, LOCK_EX: 2, LOCK_NB: 4, LOCK_UN: 8 };

function opened(vm: VM, path: RValue, usualMode: string, options: RHash | undefined): RStream {
  return openFile(vm, new RStream(vm.classNamed('File')), options ? [path, options] : [path], usualMode);
}

function reading(mode: string): Native {
  return (vm, _self, args) => {
    const options = takeKeywords(vm, args);
    const stream = opened(vm, args[0], mode, options);
    if (args.length === 1 && stream.position === 0 && !stream.isBinary) return str(stream.content.text);
    stream.position += asInt(vm, args[2] ?? 0);
    return vm.send(stream, 'read', [args[1] ?? null]);
  };
}

function byLines(method: string): Native {
  return (vm, _self, args, block) => {
    const options = takeKeywords(vm, args);
    const [path, ...rest] = args;
    const result = vm.send(
      opened(vm, path, 'r', options),
      method,
      [...rest, keywords({ chomp: options?.option('chomp') ?? false })],
      block,
    );
    return block ? null : result;
  };
}

const ioStatics: Methods<RClass> = {
  read: [1, 4, reading('r')],
  binread: [1, 3, reading('rb')],
  readlines: [1, 4, byLines('readlines')],
  foreach: [1, 4, byLines('each_line')],
  'write binwrite': [
    2,
    4,
    (vm, _self, args) => {
      const options = takeKeywords(vm, args);
      const stream = opened(vm, args[0], args[2] == null ? 'w' : 'r+', options);
      stream.position = asInt(vm, args[2] ?? 0);
      return stream.write(vm, str(toS(vm, args[1])));
    },
  ],
};

class RStat extends RObject {
  constructor(
    readonly path: string,
    readonly isLink: boolean,
  ) {
    super();
  }

  override defaultClass(vm: VM): RClass {
    return vm.classNamed('File::Stat');
  }
}

function onPath(answer: (vm: VM, path: string) => RValue): Methods[string] {
  return [1, 1, (vm, _self, [path]) => answer(vm, asPath(vm, path))];
}

function sizeOf(vm: VM, path: string): number {
  const disk = diskOf(vm);
  return disk.existing(path, 'rb_file_s_size') === 'file' ? disk.read(path).bytes().length : 4096;
}

const isFolder = (vm: VM, path: string): boolean => diskOf(vm).kind(path) === 'directory';

/** A path that ends with a slash names only a folder. */
const exists = (vm: VM, path: string): boolean =>
  path.endsWith('/') ? isFolder(vm, path) : diskOf(vm).kind(path) !== undefined;

const TESTS: Readonly<Record<string, (vm: VM, path: string) => RValue>> = {
  'exist? exists? readable? readable_real? writable? writable_real?': exists,
  'file?': (vm, path) => diskOf(vm).kind(path) === 'file' && path !== '/dev/null' && !path.endsWith('/'),
  'directory?': isFolder,
  'symlink?': (vm, path) => diskOf(vm).linkTarget(path) !== undefined,
  'executable? executable_real?': (vm, path) =>
    isFolder(vm, path) || (exists(vm, path) && (diskOf(vm).mode(path) & 0o111) !== 0),
  'zero? empty?': (vm, path) => exists(vm, path) && sizeOf(vm, path) === 0,
  'size?': (vm, path) => (exists(vm, path) && sizeOf(vm, path)) || null,
  'pipe? socket? blockdev?': () => false,
  size: sizeOf,
};

const fileTests: Methods = Object.fromEntries(Object.entries(TESTS).map(([names, test]) => [names, onPath(test)]));

const statMethods: Methods<RStat> = {
  'file?': [0, 0, (vm, self) => !self.isLink && !isFolder(vm, self.path)],
  'directory?': [0, 0, (vm, self) => !self.isLink && isFolder(vm, self.path)],
  'symlink?': [0, 0, (_vm, self) => self.isLink],
  size: [0, 0, (vm, self) => sizeOf(vm, self.path)],
  'zero?': [0, 0, (vm, self) => sizeOf(vm, self.path) === 0],
  ftype: [0, 0, (vm, self) => str(self.isLink ? 'link' : (diskOf(vm).kind(self.path) ?? 'file'))],
  mode: [
    0,
    0,
    (vm, self) =>
      self.isLink ? 0o120777 : (isFolder(vm, self.path) ? 0o40000 : 0o100000) | (diskOf(vm).mode(self.path) & 0o7777),
  ],
  'readable? readable_real? writable? writable_real?': [0, 0, () => true],
  // Every file belongs to the user that compiles.
  'uid gid': [0, 0, () => 0],
};

function stat(vm: VM, path: string, followsLinks: boolean): RStat {
  const isLink = !followsLinks && diskOf(vm).linkTarget(path) !== undefined;
  if (!isLink) diskOf(vm).existing(path, followsLinks ? 'rb_file_s_stat' : 'rb_file_s_lstat');
  return new RStat(path, isLink);
}

function flatPaths(vm: VM, parts: readonly RValue[]): string[] {
  return parts.map((part) => (part instanceof RArray ? joinParts(flatPaths(vm, part.items)) : asPath(vm, part)));
}

function forEachPath(vm: VM, paths: RValue[], change: (path: string) => unknown): number {
  for (const path of paths) change(asPath(vm, path));
  return paths.length;
}

const optionalPath = (vm: VM, path: RValue | undefined): string | undefined =>
  path == null ? undefined : asPath(vm, path);

const fileStatics: Methods<RClass> = {
  open: [1, 4, (vm, self, args, block) => using(vm, vm.instantiate(self, args), block)],
  join: [0, MANY, (vm, _self, parts) => str(joinParts(flatPaths(vm, parts)))],
  basename: [
    1,
    2,
    (vm, _self, [path, suffix]) => str(baseName(asPath(vm, path), suffix === undefined ? '' : asText(vm, suffix))),
  ],
  dirname: [
    1,
    2,
    (vm, _self, [path, levels = 1]) => {
      let folder = asPath(vm, path);
      for (let i = Math.min(asInt(vm, levels), folder.length + 1); i > 0; i--) folder = directoryName(folder);
      return str(folder);
    },
  ],
  extname: onPath((_vm, path) => new RString(extensionOf(path), extensionOf(path) === '' ? BINARY : UTF_8)),
  split: onPath((_vm, path) => strings([directoryName(path), baseName(path)])),
  path: onPath((_vm, path) => str(path)),
  'absolute_path?': onPath((_vm, path) => path.startsWith('/')),
  expand_path: [1, 2, (vm, _self, [path, base]) => str(expandPath(vm, asPath(vm, path), optionalPath(vm, base)))],
  absolute_path: [
    1,
    2,
    (vm, _self, [path, base]) => str(expandPath(vm, asPath(vm, path), optionalPath(vm, base), false)),
  ],
  realpath: [
    1,
    2,
    (vm, _self, [path, base]) =>
      str(diskOf(vm).realPath(expandPath(vm, asPath(vm, path), optionalPath(vm, base), false))),
  ],
  'fnmatch fnmatch?': [
    2,
    3,
    (vm, _self, [pattern, path, flags = 0]) => matchesPattern(asText(vm, pattern), asPath(vm, path), asInt(vm, flags)),
  ],
  readlink: onPath((vm, path) => {
    const target = diskOf(vm).linkTarget(path);
    if (target !== undefined) return str(target);
    diskOf(vm).existing(path, 'rb_readlink');
    throw systemError(vm, 'EINVAL', path, 'rb_readlink');
  }),
  symlink: [
    2,
    2,
    (vm, _self, [target, path]) => {
      diskOf(vm).makeLink(asPath(vm, target), asPath(vm, path));
      return 0;
    },
  ],
  stat: onPath((vm, path) => stat(vm, path, true)),
  lstat: onPath((vm, path) => stat(vm, path, false)),
  ftype: onPath((vm, path) => vm.send(stat(vm, path, false), 'ftype')),
  'delete unlink': [
    0,
    MANY,
    (vm, _self, paths) =>
      forEachPath(vm, paths, (path) => {
        if (diskOf(vm).linkTarget(path) === undefined && diskOf(vm).existing(path, 'apply2files') === 'directory')
          throw systemError(vm, 'EISDIR', path, 'apply2files');
        diskOf(vm).remove(path);
      }),
  ],
  rename: [
    2,
    2,
    (vm, _self, paths) => {
      const [from, to] = flatPaths(vm, paths);
      const disk = diskOf(vm);
      if (disk.isMissing(from)) throw systemError(vm, 'ENOENT', `(${from}, ${to})`, 'rb_file_s_rename');
      disk.copy(from, to);
      if (disk.absolute(from) !== disk.absolute(to)) disk.remove(from);
      return 0;
    },
  ],
  chmod: [
    1,
    MANY,
    (vm, _self, [mode, ...paths]) => forEachPath(vm, paths, (path) => diskOf(vm).setMode(path, asInt(vm, mode))),
  ],
  chown: [
    2,
    MANY,
    (vm, _self, args) => forEachPath(vm, args.slice(2), (path) => diskOf(vm).existing(path, 'apply2files')),
  ],
  umask: [0, 1, () => 0o022],
};

export const fileMethods: Methods<RStream> = {
  'path to_path': [0, 0, (_vm, self) => strOrNil(self.path)],
  stat: [0, 0, (vm, self) => stat(vm, self.path ?? '', true)],
  chmod: [
    1,
    1,
    (vm, self, [mode]) => {
      diskOf(vm).setMode(self.path ?? '', asInt(vm, mode));
      return 0;
    },
  ],
  'flock chown': [1, 2, () => 0],
  inspect: [0, 0, (vm, self) => str(`#<${vm.className(self)}:${self.path}${self.isClosed ? ' (closed)' : ''}>`)],
};

function standardStream(name: 'stdin' | 'stdout' | 'stderr'): (vm: VM) => RStream {
  return (vm) => {
    const stream = new RStream(vm.classNamed('IO'));
    stream.setMode(vm, name === 'stdin' ? 'r' : 'w');
    if (name !== 'stdin') stream.sink = (text) => vm.output(name, text);
    return stream;
  };
}

export const fileClasses = (): Definitions => ({
  IO: {
    superclass: 'Object',
    includes: ['Enumerable', 'File::Constants'],
    allocate: (_vm, klass) => new RStream(klass),
    methods: [streamMethods, { to_io: [0, 0, (_vm, self) => self] }],
    statics: ioStatics,
    constants: numberConstants({ SET: 0, CUR: 1, END: 2 }, 'SEEK_'),
  },
  File: {
    superclass: 'IO',
    methods: [fileMethods, { initialize: [1, 4, (vm, self: RStream, args) => openFile(vm, self, args)] }],
    statics: [fileTests, fileStatics],
    constants: {
      SEPARATOR: textConstant('/'),
      Separator: textConstant('/'),
      ALT_SEPARATOR: () => null,
      PATH_SEPARATOR: textConstant(':'),
    },
  },
  'File::Constants': {
    constants: {
      ...numberConstants({ ...FLAGS, ...LOCKS }),
      ...numberConstants(FNM, 'FNM_'),
      NULL: textConstant('/dev/null'),
    },
  },
  'File::Stat': { superclass: 'Object', allocate: null, methods: statMethods },
  FileTest: { functions: fileTests },
  Object: {
    constants: { STDIN: standardStream('stdin'), STDOUT: standardStream('stdout'), STDERR: standardStream('stderr') },
  },
  Kernel: {
    functions: {
      open: [
        1,
        4,
        (vm, _self, args, block) => {
          if (asPath(vm, args[0]).startsWith('|')) throw vm.unsupported('Kernel#open of a command');
          return vm.send(vm.classNamed('File'), 'open', args, block);
        },
      ],
    },
  },
});

import { baseName } from '../../../text/file-names.js';
import {
  asInt,
  type Library,
  MANY,
  type Methods,
  RArray,
  type RValue,
  str,
  strings,
  takeKeywords,
  toS,
  truthy,
  type VM,
} from '../../api.js';
import { partly } from '../../core/declarations.js';
import { systemError } from '../../core/errno.js';
import { diskOf } from '../../core/io/disk.js';
import { asPath } from '../../core/io/paths.js';
import { refuseOtherOptions } from '../../core/options.js';

const OPTIONS = ['noop', 'force', 'mode', 'verbose', 'secure', 'preserve', 'remove_destination'];

const pathsIn = (vm: VM, list: RValue): string[] =>
  (list instanceof RArray ? list.items : [list]).map((path) => asPath(vm, path));

/** A command on a list of paths, which is the argument at `position`. */
function command(
  position: number,
  act: (vm: VM, path: string, args: RValue[], isForced: boolean) => unknown,
): Methods[string] {
  return [
    position + 1,
    MANY,
    (vm, _self, args) => {
      const options = takeKeywords(vm, args);
      refuseOtherOptions(vm, options, OPTIONS, 'FileUtils');
      const paths = pathsIn(vm, args[position]);
      if (truthy(options?.option('noop'))) return null;
      for (const path of paths) act(vm, path, args, truthy(options?.option('force')));
      const mode = options?.option('mode');
      if (typeof mode === 'number' && args.length === 1) for (const path of paths) diskOf(vm).setMode(path, mode);
      return strings(paths);
    },
  ];
}

function removing(isRecursive: boolean, isAlwaysForced: boolean): Methods[string] {
  return command(0, (vm, path, args, isForced) => {
    const disk = diskOf(vm);
    const isQuiet = isAlwaysForced || isForced || args[1] === true;
    if (disk.linkTarget(path) !== undefined) return disk.remove(path);
    const kind = isQuiet ? disk.kind(path) : disk.existing(path, 'apply2files');
    if (kind === 'file' || (kind && isRecursive)) disk.remove(path);
    else if (kind && !isQuiet) throw systemError(vm, 'EISDIR', path, 'apply2files');
  });
}

function destination(vm: VM, from: string, to: RValue): string {
  const target = asPath(vm, to);
  return diskOf(vm).kind(target) === 'directory' ? `${target}/${baseName(from)}` : target;
}

function discarding([least, most, body]: Methods[string], result: RValue): Methods[string] {
  return [
    least + 1,
    most,
    (vm, self, args, block) => {
      body(vm, self, args, block);
      return result;
    },
  ];
}

function copying(isRecursive: boolean): Methods[string] {
  const copy = command(0, (vm, path, args) => {
    const [disk, target] = [diskOf(vm), destination(vm, path, args[1])];
    if (disk.absolute(path) === disk.absolute(target))
      throw vm.error('ArgumentError', `same file: ${path} and ${target}`);
    if (!isRecursive && disk.kind(path) === 'directory') throw systemError(vm, 'EISDIR', 'read');
    disk.copy(path, target);
  });
  return discarding(copy, null);
}

function linking(isAlwaysForced: boolean): Methods[string] {
  const link = command(0, (vm, target, args, isForced) => {
    const path = destination(vm, target, args[1]);
    if (isAlwaysForced || isForced) diskOf(vm).remove(path);
    diskOf(vm).makeLink(target, path);
  });
  return discarding(link, 0);
}

const functions = (): Methods => ({
  'mkdir_p makedirs mkpath': command(0, (vm, path) => diskOf(vm).makeFolders(path)),
  mkdir: command(0, (vm, path) => vm.send(vm.classNamed('Dir'), 'mkdir', [str(path)])),
  rmdir: command(0, (vm, path) => vm.send(vm.classNamed('Dir'), 'rmdir', [str(path)])),
  touch: command(0, (vm, path) => diskOf(vm).kind(path) ?? diskOf(vm).open(path, false)),
  'rm remove remove_file': removing(false, false),
  'rm_f safe_unlink': removing(false, true),
  'rm_r remove_dir remove_entry remove_entry_secure': removing(true, false),
  'rm_rf rmtree': removing(true, true),
  'cp copy copy_file': copying(false),
  cp_r: copying(true),
  'ln_s symlink': linking(false),
  ln_sf: linking(true),
  'mv move': discarding(
    command(0, (vm, path, args, isForced) => {
      if (isForced && !diskOf(vm).kind(path)) return;
      vm.send(vm.classNamed('File'), 'rename', [str(path), str(destination(vm, path, args[1]))]);
    }),
    0,
  ),
  chmod: command(1, (vm, path, [mode]) => {
    if (typeof mode !== 'number') throw vm.unsupported(`FileUtils.chmod with ${toS(vm, mode)}`);
    diskOf(vm).setMode(path, asInt(vm, mode));
  }),
  'chown chown_R': command(2, (vm, path) => diskOf(vm).existing(path, 'apply2files')),
  'compare_file identical? cmp': [
    2,
    2,
    (vm, _self, [a, b]) => diskOf(vm).read(asPath(vm, a)).text === diskOf(vm).read(asPath(vm, b)).text,
  ],
  'cd chdir': partly('FileUtils.cd', [
    1,
    1,
    (vm, _self, args, block) => vm.send(vm.classNamed('Dir'), 'chdir', args, block),
  ]),
  'pwd getwd': [0, 0, (vm) => str(diskOf(vm).workingFolder)],
});

export const fileutilsLibrary: Library = { definitions: { FileUtils: { functions: functions() } } };

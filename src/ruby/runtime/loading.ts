import { isAbsolutePath, joinPath } from '../../base/paths.js';
import type { Source } from '../../base/source.js';
import { diskOf } from '../core/io/disk.js';
import { Program } from '../interpreter/program.js';
import type { Library } from '../object/definition.js';
import type { RModule } from '../object/module.js';
import { type RArray, type RException, type RValue, str } from '../object/objects.js';
import { Nesting } from './frame.js';
import { readGlobal } from './globals.js';
import { toS } from './protocols.js';
import { loadedWith, realRubyHasFeature, requiredNames } from './real-ruby.js';
import type { VM } from './vm.js';

export interface RunOptions {
  /** `main` by default. */
  readonly self?: RValue;
  /** The module that the code is written in, as if by `class_eval` of a string. */
  readonly module?: RModule | undefined;
}

/** Parses a file, or throws its syntax error. A parser for `files.parsed`. */
export function parseRuby(source: Source): Program {
  return new Program(source, { label: '<top (required)>' });
}

export function runProgram(vm: VM, program: Program, { self = vm.main, module }: RunOptions = {}): RValue {
  const top = new Nesting(vm.classes.object, undefined);
  top.visibility = 'private';
  return program.run(program.frame(vm, self, module ? new Nesting(module, top) : top));
}

/** Runs code at the top level and gives its last value. */
export function evaluate(vm: VM, source: Source, options?: RunOptions): RValue {
  return runProgram(vm, new Program(source), options);
}

/** As `load` of an absolute path, with the parse cached between VMs. Gives the file's last value. */
export function loadFile(vm: VM, path: string, options?: RunOptions): RValue {
  const program = vm.host.files.parsed(parseRuby, path);
  if (!program) throw loadError(vm, path);
  return runProgram(vm, program, options);
}

/** `$LOAD_PATH`. */
export function loadPath(vm: VM): RArray {
  return readGlobal(vm, '$LOAD_PATH') as RArray;
}

/** `$LOADED_FEATURES`, which holds the files that were required. */
function loadedFeatures(vm: VM): RArray {
  return readGlobal(vm, '$LOADED_FEATURES') as RArray;
}

const newLoaded = (): Set<Library | string> => new Set();

/** As `require`. */
export function requireFeature(vm: VM, feature: string): boolean {
  const name = feature.replace(/\.(rb|so)$/, '');
  const library = vm.image.libraries.get(name);
  if (!library || !vm.image.preloadedNames.has(name)) vm.touch('require');
  if (library) return loadLibrary(vm, name, library);
  const path = findOnLoadPath(vm, `${name}.rb`);
  if (path) return requireFile(vm, path);
  if (vm.image.preloadedNames.has(name)) return false;
  if (realRubyHasFeature(name) || vm.image.lacksFeature(name)) throw vm.unsupported(`library '${name}'`);
  throw loadError(vm, feature);
}

export function findOnLoadPath(vm: VM, file: string): string | undefined {
  const { files } = vm.host;
  const disk = diskOf(vm);
  const paths =
    isAbsolutePath(file) || /^\.\.?\//.test(file)
      ? [disk.absolute(file)]
      : loadPath(vm).items.map((folder) => disk.absolute(joinPath(toS(vm, folder), file)));
  return paths.find((path) => files.isReadable(path) && files.kind(path) === 'file');
}

export function loadError(vm: VM, feature: string): RException {
  if (isAbsolutePath(feature)) vm.host.files.assertReadable(joinPath(feature));
  return vm.error('LoadError', `cannot load such file -- ${feature}`).with('path', str(feature));
}

function loadLibrary(vm: VM, name: string, library: Library): boolean {
  const names = vm.state(requiredNames);
  if (vm.image.preloadedNames.has(name) || names.has(name)) return false;
  names.add(name);
  vm.forgetMethods();
  const loaded = vm.state(newLoaded);
  const isNew = !vm.image.preloaded.has(library) && !loaded.has(library);
  if (isNew) {
    loaded.add(library);
    for (const required of library.requires ?? []) requireFeature(vm, required);
    if (library.definitions) vm.define(library.definitions);
    library.load?.(vm);
  }
  for (const companion of loadedWith(name)) requireFeature(vm, companion);
  return isNew;
}

function requireFile(vm: VM, path: string): boolean {
  const loaded = vm.state(newLoaded);
  const real = vm.host.files.realPath(path) ?? path;
  if (loaded.has(real)) return false;
  loaded.add(real);
  try {
    loadFile(vm, path);
  } catch (thrown) {
    loaded.delete(real);
    throw thrown;
  }
  loadedFeatures(vm).items.push(str(path).freeze());
  return true;
}

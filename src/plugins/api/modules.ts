// The environment, its modules and their files.

import { withoutByteOrderMark } from '../../base/saved-as.js';
import { entryOf } from '../../base/tables.js';
import type { Environment } from '../../environment/environment.js';
import type { Module } from '../../environment/module.js';
import {
  asText,
  type Definitions,
  MANY,
  type Methods,
  type NativeMethod,
  RArray,
  RHash,
  type RValue,
  str,
  strings,
  strOrNil,
  symbol,
  toS,
  type VM,
} from '../../ruby/index.js';
import { type Handle, handle } from '../bridge/wrappers.js';
import { runtimeOf } from '../runtime.js';
import { PARTIAL } from './partial.js';

const environmentOf = (vm: VM): Environment => runtimeOf(vm).world.environment;
const newEnvironment = (vm: VM): RValue => handle(vm, 'Puppet::Node::Environment', environmentOf(vm));

export function environmentObject(vm: VM): RValue {
  return runtimeOf(vm).compileState(newEnvironment);
}

const newModuleObjects = (): Map<Module, RValue> => new Map();

function moduleObject(vm: VM, module: Module | undefined): RValue {
  return module
    ? entryOf(runtimeOf(vm).compileState(newModuleObjects), module, () => handle(vm, 'Puppet::Module', module))
    : null;
}

const environmentMethods: Methods<Handle<Environment>> = {
  'name to_sym': [0, 0, (_vm, { target }) => symbol(target.name)],
  to_s: [0, 0, (_vm, { target }) => str(target.name)],
  module: [1, 1, (vm, { target }, [name]) => moduleObject(vm, target.module(toS(vm, name)))],
  modules: [0, 0, (vm, { target }) => new RArray(target.modules.map((module) => moduleObject(vm, module)))],
  'modulepath full_modulepath': [0, 0, (_vm, { target }) => strings(target.modulepath)],
  manifest: [0, 0, (_vm, { target }) => strOrNil(target.manifest)],
};

function metadataField(name: string): NativeMethod<Handle<Module>> {
  return [0, 0, (vm, { target }) => runtimeOf(vm).bridge.copyToRuby(target.metadata?.get(name) ?? null)];
}

function fileIn(folder: string): NativeMethod<Handle<Module>> {
  return [
    1,
    1,
    (vm, { target }, [name]) => strOrNil(target.find(name === null ? folder : `${folder}/${toS(vm, name)}`)),
  ];
}

const moduleMethods: Methods<Handle<Module>> = {
  name: [0, 0, (_vm, { target }) => str(target.name)],
  path: [0, 0, (_vm, { target }) => str(target.directory)],
  to_s: [0, 0, (_vm, { target }) => str(`Module ${target.name}(${target.directory})`)],
  environment: [0, 0, (vm) => environmentObject(vm)],
  file: fileIn('files'),
  template: fileIn('templates'),
  plugin_directory: [0, 0, (_vm, { target }) => str(`${target.directory}/lib`)],
  metadata_file: [0, 0, (_vm, { target }) => str(`${target.directory}/metadata.json`)],
  'has_metadata?': [0, 0, (_vm, { target }) => (target.metadata?.size ?? 0) > 0],
  'metadata read_metadata': [
    0,
    0,
    (vm, { target }) => (target.metadata ? runtimeOf(vm).bridge.copyToRuby(target.metadata) : new RHash()),
  ],
  forge_name: [0, 0, (_vm, { target }) => strOrNil(target.metadata?.get('name')?.toString().replace('-', '/'))],
  ...Object.fromEntries(['version', 'author', 'license', 'source'].map((name) => [name, metadataField(name)])),
};

/** Ruby's own File does the work, and keeps to the sandbox. */
function byFile(method: string, most = 1, className = 'File'): NativeMethod {
  return [1, MANY, (vm, _self, args, block) => vm.send(vm.constant(className), method, args.slice(0, most), block)];
}

const fileSystem: Methods = {
  ...Object.fromEntries(
    ['exist?', 'directory?', 'file?', 'symlink?', 'readlink', 'executable?', 'size', 'binread', 'stat', 'unlink'].map(
      (name) => [name, byFile(name)],
    ),
  ),
  read: byFile('read'),
  read_preserve_line_endings: [
    1,
    1,
    (vm, _self, [path]) => str(withoutByteOrderMark(asText(vm, vm.send(vm.constant('File'), 'read', [path])))),
  ],
  open: [
    3,
    3,
    (vm, _self, [path, permissions, mode], block) =>
      vm.send(vm.constant('File'), 'open', permissions === null ? [path, mode] : [path, mode, permissions], block),
  ],
  expand_path: byFile('expand_path', 2),
  dir_string: byFile('dirname'),
  basename_string: byFile('basename'),
  each_line: byFile('foreach'),
  pathname: byFile('new', 1, 'Pathname'),
  mkpath: byFile('mkdir_p', 1, 'FileUtils'),
  path_string: [1, 1, (vm, _self, [path]) => str(toS(vm, path))],
};

export const MODULE_CLASSES: Definitions = {
  'Puppet::Node::Environment': { ...PARTIAL, methods: environmentMethods },
  'Puppet::Module': {
    ...PARTIAL,
    methods: moduleMethods,
    statics: { find: [1, 2, (vm, _self, [name]) => moduleObject(vm, environmentOf(vm).module(toS(vm, name)))] },
  },
  'Puppet::Parser::Files': {
    functions: {
      find_file: [2, 2, (vm, _self, [name]) => strOrNil(environmentOf(vm).findFile(asText(vm, name)))],
      find_template: [2, 2, (vm, _self, [name]) => strOrNil(environmentOf(vm).findTemplate(asText(vm, name)))],
    },
    lacks: { statics: '*' },
  },
  'Puppet::FileSystem': { statics: fileSystem, lacks: { statics: '*', constants: '*' } },
};

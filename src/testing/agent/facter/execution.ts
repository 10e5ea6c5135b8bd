// How facts find and run programs. Specs mock both, and what they do not mock meets the sandbox.
import { RStatus } from '../../../ruby/core/io/process.js';
import {
  asText,
  type Definitions,
  type Methods,
  RHash,
  type RValue,
  str,
  strings,
  symbol,
  toS,
  type VM,
} from '../../../ruby/index.js';
import { findProgram, searchPath } from '../machine.js';
import { UNAME, unameOutput } from './core-facts.js';

const FAILURE = 'Facter::Core::Execution::ExecutionFailure';
const NOT_FOUND = 127;

function execute(vm: VM, command: RValue, onFail: RValue): RValue {
  const line = asText(vm, command);
  if (line === UNAME) return str(unameOutput());
  const { status, stdout } = vm.host.outside.run({ argv: ['/bin/sh', '-c', line] });
  vm.globals.set('$?', new RStatus(status));
  if (status !== NOT_FOUND || stdout !== '') return str(stdout.trim());
  if (onFail === symbol('raise')) throw vm.error(FAILURE, `Could not execute '${line}': command not found`);
  return onFail;
}

const QUESTIONS = [
  ['File', 'executable?'],
  ['FileTest', 'file?'],
] as const;

const shared: Methods = {
  which: [1, 1, (vm, _self, [name]) => findProgram(vm, toS(vm, name), QUESTIONS)],
  exec: [1, 1, (vm, _self, [command]) => execute(vm, command, null)],
  with_env: [1, 1, (vm, _self, args, block) => vm.send(vm.constant('Puppet::Util'), 'withenv', args, block)],
};

const functions: Methods = {
  ...shared,
  execute: [
    1,
    2,
    (vm, _self, [command, options]) => {
      const onFail = options instanceof RHash ? options.option('on_fail') : undefined;
      return execute(vm, command, onFail === undefined ? symbol('raise') : onFail);
    },
  ],
  search_paths: [0, 0, (vm) => strings([...searchPath(vm), '/sbin', '/usr/sbin'])],
  'absolute_path?': [1, 2, (vm, _self, args) => vm.send(vm.constant('Puppet::Util'), 'absolute_path?', args)],
};

export const EXECUTION_CLASSES: Definitions = {
  'Facter::Core': { lacks: { constants: '*' } },
  'Facter::Util': { lacks: { constants: 'Resolvers Facts FileHelper Linux Macosx Utils Windows' } },
  'Facter::Core::Execution': { functions, lacks: { statics: 'execute_command expand_command impl', constants: '*' } },
  'Facter::Util::Resolution': { extends: ['Facter::Core::Execution'], statics: shared },
  [FAILURE]: { superclass: 'StandardError' },
};

// How providers find and run programs, and the other parts of Puppet::Util that act on a machine.
import { processOutput } from '../../plugins/api/util.js';
import { isCompiling } from '../../plugins/validation/attributes.js';
import {
  asHash,
  type Definitions,
  type Methods,
  needBlock,
  RArray,
  RHash,
  type RObject,
  type RString,
  type RValue,
  splat,
  str,
  strings,
  toS,
  truthy,
  type VM,
} from '../../ruby/index.js';
import { type Around, wrap } from '../surroundings/wrap.js';
import { findProgram } from './machine.js';
import { addHook, doing, ivar, methodsFor, outsideCompiles } from './natives.js';

const QUESTIONS = [
  ['FileTest', 'file?'],
  ['FileTest', 'executable?'],
] as const;

const finding: Methods = { which: [1, 1, (vm, _self, [name]) => findProgram(vm, toS(vm, name), QUESTIONS)] };

const STUB = 'Puppet::Util::ExecutionStub';

const stubStatics: Methods<RObject> = {
  'set reset': doing(0, 0, (_vm, self, _args, stub) => self.setIvar('@value', stub ?? null)),
  current_value: [0, 0, (_vm, self) => ivar(self, '@value')],
};

/** The stub gets every option, and the three streams of the program. What it gives is the result. */
function callStub(vm: VM, stub: RValue, command: RValue, given: RValue | undefined): RValue {
  const standard = RHash.of({
    failonfail: !given,
    uid: null,
    gid: null,
    combine: !given,
    stdinfile: null,
    squelch: false,
    override_locale: true,
    custom_environment: new RHash(),
    sensitive: false,
    suppress_window: false,
  });
  const options = vm.send(standard, 'merge', given ? [given] : []);
  const input = vm.send(vm.constant('File'), 'open', [asHash(vm, options).option('stdinfile') ?? str('/dev/null')]);
  return vm.send(stub, 'call', [command, options, input, vm.instantiate('StringIO'), vm.instantiate('StringIO')]);
}

/** A program that is named by its whole path, and is not on the machine, fails to start. Any other meets the sandbox. */
const execute: Around = (vm, [command, options], original) => {
  const words = command instanceof RArray ? splat(vm, vm.send(command, 'flatten')).map((word) => toS(vm, word)) : [];
  const stub = vm.send(vm.constant(STUB), 'current_value');
  if (stub) return callStub(vm, stub, command instanceof RArray ? strings(words) : command, options);
  if (isCompiling(vm) || !words[0]?.startsWith('/') || findProgram(vm, words[0], QUESTIONS)) return original();
  vm.host.log('warning', `A spec runs ${words[0]} with no mock. It is taken not to be installed (see --allow-exec)`);
  const stderr = `Error: Could not execute posix command: No such file or directory - ${words[0]}\n`;
  return processOutput(
    vm,
    words.join(' '),
    { status: 1, stdout: '', stderr },
    options ? asHash(vm, options) : undefined,
  );
};

function pipe(vm: VM, command: RValue, failsOnFailure: boolean, reader: (output: RValue) => RValue): RValue {
  const line = toS(vm, command instanceof RArray ? vm.send(command, 'join', [str(' ')]) : command);
  const { status, stdout, stderr } = vm.host.outside.run({ argv: ['/bin/sh', '-c', line] });
  const result = reader(vm.instantiate('StringIO', [str(stdout + stderr)]));
  if (failsOnFailure && status !== 0) throw vm.error('Puppet::ExecutionFailure', toS(vm, result));
  return result;
}

const executionStatics: Methods = {
  execpipe: [
    1,
    2,
    (vm, _self, [command, fails = true], reader) =>
      pipe(vm, command, truthy(fails), (output) => needBlock(vm, reader).call1(output)),
  ],
};

const outputMethods: Methods<RString> = {
  initialize: doing(2, 2, (vm, self, [text, status]) => {
    vm.send(self, 'replace', [text]);
    self.setIvar('@exitstatus', status);
  }),
};

/** The file is written whole once the block has ended. */
function replaceFile(vm: VM, path: RValue, mode: RValue, writer: (file: RValue) => RValue): void {
  const [file, buffer] = [vm.constant('File'), vm.instantiate('StringIO')];
  const isNew = !truthy(vm.send(file, 'exist?', [path]));
  writer(buffer);
  vm.send(file, 'write', [path, vm.send(buffer, 'string')]);
  if (isNew && typeof mode === 'number') vm.send(file, 'chmod', [mode, path]);
}

const replacing: Methods = {
  replace_file: doing(1, 3, (vm, _self, [path, mode = null], writer) =>
    replaceFile(vm, path, mode, (file) => needBlock(vm, writer).call1(file)),
  ),
};

const utilFunctions: Methods = {
  ...replacing,
  get_env: [1, 2, (vm, _self, [name]) => vm.send(vm.constant('ENV'), '[]', [name])],
  set_env: [1, 3, (vm, _self, [name, value = null]) => vm.send(vm.constant('ENV'), '[]=', [name, value])],
  get_environment: [0, 1, (vm) => vm.send(vm.constant('ENV'), 'to_hash')],
  withumask: [1, 1, (vm, _self, _args, body) => needBlock(vm, body).call([])],
};

const pathname = (vm: VM, path: RValue): RValue => vm.instantiate('Pathname', [path]);

const fileSystem: Methods = {
  ...replacing,
  ...methodsFor('children writable? lstat', (name) => [1, 1, (vm, _self, [path]) => vm.send(pathname(vm, path), name)]),
  dir: [1, 1, (vm, _self, [path]) => vm.send(pathname(vm, path), 'dirname')],
  basename: [1, 1, (vm, _self, args) => vm.send(vm.constant('File'), 'basename', args)],
  'dir_exist?': [1, 1, (vm, self, args) => vm.send(self, 'exist?', [vm.send(self, 'dir', args)])],
  dir_mkpath: [1, 1, (vm, self, args) => vm.send(self, 'mkpath', [vm.send(self, 'dir', args)])],
  ...methodsFor('touch chmod', (name) => [1, 2, (vm, _self, args) => vm.send(vm.constant('FileUtils'), name, args)]),
};

export const COMMAND_CLASSES: Definitions = {
  'Puppet::Util': {
    functions: utilFunctions,
    setup(vm, module) {
      for (const holder of [module, vm.singletonClass(module)]) outsideCompiles(holder, finding);
    },
  },
  'Puppet::Util::Execution': {
    statics: executionStatics,
    setup: (vm, module) => wrap(vm.singletonClass(module), 'execute', execute),
  },
  [STUB]: {
    superclass: 'Object',
    statics: stubStatics,
    setup: (vm, klass) => addHook(vm, 'after', 'example', () => klass.setIvar('@value', null)),
  },
  'Puppet::Util::Execution::ProcessOutput': { methods: outputMethods },
  'Puppet::Util::SUIDManager': {
    functions: { 'root?': [0, 0, () => true], 'uid euid gid egid': [0, 0, () => 0] },
    lacks: { statics: 'asuser change_group change_privileges change_user convert_xid groups initgroups' },
  },
  'Puppet::FileSystem': { statics: fileSystem },
};

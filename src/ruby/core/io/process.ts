import type { CommandResult } from '../../../base/host.js';
import {
  arityMessage,
  asText,
  type Definitions,
  Float,
  MANY,
  type Methods,
  RArray,
  type RClass,
  RException,
  RHash,
  RObject,
  type RValue,
  str,
  symbol,
  takeKeywords,
  toS,
  truthy,
  type VM,
} from '../../api.js';
import { numberConstants } from '../declarations.js';
import { systemError } from '../errno.js';
import { refuseOtherOptions } from '../options.js';
import { asPath } from './paths.js';
import { RStream, using } from './stream.js';

export class RStatus extends RObject {
  constructor(readonly status: number) {
    super();
  }

  override defaultClass(vm: VM): RClass {
    return vm.classNamed('Process::Status');
  }
}

const CHILD_ID = 2;

/** Ruby starts a line with none of these itself, without a shell. */
const NEEDS_SHELL = /[*?{}[\]<>()~&|\\$;'`"\n#]|^\s*\w+=/;
/** How the system, `env` and the shells end their complaint about a program. */
const NOT_STARTED =
  /^['\u2019]?(?:: | )(?:(ENOENT|(?:command )?not found|No such file or directory)|EACCES|Permission denied)\n?$/;

/** Where the program itself could not be started. */
function startError(vm: VM, program: string, { status, stdout, stderr }: CommandResult): RException | undefined {
  if ((status !== 126 && status !== 127) || stdout !== '') return undefined;
  const complaint = NOT_STARTED.exec(stderr.includes(program) ? (stderr.split(program).at(-1) as string) : '');
  return complaint ? systemError(vm, complaint[1] ? 'ENOENT' : 'EACCES', program) : undefined;
}

/** Runs a command given as `spawn` takes it, and sets `$?`. */
function attempt(vm: VM, args: RValue[], options?: RHash, input?: string): CommandResult | RException {
  const variables = args[0] instanceof RHash ? [...(args.shift() as RHash).entries()] : [];
  const words = args.map((word) => asPath(vm, word instanceof RArray ? (word.items[0] ?? null) : word));
  if (words.length === 0) throw vm.error('ArgumentError', arityMessage(0, 1, MANY));
  const isLine = words.length === 1 && !(args[0] instanceof RArray);
  const argv = isLine ? ['/bin/sh', '-c', words[0]] : words;
  const settings = variables.map(({ key, value }) => `${asText(vm, key)}=${toS(vm, value)}`);
  const folder = options?.option('chdir');
  const result = vm.host.outside.run({
    argv: settings.length > 0 ? ['/usr/bin/env', ...settings, ...argv] : argv,
    input,
    directory: folder ? asPath(vm, folder) : undefined,
  });
  const program = isLine ? words[0].trim().split(/\s/)[0] : words[0];
  const failure = isLine && NEEDS_SHELL.test(words[0]) ? undefined : startError(vm, program, result);
  vm.globals.set('$?', new RStatus(failure ? 127 : result.status));
  return failure ?? result;
}

function runCommand(vm: VM, args: RValue[], options?: RHash, input?: string): CommandResult {
  const result = attempt(vm, args, options, input);
  if (result instanceof RException) throw result;
  return result;
}

function commandOptions(vm: VM, args: RValue[], known: readonly string[]): RHash | undefined {
  const options = takeKeywords(vm, args);
  refuseOtherOptions(vm, options, known, 'a command');
  return options;
}

const commandFunctions: Methods = {
  '`': [1, 1, (vm, _self, args) => str(runCommand(vm, args).stdout)],
  system: [
    1,
    MANY,
    (vm, _self, args) => {
      const options = commandOptions(vm, args, ['chdir', 'exception']);
      const raises = truthy(options?.option('exception'));
      const result = (raises ? runCommand : attempt)(vm, args, options);
      if (result instanceof RException) return null;
      if (result.status !== 0 && raises)
        throw vm.error('RuntimeError', `Command failed with exit ${result.status}: ${toS(vm, args[0])}`);
      return result.status === 0;
    },
  ],
};

const statusMethods: Methods<RStatus> = {
  exitstatus: [0, 0, (_vm, self) => self.status],
  'success?': [0, 0, (_vm, self) => self.status === 0],
  'exited?': [0, 0, () => true],
  'signaled? stopped?': [0, 0, () => false],
  pid: [0, 0, () => CHILD_ID],
  to_i: [0, 0, (_vm, self) => self.status << 8],
  '==': [1, 1, (_vm, self, [other]) => self.status << 8 === (other instanceof RStatus ? other.status << 8 : other)],
  to_s: [0, 0, (_vm, self) => str(`pid ${CHILD_ID} exit ${self.status}`)],
  inspect: [0, 0, (_vm, self) => str(`#<Process::Status: pid ${CHILD_ID} exit ${self.status}>`)],
};

const PER_SECOND: ReadonlyMap<string, number> = new Map([
  ['second', 1],
  ['millisecond', 1e3],
  ['microsecond', 1e6],
]);

const processFunctions: Methods = {
  pid: [0, 0, () => 1],
  'uid euid gid egid': [0, 0, () => 0],
  last_status: [0, 0, (vm) => vm.globals.get('$?') ?? null],
  clock_gettime: [
    1,
    2,
    (vm, _self, [, unit = symbol('float_second')]) => {
      const name = toS(vm, unit);
      if (name === 'nanosecond') return BigInt(Math.floor(vm.host.now())) * 1_000_000n;
      const scale = PER_SECOND.get(name.replace('float_', ''));
      if (!scale) throw vm.error('ArgumentError', `unexpected unit: ${name}`);
      const time = (vm.host.now() * scale) / 1000;
      return name.startsWith('float') ? new Float(time) : Math.floor(time);
    },
  ],
};

function streamOver(vm: VM, text: string): RStream {
  return Object.assign(new RStream(vm.classNamed('IO')), { content: str(text), canWrite: false });
}

export const processClasses = (): Definitions => ({
  Kernel: { functions: commandFunctions },
  Process: { functions: processFunctions, constants: numberConstants({ REALTIME: 0, MONOTONIC: 1 }, 'CLOCK_') },
  'Process::Status': { superclass: 'Object', allocate: null, methods: statusMethods },
  IO: {
    statics: {
      popen: [
        1,
        3,
        (vm, _self, args, block) => {
          const options = commandOptions(vm, args, ['chdir']);
          const [command, mode] = args;
          if (mode !== undefined && !/^rb?$/.test(toS(vm, mode))) throw vm.unsupported('IO.popen for writing');
          const { stdout } = runCommand(vm, command instanceof RArray ? [...command.items] : [command], options);
          return using(vm, streamOver(vm, stdout), block);
        },
      ],
    },
  },
});

export function capture(vm: VM, args: RValue[]): CommandResult {
  const options = commandOptions(vm, args, ['chdir', 'stdin_data', 'binmode']);
  return runCommand(vm, args, options, toS(vm, options?.option('stdin_data') ?? null));
}

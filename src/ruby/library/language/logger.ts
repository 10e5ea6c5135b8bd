import {
  inspect,
  type Library,
  type Methods,
  RException,
  RObject,
  type RProc,
  RString,
  type RValue,
  str,
  takeKeywords,
  toS,
  type VM,
} from '../../api.js';
import { numberConstants } from '../../core/declarations.js';
import { traceLine } from '../../core/exception.js';

const LEVELS = ['DEBUG', 'INFO', 'WARN', 'ERROR', 'FATAL', 'UNKNOWN'];
const UNKNOWN = LEVELS.indexOf('UNKNOWN');

class RLogger extends RObject {
  device: RValue = null;
  level = 0;
  progname: RValue = null;
  formatter: RValue = null;
  timeFormat: RValue = null;
}

function levelOf(vm: VM, value: RValue): number {
  const level = typeof value === 'number' ? value : LEVELS.indexOf(toS(vm, value).toUpperCase());
  if (level < 0) throw vm.error('ArgumentError', `invalid log level: ${toS(vm, value)}`);
  return level;
}

function shown(vm: VM, message: RValue): string {
  if (message instanceof RString) return message.text;
  if (!(message instanceof RException)) return inspect(vm, message);
  const trace = message.trace?.map(traceLine).join('\n') ?? '';
  return `${toS(vm, message)} (${vm.className(message)})\n${trace}`;
}

/** With no message and no block, what was given as the program's name is the message. */
function log(
  vm: VM,
  self: RLogger,
  level: number,
  [given = null, name = null]: RValue[],
  block: RProc | undefined,
): true {
  if (self.device === null || level < self.level) return true;
  const message = given ?? (block ? block.call([]) : (name ?? self.progname));
  const progname = (given !== null || block ? name : null) ?? self.progname;
  const label = level < UNKNOWN ? LEVELS[level] : 'ANY';
  const time = vm.send(vm.classNamed('Time'), 'now');
  const plain = (): string => {
    const stamp = toS(vm, vm.send(time, 'strftime', [self.timeFormat ?? str('%Y-%m-%dT%H:%M:%S.%6N')]));
    return `${label[0]}, [${stamp} #1] ${label.padStart(5)} -- ${toS(vm, progname)}: ${shown(vm, message)}\n`;
  };
  const line = self.formatter ? vm.send(self.formatter, 'call', [str(label), time, progname, message]) : str(plain());
  vm.send(self.device, 'write', [line]);
  return true;
}

function levelMethods(name: string, level: number): Methods<RLogger> {
  return {
    [name]: [0, 1, (vm, self, [name = null], block) => log(vm, self, level, [null, name], block)],
    [`${name}?`]: [0, 0, (_vm, self) => self.level <= level],
  };
}

const methods: Methods<RLogger> = {
  initialize: [
    1,
    4,
    (vm, self, args) => {
      const options = takeKeywords(vm, args);
      self.device = args[0] instanceof RString ? vm.instantiate('File', [args[0], str('a')]) : args[0];
      self.level = levelOf(vm, options?.option('level') ?? 0);
      self.progname = options?.option('progname') ?? null;
      self.formatter = options?.option('formatter') ?? null;
      self.timeFormat = options?.option('datetime_format') ?? null;
      return null;
    },
  ],
  'add log': [1, 3, (vm, self, [level, ...rest], block) => log(vm, self, levelOf(vm, level ?? UNKNOWN), rest, block)],
  level: [0, 0, (_vm, self) => self.level],
  'level=': [1, 1, (vm, self, [level]) => Object.assign(self, { level: levelOf(vm, level) }).level],
  progname: [0, 0, (_vm, self) => self.progname],
  'progname=': [1, 1, (_vm, self, [progname]) => Object.assign(self, { progname }).progname],
  formatter: [0, 0, (_vm, self) => self.formatter],
  'formatter=': [1, 1, (_vm, self, [formatter]) => Object.assign(self, { formatter }).formatter],
  close: [0, 0, (vm, self) => self.device && vm.send(self.device, 'close')],
};

export const loggerLibrary: Library = {
  definitions: {
    Logger: {
      superclass: 'Object',
      allocate: () => new RLogger(),
      methods: [methods, ...LEVELS.map((name, level) => levelMethods(name.toLowerCase(), level))],
      constants: numberConstants(Object.fromEntries(LEVELS.map((name, level) => [name, level]))),
    },
  },
};

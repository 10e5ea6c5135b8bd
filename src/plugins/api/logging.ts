import { LOG_LEVELS, type LogLevel } from '../../base/host.js';
import { describePlace, placeOf } from '../../base/source.js';
import {
  asHash,
  type Definitions,
  MANY,
  type Methods,
  type NativeMethod,
  RArray,
  type RHash,
  type RProc,
  RString,
  type RValue,
  str,
  symbol,
  toS,
  type VM,
} from '../../ruby/index.js';
import { runtimeOf } from '../runtime.js';

function log(vm: VM, level: LogLevel, message: RValue): null {
  const text = message instanceof RArray ? vm.send(message, 'join', [str(' ')]) : message;
  vm.host.log(level, toS(vm, text), runtimeOf(vm).caller?.span);
  return null;
}

function warnOnce(vm: VM, key: string, message: string): null {
  const { caller } = runtimeOf(vm);
  caller?.compile.warnOnce(`ruby ${key}`, message, caller.span);
  return null;
}

function rubyLine(vm: VM): string {
  const { file, line } = vm.span ? placeOf(vm.span) : { file: 'unknown', line: 0 };
  return `${file}:${line}`;
}

const isDebugging = (vm: VM): boolean => runtimeOf(vm).world.settings.get('log_level') === 'debug';

/** The message may come as a block. */
function debug(vm: VM, args: RValue[], message: RProc | undefined): null {
  return runtimeOf(vm).compileState(isDebugging)
    ? log(vm, 'debug', message ? message.call(args) : new RArray(args))
    : null;
}

function levelMethod(level: LogLevel): NativeMethod {
  if (level === 'debug') return [0, MANY, (vm, _self, args, message) => debug(vm, args, message)];
  return [1, 1, (vm, _self, [message]) => log(vm, level, message)];
}

/** `notice`, `warning` and the rest. */
export const SCOPE_LOGGING: Methods = Object.fromEntries(LOG_LEVELS.map((level) => [level, levelMethod(level)]));

const otherLogging: Methods = {
  send_log: [2, 2, (vm, _self, [level, message]) => vm.send(vm.moduleNamed('Puppet'), toS(vm, level), [message])],
  log_exception: [1, 3, (vm, _self, [error, message]) => log(vm, 'err', message instanceof RString ? message : error)],
  deprecation_warning: [
    1,
    2,
    (vm, _self, [message, key = null]) => {
      const text = `${toS(vm, message)}\n   (location: ${rubyLine(vm)})`;
      return warnOnce(vm, key === null ? rubyLine(vm) : toS(vm, key), text);
    },
  ],
  warn_once: [
    3,
    6,
    (vm, _self, [, key, message, file, line]) => {
      const place = describePlace({
        file: file instanceof RString ? file.text : undefined,
        line: typeof line === 'number' ? line : undefined,
      });
      const suffix = file === symbol('default') ? '' : `\n   ${place || '(file & line not available)'}`;
      return warnOnce(vm, toS(vm, key), toS(vm, message) + suffix);
    },
  ],
};

function createLog(vm: VM, fields: RHash): null {
  const given = fields.option('level');
  if (given === undefined) throw vm.error('Puppet::DevError', 'Logs require a level');
  const level = LOG_LEVELS.find((name) => symbol(name) === given);
  if (!level) throw vm.error('Puppet::DevError', `Invalid log level ${toS(vm, given)}`);
  const message = fields.option('message') ?? null;
  return level === 'debug' ? debug(vm, [message], undefined) : log(vm, level, str(toS(vm, message)));
}

export const LOGGING_CLASSES: Definitions = {
  'Puppet::Util::Logging': {
    methods: [SCOPE_LOGGING, otherLogging],
    lacks: { methods: 'format_exception format_backtrace log_and_raise puppet_deprecation_warning' },
  },
  'Puppet::Util::Log': {
    superclass: 'Object',
    statics: {
      create: [1, 1, (vm, _self, [fields]) => createLog(vm, asHash(vm, fields))],
      level: [0, 0, () => symbol('notice')],
      levels: [0, 0, () => new RArray(LOG_LEVELS.map(symbol))],
      'sendlevel?': [1, 1, (_vm, _self, [level]) => level !== symbol('debug') && level !== symbol('info')],
    },
    lacks: { statics: '*' },
  },
  'Puppet::Util::Warnings': {
    functions: {
      warnonce: [1, 1, (vm, _self, [message]) => warnOnce(vm, toS(vm, message), toS(vm, message))],
      debug_once: [1, 1, () => null],
    },
    lacks: { methods: 'notice_once', statics: 'notice_once clear_warnings' },
  },
};

// Puppet's log, which specs collect or mock. Nothing in it is shown, as under puppetlabs_spec_helper.
import { LOG_LEVELS } from '../../base/host.js';
import { accessors } from '../../plugins/api/accessors.js';
import {
  asHash,
  type Definitions,
  MANY,
  type Methods,
  RArray,
  RHash,
  RObject,
  RString,
  type RValue,
  str,
  symbol,
  toS,
  type VM,
} from '../../ruby/index.js';
import { SelfProc, worldOf } from '../rspec/world.js';
import { doing, ivar, methodsFor, outsideCompiles } from './natives.js';

const LOG = 'Puppet::Util::Log';
const COLLECTOR = 'Puppet::Test::LogCollector';

interface Logs {
  level: string;
  collectors: RValue[];
  /** The keys of the warnings that are given only once. */
  readonly given: Set<string>;
}

const newLogs = (): Logs => ({ level: 'notice', collectors: [], given: new Set() });
const rankOf = (level: string): number => (LOG_LEVELS as readonly string[]).indexOf(level);
const isSent = (vm: VM, level: string): boolean => rankOf(level) >= rankOf(vm.state(newLogs).level);

/** Hands a message to the collectors that the spec has set up. */
export function deliverLog(vm: VM, level: string, message: string, source = 'Puppet'): RObject {
  const entry = new RObject(vm.classNamed(LOG));
  for (const [name, value] of Object.entries({ level: symbol(level), message: str(message), source: str(source) }))
    entry.setIvar(`@${name}`, value);
  if (isSent(vm, level)) for (const collector of vm.state(newLogs).collectors) vm.send(collector, '<<', [entry]);
  return entry;
}

/** Each example starts afresh, and finds its messages in `@logs`. */
export function collectLogsOfExamples(vm: VM): void {
  const start = new SelfProc((example) => {
    const [logs, messages] = [vm.state(newLogs), new RArray()];
    Object.assign(logs, { level: 'notice', collectors: [messages], given: new Set() });
    (example as RObject).setIvar('@logs', messages);
    return null;
  });
  worldOf(vm).hooks.push({ position: 'before', scope: 'example', filter: new RHash(), block: start });
}

function sendLog(vm: VM, self: RValue, level: RValue, message: RValue): RValue {
  const isNamed = vm.isA(self, 'Puppet::Type') || vm.isA(self, 'Puppet::Parameter');
  const source = isNamed ? vm.send(self, 'path') : self;
  return vm.send(vm.constant(LOG), 'create', [RHash.of({ level, source, message })]);
}

function warnOnce(vm: VM, key: string, message: RValue): void {
  const { given } = vm.state(newLogs);
  if (!given.has(key)) vm.send(vm.constant('Puppet'), 'warning', [message]);
  given.add(key);
}

const joined = (vm: VM, parts: RValue): RValue =>
  parts instanceof RArray ? vm.send(parts, 'join', [str(' ')]) : parts;

const logging: Methods = {
  ...methodsFor(LOG_LEVELS.join(' '), (level) => [
    1,
    1,
    (vm, self, [message]) => vm.send(self, 'send_log', [symbol(level), joined(vm, message)]),
  ]),
  debug: [
    0,
    MANY,
    (vm, self, args, block) =>
      isSent(vm, 'debug')
        ? vm.send(self, 'send_log', [symbol('debug'), block ? block.call(args) : joined(vm, new RArray(args))])
        : null,
  ],
  send_log: [2, 2, (vm, self, [level, message]) => sendLog(vm, self, level, message)],
  log_exception: [
    1,
    3,
    (vm, self, [error, message = null]) =>
      vm.send(self, 'send_log', [symbol('err'), message instanceof RString ? message : vm.send(error, 'message')]),
  ],
  deprecation_warning: doing(1, 2, (vm, _self, [message, key = message]) =>
    warnOnce(vm, toS(vm, key), str(`${toS(vm, message)}\n   (location: unknown)`)),
  ),
};

const warnings: Methods = { warnonce: doing(1, 1, (vm, _self, [message]) => warnOnce(vm, toS(vm, message), message)) };

const creating: Methods = {
  create: [
    1,
    1,
    (vm, _self, [given]) => {
      const [level, message, source] = ['level', 'message', 'source'].map((name) =>
        toS(vm, asHash(vm, given).option(name) ?? null),
      );
      if (rankOf(level) < 0)
        throw vm.error('Puppet::DevError', level ? `Invalid log level ${level}` : 'Logs require a level');
      return isSent(vm, level) ? deliverLog(vm, level, message, source || undefined) : null;
    },
  ],
};

const logStatics: Methods = {
  level: [0, 0, (vm) => symbol(vm.state(newLogs).level)],
  'level=': doing(1, 1, (vm, _self, [given]) => {
    const level = toS(vm, given);
    if (rankOf(level) < 0) throw vm.error('Puppet::DevError', `Invalid loglevel ${level}`);
    vm.state(newLogs).level = level;
  }),
  'sendlevel?': [1, 1, (vm, _self, [level]) => isSent(vm, toS(vm, level))],
  newdestination: doing(
    1,
    1,
    (vm, _self, [destination]) => vm.isA(destination, COLLECTOR) && vm.state(newLogs).collectors.push(destination),
  ),
  close_all: doing(0, 0, (vm) => vm.state(newLogs).collectors.splice(0)),
};

const collectorMethods: Methods<RObject> = {
  initialize: doing(1, 1, (_vm, self, [logs]) => self.setIvar('@logs', logs)),
  '<<': [1, 1, (vm, self, args) => vm.send(ivar(self, '@logs'), '<<', args)],
};

export const LOG_CLASSES: Definitions = {
  'Puppet::Util::Logging': { setup: (_vm, module) => outsideCompiles(module, logging) },
  'Puppet::Util::Warnings': {
    setup(vm, module) {
      for (const holder of [module, vm.singletonClass(module)]) outsideCompiles(holder, warnings);
    },
  },
  [LOG]: {
    statics: logStatics,
    methods: [accessors('level message source'), { to_s: [0, 0, (_vm, self: RObject) => ivar(self, '@message')] }],
    setup: (vm, klass) => outsideCompiles(vm.singletonClass(klass), creating),
    lacks: { methods: '*' },
  },
  'Puppet::Test': { lacks: { constants: '*' } },
  [COLLECTOR]: { superclass: 'Object', methods: collectorMethods },
};

import {
  type Definitions,
  equal,
  MANY,
  type Methods,
  RArray,
  type RClass,
  RException,
  RObject,
  RString,
  type RValue,
  str,
  strings,
  type TraceEntry,
  takeKeywords,
  toS,
  tryString,
  type VM,
} from '../api.js';
import { errorClasses, methodsNamed } from './declarations.js';

export class RLocation extends RObject {
  constructor(readonly entry: TraceEntry) {
    super();
  }

  override defaultClass(vm: VM): RClass {
    return vm.classNamed('Thread::Backtrace::Location');
  }
}

const lineOf = ({ span }: TraceEntry): number => span.source.lineAt(span.start);

export function traceLine(entry: TraceEntry): string {
  return `${entry.span.source.path}:${lineOf(entry)}:in \`${entry.label}'`;
}

const locationMethods: Methods<RLocation> = {
  'path absolute_path': [0, 0, (_vm, { entry }) => str(entry.span.source.path)],
  lineno: [0, 0, (_vm, { entry }) => lineOf(entry)],
  label: [0, 0, (_vm, { entry }) => str(entry.label)],
  base_label: [0, 0, (_vm, { entry }) => str(entry.label.replace(/^block .*?in /, ''))],
  to_s: [0, 0, (_vm, { entry }) => str(traceLine(entry))],
  inspect: [0, 0, (vm, { entry }) => vm.send(str(traceLine(entry)), 'inspect')],
};

const exceptionMethods: Methods<RException> = {
  initialize: [
    0,
    MANY,
    (_vm, self, [message = null]) => {
      self.message = message;
      return null;
    },
  ],
  to_s: [
    0,
    0,
    (vm, self) =>
      self.message instanceof RString
        ? self.message
        : str(self.message === null ? vm.className(self) : toS(vm, self.message)),
  ],
  message: [
    0,
    0,
    (vm, self) => {
      const text = vm.send(self, 'to_s');
      return text instanceof RString ? text : str(toS(vm, text));
    },
  ],
  inspect: [
    0,
    0,
    (vm, self) => {
      const text = toS(vm, self);
      return str(text === '' ? vm.className(self) : `#<${vm.className(self)}: ${text}>`);
    },
  ],
  full_message: [
    0,
    1,
    (vm, self) => {
      const [first = 'ruby', ...rest] = (self.trace ?? []).map(traceLine);
      const lines = rest.map((line) => `\tfrom ${line}\n`).join('');
      return str(
        `${first}: ${toS(vm, vm.send(self, 'message'))} (${vm.className(self)})${self.trace ? '\n' : ''}${lines}`,
      );
    },
  ],
  backtrace: [
    0,
    0,
    (_vm, self) => {
      if (self.backtrace === undefined && self.trace) self.backtrace = strings(self.trace.map(traceLine));
      return self.backtrace ?? null;
    },
  ],
  backtrace_locations: [
    0,
    0,
    (_vm, self) => (self.trace ? new RArray(self.trace.map((entry) => new RLocation(entry))) : null),
  ],
  set_backtrace: [
    1,
    1,
    (vm, self, [lines]) => {
      const list = lines instanceof RString ? new RArray([lines]) : lines;
      if (list !== null && !(list instanceof RArray && list.items.every((line) => line instanceof RString))) {
        throw vm.error('TypeError', 'backtrace must be Array of String');
      }
      self.backtrace = list ?? undefined;
      return list;
    },
  ],
  cause: [0, 0, (_vm, self) => self.cause ?? null],
  exception: [
    0,
    1,
    (_vm, self, [message]) =>
      message === undefined || message === self ? self : Object.assign(self.copy(), { message }),
  ],
  '==': [
    1,
    1,
    (vm, self, [other]) =>
      other instanceof RException &&
      vm.classOf(self) === vm.classOf(other) &&
      ['message', 'backtrace'].every((name) => equal(vm, vm.send(self, name), vm.send(other, name))),
  ],
};

/** Methods that answer what `RException.with` gave under their names. */
export function detailReaders(names: string): Methods<RException> {
  return methodsNamed<RException>(names, (name) => [0, 0, (_vm, self) => self.details?.get(name) ?? null]);
}

/** Readers, and an `initialize` that takes the details after the message, or as keywords. */
function details(positional: readonly string[], named: readonly string[] = []): Methods<RException> {
  return {
    ...detailReaders([...positional, ...named].join(' ')),
    initialize: [
      0,
      MANY,
      (vm, self, args) => {
        const keywords = named.length > 0 ? takeKeywords(vm, args) : undefined;
        self.message = args[0] ?? null;
        for (const [i, name] of positional.entries()) self.with(name, args[i + 1] ?? null);
        for (const name of named) self.with(name, keywords?.option(name) ?? null);
        return null;
      },
    ],
  };
}

const exitMethods: Methods<RException> = {
  initialize: [
    0,
    2,
    (_vm, self, args) => {
      const status = typeof args[0] === 'number' || typeof args[0] === 'boolean' ? args.shift() : 0;
      self.with('status', typeof status === 'boolean' ? Number(!status) : (status ?? 0)).message =
        args[0] ?? str('exit');
      return null;
    },
  ],
  status: [0, 0, (_vm, self) => self.details?.get('status') ?? 0],
  'success?': [0, 0, (_vm, self) => (self.details?.get('status') ?? 0) === 0],
};

/** What `raise` makes of its arguments. */
export function makeException(vm: VM, args: RValue[]): RException {
  const [first, message, backtrace] = args;
  const text = args.length === 1 && first !== null ? tryString(vm, first) : undefined;
  if (text) return vm.instantiate('RuntimeError', [text]) as RException;
  const made = vm.respondsTo(first, 'exception') && vm.send(first, 'exception', message === undefined ? [] : [message]);
  if (!(made instanceof RException)) throw vm.error('TypeError', 'exception class/object expected');
  if (backtrace !== undefined) vm.send(made, 'set_backtrace', [backtrace]);
  return made;
}

export const exceptionClasses = (): Definitions => ({
  Exception: {
    superclass: 'Object',
    allocate: (_vm, klass) => new RException(klass),
    methods: exceptionMethods,
    statics: { exception: [0, MANY, (vm, self, args) => vm.send(self, 'new', args)] },
  },
  ...errorClasses({
    Exception: 'NoMemoryError ScriptError SecurityError SignalException StandardError SystemStackError',
    ScriptError: 'NotImplementedError SyntaxError',
    SignalException: 'Interrupt',
    StandardError:
      'ArgumentError EncodingError FiberError IOError IndexError NoMatchingPatternError RangeError RegexpError RuntimeError ThreadError TypeError ZeroDivisionError',
    IOError: 'EOFError',
    RangeError: 'FloatDomainError',
    StopIteration: 'ClosedQueueError',
  }),
  SystemExit: { superclass: 'Exception', methods: exitMethods },
  LoadError: { superclass: 'ScriptError', methods: details([], ['path']) },
  NameError: { superclass: 'StandardError', methods: details(['name'], ['receiver']) },
  NoMethodError: { superclass: 'NameError', methods: details(['name', 'args'], ['receiver']) },
  FrozenError: { superclass: 'RuntimeError', methods: details([], ['receiver']) },
  KeyError: { superclass: 'IndexError', methods: details([], ['receiver', 'key']) },
  StopIteration: { superclass: 'IndexError', methods: details(['result']) },
  LocalJumpError: { superclass: 'StandardError', methods: details(['exit_value', 'reason']) },
  UncaughtThrowError: { superclass: 'ArgumentError', methods: details(['tag', 'value']) },
  NoMatchingPatternKeyError: { superclass: 'NoMatchingPatternError' },
  'Thread::Backtrace::Location': { superclass: 'Object', allocate: null, methods: locationMethods },
});

import { dirname, isAbsolutePath, resolvePath } from '../../base/paths.js';
import {
  asDouble,
  type Definitions,
  describeType,
  guardRecursion,
  inspect,
  MANY,
  type Methods,
  needBlock,
  RArray,
  RException,
  RHash,
  RObject,
  RString,
  type RValue,
  str,
  strOrNil,
  symbol,
  type TraceEntry,
  takeKeywords,
  toS,
  tryArray,
  tryConvert,
  tryHash,
  tryString,
  type VM,
} from '../api.js';
import { BlockProc } from '../interpreter/routine.js';
import { Unwind } from '../runtime/frame.js';
import { readGlobal } from '../runtime/globals.js';
import { findOnLoadPath, loadError, loadFile, requireFeature } from '../runtime/loading.js';
import { methodsNamed, partly, refused } from './declarations.js';
import { packed } from './enumerator/enumerator.js';
import { makeException, RLocation, traceLine } from './exception.js';
import { asPath } from './io/paths.js';
import { blockOrFail } from './proc.js';

const newCatchers = (): { readonly tag: RValue }[] => [];

function raise(vm: VM, _self: RValue, args: RValue[]): never {
  const last = args[args.length - 1];
  const cause = last instanceof RHash && last.isKeywords ? last.delete(symbol('cause')) : undefined;
  if (cause !== undefined && (last as RHash).size === 0) args.pop();
  if (last instanceof RHash) last.isKeywords = false;
  const exception = args.length > 0 ? makeException(vm, args) : (vm.handling ?? vm.error('RuntimeError', ''));
  if (cause !== undefined) exception.cause = cause;
  throw vm.raised(exception);
}

function callers(vm: VM, [start = 1, length]: RValue[], show: (entry: TraceEntry) => RValue): RValue {
  return vm.send(
    new RArray(vm.backtrace().map(show)),
    '[]',
    typeof start === 'number' ? [start, length ?? 1e9] : [start],
  );
}

/** What `puts` writes. */
export function linesOf(vm: VM, values: readonly RValue[]): string {
  const line = (value: RValue): string => {
    const array = tryArray(vm, value);
    if (array) return guardRecursion(vm, 'puts', array, '[...]\n', () => array.items.map(line).join(''));
    const text = toS(vm, value);
    return text.endsWith('\n') ? text : `${text}\n`;
  };
  return values.length === 0 ? '\n' : values.map(line).join('');
}

function writeTo(vm: VM, stream: '$stdout' | '$stderr', text: string): null {
  vm.send(readGlobal(vm, stream) ?? null, 'write', [str(text)]);
  return null;
}

function currentFolder(vm: VM): string | undefined {
  const path = vm.span?.source.path;
  return path && isAbsolutePath(path) ? dirname(path) : undefined;
}

const controlFunctions: Methods = {
  'raise fail': [0, 4, raise],
  loop: [
    0,
    0,
    (vm, self, _args, block) => {
      if (!block) return vm.send(self, 'enum_for', [symbol('loop')]);
      try {
        for (;;) block.call([]);
      } catch (thrown) {
        if (thrown instanceof RException && vm.isA(thrown, 'StopIteration'))
          return thrown.details?.get('result') ?? null;
        throw thrown;
      }
    },
  ],
  catch: [
    0,
    1,
    (vm, _self, [tag = new RObject(vm.classes.object)], block) => {
      const catcher = { tag };
      const catchers = vm.state(newCatchers);
      catchers.push(catcher);
      try {
        return needBlock(vm, block).call1(tag);
      } catch (thrown) {
        if (thrown instanceof Unwind && thrown.target === catcher) return thrown.value;
        throw thrown;
      } finally {
        catchers.pop();
      }
    },
  ],
  throw: [
    1,
    2,
    (vm, _self, [tag, value = null]) => {
      const catcher = vm.state(newCatchers).findLast((one) => one.tag === tag);
      if (catcher) throw new Unwind(catcher, value);
      throw vm
        .error('UncaughtThrowError', `uncaught throw ${inspect(vm, tag)}`)
        .with('tag', tag)
        .with('value', value);
    },
  ],
  proc: [0, 0, (vm, _self, _args, block) => blockOrFail(vm, block)],
  lambda: [
    0,
    0,
    (vm, _self, _args, block) => {
      const proc = blockOrFail(vm, block);
      // Only a block that is written on the call becomes a lambda.
      if (proc instanceof BlockProc && proc.isAttached && proc.outer === vm.frame) proc.isLambda = true;
      return proc;
    },
  ],
  'block_given? iterator?': [0, 0, (vm) => vm.frame.block !== undefined],
  '__method__ __callee__': [0, 0, ({ frame }) => (frame.method ? symbol(frame.method.name) : null)],
  caller: [0, 2, (vm, _self, args) => callers(vm, args, (entry) => str(traceLine(entry)))],
  caller_locations: [0, 2, (vm, _self, args) => callers(vm, args, (entry) => new RLocation(entry))],
  global_variables: [0, 0, (vm) => new RArray([...vm.globals.keys()].map(symbol))],
  'exit exit!': [0, 1, (vm, _self, args) => raise(vm, null, [vm.instantiate('SystemExit', args)])],
  abort: [
    0,
    1,
    (vm, _self, args) => {
      if (args.length > 0) writeTo(vm, '$stderr', linesOf(vm, args));
      return raise(vm, null, [vm.instantiate('SystemExit', [1, ...args])]);
    },
  ],
  // A compile ends before its process would, and has nothing to wait for.
  at_exit: [0, 0, (vm, _self, _args, block) => blockOrFail(vm, block)],
  sleep: [1, 1, (vm, _self, [seconds]) => Math.round(asDouble(vm, seconds))],
};

const conversionFunctions: Methods = {
  String: [
    1,
    1,
    (vm, _self, [value]) => tryString(vm, value) ?? tryConvert(vm, value, RString, 'String', 'to_s') ?? str(''),
  ],
  Array: [
    1,
    1,
    (vm, _self, [value]) =>
      tryArray(vm, value) ?? tryConvert(vm, value, RArray, 'Array', 'to_a') ?? new RArray([value]),
  ],
  Hash: [
    1,
    1,
    (vm, _self, [value]) => {
      const hash =
        value === null || (value instanceof RArray && value.items.length === 0) ? new RHash() : tryHash(vm, value);
      if (hash) return hash;
      throw vm.error(
        'TypeError',
        `can't convert ${typeof value === 'boolean' ? vm.className(value) : describeType(vm, value)} into Hash`,
      );
    },
  ],
};

const printingFunctions: Methods = {
  puts: [0, MANY, (vm, _self, args) => writeTo(vm, '$stdout', linesOf(vm, args))],
  print: [0, MANY, (vm, _self, args) => writeTo(vm, '$stdout', args.map((arg) => toS(vm, arg)).join(''))],
  printf: [
    0,
    MANY,
    (vm, _self, args) => {
      if (args.length === 0) return null;
      const target = args[0] instanceof RString ? readGlobal(vm, '$stdout') : args.shift();
      vm.send(target ?? null, 'write', [vm.send(vm.main, 'sprintf', args)]);
      return null;
    },
  ],
  'p pp': [
    0,
    MANY,
    (vm, _self, args) => {
      for (const arg of args) writeTo(vm, '$stdout', `${inspect(vm, arg)}\n`);
      return packed(args);
    },
  ],
  warn: [
    0,
    MANY,
    (vm, _self, args) => {
      takeKeywords(vm, args);
      return args.length > 0 && readGlobal(vm, '$VERBOSE') !== null ? writeTo(vm, '$stderr', linesOf(vm, args)) : null;
    },
  ],
};

const loadingFunctions: Methods = {
  require: [1, 1, (vm, _self, [feature]) => requireFeature(vm, asPath(vm, feature))],
  require_relative: [
    1,
    1,
    (vm, _self, [feature]) => {
      const folder = currentFolder(vm);
      if (!folder) throw vm.error('LoadError', 'cannot infer basepath');
      return requireFeature(vm, resolvePath(folder, asPath(vm, feature)));
    },
  ],
  load: partly('Kernel#load', [
    1,
    1,
    (vm, _self, [file]) => {
      const path = findOnLoadPath(vm, asPath(vm, file));
      if (!path) throw loadError(vm, asPath(vm, file));
      loadFile(vm, path);
      return true;
    },
  ]),
  __dir__: [0, 0, (vm) => strOrNil(currentFolder(vm))],
};

/** These exist, and are private, so that `nil.select` and `respond_to?(:gets)` do what Ruby does. */
const refusedFunctions = methodsNamed(
  'exec fork gem gets putc readline readlines select spawn syscall test trap',
  (name) => refused(`method Kernel#${name}`),
);

export const kernelFunctions: Definitions = {
  Kernel: {
    functions: [controlFunctions, conversionFunctions, printingFunctions, loadingFunctions, refusedFunctions],
  },
};

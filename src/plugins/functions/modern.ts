// Puppet's 4.x function API: Puppet::Functions.create_function.

import { argumentError, type PupcError } from '../../base/errors.js';
import { serialOfText } from '../../base/serials.js';
import type { CallContext, PuppetFunction } from '../../calls/context.js';
import {
  asArray,
  asName,
  type Definitions,
  loadFile,
  MANY,
  type Methods,
  type NativeMethod,
  needBlock,
  RClass,
  RHash,
  type RProc,
  type RValue,
  str,
  toS,
  type VM,
} from '../../ruby/index.js';
import {
  assertInstance,
  type Signature,
  signatureMismatch,
  type TypeResolver,
  withLocalTypes,
} from '../../types/index.js';
import type { Callable, Type } from '../../values/rich.js';
import type { Value } from '../../values/value.js';
import { callFunction, contextOf } from '../api/scope.js';
import { scopeObject } from '../api/scope-object.js';
import { withClassAsType } from '../api/types.js';
import { type Handle, handle } from '../bridge/wrappers.js';
import { describeClass, withPatches } from '../purity.js';
import { type Runtime, runtimeOf } from '../runtime.js';
import { type Dispatch, describeDispatch, readDispatch, readLocalTypes, untypedDispatch } from './signatures.js';

const BASE = 'Puppet::Pops::Functions::Function';
const LOADER = 'Puppet::Pops::Loader::RubyFunctionInstantiator';

interface FunctionClass {
  readonly name: string;
  readonly dispatches: Dispatch[];
  resolver: TypeResolver;
}

const newFunctionClasses = (): Map<RValue, FunctionClass> => new Map();

function functionClass(vm: VM, klass: RValue): FunctionClass {
  const found = runtimeOf(vm).compileState(newFunctionClasses).get(klass);
  if (!found) throw vm.unsupported('subclasses of Puppet::Functions::Function that create_function did not make');
  return found;
}

function createFunction(vm: VM, name: string, base: RValue, body: RProc): RClass {
  if (!(base instanceof RClass) || !base.descendsFrom(vm.classNamed(BASE))) {
    throw vm.error('ArgumentError', `Functions must be based on ${BASE}. Got ${toS(vm, base)}`);
  }
  const klass = vm.newClass(base);
  const dispatches: Dispatch[] = [];
  runtimeOf(vm)
    .compileState(newFunctionClasses)
    .set(klass, { name, dispatches, resolver: runtimeOf(vm).types });
  body.callAs(klass, [klass], klass);
  if (dispatches.length > 0) return klass;
  const methodName = name.slice(name.lastIndexOf(':') + 1);
  const method = klass.findMethod(methodName);
  if (!method || method.visibility === 'private') {
    const reason = `cannot create a default dispatcher for function '${methodName}', no method with this name found`;
    throw vm.error('ArgumentError', `Function Creation Error, ${reason}`);
  }
  dispatches.push(untypedDispatch(methodName, method.body.parameters));
  return klass;
}

function choose({ name, dispatches }: FunctionClass, args: readonly Value[], block: Callable | undefined): Dispatch {
  for (let i = 0; i < dispatches.length; i++) if (dispatches[i].signature.accepts(args, block)) return dispatches[i];
  const signatures = dispatches.filter((dispatch) => !dispatch.describesMismatch).map(({ signature }) => signature);
  throw signatureMismatch(name, signatures, args, block);
}

const newCache = (vm: VM): RValue => handle(vm, 'Puppet::Pops::Adapters::ObjectIdCacheAdapter', new Map());

/** Calls the chosen method, and checks what it returns. */
function invoke(
  runtime: Runtime,
  instance: RValue,
  dispatch: Dispatch,
  context: CallContext,
  args: RValue[],
  block: RProc | undefined,
): RValue {
  if (dispatch.injections.length > 0)
    dispatch.injections.forEach(([position, what], earlier) => {
      args.splice(
        position + earlier,
        0,
        what === 'scope' ? scopeObject(runtime, context) : runtime.compileState(newCache),
      );
    });
  const result = runtime.send(instance, dispatch.method, args, block);
  if (runtime.backendCall?.isKeyMissing) return null;
  if (dispatch.describesMismatch) {
    const { name } = functionClass(runtime, runtime.classOf(instance));
    throw runtime.error('ArgumentError', `'${name}' ${toS(runtime, result)}`);
  }
  if (dispatch.returns) {
    const subject = (): string => `value returned from function '${dispatch.method}'`;
    assertInstance(subject, dispatch.returns, runtime.bridge.toPuppet(result));
  }
  return result;
}

function dispatchFromRuby(vm: VM, instance: RValue, scope: RValue, args: RValue[], block: RProc | undefined): RValue {
  const runtime = runtimeOf(vm);
  const { bridge } = runtime;
  const definition = functionClass(vm, vm.classOf(instance));
  const dispatch = choose(definition, bridge.argumentsToPuppet(args).map(withClassAsType), bridge.blockToPuppet(block));
  return invoke(runtime, instance, dispatch, contextOf(vm, scope), args, block);
}

export class ModernFunction implements PuppetFunction {
  readonly name: string;
  private readonly code: string | undefined;

  constructor(
    private readonly runtime: Runtime,
    private readonly definition: FunctionClass,
    readonly instance: RValue,
    /** True where the function replaces `call`, as some do to get at the calling scope. */
    private readonly hasOwnCall: boolean,
  ) {
    this.name = definition.name;
    const klass = runtime.dispatchClass(instance);
    const methods = runtime.purity && describeClass(runtime, klass);
    this.code = methods && serialOfText(`${this.name} ${methods} ${definition.dispatches.map(describeDispatch)}`);
    runtime.purity?.adopt(klass);
  }

  get identity(): string | undefined {
    return withPatches(this.runtime, this.code);
  }

  get returnTypes(): Type[] {
    return this.definition.dispatches.flatMap(({ returns }) => returns ?? []);
  }

  get signatures(): Signature[] | undefined {
    if (this.hasOwnCall) return undefined;
    return this.definition.dispatches.flatMap(({ signature, describesMismatch }) =>
      describesMismatch ? [] : signature,
    );
  }

  accepts(args: readonly Value[]): boolean {
    return this.definition.dispatches.some(
      ({ signature, describesMismatch }) => !describesMismatch && signature.accepts(args),
    );
  }

  call(context: CallContext, args: Value[], block: Callable | undefined): Value {
    const { runtime, instance } = this;
    const dispatch = this.hasOwnCall ? undefined : choose(this.definition, args, block);
    return runtime.enter(context, () => {
      const { bridge } = runtime;
      const converted = args.map((arg) => bridge.toRuby(arg));
      const proc = bridge.blockToRuby(block);
      return bridge.toPuppet(
        dispatch
          ? invoke(runtime, instance, dispatch, context, converted, proc)
          : runtime.send(instance, 'call', [scopeObject(runtime, context), ...converted], proc),
      );
    });
  }

  callAsBackend(context: CallContext, args: Value[]): Value | undefined {
    const { runtime, instance } = this;
    if (this.hasOwnCall) return this.call(context, args, undefined);
    const dispatch = choose(this.definition, args, undefined);
    return runtime.enter(context, () => {
      const converted = args.map((arg) => runtime.bridge.toRuby(arg));
      const call = { base: runtime.frame, isKeyMissing: false };
      runtime.backendCall = call;
      const result = invoke(runtime, instance, dispatch, context, converted, undefined);
      return call.isKeyMissing ? undefined : runtime.bridge.toPuppet(result);
    });
  }
}

/** To be called inside `Runtime.enter`. */
export function loadModernFunction(runtime: Runtime, name: string, path: string): PuppetFunction {
  const refuse = (reason: string): PupcError => argumentError(`The code loaded from ${path} ${reason}`);
  if (!runtime.host.files.readText(path)?.includes('Puppet::Functions.create_function')) {
    throw refuse('does not seem to be a Puppet 4x API function - no create_function call.');
  }
  const loader = runtime.classNamed(LOADER);
  const klass = loadFile(runtime, path, { self: loader, module: loader });
  if (!(klass instanceof RClass)) {
    throw refuse(`did not produce a Function class when evaluated. Got '${runtime.className(klass)}'`);
  }
  const created = toS(runtime, runtime.send(klass, 'name'));
  if (created !== name) throw refuse(`produced mis-matched name, expected '${name}', got ${created}`);
  const instance = runtime.instantiate(klass, [null, handle(runtime, 'Puppet::Pops::Loader::Loader', runtime.caller)]);
  return new ModernFunction(runtime, functionClass(runtime, klass), instance, !runtime.isNative(instance, 'call'));
}

function declaration(describesMismatch: boolean): NativeMethod<RClass> {
  return [
    1,
    1,
    (vm, klass, [method], body) => {
      const { dispatches, resolver } = functionClass(vm, klass);
      const isInternal = klass.descendsFrom(vm.classNamed('Puppet::Functions::InternalFunction'));
      const options = { method: asName(vm, method), resolver, isInternal, describesMismatch };
      dispatches.push(readDispatch(vm, needBlock(vm, body), options));
      return null;
    },
  ];
}

const functionStatics: Methods<RClass> = {
  dispatch: declaration(false),
  argument_mismatch: declaration(true),
  name: [0, 0, (vm, klass) => str(runtimeOf(vm).compileState(newFunctionClasses).get(klass)?.name ?? vm.nameOf(klass))],
  dispatcher: [0, 0, (vm, klass) => handle(vm, 'Puppet::Pops::Functions::Dispatcher', klass)],
  local_types: [
    0,
    0,
    (vm, klass, _args, body) => {
      const definition = functionClass(vm, klass);
      const aliases = readLocalTypes(vm, needBlock(vm, body));
      const resolver = withLocalTypes(aliases, definition.resolver);
      definition.resolver = resolver;
      for (const [name] of aliases) {
        klass.defineNative(`type_${name}`, [
          0,
          0,
          () => runtimeOf(vm).bridge.toRuby(resolver.resolveType(name) ?? null),
        ]);
      }
      return null;
    },
  ],
};

const functionMethods: Methods = {
  initialize: [2, 2, () => null],
  call: [1, MANY, (vm, self, [scope, ...args], block) => dispatchFromRuby(vm, self, scope, args, block)],
  closure_scope: [0, 0, (vm) => scopeObject(vm, runtimeOf(vm).context.atTopScope())],
  loader: [0, 0, (vm) => handle(vm, 'Puppet::Pops::Loader::Loader', runtimeOf(vm).context)],
  call_function: [
    1,
    MANY,
    (vm, self, [name, ...args], block) =>
      callFromFunction(vm, self, runtimeOf(vm).context.atTopScope(), name, args, block),
  ],
};

function callFromFunction(
  vm: VM,
  self: RValue,
  context: CallContext,
  name: RValue,
  args: RValue[],
  block: RProc | undefined,
): RValue {
  const unknown = (text: string): string =>
    `Function ${functionClass(vm, vm.classOf(self)).name}(): Unknown function: '${text}'`;
  return callFunction(vm, context, asName(vm, name), args, block, unknown);
}

const internalMethods: Methods = {
  call_function_with_scope: [
    2,
    MANY,
    (vm, self, [scope, name, ...args], block) => callFromFunction(vm, self, contextOf(vm, scope), name, args, block),
  ],
};

const cacheMethods: Methods<Handle<Map<RValue, RHash>>> = {
  retrieve: [
    1,
    1,
    (_vm, { target: caches }, [owner]) => {
      const cache = caches.get(owner) ?? new RHash();
      caches.set(owner, cache);
      return cache;
    },
  ],
};

const dispatcherMethods: Methods = {
  dispatch: [
    3,
    3,
    (vm, _self, [instance, scope, args], block) =>
      dispatchFromRuby(vm, instance, scope, [...asArray(vm, args).items], block),
  ],
};

const creation: Methods = {
  create_function: [
    1,
    2,
    (vm, _self, [given, base = vm.classNamed('Puppet::Functions::Function')], body) => {
      const name = toS(vm, given);
      try {
        return createFunction(vm, name, base, needBlock(vm, body));
      } catch (thrown) {
        const exception = vm.rescuable(thrown);
        if (!exception || !vm.isA(exception, 'StandardError')) throw thrown;
        const reason = toS(vm, vm.send(exception, 'message'));
        const error = vm.error('ArgumentError', `Function Load Error for function '${name}': ${reason}`);
        error.trace = exception.trace;
        throw error;
      }
    },
  ],
};

export const MODERN_FUNCTION_CLASSES: Definitions = {
  'Puppet::Functions': { statics: creation, lacks: { statics: '*', constants: 'Function3x PuppetFunction' } },
  [BASE]: { superclass: 'Object', methods: functionMethods, lacks: { methods: 'internal_call_function' } },
  'Puppet::Functions::Function': {
    superclass: BASE,
    statics: functionStatics,
    lacks: { statics: 'builder loader signatures' },
  },
  'Puppet::Functions::InternalFunction': { superclass: 'Puppet::Functions::Function', methods: internalMethods },
  'Puppet::Pops::Functions::Dispatcher': { superclass: 'Object', methods: dispatcherMethods, lacks: { methods: '*' } },
  'Puppet::Pops::Adapters::ObjectIdCacheAdapter': {
    superclass: 'Object',
    methods: cacheMethods,
    lacks: { methods: '*' },
  },
  [LOADER]: { superclass: 'Object' },
};

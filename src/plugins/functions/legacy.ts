// Puppet's 3.x function API: Puppet::Parser::Functions.newfunction, and `function_name` on a scope.

import { argumentError, isRescuable, PupcError } from '../../base/errors.js';
import { LOG_LEVELS } from '../../base/host.js';
import { serialOfText } from '../../base/serials.js';
import type { Span } from '../../base/source.js';
import type { CallContext, PuppetFunction } from '../../calls/context.js';
import { checkLegacyArity } from '../../calls/legacy.js';
import {
  asHash,
  asInt,
  asName,
  type Definitions,
  inspect,
  loadFile,
  MANY,
  type Methods,
  needBlock,
  RArray,
  RHash,
  type RModule,
  type RProc,
  type RValue,
  str,
  symbol,
  toS,
  type VM,
} from '../../ruby/index.js';
import { placeOfCode } from '../../ruby/runtime/own-constants.js';
import type { Value } from '../../values/value.js';
import { findOnLoadPath } from '../api/load-path.js';
import { callFunction, contextOf } from '../api/scope.js';
import { SCOPE, scopeObject } from '../api/scope-object.js';
import { legacyArgumentsToRuby, legacyResultToPuppet, withoutUndef } from '../bridge/copies.js';
import { handle } from '../bridge/wrappers.js';
import { withPatches } from '../purity.js';
import { type Runtime, runtimeOf } from '../runtime.js';
import { type MethodDefinition, methodDefinitions } from './method-definitions.js';

const LOADER = 'Puppet::Pops::Loader::RubyLegacyFunctionInstantiator';

/** Puppet's own functions that the 3.x API can reach, and those that it refuses by name. */
const CORE_STATEMENTS = `contain create_resources fail include realize require tag ${LOG_LEVELS.join(' ')}`;
const CORE_RVALUES = `digest file fqdn_rand generate inline_template md5 scanf sha1 sha256 shellquote sprintf tagged
  template versioncmp`;
const MODERN_ONLY = `assert_type binary_file break defined dig each epp filter find_file hiera hiera_array hiera_hash
  hiera_include inline_epp lest lookup map match new next reduce regsubst return reverse_each slice split step strftime
  then type with`;

interface Registered {
  readonly arity: number;
  readonly isRvalue: boolean;
}

const newRegistry = (): Map<string, Registered | undefined> => new Map();

function listed(names: string, name: string): boolean {
  return names.split(/\s+/).includes(name);
}

function defineScopeMethod(vm: VM, name: string, run: (scope: RValue, args: RArray) => RValue): void {
  vm.classNamed(SCOPE).defineNative<RValue>(`function_${name}`, [
    0,
    MANY,
    (_vm, scope, [args]) => {
      vm.purity?.witness.noteLegacyFunction(name);
      if (args instanceof RArray) return run(scope, args);
      const advice = 'For example, function_example([1]) instead of function_example(1)';
      const message = `custom functions must be called with a single array that contains the arguments. ${advice}`;
      throw vm.error('ArgumentError', message);
    },
  ]);
}

function newFunction(vm: VM, name: string, options: RHash, body: RProc): RHash {
  const registry = vm.state(newRegistry);
  if (registry.get(name)) vm.host.log('warning', `Overwriting previous definition for function ${name}`);
  const arity = asInt(vm, options.option('arity') ?? -1);
  const type = options.option('type') ?? symbol('statement');
  const isRvalue = type === symbol('rvalue');
  if (!isRvalue && type !== symbol('statement')) {
    throw vm.error('Puppet::DevError', `Invalid statement type ${inspect(vm, type)}`);
  }
  vm.send(vm.classNamed(SCOPE), 'define_method', [symbol(`real_function_${name}`)], body);
  defineScopeMethod(vm, name, (scope, args) => {
    checkLegacyArity(name, arity, args.items.length);
    const result = vm.send(scope, `real_function_${name}`, [args]);
    return isRvalue ? withoutUndef(result) : null;
  });
  registry.set(name, { arity, isRvalue });
  return RHash.of({ arity, type, name: str(`function_${name}`) });
}

/** Gives what makes a function again as it is now, for a spec that replaces it during one example. */
export function saveLegacyFunction(vm: VM, name: string): () => void {
  const [registry, scope] = [vm.state(newRegistry), vm.classNamed(SCOPE)];
  const registered = registry.get(name);
  const methods = [`function_${name}`, `real_function_${name}`].map((one) => [one, scope.ownMethod(one)] as const);
  registry.delete(name);
  return () => {
    if (registered) registry.set(name, registered);
    else registry.delete(name);
    for (const [one, method] of methods) scope.setMethod(one, method ?? 'removed');
  };
}

/** Makes one of our own functions callable as `function_name`. */
function adoptBuiltin(vm: VM, name: string, isStubbed: boolean): void {
  const { context, world } = runtimeOf(vm);
  const isRefused = listed(MODERN_ONLY, name);
  const isStatement = listed(CORE_STATEMENTS, name);
  const isCore = isRefused || isStatement || listed(CORE_RVALUES, name);
  // The built-in stdlib stands in for files of either API.
  if (!isCore && !isStubbed && (world.environment.module('stdlib') || !context.findFunction(name))) return;
  defineScopeMethod(vm, name, (scope, args) => {
    if (isRefused) {
      const message = `${name}() can only be called using the 4.x function API. See Scope#call_function`;
      throw vm.error('Puppet::ParseError', message);
    }
    const result = callFunction(vm, contextOf(vm, scope), name, args.items, undefined);
    return isStatement ? null : result;
  });
  vm.state(newRegistry).set(name, { arity: -1, isRvalue: !isStatement });
}

function hasStub(vm: VM, name: string): boolean {
  try {
    return runtimeOf(vm).caller?.findFunction(name)?.isStub === true;
  } catch (thrown) {
    // The autoloader takes files that the language's loader refuses.
    if (thrown instanceof PupcError && listed('ArgumentError SecurityError', thrown.rubyClass ?? '')) return false;
    throw thrown;
  }
}

/** Loads a function by name, as Puppet's autoloader does. */
function autoload(vm: VM, name: string): Registered | undefined {
  const registry = vm.state(newRegistry);
  vm.purity?.witness.noteLegacyFunction(name);
  if (registry.has(name)) return registry.get(name);
  registry.set(name, undefined);
  const path = /^\w+$/.test(name) ? findOnLoadPath(vm, `puppet/parser/functions/${name}.rb`) : undefined;
  if (!path || hasStub(vm, name)) adoptBuiltin(vm, name, path !== undefined);
  // Asking for the function may have loaded this very file.
  else if (!registry.get(name)) loadFile(vm, path);
  return registry.get(name);
}

/** Loads a function, and gives a text that is the same in two compiles only where `function_name` would act alike. */
export function describeLegacyFunction(vm: VM, name: string): string | undefined {
  const registered = autoload(vm, name);
  const scope = vm.classNamed(SCOPE);
  const places = [`function_${name}`, `real_function_${name}`].map((method) => {
    const body = scope.findMethod(method)?.body;
    return body?.span ? placeOfCode(body.span) : !!body;
  });
  return withPatches(vm, serialOfText(`${places} ${registered?.arity} ${registered?.isRvalue}`));
}

class LegacyFunction implements PuppetFunction {
  private readonly method: string;
  private span: Span | undefined = undefined;
  private code: string | undefined = undefined;

  constructor(
    private readonly runtime: Runtime,
    readonly name: string,
    private readonly registered: Registered,
  ) {
    this.method = `real_function_${name}`;
  }

  /** Another file may have replaced the function since it was loaded. */
  get identity(): string | undefined {
    const { runtime, registered } = this;
    const span = runtime.classNamed(SCOPE).findMethod(this.method)?.body.span;
    if (span !== this.span)
      this.code = span && serialOfText(`${placeOfCode(span)} ${registered.arity} ${registered.isRvalue} ${this.name}`);
    this.span = span;
    return withPatches(runtime, this.code);
  }

  get legacyArity(): number {
    return this.registered.arity;
  }

  call(context: CallContext, args: Value[]): Value {
    const { runtime, registered } = this;
    return runtime.enter(context, () => {
      const converted = legacyArgumentsToRuby(runtime, args);
      checkLegacyArity(this.name, registered.arity, args.length);
      const result = runtime.send(scopeObject(runtime, context), this.method, [new RArray(converted)]);
      return registered.isRvalue ? legacyResultToPuppet(runtime, result) : null;
    });
  }
}

/** The methods would land on every scope, so Puppet refuses them. */
function illegalDefinition(path: string, { name, column, span }: MethodDefinition): PupcError {
  // What Puppet calls the line is the column of the name. The note has the true place.
  const where = `in source ${path} on line ${column} in legacy function`;
  const advice = 'See https://puppet.com/docs/puppet/latest/functions_refactor_legacy.html for more information';
  const message = `Illegal method definition of method '${name}' ${where}. ${advice}`;
  return new PupcError(message, { rubyClass: 'SecurityError', notes: [{ message: 'Defined here', span }] });
}

/** To be called inside `Runtime.enter`. */
export function loadLegacyFunction(runtime: Runtime, name: string, path: string): PuppetFunction {
  const refuse = (reason: string, lead = ''): PupcError =>
    argumentError(`${lead}The code loaded from ${path} ${reason}`);
  const registry = runtime.state(newRegistry);
  if (!runtime.host.files.readText(path)?.includes('newfunction')) {
    throw refuse("does not seem to be a Puppet 3x API function - no 'newfunction' call.");
  }
  const [method] = runtime.host.files.parsed(methodDefinitions, path) ?? [];
  if (method) throw illegalDefinition(path, method);
  if (!registry.get(name)) {
    const loader = runtime.classNamed(LOADER);
    const result = loadFile(runtime, path, { self: loader, module: loader });
    if (!(result instanceof RHash)) {
      const reason = `did not return the result of calling 'newfunction'. Got '${runtime.className(result)}'`;
      throw refuse(reason, 'Illegal legacy function definition! ');
    }
    const created = toS(runtime, result.option('name') ?? null);
    if (created !== `function_${name}` || !registry.get(name)) {
      throw refuse(`produced mis-matched name, expected 'function_${name}', got '${created}'`);
    }
  }
  return new LegacyFunction(runtime, name, registry.get(name) as Registered);
}

const registryStatics: Methods<RModule> = {
  newfunction: [
    1,
    2,
    (vm, _self, [name, options = new RHash()], body) =>
      newFunction(vm, asName(vm, name), asHash(vm, options), needBlock(vm, body)),
  ],
  function: [
    1,
    2,
    (vm, _self, [name]) => (autoload(vm, asName(vm, name)) ? str(`function_${asName(vm, name)}`) : false),
  ],
  'rvalue?': [1, 2, (vm, _self, [name]) => vm.state(newRegistry).get(asName(vm, name))?.isRvalue ?? false],
  arity: [1, 2, (vm, _self, [name]) => vm.state(newRegistry).get(asName(vm, name))?.arity ?? -1],
  autoloader: [0, 0, (vm) => handle(vm, 'Puppet::Parser::Functions::AutoloaderDelegate', undefined)],
};

/** A file that only pupc cannot run waits until its function is called. */
function loadAll(vm: VM): RValue {
  const runtime = runtimeOf(vm);
  const { environment } = runtime.world;
  for (const folder of environment.autoloadFolders()) {
    for (const file of environment.files.list(`${folder}/puppet/parser/functions`) ?? []) {
      const name = file.slice(0, -3);
      if (!file.endsWith('.rb') || vm.state(newRegistry).has(name)) continue;
      try {
        runtime.enter(runtime.caller, () => autoload(vm, name));
      } catch (thrown) {
        if (isRescuable(thrown))
          throw vm.error('Puppet::Error', `Could not autoload puppet/parser/functions/${name}: ${thrown.message}`);
        if (!(thrown instanceof PupcError) || thrown.kind !== 'unsupported') throw thrown;
        vm.state(newRegistry).delete(name);
      }
    }
  }
  return new RArray();
}

const autoloaderMethods: Methods = {
  load: [1, 2, (vm, _self, [name]) => autoload(vm, asName(vm, name)) !== undefined],
  'loaded?': [1, 1, (vm, _self, [name]) => vm.state(newRegistry).get(asName(vm, name)) !== undefined],
  loadall: [0, 1, loadAll],
};

const scopeMethods: Methods = {
  method_missing: [
    1,
    MANY,
    (vm, scope, args, block) => {
      const method = asName(vm, args[0]);
      if (method.startsWith('function_') && autoload(vm, method.slice('function_'.length))) {
        return vm.send(scope, method, args.slice(1));
      }
      return vm.classes.object.findMethod('method_missing')?.call(vm, scope, args, block) ?? null;
    },
  ],
};

export const LEGACY_FUNCTION_CLASSES: Definitions = {
  'Puppet::Parser::Functions': {
    extends: ['Puppet::Util'],
    statics: registryStatics,
    lacks: { statics: 'environment_module functiondocs reset', constants: 'Environment Error' },
  },
  'Puppet::Parser::Functions::AutoloaderDelegate': {
    superclass: 'Object',
    methods: autoloaderMethods,
    lacks: { methods: 'delegatee' },
  },
  [SCOPE]: { privateMethods: scopeMethods },
  [LOADER]: { superclass: 'Object' },
};

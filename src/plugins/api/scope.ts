import { placeOf } from '../../base/source.js';
import { entryOf } from '../../base/tables.js';
import type { CallContext, ResourceView } from '../../calls/context.js';
import {
  asHash,
  asName,
  asText,
  type Definitions,
  inspect,
  type Methods,
  needBlock,
  RException,
  RHash,
  type RProc,
  RString,
  type RValue,
  splat,
  str,
  strOrNil,
  symbol,
  toS,
  truthy,
  type VM,
} from '../../ruby/index.js';
import { refuseIfClassLacks } from '../../ruby/runtime/missing.js';
import { withoutRoot } from '../../syntax/names.js';
import type { Value } from '../../values/value.js';
import { Handle, handle } from '../bridge/wrappers.js';
import { runtimeOf } from '../runtime.js';
import { findResource, parameterObjects, resourceObject, soleObject } from './catalog.js';
import { SCOPE_LOGGING } from './logging.js';
import { environmentObject } from './modules.js';
import { useOwnDefaults } from './scope-defaults.js';
import { keepOwnMethods, SCOPE, SCOPE_IDENTITY, scopeObject } from './scope-object.js';

/** The way back into Puppet code takes as much stack as this many Ruby frames, and counts so against the limit. */
const FRAMES_TO_PUPPET = 3;

type Scope = Handle<CallContext>;

export function contextOf(vm: VM, scope: RValue): CallContext {
  return scope instanceof Handle && vm.isA(scope, SCOPE) ? scope.target : runtimeOf(vm).context;
}

export function callFunction(
  vm: VM,
  context: CallContext,
  name: string,
  args: readonly RValue[],
  block: RProc | undefined,
  describeUnknown = (unknown: string): string => `Unknown function '${unknown}'`,
): RValue {
  const { bridge } = runtimeOf(vm);
  const converted = bridge.argumentsToPuppet(args);
  if (!context.findFunction(name)) throw vm.error('ArgumentError', describeUnknown(name));
  runtimeOf(vm).assertSameStrictness();
  vm.depth += FRAMES_TO_PUPPET;
  try {
    return bridge.toRuby(context.call(name, converted, bridge.blockToPuppet(block)));
  } finally {
    vm.depth -= FRAMES_TO_PUPPET;
  }
}

/** Each with the value that the name had before. */
export const variablesSetByRuby = (): { name: string; owner: ResourceView; hidden: Value | undefined }[] => [];

function variableName(vm: VM, name: RValue): string {
  if (name instanceof RString) return name.text;
  throw vm.error(
    'Puppet::ParseError',
    `Scope variable name ${inspect(vm, name)} is a ${vm.className(name)}, not a string`,
  );
}

function findVariable(vm: VM, { scope }: CallContext, name: string): RValue | undefined {
  const { bridge } = runtimeOf(vm);
  bridge.writeBack();
  const value = scope.find(name);
  return value === undefined ? undefined : bridge.toRuby(value);
}

/** Ruby code may `catch(:undefined_variable)`. Otherwise the `strict` setting decides, not `strict_variables`. */
function missingVariable(vm: VM, { compile, hieraHost, span }: CallContext, name: string): null {
  if (/^(module_name|caller_module_name|0|[1-9]\d*)$/.test(name)) return null;
  const bare = withoutRoot(name);
  const reason = bare.includes('::') ? hieraHost.whyUndefined(name) : '';
  try {
    vm.send(vm.main, 'throw', [symbol('undefined_variable'), strOrNil(reason || null)]);
  } catch (thrown) {
    if (!(thrown instanceof RException)) throw thrown;
  }
  const shown = name.includes('::') && !reason ? `::${bare}` : bare;
  const message = `Undefined variable '${shown}'; ${reason}`;
  const strict = runtimeOf(vm).changedStrictness ?? compile.settings.strict;
  if (strict === 'error') throw vm.error('ArgumentError', message);
  if (strict === 'warning') {
    compile.warnOnce(`Variable: ${shown}`, `${message}\n   (file & line not available)`, span);
  }
  return null;
}

function variablesHash(vm: VM, { scope }: CallContext, isRecursive: boolean): RHash {
  const { bridge } = runtimeOf(vm);
  bridge.writeBack();
  const hash = new RHash();
  for (const [name, value] of isRecursive ? scope.variables() : scope.ownVariables())
    hash.setText(name, bridge.toRuby(value));
  return hash;
}

const variableMethods: Methods<Scope> = {
  'lookupvar []': [
    1,
    2,
    (vm, { target }, [given]) => {
      const name = variableName(vm, given);
      const value = findVariable(vm, target, name);
      return value === undefined ? missingVariable(vm, target, name) : value;
    },
  ],
  'setvar []=': [
    2,
    3,
    (vm, { target }, [name, value, options]) => {
      if (options instanceof RHash && truthy(options.option('ephemeral'))) throw vm.unsupported('ephemeral variables');
      const runtime = runtimeOf(vm);
      const { scope } = target;
      const text = variableName(vm, name);
      runtime
        .compileState(variablesSetByRuby)
        .push({ name: text, owner: scope.resource, hidden: scope.findLocal(text) });
      scope.set(text, runtime.bridge.toPuppet(value));
      return value;
    },
  ],
  'include?': [1, 1, (vm, { target }, [name]) => (target.scope.find(variableName(vm, name)) ?? null) !== null],
  'exist?': [
    1,
    1,
    (vm, { target }, [name]) =>
      target.scope.find(asText(vm, name)) !== undefined || /^(::)?(caller_)?module_name$/.test(asText(vm, name)),
  ],
  to_hash: [
    0,
    2,
    (vm, { target }, [recursive = true, includeUndef]) => {
      if (truthy(includeUndef)) throw vm.unsupported(`method ${SCOPE}#to_hash with undef values`);
      return variablesHash(vm, target, truthy(recursive));
    },
  ],
  'bound?': [1, 1, (vm, { target }, [name]) => target.scope.binds(asText(vm, name))],
  with_local_scope: [
    1,
    1,
    (vm, self, [given], block) => {
      const { bridge } = runtimeOf(vm);
      const entries = [...asHash(vm, given).entries()];
      const locals = new Map(entries.map(({ key, value }) => [variableName(vm, key), bridge.toPuppet(value)]));
      return self.target.scope.withLocals(locals, () => needBlock(vm, block).call1(self));
    },
  ],
  undef_as: [2, 2, (_vm, _self, [fallback, value]) => (value === null || value === symbol('undef') ? fallback : value)],
};

const newSources = (): Map<ResourceView, RValue> => new Map();

function sourceObject(vm: VM, context: CallContext): RValue {
  const sources = runtimeOf(vm).compileState(newSources);
  return entryOf(sources, context.scope.resource, () => handle(vm, 'Puppet::Resource::Type', context));
}

const scopeMethods: Methods<Scope> = {
  call_function: [
    2,
    2,
    (vm, { target }, [name, args], block) => {
      // Puppet spreads the arguments with `*`, so a lone value works too.
      return callFunction(vm, target, asName(vm, name), splat(vm, args), block);
    },
  ],
  compiler: [0, 0, (vm, { target }) => soleObject(vm, 'Puppet::Parser::Compiler', target)],
  catalog: [0, 0, (vm, { target }) => soleObject(vm, 'Puppet::Resource::Catalog', target)],
  environment: [0, 0, (vm) => environmentObject(vm)],
  resource: [0, 0, (vm, { target }) => resourceObject(vm, target.catalog.own as ResourceView)],
  source: [0, 0, (vm, { target }) => sourceObject(vm, target)],
  findresource: [1, 2, (vm, { target }, [type, title = null]) => findResource(vm, target, type, title)],
  find_global_scope: [0, 0, (vm, { target }) => scopeObject(vm, target.atGlobalScope())],
  parent: [
    0,
    0,
    (vm, { target }) => {
      const parent = target.atParentScope();
      return parent ? scopeObject(vm, parent) : null;
    },
  ],
  parent_module_name: [
    0,
    0,
    (_vm, { target }) => strOrNil(target.atParentScope() && (target.atParentScope()?.scope.moduleName ?? '')),
  ],
  'is_topscope?': [0, 0, (_vm, { target }) => target.atParentScope() === undefined],
  'is_nodescope?': [0, 0, (_vm, { target }) => target.scope.sourceKind === 'node'],
  'is_classscope?': [0, 0, (_vm, { target }) => target.scope.sourceKind === 'class'],
  lookupdefaults: [1, 1, (vm, { target }, [type]) => parameterObjects(vm, target.scope.defaultsFor(toS(vm, type)))],
  singleton_method_added: [
    1,
    1,
    (vm, self, [added]) => {
      const name = asName(vm, added);
      keepOwnMethods(vm, self);
      if (name === 'lookupdefaults') useOwnDefaults(vm, self);
      else if (vm.classNamed(SCOPE).ownMethod(name)) throw vm.unsupported(`redefinition of Scope#${name}`);
      else refuseIfClassLacks(vm.classNamed(SCOPE), name);
      return null;
    },
  ],
  'to_s inspect': [0, 0, (_vm, { target }) => str(target.scope.describe())],
};

const SOURCE_KINDS = { class: 'hostclass', define: 'definition', node: 'node' } as const;

/** The class, define or node whose body a scope runs. */
const sourceMethods: Methods<Scope> = {
  name: [0, 0, (_vm, { target }) => str(target.scope.sourceName)],
  file: [0, 0, (_vm, { target }) => strOrNil(target.scope.sourceSpan?.source.path)],
  line: [0, 0, (_vm, { target }) => (target.scope.sourceSpan && placeOf(target.scope.sourceSpan).line) ?? null],
  module_name: [0, 0, (_vm, { target }) => str(target.scope.moduleName ?? '')],
  type: [0, 0, (_vm, { target }) => symbol(SOURCE_KINDS[target.scope.sourceKind])],
};

const LACKING_METHODS = `class_scope class_set defaults define_settings effective_symtable enclosing_scope ephemeral_from
  ephemeral_level find_definition find_hostclass get_local_variable has_local_variable? inherited_scope is_default?
  lookup_qualified_variable lookuptype new_ephemeral new_match_scope newscope parent= pop_ephemerals
  push_ephemerals resource= set_facts set_match_data set_server_facts set_trusted source=
  transform_and_assert_classnames variable_not_found with_global_scope with_guarded_scope
  with_parameter_scope without_ephemeral_scopes`;

const PUPPETS_METHODS = new Set(
  [...Object.keys({ ...variableMethods, ...scopeMethods }), LACKING_METHODS].join(' ').split(/\s+/),
);

export const SCOPE_CLASSES: Definitions = {
  [SCOPE]: {
    superclass: 'Object',
    includes: ['Puppet::Util::Errors'],
    allocate: null,
    methods: [variableMethods, scopeMethods, SCOPE_IDENTITY, SCOPE_LOGGING],
    statics: {
      // Puppet's evaluator would call the new method, and ours would not.
      method_added: [
        1,
        1,
        (vm, _self, [added]) => {
          const name = asName(vm, added);
          if (PUPPETS_METHODS.has(name)) throw vm.unsupported(`redefinition of Scope#${name}`);
          refuseIfClassLacks(vm.classNamed(SCOPE), name);
          return null;
        },
      ],
    },
    lacks: {
      methods: LACKING_METHODS,
      statics: 'new true? number?',
      constants: 'BUILT_IN_VARS RESERVED_VARIABLE_NAMES UNCAUGHT_THROW_EXCEPTION',
    },
  },
  'Puppet::Resource::Type': { superclass: 'Object', methods: sourceMethods, lacks: { methods: '*' } },
};

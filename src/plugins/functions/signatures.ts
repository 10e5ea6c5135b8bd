// The body of `dispatch`, `argument_mismatch` and `local_types`.
import { isRescuable } from '../../base/errors.js';
import {
  asName,
  asText,
  type Definitions,
  MANY,
  type Methods,
  type NativeMethod,
  type RProc,
  RString,
  RSymbol,
  type RValue,
  type VM,
} from '../../ruby/index.js';
import {
  ANY,
  type BlockParameter,
  builtinType,
  OptionalType,
  parseType,
  Signature,
  type TypeResolver,
  unaliased,
} from '../../types/index.js';
import { Type } from '../../values/rich.js';
import { Handle, handle } from '../bridge/wrappers.js';

/** What a method is handed besides the arguments of the call. */
export type Injection = 'scope' | 'cache';

export interface Dispatch {
  readonly method: string;
  readonly signature: Signature;
  readonly returns: Type | undefined;
  /** Each with the number of declared parameters that come before it. */
  readonly injections: readonly (readonly [position: number, what: Injection])[];
  /** True where the method gives the text of an error. */
  readonly describesMismatch: boolean;
}

interface Draft {
  readonly resolver: TypeResolver;
  readonly names: string[];
  readonly types: Type[];
  readonly injections: [number, Injection][];
  min: number;
  max: number;
  block: BlockParameter | undefined;
  returns: Type | undefined;
}

/** Types that name no alias are the same everywhere, and every compile would parse the same few hundred. */
const selfContainedTypes = new Map<string, Type>();

function parseShared(text: string, resolver: TypeResolver): Type {
  const known = selfContainedTypes.get(text);
  if (known) return known;
  let isSelfContained = true;
  const type = parseType(text, {
    resolveType(name) {
      isSelfContained = false;
      return resolver.resolveType(name);
    },
  });
  if (isSelfContained) selfContainedTypes.set(text, type);
  return type;
}

function typeArgument(vm: VM, draft: Draft, given: RValue, subject = "Parameter 'type'"): Type {
  if (given instanceof Handle && given.target instanceof Type) return given.target;
  if (!(given instanceof RString)) {
    const message = `${subject} must be a String reference to a Puppet Data Type. Got ${vm.className(given)}`;
    throw vm.error('ArgumentError', message);
  }
  try {
    return parseShared(given.text, draft.resolver);
  } catch (error) {
    if (!isRescuable(error)) throw error;
    const message = `Parsing of type string '"${given.text}"' failed with message: <${error.message}>.\n`;
    throw vm.error('ArgumentError', message);
  }
}

function misplaced(draft: Draft, name: RValue, required: boolean, repeats: boolean): string | undefined {
  if (draft.block) return 'Parameters cannot be added after a block parameter';
  if (draft.max === MANY) return 'Parameters cannot be added after a repeated parameter';
  if (name instanceof RString) return 'Parameter name argument must be a Symbol. Got String';
  if (!required || draft.min === draft.max) return undefined;
  return `A required ${repeats ? 'repeated ' : ''}parameter cannot be added after an optional parameter`;
}

function parameter(required: boolean, repeats: boolean): NativeMethod<Handle<Draft>> {
  return [
    2,
    2,
    (vm, { target: draft }, [type, name]) => {
      const fault = misplaced(draft, name, required, repeats);
      if (fault) throw vm.error('ArgumentError', fault);
      draft.types.push(typeArgument(vm, draft, type));
      draft.names.push(asName(vm, name));
      if (required) draft.min++;
      draft.max = repeats ? MANY : draft.max + 1;
      return null;
    },
  ];
}

function isCallableType(type: Type): boolean {
  const plain = unaliased(type);
  return plain.kind === 'Variant' ? plain.types.every(isCallableType) : plain.kind === 'Callable';
}

function blockParameter(optional: boolean): NativeMethod<Handle<Draft>> {
  return [
    0,
    2,
    (vm, { target: draft }, args) => {
      const name = args.at(-1);
      const given = args.length === 2 ? typeArgument(vm, draft, args[0]) : (builtinType('Callable') as Type);
      const type = (given instanceof OptionalType && given.type) || given;
      if (!isCallableType(type)) {
        throw vm.error('ArgumentError', `Expected PCallableType or PVariantType thereof, got ${given}`);
      }
      if (name !== undefined && !(name instanceof RSymbol)) {
        throw vm.error('ArgumentError', `Expected block_param name to be a Symbol, got ${vm.className(name)}`);
      }
      if (draft.block) throw vm.error('ArgumentError', 'Attempt to redefine block');
      draft.block = { name: name?.name ?? 'block', type, optional: optional || type !== given };
      return null;
    },
  ];
}

function injection(what: Injection): NativeMethod<Handle<Draft>> {
  return [0, 0, (_vm, { target: draft }) => draft.injections.push([draft.names.length, what])];
}

const builderMethods: Methods<Handle<Draft>> = {
  'param required_param': parameter(true, false),
  optional_param: parameter(false, false),
  'repeated_param optional_repeated_param': parameter(false, true),
  required_repeated_param: parameter(true, true),
  'block_param required_block_param': blockParameter(false),
  optional_block_param: blockParameter(true),
  return_type: [
    1,
    1,
    (vm, { target: draft }, [type]) => {
      draft.returns = typeArgument(vm, draft, type, "Argument to 'return_type'");
      return null;
    },
  ],
};

const aliasMethods: Methods<Handle<[string, string][]>> = {
  type: [
    1,
    1,
    (vm, { target: aliases }, [assignment]) => {
      const text = asText(vm, assignment);
      const parts = /^\s*([A-Z][\w:]*)\s*=(.*)$/s.exec(text);
      if (parts) return aliases.push([parts[1], parts[2]]);
      throw vm.error('ArgumentError', `Expected a type alias assignment on the form 'AliasType = T', got '${text}'.`);
    },
  ],
};

export const SIGNATURE_CLASSES: Definitions = {
  'Puppet::Functions::DispatcherBuilder': {
    superclass: 'Object',
    allocate: null,
    methods: builderMethods,
    lacks: { methods: 'loader' },
  },
  'Puppet::Functions::InternalDispatchBuilder': {
    superclass: 'Puppet::Functions::DispatcherBuilder',
    methods: { scope_param: injection('scope'), cache_param: injection('cache') },
    lacks: { methods: 'script_compiler_param compiler_param pal_compiler_param' },
  },
  'Puppet::Functions::LocalTypeAliasesBuilder': { superclass: 'Object', allocate: null, methods: aliasMethods },
};

export interface DispatchOptions {
  readonly method: string;
  readonly resolver: TypeResolver;
  readonly isInternal: boolean;
  readonly describesMismatch: boolean;
}

export function readDispatch(vm: VM, body: RProc, options: DispatchOptions): Dispatch {
  const { method, resolver, isInternal, describesMismatch } = options;
  const draft: Draft = {
    resolver,
    names: [],
    types: [],
    injections: [],
    min: 0,
    max: 0,
    block: undefined,
    returns: undefined,
  };
  const builder = handle(
    vm,
    `Puppet::Functions::${isInternal ? 'InternalDispatchBuilder' : 'DispatcherBuilder'}`,
    draft,
  );
  body.callAs(builder, [builder]);
  const signature = new Signature(draft.names, draft.types, draft.min, draft.max, draft.block);
  return { method, signature, returns: draft.returns, injections: draft.injections, describesMismatch };
}

/** The same for two dispatches that take the same calls to the same method. */
export function describeDispatch({ method, signature, returns, injections, describesMismatch }: Dispatch): string {
  const { types, min, max, block } = signature;
  return `${method}(${types}) ${min} ${max} ${block?.optional} ${returns} ${injections} ${describesMismatch}`;
}

/** Each alias as a name and the text of its type. */
export function readLocalTypes(vm: VM, body: RProc): [string, string][] {
  const builder = handle<[string, string][]>(vm, 'Puppet::Functions::LocalTypeAliasesBuilder', []);
  body.callAs(builder, [builder]);
  return builder.target;
}

/** For a function without `dispatch`: the method's own parameters, each of any type. */
export function untypedDispatch(method: string, parameters: readonly (readonly [string, string?])[]): Dispatch {
  const count = (kind: string): number => parameters.filter(([other]) => other === kind).length;
  const names = parameters.map(([, name = '']) => name);
  const max = count('rest') > 0 ? MANY : count('req') + count('opt');
  const types = names.map(() => ANY);
  const signature = new Signature(names, types, count('req'), max);
  return { method, signature, returns: undefined, injections: [], describesMismatch: false };
}

import { PupcError } from '../../base/errors.js';
import type { CallContext } from '../../calls/context.js';
import { type Builtin, builtin, overload } from '../../calls/declare.js';
import { chooseOverload } from '../../calls/dispatch.js';
import { noteSecrets } from '../../types/conversion/secrets.js';
import { describeMismatch, inferType, nameOfType, newInstance, parseSignature, parseType } from '../../types/index.js';
import type { Callable, Sensitive, Type } from '../../values/rich.js';
import { isText, type Text, unboxed } from '../../values/strings.js';
import type { Value } from '../../values/value.js';

function assertType(type: Type, value: Value, block: Callable | undefined): Value {
  if (type.isInstance(value)) return value;
  if (block) return block.call([type, inferType(value, 'detailed')]);
  throw new PupcError(describeMismatch('assert_type():', type, value), {
    rubyClass: 'Puppet::Pops::Types::TypeAssertionError',
  });
}

function create(type: Type, args: Value[], context: CallContext, block: Callable | undefined): Value {
  if (nameOfType(type) !== 'Puppet::LookupContext') return convert(type, args, context, block);
  chooseOverload('new_Puppet::LookupContext', [parseSignature('Optional[String[1]] $module_name?')], args);
  const moduleName = isText(args[0]) ? unboxed(args[0]) : undefined;
  return through(context.compile.lookups.newContext(moduleName, context.hieraHost), block);
}

/** A string that needs no conversion is handed back itself. */
function convert(type: Type, args: Value[], { types, compile }: CallContext, block?: Callable): Value {
  const result = newInstance(type, args, types, block);
  const isMade = isText(result) && !block && !(args.length === 1 && isText(args[0]));
  return isMade ? compile.identities.fresh(result) : result;
}

function through(value: Value, block: Callable | undefined): Value {
  return block ? block.call([value]) : value;
}

function unwrap([secret]: [Sensitive], { compile }: CallContext, block: Callable | undefined): Value {
  noteSecrets(secret.value, compile.host);
  return through(secret.value, block);
}

export const TYPING_FUNCTIONS: Builtin[] = [
  builtin(
    'new',
    'Makes a value of a type, or converts one to it. `Integer($x)` is short for `Integer.new($x)`.',
    overload<[Type, ...Value[]]>('Type $type, Any *$args, Callable &$block?', ([type, ...args], context, block) =>
      create(type, args, context, block),
    ),
  ),
  builtin(
    'convert_to',
    'The same as `new`, with the value before the type.',
    overload<[Value, Type, ...Value[]]>(
      'Any $value, Type $type, Any *$args, Callable[1,1] &$block?',
      ([value, type, ...args], context, block) => through(convert(type, [value, ...args], context), block),
    ),
  ),
  builtin(
    'assert_type',
    'Returns a value if it has a type, and otherwise fails or calls a lambda.',
    overload<[Type, Value]>('Type $type, Any $value, Callable[Type, Type] &$block?', ([type, value], _, block) =>
      assertType(type, value, block),
    ),
    overload<[Text, Value]>(
      'String $type_string, Any $value, Callable[Type, Type] &$block?',
      ([text, value], context, block) => assertType(parseType(unboxed(text), context.types), value, block),
    ),
  ),
  builtin(
    'type',
    'Infers the type of a value.',
    overload<[Value]>('Any $value, Enum[detailed] $inference_method?', ([value]) => inferType(value, 'detailed')),
    overload<[Value]>('Any $value, Enum[reduced] $inference_method', ([value]) => inferType(value, 'reduced')),
    overload<[Value]>('Any $value, Enum[generalized] $inference_method', ([value]) => inferType(value, 'generalized')),
  ),
  builtin(
    'unwrap',
    'Gives what a Sensitive holds. Any other value passes through.',
    overload('Sensitive $arg, Callable &$block?', unwrap),
    overload<[Value]>('Any $arg, Callable &$block?', ([value], _, block) => through(value, block)),
  ),
];

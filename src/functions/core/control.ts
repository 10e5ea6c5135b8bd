import type { CallContext } from '../../calls/context.js';
import { Jump } from '../../calls/control.js';
import { type Builtin, blockOverload, builtin, type Overload, overload } from '../../calls/declare.js';
import { Deferred } from '../../types/index.js';
import { Binary, Sensitive } from '../../values/rich.js';
import { binaryString, type Text, unboxed } from '../../values/strings.js';
import { Hash, type Value } from '../../values/value.js';

function jump(kind: Jump['kind'], signature: string): Overload {
  return overload<[Value?]>(signature, ([value = null], { span }) => {
    throw new Jump(kind, value, span);
  });
}

/** A name that starts with `$` is a variable, and the arguments dig into it. */
function resolve(value: Value, top: CallContext): Value {
  if (Array.isArray(value)) return value.map((element) => resolve(element, top));
  if (value instanceof Hash) return new Hash(Array.from(value, ([key, entry]) => [key, resolve(entry, top)]));
  if (value instanceof Sensitive) return new Sensitive(resolve(value.value, top));
  if (value instanceof Binary) return binaryString(value.bytes);
  if (!(value instanceof Deferred)) return value;
  const args = resolve(value.arguments ?? [], top) as Value[];
  const { name } = value;
  return name.startsWith('$') ? top.call('dig', [top.scope.get(name.slice(1)), ...args]) : top.call(name, args);
}

export const CONTROL_FUNCTIONS: Builtin[] = [
  builtin('break', 'Ends the innermost loop.', jump('break', '')),
  builtin('next', 'Ends the lambda, class or function, with a value.', jump('next', 'Any $value?')),
  builtin('return', 'Ends the function, class or define, with a value.', jump('return', 'Any $value?')),
  builtin(
    'with',
    'Calls a lambda with the arguments.',
    blockOverload<Value[]>('Any *$arg, Callable &$block', (args, _, block) => block.call(args)),
  ),
  builtin(
    'then',
    'Calls a lambda with a value, unless that is undef.',
    blockOverload<[Value]>('Any $arg, Callable[1,1] &$block', ([value], _, block) =>
      value === null ? null : block.call([value]),
    ),
  ),
  builtin(
    'lest',
    "Gives a value, or a lambda's result if that is undef.",
    blockOverload<[Value]>('Any $arg, Callable[0,0] &$block', ([value], _, block) => value ?? block.call([])),
  ),
  builtin(
    'call',
    'Calls a function by name, or resolves a Deferred.',
    overload<[Text, ...Value[]]>(
      'String $function_name, Any *$arguments, Callable &$block?',
      ([name, ...args], context, block) => context.call(unboxed(name), args, block),
    ),
    overload<[Deferred]>('Deferred $deferred', ([deferred], context) => resolve(deferred, context.atTopScope())),
  ),
];

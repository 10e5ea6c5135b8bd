import { PupcError } from '../../base/errors.js';
import type { CallContext } from '../../calls/context.js';
import { type Builtin, builtin, overload, refusal } from '../../calls/declare.js';
import { parseKey } from '../../hiera/key.js';
import { builtinObject } from '../../types/build/builtins.js';
import { inferType, ObjectInstance } from '../../types/index.js';
import { rubyInspect } from '../../values/printing.js';
import type { Callable, Type } from '../../values/rich.js';
import { type Text, unboxed } from '../../values/strings.js';
import { Hash, isInteger, type Value } from '../../values/value.js';

/** `get` hands this to its lambda as an Error value. */
class DeadEnd extends PupcError {
  constructor(
    problem: string,
    private readonly code: string,
    private readonly walked: Value[],
    private readonly detail: 'value_type' | 'index_type',
    private readonly found: Type,
  ) {
    super(`The given data ${problem} at ${rubyInspect(walked)}, got '${found}'`);
  }

  toValue(): Value {
    const details = Hash.of({ walked_path: this.walked, [this.detail]: this.found });
    // Puppet's own Error holds a type here, which `Error.new` would refuse.
    const attributes = { msg: this.message, kind: 'SLICE_ERROR', details, issue_code: this.code };
    return new ObjectInstance(builtinObject('Error'), new Map(Object.entries(attributes)));
  }
}

function entryOf(hash: Hash, key: Value): Value {
  const entry = hash.get(unboxed(key));
  return entry === undefined ? (hash.twin?.defaultFor?.(key) ?? null) : entry;
}

function dig(data: Value, keys: readonly Value[]): Value {
  let current = data;
  for (const [depth, key] of keys.entries()) {
    if (current === null || key === null) return null;
    if (current instanceof Hash) current = entryOf(current, key);
    else if (!Array.isArray(current)) {
      const walked = keys.slice(0, depth);
      throw new DeadEnd(
        'does not contain a Collection',
        'EXPECTED_COLLECTION',
        walked,
        'value_type',
        inferType(current),
      );
    } else if (isInteger(key)) current = current.at(Number(key)) ?? null;
    else {
      const walked = keys.slice(0, depth + 1);
      throw new DeadEnd('requires an Integer index', 'EXPECTED_INTEGER_INDEX', walked, 'index_type', inferType(key));
    }
  }
  return current;
}

function keysOf(path: string): readonly Value[] {
  try {
    return parseKey(`x.${path}`).segments;
  } catch (error) {
    if (!(error instanceof PupcError)) throw error;
    throw new PupcError('Syntax error in dotted-navigation string', { rubyClass: 'RuntimeError', hint: error.hint });
  }
}

function get(data: Value, path: string, fallback: Value, context: CallContext, block: Callable | undefined): Value {
  if (data === null) return fallback;
  if (path === '') return data;
  const keys = keysOf(path);
  try {
    return context.call('dig', [data, ...keys]) ?? fallback;
  } catch (error) {
    if (block && error instanceof DeadEnd) return block.call([error.toValue()]);
    throw error;
  }
}

function getVariable([text, fallback = null]: [Text, Value?], context: CallContext, block?: Callable): Value {
  const [, name, rest] = /^((?:::)?(?:\w+::)*\w+)(.*)$/s.exec(unboxed(text)) as RegExpExecArray;
  return get(context.scope.find(name) ?? null, rest.slice(1), fallback, context, block);
}

export const DIGGING_FUNCTIONS: Builtin[] = [
  builtin(
    'dig',
    'Follows keys and indexes into nested data, and gives undef where one is missing.',
    overload<Value[]>('Optional[Collection] $data, Any *$arg', ([data, ...keys]) => dig(data, keys)),
  ),
  builtin(
    'get',
    'Follows a dotted path into nested data, with a default.',
    overload<[Value, Text, Value?]>(
      'Any $value, String $dotted_string, Any $default_value?, Callable[1,1] &$block?',
      ([data, path, fallback = null], context, block) => get(data, unboxed(path), fallback, context, block),
    ),
  ),
  builtin(
    'getvar',
    'Reads a variable by name, and follows a dotted path into it, with a default.',
    overload(
      'Pattern[/\\A(?:::)?(?:[a-z]\\w*::)*[a-z_]\\w*(?:\\.|\\Z)/] $get_string, Any $default_value?, Callable[1,1] &$block?',
      getVariable,
    ),
    refusal(
      'getvar',
      'String $get_string, Any $default_value?, Callable &$block?',
      () => 'The given string does not start with a valid variable name',
    ),
  ),
];

import { PupcError } from '../../base/errors.js';
import { placeOf } from '../../base/source.js';
import type { CallContext } from '../../calls/context.js';
import { type Builtin, builtin, overload } from '../../calls/declare.js';
import { functionOf } from '../../calls/dispatch.js';
import { describeMismatch, parseType } from '../../types/index.js';
import { rubyInspect } from '../../values/printing.js';
import type { Type } from '../../values/rich.js';
import type { Value } from '../../values/value.js';

/** The functions that stdlib 9 moved into its namespace, and still has under their old names. */
const MOVED = `batch_escape ensure_packages fqdn_rand_string fqdn_rotate has_interface_with merge os_version_gte
  parsehocon powershell_escape seeded_rand seeded_rand_string shell_escape to_json to_json_pretty to_python to_ruby
  to_toml to_yaml type_of validate_domain_name validate_email_address`;

export function deprecate({ compile, span }: CallContext, key: string, message: string, heedsStrict: boolean): null {
  const strict = heedsStrict ? compile.settings.strict : 'warning';
  if (strict === 'error') {
    const frames = compile.callStack().map(placeOf);
    const [inner, outer] = [0, 1].map((i) => rubyInspect([frames[i]?.file ?? 'unknown', frames[i]?.line ?? 0]));
    throw new PupcError(`deprecation. ${key}. ${message} at ${inner}:${outer}`, {
      rubyClass: 'RuntimeError',
      hint: 'With --no-strict, this is a warning.',
    });
  }
  if (strict === 'warning' && compile.host.variables.get('STDLIB_LOG_DEPRECATIONS') !== 'false') {
    compile.warnOnce(`deprecated ${key}`, message, span);
  }
  return null;
}

function movedFunction(name: string): Builtin {
  const successor = `stdlib::${name}`;
  const message = `This function is deprecated, please use ${successor} instead.`;
  const block = name === 'merge' ? ', Variant[Callable[2,2], Callable[3,3]] &$block?' : '';
  return builtin(
    name,
    `The deprecated name of \`${successor}\`.`,
    overload<Value[]>(`Any *$args${block}`, (args, context, lambda) => {
      deprecate(context, name, message, false);
      return context.call(successor, args, lambda);
    }),
  );
}

function validateLegacy(type: Type, value: Value, context: CallContext): null {
  const message = 'This method is deprecated, please use Puppet data types to validate parameters';
  deprecate(context, 'validate_legacy', message, true);
  if (type.isInstance(value)) return null;
  throw new PupcError(describeMismatch(`validate_legacy(${type}, ...)`, type, value));
}

/** stdlib puts the scope before the arguments, and its complaints count that too. */
function validateLegacyFunction(): Builtin {
  const name = 'validate_legacy';
  const summary = 'Fails unless a value is of a type. Deprecated.';
  const rest = 'String $function_name, Any $value, Any *$args';
  const withScope = functionOf(
    builtin(
      name,
      summary,
      overload<[null, Type, string, Value]>(`Any $scope, Type $target_type, ${rest}`, ([, type, , value], context) =>
        validateLegacy(type, value, context),
      ),
      overload<[null, string, string, Value]>(
        `Any $scope, String $type_string, ${rest}`,
        ([, text, , value], context) => validateLegacy(parseType(text, context.types), value, context),
      ),
    ),
  );
  return builtin(
    name,
    summary,
    overload<Value[]>('Any *$args', (args, context) => withScope.call(context, [null, ...args], undefined)),
  );
}

export function deprecationFunctions(): Builtin[] {
  return [
    ...MOVED.split(/\s+/).map(movedFunction),
    builtin(
      'deprecation',
      'Warns once for a key, or fails under `strict = error`.',
      overload<[string, string, boolean?]>(
        'String $key, String $message, Boolean $use_strict_setting?',
        ([key, message, heedsStrict = true], context) => deprecate(context, key, message, heedsStrict),
      ),
    ),
    validateLegacyFunction(),
  ];
}

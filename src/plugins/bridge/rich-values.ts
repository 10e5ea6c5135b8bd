// How each value that is not plain data looks from the other side.
import type { ResourceView } from '../../calls/context.js';
import { type RObject, RProc, RRegexp, RString, str, toS } from '../../ruby/index.js';
import { known, ObjectInstance, PuppetIterator } from '../../types/index.js';
import { TimeValue, Uri } from '../../types/scalars/index.js';
import { toInteger } from '../../values/numbers.js';
import { rubyClassName } from '../../values/printing.js';
import { ResourceReference } from '../../values/reference.js';
import { Regexp } from '../../values/regexp.js';
import { Binary, Callable, Sensitive, Type } from '../../values/rich.js';
import { Rich } from '../../values/value.js';
import { instanceToPuppet, instanceToRuby } from '../data-types.js';
import type { Runtime } from '../runtime.js';
import { Handle, handle, LambdaProc, OpenHandle, RubyBlock, RubyObject, SensitiveHandle } from './wrappers.js';

export function richToRuby(runtime: Runtime, value: Rich): RObject {
  if (value instanceof RubyObject) return value.object;
  if (value instanceof RubyBlock) return value.proc;
  if (value instanceof Callable) return new LambdaProc(runtime, value);
  if (value instanceof Regexp) return new RRegexp(value.regex);
  if (value instanceof Sensitive) return new SensitiveHandle(runtime, value);
  if (value instanceof Binary)
    return new OpenHandle(runtime, value, '@binary_buffer', RString.fromBytes(value.bytes).freeze());
  if (value instanceof TimeValue) return new OpenHandle(runtime, value, '@nsecs', toInteger(BigInt(value.nanoseconds)));
  if (value instanceof Uri) return runtime.send(runtime.constant('URI'), 'parse', [str(value.toString())]) as RObject;
  const implemented = value instanceof ObjectInstance ? instanceToRuby(runtime, value) : undefined;
  return implemented ?? handle(runtime, classNameFor(value), value);
}

function classNameFor(value: Rich): string {
  if (value instanceof Type) return `Puppet::Pops::Types::P${known(value).kind}Type`;
  if (value instanceof ResourceReference) return 'Puppet::Resource';
  if (value instanceof PuppetIterator) return 'Puppet::Pops::Types::Iterator';

  return value instanceof ObjectInstance ? 'Puppet::Pops::Types::PuppetObject::Instance' : rubyClassName(value);
}

export function objectToPuppet(runtime: Runtime, object: RObject): Rich {
  if (object instanceof Handle && object.target instanceof Rich) return object.target;
  if (object instanceof RRegexp) return new Regexp(object.regex);
  if (object instanceof LambdaProc) return object.lambda;
  if (object instanceof RProc) return new RubyBlock(runtime, object);
  if (object instanceof Handle && runtime.isA(object, 'Puppet::Parser::Resource')) {
    const { type, title } = object.target as ResourceView;
    return new ResourceReference(type, title);
  }
  const isUri = runtime
    .classOf(object)
    .ancestors()
    .some(({ name }) => name === 'URI::Generic');
  return isUri
    ? Uri.parse(toS(runtime, object))
    : (instanceToPuppet(runtime, object) ?? new RubyObject(runtime, object));
}

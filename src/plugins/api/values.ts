import {
  asDouble,
  asName,
  asString,
  asText,
  type Definitions,
  Float,
  hashCode,
  MANY,
  type Methods,
  type NativeMethod,
  type RClass,
  RException,
  type RObject,
  type RProc,
  RString,
  type RValue,
  str,
  strOrNil,
  symbol,
  toS,
  type VM,
} from '../../ruby/index.js';
import { decodeBase64, decodeStrictBase64, decodeUrlSafeBase64, encodeUrlSafeBase64 } from '../../text/base64.js';
import { noteSecrets } from '../../types/conversion/secrets.js';
import { callMember, iterableOf, type ObjectInstance, type PuppetIterator } from '../../types/index.js';
import { arithmetic, SemVer, SemVerRange, Timespan, Timestamp, type TimeValue } from '../../types/scalars/index.js';
import { Binary, Sensitive } from '../../values/rich.js';
import type { Numeric, Rich, Value } from '../../values/value.js';
import type { Handle, LambdaProc } from '../bridge/wrappers.js';
import { handle } from '../bridge/wrappers.js';
import { runtimeOf } from '../runtime.js';
import { PARTIAL } from './partial.js';

/** A method written on Puppet's values: its arguments and its result cross the bridge. */
export function bridged<T>(
  least: number,
  most: number,
  body: (target: T, args: Value[], vm: VM) => Value | undefined,
): NativeMethod<Handle<T>> {
  return [
    least,
    most,
    (vm, self, args) => {
      const { bridge } = runtimeOf(vm);
      return bridge.toRuby(body(self.target, bridge.argumentsToPuppet(args), vm) ?? null);
    },
  ];
}

export const richMethods: Methods<Handle<Rich>> = {
  to_s: [0, 0, (_vm, { target }) => str(target.toString())],
  inspect: [0, 0, (_vm, { target }) => str(target.inspect())],
  '== eql?': bridged<Rich>(1, 1, (self, [other]) => self.equals(other)),
  hash: [0, 0, (_vm, { target }) => hashCode(str(target.key()))],
};

const ordered: Methods<Handle<Rich>> = {
  '<=>': bridged<Rich>(1, 1, (self, [other]) => {
    const order = self.compare(other);
    return order === undefined ? null : Math.sign(order) + 0;
  }),
};

/** A provider may derive a class of its own, to compare secrets. */
const sensitiveStatics: Methods<RClass> = {
  new: [
    1,
    1,
    (vm, klass, args) => {
      const { bridge } = runtimeOf(vm);
      const [value] = bridge.argumentsToPuppet(args);
      noteSecrets(value, vm.host);
      const made = Object.assign(bridge.toRuby(new Sensitive(value)) as RObject, { klass });
      if (!vm.isNative(made, 'initialize')) throw vm.unsupported('subclass of Sensitive with its own initialize');
      return made;
    },
  ],
};

function binaryMaker(decode: (text: RString) => Buffer): NativeMethod {
  return [1, 1, (vm, _self, [text]) => runtimeOf(vm).bridge.toRuby(new Binary(decode(asString(vm, text))))];
}

const binaryStatics: Methods = {
  'new from_binary_string from_string': binaryMaker((text) => text.bytes()),
  from_base64: binaryMaker(({ text }) => decodeBase64(text)),
  from_base64_strict: binaryMaker(({ text }) => decodeStrictBase64(text)),
  from_base64_urlsafe: binaryMaker(({ text }) => decodeUrlSafeBase64(text)),
};

const binaryMethods: Methods<Handle<Binary>> = {
  binary_buffer: [0, 0, (_vm, { target }) => RString.fromBytes(target.bytes)],
  length: [0, 0, (_vm, { target }) => target.bytes.length],
  urlsafe_to_s: [0, 0, (_vm, { target }) => str(encodeUrlSafeBase64(target.bytes))],
};

const timeMethods: Methods<Handle<TimeValue>> = {
  'to_i to_int': bridged<TimeValue>(0, 0, (self) => self.toInteger()),
  to_f: bridged<TimeValue>(0, 0, (self) => new Float(self.toDouble())),
  ...Object.fromEntries(
    [...'+-*/%'].map((operator) => [
      operator,
      bridged<Timespan>(1, 1, (self, [other]) => arithmetic(operator, self, other as Numeric)),
    ]),
  ),
};

const timestampMethods: Methods<Handle<Timestamp>> = {
  'format strftime': bridged<Timestamp>(1, 2, (self, [format, zone]) =>
    self.format(String(format), zone ? String(zone) : undefined),
  ),
  to_time: [
    0,
    0,
    (vm, { target }) => {
      const second = 1_000_000_000n;
      const parts = [Number(target.nanoseconds / second), Number(target.nanoseconds % second), symbol('nsec')];
      return vm.send(vm.send(vm.constant('Time'), 'at', parts), 'utc');
    },
  ],
};

/** By way of `Time.now`, which a spec may have mocked. */
export function millisecondsNow(vm: VM): number {
  return Math.round(asDouble(vm, vm.send(vm.send(vm.constant('Time'), 'now'), 'to_f')) * 1000);
}

const timestampStatics: Methods<never> = {
  now: bridged(0, 0, (_self, _args, vm) => Timestamp.fromMilliseconds(millisecondsNow(vm))),
  parse: bridged(1, 1, (_self, [text]) => Timestamp.parse(String(text))),
};

const versionMethods: Methods<Handle<SemVer>> = {
  major: [0, 0, (_vm, { target }) => target.major],
  minor: [0, 0, (_vm, { target }) => target.minor],
  patch: [0, 0, (_vm, { target }) => target.patch],
  prerelease: [0, 0, (_vm, { target }) => strOrNil(target.prerelease?.join('.'))],
  build: [0, 0, (_vm, { target }) => strOrNil(target.build)],
  'stable?': [0, 0, (_vm, { target }) => target.isStable],
};

const versionStatics: Methods = {
  'valid?': [1, 1, (vm, _self, [text]) => SemVer.isValid(toS(vm, text))],
  parse: [
    1,
    1,
    (vm, _self, [given]) => {
      const text = toS(vm, given);
      if (SemVer.isValid(text)) return runtimeOf(vm).bridge.toRuby(SemVer.parse(text));
      throw vm.error(
        'SemanticPuppet::Version::ValidationFailure',
        `Unable to parse '${text}' as a semantic version identifier`,
      );
    },
  ],
};

/** Puppet's iterator runs a `loop`, so a StopIteration from the block ends it. */
function eachRemaining(vm: VM, self: Handle<PuppetIterator>, block: RProc | undefined): RValue {
  try {
    if (block) for (const value of self.target) block.call1(runtimeOf(vm).bridge.toRuby(value));
  } catch (thrown) {
    if (!(thrown instanceof RException && vm.isA(thrown, 'StopIteration'))) throw thrown;
  }
  return self;
}

const iteratorMethods: Methods<Handle<PuppetIterator>> = {
  each: [0, 0, (vm, self, _args, block) => eachRemaining(vm, self, block)],
  'hash_style?': [0, 0, (_vm, { target }) => target.hashStyle],
  element_type: bridged<PuppetIterator>(0, 0, (self) => self.elementType),
  next: bridged<PuppetIterator>(0, 0, (self, _args, vm) => {
    const value = self.next();
    if (value === undefined) throw vm.error('StopIteration', 'iteration reached an end');
    return value;
  }),
};

const iterableStatics: Methods<never> = {
  on: bridged(1, 2, (_self, [value]) => iterableOf(value)),
  asserted_iterable: [
    2,
    3,
    (vm, _self, [caller, value]) => {
      const { bridge } = runtimeOf(vm);
      const iterator = iterableOf(bridge.toPuppet(value));
      if (iterator) return bridge.toRuby(iterator);
      const name = toS(vm, vm.send(vm.classOf(caller), 'name'));
      throw vm.error('ArgumentError', `${name}(): wrong argument type (${vm.className(value)}; is not Iterable.`);
    },
  ],
};

const objectMethods: Methods<Handle<ObjectInstance>> = {
  _pcore_type: bridged<ObjectInstance>(0, 0, (self) => self.type),
  _pcore_init_hash: bridged<ObjectInstance>(0, 0, (self) => self.initHash()),
  'respond_to_missing?': [2, 2, (vm, { target }, [name]) => target.get(asName(vm, name)) !== undefined],
  method_missing: [
    1,
    MANY,
    (vm, self, args, block) => {
      const { bridge } = runtimeOf(vm);
      const given = bridge.argumentsToPuppet(args.slice(1));
      const result = callMember(self.target, asName(vm, args[0]), given, bridge.blockToPuppet(block));
      if (result !== undefined) return bridge.toRuby(result);
      return vm.classes.object.findMethod('method_missing')?.call(vm, self, args, block) ?? null;
    },
  ],
};

const closureMethods: Methods<LambdaProc> = {
  closure: [0, 0, (vm, self) => handle(vm, 'Puppet::Pops::Evaluator::Closure', self.lambda)],
  parameter_count: [0, 0, (_vm, self) => self.parameters.length],
};

export const VALUE_CLASSES: Definitions = {
  'Puppet::Pops::Types::PSensitiveType::Sensitive': {
    superclass: 'Object',
    allocate: null,
    statics: sensitiveStatics,
    methods: [richMethods, { unwrap: bridged<Sensitive>(0, 0, (self) => self.value) }],
  },
  'Puppet::Pops::Types::PBinaryType::Binary': {
    ...PARTIAL,
    statics: binaryStatics,
    methods: [richMethods, binaryMethods],
  },
  'Puppet::Pops::Time::TimeData': {
    ...PARTIAL,
    superclass: 'Numeric',
    methods: [richMethods, ordered, timeMethods],
  },
  'Puppet::Pops::Time::Timestamp': {
    superclass: 'Puppet::Pops::Time::TimeData',
    statics: timestampStatics,
    methods: timestampMethods,
  },
  'Puppet::Pops::Time::Timespan': {
    superclass: 'Puppet::Pops::Time::TimeData',
    statics: { parse: bridged(1, 1, (_self, [text]) => Timespan.parse(String(text))) },
    methods: { 'format strftime': bridged<Timespan>(1, 1, (self, [format]) => self.format(String(format))) },
  },
  'SemanticPuppet::Version': {
    ...PARTIAL,
    includes: ['Comparable'],
    statics: versionStatics,
    methods: [richMethods, ordered, versionMethods],
  },
  'SemanticPuppet::Version::ValidationFailure': { superclass: 'ArgumentError' },
  'SemanticPuppet::VersionRange': {
    ...PARTIAL,
    statics: { parse: [1, 1, (vm, _self, [text]) => runtimeOf(vm).bridge.toRuby(SemVerRange.parse(asText(vm, text)))] },
    methods: [
      richMethods,
      {
        'include? cover? member? ===': bridged<SemVerRange>(
          1,
          1,
          (self, [other]) => other instanceof SemVer && self.includes(other),
        ),
      },
    ],
  },
  'Puppet::Pops::Types::Iterable': { statics: iterableStatics, lacks: { statics: '*' } },
  'Puppet::Pops::Types::Iterator': {
    ...PARTIAL,
    includes: ['Enumerable', 'Puppet::Pops::Types::Iterable'],
    methods: [richMethods, iteratorMethods],
  },
  'Puppet::Pops::Types::PuppetObject': {},
  'Puppet::Pops::Types::PuppetObject::Instance': {
    superclass: 'Object',
    allocate: null,
    includes: ['Puppet::Pops::Types::PuppetObject'],
    methods: [richMethods, objectMethods],
  },
  'Puppet::Pops::Evaluator::PuppetProc': { superclass: 'Proc', methods: closureMethods },
  'Puppet::Pops::Evaluator::Closure': PARTIAL,
};

// Each method reads a Subnet from the instance variables, because modules reopen IPAddr and use @addr and @mask_addr.

import { addressBytes, fullIPv6, parseIPv4, parseRubyIPv6, shortIPv6 } from '../../../text/ip-addresses.js';
import { compileRegex } from '../../../text/regex.js';
import { toInteger } from '../../../values/numbers.js';
import {
  asInteger,
  asText,
  hashCode,
  isInteger,
  type Library,
  type Methods,
  type NativeMethod,
  RArray,
  type RClass,
  RException,
  type RObject,
  RRange,
  RRegexp,
  RString,
  type RValue,
  str,
  toS,
  type VM,
} from '../../api.js';
import { errorClasses } from '../../core/declarations.js';
import { bytesOf } from '../../core/string/bytes.js';
import { SOCKET_NUMBERS } from './socket.js';
import { allOnes, type IpVersion, Subnet } from './subnet.js';

const { AF_UNSPEC, AF_INET, AF_INET6 } = SOCKET_NUMBERS;
const FAMILIES = { 4: AF_INET, 6: AF_INET6 };

const bitsOf = (vm: VM, value: RValue | undefined): bigint => BigInt(asInteger(vm, value ?? 0));

function subnetOf(vm: VM, self: RObject): Subnet {
  const version = self.getIvar('@family') === AF_INET ? 4 : 6;
  return new Subnet(version, bitsOf(vm, self.getIvar('@addr')), bitsOf(vm, self.getIvar('@mask_addr')));
}

function zoneOf(vm: VM, self: RObject): string {
  return subnetOf(vm, self).version === 6 ? toS(vm, self.getIvar('@zone_id') ?? null) : '';
}

function store(vm: VM, self: RObject, subnet: Subnet): RObject {
  if (!subnet.isValid) throw invalid(vm, 'Address', 'invalid address', self.getIvar('@addr'));
  self.modify(vm);
  self.setIvar('@mask_addr', toInteger(subnet.mask));
  self.setIvar('@family', FAMILIES[subnet.version]);
  self.setIvar('@addr', toInteger(subnet.bits));
  return self;
}

/** Most messages end with the address so far, as a number, which is often none at all. */
function invalid(vm: VM, kind: 'Address' | 'Prefix', text: string, soFar?: RValue): RException {
  return vm.error(`IPAddr::Invalid${kind}Error`, `${text}: ${soFar ?? ''}`);
}

const familyError = (vm: VM, text: string): RException => vm.error('IPAddr::AddressFamilyError', text);

function versionOf(vm: VM, family: RValue, shown = ''): IpVersion {
  if (family !== AF_INET && family !== AF_INET6) throw familyError(vm, `unsupported address family${shown}`);
  return family === AF_INET ? 4 : 6;
}

/** Undefined for text that is not four numbers. The first bad one decides the message. */
function readIPv4(vm: VM, text: string): bigint | undefined {
  const octets = /^\d+\.\d+\.\d+\.\d+$/.test(text) ? text.split('.') : [];
  const bad = octets.find((octet) => Number(octet) > 255 || /^0./.test(octet));
  if (bad === undefined) return parseIPv4(text);
  throw invalid(
    vm,
    'Address',
    Number(bad) > 255 ? 'invalid address' : 'zero-filled number in IPv4 address is ambiguous',
  );
}

function readIPv6(vm: VM, text: string): bigint {
  const bits = parseRubyIPv6(text, (tail) => readIPv4(vm, tail));
  if (bits === undefined) throw invalid(vm, 'Address', 'invalid address');
  return bits;
}

function readAddress(vm: VM, text: string, family: RValue): Subnet {
  const four = family === AF_UNSPEC || family === AF_INET ? readIPv4(vm, text) : undefined;
  if (four !== undefined) return new Subnet(4, four);
  if (family === AF_UNSPEC || family === AF_INET6) return new Subnet(6, readIPv6(vm, text));
  throw familyError(vm, 'address family mismatch');
}

/** By a prefix length, or by a netmask that is written as an address. */
function narrowed(vm: VM, subnet: Subnet, by: RValue): Subnet {
  const refuse = (text: string): never => {
    throw invalid(vm, 'Prefix', text, subnet.bits);
  };
  if (by instanceof RString && !/^\d+$/.test(by.text)) {
    const netmask = subnetOf(vm, vm.instantiate('IPAddr', [by]) as RObject);
    if (netmask.version !== subnet.version) refuse('address family is not same');
    const hosts = netmask.bits ^ netmask.mask;
    return (hosts & (hosts + 1n)) === 0n ? subnet.masked(netmask.bits) : refuse(`invalid mask ${by.text}`);
  }
  if (by instanceof RString && /^0./.test(by.text))
    throw vm.error('IPAddr::InvalidPrefixError', 'leading zeros in prefix');
  // Ruby fails here, with a NoMethodError.
  if (by === null) vm.send(by, '<', [0]);
  return subnet.withPrefix(by instanceof RString ? BigInt(by.text) : bitsOf(vm, by)) ?? refuse('invalid length');
}

function fromText(vm: VM, self: RObject, text: string, family: RValue): RValue {
  const [, host, length] = /^([^/]*)(?:\/(.*))?$/s.exec(text) as string[];
  const bracketed = /^\[(.*)\]$/.exec(host)?.[1];
  const [, address, zone] = /^(.*?)(%\w+)?$/s.exec(bracketed ?? host) as string[];
  const subnet = readAddress(vm, address, bracketed !== undefined || zone ? AF_INET6 : family);
  store(vm, self, length === undefined ? subnet : narrowed(vm, subnet, str(length)));
  self.setIvar('@zone_id', zone ? str(zone) : null);
  return self;
}

function fromNumber(vm: VM, self: RObject, number: RValue, family: RValue): RValue {
  if (family === AF_UNSPEC) throw familyError(vm, 'address family must be specified');
  const version = versionOf(vm, family, `: ${toS(vm, family)}`);
  return store(vm, self, new Subnet(version, bitsOf(vm, vm.send(number, 'to_i'))));
}

function coerce(vm: VM, self: RObject, other: RValue): RObject {
  if (vm.isA(other, 'IPAddr')) return other as RObject;
  return vm.instantiate(
    vm.classOf(self),
    other instanceof RString ? [other] : [other, self.getIvar('@family') ?? null],
  ) as RObject;
}

const operand = (vm: VM, self: RObject, other: RValue): Subnet => subnetOf(vm, coerce(vm, self, other));

/** Null where the other is no address, or one of another family. */
function order(vm: VM, self: RObject, value: RValue): number | null {
  try {
    const [own, other] = [subnetOf(vm, self), operand(vm, self, value)];
    return own.version === other.version ? Math.sign(Number(own.bits - other.bits)) : null;
  } catch (thrown) {
    if (thrown instanceof RException) return null;
    throw thrown;
  }
}

function reader(answer: (subnet: Subnet, vm: VM, self: RObject) => RValue): NativeMethod<RObject> {
  return [0, 0, (vm, self) => answer(subnetOf(vm, self), vm, self)];
}

function derived(vm: VM, self: RObject, subnet: Subnet): RObject {
  return store(vm, vm.send(self, 'clone') as RObject, subnet);
}

/** A method that gives a changed copy. */
function deriving(
  count: 0 | 1,
  change: (subnet: Subnet, vm: VM, self: RObject, argument: RValue) => Subnet,
): NativeMethod<RObject> {
  return [count, count, (vm, self, args) => derived(vm, self, change(subnetOf(vm, self), vm, self, args[0]))];
}

function only(vm: VM, version: IpVersion, subnet: Subnet): Subnet {
  if (subnet.version !== version) throw invalid(vm, 'Address', `not an IPv${version} address`, subnet.bits);
  return subnet;
}

function assertZoned(vm: VM, self: RObject): void {
  if (subnetOf(vm, self).version !== 6) throw vm.error('IPAddr::InvalidAddressError', 'not an IPv6 address');
}

const shift = (vm: VM, count: RValue): bigint => BigInt(Math.max(-256, Math.min(256, Number(asInteger(vm, count)))));

const maskInPlace = (vm: VM, self: RObject, [by]: RValue[]): RObject =>
  store(vm, self, narrowed(vm, subnetOf(vm, self), by));

const methods: Methods<RObject> = {
  initialize: [
    0,
    2,
    (vm, self, [address = str('::'), family = AF_UNSPEC]) =>
      address instanceof RString ? fromText(vm, self, address.text, family) : fromNumber(vm, self, address, family),
  ],
  family: [0, 0, (_vm, self) => self.getIvar('@family') ?? null],
  to_i: reader(({ bits }) => toInteger(bits)),
  to_s: reader((own, vm, self) => str(own.version === 4 ? own.format() : shortIPv6(own.bits, zoneOf(vm, self)))),
  to_string: reader((own, vm, self) => str(own.format() + zoneOf(vm, self))),
  inspect: reader((own, vm, self) =>
    str(`#<${vm.className(self)}: IPv${own.version}:${own.format()}${zoneOf(vm, self)}/${own.format(own.mask)}>`),
  ),
  netmask: reader((own) => str(own.format(own.mask))),
  prefix: reader((own) => own.prefixLength),
  hton: reader((own) => RString.fromBytes(addressBytes(own.format()))),
  reverse: reader((own) => str(`${own.reversed()}.${own.version === 4 ? 'in-addr' : 'ip6'}.arpa`)),
  ip6_arpa: reader((own, vm) => str(`${only(vm, 6, own).reversed()}.ip6.arpa`)),
  ip6_int: reader((own, vm) => str(`${only(vm, 6, own).reversed()}.ip6.int`)),
  to_range: reader((own, vm, self) => {
    const bound = (bits: bigint): RValue => vm.instantiate(vm.classOf(self), [toInteger(bits), FAMILIES[own.version]]);
    return new RRange(bound(own.first), bound(own.last), false).freeze();
  }),

  'ipv4?': reader((own) => own.version === 4),
  'ipv6?': reader((own) => own.version === 6),
  'loopback?': reader((own) => own.isIn('loopback')),
  'private?': reader((own) => own.isIn('private')),
  'link_local?': reader((own) => own.isIn('linkLocal')),
  'ipv4_mapped?': reader((own) => own.isIn('mapped')),
  'ipv4_compat?': reader((own) => own.isCompatible),

  '&': deriving(1, (own, vm, self, other) => own.at(own.bits & operand(vm, self, other).bits)),
  '|': deriving(1, (own, vm, self, other) => own.at(own.bits | operand(vm, self, other).bits)),
  '>>': deriving(1, (own, vm, _self, count) => own.at(own.bits >> shift(vm, count))),
  '<<': deriving(1, (own, vm, _self, count) => own.at((own.bits << shift(vm, count)) & allOnes(own.version))),
  '~': deriving(0, (own) => own.at(own.bits ^ allOnes(own.version))),
  succ: deriving(0, (own) => own.at(own.bits + 1n)),
  mask: deriving(1, (own, vm, _self, by) => narrowed(vm, own, by)),
  ipv4_mapped: deriving(
    0,
    (own, vm) => new Subnet(6, only(vm, 4, own).bits | (0xffffn << 32n), allOnes(6) ^ own.hostMask),
  ),
  ipv4_compat: deriving(0, (own, vm) => only(vm, 4, own).at(own.bits, 6)),
  native: reader((own, vm, self) =>
    own.isIn('mapped') || own.isCompatible ? derived(vm, self, own.at(own.bits & allOnes(4), 4)) : self,
  ),

  '==': [1, 1, (vm, self, [other]) => order(vm, self, other) === 0],
  '<=>': [1, 1, (vm, self, [other]) => order(vm, self, other)],
  'eql?': [
    1,
    1,
    (vm, self, [other]) =>
      vm.classOf(self) === vm.classOf(other) &&
      order(vm, self, other) === 0 &&
      vm.send(self, 'hash') === vm.send(other, 'hash'),
  ],
  hash: reader((own, vm, self) => hashCode(str(`${own.format()} ${own.mask} ${zoneOf(vm, self)}`))),
  'include? ===': [1, 1, (vm, self, [other]) => subnetOf(vm, self).covers(operand(vm, self, other))],

  'prefix=': [
    1,
    1,
    (vm, self, args) => {
      if (isInteger(args[0])) return maskInPlace(vm, self, args);
      throw invalid(vm, 'Prefix', 'prefix must be an integer', self.getIvar('@addr'));
    },
  ],
  zone_id: [
    0,
    0,
    (vm, self) => {
      assertZoned(vm, self);
      return self.getIvar('@zone_id') ?? null;
    },
  ],
  'zone_id=': [
    1,
    1,
    (vm, self, [zone]) => {
      assertZoned(vm, self);
      if (zone !== null && !/^%\w+$/.test(toS(vm, zone)))
        throw vm.error('IPAddr::InvalidAddressError', 'invalid zone identifier for address');
      self.modify(vm);
      self.setIvar('@zone_id', zone);
      return zone;
    },
  ],
};

// Modules that reopen the class call these and the private ones.
const protectedMethods: Methods<RObject> = {
  set: [
    1,
    2,
    (vm, self, [bits, family]) => {
      const version = versionOf(vm, family ?? self.getIvar('@family') ?? null);
      return store(vm, self, subnetOf(vm, self).at(BigInt(asInteger(vm, bits)), version));
    },
  ],
  'mask!': [1, 1, maskInPlace],
};

const truncated = (vm: VM, self: RObject, bits: RValue): bigint =>
  bitsOf(vm, bits) & allOnes(subnetOf(vm, self).version);

const privateMethods: Methods<RObject> = {
  coerce_other: [1, 1, (vm, self, [other]) => coerce(vm, self, other)],
  addr_mask: [1, 1, (vm, self, [bits]) => toInteger(truncated(vm, self, bits))],
  _to_string: [1, 1, (vm, self, [bits]) => str(subnetOf(vm, self).format(truncated(vm, self, bits)))],
  _reverse: reader((own) => str(own.reversed())),
  in6_addr: [1, 1, (vm, _self, [text]) => toInteger(readIPv6(vm, asText(vm, text)))],
  in_addr: [
    1,
    1,
    (vm, _self, [text]) => {
      const bits = readIPv4(vm, asText(vm, text instanceof RArray ? vm.send(text, 'join', [str('.')]) : text));
      return bits === undefined ? null : toInteger(bits);
    },
  ],
};

function fromNetworkOrder(vm: VM, packed: RValue): RString {
  const bytes = bytesOf(vm, packed);
  if (bytes.length !== 4 && bytes.length !== 16) throw familyError(vm, 'unsupported address family');
  return str(bytes.length === 4 ? bytes.join('.') : fullIPv6(BigInt(`0x${bytes.toString('hex')}`)));
}

const statics: Methods<RClass> = {
  ntop: [1, 1, (vm, _self, [packed]) => fromNetworkOrder(vm, packed)],
  new_ntoh: [1, 1, (vm, self, [packed]) => vm.instantiate(self, [fromNetworkOrder(vm, packed)])],
};

export const ipaddrLibrary: Library = {
  requires: ['socket'],
  definitions: {
    IPAddr: {
      superclass: 'Object',
      includes: ['Comparable'],
      methods,
      privateMethods,
      statics,
      setup: (_vm, module) => module.addMethods(protectedMethods, 'protected'),
      constants: {
        VERSION: () => str('1.2.4'),
        IN4MASK: () => 0xffffffff,
        IN6MASK: () => allOnes(6),
        IN6FORMAT: () => str(Array(8).fill('%.4x').join(':')),
        RE_IPV4ADDRLIKE: () => new RRegexp(compileRegex('\\A(\\d+)\\.(\\d+)\\.(\\d+)\\.(\\d+)\\z')),
      },
    },
    ...errorClasses({
      ArgumentError: 'IPAddr::Error',
      'IPAddr::Error': 'IPAddr::InvalidAddressError IPAddr::AddressFamilyError',
      'IPAddr::InvalidAddressError': 'IPAddr::InvalidPrefixError',
    }),
  },
};

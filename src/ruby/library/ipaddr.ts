// The state is in instance variables, because modules reopen IPAddr and read @addr and @mask_addr.

import { compileRegex } from '../../text/regex.js';
import { toInteger } from '../../values/numbers.js';
import {
  asInteger,
  asString,
  asText,
  hashCode,
  isInteger,
  type Library,
  type Methods,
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
} from '../api.js';
import { errorClasses } from '../core/declarations.js';
import { formatIPv4, fullIPv6, parseIPv6, shortIPv6 } from './network/addresses.js';

const UNSPECIFIED = 0;
const IPV4 = 2;
const IPV6 = 10;

const widthOf = (family: RValue): bigint => (family === IPV4 ? 32n : 128n);
const allOnes = (family: RValue): bigint => (1n << widthOf(family)) - 1n;
const familyOf = (self: RObject): RValue => self.getIvar('@family') ?? null;
const bitsIn = (self: RObject, name: string): bigint => BigInt((self.getIvar(name) as number | bigint | null) ?? 0);
const bitsOf = (self: RObject): bigint => bitsIn(self, '@addr');
const maskOf = (self: RObject): bigint => bitsIn(self, '@mask_addr');
const zoneOf = (vm: VM, self: RObject): string =>
  familyOf(self) === IPV6 ? toS(vm, self.getIvar('@zone_id') ?? null) : '';
const written = (self: RObject, bits: bigint): string => (familyOf(self) === IPV4 ? formatIPv4(bits) : fullIPv6(bits));
const isWithin = (self: RObject, network: bigint, length: bigint): boolean =>
  bitsOf(self) >> (widthOf(familyOf(self)) - length) === network;

/** Most messages end with the address so far, as a number, which is often none at all. */
function fault(vm: VM, self: RObject, kind: 'Address' | 'Prefix', text: string): RException {
  return vm.error(`IPAddr::Invalid${kind}Error`, `${text}: ${self.getIvar('@addr') ?? ''}`);
}

const familyFault = (vm: VM, text: string): RException => vm.error('IPAddr::AddressFamilyError', text);

function store(vm: VM, self: RObject, name: string, bits: bigint): void {
  self.modify(vm);
  self.setIvar(name, toInteger(bits));
}

function setAddress(vm: VM, self: RObject, bits: bigint, family: RValue = familyOf(self)): RObject {
  if (family !== IPV4 && family !== IPV6) throw familyFault(vm, 'unsupported address family');
  if (bits < 0n || bits > allOnes(family)) throw fault(vm, self, 'Address', 'invalid address');
  store(vm, self, '@addr', bits);
  self.setIvar('@family', family);
  store(vm, self, '@mask_addr', maskOf(self) & allOnes(family));
  return self;
}

const changed = (vm: VM, self: RObject, bits: bigint, family?: RValue): RObject =>
  setAddress(vm, vm.send(self, 'clone') as RObject, bits, family);

function applyMask(vm: VM, self: RObject, given: RValue): RObject {
  const family = familyOf(self);
  const text = given instanceof RString ? given.text : undefined;
  let mask: bigint;
  if (text === undefined || /^\d+$/.test(text)) {
    if (text && /^0./.test(text)) throw vm.error('IPAddr::InvalidPrefixError', 'leading zeros in prefix');
    if (given === null) vm.send(given, '<', [0]);
    const length = BigInt(text ?? asInteger(vm, given));
    if (length < 0n || length > widthOf(family)) throw fault(vm, self, 'Prefix', 'invalid length');
    mask = allOnes(family) ^ (allOnes(family) >> length);
  } else {
    const other = vm.instantiate('IPAddr', [given]) as RObject;
    if (familyOf(other) !== family) throw fault(vm, self, 'Prefix', 'address family is not same');
    mask = bitsOf(other);
    const hosts = mask ^ maskOf(other);
    if ((hosts & (hosts + 1n)) !== 0n) throw fault(vm, self, 'Prefix', `invalid mask ${text}`);
  }
  store(vm, self, '@mask_addr', mask);
  store(vm, self, '@addr', bitsOf(self) & mask);
  return self;
}

function readIPv4(vm: VM, self: RObject, text: string): bigint | undefined {
  if (!/^\d+\.\d+\.\d+\.\d+$/.test(text)) return undefined;
  return text.split('.').reduce((bits, octet) => {
    if (Number(octet) > 255) throw fault(vm, self, 'Address', 'invalid address');
    if (/^0./.test(octet)) throw fault(vm, self, 'Address', 'zero-filled number in IPv4 address is ambiguous');
    return (bits << 8n) | BigInt(octet);
  }, 0n);
}

function readIPv6(vm: VM, self: RObject, text: string): bigint {
  const bits = parseIPv6(text, (tail) => readIPv4(vm, self, tail));
  if (bits === undefined) throw fault(vm, self, 'Address', 'invalid address');
  return bits;
}

function initialize(vm: VM, self: RObject, [address = str('::'), wanted = UNSPECIFIED]: RValue[]): null {
  self.setIvar('@mask_addr', null);
  if (!(address instanceof RString)) {
    if (wanted === UNSPECIFIED) throw familyFault(vm, 'address family must be specified');
    if (wanted !== IPV4 && wanted !== IPV6) throw familyFault(vm, `unsupported address family: ${toS(vm, wanted)}`);
    setAddress(vm, self, BigInt(asInteger(vm, vm.send(address, 'to_i'))), wanted);
    store(vm, self, '@mask_addr', allOnes(wanted));
    return null;
  }
  const [, host, length] = /^([^/]*)(?:\/(.*))?$/s.exec(address.text) as string[];
  const unbracketed = /^\[(.*)\]$/.exec(host)?.[1];
  const [, text, zone] = /^(.*?)(%\w+)?$/s.exec(unbracketed ?? host) as string[];
  const family = unbracketed !== undefined || zone ? IPV6 : wanted;
  self.setIvar('@family', null);
  self.setIvar('@addr', null);
  const four = family === UNSPECIFIED || family === IPV4 ? readIPv4(vm, self, text) : undefined;
  if (four === undefined && family !== UNSPECIFIED && family !== IPV6) throw familyFault(vm, 'address family mismatch');
  store(vm, self, '@addr', four ?? readIPv6(vm, self, text));
  self.setIvar('@family', four === undefined ? IPV6 : IPV4);
  self.setIvar('@zone_id', zone ? str(zone) : null);
  if (length === undefined) store(vm, self, '@mask_addr', allOnes(familyOf(self)));
  else applyMask(vm, self, str(length));
  return null;
}

function coerce(vm: VM, self: RObject, other: RValue): RObject {
  if (vm.isA(other, 'IPAddr')) return other as RObject;
  return vm.instantiate(vm.classOf(self), other instanceof RString ? [other] : [other, familyOf(self)]) as RObject;
}

/** Null where the other is no address, or one of another family. */
function order(vm: VM, self: RObject, value: RValue): number | null {
  try {
    const other = coerce(vm, self, value);
    return familyOf(other) === familyOf(self) ? Math.sign(Number(bitsOf(self) - bitsOf(other))) : null;
  } catch (thrown) {
    if (thrown instanceof RException) return null;
    throw thrown;
  }
}

const firstOf = (self: RObject): bigint => bitsOf(self) & maskOf(self);
const lastOf = (self: RObject): bigint => bitsOf(self) | (allOnes(familyOf(self)) ^ maskOf(self));
const isMapped = (self: RObject): boolean => familyOf(self) === IPV6 && isWithin(self, 0xffffn, 96n);
const isCompatible = (self: RObject): boolean =>
  familyOf(self) === IPV6 && isWithin(self, 0n, 96n) && bitsOf(self) > 1n;
const shift = (vm: VM, count: RValue): bigint => BigInt(Math.max(-256, Math.min(256, Number(asInteger(vm, count)))));

function needFamily(vm: VM, self: RObject, family: number): void {
  if (familyOf(self) !== family) throw fault(vm, self, 'Address', `not an IPv${family === IPV4 ? 4 : 6} address`);
}

function reversed(self: RObject): string {
  const text = written(self, bitsOf(self));
  return (familyOf(self) === IPV4 ? text.split('.') : [...text.replaceAll(':', '')]).reverse().join('.');
}

function reverseZone(suffix: string): Methods<RObject>[string] {
  return [
    0,
    0,
    (vm, self) => {
      needFamily(vm, self, IPV6);
      return str(`${reversed(self)}.ip6.${suffix}`);
    },
  ];
}

function assertIPv6(vm: VM, self: RObject): void {
  if (familyOf(self) !== IPV6) throw vm.error('IPAddr::InvalidAddressError', 'not an IPv6 address');
}

const methods: Methods<RObject> = {
  initialize: [0, 2, initialize],
  family: [0, 0, (_vm, self) => familyOf(self)],
  to_i: [0, 0, (_vm, self) => toInteger(bitsOf(self))],
  to_s: [
    0,
    0,
    (vm, self) => str(familyOf(self) === IPV4 ? formatIPv4(bitsOf(self)) : shortIPv6(bitsOf(self), zoneOf(vm, self))),
  ],
  to_string: [0, 0, (vm, self) => str(written(self, bitsOf(self)) + zoneOf(vm, self))],
  netmask: [0, 0, (_vm, self) => str(written(self, maskOf(self)))],
  inspect: [
    0,
    0,
    (vm, self) => {
      const address = written(self, bitsOf(self)) + zoneOf(vm, self);
      return str(
        `#<${vm.className(self)}: IPv${familyOf(self) === IPV4 ? 4 : 6}:${address}/${written(self, maskOf(self))}>`,
      );
    },
  ],
  hton: [
    0,
    0,
    (_vm, self) =>
      RString.fromBytes(
        Buffer.from(
          bitsOf(self)
            .toString(16)
            .padStart(Number(widthOf(familyOf(self))) / 4, '0'),
          'hex',
        ),
      ),
  ],
  '&': [1, 1, (vm, self, [other]) => changed(vm, self, bitsOf(self) & bitsOf(coerce(vm, self, other)))],
  '|': [1, 1, (vm, self, [other]) => changed(vm, self, bitsOf(self) | bitsOf(coerce(vm, self, other)))],
  '>>': [1, 1, (vm, self, [count]) => changed(vm, self, bitsOf(self) >> shift(vm, count))],
  '<<': [1, 1, (vm, self, [count]) => changed(vm, self, (bitsOf(self) << shift(vm, count)) & allOnes(familyOf(self)))],
  '~': [0, 0, (vm, self) => changed(vm, self, bitsOf(self) ^ allOnes(familyOf(self)))],
  succ: [0, 0, (vm, self) => changed(vm, self, bitsOf(self) + 1n)],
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
  hash: [0, 0, (vm, self) => hashCode(str(`${familyOf(self)} ${bitsOf(self)} ${maskOf(self)} ${zoneOf(vm, self)}`))],
  'include? ===': [
    1,
    1,
    (vm, self, [value]) => {
      const other = coerce(vm, self, value);
      return familyOf(other) === familyOf(self) && firstOf(self) <= firstOf(other) && lastOf(self) >= lastOf(other);
    },
  ],
  mask: [1, 1, (vm, self, [length]) => applyMask(vm, vm.send(self, 'clone') as RObject, length)],
  prefix: [
    0,
    0,
    (_vm, self) => {
      const hosts = allOnes(familyOf(self)) ^ maskOf(self);
      return Number(widthOf(familyOf(self))) - (hosts === 0n ? 0 : hosts.toString(2).length);
    },
  ],
  'prefix=': [
    1,
    1,
    (vm, self, [length]) => {
      if (!isInteger(length)) throw fault(vm, self, 'Prefix', 'prefix must be an integer');
      return applyMask(vm, self, length);
    },
  ],
  to_range: [
    0,
    0,
    (vm, self) => {
      const [first, last] = [firstOf(self), lastOf(self)].map((bits) =>
        vm.instantiate(vm.classOf(self), [toInteger(bits), familyOf(self)]),
      );
      return new RRange(first, last, false).freeze();
    },
  ],
  'ipv4?': [0, 0, (_vm, self) => familyOf(self) === IPV4],
  'ipv6?': [0, 0, (_vm, self) => familyOf(self) === IPV6],
  'loopback?': [0, 0, (_vm, self) => (familyOf(self) === IPV4 ? isWithin(self, 127n, 8n) : bitsOf(self) === 1n)],
  'private?': [
    0,
    0,
    (_vm, self) =>
      familyOf(self) === IPV4
        ? isWithin(self, 10n, 8n) || isWithin(self, 0xac1n, 12n) || isWithin(self, 0xc0a8n, 16n)
        : isWithin(self, 0x7en, 7n),
  ],
  'link_local?': [
    0,
    0,
    (_vm, self) => (familyOf(self) === IPV4 ? isWithin(self, 0xa9fen, 16n) : isWithin(self, 0x3fan, 10n)),
  ],
  'ipv4_mapped?': [0, 0, (_vm, self) => isMapped(self)],
  'ipv4_compat?': [0, 0, (_vm, self) => isCompatible(self)],
  ipv4_mapped: [
    0,
    0,
    (vm, self) => {
      needFamily(vm, self, IPV4);
      const mapped = changed(vm, self, bitsOf(self) | (0xffffn << 32n), IPV6);
      store(vm, mapped, '@mask_addr', maskOf(self) | (allOnes(IPV6) ^ allOnes(IPV4)));
      return mapped;
    },
  ],
  ipv4_compat: [
    0,
    0,
    (vm, self) => {
      needFamily(vm, self, IPV4);
      return changed(vm, self, bitsOf(self), IPV6);
    },
  ],
  native: [
    0,
    0,
    (vm, self) => (isMapped(self) || isCompatible(self) ? changed(vm, self, bitsOf(self) & allOnes(IPV4), IPV4) : self),
  ],
  reverse: [0, 0, (_vm, self) => str(`${reversed(self)}.${familyOf(self) === IPV4 ? 'in-addr' : 'ip6'}.arpa`)],
  ip6_arpa: reverseZone('arpa'),
  ip6_int: reverseZone('int'),
  zone_id: [
    0,
    0,
    (vm, self) => {
      assertIPv6(vm, self);
      return self.getIvar('@zone_id') ?? null;
    },
  ],
  'zone_id=': [
    1,
    1,
    (vm, self, [zone]) => {
      assertIPv6(vm, self);
      if (zone !== null && !/^%\w+$/.test(toS(vm, zone)))
        throw vm.error('IPAddr::InvalidAddressError', 'invalid zone identifier for address');
      self.modify(vm);
      self.setIvar('@zone_id', zone);
      return zone;
    },
  ],
};

const bitsArgument = (vm: VM, value: RValue): bigint => BigInt(asInteger(vm, value));

const protectedMethods: Methods<RObject> = {
  set: [1, 2, (vm, self, [bits, family]) => setAddress(vm, self, bitsArgument(vm, bits), family ?? undefined)],
  'mask!': [1, 1, (vm, self, [length]) => applyMask(vm, self, length)],
};

const privateMethods: Methods<RObject> = {
  coerce_other: [1, 1, (vm, self, [other]) => coerce(vm, self, other)],
  addr_mask: [1, 1, (vm, self, [bits]) => toInteger(bitsArgument(vm, bits) & allOnes(familyOf(self)))],
  _to_string: [1, 1, (vm, self, [bits]) => str(written(self, bitsArgument(vm, bits) & allOnes(familyOf(self))))],
  _reverse: [0, 0, (_vm, self) => str(reversed(self))],
  in6_addr: [1, 1, (vm, self, [text]) => toInteger(readIPv6(vm, self, asText(vm, text)))],
  in_addr: [
    1,
    1,
    (vm, self, [text]) => {
      const bits = readIPv4(vm, self, asText(vm, text instanceof RArray ? vm.send(text, 'join', [str('.')]) : text));
      return bits === undefined ? null : toInteger(bits);
    },
  ],
};

function fromNetworkOrder(vm: VM, packed: RValue): RString {
  const bytes = asString(vm, packed).bytes();
  if (bytes.length !== 4 && bytes.length !== 16) throw familyFault(vm, 'unsupported address family');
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
        IN6MASK: () => allOnes(IPV6),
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

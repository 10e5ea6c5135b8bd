import type { DnsRecord, DnsRecordType } from '../../../base/host.js';
import {
  addressBytes,
  formatIPv4,
  fullIPv6,
  parseIPv4,
  parseRubyIPv6,
  reversedDigits,
} from '../../../text/ip-addresses.js';
import { compileRegex } from '../../../text/regex.js';
import {
  asText,
  type Definitions,
  hashCode,
  inspect,
  type Library,
  MANY,
  type Methods,
  needBlock,
  RArray,
  type RClass,
  RHash,
  RObject,
  RRegexp,
  RString,
  type RValue,
  splat,
  str,
  strings,
  toS,
  type VM,
} from '../../api.js';
import { errorClasses } from '../../core/declarations.js';
import { using } from '../../core/io/stream.js';
import { addressesOf } from './socket.js';

/** An address or a name, known by its text. */
class RNamed extends RObject {
  text = '';
  isAbsolute = true;
}

class RResolver extends RObject {
  nameservers: string[] | undefined = undefined;
}

function named(vm: VM, klass: string, text: string): RNamed {
  return Object.assign(new RNamed(vm.classNamed(`Resolv::${klass}`)), { text });
}

/** Unlike IPAddr, Resolv shortens the first run of zero groups, and failing that a lone one. */
function writtenIPv6(bits: bigint): string {
  const groups = `:${fullIPv6(bits).replace(/\b0{1,3}/g, '')}:`;
  const zeros = /:(?:0:){2,}/.exec(groups)?.[0] ?? ':0:';
  return groups.replace(zeros, '::').replace(/^:(?!:)|(?<!:):$/g, '');
}

function address(vm: VM, value: RValue, version: 4 | 6): RValue {
  if (value instanceof RNamed) return value;
  const bits = value instanceof RString ? (version === 4 ? parseIPv4 : parseRubyIPv6)(value.text) : undefined;
  if (bits !== undefined) return named(vm, `IPv${version}`, version === 4 ? formatIPv4(bits) : writtenIPv6(bits));
  const isText = version === 6 && value instanceof RString;
  throw vm.error(
    'ArgumentError',
    isText
      ? `not numeric IPv6 address: ${toS(vm, value)}`
      : `cannot interpret as IPv${version} address: ${inspect(vm, value)}`,
  );
}

const domainName = (vm: VM, text: string): RNamed => named(vm, 'DNS::Name', text.replace(/\.$/, ''));

function reverseName(vm: VM, text: string): string {
  if (parseIPv4(text) !== undefined) return `${reversedDigits(text)}.in-addr.arpa`;
  const bits = parseRubyIPv6(text);
  if (bits === undefined) throw vm.error('Resolv::ResolvError', `cannot interpret as address: ${text}`);
  return `${reversedDigits(fullIPv6(bits))}.ip6.arpa`;
}

const namedMethods: Methods<RNamed> = {
  to_s: [0, 0, (_vm, self) => str(self.text)],
  inspect: [0, 0, (vm, self) => str(`#<${vm.className(self)} ${self.text}>`)],
  '== eql?': [
    1,
    1,
    (_vm, self, [other]) =>
      other instanceof RNamed &&
      other.text.toLowerCase() === self.text.toLowerCase() &&
      other.isAbsolute === self.isAbsolute,
  ],
  hash: [0, 0, (_vm, self) => hashCode(str(self.text.toLowerCase()))],
};

const addressMethods: Methods<RNamed> = {
  to_name: [0, 0, (vm, self) => domainName(vm, reverseName(vm, self.text))],
  address: [
    0,
    0,
    (_vm, { text }) => RString.fromBytes(addressBytes(text.includes(':') ? fullIPv6(parseRubyIPv6(text) ?? 0n) : text)),
  ],
};

const nameMethods: Methods<RNamed> = {
  'absolute?': [0, 0, (_vm, self) => self.isAbsolute],
  inspect: [0, 0, (_vm, self) => str(`#<Resolv::DNS::Name: ${self.text}${self.isAbsolute ? '.' : ''}>`)],
};

/** The readers of each kind of record, in zone-file order. */
const FIELDS: Readonly<Record<DnsRecordType, string>> = {
  A: 'address',
  AAAA: 'address',
  CNAME: 'name',
  NS: 'name',
  PTR: 'name',
  MX: 'preference exchange',
  SRV: 'priority weight port target',
  SOA: 'mname rname serial refresh retry expire minimum',
  TXT: 'strings',
};

const recordPath = (type: string): string => `Resolv::DNS::Resource::IN::${type}`;

function record(vm: VM, type: DnsRecordType, fields: DnsRecord): RObject {
  const made = new RObject(vm.classNamed(recordPath(type)));
  for (const [i, name] of FIELDS[type].split(' ').entries()) {
    if (name === 'strings') made.setIvar('@strings', strings(fields));
    else if (name === 'address') made.setIvar('@address', address(vm, str(fields[i]), type === 'A' ? 4 : 6));
    else made.setIvar(`@${name}`, /name|exchange|target/.test(name) ? domainName(vm, fields[i]) : Number(fields[i]));
  }
  return made;
}

function recordClasses(): Definitions {
  const entries = Object.entries(FIELDS).map(([type, fields]) => {
    const readers = fields
      .split(' ')
      .map((name): [string, Methods<RObject>[string]] => [
        name,
        [0, 0, (_vm, self) => self.getIvar(`@${name}`) ?? null],
      ]);
    const start = (vm: VM, self: RObject, given: RValue[]): RValue =>
      Object.assign(self, {
        ivars: record(
          vm,
          type as DnsRecordType,
          given.map((field) => toS(vm, field)),
        ).ivars,
      });
    readers.push(['initialize', [fields.split(' ').length, type === 'TXT' ? MANY : fields.split(' ').length, start]]);
    if (type === 'TXT') readers.push(['data', [0, 0, (vm, self) => vm.send(self.getIvar('@strings') ?? null, 'join')]]);
    return [recordPath(type), { superclass: 'Resolv::DNS::Resource', methods: Object.fromEntries(readers) }];
  });
  return Object.fromEntries(entries);
}

function query(vm: VM, self: RResolver, name: string, type: DnsRecordType): RObject[] {
  return vm.host.outside
    .resolve({ name, type, nameservers: self.nameservers })
    .map((fields) => record(vm, type, fields));
}

/** `getx`, `getxs` and `each_x` over one search. */
function searches<Self>(
  noun: string,
  least: number,
  none: (subject: string) => string,
  search: (vm: VM, self: Self, args: RValue[]) => RValue[],
): Methods<Self> {
  return {
    [`get${noun}${noun.endsWith('s') ? 'es' : 's'}`]: [
      least,
      least,
      (vm, self, args) => new RArray(search(vm, self, args)),
    ],
    [`get${noun}`]: [
      least,
      least,
      (vm, self, args) => {
        const [first] = search(vm, self, args);
        if (first === undefined) throw vm.error('Resolv::ResolvError', none(toS(vm, args[0])));
        return first;
      },
    ],
    [`each_${noun}`]: [
      least,
      least,
      (vm, self, args, block) => {
        for (const item of search(vm, self, args)) needBlock(vm, block).call1(item);
        return null;
      },
    ],
  };
}

const noInformation = (name: string): string => `DNS result has no information for ${name}`;
const fieldOf =
  (name: string) =>
  (found: RObject): RValue =>
    found.getIvar(name) ?? null;

const dnsMethods = (): Methods<RResolver>[] => [
  {
    initialize: [
      0,
      1,
      (vm, self, [config]) => {
        if (config == null) return null;
        if (!(config instanceof RHash) || config.option('nameserver_port'))
          throw vm.unsupported('Resolv::DNS with a file or ports');
        const servers = config.option('nameserver');
        self.nameservers = servers ? splat(vm, servers).map((server) => toS(vm, server)) : undefined;
        return null;
      },
    ],
    'timeouts=': [1, 1, (_vm, _self, [value]) => value],
    close: [0, 0, () => null],
  },
  searches('resource', 2, noInformation, (vm, self, [name, klass]) => {
    const type = toS(vm, klass).replace(/.*::/, '');
    if (!Object.hasOwn(FIELDS, type)) throw vm.unsupported(`DNS records of type ${type}`);
    return query(vm, self, toS(vm, name), type as DnsRecordType);
  }),
  searches('address', 1, noInformation, (vm, self, [name]) =>
    (['A', 'AAAA'] as const).flatMap((type) => query(vm, self, toS(vm, name), type)).map(fieldOf('@address')),
  ),
  searches('name', 1, noInformation, (vm, self, [text]) =>
    query(vm, self, reverseName(vm, toS(vm, text)), 'PTR').map(fieldOf('@name')),
  ),
];

const plainSearches = (): Methods[] => [
  searches(
    'address',
    1,
    (name) => `no address for ${name}`,
    (vm, _self, [name]) => addressesOf(vm, asText(vm, name)).map(str),
  ),
  searches(
    'name',
    1,
    (text) => `no name for ${text}`,
    (vm, _self, [text]) =>
      vm.host.outside
        .resolve({ name: reverseName(vm, asText(vm, text)), type: 'PTR' })
        .map(([name]) => str(name.replace(/\.$/, ''))),
  ),
];

const OCTET = String.raw`(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`;
const IPV4_FORM = String.raw`\A${OCTET}\.${OCTET}\.${OCTET}\.${OCTET}\z`;

/** Like Ruby's, it does not count the groups around a `::`. */
function ipv6Form(): string {
  const group = '[0-9A-Fa-f]{1,4}';
  const groups = `(?:${group}(?::${group})*)?`;
  const dotted = String.raw`\d+\.\d+\.\d+\.\d+`;
  const zoned = `[Ff][Ee]80(?:(?::${group}){7}|:(?:${groups}::${groups}|:${groups})?:${group})%[-0-9A-Za-z._~]+`;
  return String.raw`\A(?:(?:${group}:){7}${group}|${groups}::${groups}|(?:${group}:){6}${dotted}|${groups}::(?:${group}:)*${dotted}|${zoned})\z`;
}

const pattern = (source: () => string) => (): RRegexp => new RRegexp(compileRegex(source())).freeze();

const addressClass = (version: 4 | 6, form: () => string): Definitions[string] => ({
  superclass: 'Object',
  allocate: null,
  methods: [namedMethods, addressMethods],
  statics: { create: [1, 1, (vm, _self, [value]) => address(vm, value, version)] },
  constants: { Regex: pattern(form) },
});

const dnsStatics: Methods<RClass> = {
  open: [0, 1, (vm, self, args, block) => using(vm, vm.instantiate(self, args), block)],
};

export const resolvLibrary: Library = {
  requires: ['socket', 'timeout'],
  definitions: {
    Resolv: {
      superclass: 'Object',
      methods: plainSearches(),
      statics: plainSearches(),
      constants: { AddressRegex: pattern(() => `${IPV4_FORM}|${ipv6Form()}`) },
    },
    'Resolv::IPv4': addressClass(4, () => IPV4_FORM),
    'Resolv::IPv6': addressClass(6, ipv6Form),
    'Resolv::DNS': {
      superclass: 'Object',
      allocate: () => new RResolver(),
      methods: dnsMethods(),
      statics: dnsStatics,
    },
    'Resolv::DNS::Name': {
      superclass: 'Object',
      allocate: null,
      methods: [namedMethods, nameMethods],
      statics: {
        create: [
          1,
          1,
          (vm, _self, [name]) =>
            name instanceof RNamed
              ? name
              : Object.assign(domainName(vm, asText(vm, name)), { isAbsolute: asText(vm, name).endsWith('.') }),
        ],
      },
    },
    'Resolv::DNS::Resource': {
      superclass: 'Object',
      constants: Object.fromEntries(
        ['CNAME', 'NS', 'PTR', 'MX', 'SOA', 'TXT'].map((type) => [type, (vm: VM) => vm.classNamed(recordPath(type))]),
      ),
    },
    'Resolv::DNS::Resource::IN': {},
    ...recordClasses(),
    ...errorClasses({ StandardError: 'Resolv::ResolvError', 'Timeout::Error': 'Resolv::ResolvTimeout' }),
  },
};

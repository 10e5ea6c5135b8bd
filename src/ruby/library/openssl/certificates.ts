// Reading certificates and keys. Making them is left out, since the result could not be Ruby's.

import { createPrivateKey, createPublicKey, type KeyObject, sign, verify, X509Certificate } from 'node:crypto';
import { toInteger } from '../../../values/numbers.js';
import {
  asInt,
  type Definitions,
  type Integer,
  type Methods,
  RObject,
  RString,
  type RValue,
  str,
  toS,
  type VM,
} from '../../api.js';
import { LACKS_THE_REST, partly } from '../../core/declarations.js';
import { bytesOf } from '../../core/string/bytes.js';
import { algorithmOf, binaryString } from './digests.js';

class Holder<T> extends RObject {
  constructor(
    vm: VM,
    className: string,
    readonly held: T,
  ) {
    super(vm.classNamed(className));
  }
}

const KEY_CLASSES: Readonly<Record<string, string>> = { rsa: 'RSA', ec: 'EC', dsa: 'DSA' };

function keyObject(vm: VM, key: KeyObject): Holder<KeyObject> {
  return new Holder(vm, `OpenSSL::PKey::${KEY_CLASSES[key.asymmetricKeyType ?? ''] ?? 'PKey'}`, key);
}

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function readKey(vm: VM, [data, password = null]: RValue[]): KeyObject | undefined {
  if (!(data instanceof RString)) throw vm.unsupported('generation of OpenSSL keys');
  const key = data.bytes();
  const passphrase = password === null ? '' : bytesOf(vm, password);
  const readers = [
    () => createPrivateKey({ key, passphrase }),
    () => (data.text.includes('PUBLIC KEY-----') ? createPublicKey(key) : undefined),
    ...(['pkcs1', 'pkcs8', 'sec1'] as const).map((type) => () => createPrivateKey({ key, format: 'der', type })),
    () => createPublicKey({ key, format: 'der', type: 'spki' }),
  ];
  return readers.reduce<KeyObject | undefined>((found, read) => found ?? attempt(read), undefined);
}

const publicHalf = (key: KeyObject): KeyObject => (key.type === 'private' ? createPublicKey(key) : key);

function exported(key: KeyObject, format: 'pem' | 'der', isTraditional = true): RValue {
  const traditional = { rsa: 'pkcs1', ec: 'sec1' }[key.asymmetricKeyType as string];
  const type = (key.type === 'public' ? 'spki' : (isTraditional && traditional) || 'pkcs8') as 'spki';
  return format === 'pem'
    ? binaryString(key.export({ type, format }).toString())
    : RString.fromBytes(key.export({ type, format }));
}

function heldKey(vm: VM, value: RValue): KeyObject {
  if (vm.isA(value, 'OpenSSL::PKey::PKey')) return (value as Holder<KeyObject>).held;
  throw vm.error('TypeError', `wrong argument type ${vm.className(value)} (expected OpenSSL/EVP_PKEY)`);
}

function bigNumber(vm: VM, hex: string): RValue {
  return new Holder(vm, 'OpenSSL::BN', toInteger(BigInt(`0x${hex}`)));
}

function rsaNumber(name: 'n' | 'e'): Methods<Holder<KeyObject>> {
  return {
    [name]: [
      0,
      0,
      (vm, { held }) =>
        bigNumber(vm, Buffer.from(held.export({ format: 'jwk' })[name] ?? '', 'base64url').toString('hex')),
    ],
  };
}

const KEY_METHODS: Methods<Holder<KeyObject>> = {
  'to_pem to_s export': partly('OpenSSL::PKey#to_pem', [0, 0, (_, { held }) => exported(held, 'pem')]),
  to_der: [0, 0, (_, { held }) => exported(held, 'der')],
  public_to_pem: [0, 0, (_, { held }) => exported(publicHalf(held), 'pem')],
  public_to_der: [0, 0, (_, { held }) => exported(publicHalf(held), 'der')],
  private_to_pem: partly('OpenSSL::PKey#private_to_pem', [0, 0, (_, { held }) => exported(held, 'pem', false)]),
  'private?': [0, 0, (_, { held }) => held.type === 'private'],
  'public?': [0, 0, () => true],
  verify: [
    3,
    3,
    (vm, { held }, [digest, signature, data]) =>
      verify(digest === null ? null : algorithmOf(vm, digest), bytesOf(vm, data), held, bytesOf(vm, signature)),
  ],
};

const RSA_METHODS: Methods<Holder<KeyObject>> = {
  public_key: [0, 0, (vm, { held }) => keyObject(vm, publicHalf(held))],
  sign: [
    2,
    2,
    (vm, { held }, [digest, data]) => {
      if (held.type !== 'private') throw vm.error('ArgumentError', 'private key is needed');
      return RString.fromBytes(sign(algorithmOf(vm, digest), bytesOf(vm, data), held));
    },
  ],
};

function utcTime(vm: VM, text: string): RValue {
  return vm.send(vm.send(vm.constant('Time'), 'at', [Date.parse(text) / 1000]), 'utc');
}

const CERTIFICATE_METHODS: Methods<Holder<X509Certificate>> = {
  'to_pem to_s': [0, 0, (_, { held }) => binaryString(held.toString())],
  to_der: [0, 0, (_, { held }) => RString.fromBytes(held.raw)],
  subject: [0, 0, (vm, { held }) => new Holder(vm, 'OpenSSL::X509::Name', held.subject ?? '')],
  issuer: [0, 0, (vm, { held }) => new Holder(vm, 'OpenSSL::X509::Name', held.issuer ?? '')],
  serial: [0, 0, (vm, { held }) => bigNumber(vm, held.serialNumber)],
  not_before: [0, 0, (vm, { held }) => utcTime(vm, held.validFrom)],
  not_after: [0, 0, (vm, { held }) => utcTime(vm, held.validTo)],
  public_key: [0, 0, (vm, { held }) => keyObject(vm, held.publicKey)],
  verify: [1, 1, (vm, { held }, [key]) => held.verify(publicHalf(heldKey(vm, key)))],
  check_private_key: [1, 1, (vm, { held }, [key]) => attempt(() => held.checkPrivateKey(heldKey(vm, key))) ?? false],
  '==': [
    1,
    1,
    (_, { held }, [other]) =>
      other instanceof Holder && other.held instanceof X509Certificate && held.raw.equals(other.held.raw),
  ],
};

const RFC2253 = 17_892_119;

const distinguishedName = (lines: string): string => lines.split('\n').reverse().join(',');

/** Node gives a name as one line for each part, escaped as in RFC 2253. */
const NAME_METHODS: Methods<Holder<string>> = {
  to_s: [
    0,
    1,
    (vm, { held }, [format = null]) => {
      if ((format !== null && format !== RFC2253) || /[^\n -~]/.test(held))
        throw vm.unsupported('OpenSSL::X509::Name#to_s in this format');
      if (format === RFC2253) return binaryString(distinguishedName(held));
      return binaryString(
        held
          .replace(/\\(.)/g, '$1')
          .replace(/[/+]/g, '\\$&')
          .replace(/^(?=.)|\n/g, '/'),
      );
    },
  ],
  hash: [
    0,
    0,
    (vm) => {
      throw vm.unsupported('OpenSSL::X509::Name#hash');
    },
  ],
  to_utf8: [0, 0, (_, { held }) => str(distinguishedName(held))],
  '== eql?': [1, 1, (_, { held }, [other]) => other instanceof Holder && other.held === held],
};

const BIG_NUMBER_METHODS: Methods<Holder<Integer>> = {
  'to_i to_int': [0, 0, (_, { held }) => held],
  num_bits: [0, 0, (_, { held }) => (held === 0 ? 0 : held.toString(2).length)],
  '==': [1, 1, (_, { held }, [other]) => held === (other instanceof Holder ? other.held : other)],
  to_s: [
    0,
    1,
    (vm, { held }, [base = 10]) => {
      const hex = held.toString(16).replace(/^.(?=(..)*$)/, '0$&');
      if (base === 2) return RString.fromBytes(Buffer.from(hex, 'hex'));
      if (base !== 10 && base !== 16) throw vm.unsupported(`OpenSSL::BN#to_s(${asInt(vm, base)})`);
      return binaryString(base === 16 ? hex.toUpperCase() : toS(vm, held));
    },
  ],
};

function failing(vm: VM, className: string, message: string): never {
  throw vm.error(`OpenSSL::${className}`, message);
}

function holding(
  superclass: string,
  methods: Definitions[string]['methods'],
  create?: Methods[string],
): Definitions[string] {
  const refuse: Methods[string] = [
    0,
    9,
    (vm, klass) => {
      throw vm.unsupported(`method ${toS(vm, klass)}.new`);
    },
  ];
  return {
    superclass,
    methods,
    statics: { new: create ?? refuse },
    lacks: LACKS_THE_REST,
  };
}

export const CERTIFICATE_DEFINITIONS: Definitions = {
  'OpenSSL::BN': holding('Object', BIG_NUMBER_METHODS),
  'OpenSSL::X509': { lacks: { constants: '*' } },
  'OpenSSL::X509::Name': { ...holding('Object', NAME_METHODS), constants: { RFC2253: () => RFC2253 } },
  'OpenSSL::X509::Certificate': holding('Object', CERTIFICATE_METHODS, [
    0,
    1,
    (vm, _, [data]) => {
      if (data === undefined) throw vm.unsupported('making of OpenSSL certificates');
      const bytes = bytesOf(vm, data);
      const certificate =
        attempt(() => new X509Certificate(bytes)) ??
        failing(vm, 'X509::CertificateError', 'PEM_read_bio_X509: no start line');
      return new Holder(vm, 'OpenSSL::X509::Certificate', certificate);
    },
  ]),
  'OpenSSL::X509::CertificateError': { superclass: 'OpenSSL::OpenSSLError' },
  'OpenSSL::PKey': {
    functions: {
      read: [
        1,
        2,
        (vm, _, args) =>
          keyObject(vm, readKey(vm, args) ?? failing(vm, 'PKey::PKeyError', 'Could not parse PKey: unsupported')),
      ],
    },
    lacks: { statics: '*', constants: '*' },
  },
  'OpenSSL::PKey::PKey': holding('Object', KEY_METHODS),
  'OpenSSL::PKey::EC': holding('OpenSSL::PKey::PKey', {}),
  'OpenSSL::PKey::DSA': holding('OpenSSL::PKey::PKey', {}),
  'OpenSSL::PKey::RSA': holding(
    'OpenSSL::PKey::PKey',
    [RSA_METHODS, rsaNumber('n'), rsaNumber('e')],
    [
      0,
      2,
      (vm, _, args) => {
        const key = readKey(vm, args) ?? failing(vm, 'PKey::RSAError', 'Neither PUB key nor PRIV key: unsupported');
        return key.asymmetricKeyType === 'rsa'
          ? keyObject(vm, key)
          : failing(vm, 'PKey::RSAError', 'incorrect pkey type');
      },
    ],
  ),
  'OpenSSL::PKey::PKeyError': { superclass: 'OpenSSL::OpenSSLError' },
  'OpenSSL::PKey::RSAError': { superclass: 'OpenSSL::PKey::PKeyError' },
};

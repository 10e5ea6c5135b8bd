import { createHash, createHmac, getHashes, hkdfSync, pbkdf2Sync } from 'node:crypto';
import { bytesFromText } from '../../../base/bytes.js';
import {
  asInt,
  asString,
  asText,
  type Definitions,
  keywordError,
  type Methods,
  type ModuleDefinition,
  type RClass,
  RString,
  type RValue,
  str,
  symbol,
  takeKeywords,
  type VM,
} from '../../api.js';
import { bytesOf } from '../../core/string/bytes.js';
import { DigestState, inEachEncoding, STREAM_METHODS } from '../digest.js';

/** OpenSSL gives even plain text in the encoding ASCII-8BIT. */
export function binaryString(text: string): RString {
  return RString.fromBytes(Buffer.from(text));
}

/** Node's name for a digest, given as OpenSSL's name or as an object. */
export function algorithmOf(vm: VM, digest: RValue): string {
  if (digest instanceof DigestState) return digest.algorithm;
  const name = asText(vm, digest);
  const wanted = name.toLowerCase().replace(/^sha2?-(?=\d)/, 'sha');
  if (wanted === 'md4')
    throw vm.error('OpenSSL::Digest::DigestError', 'Digest initialization failed: initialization error');
  if (getHashes().includes(wanted)) return wanted;
  throw vm.error('RuntimeError', `Unsupported digest algorithm (${name}).: unknown object name`);
}

class HmacState extends DigestState {
  key: Buffer = Buffer.alloc(0);

  override finish(): Buffer {
    return createHmac(this.algorithm, this.key).update(bytesFromText(this.input)).digest();
  }
}

function hmac(vm: VM, _: RValue, [digest, key, data]: RValue[]): Buffer {
  return createHmac(algorithmOf(vm, digest), bytesOf(vm, key)).update(bytesOf(vm, data)).digest();
}

function start(vm: VM, self: DigestState, algorithm: string, data: RValue | undefined): null {
  self.algorithm = algorithm;
  if (data !== undefined && data !== null) self.input += asString(vm, data).text;
  return null;
}

function namedDigest(name: string): ModuleDefinition {
  const methods: Methods<DigestState> = {
    initialize: [0, 1, (vm, self, [data]) => start(vm, self, name.toLowerCase(), data)],
  };
  const statics = inEachEncoding<RClass>([1, 1], (vm, klass, [data]) =>
    (vm.instantiate(klass, [data]) as DigestState).finish(),
  );
  return { superclass: 'OpenSSL::Digest', methods, statics };
}

function pbkdf2(vm: VM, [password, salt, iterations, length, digest]: RValue[]): RValue {
  const [rounds, size] = [asInt(vm, iterations), asInt(vm, length)];
  if (size < 0) throw vm.error('ArgumentError', 'negative string size (or size too big)');
  if (rounds < 1 || rounds >= 2 ** 31)
    throw vm.error('OpenSSL::KDF::KDFError', 'PKCS5_PBKDF2_HMAC: invalid iteration count');
  vm.checkSize(size);
  return RString.fromBytes(pbkdf2Sync(bytesOf(vm, password), bytesOf(vm, salt), rounds, size, algorithmOf(vm, digest)));
}

function hkdf(vm: VM, [key, salt, info, length, digest]: RValue[]): RValue {
  const [algorithm, size] = [algorithmOf(vm, digest), asInt(vm, length)];
  if (size < 0) throw vm.error('ArgumentError', 'length must be non-negative');
  if (size > 255 * createHash(algorithm).digest().length) throw vm.error('OpenSSL::KDF::KDFError', 'EVP_PKEY_derive');
  const bytes = hkdfSync(algorithm, bytesOf(vm, key), bytesOf(vm, salt), bytesOf(vm, info), size);
  return RString.fromBytes(new Uint8Array(bytes));
}

/** The first argument, then the required keywords in the order named. */
function withKeywords(vm: VM, args: RValue[], names: readonly string[]): RValue[] {
  const given = takeKeywords(vm, args, names);
  const missing = names.filter((name) => given?.option(name) === undefined);
  if (missing.length > 0) throw keywordError(vm, 'missing', missing.map(symbol));
  return [args[0], ...names.map((name) => given?.option(name) ?? null)];
}

const DIGEST_NAMES = ['MD5', 'RIPEMD160', 'SHA1', 'SHA224', 'SHA256', 'SHA384', 'SHA512'];

export const DIGEST_DEFINITIONS: Definitions = {
  'OpenSSL::Digest': {
    superclass: 'Digest::Class',
    allocate: () => new DigestState(''),
    methods: {
      initialize: [1, 2, (vm, self: DigestState, [name, data]) => start(vm, self, algorithmOf(vm, name), data)],
      name: [0, 0, (_, self: DigestState) => binaryString(self.algorithm.toUpperCase())],
      block_length: [
        0,
        0,
        (vm, self: DigestState) => {
          if (/^(md5|ripemd160|sha\d+)$/.test(self.algorithm) || self.algorithm.startsWith('sha512-'))
            return self.blockLength;
          throw vm.unsupported(`block_length of ${self.algorithm}`);
        },
      ],
    },
    statics: inEachEncoding<RClass>([2, 2], (vm, klass, args) => (vm.instantiate(klass, args) as DigestState).finish()),
    lacks: { constants: 'MD4' },
  },
  ...Object.fromEntries(DIGEST_NAMES.map((name) => [`OpenSSL::Digest::${name}`, namedDigest(name)])),
  'OpenSSL::Digest::Digest': { superclass: 'OpenSSL::Digest' },
  'OpenSSL::Digest::DigestError': { superclass: 'OpenSSL::OpenSSLError' },
  'OpenSSL::HMAC': {
    superclass: 'Object',
    allocate: () => new HmacState(''),
    methods: [
      ...STREAM_METHODS,
      {
        'hexdigest to_s inspect': [0, 0, (_, self: HmacState) => binaryString(self.finish().toString('hex'))],
        initialize: [
          2,
          2,
          (vm, self: HmacState, [key, digest]) => {
            self.key = bytesOf(vm, key);
            return start(vm, self, algorithmOf(vm, digest), null);
          },
        ],
      },
    ],
    statics: {
      ...inEachEncoding([3, 3], hmac),
      hexdigest: [3, 3, (vm, self, args) => binaryString(hmac(vm, self, args).toString('hex'))],
    },
  },
  'OpenSSL::KDF': {
    functions: {
      pbkdf2_hmac: [
        1,
        2,
        (vm, _, args) => pbkdf2(vm, withKeywords(vm, args, ['salt', 'iterations', 'length', 'hash'])),
      ],
      hkdf: [1, 2, (vm, _, args) => hkdf(vm, withKeywords(vm, args, ['salt', 'info', 'length', 'hash']))],
    },
    lacks: { statics: 'scrypt' },
  },
  'OpenSSL::KDF::KDFError': { superclass: 'OpenSSL::OpenSSLError' },
  'OpenSSL::PKCS5': {
    functions: {
      pbkdf2_hmac: [5, 5, (vm, _, args) => pbkdf2(vm, args)],
      pbkdf2_hmac_sha1: [4, 4, (vm, _, args) => pbkdf2(vm, [...args, str('sha1')])],
    },
  },
};

import {
  type CipherGCM,
  createCipheriv,
  createDecipheriv,
  createHash,
  type DecipherGCM,
  getCipherInfo,
} from 'node:crypto';
import {
  asInt,
  asText,
  type Definitions,
  MANY,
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
import { randomBytes } from '../securerandom.js';
import { algorithmOf } from './digests.js';

const ERROR = 'OpenSSL::Cipher::CipherError';

class Cipher extends RObject {
  name = '';
  keyLength = 0;
  ivLength = 0;
  encrypts = false;
  pads = true;
  key: Buffer | undefined = undefined;
  iv: Buffer | undefined = undefined;
  tag: Buffer | undefined = undefined;
  stream: CipherGCM | DecipherGCM | undefined = undefined;

  /** How far the message has come. */
  stage: 'start' | 'data' | 'end' = 'start';

  /** Starts a new message. */
  restart(settings: Partial<Cipher> = {}): this {
    return Object.assign(this, settings, { stream: undefined, stage: 'start' });
  }

  open(vm: VM): CipherGCM | DecipherGCM {
    if (!this.key) throw vm.error(ERROR, 'key not set');
    if (this.stage === 'end') throw vm.unsupported('use of an OpenSSL::Cipher after `final`, with no `reset`');
    const create = this.encrypts ? createCipheriv : createDecipheriv;
    this.stream ??= create(this.name, this.key, this.iv ?? Buffer.alloc(this.ivLength)).setAutoPadding(
      this.pads,
    ) as CipherGCM;
    return this.stream;
  }
}

function choose(vm: VM, self: Cipher, name: string): RValue {
  const info = getCipherInfo(name);
  if (!info) throw vm.error('RuntimeError', `unsupported cipher algorithm (${name})`);
  if (!/^(cbc|ecb|ctr|cfb|ofb|gcm)$/.test(info.mode) || !/aes|des-ede|aria|camellia/.test(info.name))
    throw vm.unsupported(`cipher ${name}`);
  return self.restart({ name: info.name, keyLength: info.keyLength, ivLength: info.ivLength ?? 0 });
}

function setSecret(vm: VM, self: Cipher, field: 'key' | 'iv', value: RValue): RValue {
  const bytes = bytesOf(vm, value);
  const length = field === 'key' ? self.keyLength : self.ivLength;
  if (bytes.length !== length) throw vm.error('ArgumentError', `${field} must be ${length} bytes`);
  self.restart({ [field]: bytes });
  return value;
}

function update(vm: VM, self: Cipher, [data]: RValue[]): RValue {
  const [stream, bytes] = [self.open(vm), bytesOf(vm, data)];
  if (bytes.length === 0) throw vm.error('ArgumentError', 'data must not be empty');
  self.stage = 'data';
  return RString.fromBytes(stream.update(bytes));
}

function finish(vm: VM, self: Cipher): RValue {
  const stream = self.open(vm);
  self.stage = 'end';
  try {
    if (self.tag && 'setAuthTag' in stream) stream.setAuthTag(self.tag);
    return RString.fromBytes(stream.final());
  } catch (error) {
    throw vm.error(ERROR, (error as { reason?: string }).reason ?? '');
  }
}

/** OpenSSL's EVP_BytesToKey. */
function deriveKey(vm: VM, self: Cipher, [password, salt = null, rounds, digest]: RValue[]): RValue {
  const seasoning = salt === null ? Buffer.alloc(0) : bytesOf(vm, salt);
  if (salt !== null && seasoning.length !== 8) throw vm.error(ERROR, 'salt must be an 8-octet string');
  const algorithm = algorithmOf(vm, digest ?? str('md5'));
  let material = Buffer.alloc(0);
  for (let block: Buffer = material; material.length < self.keyLength + self.ivLength; ) {
    block = Buffer.concat([block, bytesOf(vm, password), seasoning]);
    for (let round = asInt(vm, rounds ?? 2048); round > 0; round--)
      block = createHash(algorithm).update(block).digest();
    material = Buffer.concat([material, block]);
  }
  self.restart({
    key: material.subarray(0, self.keyLength),
    iv: material.subarray(self.keyLength, self.keyLength + self.ivLength),
  });
  return null;
}

const METHODS: Methods<Cipher> = {
  initialize: [1, 1, (vm, self, [name]) => choose(vm, self, asText(vm, name))],
  encrypt: [0, 0, (_, self) => self.restart({ encrypts: true })],
  decrypt: [0, 0, (_, self) => self.restart({ encrypts: false })],
  reset: [0, 0, (_, self) => self.restart()],
  name: [0, 0, (_, self) => str(self.name.replace(/^id-aes/, 'aes-').toUpperCase())],
  key_len: [0, 0, (_, self) => self.keyLength],
  iv_len: [0, 0, (_, self) => self.ivLength],
  'iv_len=': [
    1,
    1,
    (vm, self, [length]) => {
      if (!self.name.endsWith('gcm')) throw vm.error(ERROR, 'cipher does not support AEAD');
      if (asInt(vm, length) < 1 || asInt(vm, length) > 128) throw vm.unsupported('IVs of that length');
      return self.restart({ ivLength: asInt(vm, length) });
    },
  ],
  block_size: [0, 0, (_, self) => getCipherInfo(self.name)?.blockSize ?? 1],
  'authenticated?': [0, 0, (_, self) => self.name.endsWith('gcm')],
  'key=': [1, 1, (vm, self, [key]) => setSecret(vm, self, 'key', key)],
  'iv=': [1, 1, (vm, self, [iv]) => setSecret(vm, self, 'iv', iv)],
  random_key: [0, 0, (vm, self) => setSecret(vm, self, 'key', RString.fromBytes(randomBytes(vm, self.keyLength)))],
  random_iv: [0, 0, (vm, self) => setSecret(vm, self, 'iv', RString.fromBytes(randomBytes(vm, self.ivLength)))],
  pkcs5_keyivgen: [1, 4, deriveKey],
  'padding=': [
    1,
    1,
    (vm, self, [padding]) => {
      self.pads = asInt(vm, padding) !== 0;
      if (self.stage !== 'end') self.stream?.setAutoPadding(self.pads);
      return padding;
    },
  ],
  'auth_data=': [
    1,
    1,
    (vm, self, [data]) => {
      if (!self.name.endsWith('gcm')) throw vm.error(ERROR, 'AEAD not supported by this cipher');
      if (self.stage === 'data')
        throw vm.error(ERROR, "couldn't set additional authenticated data: cipher operation failed");
      self.open(vm).setAAD(bytesOf(vm, data));
      return data;
    },
  ],
  'auth_tag=': [1, 1, (vm, self, [tag]) => Object.assign(self, { tag: bytesOf(vm, tag) })],
  auth_tag: [
    0,
    1,
    (vm, self, [length = 16]) => {
      try {
        return RString.fromBytes((self.stream as CipherGCM).getAuthTag().subarray(0, asInt(vm, length)));
      } catch {
        throw vm.error(ERROR, 'retrieving the authentication tag failed');
      }
    },
  ],
  update: partly('OpenSSL::Cipher#update', [1, 1, update]),
  final: [0, 0, finish],
};

function family(prefix: string, fallback: string): Definitions[string] {
  const name = (vm: VM, args: RValue[]): string =>
    [prefix, ...(args.length > 0 ? args.map((arg) => toS(vm, arg)) : [fallback])].join('-');
  return {
    superclass: 'OpenSSL::Cipher',
    methods: { initialize: [0, MANY, (vm, self: Cipher, args) => choose(vm, self, name(vm, args).toLowerCase())] },
  };
}

export const CIPHER_DEFINITIONS: Definitions = {
  'OpenSSL::Cipher': {
    superclass: 'Object',
    allocate: () => new Cipher(),
    methods: METHODS,
    lacks: LACKS_THE_REST,
  },
  'OpenSSL::Cipher::AES': family('aes', ''),
  'OpenSSL::Cipher::AES128': family('aes-128', 'cbc'),
  'OpenSSL::Cipher::AES192': family('aes-192', 'cbc'),
  'OpenSSL::Cipher::AES256': family('aes-256', 'cbc'),
  [ERROR]: { superclass: 'OpenSSL::OpenSSLError' },
};

// Digests, password hashes, and the random values that are seeded by one.

import { createPrivateKey, createPublicKey, type KeyObject, pbkdf2Sync, X509Certificate } from 'node:crypto';
import { bytesFromText } from '../../base/bytes.js';
import { argumentError, PupcError } from '../../base/errors.js';
import { limitExceeded } from '../../base/limits.js';
import type { CallContext } from '../../calls/context.js';
import { type Builtin, builtin, overload } from '../../calls/declare.js';
import { crc32 } from '../../text/crc32.js';
import { crypt } from '../../text/crypt.js';
import { BINARY } from '../../text/encodings.js';
import { rubyClassName, rubyInspect, rubyToS } from '../../values/printing.js';
import { asString } from '../../values/ruby-errors.js';
import { flatten, Hash, type Integer, isInteger, textIn, type Value } from '../../values/value.js';
import { digest, seededBy } from '../core/digests.js';
import { ANY_NUMBER, classic, unwrapped } from './classic.js';
import { requiredFact } from './facts.js';

const DIGITS = '0123456789';
const LOWER = 'abcdefghijklmnopqrstuvwxyz';
const UPPER = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';
const DNS_NAMESPACE = '6ba7b8109dad11d180b400c04fd430c8';
const DIGESTIBLE = 'Variant[ScalarData, Sensitive[ScalarData], Binary, Sensitive[Binary]] $my_data';
const BCRYPT_SALT = /^(0[4-9]|[12][0-9]|3[01])\$[./A-Za-z0-9]{22}/m;
const CRYPT_SCHEMES = new Map([
  ['md5', '1'],
  ['sha-256', '5'],
  ['sha-512', '6'],
  ['bcrypt', '2b'],
  ['bcrypt-a', '2a'],
  ['bcrypt-x', '2x'],
  ['bcrypt-y', '2y'],
]);

function randomString({ compile }: CallContext, length: Integer, characterAt: (position: number) => string): string {
  const { limits } = compile.host;
  if (length > limits.valueSize) throw limitExceeded(limits, 'valueSize', 'A random string is too long');
  return Array.from({ length: Number(length) }, (_, position) => characterAt(position)).join('');
}

function rotated<T>(entries: T[], seeds: Value[], context: CallContext): T[] {
  if (entries.length <= 1) return entries;
  // Without seeds the text still ends in a colon.
  const seed = `${rubyToS(requiredFact(context, 'networking', 'fqdn'))}:${seeds.join(':')}`;
  const offset = Number(seededBy('md5', seed).below(entries.length));
  return [...entries.slice(offset), ...entries.slice(0, offset)];
}

function parsed<T>(what: string, parse: () => T): T {
  try {
    return parse();
  } catch (thrown) {
    throw new PupcError(`Not a valid ${what}: ${String(thrown).replace(/.*:\s*/s, '')}`);
  }
}

function rsaPublicKey(pem: string): KeyObject {
  const key = createPublicKey(pem.includes('PUBLIC KEY') ? pem : createPrivateKey(pem));
  if (key.asymmetricKeyType !== 'rsa') throw new Error('incorrect pkey type');
  return key;
}

export const HASHING_FUNCTIONS: Builtin[] = [
  builtin(
    'stdlib::sha256',
    'The SHA-256 digest of a value, in hex.',
    overload<[Value]>(DIGESTIBLE, ([data]) => digest('sha256', rubyToS(unwrapped(data))).toString('hex')),
  ),
  builtin(
    'stdlib::crc32',
    'The CRC-32 of a value, in hex.',
    overload<[Value]>(DIGESTIBLE, ([data]) => crc32(bytesFromText(rubyToS(unwrapped(data)))).toString(16)),
  ),
  builtin(
    'stdlib::seeded_rand',
    'A number below a bound, the same for the same seed.',
    overload<[Integer, string]>('Integer[1] $max, String $seed', ([max, seed]) => seededBy('md5', seed).below(max)),
  ),
  builtin(
    'stdlib::seeded_rand_string',
    'A random string, the same for the same seed.',
    overload<[Integer, string, string?]>(
      'Integer[1] $length, String $seed, String[2] $charset?',
      ([length, seed, charset = DIGITS + LOWER + UPPER], context) => {
        const characters = [...charset];
        const random = seededBy('sha256', seed);
        return randomString(context, length, () => characters[Number(random.below(characters.length))]);
      },
    ),
  ),
  builtin(
    'stdlib::fqdn_rand_string',
    'A random string, the same for one node and seed.',
    overload<[Integer, string | null, ...Value[]]>(
      'Integer[1] $length, Optional[String] $charset?, Any *$seed',
      ([length, charset, ...seeds], context) => {
        const characters = [...(charset || DIGITS + UPPER + LOWER)];
        return randomString(context, length, (position) => {
          const seed = [...seeds, position + 1].map((part) => flatten([part]).map(rubyToS).join(':')).join(':');
          return characters[Number(context.call('fqdn_rand', [characters.length, seed]))];
        });
      },
    ),
  ),
  builtin(
    'stdlib::fqdn_rotate',
    'Rotates an array or string, by the same amount for one node and seed.',
    overload<[string, ...Value[]]>('String $input, Variant[Integer,String] *$seeds', ([text, ...seeds], context) =>
      rotated([...text], seeds, context).join(''),
    ),
    overload<[Value[], ...Value[]]>('Array $input, Variant[Integer,String] *$seeds', ([entries, ...seeds], context) =>
      rotated(entries, seeds, context),
    ),
  ),
  classic('fqdn_uuid', 'The version 5 UUID of a DNS name.', ANY_NUMBER, (args) => {
    if (args.length === 0) throw argumentError('fqdn_uuid: No arguments given');
    if (args.length > 1) throw argumentError(`fqdn_uuid: Too many arguments given (${args.length})`);
    const bytes = digest('sha1', Buffer.from(DNS_NAMESPACE, 'hex'), asString(args[0]));
    bytes[6] = (bytes[6] & 0x0f) | 0x50;
    bytes[8] = (bytes[8] & 0x3f) | 0x80;
    return bytes.toString('hex', 0, 16).replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
  }),
  classic('pw_hash', "A password's hash, as `crypt` makes it.", 3, (args, complain) => {
    const [password, type, salt] = args.map(unwrapped);
    const wrong = (problem: string): PupcError => complain(problem, 'ArgumentError');
    if (typeof password !== 'string' && password !== null) throw wrong('first argument must be a string');
    if (typeof type !== 'string') throw wrong('second argument must be a string');
    const scheme = CRYPT_SCHEMES.get(type.toLowerCase());
    if (!scheme) throw wrong(`${type} is not a valid hash type`);
    if (typeof salt !== 'string') throw wrong('third argument must be a string');
    if (salt === '') throw wrong('third argument must not be empty');
    if (scheme.startsWith('2')) {
      if (!BCRYPT_SALT.test(salt))
        throw wrong(`characters in salt must match (?-mix:${BCRYPT_SALT.source.replace('/', '\\/')})`);
    } else if (!/^[a-zA-Z0-9./]+$/.test(salt)) throw wrong('characters in salt must be in the set [a-zA-Z0-9./]');
    if (!password) return null;
    return textIn(BINARY, crypt(password, `$${scheme}$${salt}`));
  }),
  classic(
    'str2saltedpbkdf2',
    "A password's hash for macOS 10.8 and later.",
    [3, 3, 'wrong number of arguments (# for 3)'],
    (args, complain) => {
      const [password, salt, iterations] = args.map(unwrapped);
      const wrong = (problem: string): PupcError => complain(problem, 'ArgumentError');
      if (typeof password !== 'string') throw wrong('first argument must be a string');
      if (typeof salt !== 'string') throw wrong('second argument must be a string');
      const saltBytes = bytesFromText(salt);
      if (saltBytes.length < 8) throw wrong('second argument must be at least 8 bytes long');
      if (!isInteger(iterations)) throw wrong('third argument must be an integer');
      if (iterations <= 40_000 || iterations >= 70_000) throw wrong('third argument must be between 40,000 and 70,000');
      const key = pbkdf2Sync(bytesFromText(password), saltBytes, Number(iterations), 128, 'sha512');
      return Hash.of({ password_hex: key.toString('hex'), salt_hex: saltBytes.toString('hex'), iterations });
    },
  ),
  classic(
    'str2saltedsha512',
    "A password's hash for macOS 10.7, with a random salt.",
    [1, 1, 'Wrong number of arguments passed (# but we require 1)'],
    ([password], complain, { compile }) => {
      if (typeof password !== 'string') {
        throw complain(`Requires a String argument, you passed: ${rubyClassName(password)}`);
      }
      const salt = Buffer.alloc(4);
      salt.writeUInt32LE(Math.floor(compile.host.random() * (2 ** 31 - 1)));
      return salt.toString('hex') + digest('sha512', salt, password).toString('hex');
    },
  ),
  classic(
    'validate_x509_rsa_key_pair',
    'Fails unless a key signed a certificate.',
    [2, 2, 'wrong number of arguments (#; must be 2)'],
    (args) => {
      const [certificateText, keyText] = args.map((value) => {
        if (typeof value !== 'string') throw new PupcError(`${rubyInspect(value)} is not a string.`);
        return value;
      });
      const certificate = parsed('x509 certificate', () => new X509Certificate(certificateText));
      if (certificate.verify(parsed('RSA key: Neither PUB key nor PRIV key', () => rsaPublicKey(keyText)))) return null;
      throw new PupcError('Certificate signature does not match supplied key');
    },
  ),
];

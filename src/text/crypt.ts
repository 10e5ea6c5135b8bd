import { bytesFromText } from '../base/bytes.js';
import { argumentError, unsupported } from '../base/errors.js';
import { bcrypt } from './crypt/bcrypt.js';
import { desCrypt } from './crypt/des.js';
import { md5Crypt, shaCrypt } from './crypt/digests.js';

const LONGEST_PASSWORD = 511;

/** Ruby's `String#crypt` on libxcrypt. */
export function crypt(password: string, setting: string): string {
  if (Buffer.byteLength(setting) < 2 || setting.slice(0, 2).includes('\0')) {
    throw argumentError('salt too short (need >=2 bytes)');
  }
  if (password.includes('\0')) throw argumentError('string contains null byte');
  const key = bytesFromText(password);
  const isAcceptable = key.length <= LONGEST_PASSWORD && !/[^"-~]|[*:;\\]/.test(setting);
  // libxcrypt answers a bad setting with a token that no hash can equal.
  return (isAcceptable ? hash(key, setting) : undefined) ?? (setting.startsWith('*0') ? '*1' : '*0');
}

function hash(key: Buffer, setting: string): string | undefined {
  if (setting.startsWith('$1$')) return md5Crypt(key, setting);
  if (/^\$[56]\$/.test(setting)) return shaCrypt(key, setting);
  if (/^\$2[aby]\$/.test(setting) || (setting.startsWith('$2x$') && key.every((byte) => byte < 128))) {
    return bcrypt(key, setting);
  }
  const isDes = /^[./\dA-Za-z]{2}/.test(setting);
  if (isDes && (setting.length <= 13 || key.length <= 8)) return desCrypt(key, setting);
  const method = isDes ? 'bigcrypt' : /^(?:_|\$(?:g?y|7|3|2x|sha1|md5)\b)/.exec(setting)?.[0];
  if (!method) return undefined;
  throw unsupported(`pupc has no crypt method for a salt of the kind '${method}'`, {
    hint: 'DES, MD5 ($1$), bcrypt ($2b$), SHA-256 ($5$) and SHA-512 ($6$) are supported.',
  });
}

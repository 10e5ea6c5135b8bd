// Files of the cache that only someone who knows a secret can find or open. A damaged one is a miss.
import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { digestText } from './digest.js';

export interface Store {
  read(name: string): Uint8Array | undefined;
  write(name: string, bytes: Uint8Array): unknown;
}

const LARGEST_UNPACKED = 4096;
const [NONCE_SIZE, TAG_SIZE] = [12, 16];

export class Vault {
  constructor(private readonly store: Store) {}

  seal(secret: string, data: unknown): void {
    this.sealBytes(secret, Buffer.from(JSON.stringify(data)));
  }

  open<T>(secret: string): T | undefined {
    const bytes = this.openBytes(secret);
    return bytes && JSON.parse(String(bytes));
  }

  sealBytes(secret: string, bytes: Buffer, { compress = true } = {}): void {
    const { name, key } = lockOf(secret);
    const isPacked = compress && bytes.length > LARGEST_UNPACKED;
    const nonce = randomBytes(NONCE_SIZE);
    const cipher = createCipheriv('aes-256-gcm', key, nonce);
    const plain = [Buffer.of(Number(isPacked)), isPacked ? deflateRawSync(bytes, { level: 1 }) : bytes];
    const body = [cipher.update(Buffer.concat(plain)), cipher.final()];
    this.store.write(name, Buffer.concat([nonce, cipher.getAuthTag(), ...body]));
  }

  openBytes(secret: string): Buffer | undefined {
    const { name, key } = lockOf(secret);
    const bytes = this.store.read(name);
    if (!bytes) return undefined;
    try {
      const decipher = createDecipheriv('aes-256-gcm', key, bytes.subarray(0, NONCE_SIZE), { authTagLength: TAG_SIZE });
      decipher.setAuthTag(bytes.subarray(NONCE_SIZE, NONCE_SIZE + TAG_SIZE));
      const plain = decipher.update(bytes.subarray(NONCE_SIZE + TAG_SIZE));
      decipher.final();
      return plain[0] ? inflateRawSync(plain.subarray(1)) : plain.subarray(1);
    } catch {
      return undefined;
    }
  }
}

/** Neither half of the digest tells anything of the other. */
function lockOf(secret: string): { name: string; key: Buffer } {
  const digest = digestText('sha512', secret);
  return { name: digest.slice(0, 40), key: Buffer.from(digest.slice(64), 'hex') };
}

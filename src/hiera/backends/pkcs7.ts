// Opens the PKCS #7 envelopes that eyaml writes: a content key under RSA, and the content under that key.
import { constants, createDecipheriv, createPrivateKey, privateDecrypt } from 'node:crypto';

interface Element {
  readonly tag: number;
  readonly content: Buffer;
  readonly children: readonly Element[];
  readonly end: number;
}

const CONSTRUCTED = 0x20;
const SET = 0x31;
const MAX_DEPTH = 16;

/** By the bytes of their object identifiers. */
const CIPHERS = new Map([
  ['608648016503040102', 'aes-128-cbc'],
  ['608648016503040116', 'aes-192-cbc'],
  ['60864801650304012a', 'aes-256-cbc'],
  ['2a864886f70d0307', 'des-ede3-cbc'],
]);

/** Throws a plain Error, whose message holds nothing secret, for a damaged envelope or a wrong key. */
export function openEnvelope(envelope: Buffer, privateKeyPem: string): Buffer {
  const parts = readElement(envelope, 0, 0).children[1]?.children[0]?.children ?? [];
  const recipientsAt = parts.findIndex(({ tag }) => tag === SET);
  const [, algorithm, body] = parts[recipientsAt + 1]?.children ?? [];
  const [identifier, iv] = algorithm?.children ?? [];
  if (recipientsAt < 0 || !iv || !body) throw damaged();
  const cipher = CIPHERS.get(identifier.content.toString('hex'));
  if (!cipher) throw new Error('The PKCS7 content has an unknown cipher');

  const key = readPrivateKey(privateKeyPem);
  for (const recipient of parts[recipientsAt].children) {
    try {
      // Node refuses to take off PKCS #1 padding itself, for fear of timing attacks on servers.
      const padded = privateDecrypt({ key, padding: constants.RSA_NO_PADDING }, recipient.children[3].content);
      if (padded[0] !== 0 || padded[1] !== 2) continue;
      const decipher = createDecipheriv(cipher, padded.subarray(padded.indexOf(0, 2) + 1), iv.content);
      return Buffer.concat([decipher.update(bytesOf(body)), decipher.final()]);
    } catch {
      // This recipient has another key.
    }
  }
  throw new Error('decrypt error: the value was not encrypted for this private key');
}

function readPrivateKey(pem: string): ReturnType<typeof createPrivateKey> {
  try {
    return createPrivateKey(pem);
  } catch {
    throw new Error('The private key is not an RSA key in PEM form');
  }
}

function damaged(): Error {
  return new Error('Could not parse the PKCS7');
}

function bytesOf(element: Element): Buffer {
  return element.tag & CONSTRUCTED ? Buffer.concat(element.children.map(bytesOf)) : element.content;
}

/** Reads BER, since some encoders leave lengths open. */
function readElement(bytes: Buffer, at: number, depth: number): Element {
  if (at + 2 > bytes.length || depth > MAX_DEPTH) throw damaged();
  const tag = bytes[at];
  const first = bytes[at + 1];
  const isOpen = first === 0x80;
  const lengthSize = first > 0x80 ? first - 0x80 : 0;
  const start = at + 2 + lengthSize;
  if (lengthSize > 4 || start > bytes.length) throw damaged();
  const limit = isOpen ? bytes.length : start + (lengthSize ? bytes.readUIntBE(at + 2, lengthSize) : first);
  if (limit > bytes.length) throw damaged();
  if (!(tag & CONSTRUCTED)) return { tag, content: bytes.subarray(start, limit), children: [], end: limit };
  const children: Element[] = [];
  let next = start;
  while (next < limit && !(isOpen && bytes[next] === 0)) {
    children.push(readElement(bytes, next, depth + 1));
    next = children[children.length - 1].end;
  }
  return { tag, content: bytes.subarray(start, next), children, end: isOpen ? next + 2 : limit };
}

import { generateKeyPairSync } from 'node:crypto';
import forge from 'node-forge';
import { expect, test } from 'vitest';
import { toPlain } from '../../src/values/plain.js';
import { failureOf, hierarchy, world } from './world.js';

function keyPair() {
  const pem = generateKeyPairSync('rsa', { modulusLength: 1024 }).privateKey.export({ type: 'pkcs1', format: 'pem' });
  const key = forge.pki.privateKeyFromPem(pem);
  const certificate = forge.pki.createCertificate();
  certificate.publicKey = forge.pki.setRsaPublicKey(key.n, key.e);
  certificate.sign(key);
  const encrypt = (text) => {
    const envelope = forge.pkcs7.createEnvelopedData();
    envelope.addRecipient(certificate);
    envelope.content = forge.util.createBuffer(text, 'utf8');
    envelope.encrypt();
    return `ENC[PKCS7,${forge.util.encode64(forge.asn1.toDer(envelope.toAsn1()).getBytes())}]`;
  };
  return { files: { 'private.pem': pem, 'public.pem': forge.pki.certificateToPem(certificate) }, encrypt };
}

const { files: keys, encrypt } = keyPair();
const password = encrypt('sésame\n');
const site = (data, files = keys) =>
  world({
    ...files,
    'hiera.yaml': hierarchy({
      lookup_key: 'eyaml_lookup_key',
      path: 'secrets.eyaml',
      options: { pkcs7_private_key: '/env/private.pem', pkcs7_public_key: 'public.pem' },
    }),
    'data/secrets.eyaml': JSON.stringify(data),
  });

test('decrypts at any depth, inside text, folded, and without a scheme', () => {
  const folded = password.replace(/.{60}/g, '$& ');
  const data = {
    db: { users: [password, folded, password.replace('PKCS7,', '')], url: `a:${encrypt('b')}@c`, port: 1 },
  };
  const { find, secrets } = site(data).start();
  expect(toPlain(find('db'))).toEqual({ users: ['sésame', 'sésame', 'sésame'], url: 'a:b@c', port: 1 });
  expect(new Set(secrets)).toEqual(new Set(['sésame', 'b']));
});

test('interpolates what it decrypts', () => {
  const { find, secrets } = site({ a: encrypt('%{::user}:x') }).start({ variables: { user: 'me' } });
  expect(find('a')).toBe('me:x');
  expect(secrets).toContain('me:x');
});

test.each([
  ['another key', password, keyPair().files, 'not encrypted for this private key'],
  ['no key', password, {}, 'No such file or directory'],
  ['a key that is none', password, { ...keys, 'private.pem': 'nonsense' }, 'not an RSA key'],
  ['a cut envelope', `${password.slice(0, 90)}]`, keys, 'Could not parse the PKCS7'],
])('says which value it could not open with %s', (_, value, files, cause) => {
  const error = failureOf(() => site({ a: value }, files).start().find('a'));
  expect(error.message).toContain('when looking up a in /env/data/secrets.eyaml');
  expect(error.message).toContain(cause);
  expect(error.hint).toContain('placeholders');
});

test('a placeholder needs no key, and changes with the ciphertext', () => {
  const data = { a: password, same: password, rotated: encrypt('sésame\n'), gpg: 'ENC[GPG,abcd]' };
  const { find } = site(data, {}).start({ eyaml: { placeholders: true } });
  expect(find('a')).toMatch(/^eyaml-[0-9a-f]+$/);
  expect(find('gpg')).toMatch(/^eyaml-/);
  expect(find('same')).toBe(find('a'));
  expect(find('rotated')).not.toBe(find('a'));
});

test('an override stands for an encrypted value only', () => {
  const overrides = new Map([
    ['db.password', 'given'],
    ['db.user', 'unused'],
  ]);
  const { find, secrets } = site({ db: { user: 'me', password } }, {}).start({ eyaml: { overrides } });
  expect(toPlain(find('db'))).toEqual({ user: 'me', password: 'given' });
  expect(secrets).toEqual(['given']);
});

test('another scheme is unsupported', () => {
  expect(failureOf(() => site({ a: 'ENC[GPG,abcd]' }).start().find('a')).kind).toBe('unsupported');
});

test('needs no public key', () => {
  expect(site({ k: password }, { 'private.pem': keys['private.pem'] }).start().find('k')).toBe('sésame');
});

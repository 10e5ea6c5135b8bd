import { spawn } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import forge from 'node-forge';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readInventory } from '../../src/inventory/index.js';
import { DISK } from '../../src/system/disk.js';
import { PuppetDbClient } from '../../src/system/puppetdb/client.js';
import { pullInventory } from '../../src/system/puppetdb/pull.js';
import { Float } from '../../src/values/value.js';
import { BIN, quietVariables, scratch } from '../cli/run.js';

vi.setConfig({ testTimeout: 60_000 });

const ROWS = {
  factsets: (name) => `{"certname":${JSON.stringify(name)},"facts":{"data":[{"name":"load","value":1.0}],"href":""}}`,
  catalogs: (name) => `{"certname":"${name}","resources":{"data":[{"type":"Host","title":"h","exported":true}]}}`,
};

/** Pages as PuppetDB does. `intercept` may answer in its place, and then returns something. */
async function puppetDb(names, intercept = () => undefined, tls = undefined) {
  const requests = [];
  const handle = (request, response) => {
    if (intercept(requests.push(request), response)) return;
    const { pathname, searchParams } = new URL(request.url, 'http://localhost');
    const [offset, limit] = ['offset', 'limit'].map((name) => Number(searchParams.get(name)));
    response.end(`[${names.slice(offset, offset + limit).map(ROWS[pathname.replace('/pdb/query/v4/', '')])}]`);
  };
  const server = (tls ? createSecureServer(tls, handle) : createServer(handle)).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return { url: `${tls ? 'https' : 'http'}://127.0.0.1:${server.address().port}`, requests };
}

const pull = async (connection, folder, options = {}) =>
  pullInventory(new PuppetDbClient({ retries: 0, timeoutSeconds: 30, ...connection }), {
    folder,
    pageSize: 2,
    ...options,
  });
const certnames = (folder) => readInventory(DISK, folder).nodes.map(({ certname }) => certname);
const OLD = { 'i/.pupc-pull': '', 'i/old.json': '{"a": 1}' };

test.each([1, 2, 5, 9])('facts and catalogs are saved in pages of %i', async (pageSize) => {
  const folder = `${scratch()}/i`;
  await pull(await puppetDb([...'abcde']), folder, { pageSize, withCatalogs: true });
  const inventory = readInventory(DISK, folder);
  expect(certnames(folder)).toEqual([...'abcde']);
  expect(inventory.node('e').facts.get('load')).toStrictEqual(new Float(1));
  expect(inventory.catalog('e').resources).toMatchObject([{ type: 'Host', exported: true }]);
});

test('no node is missed when others leave in mid-pull', async () => {
  const [names, folder] = [[...'abcdefg'], `${scratch()}/i`];
  await pull(await puppetDb(names, (count) => void (count === 3 && names.splice(0, 2))), folder);
  expect(certnames(folder)).toEqual([...'abcdefg']);
});

test('a busy server, a lost connection and half an answer are tried again', async () => {
  const folder = `${scratch()}/i`;
  const faults = [
    (response) => response.destroy(),
    (response) => response.writeHead(503, { 'retry-after': '0' }).end(),
    () => undefined,
    (response) => response.end('[{"certname":'),
  ];
  const server = await puppetDb([...'abc'], (count, response) => faults[count - 1]?.(response));
  await pull({ ...server, retries: 2 }, folder);
  expect(certnames(folder)).toEqual([...'abc']);
});

test.each([
  [(response) => response.writeHead(500).end('down'), 'answered 500: down'],
  [(response) => response.writeHead(403).end('bad token s3cret'), 'answered 403: bad token [redacted]'],
  [(response) => response.writeHead(302, { location: '/elsewhere' }).end(), 'answered 302'],
  [(response) => response.end('<html>'), 'does not answer as PuppetDB does'],
])('a failure on a later page leaves the old inventory whole (%#)', async (fault, message) => {
  const root = scratch(OLD);
  const server = await puppetDb([...'abc'], (count, response) => count > 1 && fault(response));
  await expect(pull({ ...server, token: 's3cret' }, `${root}/i`)).rejects.toThrow(message);
  expect(server.requests.map(({ headers }) => headers['x-authentication'])).toEqual(['s3cret', 's3cret']);
  expect([readdirSync(root), certnames(`${root}/i`)]).toEqual([['i'], ['old']]);
});

test('a silent server is given up on', async () => {
  const server = await puppetDb([], () => true);
  await expect(pull({ ...server, timeoutSeconds: 0.05 }, `${scratch()}/i`)).rejects.toThrow('said nothing');
});

test.skipIf(process.platform === 'win32')('so does an interruption', async () => {
  const cwd = scratch(OLD);
  const { url } = await puppetDb([...'abc'], (count) => count > 1 && child.kill('SIGINT'));
  const args = [BIN, 'inventory', 'pull', url, '--out', 'i', '--page-size', '2'];
  const child = spawn(process.execPath, args, { cwd, env: quietVariables() });
  expect(await once(child, 'exit')).toEqual([null, 'SIGINT']);
  expect([readdirSync(cwd), certnames(`${cwd}/i`)]).toEqual([['i'], ['old']]);
});

test('an inventory that a killed pull had set aside comes back', async () => {
  const root = scratch(OLD);
  renameSync(`${root}/i`, `${root}/.i.replaced`);
  await expect(pull(await puppetDb([]), `${root}/i`)).rejects.toThrow('the facts of no');
  expect(certnames(`${root}/i`)).toEqual(['old']);
});

test('notes and classifier output stay, nodes that left go, and no name leads out of the folder', async () => {
  const root = scratch({ ...OLD, 'i/README.md': 'ours', 'i/enc/a.yaml': 'classes: []', 'i/enc/old.yaml': '' });
  const { skipped } = await pull(await puppetDb(['../x', 'a']), `${root}/i`);
  expect(skipped).toEqual(['../x']);
  const paths = readdirSync(root, { recursive: true }).map((path) => path.replaceAll('\\', '/'));
  expect(paths.sort()).toEqual(['i', 'i/.pupc-pull', 'i/README.md', 'i/a.json', 'i/enc', 'i/enc/a.yaml']);
});

test('a folder that no pull wrote is replaced only on request', async () => {
  const [folder, server] = [`${scratch({ 'i/common.yaml': 'a: 1' })}/i`, await puppetDb(['a'])];
  await expect(pull(server, folder)).rejects.toThrow('files that no pull wrote');
  expect(readFileSync(`${folder}/common.yaml`, 'utf8')).toBe('a: 1');
  await pull(server, folder, { replace: true });
  expect(certnames(folder)).toEqual(['a']);
});

test('a token is not sent in the clear', () => {
  expect(() => new PuppetDbClient({ url: 'http://puppetdb.invalid', token: 't' })).toThrow('in the clear');
});

function selfSigned() {
  const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ type: 'pkcs1', format: 'pem' });
  const privateKey = forge.pki.privateKeyFromPem(key);
  const certificate = forge.pki.createCertificate();
  certificate.publicKey = forge.pki.setRsaPublicKey(privateKey.n, privateKey.e);
  certificate.validity.notAfter = new Date(Date.now() + 86_400_000);
  certificate.setSubject([{ name: 'commonName', value: 'test' }]);
  certificate.setIssuer(certificate.subject.attributes);
  certificate.setExtensions([{ name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.1' }] }]);
  certificate.sign(privateKey, forge.md.sha256.create());
  return { key, cert: forge.pki.certificateToPem(certificate) };
}

test('both sides show a certificate', async () => {
  const [cwd, { key, cert }] = [scratch(), selfSigned()];
  const server = await puppetDb(['a'], undefined, { key, cert, ca: cert, requestCert: true });
  await expect(pull({ ...server, key, cert }, `${cwd}/i`)).rejects.toMatchObject({
    hint: expect.stringMatching('--cacert'),
  });
  await expect(pull({ ...server, ca: cert }, `${cwd}/i`)).rejects.toThrow(server.url);
  writeFileSync(`${cwd}/c.pem`, cert);
  writeFileSync(`${cwd}/k.pem`, key);
  const args = [BIN, 'inventory', 'pull', server.url, '--cacert', 'c.pem', '--cert', 'c.pem', '--key', 'k.pem'];
  const child = spawn(process.execPath, args, { cwd, env: { ...quietVariables(), PUPC_PUPPETDB_TOKEN: 'tok' } });
  expect(await once(child, 'exit')).toEqual([0, null]);
  expect([certnames(`${cwd}/inventory`), server.requests[0].headers['x-authentication']]).toEqual([['a'], 'tok']);
});

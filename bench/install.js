// Times a first `pupc install` of 40 modules against later ones: node bench/install.js [ROUNDS]
// They come from a Forge on loopback, from that Forge slowed to a stated round trip and bandwidth, and from local git.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { setTimeout as pause } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { commit, release, startForge } from '../test/install/servers.js';

const BIN = fileURLToPath(new URL('../bin/pupc.js', import.meta.url));
const ROUNDS = Number(process.argv[2] ?? 3);
const MODULES = 40;
const FILES = 100;
const NETWORKS = [
  { name: 'Forge on loopback', roundTripMs: 0, megabits: Number.POSITIVE_INFINITY },
  { name: 'Forge at 50 ms, 20 Mbit/s', roundTripMs: 50, megabits: 20 },
];

const word = (seed) => createHash('md5').update(seed).digest('hex').slice(0, 20);
const manifest = (seed) =>
  Array.from({ length: 70 }, (_, line) => `  file { '/etc/${word(`${seed} ${line}`)}': ensure => file }\n`).join('');
const releases = Array.from({ length: MODULES }, (_, module) => {
  const files = Array.from({ length: FILES }, (_, file) => [
    `manifests/part${file % 8}/class${file}.pp`,
    manifest(`${module} ${file}`),
  ]);
  const named = Object.fromEntries(files);
  return { ...release(`acme-module${module}`, '1.0.0', named), files: named };
});

/** All downloads share one line. */
function slowed({ roundTripMs, megabits }) {
  let freeAt = 0;
  return async (_request, _response, body) => {
    freeAt = Math.max(freeAt, performance.now()) + (body.length * 8) / (megabits * 1000);
    await pause(freeAt - performance.now() + roundTripMs);
  };
}

function digestOf(folder) {
  const hash = createHash('sha256');
  const paths = readdirSync(folder, { recursive: true }).filter((path) => /\.(pp|json)$/.test(path));
  for (const path of paths.sort()) hash.update(path).update(readFileSync(`${folder}/${path}`));
  return `${paths.length} ${hash.digest('hex')}`;
}

async function round(forge, declare) {
  const folder = mkdtempSync(`${tmpdir()}/pupc-bench-`);
  const env = { PATH: process.env.PATH, PUPC_CACHE_DIR: `${folder}/cache`, PUPC_FORGE: forge.url };
  const timed = async (expected) => {
    const start = performance.now();
    const { stdout } = await promisify(execFile)(process.execPath, [BIN, 'install'], { cwd: folder, env });
    if (!stdout.includes(`${MODULES} ${expected}`)) throw new Error(`Expected ${MODULES} ${expected}:\n${stdout}`);
    return performance.now() - start;
  };
  try {
    writeFileSync(`${folder}/Puppetfile`, releases.map(({ slug }) => declare(slug)).join('\n'));
    const first = await timed('fetched');
    const installed = digestOf(`${folder}/modules`);
    forge.requests.length = 0;
    const again = await timed('up to date');
    rmSync(`${folder}/modules`, { recursive: true });
    const fresh = await timed('from the cache');
    if (digestOf(`${folder}/modules`) !== installed) throw new Error('The cache gave other files');
    if (forge.requests.length > 0) throw new Error('A later install asked the Forge');
    return { first, again, fresh };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const megabytes = releases.reduce((sum, { archive }) => sum + archive.length, 0) / 1e6;
console.log(
  `${MODULES} modules of ${FILES} files, ${megabytes.toFixed(1)} MB of archives; the best of ${ROUNDS} rounds`,
);

async function measure(network, declare) {
  const forge = await startForge(releases, { intercept: slowed(network) });
  const rounds = [];
  while (rounds.length < ROUNDS) rounds.push(await round(forge, declare));
  forge.close();
  const [first, again, fresh] = ['first', 'again', 'fresh'].map((key) => Math.min(...rounds.map((one) => one[key])));
  const show = (ms) => `${ms.toFixed(0)} ms (${(ms / first).toFixed(2)} of the first)`;
  console.log(
    `${network.name}: first ${first.toFixed(0)} ms; second ${show(again)}; second, into an empty folder ${show(fresh)}`,
  );
}

for (const network of NETWORKS) await measure(network, (slug) => `mod '${slug}', '1.0.0'`);
const repositories = mkdtempSync(`${tmpdir()}/pupc-bench-`);
try {
  for (const { slug, files } of releases) commit(`${repositories}/${slug}`, files, 'v1');
  await measure(
    { ...NETWORKS[0], name: 'local git' },
    (slug) => `mod '${slug}', git: '${repositories}/${slug}', tag: 'v1'`,
  );
} finally {
  rmSync(repositories, { recursive: true, force: true });
}

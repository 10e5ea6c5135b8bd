// Times `pupc diff`: one node beside octocatalog-diff, and fleets with a warm cache.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { generateCollecting, generateLight, generateTypical, upTo } from './diff/repositories.js';

const USAGE = `node bench/diff.js node                     needs octocatalog-diff, and Puppet as \`puppet\` or in the variable PUPPET
node bench/diff.js fleet [NODES]            the generated fleet of \`npm run bench\`, with 1,000 nodes by default
node bench/diff.js collecting [NODES]       the same, where each node collects the host keys of all the others
node bench/diff.js light [NODES]            a generated fleet of nodes that cost less
node bench/diff.js own DIR FROM TO OPTIONS  two refs of your own, with the options that \`pupc diff\` needs`;

const BIN = fileURLToPath(new URL('../bin/pupc.js', import.meta.url));
const [part, ...given] = process.argv.slice(2);
const FLEETS = new Map([
  ['fleet', generateTypical],
  ['collecting', generateCollecting],
  ['light', generateLight],
]);
const [RUNS, WARM_RUNS] = [3, 5];

const folder = mkdtempSync(join(tmpdir(), 'pupc-bench-'));
const code = part === 'own' ? resolve(given[0] ?? '.') : join(folder, 'code');

/** The shell's `times` gives the CPU time of every process that the command started. */
function timed(command, args, env = {}) {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(
    'sh',
    ['-c', '"$@"; status=$?; times >&2; exit $status', 'sh', command, ...args],
    {
      cwd: code,
      encoding: 'utf8',
      env: { ...process.env, PUPC_CACHE_DIR: join(folder, 'cache'), ...env },
      maxBuffer: 2 ** 30,
    },
  );
  const times = [...stderr.matchAll(/(\d+)m([\d.]+)s/g)].slice(-2);
  const cpu = times.reduce((sum, [, minutes, seconds]) => sum + 60 * minutes + Number(seconds), 0);
  return { status, stdout, stderr, cpu, wall: (performance.now() - start) / 1000 };
}

function pupc(args, env) {
  const probe = `data:text/javascript,import{isMainThread as main}from'node:worker_threads';main&&process.on('exit',()=>console.error('peak',process.resourceUsage().maxRSS))`;
  const result = timed(process.execPath, ['--import', probe, BIN, 'diff', ...args], env);
  return { ...result, megabytes: /peak (\d+)/.exec(result.stderr.replace(/\x1b\[\d+m/g, ''))?.[1] / 1024 };
}

const fastest = (runs) => runs.toSorted((a, b) => a.wall - b.wall)[0];
const show = (label, { wall, cpu, megabytes }) =>
  console.log(
    `${label.padEnd(28)} ${wall.toFixed(2)} s, ${cpu.toFixed(2)} s of CPU${megabytes ? `, ${megabytes.toFixed(0)} MB` : ''}`,
  );

function oneNode() {
  const puppet = process.env.PUPPET ?? spawnSync('sh', ['-c', 'command -v puppet'], { encoding: 'utf8' }).stdout.trim();
  if (!puppet || spawnSync('octocatalog-diff', ['--version']).error)
    return console.log('One node: skipped, as the peer is not installed');
  const args = [
    '--basedir',
    code,
    '-n',
    'node0.example.com',
    '-f',
    'main',
    '-t',
    'change',
    '--fact-file',
    'inventory/node0.example.com.json',
  ];
  const pairs = upTo(RUNS).map((run) => [
    timed('octocatalog-diff', [...args, '--puppet-binary', puppet, '--output-format', 'json', '--quiet']),
    pupc([...args, '--format', 'octocatalog'], { PUPC_CACHE_DIR: join(folder, `cold${run}`) }),
  ]);
  const [peer, ours] = [0, 1].map((side) => fastest(pairs.map((pair) => pair[side])));
  const entries = ({ status, stdout, stderr }) => {
    assert.equal(status, 2, stderr);
    return JSON.parse(stdout)
      .diff.map((one) =>
        JSON.stringify([one.diff_type, one.type, one.title, one.structure, one.old_value, one.new_value, one.new_line]),
      )
      .sort();
  };
  assert.deepEqual(entries(ours), entries(peer));
  show('One node, octocatalog-diff', peer);
  show('One node, pupc, cold', ours);
  console.log(
    `The same ${entries(ours).length} differences, ${(peer.wall / ours.wall).toFixed(1)} times as fast (${(peer.cpu / ours.cpu).toFixed(1)} by CPU time)`,
  );
}

function fleet(old, changed, ...options) {
  const diff = (to, ...more) => pupc([...options, '--from', old, '--to', to, '--format', 'json', '--stats', ...more]);
  // The cache has seen the old side alone, as after a run on the main branch.
  const filling = diff(old);
  show('One side, filling the cache', filling);
  const [cache, filled] = [join(folder, 'cache'), join(folder, 'filled')];
  cpSync(cache, filled, { recursive: true });
  // One short run says little on a shared machine.
  const runs = upTo(WARM_RUNS).map(() => {
    rmSync(cache, { recursive: true });
    cpSync(filled, cache, { recursive: true });
    return diff(changed);
  });
  const warm = runs.toSorted((a, b) => a.wall - b.wall)[WARM_RUNS >> 1];
  assert.equal(warm.status, 2, warm.stderr);
  show(`Warm cache, median of ${WARM_RUNS}`, warm);
  const both = diff(changed, '--no-cache');
  for (const { stdout } of runs) assert.equal(stdout, both.stdout, both.stderr);
  show('Both sides, with no cache', both);
  const percent = (measure) => `${((100 * warm[measure]) / both[measure]).toFixed(1)}%`;
  console.log(
    `${JSON.parse(warm.stdout).summary.changed} changed, ${warm.stderr.split('\n')[0]}: ${percent('wall')} of the time (${percent('cpu')} by CPU time)`,
  );
}

try {
  if (part === 'node') {
    generateLight(code, 1);
    oneNode();
  } else if (FLEETS.has(part)) {
    FLEETS.get(part)(code, Number(given[0] ?? 1000));
    fleet('main', 'change', '--inventory', 'inventory');
  } else if (part === 'own' && given.length >= 3) fleet(...given.slice(1));
  else console.log(USAGE);
} finally {
  rmSync(folder, { recursive: true, force: true });
}

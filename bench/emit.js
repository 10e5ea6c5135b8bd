// Times `pupc emit` into an empty folder beside `pupc compile` of the same node, and checks that the two agree.
// Usage: node bench/emit.js [DIR and the options of pupc compile]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';

const ROUNDS = 3;
const options = process.argv.length > 2 ? process.argv.slice(2) : ['fixtures/example', '--node', 'web1.example.com'];
const scratch = mkdtempSync(`${tmpdir()}/pupc-bench-`);

function timed(...args) {
  const start = performance.now();
  const output = execFileSync(process.execPath, ['bin/pupc.js', ...args, ...options], {
    maxBuffer: 2 ** 30,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  return { output, seconds: (performance.now() - start) / 1000 };
}

try {
  const rounds = Array.from({ length: ROUNDS }, (_, round) => [
    timed('compile'),
    timed('emit', '--out', `${scratch}/${round}`),
  ]);
  const [compile, emit] = [0, 1].map((side) => Math.min(...rounds.map((round) => round[side].seconds)));
  const { paths } = JSON.parse(readFileSync(`${scratch}/0/.pupc/manifest.json`, 'utf8'));
  const contents = new Map(
    JSON.parse(rounds[0][0].output).resources.map((one) => [`${one.type}[${one.title}]`, one.parameters?.content]),
  );
  const plain = paths.filter(
    (one) => one.kind === 'file' && !one.redacted && !one.others && typeof contents.get(one.resource) === 'string',
  );
  const wrong = plain.find(
    ({ path, resource }) => readFileSync(`${scratch}/0${path}`, 'utf8') !== contents.get(resource),
  );
  if (wrong) throw new Error(`${wrong.path} differs from the catalog's content`);
  console.log(`${paths.length} paths, of which ${plain.length} were compared with the catalog`);
  console.log(
    `best of ${ROUNDS}: compile ${compile.toFixed(2)} s, emit ${emit.toFixed(2)} s, ratio ${(emit / compile).toFixed(2)}`,
  );
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

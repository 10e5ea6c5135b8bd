// Runs one module's specs with rspec-puppet and with pupc, compares the verdicts, and prints time and memory.
//   node bench/test.js MODULE [PATH...]
// The module's fixtures must be in place. RSPEC is the command for the peer (default: rspec), FACTERDB is the
// facterdb that it uses, and SPEC_FACTS_OS narrows both runs. Each side gets one process with one thread.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const BIN = fileURLToPath(new URL('../bin/pupc.js', import.meta.url));
const [directory, ...named] = process.argv.slice(2);
const { RSPEC = 'rspec', FACTERDB } = process.env;
assert(directory, 'Name the folder of a module.');
const paths = named.length > 0 ? named : ['spec/classes'];

const PROBE = `process.on('exit', () => require('node:fs').writeSync(3, String(process.resourceUsage().maxRSS)));`;

const seconds = (text) => [...text.matchAll(/(\d+)m([\d.]+)s/g)].reduce((sum, [, m, s]) => sum + m * 60 + Number(s), 0);

/** The shell's `times` covers a command's own children too. */
function measure(command, args, folder) {
  const out = join(folder, 'report.json');
  rmSync(out, { force: true });
  const startedAt = performance.now();
  const { output } = spawnSync(
    'sh',
    ['-c', `${command} "$@" >/dev/null; times`, 'sh', ...args, '-f', 'json', '-o', out],
    {
      cwd: directory,
      env: {
        ...process.env,
        NODE: process.execPath,
        PROBE: `${PROBE} process.argv.splice(1, 0, 'pupc'); require(${JSON.stringify(BIN)})`,
      },
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'ignore', 'pipe'],
    },
  );
  const wall = (performance.now() - startedAt) / 1000;
  const { examples } = JSON.parse(readFileSync(out, 'utf8'));
  const verdicts = examples
    .filter((e) => !e.full_description.startsWith('Code coverage'))
    .map((e) => `${e.id} ${e.status}`);
  return {
    wall,
    cpu: seconds(output[1].trim().split('\n').at(-1)),
    megabytes: Number(output[3]) / 1024,
    verdicts: verdicts.sort(),
  };
}

const folder = mkdtempSync(join(tmpdir(), 'pupc-bench-'));
try {
  const ours = measure(
    '"$NODE" -e "$PROBE"',
    ['test', '.', ...paths, '--jobs', '1', ...(FACTERDB ? ['--facterdb', FACTERDB] : [])],
    folder,
  );
  const peer = measure(RSPEC, paths, folder);
  assert.deepEqual(ours.verdicts, peer.verdicts);
  console.log(`${ours.verdicts.length} examples, each with the same verdict`);
  console.log(`rspec-puppet  ${peer.wall.toFixed(1)} s, ${peer.cpu.toFixed(1)} s of CPU`);
  console.log(
    `pupc          ${ours.wall.toFixed(1)} s, ${ours.cpu.toFixed(1)} s of CPU, ${Math.round(ours.megabytes)} MB at most`,
  );
  console.log(
    `ratio         ${(peer.wall / ours.wall).toFixed(1)} by the clock, ${(peer.cpu / ours.cpu).toFixed(1)} by CPU`,
  );
} finally {
  rmSync(folder, { recursive: true, force: true });
}

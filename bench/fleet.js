// Settles generated fleets of two sizes, and compares their time and memory.
//   node bench/fleet.js [SMALL LARGE [JOBS]]
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const BIN = fileURLToPath(new URL('../bin/pupc.js', import.meta.url));
const [small = 500, large = 5000, jobs = Math.min(availableParallelism(), 8)] = process.argv.slice(2).map(Number);
const COLLECTORS = 3;
const CHECKS = ['disk', 'load', 'ssh'];

const SITE = `
define check(String $host, String $command) {
  file { "/etc/monitor/\${title}.cfg": content => "\${host} \${command}\\n" }
}

class base {
  $name_of = $trusted['certname']
  @@host { $name_of: ip => $facts['networking']['ip'], host_aliases => [$trusted['hostname']] }
  ${JSON.stringify(CHECKS)}.each |$check| {
    @@check { "\${name_of}-\${check}": host => $name_of, command => "check_\${check}" }
  }
  Integer[1, 10].each |$n| {
    package { "tool\${n}": ensure => installed }
    -> file { "/etc/tool\${n}.conf": content => "host = \${name_of}\\nport = \${8000 + $n}\\n" }
    ~> service { "tool\${n}": ensure => running }
  }
}

node /^monitor/ {
  include base
  Host <<| |>>
  Check <<| |>>
}

node default {
  include base
}
`;

// Loaded into the measured process. Its peak and its CPU time cover every thread.
const PROBE = `
if (require('node:worker_threads').isMainThread)
  process.on('exit', () => require('node:fs').writeSync(1, JSON.stringify(process.resourceUsage())));
`;

function generate(folder, size) {
  mkdirSync(join(folder, 'manifests'), { recursive: true });
  mkdirSync(join(folder, 'facts'));
  writeFileSync(join(folder, 'manifests/site.pp'), SITE);
  writeFileSync(join(folder, 'probe.cjs'), PROBE);
  for (let index = 0; index < size; index++) {
    const fqdn = `${index < COLLECTORS ? 'monitor' : 'node'}${index}.example.com`;
    const mount = (n) => [`/srv/${n}`, { device: `/dev/vd${n}`, size_bytes: index * 4096 + n, options: ['rw'] }];
    const facts = {
      os: { family: 'Debian', name: 'Debian', release: { major: '12', full: '12.5' } },
      networking: { fqdn, ip: `10.${index >> 16}.${(index >> 8) & 255}.${index & 255}` },
      mountpoints: Object.fromEntries(Array.from({ length: 20 }, (_, n) => mount(n))),
    };
    writeFileSync(join(folder, `facts/${fqdn}.json`), JSON.stringify(facts));
  }
}

function verify(out, size) {
  assert.equal(readdirSync(out).length, size);
  for (let index = 0; index < COLLECTORS; index++) {
    const { resources } = JSON.parse(readFileSync(join(out, `monitor${index}.example.com.json`), 'utf8'));
    const count = (type) => resources.filter((resource) => resource.type === type).length;
    assert.deepEqual([count('Host'), count('Check')], [size, size * CHECKS.length]);
  }
}

function measure(size) {
  const folder = mkdtempSync(join(tmpdir(), 'pupc-bench-'));
  try {
    generate(folder, size);
    const args = ['compile', '--all', '--inventory', 'facts', '--out', 'out', '--jobs', String(jobs)];
    const started = performance.now();
    const run = spawnSync(process.execPath, ['--require', './probe.cjs', BIN, ...args], {
      cwd: folder,
      encoding: 'utf8',
    });
    const seconds = (performance.now() - started) / 1000;
    assert.equal(run.status, 0, run.stderr);
    verify(join(folder, 'out'), size);
    const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(run.stdout);
    const result = { seconds, cpu: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS / 1024 };
    console.log(
      `${size} nodes, ${jobs} jobs: ${seconds.toFixed(1)} s, ${result.cpu.toFixed(1)} s of CPU, peak ${Math.round(result.megabytes)} MB`,
    );
    return result;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const [few, many] = [measure(small), measure(large)];
const times = (name) => `${(many[name] / few[name]).toFixed(1)}x`;
console.log(
  `${large / small}x the nodes: ${times('seconds')} the time, ${times('cpu')} the CPU, ${times('megabytes')} the memory`,
);

// Times `pupc check` from an empty cache: beside `puppet parser validate`, and on ten times the code.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const USAGE = `node bench/check.js peer DIR [ARGUMENTS]  Puppet validates the manifests below DIR, and pupc checks DIR, or runs with the ARGUMENTS
node bench/check.js growth [SHAPE]        each shape of generated code, at one size and at ten times that size`;

const BIN = fileURLToPath(new URL('../bin/pupc.js', import.meta.url));
const [part, ...given] = process.argv.slice(2);
const scratch = mkdtempSync(join(tmpdir(), 'pupc-bench-'));
const lines = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join('\n');
const files = (count, entries) => Object.assign({}, ...Array.from({ length: count }, (_, i) => entries(i)));

const module = (i) => ({
  [`modules/m${i}/manifests/init.pp`]: `class m${i} (Integer $port = 80, Optional[String] $user = undef) inherits m${i}::params {
    include m${i >> 1}::config
    m${i}::site { 'a': root => $root, require => Package['m${i}'] }
    package { 'm${i}': } -> file { '/etc/m${i}': content => template('m${i}/a.erb'), mode => '0644' }
    if $user { notice(lookup('m${i}::extra', Array[String]).map |$one| { "\${one}:\${user}:\${::fqdn}" }) }
  }`,
  [`modules/m${i}/manifests/params.pp`]: `class m${i}::params { $root = $facts['os']['family'] ? { 'Debian' => '/a', default => '/b' } }`,
  [`modules/m${i}/manifests/config.pp`]: `class m${i}::config { include m${i}::params notice($m${i}::params::root, $unknown) }`,
  [`modules/m${i}/manifests/site.pp`]: `define m${i}::site (String $root) { file { "\${root}/\${title}": } }`,
  [`modules/m${i}/templates/a.erb`]: 'port <%= @port %>\n<%= @usr %>',
  [`data/nodes/n${i}.yaml`]: `m${i}::port: ${i}\nm${i}::extra: [a]\nm${i}::prot: 1`,
});

const SHAPES = {
  modules: [200, (n) => files(n, module)],
  'one body': [
    1000,
    (n) => ({
      'manifests/site.pp': lines(
        n,
        (i) =>
          `if $facts['a'] { $v${i} = ${i} } else { $v${i} = 'a' } notify { 'n${i}': message => $v${i}, require => Notify['n${i + 1}'] }`,
      ),
    }),
  ],
  'a chain of classes': [
    300,
    (n) =>
      files(n, (i) => ({
        [`modules/m/manifests/c${i}.pp`]: `class m::c${i} { require m::c${i + 1} $v = $m::c${i + 1}::v notify { 'c${i}': } }`,
      })),
  ],
  'one data file': [
    3000,
    (n) => ({
      'modules/m/manifests/init.pp': `class m (${lines(n, (i) => `Integer $p${i},`)}) {}`,
      'data/common.yaml': lines(n, (i) => `m::p${i}: ${i}`),
    }),
  ],
};

/** The shell's `times` gives the CPU time of the command and all its threads. */
function timed(command, args) {
  const start = performance.now();
  const env = { ...process.env, PUPC_CACHE_DIR: mkdtempSync(join(scratch, 'cache-')) };
  const { stdout, stderr } = spawnSync('sh', ['-c', '"$@"; times >&2', 'sh', command, ...args], {
    encoding: 'utf8',
    env,
    maxBuffer: 2 ** 30,
  });
  const cpu = [...stderr.matchAll(/(\d+)m([\d.]+)s/g)]
    .slice(-2)
    .reduce((sum, [, minutes, seconds]) => sum + 60 * minutes + Number(seconds), 0);
  const peak = /peak (\d+)/.exec(stderr)?.[1];
  const text = `${((performance.now() - start) / 1000).toFixed(1)} s, ${cpu.toFixed(1)} s of CPU${peak ? `, ${(peak / 1024).toFixed(0)} MB` : ''}`;
  return { cpu, text, verdict: stdout.trimEnd().split('\n').at(-1) };
}

function check(args) {
  const probe = `data:text/javascript,process.on('exit',()=>process.stderr.write('peak '+process.resourceUsage().maxRSS+' '))`;
  return timed(process.execPath, ['--import', probe, BIN, 'check', ...args]);
}

function peer([folder, ...args]) {
  const manifests = readdirSync(folder, { recursive: true }).filter((path) =>
    /(^|\/)(manifests|functions|types)\/.*\.pp$/.test(path),
  );
  const theirs = timed(process.env.PUPPET ?? 'puppet', [
    'parser',
    'validate',
    ...manifests.map((path) => resolve(folder, path)),
  ]);
  const ours = check(args.length > 0 ? args : [folder]);
  console.log(
    `puppet parser validate: ${theirs.text}, for ${manifests.length} manifests\npupc check: ${ours.text}, ${ours.verdict}`,
  );
}

function growth([only]) {
  for (const [name, [size, generate]] of Object.entries(SHAPES).filter(([one]) => !only || one === only)) {
    const [small, large] = [size, size * 10].map((count) => {
      const folder = mkdtempSync(join(scratch, 'code-'));
      const hiera = 'version: 5\nhierarchy: [{name: a, paths: ["nodes/%{trusted.certname}.yaml", common.yaml]}]';
      for (const [path, text] of Object.entries({
        'environment.conf': '',
        'hiera.yaml': hiera,
        'data/common.yaml': '',
        ...generate(count),
      })) {
        mkdirSync(dirname(join(folder, path)), { recursive: true });
        writeFileSync(join(folder, path), text);
      }
      return check([folder]);
    });
    console.log(
      `${name}: ${small.text}; then ${large.text}: ${(large.cpu / small.cpu).toFixed(1)} times the CPU time (${large.verdict})`,
    );
  }
}

try {
  if (part === 'peer' && given.length > 0) peer(given);
  else if (part === 'growth') growth(given);
  else console.log(USAGE);
} finally {
  rmSync(scratch, { recursive: true });
}

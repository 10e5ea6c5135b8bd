// Times `pupc diff` on a generated control repository: one node beside octocatalog-diff, and a fleet with a warm cache.
//   node bench/diff.js [node|fleet] [NODES]
// The first needs `octocatalog-diff`, and Puppet as `puppet` or in the variable PUPPET.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const BIN = fileURLToPath(new URL('../bin/pupc.js', import.meta.url));
const [part, size = '1000'] = process.argv.slice(2);
const [ROLES, PROFILES, PROFILES_OF_A_ROLE] = [100, 60, 30];
const [RUNS, WARM_RUNS] = [3, 5];

const folder = mkdtempSync(join(tmpdir(), 'pupc-bench-'));
const code = join(folder, 'code');
const upTo = (count) => Array.from({ length: count }, (_, index) => index);

function write(path, text) {
  mkdirSync(dirname(join(code, path)), { recursive: true });
  writeFileSync(join(code, path), text);
}

const profile = (name) => `
class ${name} (Integer $port, Hash[String, Hash] $sites, String $owner = 'root') {
  package { '${name}': ensure => installed }
  file { '/etc/${name}': ensure => directory }
  file { '/etc/${name}/motd': source => 'puppet:///modules/${name}/motd' }
  $sites.each |$site, $settings| {
    file { "/etc/${name}/\${site}.conf":
      owner   => $owner,
      content => template('${name}/site.erb'),
      require => Package['${name}'],
      notify  => Service['${name}'],
    }
  }
  service { '${name}': ensure => running, enable => true }
}`;

const TEMPLATE = `listen <%= @facts['networking']['ip'] %>:<%= @port %>
name <%= @site %>.<%= @facts['networking']['fqdn'] %>
<% @settings.sort.each do |key, value| -%>
<%= key %> = <%= value.inspect %>
<% end -%>
`;

function generate(count) {
  write('.gitignore', '/facts\n');
  write('manifests/site.pp', `lookup('classes').include\n`);
  write(
    'hiera.yaml',
    'version: 5\nhierarchy: [{name: all, paths: ["nodes/%{trusted.certname}.yaml", "roles/%{facts.role}.yaml", common.yaml]}]\n',
  );
  const common = {};
  for (const name of upTo(PROFILES).map((index) => `app${index}`)) {
    write(`modules/${name}/manifests/init.pp`, profile(name));
    write(`modules/${name}/templates/site.erb`, TEMPLATE);
    write(`modules/${name}/files/motd`, `This is ${name}.\n`);
    common[`${name}::port`] = 8000;
    common[`${name}::sites`] = Object.fromEntries(
      upTo(8).map((site) => [`site${site}`, { workers: site, log: `/var/log/${site}`, tls: true }]),
    );
  }
  write('data/common.yaml', JSON.stringify(common, null, 1));
  const roleData = (role) =>
    `classes: [${upTo(PROFILES_OF_A_ROLE).map((index) => `app${(role + index) % PROFILES}`)}]\n`;
  for (const role of upTo(ROLES)) write(`data/roles/role${role}.yaml`, roleData(role));
  for (const index of upTo(count)) {
    const name = `node${index}.example.com`;
    const networking = { fqdn: name, ip: `10.0.${index >> 8}.${index & 255}` };
    const mountpoints = Object.fromEntries(
      upTo(20).map((disk) => [`/srv/${disk}`, { device: `/dev/vd${disk}`, size_bytes: index * disk }]),
    );
    write(
      `facts/${name}.json`,
      JSON.stringify({ name, values: { role: `role${index % ROLES}`, fqdn: name, networking, mountpoints } }),
    );
  }
  const git = (...args) =>
    assert.equal(
      spawnSync('git', ['-c', 'user.name=pupc', '-c', 'user.email=pupc@example.com', ...args], { cwd: code }).status,
      0,
    );
  git('init', '--initial-branch=main');
  git('add', '.');
  git('commit', '--message=Start');
  git('checkout', '-b', 'change');
  write('data/roles/role0.yaml', `${roleData(0)}app0::port: 8443\napp1::owner: app\n`);
  git('add', '.');
  git('commit', '--message=Change');
}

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
    'facts/node0.example.com.json',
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

function fleet() {
  const diff = (to, ...more) =>
    pupc(['--inventory', 'facts', '--from', 'main', '--to', to, '--format', 'json', '--stats', ...more]);
  const both = diff('change', '--no-cache');
  assert.equal(both.status, 2, both.stderr);
  // The cache has seen the old side alone, as after a run on the main branch.
  const filling = diff('main');
  const [cache, filled] = [join(folder, 'cache'), join(folder, 'filled')];
  cpSync(cache, filled, { recursive: true });
  // One short run says little on a shared machine.
  const runs = upTo(WARM_RUNS).map(() => {
    rmSync(cache, { recursive: true });
    cpSync(filled, cache, { recursive: true });
    return diff('change');
  });
  for (const { stdout } of runs) assert.equal(stdout, both.stdout);
  const warm = runs.toSorted((a, b) => a.wall - b.wall)[WARM_RUNS >> 1];
  show('Both sides, with no cache', both);
  show('Filling the cache', filling);
  show(`Warm cache, median of ${WARM_RUNS}`, warm);
  const percent = (measure) => `${((100 * warm[measure]) / both[measure]).toFixed(1)}%`;
  console.log(
    `${JSON.parse(warm.stdout).summary.changed} changed, ${warm.stderr.split('\n')[0]}: ${percent('wall')} of the time (${percent('cpu')} by CPU time)`,
  );
}

try {
  generate(part === 'node' ? 1 : Number(size));
  if (part !== 'fleet') oneNode();
  if (part !== 'node') fleet();
} finally {
  rmSync(folder, { recursive: true, force: true });
}

// Generates control repositories with a branch `main`, and a branch `change` that touches 1% of the nodes.
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { generateFleet } from '../compile/fleet.js';

const [ROLES, PROFILES, PROFILES_OF_A_ROLE] = [100, 60, 30];

export const upTo = (count) => Array.from({ length: count }, (_, index) => index);

const writerIn = (code) => (path, text) => {
  mkdirSync(dirname(join(code, path)), { recursive: true });
  writeFileSync(join(code, path), text);
};

function commitAround(code, change) {
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=pupc', '-c', 'user.email=pupc@example.com', ...args], {
      cwd: code,
      stdio: 'pipe',
    });
  writerIn(code)('.gitignore', '/inventory\n');
  git('init', '--initial-branch=main');
  git('add', '.');
  git('commit', '--message=Start');
  git('checkout', '-b', 'change');
  change();
  git('add', '.');
  git('commit', '--message=Change');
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

/** Nodes of 390 plain resources. Each of the 100 roles has 1% of them. */
export function generateLight(code, count) {
  const write = writerIn(code);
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
      `inventory/${name}.json`,
      JSON.stringify({ name, values: { role: `role${index % ROLES}`, fqdn: name, networking, mountpoints } }),
    );
  }
  commitAround(code, () => write('data/roles/role0.yaml', `${roleData(0)}app0::port: 8443\napp1::owner: app\n`));
}

const HOST_KEYS = `@@sshkey { $trusted['certname']: type => 'ssh-ed25519', key => sha256($trusted['certname']) }
Sshkey <<| |>>
`;

/** Each node also exports its host key, and collects those of all the others. */
export const generateCollecting = (code, count) => generateTypical(code, count, HOST_KEYS);

/** The fleet of `npm run bench`. */
export function generateTypical(code, count, moreCode = '') {
  generateFleet(code, count);
  appendFileSync(join(code, 'manifests/site.pp'), moreCode);
  const touched = readdirSync(join(code, 'inventory')).filter((_, index) => index % 100 === 0);
  commitAround(code, () => {
    for (const file of touched)
      writerIn(code)(`data/nodes/${basename(file, '.json')}.yaml`, 'base::packages: [extra]\n');
  });
}

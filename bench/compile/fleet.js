// Generates a control repository in the style of roles and profiles, with facts for each node.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const SERVICES = 60;
const ROLES = 20;
const SERVICES_PER_ROLE = 7;
const USERS = 40;
const SITES = ['ams', 'fra', 'sfo'];

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const SHARED = {
  'environment.conf': 'modulepath = modules\n',
  'hiera.yaml': `version: 5
defaults: {datadir: data, data_hash: yaml_data}
hierarchy:
  - {name: node, path: "nodes/%{facts.networking.fqdn}.yaml"}
  - {name: role, paths: ["sites/%{facts.site}/%{facts.role}.yaml", "roles/%{facts.role}.yaml"]}
  - {name: site, path: "sites/%{facts.site}.yaml"}
  - {name: common, path: common.yaml}
`,
  'manifests/site.pp': `File { owner => 'root', group => 'root' }
Exec { path => ['/usr/bin', '/usr/sbin'] }
node default { include "role::\${facts['role']}" }
`,
  'modules/base/types/port.pp': 'type Base::Port = Integer[1, 65535]\n',
  'modules/base/types/path.pp': 'type Base::Path = Pattern[/\\A\\/[^\\0]*\\z/]\n',
  'modules/base/types/user.pp': `type Base::User = Struct[{
  uid              => Integer[1000],
  keys             => Array[String[1]],
  Optional[groups] => Array[String[1]],
}]
`,
  'modules/base/functions/slug.pp': `function base::slug(String $text) >> String {
  $text.downcase.regsubst(/[^a-z0-9]+/, '-', 'G')
}
`,
  'modules/base/lib/puppet/functions/base/to_ini.rb': `Puppet::Functions.create_function(:'base::to_ini') do
  dispatch :to_ini do
    param 'Hash[String, Hash]', :sections
    return_type 'String'
  end

  def to_ini(sections)
    sections.sort.map do |name, settings|
      lines = settings.reject { |_, value| value.nil? }.map { |key, value| "#{key.tr('_', '-')} = #{Array(value).join(', ')}" }
      ["[#{name}]", *lines].join("\\n")
    end.join("\\n\\n") + "\\n"
  end
end
`,
  'modules/base/lib/puppet/parser/functions/network_of.rb': `require 'ipaddr'
Puppet::Parser::Functions.newfunction(:network_of, type: :rvalue, arity: 2) do |args|
  "#{IPAddr.new(args[0]).mask(args[1])}/#{args[1]}"
end
`,
  'modules/base/manifests/init.pp': `class base (
  Hash[String, Base::User] $users,
  Array[String]            $packages,
  Hash[String, Scalar]     $sysctl,
) {
  package { $packages: ensure => installed }
  $users.each |$login, $user| { base::account { $login: * => $user } }
  $sysctl.each |$key, $value| {
    file { "/etc/sysctl.d/\${base::slug($key)}.conf": content => "\${key} = \${value}\\n", notify => Exec['sysctl'] }
  }
  exec { 'sysctl': command => 'sysctl --system', refreshonly => true }
  exec { 'systemd': command => 'systemctl daemon-reload', refreshonly => true }
  file { '/etc/motd': content => template('base/motd.erb') }
  service { 'nftables': ensure => running }
  File <| tag == 'firewall' |> ~> Service['nftables']
}
`,
  'modules/base/manifests/account.pp': `define base::account (Integer $uid, Array[String] $keys, Array[String] $groups = []) {
  group { $title: gid => $uid }
  user { $title: uid => $uid, gid => $uid, groups => $groups.sort, home => "/home/\${title}" }
  file {
    default: owner => $title, group => $title, require => User[$title];
    "/home/\${title}": ensure => directory, mode => '0750';
    "/etc/ssh/keys/\${title}": content => "\${keys.join("\\n")}\\n", mode => '0400';
  }
}
`,
  'modules/base/manifests/allow.pp': `define base::allow (Base::Port $port, Enum['tcp', 'udp'] $protocol = 'tcp') {
  $network = network_of($facts['networking']['ip'], 22)
  @file { "/etc/nftables.d/\${base::slug($title)}.nft":
    content => "ip saddr \${network} \${protocol} dport \${port} accept\\n",
    tag     => 'firewall',
  }
}
`,
  'modules/base/manifests/timer.pp': `define base::timer (String $command, String $user = 'root') {
  $values = { 'name' => $title, 'command' => $command, 'user' => $user, 'minute' => fqdn_rand(60, $title) }
  ['service', 'timer'].each |$kind| {
    file { "/etc/systemd/system/\${title}.\${kind}": content => epp("base/\${kind}.epp", $values), notify => Exec['systemd'] }
  }
  service { "\${title}.timer": ensure => running, enable => true, require => Exec['systemd'] }
}
`,
  'modules/base/templates/service.epp':
    '[Unit]\nDescription=<%= $name %>\n\n[Service]\nUser=<%= $user %>\nExecStart=<%= $command %>\n',
  'modules/base/templates/timer.epp': "[Timer]\nOnCalendar=*:<%= sprintf('%02d', $minute) %>\n",
  'modules/base/templates/motd.erb': `<%= @facts['networking']['fqdn'] %> is a <%= @facts['role'] %> in <%= @facts['site'].upcase %>.
<% @users.select { |_, user| user.fetch('groups', []).include?('sudo') }.keys.sort.each_slice(6) do |row| -%>
  <%= row.map { |login| login.ljust(10) }.join.rstrip %>
<% end -%>
`,
};

function serviceModule(index) {
  const name = `app${index}`;
  const files = {
    'hiera.yaml':
      'version: 5\nhierarchy:\n  - {name: os, path: "%{facts.os.family}.yaml"}\n  - {name: common, path: common.yaml}\n',
    'data/Debian.yaml': `${name}::packages: [${name}, ${name}-tools]\n`,
    'data/common.yaml': `lookup_options:
  ${name}::settings: {merge: deep}
${name}::port: ${8000 + index}
${name}::settings:
  server: {workers: 4, log_level: info, host_name: "%{facts.networking.fqdn}"}
  cache: {size: ${64 + index}, tiers: [memory, disk]}
`,
    'manifests/init.pp': `class ${name} (
  Array[String[1]]           $packages,
  Base::Port                 $port,
  Hash[String, Hash]         $settings,
  Hash[String, Hash]         $sites   = {},
  Base::Path                 $root    = '/etc/${name}',
  Enum['running', 'stopped'] $ensure  = 'running',
  Optional[String]           $version = undef,
) {
  contain ${name}::install, ${name}::config
  Class['${name}::install'] -> Class['${name}::config'] ~> Service['${name}']
  service { '${name}': ensure => $ensure, enable => $ensure == 'running' }
  base::allow { '${name} main': port => $port }
  create_resources('${name}::site', $sites)
}
`,
    'manifests/install.pp': `class ${name}::install {
  package { $${name}::packages: ensure => $${name}::version ? { undef => installed, default => $${name}::version } }
  user { '${name}': system => true }
  file { [$${name}::root, "\${${name}::root}/sites", '/var/log/${name}']: ensure => directory, owner => '${name}' }
}
`,
    'manifests/config.pp': `class ${name}::config (Integer[1] $keep_days = 14) {
  $limits = { 'limits' => { 'memory' => $facts['memory']['system']['total_bytes'] / 4, 'threads' => $facts['processors']['count'] * 2 } }
  file { "\${${name}::root}/main.ini": content => base::to_ini($${name}::settings + $limits), mode => '0640' }
  if versioncmp($facts['os']['release']['major'], '11') >= 0 {
    base::timer { '${name}-prune': command => "/usr/bin/find /var/log/${name} -mtime +\${keep_days} -delete", user => '${name}' }
  }
}
`,
    'manifests/site.pp': `define ${name}::site (Array[String] $backends, Hash[String, String] $headers = {}, Boolean $tls = true) {
  $port = $${name}::port
  file { "\${${name}::root}/sites/\${title}.conf": content => template('${name}/site.erb'), notify => Service['${name}'] }
  base::timer { "${name}-probe-\${base::slug($title)}": command => "/usr/bin/curl -fsS http://\${title}:\${port}/" }
}
`,
    'templates/site.erb': `site <%= @title %>:<%= @port %><%= ' tls' if @tls %> {
<% @backends.each_with_index do |backend, i| -%>
<%   host, port = backend.split(':') -%>
  backend <%= host.sub(/\\..*/, '') %> <%= host %> <%= port || 80 %> weight=<%= 100 / (i + 1) %>
<% end -%>
<% @headers.sort.each do |key, value| -%>
  header <%= key.split('_').map(&:capitalize).join('-') %> <%= value.inspect %>
<% end -%>
}
`,
  };
  return Object.entries(files).map(([path, text]) => [`modules/${name}/${path}`, text]);
}

function role(index) {
  const services = times(SERVICES_PER_ROLE, (n) => `app${(index * 3 + n * 7) % SERVICES}`);
  const site = (service, n) => `  ${service}-${n}.example.com:
    backends: [${times(4, (backend) => `"be${backend}.%{facts.site}.example.com:${9000 + n}"`).join(', ')}]
    headers: {x_frame_options: DENY, x_served_by: "%{facts.networking.hostname}"}
`;
  const data = (service) =>
    `${service}::settings:\n  server: {workers: ${index + 2}}\n${service}::sites:\n${times(5, (n) => site(service, n)).join('')}`;
  return [
    [`modules/role/manifests/r${index}.pp`, `class role::r${index} {\n  include base, ${services.join(', ')}\n}\n`],
    [`data/roles/r${index}.yaml`, services.map(data).join('')],
  ];
}

function commonData() {
  const user = (n) =>
    `  user${n}: {uid: ${2000 + n}, keys: [ssh-ed25519 ${`key${n}`.repeat(12)}], groups: [${n % 3 ? 'staff' : 'sudo, staff'}]}\n`;
  return `lookup_options:
  base::users: {merge: deep}
  base::packages: {merge: unique}
base::packages: [${times(30, (n) => `tool${n}`).join(', ')}]
base::sysctl: {${times(20, (n) => `net.core.setting_${n}: ${n * 512}`).join(', ')}}
base::users:
${times(USERS, user).join('')}`;
}

function siteData(site) {
  return [`data/sites/${site}.yaml`, `base::packages: [${site}-mirror]\nbase::users:\n  user1: {groups: [${site}]}\n`];
}

function node(index) {
  const site = SITES[index % SITES.length];
  const hostname = `host${index}`;
  const fqdn = `${hostname}.${site}.example.com`;
  const facts = {
    role: `r${index % ROLES}`,
    site,
    os: { family: 'Debian', name: 'Debian', release: { major: '12', full: '12.5' } },
    networking: { fqdn, hostname, ip: `10.${index % SITES.length}.${index >> 8}.${index & 255}` },
    memory: { system: { total_bytes: 2 ** 33 * (1 + (index % 4)) } },
    processors: { count: 2 + (index % 7) },
  };
  return [`inventory/${fqdn}.json`, JSON.stringify(facts)];
}

export function generateFleet(folder, nodes) {
  const files = [
    ...Object.entries(SHARED),
    ...times(SERVICES, serviceModule).flat(),
    ...times(ROLES, role).flat(),
    ['data/common.yaml', commonData()],
    ...SITES.map(siteData),
    ...times(nodes, node),
  ];
  for (const [path, text] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

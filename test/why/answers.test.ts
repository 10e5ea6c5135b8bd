import { describe, expect, test } from 'vitest';
import { catalogToJson } from '../../src/catalog/json.js';
import { openIndex } from '../../src/check/open.js';
import { explainPlace, explainTarget, jsonReport, textReport, traceNode, usesOfKey } from '../../src/why/index.js';
import { projectOf } from './estate.js';

const FILES = {
  'manifests/site.pp': `$site = 'north'
node 'web1' {
  include role
}
node default { include lonely }
`,
  'data/common.yaml': `lookup_options:
  ssh::users: {merge: deep}
  '^ssh::(token|pin)$': {convert_to: Sensitive}
ssh::root_login: 'yes'
ssh::port: 22
ssh::token: common-token-value
ssh::banner: "Welcome to %{site}"
ssh::ciphers: "%{alias('strong')}"
strong:
  - aes256
  - chacha20
defaults: &defaults
  shell: /bin/sh
ssh::users:
  alice:
    <<: *defaults
    groups: [staff]
  bob:
    shell: /bin/sh
motd::files:
  /etc/issue:
    mode: '0444'
  /etc/issue.net:
    mode: '0444'
ssh::pin: unused-token-value
`,
  'data/nodes/web1.yaml': `ssh::port: 2222
ssh::token: node-token-value
ssh::users:
  alice:
    groups:
      - wheel
  bob:
    shell: /bin/zsh
`,
  'modules/role/manifests/init.pp': `class role {
  File { owner => 'root' }
  class { 'ssh':
    root_login => 'no', pin => 'open',
  }
  if $facts['os']['family'] == 'Debian' {
    include motd
  } else {
    include selinux
  }
  File <| title == '/etc/motd' |> { mode => '0600' }
  @user { 'idle': }
  Host['db'] -> File['/etc/motd']
}
`,
  'modules/selinux/manifests/init.pp': `class selinux {
  file { '/etc/selinux/config': }
}
`,
  'modules/lonely/manifests/init.pp': 'class lonely {}',
  'modules/ssh/manifests/init.pp': `class ssh (
  $root_login = 'prohibit-password',
  $port = 2,
  $timeout = 30,
  $users = {},
  $token = undef,
  $banner = undef,
  $ciphers = [], $pin = undef,
) {
  $options = { 'UseDNS' => 'no' } + {
    'X11' => 'no',
  }
  $doubled = ssh::twice($timeout)
  $shells = $users.reduce({}) |$all, $user| { $all + { $user[0] => $user[1]['shell'] } }
  if $port == 22 { $standard = true }
  file { '/etc/ssh/sshd_config': content => template('ssh/config.erb') }
  file { '/etc/ssh/users': content => epp('ssh/users.epp', { 'users' => $users }) }
  file { '/etc/ssh/token': content => epp('ssh/token.epp') }
  file { '/etc/ssh/moduli': source => 'puppet:///modules/ssh/moduli' }
  file { '/etc/ssh/users.yaml': content => stdlib::to_yaml($users) }
  user { 'admin': password => 'a-password-hash' }
}
`,
  'modules/ssh/functions/twice.pp': `function ssh::twice($n) {
  $n * 2
}
`,
  'modules/ssh/files/moduli': 'one\ntwo\n',
  'modules/ssh/templates/config.erb': `# Managed
<%# é -%>
PermitRootLogin <%= @root_login %>
<% if @port != 22 -%>
Port <%= @port %>
<% end -%>
<% @options.sort.each do |key, value| -%>
<%= key %> <%= value %>
<% end -%>
Ciphers <%= scope['ssh::ciphers'].join(',') %>
`,
  'modules/ssh/templates/users.epp': `<%- | $users, $mark = '#' | -%>
<%= $mark %> users
<% $users.each |$name, $user| { -%>
<%= $user['shell'] %>
<% } -%>
`,
  'modules/ssh/templates/token.epp': 'first\ntoken=<%= $ssh::token %>\n',
  'modules/motd/manifests/init.pp': `class motd {
  file { '/etc/motd':
    mode    => '0644',
    content => @("END"),
      Hello
      from \${facts['os']['family']}
      | END
  }
  create_resources('file', lookup('motd::files'))
  concat_file { '/etc/parts': }
  concat_fragment { 'b': target => '/etc/parts', order => '2', content => "same\\n" }
  concat_fragment { 'a': target => '/etc/parts', order => '1', content => "same\\n" }
  host { 'db': ip => '192.0.2.9' }
  $colour = lookup('motd::colour', String, 'first', 'blue')
  $zone = $::zone
}
`,
  'modules/concat/lib/puppet/type/concat_file.rb':
    'Puppet::Type.newtype(:concat_file) { newparam(:path, namevar: true) }',
  'modules/concat/lib/puppet/type/concat_fragment.rb':
    'Puppet::Type.newtype(:concat_fragment) { newparam(:name); %i[target order content].each { |one| newparam(one) } }',
};

const project = projectOf(FILES);
const request = project.requestFor({ node: 'web1', os: 'debian-12', parameters: { zone: 'z1' } });
const { trace, outcome } = traceNode(project, request);
const why = (target, options = {}) => explainTarget(trace, target, { index: () => openIndex(project), ...options });
const place = ({ file, line, subject }) =>
  file ? `${file.replace(/^\/env\/(modules\/|data\/)?/, '')}:${line}` : subject;
const everyStep = ({ steps }) => steps.flatMap((step) => [step, ...everyStep(step)]);
const placesOf = (answer, role) => everyStep(answer).flatMap((step) => (step.role === role ? place(step) : []));
const asText = (answer) => textReport(answer, { showPath: (path) => path.slice(5), bold: String, dim: String });

test('a traced compile gives the same catalog, and leaves the next plain one alone', () => {
  expect(outcome.error).toBeUndefined();
  expect(catalogToJson(trace.catalog)).toBe(catalogToJson(project.compile(request).catalog));
});

describe('values', () => {
  test.each([
    ['$ssh::root_login', ['role/manifests/init.pp:4'], ['common.yaml:4', 'ssh/manifests/init.pp:2']],
    ['$ssh::port', ['nodes/web1.yaml:1'], ['common.yaml:5', 'ssh/manifests/init.pp:3']],
    ['$ssh::timeout', ['ssh/manifests/init.pp:4'], []],
    ['$ssh::users.bob.shell', ['nodes/web1.yaml:8'], ['common.yaml:19', 'ssh/manifests/init.pp:5']],
    ["$ssh::users['alice']['shell']", ['common.yaml:13'], ['ssh/manifests/init.pp:5']],
    ['$ssh::users.alice.groups', ['common.yaml:17', 'nodes/web1.yaml:6'], ['ssh/manifests/init.pp:5']],
    ['$ssh::banner', ['common.yaml:7', 'manifests/site.pp:1'], []],
    ['$ssh::ciphers[1]', ['common.yaml:11'], ['ssh/manifests/init.pp:8']],
    ['$ssh::options.X11', ['ssh/manifests/init.pp:11'], []],
    ['$ssh::doubled', ['ssh/functions/twice.pp:2', 'ssh/manifests/init.pp:4'], []],
    ['$ssh::shells.bob', ['nodes/web1.yaml:8'], ['common.yaml:19', 'ssh/manifests/init.pp:5']],
    ['$motd::colour', ['motd/manifests/init.pp:14'], []],
    ['$motd::zone', ['$zone'], []],
    ['File[/etc/motd].mode', ['role/manifests/init.pp:11'], ['motd/manifests/init.pp:3']],
    ["File['/etc/motd'].owner", ['role/manifests/init.pp:2'], []],
    ['File[/etc/issue.net].mode', ['common.yaml:24'], []],
    ['Host[db].before', ['role/manifests/init.pp:13'], []],
    ['/etc/motd:1', ['motd/manifests/init.pp:5'], []],
    ['/etc/motd:2', ['motd/manifests/init.pp:6', "$facts['os']['family']"], []],
    ['/etc/ssh/sshd_config:1', ['ssh/templates/config.erb:1'], []],
    ['/etc/ssh/sshd_config:5', ['ssh/manifests/init.pp:11'], []],
    ['/etc/ssh/sshd_config:6', ['ssh/templates/config.erb:10', 'common.yaml:10', 'common.yaml:11'], undefined],
    ['/etc/ssh/users:1', ['ssh/templates/users.epp:2', 'ssh/templates/users.epp:1'], []],
    ['/etc/ssh/users:3', ['nodes/web1.yaml:8'], undefined],
    ['/etc/ssh/moduli:2', ['ssh/files/moduli:2'], []],
    ['/etc/ssh/users.yaml:8', ['nodes/web1.yaml:8'], undefined],
    ['/etc/parts:1', ['motd/manifests/init.pp:12'], []],
    ['/etc/parts:2', ['motd/manifests/init.pp:11'], []],
  ])('%s', (target, origins, lost) => {
    const answer = why(target);
    expect(answer.origins.map(place)).toEqual(origins);
    if (lost) expect(placesOf(answer, 'lost')).toEqual(lost);
  });

  test('a line that a resource type writes leads to its attributes', () => {
    expect(why('/etc/hosts:4').origins.map(place)).toEqual(['motd/manifests/init.pp:13']);
  });

  test('a condition is named, and more depth gives its reason', () => {
    const behind = (depth) =>
      everyStep(why('/etc/ssh/sshd_config:3', { depth })).find(({ kind }) => kind === 'condition');
    expect(behind(1)).toMatchObject({ subject: '@port != 22', value: 'true', line: 4, steps: [] });
    expect(behind(2).omitted).toBe(0);
  });

  test('as text', () => {
    expect(asText(why('/etc/ssh/sshd_config:2'))).toMatchInlineSnapshot(`
      "/etc/ssh/sshd_config:2 on web1 is
        PermitRootLogin no

      File[/etc/ssh/sshd_config].content = 'PermitRootLogin no'
          modules/ssh/manifests/init.pp:16: file { '/etc/ssh/sshd_config': content => template('ssh/config.erb') }
          modules/ssh/templates/config.erb:3: PermitRootLogin <%= @root_login %>
      $ssh::root_login = 'no'
          modules/role/manifests/init.pp:4: root_login => 'no', pin => 'open',
        over ssh::root_login = 'yes' in Hiera's level 'common'
            data/common.yaml:4: ssh::root_login: 'yes'
        over $ssh::root_login = 'prohibit-password' by default
            modules/ssh/manifests/init.pp:2: $root_login = 'prohibit-password',

      It starts at
        modules/ssh/templates/config.erb:3
        modules/role/manifests/init.pp:4
      "
    `);
  });

  test('as JSON', () => {
    expect(JSON.parse(jsonReport(why('$ssh::port'), String))).toMatchObject({
      version: 1,
      node: 'web1',
      present: true,
      value: '2222',
      origins: [{ kind: 'data', file: '/env/data/nodes/web1.yaml', line: 1, text: 'ssh::port: 2222' }],
    });
  });
});

describe('resources', () => {
  test('one that is there', () => {
    expect(asText(why('File[/etc/motd]'))).toMatchInlineSnapshot(`
      "File[/etc/motd] is in the catalog of web1

      File[/etc/motd] is declared by Class[Motd]
          modules/motd/manifests/init.pp:2: file { '/etc/motd':
        note: File[/etc/motd] is collected
            modules/role/manifests/init.pp:11: File <| title == '/etc/motd' |> { mode => '0600' }
      Class[Motd] is included by Class[Role]
          modules/role/manifests/init.pp:7: include motd
        when $facts['os']['family'] == 'Debian' is true  modules/role/manifests/init.pp:6
      Class[Role] is included by the node definition
          manifests/site.pp:3: include role
      The node definition matches web1
          manifests/site.pp:2: node 'web1' {

      --depth 2 and above show more.
      "
    `);
  });

  test('one that is not', () => {
    expect(asText(why('File[/etc/selinux/config]'))).toMatchInlineSnapshot(`
      "File[/etc/selinux/config] is not in the catalog of web1

      File[/etc/selinux/config] could come from here
          modules/selinux/manifests/init.pp:2: file { '/etc/selinux/config': }
      Class[Selinux] is not in the catalog
          modules/selinux/manifests/init.pp:1: class selinux {
      Class[Selinux] could come from here
          modules/role/manifests/init.pp:9: include selinux
      since $facts['os']['family'] == 'Debian' is true  modules/role/manifests/init.pp:6
      $facts['os']['family'] is a fact: 'Debian'
      "
    `);
  });

  test.each([
    ['User[idle]', 'is virtual, and nothing realizes it'],
    ['Class[Lonely]', 'is not the one that matched'],
    ['$ssh::standard', 'since $port == 22 is false'],
  ])('%s is absent', (target, words) => {
    const answer = why(target);
    expect(answer.isPresent).toBe(false);
    expect(asText(answer)).toContain(words);
  });
});

test.each([
  ['File[/etc/mtod]', "'File[/etc/motd]'"],
  ['File[/etc/motd].mdoe', "'File[/etc/motd].mode'"],
  ['$ssh::prot', "'$ssh::port'"],
  ['$ssh::users.alcie', "'alice'"],
  ['/etc/ssh/sshd_confg:1', "'/etc/ssh/sshd_config'"],
])('%s gets the nearest name', (target, name) => {
  expect(() => why(target)).toThrow(expect.objectContaining({ hint: expect.stringContaining(name) }));
});

test.each(['$ssh::token', '$ssh::pin', '/etc/ssh/token:2', 'File[/etc/ssh/token].content', 'User[admin].password'])(
  '%s shows no secret, nor one that lost',
  (target) => {
    const [hidden, shown] = [false, true].map((showSecrets) =>
      jsonReport(why(target, { depth: 3, showSecrets }), String),
    );
    expect(hidden).not.toMatch(/token-value|password-hash/);
    expect(shown).toMatch(/token-value|password-hash/);
  },
);

test.each([
  ['$port = 2', ['2222']],
  ['$doubled', ['60']],
  ['$user[0]', [expect.stringContaining('alice'), expect.stringContaining('bob')]],
  ['$standard', []],
])('the variable at %s', (text, values) => {
  const offset = FILES['modules/ssh/manifests/init.pp'].indexOf(text) + 1;
  expect(explainPlace(trace, '/env/modules/ssh/manifests/init.pp', offset).map(({ value }) => value)).toEqual(values);
});

test.each([
  ['ssh::root_login', [['declaration', "'no'"]]],
  ['ssh::port', [['data', '2222']]],
  ['ssh::timeout', [['default', '30']]],
  ['ssh::users.bob.shell', [['data', "'/bin/zsh'"]]],
  ['motd::colour', [['default', "'blue'"]]],
  ['strong', [['data', "['aes256', 'chacha20']"]]],
  ['defaults', []],
])('what the node gets for the key %s', (key, uses) => {
  expect(usesOfKey(trace, key).map(({ decider, answer }) => [decider, answer.value])).toEqual(uses);
});

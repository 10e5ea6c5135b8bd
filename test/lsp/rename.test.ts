import { expect, test } from 'vitest';
import { pupc, scratch } from '../cli/run.js';
import { applied, COMMON, EPP, ERB, editor, INIT, REPOSITORY, SERVER, SITE, VHOST } from './editor.js';

const MORE = {
  'data/nodes/a.example.com.yaml': `'web::server::port': 8080\nclasses: [web::heir, '::web::server']\nzoned: "%{::zone} %{web::server::twice}"\n`,
  'modules/web/manifests/heir.pp': `class web::heir inherits ::web::server {
  $text = @("END")
    😀 \${port} $twice \${::web::server::port}\\t$::zone
    | END
  notify { 'heir': message => [$text, inline_template('<%= @port %> <%= scope["web::server::twice"] %>'), inline_epp('<%= $port %>')] }
  @web::vhost { 'later': root => '/var' }
  realize(Web::Vhost['later'])
}`.replaceAll('\n', '\r\n'),
  [COMMON]: `${REPOSITORY[COMMON]}lookup_options:\n  web::server::port: {merge: first}\nsame: "%{alias('web::server::port')}"\nafter: 'Class[Web::Server]'\n`,
  [SITE]: `${REPOSITORY[SITE]}include web
$zone = 'eu'
lookup('classes').include
Web::Vhost <| root == '/srv' |> { tag => 'found' }
notify { 'n': message => [lookup('same'), lookup('zoned'), lookup('web::server::port'), getvar('web::server::port')], require => lookup('after') }
`,
};

function outcomeOf(files) {
  const { stdout, stderr } = pupc(['compile', '--node', 'a.example.com', '--os', 'debian-12'], { cwd: scratch(files) });
  expect(stderr).toBe('notice: 8080\n');
  return JSON.parse(stdout).resources.map(({ parameters: { content, message, tag } = {} }) => [content, message, tag]);
}

test('after a rename the old name is gone, and the node gets the same', async () => {
  const client = await editor(MORE);
  const before = outcomeOf({ ...REPOSITORY, ...MORE });
  const cases = [
    [COMMON, '::po‸rt', 'listen', /\bport\b/],
    [ERB, '@tw‸ice', 'more', /twice/],
    [SITE, 'ro‸ot =>', 'base', /root/],
    [EPP, '= $d‸ir', 'folder', /dir\b/],
    [SITE, '$zo‸ne', 'region', /\bzone\b/],
    [SITE, 'include web::ser‸ver', 'web::http::daemon', /web::server/i, SERVER],
    [SITE, 'web::vh‸ost', 'web::site', /vhost/i, VHOST],
  ];
  for (const [path, marked, newName, old, moved] of cases) {
    const files = { ...REPOSITORY, ...MORE, ...applied(client, await client.at('rename', path, marked, { newName })) };
    delete files[moved];
    expect(Object.values(files).join('\n')).not.toMatch(old);
    expect(outcomeOf(files), newName).toEqual(before);
  }
});

test('a rename that may be unsafe is refused, with the reason', async () => {
  const client = await editor({ 'modules/web/templates/unit.erb': '<%= @level %>' });
  const [ofClass, ofPort] = [
    [SITE, 'include web::ser‸ver', 'web::daemon'],
    [SERVER, 'Integer $po‸rt', 'listen'],
  ];
  const cases = [
    [
      'include "web::${facts[kernel]}"',
      ...ofClass,
      /computed name could be web::server \(modules\/web\/manifests\/init.pp:1\)/,
    ],
    ["['web::server'].map |$one| { $one }.include", ...ofClass, /stands in a string/],
    ['include web::server {{', ...ofClass, /does not parse/],
    ["class { 'web::server': * => $facts }", ...ofPort, /hash of attributes/],
    ["['web::server'].map |$one| { class { $one: port => 1 } }", ...ofPort, /declared under a computed name/],
    ['$level = 1', INIT, '$‸level', 'depth', /template that has unknown callers/],
    ['notice(lookup("web::server::${facts[kernel]}"))', ...ofPort, /computed name/],
    ['notice(getvar("${facts[kernel]}::port"))', ...ofPort, /computed name/],
    ["$port = 1 notice(template('web/ports.erb'))", ...ofPort, /another caller/],
    ["notice(epp('web/site.epp', $facts))", EPP, '= $d‸ir', 'folder', /arguments are computed/],
    ["$a = 1 notice(defined('$a'))", INIT, '$‸a', 'b', /in a string/],
    ['$a = 1 [1].each |$b| { notice($a) }', INIT, '$‸a', 'b', /\$b is in use/],
    ['', SERVER, 'Integer $po‸rt', 'mode', /\$mode is in use/],
    ['', SERVER, 'Integer $po‸rt', 'require', /Puppet sets/],
    ['', SERVER, 'Integer $po‸rt', 'a b', /not a valid name/],
    ['', SITE, 'include web::ser‸ver', 'web::vhost', /already/],
    ['', SITE, 'include web::ser‸ver', 'other::server', /own modules/],
    ['', SERVER, 'fi‸le', 'other', /Only a variable/],
  ];
  for (const [code, path, marked, newName, reason] of cases) {
    await client.type(INIT, `class web { ${code} }`);
    const outcome = await client.at('rename', path, marked, { newName }).then(JSON.stringify, ({ message }) => message);
    expect.soft(outcome, code || newName).toMatch(reason);
  }
});

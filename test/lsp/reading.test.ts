import { expect, test } from 'vitest';
import { COMMON, EPP, ERB, editor, INIT, SERVER, SITE, shown, VHOST } from './editor.js';

const NODE_DATA = 'data/nodes/a.example.com.yaml';

test('definitions', async () => {
  const client = await editor();
  const cases = [
    [SITE, 'include web::ser‸ver', [`${SERVER}:4 web::server`]],
    [SITE, 'web::vh‸ost', [`${VHOST}:1 web::vhost`]],
    [SITE, 'ro‸ot =>', [`${VHOST}:1 root`]],
    [SERVER, 'web::dou‸ble', ['modules/web/lib/puppet/functions/web/double.rb:2 web::double']],
    [SERVER, 'Web::Mo‸de', ['modules/web/types/mode.pp:1 Web::Mode']],
    [SERVER, 'ports.e‸rb', [`${ERB}:1`]],
    [SERVER, 'logo.t‸xt', ['modules/web/files/logo.txt:1']],
    [SERVER, 'Integer $po‸rt', [`${COMMON}:1 web::server::port`, `${NODE_DATA}:1 web::server::port`]],
    [INIT, '::po‸rt', [`${SERVER}:5 port`]],
    [ERB, '@tw‸ice', [`${SERVER}:9 twice`]],
    [EPP, '= $d‸ir', [`${EPP}:1 dir`]],
    [COMMON, 'w‸eb::server::port', [`${SERVER}:5 port`]],
  ];
  for (const [path, marked, expected] of cases)
    expect(shown(client, await client.at('definition', path, marked)).sort(), marked).toEqual(expected);
});

test('references reach templates and data, also behind a byte order mark', async () => {
  const client = await editor({ [NODE_DATA]: '\ufeffweb::server::port: 8080\r\n' });
  const found = await client.at('references', SERVER, '($po‸rt)', { context: { includeDeclaration: true } });
  expect(shown(client, found).sort()).toEqual(
    [`${COMMON}:1`, `${NODE_DATA}:1`, `${INIT}:3`, `${SERVER}:5`, `${SERVER}:9`, `${ERB}:1`].map((at) => `${at} port`),
  );
});

test('hover gives the type, the comment and the data', async () => {
  const client = await editor();
  const cases = [
    [
      SERVER,
      '($po‸rt)',
      ['Integer $port', 'Where it listens.', '`80` in [data/common.yaml:1]', `\`8080\` in [${NODE_DATA}:1]`],
    ],
    [COMMON, '::mo‸de', ["Web::Mode $mode = 'safe'", "`'fast'`"]],
    [ERB, '@tw‸ice', ['Integer $twice']],
    [SITE, 'include web::ser‸ver', ['class web::server(', 'Serves pages.']],
    [SERVER, 'web::dou‸ble', ['web::double(Integer $number) >> Integer', 'Doubles a number.']],
    [SERVER, 'Web::Mo‸de', ["Enum['fast', 'safe']"]],
  ];
  for (const [path, marked, parts] of cases) {
    const { contents } = await client.at('hover', path, marked);
    for (const part of parts) expect(contents.value).toContain(part);
  }
});

test('completion and signature help work in text that does not parse', async () => {
  const client = await editor();
  const inClass = (code) => [INIT, `class web (Web::Mode $speed) {\n  $local = 1\n  ${code}`];
  const at = async (method, path, marked) => {
    await client.type(path, marked.replace('‸', ''));
    return client.at(method, path, marked);
  };
  const cases = [
    [...inClass('include web::s‸'), ['web::server']],
    [...inClass("class { 'web::se‸"), ['web::server']],
    [...inClass("class { 'web::server':\n port => 1,\n ‸"), ['mode => ', 'password => ']],
    [...inClass("class { 'web::server': mode => ‸"), ["'fast'", "'safe'"]],
    [...inClass("class { 'web::server': mode => 's‸' }"), ['safe']],
    [...inClass('web::vh‸'), ['web::vhost']],
    [...inClass("web::vhost { 'a': ro‸"), ['root => ']],
    [...inClass("file { 'a': own‸"), ['owner => ']],
    [...inClass("service { 'a': ensure => ‸"), ['stopped', 'running']],
    [...inClass('if $speed == ‸'), ["'fast'", "'safe'"]],
    [...inClass('notice($lo‸'), ['local']],
    [...inClass('notice("a ${spe‸'), ['speed']],
    [...inClass('notice($web::server::tw‸'), ['web::server::twice']],
    [...inClass("if $facts['os']['release']['ma‸"), ['major']],
    [...inClass('$a = web::dou‸'), ['web::double']],
    [...inClass("$a = epp('‸"), ['web/site.epp']],
    [...inClass('# include we‸'), []],
    [...inClass("notice('some we‸"), []],
    [INIT, 'class web (Web::M‸', ['Web::Mode']],
    [INIT, 'class web (Web::Mode $a = ‸', ["'fast'", "'safe'"]],
    [EPP, '<%- | String $dir | -%>\n<%= $di‸', ['dir']],
    [ERB, '<%= @twi‸', ['twice']],
    [COMMON, 'a: 1\nweb::server::po‸', ['web::server::port: ']],
    [COMMON, 'web::server::mode: ‸', ['fast', 'safe']],
    [COMMON, 'a: "%{facts.os.fam‸', ['family']],
    [COMMON, 'classes:\n  - web::s‸', ['web::server']],
  ];
  for (const [path, marked, first] of cases) {
    const texts = (await at('completion', path, marked)).items.map(({ textEdit }) => textEdit.newText);
    expect.soft(texts.slice(0, first.length || 1), marked).toEqual(first);
  }
  await client.type(INIT, 'class web {');
  const context = { triggerKind: 2, triggerCharacter: '{' };
  expect((await client.at('completion', INIT, '{‸', { context })).items).toEqual([]);
  for (const [code, label] of [
    ['web::double(‸', 'Integer $number'],
    ["'a'.split(‸", 'String $pattern'],
    ["class { 'web::server': port => ‸", 'Integer $port'],
  ]) {
    const { signatures, activeSignature, activeParameter } = await at('signatureHelp', ...inClass(code));
    expect(signatures[activeSignature].parameters[activeParameter].label).toBe(label);
  }
});

test('symbols and folds', async () => {
  const client = await editor({ [COMMON]: 'a:\n- 1\n- 2\nb: 1\n', [ERB]: '<% if @port -%>\na\nb\n<% end -%>\n' });
  const [{ name, children }] = await client.at('documentSymbol', SERVER);
  expect([name, ...children.map((child) => child.name)].join(' ')).toBe(
    "web::server $port $mode $password $twice $hidden File['/etc/ports'] File['/etc/logo']",
  );
  const found = await client.request('workspace/symbol', { query: 'wbdoub' });
  expect(found.map((symbol) => symbol.name)).toEqual(['web::double']);
  const folds = async (path) => (await client.at('foldingRange', path)).map((one) => `${one.startLine}-${one.endLine}`);
  expect([await folds(SERVER), await folds(COMMON), await folds(ERB)]).toEqual([['0-2', '3-11'], ['0-2'], ['0-2']]);
});

import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scratch } from '../cli/run.js';
import { Client } from './client.js';
import { applied, COMMON, EPP, ERB, editor, INIT, REPOSITORY, rulesIn, SERVER, SITE, VHOST } from './editor.js';

const METADATA =
  '{"name": "a-solo", "version": "1.0.0", "author": "a", "source": "a", "license": "a", "dependencies": []}';
const eventually = (check) => vi.waitFor(check, { timeout: 60_000 });

test('an unsaved edit is checked, with the files that it breaks, until it is taken back', async () => {
  const client = await editor();
  expect(client.diagnostics).toEqual({});
  const cases = [
    [SERVER, 'Integer $port', 'Integer $port,,', [`${SERVER} syntax`]],
    [SERVER, '$twice =', '$double =', [`${ERB} unknown-variable`]],
    [VHOST, /\$root/g, '$base', [`${SITE} unknown-parameter`]],
    [EPP, 'String', 'Integer', [`${VHOST} wrong-type`]],
    [COMMON, '80', 'eighty', [`${COMMON} wrong-data-type`]],
    ['modules/web/types/mode.pp', "'fast', ", '', [`${COMMON} wrong-data-type`]],
    ['modules/web/lib/puppet/functions/web/double.rb', "'Integer', :", "'Hash', :", [`${SERVER} wrong-type`]],
  ];
  for (const [path, old, text, rules] of cases) {
    await client.type(path, REPOSITORY[path].replace(old, text));
    expect(rulesIn(client), text).toEqual(rules);
    await client.close(path);
    expect(client.diagnostics).toEqual({});
  }
});

test('a file that was never saved counts, and one that is not Puppet gets nothing', async () => {
  const client = await editor();
  await client.type(INIT, 'class web { include web::extra }');
  await client.type('.github/ci.yaml', 'a: [');
  expect(rulesIn(client)).toEqual([`${INIT} unknown-class`]);
  await client.type('modules/web/manifests/extra.pp', 'class web::extra {}');
  expect(client.diagnostics).toEqual({});
});

test('places are right with CRLF and text beyond the BMP', async () => {
  const client = await editor();
  await client.type(INIT, "class web {\r\n  notice('😀😀', $nope)\r\n}\r\n");
  expect(client.diagnostics[INIT][0].range).toEqual({
    start: { line: 1, character: 17 },
    end: { line: 1, character: 22 },
  });
});

test('changes on disk and a switch of branch are noticed', async () => {
  const client = await editor();
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], { cwd: client.root });
  git('init', '-qb', 'good');
  git('add', '.');
  git('commit', '-qm', 'a');
  git('checkout', '-qb', 'bad');
  rmSync(`${client.root}/modules/web/templates`, { recursive: true });
  writeFileSync(`${client.root}/modules/web/manifests/new.pp`, 'class web::new {');
  const broken = ['modules/web/manifests/new.pp syntax', `${SERVER} unknown-template`, `${VHOST} unknown-template`];
  await eventually(() => expect(rulesIn(client)).toEqual(broken));
  git('add', '.');
  git('commit', '-qm', 'b');
  git('checkout', '-q', 'good');
  await eventually(() => expect(client.diagnostics).toEqual({}));
  git('checkout', '-q', 'bad');
  await eventually(() => expect(rulesIn(client)).toEqual(broken));
});

test('several projects are served apart', async () => {
  const files = {
    'other/metadata.json': METADATA,
    'other/manifests/init.pp': 'class solo { include web }',
    'other/.git/HEAD': '',
  };
  const client = await editor(files, { folders: ['.', 'other'] });
  expect(rulesIn(client)).toEqual(['other/manifests/init.pp missing-module']);
  const event = { added: [], removed: [{ name: 'other', uri: client.uri('other') }] };
  await client.checkedAfter(() => client.notify('workspace/didChangeWorkspaceFolders', { event }));
  expect(client.diagnostics).toEqual({});
});

test('a module is served while its metadata does not parse', async () => {
  const client = await Client.start(scratch({ 'manifests/init.pp': 'class solo {}', 'metadata.json': METADATA }));
  onTestFinished(() => void client.child.kill());
  await client.type('metadata.json', '{');
  await client.type('manifests/init.pp', 'class solo { notice($nope) }');
  expect(rulesIn(client)).toEqual(['manifests/init.pp unknown-variable', 'metadata.json invalid-metadata']);
  await client.close('metadata.json');
  expect(rulesIn(client)).toEqual(['manifests/init.pp unknown-variable']);
});

test('what --fix does is offered, one by one and for the whole file', async () => {
  const client = await editor();
  await client.type(INIT, 'class web { notice($::osfamily, $::fqdn) }');
  const [{ range }] = client.diagnostics[INIT];
  const [one, all] = await client.at('codeAction', INIT, '‸', { range, context: { diagnostics: [] } });
  expect(applied(client, one.edit)[INIT]).toBe("class web { notice($facts['os']['family'], $::fqdn) }");
  expect(applied(client, all.edit)[INIT]).toBe(
    "class web { notice($facts['os']['family'], $facts['networking']['fqdn']) }",
  );
  await client.type(SITE);
  expect(client.diagnostics[INIT]).toHaveLength(2);
});

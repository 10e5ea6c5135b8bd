import { existsSync, symlinkSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { scratch } from '../cli/run.js';
import { COMMON, ERB, editor, INIT, REPOSITORY, rulesIn, SERVER } from './editor.js';

const NODE = { node: 'a.example.com', os: 'debian-12' };

test('neither settings, pupc.yaml nor a link widen the sandbox', async () => {
  const outside = scratch({ 'secret.yaml': 'web::server::port: 4711\n' });
  const wide = { allowRead: [outside], allowExec: true, args: ['--allow-exec'] };
  const client = await editor({}, { options: { ...wide, preview: { ...NODE, ...wide } } });
  await client.notify('workspace/didChangeConfiguration', { settings: { pupc: wide } });
  for (const [code, option] of [
    [`File.read('${outside}/secret.yaml')`, '--allow-read'],
    [`\`touch ${outside}/ran\``, '--allow-exec'],
  ]) {
    await client.type(ERB, `<%= ${code} %>`);
    await expect(client.command('pupc.render', client.uri(ERB))).rejects.toThrow(option);
  }
  expect(existsSync(`${outside}/ran`)).toBe(false);
  await expect(client.command('pupc.choose', { node: '../../secret' })).rejects.toThrow('not the name');

  symlinkSync(`${outside}/secret.yaml`, `${client.root}/data/nodes/b.yaml`);
  writeFileSync(`${client.root}/pupc.yaml`, `allow_read: [${outside}]`);
  await vi.waitFor(() => expect(client.diagnostics['pupc.yaml'][0].message).toContain('Only the command line'), 60_000);
  expect((await client.at('hover', SERVER, '($po‸rt)')).contents.value).not.toContain('4711');
});

test('hover shows no secret, and no link or picture of the code', async () => {
  const client = await editor({
    [INIT]:
      '# ![a](https://example.com/a) <b>\nclass web (Sensitive $a, $b, $c, $d, $e, $token = "hush") { $f = Sensitive($c) }',
    [COMMON]:
      'web::a: hush\nweb::b: ENC[PKCS7,hush]\nweb::c: hush\nweb::d: {db: {password: hush}}\nweb::e: hush\nlookup_options: {web::e: {convert_to: Sensitive}}',
  });
  for (const name of ['a', 'b', 'c', 'd', 'e', 'token']) {
    const { contents } = await client.at('hover', INIT, `$‸${name}`);
    expect(contents.value).toContain('[redacted]');
    expect(contents.value).not.toContain('hush');
  }
  expect((await client.at('hover', INIT, 'class w‸eb')).contents.value).toContain(
    '!\\[a\\](https://example.com/a) \\<b\\>',
  );
});

test('a plugin that never loads is held to the time limit', async () => {
  const plugin = 'modules/web/lib/puppet/functions/web/double.rb';
  const client = await editor({ [plugin]: `loop {}\n${REPOSITORY[plugin]}` }, { args: ['--limit', 'seconds=1'] });
  expect(rulesIn(client)).toContain(`${plugin} unchecked`);
});

test('the index starts again after it has run out of memory', async () => {
  const client = await editor({}, { args: ['--worker-memory', '64'] });
  await client.type(SERVER, 'class web::server {');
  await client.type(INIT, `class web { notice(${'[$a], '.repeat(1_000_000)}) }`);
  expect(client.messages.join()).toContain('ran out of memory');
  await client.type(SERVER, REPOSITORY[SERVER]);
  await client.type(INIT, 'class web { notice($a) }');
  expect(rulesIn(client)).toEqual([`${INIT} unknown-variable`]);
});

test('no input ends the server', async () => {
  const client = await editor();
  for (const body of ['{', 'null', '[]', '{"jsonrpc":"2.0","method":"textDocument/didOpen"}'])
    client.child.stdin.write(`Content-Length: ${body.length}\r\n\r\n${body}`);
  await client.notify('textDocument/didOpen', { textDocument: { uri: 'untitled:1', version: 1, text: 'a' } });
  await client.notify('textDocument/didOpen', { textDocument: { uri: 'file:///a%00b.pp', version: 1, text: 'a' } });
  await expect(client.request('textDocument/hover', {})).rejects.toThrow();
  await client.type(INIT, '['.repeat(100_000));
  const methods = [
    'hover',
    'completion',
    'signatureHelp',
    'definition',
    'references',
    'documentSymbol',
    'foldingRange',
  ];
  const cuts = fc.tuple(
    fc.constantFrom(...Object.keys(REPOSITORY)),
    fc.nat(300),
    fc.nat(20),
    fc.constantFrom('', '"', '{', '$', '<%', '\r', '😀', '('),
  );
  for (const [path, at, length, inserted] of fc.sample(cuts, { seed: 1, numRuns: 40 })) {
    const start = REPOSITORY[path].slice(0, at % (REPOSITORY[path].length + 1)) + inserted;
    await client.type(path, start + REPOSITORY[path].slice(start.length + length));
    for (const method of methods) await client.at(method, path, `${start}‸`, { context: {} });
    expect(JSON.stringify(client.diagnostics)).not.toContain('Internal error');
    await client.type(path, REPOSITORY[path]);
  }
  await client.type(INIT, REPOSITORY[INIT]);
  expect(client.messages).toEqual([]);
  expect(client.diagnostics).toEqual({});
  expect(await client.stop()).toBe(0);
});

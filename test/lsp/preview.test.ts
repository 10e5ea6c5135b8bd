import { expect, test } from 'vitest';
import { COMMON, EPP, ERB, editor, INIT, REPOSITORY, SERVER, SITE } from './editor.js';

const NODE = { node: 'a.example.com', os: 'debian-12' };

test('values, templates and the diff follow the unsaved text', async () => {
  const client = await editor();
  const hover = async (path, marked) => {
    const [, preview] = (await client.at('hover', path, marked)).contents.value.split('---\n\n');
    return preview.includes('still running') ? hover(path, marked) : preview;
  };
  await expect(client.command('pupc.render', client.uri(ERB))).rejects.toThrow('Choose a node');
  await client.command('pupc.choose', NODE);
  expect(await client.command('pupc.render', client.uri(ERB))).toBe('Listen 8080 16160\nAuth [redacted]\n');
  expect(await client.command('pupc.render', client.uri(EPP))).toBe('Root /srv\n');
  for (const [path, marked] of [
    [SERVER, '($po‸rt)'],
    [ERB, '@po‸rt'],
    [COMMON, '::po‸rt'],
  ])
    expect(await hover(path, marked)).toBe('**On a.example.com**\n\n- `8080` from data/nodes/a.example.com.yaml:1');
  await client.type(SITE, `${REPOSITORY[SITE]}notice($facts['os']['family'], lookup('web::server::mode'))`);
  expect(await hover(SITE, "'fam‸ily'")).toContain("`'Debian'`");
  expect(await hover(SITE, '::mo‸de')).toContain("`'fast'` from data/common.yaml:2");
  expect(await hover(INIT, '::po‸rt')).toContain('does not run');

  await client.type(SERVER, REPOSITORY[SERVER].replace('web::double($port)', '7'));
  const position = client.position(SERVER, 'templ‸ate(');
  expect(await client.command('pupc.render', client.uri(SERVER), position)).toContain('Listen 8080 7\n');
  const diff = await client.command('pupc.diff', client.uri(SERVER));
  expect(diff).toMatch(/File\[\/etc\/ports\].*- +Listen 8080 16160.*\+ +Listen 8080 7/s);
  expect(diff).not.toContain('hunter2');
});

test('a system alone includes the class of the file', async () => {
  const client = await editor(
    { [SITE]: '', 'pupc.yaml': 'inventory: facts', 'facts/b.example.com.json': '{"kernel": "Linux"}' },
    { options: { preview: { os: 'debian-12' } } },
  );
  expect(await client.command('pupc.render', client.uri(ERB))).toContain('Listen 80 160');
  const { nodes, systems } = await client.command('pupc.choices', client.uri(ERB));
  expect(nodes).toEqual(['b.example.com']);
  expect(systems).toContain('debian-12');
});

test('a compile that does not end holds nothing else up', async () => {
  const client = await editor(
    { [ERB]: '<% loop { @port } %>' },
    { args: ['--limit', 'seconds=3600'], options: { preview: NODE } },
  );
  let hasEnded = false;
  client.command('pupc.render', client.uri(ERB)).catch(() => (hasEnded = true));
  expect((await client.at('hover', SERVER, '($po‸rt)')).contents.value).toMatch(/Integer.*still running/s);
  await client.type(INIT, 'class web { $nope }');
  expect(client.diagnostics[INIT]).toHaveLength(1);
  expect(hasEnded).toBe(false);
  expect(await client.stop()).toBe(0);
});

import { cpSync, existsSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { openProject } from '../../src/system/machine.js';
import { allowedCommand } from '../../src/system/programs.js';
import { scratch } from '../cli/run.js';
import { startDns } from './dns.js';
import { forgeWith, runner } from './run.js';

vi.setConfig({ testTimeout: 120_000 });

const plugin = (name, body) => ({
  [`modules/m/lib/puppet/functions/${name}.rb`]: `Puppet::Functions.create_function(:${name}) do\ndef ${name}(*args)\n${body}\nend\nend`,
});

function compile(files, code, options = {}) {
  const project = openProject({ directory: scratch({ 'environment.conf': '', ...files }), ...options });
  const { logs, error } = project.compile(project.requestFor({ code }));
  return [...logs.map(({ message }) => message.replace(/^Scope.*?: /, '')), ...(error ? [error.message] : [])];
}

describe('stubs', () => {
  test('depend on arguments, and fall back on the plain stub or the function', () => {
    const config = `stubs: {f: {with: [1], returns: plain}}
stub_calls:
  f: [{with: [1], returns: one}, {starts_with: [{a: 1}], returns: null}]
  upcase: [{with: [a], returns: stubbed}]`;
    const code = "notice([f(1), f({a => 1}, 2), f(1, 2), f('1')['returns'], upcase('a'), upcase('b')])";
    expect(compile({ 'pupc.yaml': config }, code)).toEqual([
      '[one, , {with => [1], returns => plain}, plain, stubbed, B]',
    ]);
  });

  test.each([
    ['stub_calls: {f: 1}', 'must be a list of hashes'],
    ['stub_calls: {f: [{whith: [1], returns: 1}]}', "and not 'whith'"],
    ['stub_calls: {f: [{with: 1, returns: 1}]}', 'one list of arguments'],
    ['stub_backends: {f: [{at: a}]}', "without 'data'"],
    ['record: x', 'Only the command line'],
  ])('are checked: %s', (config, message) => expect(() => compile({ 'pupc.yaml': config }, '')).toThrow(message));

  test.each(['data_hash', 'lookup_key', 'data_dig'])('stand in for a %s backend that needs a gem', (kind) => {
    const files = {
      'modules/m/lib/puppet/functions/vault.rb': "require 'vault'",
      'hiera.yaml': `{version: 5, hierarchy: [{name: V, ${kind}: vault, uris: [s/own, s/common]}, {name: C, data_hash: yaml_data, path: c.yaml}]}`,
      'data/c.yaml': 'c: file',
      'pupc.yaml': 'stub_backends: {vault: [{at: s/own, data: {a: [1]}}, {data: {a: [2], b: {x: [deep]}}}]}',
    };
    expect(compile(files, "notice([lookup('a', Array, 'unique'), lookup('b.x.0'), lookup('c')])")).toEqual([
      '[[1, 2], deep, file]',
    ]);
  });
});

describe('a value is invented', () => {
  const keep = plugin(
    'keep',
    `path = File.join(Puppet[:vardir], 'kept', 'word')
    return File.read(path) if File.exist?(path)
    FileUtils.mkdir_p(File.dirname(path))
    File.write(path, 'new')
    'new'`,
  );
  const invented = (messages) => messages.filter((message) => message.includes('invented'));

  test('where a plugin misses a file and writes it', () => {
    expect(invented(compile(keep, 'notice(keep()) notice(keep())'))).toEqual([
      expect.stringMatching(/^The value of keep is invented: .*kept\/word/),
    ]);
  });

  test("not with the server's files, nor for scratch files", () => {
    const pathMap = { '/opt/puppetlabs/server/data/puppetserver': scratch({ 'kept/word': 'old' }) };
    expect(compile(keep, 'notice(keep())', { pathMap })).toEqual(['old']);
    const work = plugin('work', "require 'tempfile'; Tempfile.new('a').close; File.write('/var/log/a', 'b'); 1");
    expect(compile(work, 'notice(work())')).toEqual(['1']);
  });
});

test('--allow-exec=PATH allows that program, by no shell line, link or namesake', () => {
  const folder = scratch({ 'bin/tool': '#!/bin/sh', 'code/bin/tool': '#!/bin/sh' });
  const tool = `${folder}/bin/tool`;
  symlinkSync(tool, `${folder}/code/link`);
  symlinkSync(`${folder}/code/bin`, `${folder}/bin/into`);
  const run = (argv, directory = undefined) => allowedCommand({ argv, directory }, [tool])?.argv;
  const shell = (line) => run(['/bin/sh', '-c', line]);
  expect([run([tool, ';']), run(['./tool'], `${folder}/bin`), shell(`${tool} -x 'a; b' c"d e"`)]).toEqual([
    [tool, ';'],
    [tool],
    [tool, '-x', 'a; b', 'cd e'],
  ]);
  // What runs is the allowed path, whatever the written one would have led to.
  expect(run([`${folder}/bin/into/../tool`])).toEqual([tool]);
  const lines = ['; true', ' | true', '\ntrue', ' $(true)', ' `true`', ' "$(true)"', ' > x', ' &', " '"].map((rest) =>
    shell(tool + rest),
  );
  const others = [
    shell(`A=1 ${tool}`),
    run([`${folder}/code/link`]),
    run(['bin/tool'], `${folder}/code`),
    run(['/usr/bin/env', tool]),
  ];
  expect([...lines, ...others].filter(Boolean)).toEqual([]);
});

test('a recording made on several threads replays in another checkout, with no permission and no secret', async () => {
  const dns = await startDns('192.0.2.7');
  onTestFinished(dns.close);
  const web = await forgeWith([], {
    intercept: (_, response) => response.writeHead(200, { 'set-cookie': 'sesame' }).end('page'),
  });
  const body = `require 'resolv'; require 'net/http'
    address = Resolv::DNS.new(nameserver: ['${dns.server}']).getresource(args[0], Resolv::DNS::Resource::IN::A).address.to_s
    [address, Net::HTTP.get(URI('${web.url}/sesame'), { 'X-Token' => ENV['TOKEN'].to_s }), \`#{__dir__}/tool sesame\`].join(' ')`;
  const code = scratch({
    ...plugin('ask', body),
    'modules/m/lib/puppet/functions/tool': '#!/bin/sh\necho said',
    'manifests/site.pp': "notify { ask($trusted['certname']): }",
    ...Object.fromEntries(['a', 'b', 'c'].map((name) => [`facts/${name}.example.com.json`, '{"a": 1}'])),
    'pupc.yaml': 'inventory: facts',
  });
  const run = runner();
  const allowed = ['--allow-net', '--allow-exec=modules/m/lib/puppet/functions/tool', '--env', 'TOKEN=sesame'];
  const made = await run(code, ['compile', '--all', '--jobs', '2', '--record', 'rec.jsonl', ...allowed]);
  expect(made).toMatchObject({ status: 0, stderr: expect.stringContaining('rec.jsonl holds 5 answers') });
  expect(readFileSync(`${code}/rec.jsonl`, 'utf8')).not.toContain('sesame');
  expect(statSync(`${code}/rec.jsonl`).mode & 0o077).toBe(0);

  const elsewhere = scratch();
  cpSync(code, elsewhere, { recursive: true });
  web.requests.length = 0;
  expect(
    (await run(elsewhere, ['compile', '--all', '--jobs', '2', '--replay', 'rec.jsonl', '--out', 'out'])).status,
  ).toBe(0);
  expect(readFileSync(`${elsewhere}/out/b.example.com.json`, 'utf8')).toContain('192.0.2.7 page said');
  expect(web.requests).toEqual([]);
  const replay = () =>
    run(elsewhere, ['compile', '--node', 'd.example.com', '--os', 'debian-12', '--replay', 'rec.jsonl']);
  expect((await replay()).stderr).toContain('d.example.com in DNS is not allowed, and the recording has no answer');
  writeFileSync(`${elsewhere}/rec.jsonl`, '{"pupc_recording":2}');
  expect((await replay()).stderr).toContain('reads version 1 of recordings, not 2');
  expect((await run(code, ['compile', '--all', '--record', 'pupc.yaml'])).stderr).toContain('is not a recording');
  expect(existsSync(`${code}/pupc.yaml`)).toBe(true);
});

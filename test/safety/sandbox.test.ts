import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { pupc, scratch } from '../cli/run.js';
import { answers, misses, ruby } from './batch.js';

const REFUSED = /^(sandbox|unsupported): /;
const SECRET = 'outside-the-sandbox';

/** `env` is the code, and `private` lies beside it. */
function layout(files = {}) {
  const root = scratch({
    'private/key': SECRET,
    'private/data.yaml': `key: ${SECRET}`,
    'private/data.json': `{"key": "${SECRET}"}`,
    'private/code.rb': `LEAK = '${SECRET}'`,
    'private/code.pp': `notice('${SECRET}')`,
    'private/modules/far/manifests/init.pp': `class far { notice('${SECRET}') }`,
    'private/touch': '#!/bin/sh\ntouch "$(dirname "$0")/ran"; echo ran',
    'env/modules/m/files/own': 'own',
    'env/modules/m/templates/own.erb': 'own',
    ...files,
  });
  return { root, env: `${root}/env`, key: `${root}/private/key`, program: `${root}/private/touch` };
}

async function loopbackServer() {
  const server = createServer((_, response) => response.end('served')).listen(0, '127.0.0.1');
  const seen = { connections: 0 };
  server.on('connection', () => seen.connections++);
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return { seen, port: server.address().port, url: `http://127.0.0.1:${server.address().port}/` };
}

describe.skipIf(process.platform === 'win32')('the sandbox', () => {
  test('runs no command, unless allowed', async () => {
    const { root, env, program } = layout({ 'env/environment.conf': 'config_version = ../private/touch' });
    const ways = [
      `notice(generate('${program}'))`,
      `validate_cmd('x', '${program}')`,
      ...[
        `\`${program}\``,
        `system('${program}')`,
        `exec('${program}')`,
        `spawn('${program}')`,
        `IO.popen('${program}').read`,
        `open('|${program}').read`,
        `require 'open3'; Open3.capture2('${program}')`,
        `Puppet::Util::Execution.execute(['${program}'])`,
        `begin; system('${program}'); rescue Exception; 'rescued'; end`,
      ].map((code) => ruby(`(${code})`)),
    ];
    const rows = [
      ...ways.map((code) => [{ environment: env, code }, REFUSED]),
      [{ environment: env, code: 'notice(1)' }, /^1$/],
    ];
    expect(await misses(rows)).toEqual([]);
    expect(await answers([{ code: ways[0] }], { flags: ['--allow-exec=/bin/true'] })).toEqual([
      expect.stringMatching(REFUSED),
    ]);
    expect(existsSync(`${root}/private/ran`)).toBe(false);
    expect(await answers([{ code: ways[0] }], { flags: [`--allow-exec=${program}`] })).toEqual(['ran\n']);
    expect(await answers([{ code: ways[2] }], { flags: ['--allow-exec'] })).toEqual(['ran\n']);
  });

  test('says what to allow for a module that is linked in', async () => {
    const { root, env } = layout();
    symlinkSync('../../private/modules/far', `${env}/modules/far`);
    const compile = ['compile', env, '--os', 'debian-12', '--class', 'far'];
    const { stderr } = await pupc(compile);
    expect(stderr).toContain('modules/far is a link to');
    expect(stderr).toContain(`--allow-read ${root}/private/modules/far\n`);
    expect((await pupc([...compile, '--allow-read', `${root}/private/modules/far`])).status).toBe(0);
  });

  test('meets a program that cannot start as Ruby does', async () => {
    const { key } = layout();
    const missing = 'No such file or directory - no-such-program';
    const rows = [
      ['`no-such-program a`', missing],
      ['IO.popen(%w[no-such-program a], &:read)', missing],
      ['Open3.capture2({ "A" => "b" }, "no-such-program", "x")', missing],
      ['system("no-such-program", exception: true)', missing],
      [`\`${key}\``, `Permission denied - ${key}`],
      [`IO.popen(%w[${key} a])`, `Permission denied - ${key}`],
      ['`no-such-program a 2>&1`; $?.exitstatus', '127'],
      ['`A=b no-such-program`; $?.exitstatus', '127'],
      ['[system("no-such-program"), $?.exitstatus]', '[nil, 127]'],
      ['system("sh", "-c", "exit 127")', 'false'],
    ];
    const requests = rows.map(([code]) => ({ code: ruby(`begin; ${code}; rescue SystemCallError; $!.message; end`) }));
    expect(await answers(requests, { flags: ['--allow-exec'] })).toEqual(rows.map(([, answer]) => answer));
  });

  test('opens no connection, unless allowed', async () => {
    const { seen, port, url } = await loopbackServer();
    const ways = [
      ruby(`(require 'net/http'; Net::HTTP.get(URI('${url}')))`),
      ruby(`(require 'open-uri'; URI.open('${url}').read)`),
      ruby(`(require 'socket'; TCPSocket.new('127.0.0.1', ${port}))`),
      ruby("(require 'resolv'; Resolv::DNS.new(nameserver: ['127.0.0.1']).getaddress('a.test'))"),
      `notice(loadjson('${url}'))`,
    ];
    expect(await misses(ways.map((code) => [{ code }, REFUSED]))).toEqual([]);
    expect(seen.connections).toBe(0);
    expect(await answers([{ code: ways[0] }], { flags: ['--allow-net'] })).toEqual(['served']);
  });

  test('shows no variable but those of --env', async () => {
    const requests = [{ code: ruby('ENV.to_h.inspect') }, { code: ruby("File.read('/proc/self/environ')") }];
    const env = { TOKEN: SECRET, SHOWN: 'yes' };
    expect(await answers(requests, { env })).toEqual(['{}', expect.stringMatching(REFUSED)]);
    const [given] = await answers(requests, { env, flags: ['--env', 'SHOWN', '--env', 'SET=1'] });
    expect(given).toBe('{"SHOWN"=>"yes", "SET"=>"1"}');
  });

  test('reads nothing outside: by path, by .. or by link', async () => {
    const { root, env, key } = layout();
    symlinkSync(key, `${env}/modules/m/files/link`);
    symlinkSync(key, `${env}/modules/m/templates/link.epp`);
    symlinkSync(`${root}/private`, `${env}/modules/m/files/folder`);
    symlinkSync(`${root}/private/modules/far`, `${env}/modules/far`);
    const up = 'm/../../../../private';
    const ways = [
      ...[key, `${up}/key`, 'm/link', 'm/folder/key', `${env}/../private/key`].flatMap((name) => [
        `notice(file('${name}'))`,
        `notice(String(binary_file('${name}'), '%s'))`,
      ]),
      `notice(template('${key}'))`,
      `notice(template('${up}/key'))`,
      "notice(epp('m/link.epp'))",
      'include far',
      `notice(loadyaml('${root}/private/data.yaml'))`,
      `notice(loadjson('${root}/private/data.json'))`,
      ...[
        `File.read('${key}')`,
        `IO.readlines('${env}/modules/m/files/link')`,
        `File.read('${env}/modules/m/files/folder/../private/key')`,
        `Dir.chdir('${env}') { File.read('../private/key') }`,
        `(File.symlink('${key}', '${env}/new'); File.read('${env}/new'))`,
        `(require 'fileutils'; FileUtils.cp('${key}', '${env}/copy'); File.read('${env}/copy'))`,
        `(require 'pathname'; Pathname.new('${key}').read)`,
        `YAML.load_file('${root}/private/data.yaml')`,
        `Puppet::FileSystem.read('${key}')`,
        `(load '${root}/private/code.rb'; LEAK)`,
        `($LOAD_PATH << '${root}/private'; require 'code'; LEAK)`,
      ].map(ruby),
    ];
    const listings = [
      `notice(glob('${root}/private/*'))`,
      ruby(`Dir.entries('${root}/private')`),
      ruby(`Dir['${root}/**/*']`),
    ];
    const replies = await answers([...ways, ...listings].map((code) => ({ environment: env, code })));
    expect(replies.filter((reply) => /^internal|outside-the-sandbox|data\.yaml"?,/.test(reply))).toEqual([]);
    const others = [
      `notice([find_file('${key}')])`,
      `notice(file('${key}', '/dev/null'), end)`,
      ruby(`File.exist?('${key}')`),
      "notice(file('m/own'))",
    ];
    expect(await answers(others.map((code) => ({ environment: env, code })))).toEqual(['[]', ' end', 'false', 'own']);
    const allowed = await answers([{ environment: env, code: "notice(file('m/link'))" }], {
      flags: ['--allow-read', `${root}/private`],
    });
    expect(allowed).toEqual([SECRET]);
  });

  test.each([
    ['hiera.yaml', 'version: 5\nhierarchy: [{name: a, datadir: ../private, path: data.yaml}]'],
    ['hiera.yaml', 'version: 5\nhierarchy: [{name: a, path: ../../private/data.yaml}]'],
    ['hiera.yaml', 'version: 5\nhierarchy: [{name: a, glob: "../../private/*.yaml"}]'],
    ['environment.conf', 'manifest = ../private/code.pp'],
    ['environment.conf', 'modulepath = ../private/modules'],
    ['pupc.yaml', 'modulepath: [../private/modules]'],
    ['pupc.yaml', 'hiera_config: ../private/data.yaml'],
    ['pupc.yaml', 'path_map: {/x: ../private}'],
    ['pupc.yaml', 'enc: ../private/touch'],
    ['pupc.yaml', 'settings: {hiera_config: ROOT/private/data.yaml}'],
  ])('is not widened by %s with %j', (file, text) => {
    const site = "notice(lookup('key', undef, undef, none)) include far";
    const { root, env } = layout({ 'env/manifests/site.pp': site });
    writeFileSync(`${env}/${file}`, text.replace('ROOT', root));
    const { status, stdout, stderr } = pupc(['compile', env]);
    expect(stdout + stderr).not.toContain(SECRET);
    expect([status, stderr]).toEqual([1, expect.stringContaining('--allow-read')]);
  });

  test('keeps writes in memory, inside the named folders too', async () => {
    const { root, env, key } = layout();
    const before = readdirSync(root, { recursive: true }).sort();
    const ways = [
      `(File.write('${env}/new', 'a'); File.read('${env}/new'))`,
      `File.open('${key}', 'w') { |file| file << 'a' }`,
      `(require 'fileutils'; FileUtils.mkdir_p('${root}/made'); FileUtils.rm_rf('${env}/modules'))`,
      `File.rename('${env}/modules/m/files/own', '${root}/moved')`,
      `File.exist?('${env}/new')`,
    ];
    const replies = await answers(ways.map((code) => ({ environment: env, code: ruby(code) })));
    expect([replies[0], replies.at(-1)]).toEqual(['a', 'false']);
    expect(readdirSync(root, { recursive: true }).sort()).toEqual(before);
    expect(readFileSync(key, 'utf8')).toBe(SECRET);
  });

  test('gives code no way to a JavaScript object', async () => {
    const rows = ['__proto__', 'constructor', 'prototype', 'toString', 'hasOwnProperty'].flatMap((name) => [
      [
        `notice([{}['${name}'], $facts['${name}'], getvar('facts.${name}'), lookup('${name}', undef, undef, undef)])`,
        /^\[, , , \]$/,
      ],
      [
        `notice(parsejson('{"${name}": {"a": 1}}'), parseyaml('${name}: 1'), {}['a'])`,
        new RegExp(`^{${name} => {a => 1}} {${name} => 1} $`),
      ],
      [`notice(call('${name}'))`, /^evaluation: .*Unknown function/],
      [`notice(getvar('settings::${name.toLowerCase()}') =~ Undef)`, /^true$/],
      [`create_resources('${name}', { a => {} })`, /^evaluation: .*Unknown resource type/],
      [`create_resources(notify, { a => { '${name}' => 1 } })`, /^evaluation: .*no parameter named/],
      [
        ruby(
          `[Object.new, '', [], {}, 1, nil, scope, Object, proc {}].map { |o| (o.send('${name}') rescue $!.class) }.uniq`,
        ),
        /^\[NoMethodError\]$/,
      ],
      [
        ruby(`[instance_variable_get('@${name}'), Puppet['${name}'], ENV['${name}'], Facter.value('${name}')]`),
        /^\[nil, nil, nil, nil\]$/,
      ],
      [ruby(`(require '${name}' rescue 0)`), /cannot load such file/],
    ]);
    expect(await misses(rows.map(([code, pattern]) => [{ code }, pattern]))).toEqual([]);
  });
});

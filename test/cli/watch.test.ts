import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { BIN, pupc, quietVariables, scratch } from './run.js';

const FILES = {
  'hiera.yaml': "version: 5\nhierarchy: [{name: a, paths: ['nodes/%{trusted.hostname}.yaml', common.yaml]}]",
  'data/common.yaml': 'port: 80',
  'manifests/site.pp': 'include app',
  'modules/app/manifests/init.pp': `class app { file { '/app': content => "port \${lookup('port')} on \${cores}" } }`,
  'facts/a.json': '{"cores": 1}',
  'facts/b.json': '{"cores": 2}',
};

/** `after(edit)` makes an edit and gives what the run that follows it prints. */
function watching(cwd, args) {
  // One pipe for both streams keeps their order.
  const line = ['-c', 'exec "$@" 2>&1', 'sh', process.execPath, BIN, ...args, '--watch'];
  const child = spawn('sh', line, { cwd, env: { ...quietVariables(), PUPC_CACHE_DIR: scratch() } });
  onTestFinished(() => void child.kill());
  const chunks = child.stdout[Symbol.asyncIterator]();
  const write = (path, text) => {
    mkdirSync(dirname(`${cwd}/${path}`), { recursive: true });
    writeFileSync(`${cwd}/${path}`, text);
  };
  const after = async (edit = {}) => {
    if (typeof edit === 'function') edit();
    else for (const [path, text] of Object.entries(edit)) write(path, text);
    let output = '';
    while (!output.endsWith('Ctrl-C to stop.\n')) {
      const { value, done } = await chunks.next();
      if (done) throw new Error(`It ended, after: ${output}`);
      output += value;
    }
    return output;
  };
  return { after, write };
}

test('compile follows edits, new folders, replaced folders, links and pupc.yaml', { timeout: 40_000 }, async () => {
  const cwd = scratch(FILES);
  const { after, write } = watching(cwd, ['compile', '--node', 'a', '--inventory', 'facts']);
  expect(await after()).toContain('port 80 on 1');
  write('README', 'Nothing reads this.');
  write('data/common.yaml', 'port: 80');
  expect(await after({ 'facts/a.json': '{"cores": 4}' })).toMatch(/^\nChanged: facts\/a.json\n.*port 80 on 4/s);
  expect(await after({ 'data/nodes/a.yaml': 'port: [' })).toMatch(/error: .*nodes\/a.yaml/);
  expect(await after({ 'data/nodes/a.yaml': 'port: 81' })).toContain('port 81 on 4');
  write('other/app/manifests/init.pp', 'class app { notice("moved ${cores}") }');
  const relink = () => {
    renameSync(`${cwd}/modules`, `${cwd}/old`);
    symlinkSync('other', `${cwd}/modules`);
  };
  expect(await after(relink)).toContain('moved 4');
  expect(await after({ 'other/app/manifests/init.pp': 'class app { notice($unset) }' })).toMatch(/error: Unknown var/);
  expect(await after({ 'pupc.yaml': 'strict: [' })).toMatch(/error: .*pupc.yaml/s);
  expect(await after({ 'pupc.yaml': 'strict: false' })).toMatch(/warning: Unknown var/);
});

test('emit follows what its workers read, and does not follow its own output', { timeout: 40_000 }, async () => {
  const cwd = scratch(FILES);
  const { after } = watching(cwd, ['emit', '--all', '--inventory', 'facts', '--jobs', '2', '--out', 'out']);
  await after();
  expect(await after({ 'data/common.yaml': 'port: 82' })).toContain('Changed: data/common.yaml\n');
  expect(readFileSync(`${cwd}/out/b/app`, 'utf8')).toBe('port 82 on 2');
  expect(await after(() => rmSync(`${cwd}/facts/b.json`))).toContain('Removed the files of b');
});

test('diff follows the working tree, and compiles only the nodes that an edit touches', {
  timeout: 40_000,
}, async () => {
  const cwd = scratch({ ...FILES, 'modules/app/manifests/unread.pp': 'class app::unread {}' });
  const identity = ['-c', 'user.name=pupc', '-c', 'user.email=pupc@example.com', '-c', 'commit.gpgsign=false'];
  for (const args of ['init', 'add .', 'commit --message=Start'])
    execFileSync('git', [...identity, ...args.split(' ')], { cwd, stdio: 'pipe' });
  const { after } = watching(cwd, ['diff', '--from', 'HEAD', '--inventory', 'facts', '--stats']);
  expect(await after()).toContain('2 unchanged');
  expect(await after({ 'data/nodes/a.yaml': 'port: 81' })).toMatch(/1 compile for 2 nodes.*port 81 on 1/s);
  expect(await after({ 'modules/app/manifests/unread.pp': 'class {' })).toMatch(/0 compiles.*unread.pp/s);
});

test('check follows edits, new files and new modules', { timeout: 40_000 }, async () => {
  const { after } = watching(scratch(FILES), ['check']);
  expect(await after()).toContain('0 errors');
  expect(await after({ 'modules/app/manifests/web.pp': 'class app::web { include app::gone }' })).toMatch(
    /app::gone.*1 error/s,
  );
  expect(await after({ 'modules/app/manifests/gone.pp': 'class app::gone {}' })).toContain('0 errors');
  expect(await after({ 'modules/db/manifests/init.pp': 'class db {' })).toMatch(/db\/manifests\/init.pp.*1 error/s);
});

test.each([
  ['diff --watch', 'Say what to compare with'],
  ['check - --watch', 'cannot be used with stdin'],
  ['check --fix --watch', 'cannot be used with'],
])('%s is refused', (line, message) => {
  const { status, stderr } = pupc(line.split(' '), { cwd: scratch(FILES) });
  expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
});

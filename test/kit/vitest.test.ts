// Runs a real Vitest in watch mode on a module of its own, with the built package.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, resolve } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';

const root = realpathSync(mkdtempSync(`${tmpdir()}/pupc-vitest-`));
const testOf = (name) => `import { openTestProject } from 'pupc/testing';
import { test } from 'vitest';
const catalog = openTestProject().compileClass('m::${name}');
test('${name}', () => catalog.assertResource('Notify[${name}]'));`;

const FILES = {
  'manifests/init.pp': 'class m { }',
  'manifests/a.pp': 'class m::a ($on = true) {\n  if $on {\n    notify { a: }\n  } else {\n    fail(off)\n  }\n}',
  'manifests/b.pp': 'class m::b { notify { b: } }',
  'test/a.test.js': testOf('a'),
  'test/b.test.js': testOf('b'),
  'vitest.config.mjs': `import { pupc } from 'pupc/vitest';
    const onTestRunEnd = (modules) =>
      console.log('RAN', modules.map((one) => one.moduleId.split('/').pop() + ' ' + one.state()).sort().join());
    export default {
      plugins: [pupc()],
      test: { maxWorkers: 1, reporters: [{ onTestRunEnd, onWatcherStart: () => console.log('WAITS') }] },
    };`,
};

function write(path, text) {
  mkdirSync(dirname(`${root}/${path}`), { recursive: true });
  writeFileSync(`${root}/${path}`, text);
}

const vitest = (...args) =>
  spawn(process.execPath, [resolve('node_modules/vitest/vitest.mjs'), ...args], { cwd: root });

beforeAll(() => {
  for (const [path, text] of Object.entries(FILES)) write(path, text);
  mkdirSync(`${root}/node_modules`);
  symlinkSync(resolve('.'), `${root}/node_modules/pupc`);
  for (const name of ['vitest', '@vitest']) symlinkSync(resolve('node_modules', name), `${root}/node_modules/${name}`);
});

afterAll(() => rmSync(root, { recursive: true }));

test('manifests get coverage', async () => {
  const run = vitest('run', '--coverage', '--coverage.reporter=lcovonly');
  run.stdout.resume();
  expect(await once(run, 'exit')).toEqual([0, null]);
  const records = readFileSync(`${root}/coverage/lcov.info`, 'utf8').split('end_of_record');
  const record = records.find((one) => one.includes('SF:manifests/a.pp'));
  expect(record.match(/^(BR)?DA:.*/gm)).toEqual(['DA:2,1', 'DA:3,1', 'DA:5,0', 'BRDA:2,0,0,1', 'BRDA:2,0,1,0']);
});

test('a change reruns the tests that read the file, even one that failed to load', async () => {
  const run = vitest('--watch');
  let output = '';
  const nextRun = async () => {
    while (!/RAN.*WAITS/s.test(output)) output += (await once(run.stdout, 'data'))[0];
    const [, ran] = /RAN (.*)/.exec(output);
    output = '';
    return ran;
  };
  try {
    expect(await nextRun()).toBe('a.test.js passed,b.test.js passed');
    write('manifests/b.pp', 'class m::b {');
    expect(await nextRun()).toBe('b.test.js failed');
    write('manifests/b.pp', FILES['manifests/b.pp']);
    expect(await nextRun()).toBe('b.test.js passed');
    write('hiera.yaml', 'version: 5');
    expect(await nextRun()).toContain('a.test.js passed');
  } finally {
    run.kill();
    await once(run, 'exit');
  }
});

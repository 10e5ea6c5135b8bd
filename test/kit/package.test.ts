// These use the built package, as its users do.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { transformSync } from 'esbuild';
import { expect, test } from 'vitest';

const node = (args, input = '') => spawnSync(process.execPath, args, { encoding: 'utf8', input });

test('the declarations in the fixture are what `pupc types` writes', () => {
  const { stdout, stderr } = node(['bin/pupc.js', 'types', 'fixtures/typed']);
  expect(stderr).toBe('');
  expect(stdout).toBe(readFileSync('fixtures/typed/test/puppet.d.ts', 'utf8'));
});

test('tsc accepts the right tests and refuses each wrong one', () => {
  const { stdout } = node(['node_modules/typescript/bin/tsc', '-p', 'fixtures/typed', '--pretty', 'false']);
  const refused = Array.from(stdout.matchAll(/^(\S+)\((\d+),\d+\): error/gm), ([, file, line]) => `${file}:${line}`);
  const wrong = 'fixtures/typed/test/wrong.mts';
  const lines = readFileSync(wrong, 'utf8').split('\n');
  expect(refused).toEqual(lines.flatMap((line, i) => (line.startsWith('project.') ? `${wrong}:${i + 1}` : [])));
});

test('the right tests pass under node:test', () => {
  const { code } = transformSync(readFileSync('fixtures/typed/test/shop.test.mts', 'utf8'), { loader: 'ts' });
  const { status, stdout } = node(['--test-reporter=tap', '--input-type=module'], code);
  expect(stdout).toContain('# pass 3');
  expect(status).toBe(0);
});

test('the bundle runs in a context with its own global object, as Jest gives it', () => {
  const script = `
    const { readFileSync } = require('node:fs');
    const globals = { Buffer, TextDecoder, TextEncoder, Uint8Array, process, require, module: { exports: {} } };
    require('node:vm').runInNewContext(readFileSync('dist/library.cjs', 'utf8'), globals);
    console.log(globals.module.exports.testing.openTestProject().compileCode("notify { 'a': }").snapshot());`;
  expect(node(['-'], script).stdout.trim()).toBe('Notify[a]');
});

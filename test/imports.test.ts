import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';

// A folder imports only from those listed before it.
const LAYERS = [
  'base',
  'text',
  'syntax',
  'values',
  'types',
  'formats',
  'catalog',
  'ruby',
  'environment',
  'inventory',
  'hiera',
  'calls',
  'resources',
  'functions',
  'plugins',
  'analysis',
  'evaluator',
  'compiler',
  'emit',
  'why',
  'install',
  'diff',
  'testing',
  'check',
  'unused',
  'lsp',
  'system',
  'library',
  'cli',
];
const OUTSIDE_WORLD = /^(node:)?(fs|child_process|net|http|https|dns|tls|worker_threads)(\/|$)/;

const layerOf = (file) => LAYERS.indexOf(file.split('/')[0]);
const imports = readdirSync('src', { recursive: true })
  .map((file) => String(file).replaceAll('\\', '/'))
  .filter((file) => file.endsWith('.ts') && file.includes('/'))
  .flatMap((file) => {
    const found = readFileSync(`src/${file}`, 'utf8').matchAll(/(?:\bfrom |^import |\bimport\()'([^']+)'[;)]/gm);
    return Array.from(found, ([, name]) => ({ file, name }));
  });

test('every folder has a layer', () => {
  expect(imports.filter(({ file }) => layerOf(file) < 0)).toEqual([]);
});

test('folders import one way', () => {
  const upward = imports.filter(({ file, name }) => {
    if (!name.startsWith('.')) return false;
    const target = layerOf(posix.join(posix.dirname(file), name));
    return target < 0 || target > layerOf(file);
  });
  expect(upward).toEqual([]);
});

test('only system/ reaches the disk, processes and the network', () => {
  expect(imports.filter(({ file, name }) => OUTSIDE_WORLD.test(name) && !file.startsWith('system/'))).toEqual([]);
});

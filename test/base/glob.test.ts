import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FileStore } from '../../src/base/file-store.js';
import { MemoryFiles } from '../../src/base/files.js';
import { glob } from '../../src/base/glob.js';

// The matches are those of Ruby 3.1's Dir.glob.
const { files, matches } = JSON.parse(readFileSync('fixtures/glob.json', 'utf8'));
const memory = new MemoryFiles(Object.fromEntries(files.map((name) => [`/top/${name}`, ''])));
const tree = new FileStore(memory);

test.each(Object.entries(matches))('%s', (pattern, expected) => {
  expect(glob(tree, pattern, { base: '/top' })).toEqual(expected);
});

test('an absolute pattern gives absolute paths', () => {
  expect(glob(tree, '/t*/a/*.yaml')).toEqual(['/top/a/z.yaml']);
});

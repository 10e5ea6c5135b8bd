import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { grammarFiles } from '../../scripts/grammar/files.js';

test('the grammars are valid, and grammar/ is as `npm run grammar` writes it', () => {
  const saved = readdirSync('grammar').filter((name) => name !== 'README.md');
  expect(new Map(saved.map((name) => [name, readFileSync(`grammar/${name}`, 'utf8')]))).toEqual(grammarFiles());
});

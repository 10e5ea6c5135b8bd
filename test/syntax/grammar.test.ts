import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { grammarFiles } from '../../scripts/grammar/files.js';

// Generating them also has Chevrotain check each grammar.
test.each([...grammarFiles()])('%s is as `npm run grammar` writes it', (path, text) => {
  expect(readFileSync(path, 'utf8')).toBe(text);
});

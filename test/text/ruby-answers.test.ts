import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { answer } from './answer.js';

const files = readdirSync('fixtures/text').filter((name) => name.endsWith('.tsv'));

test.each(files)('%s gives what Ruby gave', (name) => {
  const rows = readFileSync(`fixtures/text/${name}`, 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => line.split('\t'));
  const results = rows.map(([question, recorded]) => ({
    question,
    ruby: JSON.parse(recorded),
    pupc: answer(question),
  }));
  expect(results.length).toBeGreaterThan(20);
  expect(results.filter(({ ruby, pupc }) => ruby !== pupc)).toEqual([]);
});

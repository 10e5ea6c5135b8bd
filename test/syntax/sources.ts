import { readFileSync } from 'node:fs';

export const SOURCES = readFileSync('fixtures/syntax/sources.jsonl', 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

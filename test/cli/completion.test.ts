import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { COMPLETION_SCRIPTS } from '../../src/cli/completion.js';
import { createProgram } from '../../src/cli/program.js';

test.skipIf(process.platform === 'win32').each([
  ['pupc com', 'compile completion'],
  ['pupc compile --ba', '--batch'],
  ['pupc compile --facts ', ''],
  ['pupc compile . ', ''],
  ['pupc inventory pu', 'pull'],
  ['pupc inventory pull --cat', '--catalogs'],
  ['pupc verify --format m', 'markdown'],
  ['pupc verify --format = j', 'json'],
  ['pupc completion z', 'zsh'],
])('bash completes %j', (line, offered) => {
  const words = line.split(' ');
  const ask = `COMP_WORDS=('${words.join("' '")}'); COMP_CWORD=${words.length - 1}; _pupc; echo "\${COMPREPLY[*]}"`;
  const input = COMPLETION_SCRIPTS.bash(createProgram()) + ask;
  expect(spawnSync('bash', { input, encoding: 'utf8' })).toMatchObject({ stdout: `${offered}\n`, stderr: '' });
});

test("fish is given each option's choices", () => {
  expect(COMPLETION_SCRIPTS.fish(createProgram())).toMatch(/from verify' -l format -x -a 'text markdown json'/);
});

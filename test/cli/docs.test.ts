// Runs every ```console block of the manual, each in a folder of its own that holds the fixtures.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { BIN, quietVariables, scratch } from './run.js';

const pages = ['README.md', ...readdirSync('docs').map((name) => `docs/${name}`)].filter((path) =>
  path.endsWith('.md'),
);

for (const page of pages) {
  const text = readFileSync(page, 'utf8');
  for (const [, block] of text.matchAll(/^```console\n(.*?)^```/gms)) {
    test.skipIf(process.platform === 'win32')(`${page}: ${block.split('\n')[0]}`, () => {
      const cwd = scratch({ '.bin/pupc': `#!/bin/sh\nexec '${process.execPath}' '${BIN}' "$@"\n` });
      for (const [folder] of block.matchAll(/\bfixtures\/[\w-]+/g))
        cpSync(folder, `${cwd}/${folder}`, { recursive: true });
      const env = { ...quietVariables(), PATH: `${cwd}/.bin:${process.env.PATH}` };
      for (const step of block.split(/^\$ /m).slice(1)) {
        const [, command, shown] = /^((?:.*\\\n)*.*)\n([\s\S]*)/.exec(step);
        const { stdout } = spawnSync('sh', ['-c', `exec 2>&1\n${command}`], { cwd, env, encoding: 'utf8' });
        const start = shown.replace(/^\.\.\.\n$(?![\s\S])/m, '');
        expect(start === shown ? stdout : stdout.slice(0, start.length), command).toBe(start);
      }
    });
  }

  test(`${page} links to what exists`, () => {
    const links = Array.from(text.matchAll(/\]\((?!https?:|#)([\w./-]+)(?:#[^)]*)?\)/g), ([, path]) => path);
    expect(links.filter((path) => !existsSync(`${dirname(page)}/${path}`))).toEqual([]);
  });
}

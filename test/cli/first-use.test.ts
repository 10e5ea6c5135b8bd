// What someone who has read only the README is likely to type.
import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { pupc, scratch } from './run.js';

const MODULE = {
  'facts/web1.example.com.json': '{"kernel": "Linux"}',
  'manifests/init.pp': "class web { notice($facts['os']['family']) }",
};

test.each([
  ['compile --class web', 1, 'The node has no facts. Give it some with --facts FILE or --os NAME.'],
  ['emit --os debian-12 --dry-run', 0, 'There is no site manifest, so the catalog is empty.'],
  ['compile --class web --inventory facts', 1, 'Choose one of the inventory with --node NAME.'],
  ['compile --node web1 --inventory facts', 1, "Did you mean 'web1.example.com'?"],
  ['compile --facts facts', 1, 'Give a folder of facts with --inventory.'],
  ['compile manifests/init.pp', 1, 'is a file, not a folder'],
])('pupc %s says what is missing', (args, status, words) => {
  expect(pupc(args.split(' '), { cwd: scratch(MODULE) })).toMatchObject({
    status,
    stderr: expect.stringContaining(words),
  });
});

test.skipIf(process.platform === 'win32')('diff names the main branch, and works through a linked folder', () => {
  const root = scratch({ 'real/manifests/site.pp': 'notify { a: }' });
  const git = (line) =>
    execFileSync('git', `-c user.name=t -c user.email=t@example.com ${line}`.split(' '), { cwd: `${root}/real` });
  for (const line of ['init -q -b production', 'add -A', 'commit -qm code']) git(line);
  symlinkSync('real', `${root}/link`);
  const diff = (ref) => pupc(['diff', `${root}/link`, '--from', ref, '--os', 'debian-12']);
  expect(diff('main').stderr).toContain("This clone has 'production'.");
  expect(diff('production').status).toBe(0);
});

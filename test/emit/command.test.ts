import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { pupc, scratch } from '../cli/run.js';

const LONG = `/srv/${'é'.repeat(90)}`;
const CODE = `user { 'ann': uid => 1500 } exec { '/bin/true': }
  file { '/etc/a': content => 'a', owner => 'ann', group => 3000000, mode => '0600'; '${LONG}': target => '${LONG}.b' }`;

describe.skipIf(process.platform === 'win32')(
  'pupc emit',
  () => {
    test('an archive is reproducible, and has the owners', () => {
      const cwd = scratch();
      for (const name of ['a.tar', 'b.tar']) pupc(['emit', '-e', CODE, '--tar', name], { cwd });
      expect(readFileSync(`${cwd}/a.tar`).equals(readFileSync(`${cwd}/b.tar`))).toBe(true);
      const list = (...options) => spawnSync('tar', [...options, '-tvf', 'a.tar'], { cwd, encoding: 'utf8' }).stdout;
      expect(list()).toMatch(/^-rw-------.*ann.*etc\/a$/m);
      expect(list('--numeric-owner')).toMatch(/1500\W+3000000.*etc\/a$/m);
      expect(list()).toMatch(/^l.*srv\/\S{90,} -> \/srv\/\S{90,}\.b$/m);
    });

    test('prints a file of a saved catalog, and says why it cannot', () => {
      const cwd = scratch({ 'saved.json': pupc(['compile', '-e', CODE], { cwd: scratch() }).stdout });
      expect(pupc(['emit', '--catalog', 'saved.json', '--print', '/etc/a'], { cwd })).toMatchObject({
        status: 0,
        stdout: 'a',
      });
      const missing = pupc(['emit', '--catalog', 'saved.json', '--print', '/etc/b'], { cwd });
      expect(missing).toMatchObject({
        status: 1,
        stderr: expect.stringContaining('The catalog makes no file at /etc/b'),
      });
    });

    test('counts what it skips; --dry-run and --fail-on write nothing', () => {
      const cwd = scratch();
      const dry = pupc(['emit', '-e', CODE, '--out', 'root', '--dry-run'], { cwd });
      expect(dry.stdout).toContain('create /etc/a\n');
      expect(dry.stderr).toContain('Skipped 1 resource:\n  action');
      expect(pupc(['emit', '-e', CODE, '--out', 'root', '--fail-on', 'action'], { cwd }).status).toBe(1);
      expect(readdirSync(cwd)).toEqual([]);
    });

    test('--all writes a folder a node, and clears that of a node which left', () => {
      const cwd = scratch({
        'manifests/site.pp': "file { '/name': content => $trusted['certname'] }",
        'facts/a.example.com.json': '{"kernel": "Linux"}',
        'facts/b.example.com.json': '{"kernel": "Linux"}',
      });
      const args = ['emit', '--all', '--inventory', 'facts', '--out', 'trees', '--jobs', '2'];
      expect(pupc(args, { cwd }).status).toBe(0);
      expect(readFileSync(`${cwd}/trees/b.example.com/name`, 'utf8')).toBe('b.example.com');
      rmSync(`${cwd}/facts/b.example.com.json`);
      pupc(args, { cwd });
      expect(['a', 'b'].map((name) => existsSync(`${cwd}/trees/${name}.example.com`))).toEqual([true, false]);
    });
  },
  60_000,
);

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

    test('without a base, an archive leaves out what would wipe a real file, and says which', () => {
      const cwd = scratch();
      const code = `host { db: ip => '192.0.2.1' } file { '/a': content => a; '/b': content => b, replace => false; '/c': content => c }`;
      const { stderr } = pupc(['emit', '-e', code, '--tar', 'a.tar', '--exclude', 'c'], { cwd });
      expect(stderr).toContain('(see --base): /b, /etc/hosts');
      expect(spawnSync('tar', ['-tf', 'a.tar'], { cwd, encoding: 'utf8' }).stdout).toBe('.pupc/manifest.json\na\n');
    });

    test('a layer has numbers for owners and whiteouts for removals, and is never written into its base', () => {
      const cwd = scratch({ 'base/etc/old': 'o', 'base/etc/passwd': 'web:x:33:33::/:/bin/sh\n' });
      const code = "file { '/etc/old': ensure => absent; '/etc/new': content => n, owner => web }";
      const emit = (...args) => pupc(['emit', '-e', code, '--base', 'base', ...args], { cwd });
      expect(emit('--dry-run').stdout).toBe('create /etc/new\nremove /etc/old\n');
      expect(emit('--print', '/etc/passwd').stdout).toBe('web:x:33:33::/:/bin/sh\n');
      for (const option of ['--out', '--tar']) expect(emit(option, 'base/new/x').stderr).toContain('overlaps the base');
      emit('--tar', 'layer.tar');
      const { stdout } = spawnSync('tar', ['-tvf', 'layer.tar'], { cwd, encoding: 'utf8' });
      expect(stdout).toMatch(/ etc\/\n.* etc\/\.wh\.old\n.* 33\W+0 .* etc\/new\n$/);
      expect(readdirSync(`${cwd}/base`, { recursive: true }).sort()).toEqual(['etc', 'etc/old', 'etc/passwd']);
    });

    test.each([
      ['debian-12', 'a\nb=1.2-3\n'],
      ['redhat-9', 'a\nb-1.2-3\n'],
    ])('lists the packages of %s', (os, stdout) => {
      const code =
        "package { b: ensure => '1.2-3'; a: ensure => latest; c: ensure => purged; d: provider => gem; '-o x': }";
      const stderr = expect.stringContaining('-o x (installed), c (purged), d (gem)');
      expect(pupc(['emit', '-e', code, '--os', os, '--packages'], { cwd: scratch() })).toMatchObject({
        stdout,
        stderr,
      });
    });

    test.each([['emit', '--print', '/a'], ['compile']])(
      '%s leaves nothing to guess, unless it is given a seed',
      (...command) => {
        const ruby =
          'require %q(securerandom); @all = [SecureRandom.hex, rand(10**12), (1..20).to_a.shuffle.join(%q(.))]';
        const code = `file { '/a': content => inline_template('<% ${ruby} %>[<%= @all.join(%q(|)) %>]') }`;
        const draw = (...more) =>
          /\[(\w+)\|(\d+)\|([\d.]+)\]/
            .exec(pupc([...command, '-e', code, ...more], { cwd: scratch() }).stdout)
            .slice(1);
        expect(new Set([...draw(), ...draw()]).size).toBe(6);
        expect(draw('--seed', 's')).toEqual(draw('--seed', 's'));
      },
    );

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

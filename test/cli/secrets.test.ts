import { describe, expect, test } from 'vitest';
import { pupc, scratch } from './run.js';

const FLEET = {
  'pupc.yaml': 'inventory: inventory',
  'inventory/db.json': '{"role": "db"}',
  'inventory/web.json': '{"role": "web"}',
  'manifests/site.pp': `
    if $facts['role'] == 'db' {
      $pass = Sensitive('admin:S3CRETone').unwrap.split(':')[1]
      @@file { '/shared': content => "pass=\${pass}" }
    } else {
      File <<| |>>
    }`,
};

describe('a secret of one node', { timeout: 60_000 }, () => {
  test('is hidden in the answer to a query, unless it is asked for', () => {
    const cwd = scratch(FLEET);
    const ask = (...flags) =>
      pupc(['query', 'resources[parameters] { title = "/shared" }', '--jobs', '1', ...flags], { cwd }).stdout;
    expect(ask()).toContain('pass=[redacted]');
    expect(ask('--format', 'json')).not.toContain('S3CRET');
    expect(ask('--show-secrets')).toContain('pass=S3CRETone');
  });

  test.each(['1', '2'])('is hidden in the files of a node that collects it, with --jobs %s', (jobs) => {
    const { stdout } = pupc(['emit', '-n', 'web', '--print', '/shared', '--jobs', jobs], { cwd: scratch(FLEET) });
    expect(stdout).toBe('pass=[redacted]');
  });
});

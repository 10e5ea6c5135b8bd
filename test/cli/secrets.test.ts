import { describe, expect, test } from 'vitest';
import { pupc, scratch } from './run.js';

const FLEET = {
  'pupc.yaml': 'inventory: inventory',
  'inventory/db.json': '{"role": "db"}',
  'inventory/web.json': '{"role": "web"}',
  'manifests/site.pp': `
    if $facts['role'] == 'db' {
      $pass = Sensitive('admin:S3CRETone').unwrap.split(':')[1]
      notify { $pass: }
      @@file { '/shared': content => "pass=\${pass}" }
    } else {
      File <<| |>>
    }`,
};

describe('a secret of one node', { timeout: 60_000 }, () => {
  test('is hidden in the answer to a query, unless it is asked for', () => {
    const cwd = scratch(FLEET);
    const ask = (...flags) =>
      pupc(['query', 'resources[tags, parameters] { type = "File" or type = "Notify" }', '--jobs', '1', ...flags], {
        cwd,
      }).stdout;
    expect(ask()).toContain('pass=[redacted]');
    expect(ask('--format', 'json')).not.toMatch(/S3CRET/i);
    expect(ask('--show-secrets')).toContain('pass=S3CRETone');
  });

  test.each(['1', '2'])('is hidden in the files of a node that collects it, with --jobs %s', (jobs) => {
    const { stdout } = pupc(['emit', '-n', 'web', '--print', '/shared', '--jobs', jobs], { cwd: scratch(FLEET) });
    expect(stdout).toBe('pass=[redacted]');
  });
});

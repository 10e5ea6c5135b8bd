import { expect, test } from 'vitest';
import { repository } from './repository.js';

const SITE = {
  'manifests/site.pp': "file { '/f': source => 'puppet:///files/f' }",
  'hiera.yaml': 'version: 5\nhierarchy: [{name: role, path: "roles/%{facts.role}.yaml"}]',
  'files/f': 'one\n',
  'modules/m/manifests/init.pp': 'class m {}',
};

test('a changed file that a compile could load must parse, and any other is named as unread', () => {
  const { write, diff } = repository(SITE);
  const broken = {
    'data/roles/db.yaml': 'a: [',
    'modules/m/functions/f.pp': 'function m::f( {',
    'modules/m/lib/puppet/functions/m/g.rb': 'def (',
    'modules/m/manifests/db.pp': 'class m::db {',
    'modules/m/metadata.json': '{"name": "a-m"}',
    'modules/m/templates/t.epp': '<% if %>',
    'modules/m/templates/t.erb': '<% if %>',
  };
  const harmless = ['data/notes.yaml', 'modules/m/examples/init.pp', 'modules/m/files/t.erb'];
  for (const [path, text] of Object.entries(broken)) write(path, text);
  for (const path of harmless) write(path, '<% { [');
  const { status, errors, unproved, summary } = diff('--from', 'main');
  expect([status, summary.unchanged]).toEqual([1, 1]);
  expect(errors.map(({ file }) => file).sort()).toEqual(Object.keys(broken));
  expect(unproved.find(({ kind }) => kind === 'unread').files).toEqual(expect.arrayContaining(harmless));
});

test('each side reads its own version of a mount, and one without a folder is named', () => {
  const { write, diff } = repository(SITE);
  write('files/f', 'two\n');
  const unmounted = diff('--from', 'main');
  expect([unmounted.status, unmounted.unproved.map(({ kind }) => kind)]).toEqual([0, ['unread', 'guess']]);
  const mounted = diff('--from', 'main', '--mount', 'files=files');
  expect([mounted.status, mounted.unproved]).toEqual([2, []]);
  expect(mounted.groups[0].changes[0].attributes[0].diff).toContain('-one\n+two\n');
});

test('empty catalogs prove nothing', () => {
  const { diff } = repository({ 'modules/m/manifests/init.pp': 'class m {}', 'environment.conf': '' });
  expect(diff('--from', 'main')).toMatchObject({
    status: 1,
    errors: [{ message: expect.stringMatching(/site manifest/) }],
  });
  expect(diff('--from', 'main', '--class', 'm').status).toBe(0);
});

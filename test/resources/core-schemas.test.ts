import { expect, test } from 'vitest';
import { findCoreSchema } from '../../src/resources/core-schemas.js';

const parse = (type, title) => {
  const found = findCoreSchema(type).titlePatterns.map((pattern) => pattern.parse(title));
  const first = found.find(Boolean);
  return first && Object.fromEntries(first);
};

test.each([
  ['file', '/etc/motd', { path: '/etc/motd' }],
  ['file', '/etc//', { path: '/etc' }],
  ['file', '///', { path: '/' }],
  ['file', 'C://', { path: 'C:/' }],
  ['file', '', undefined],
  ['package', 'vim', { name: 'vim' }],
  ['sshkey', 'db@ssh-rsa', { name: 'db', type: 'ssh-rsa' }],
  ['sshkey', 'db', { name: 'db' }],
])('the %s title %j', (type, title, expected) => {
  expect(parse(type, title)).toEqual(expected);
});

test('a name from Object.prototype is no type', () => {
  expect(findCoreSchema('constructor')).toBeUndefined();
});

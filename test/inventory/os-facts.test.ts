import { expect, test } from 'vitest';
import { osFacts, osNames } from '../../src/inventory/os-facts/index.js';
import { toPlain } from '../../src/values/plain.js';

const facts = (name, certname = 'web1.example.com') => toPlain(osFacts(name, certname));
const hintFor = (name) => {
  try {
    osFacts(name, 'a');
  } catch (error) {
    return error.hint;
  }
};

test.each([
  ['debian-12', { name: 'Debian', family: 'Debian', release: { major: '12' }, distro: { codename: 'bookworm' } }],
  ['ubuntu-24.04', { name: 'Ubuntu', architecture: 'amd64', release: { full: '24.04', major: '24.04' } }],
  ['rhel-9', { name: 'RedHat', release: { major: '9' }, selinux: { enabled: true } }],
  ['darwin-23', { family: 'Darwin', macosx: { version: { major: '14' } } }],
  ['windows-2012r2', { name: 'windows', release: { major: '2012 R2' } }],
])('%s has its os facts', (name, os) => {
  expect(facts(name)).toMatchObject({ os });
});

test('every name is distinct and describes the node', () => {
  expect(new Set(osNames()).size).toBe(osNames().length);
  for (const name of osNames()) {
    expect(facts(name)).toMatchObject({ networking: { hostname: 'web1', domain: 'example.com' } });
    expect(JSON.stringify(facts(name))).not.toMatch(/undefined|null|NaN/);
  }
});

test('addresses follow from the certname alone', () => {
  expect(facts('debian-12')).toEqual(facts('debian-12'));
  expect(facts('debian-12', 'db1').networking.mac).not.toBe(facts('debian-12').networking.mac);
});

test('an unknown name gets a hint', () => {
  expect(hintFor('debain-12')).toBe("Did you mean 'debian-12'?");
  expect(hintFor('rocky-7')).toContain('rocky-8, rocky-9');
  expect(hintFor('plan9')).toContain('freebsd');
});

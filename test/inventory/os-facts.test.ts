import { expect, test } from 'vitest';
import { facterFacts, osFacts, osNames } from '../../src/inventory/os-facts/index.js';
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

test.each([
  ['freebsd-14', { kernelmajversion: '14', zfs_version: '5', package_provider: 'pkgng' }],
  ['oraclelinux-9', { os: { distro: { id: 'Ol', codename: 'Plow' } }, package_provider: 'dnf' }],
  ['amazon-2023', { os: { selinux: { enabled: true, enforced: false } } }],
  ['windows-2022', { processors: { isa: 'x64' }, os: { windows: { release_id: '21H2' } } }],
  ['centos-7', { os: { release: { major: '7' } }, package_provider: 'yum', service_provider: 'systemd' }],
  ['debian-8', { os: { distro: { codename: 'jessie', release: { full: '8.11' } } }, processors: { isa: 'unknown' } }],
  ['aix-7.1', { kernel: 'AIX', os: { family: 'AIX' }, service_provider: 'src' }],
])("%s has FacterDB's values", (name, values) => {
  expect(facts(name)).toMatchObject(values);
});

test("specs get FacterDB's addresses, and no facts of stdlib", () => {
  const own = toPlain(facterFacts('debian-12', 'foo.example.com'));
  expect(own.networking).toMatchObject({ ip: '10.0.2.15', interfaces: { eth0: { ip: '10.0.2.15' } } });
  expect(own).not.toHaveProperty('service_provider');
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isIn, requirementsOf, resolveDependencies } from '../../src/install/dependencies.js';

const needs = (ranges, by) =>
  requirementsOf(
    Object.entries(ranges).map(([name, version_requirement]) => ({ name, version_requirement })),
    by,
  );
const releasesOf = (rows) =>
  rows.map(([slug, version, ranges]) => ({ slug, version, requirements: needs(ranges, `${slug} ${version}`) }));
const resolve = (releases, ranges) =>
  resolveDependencies({ requirements: needs(ranges, 'own'), provided: ['own'] }, async (slug) =>
    releases.filter((one) => one.slug === slug),
  );
const named = (releases) => releases.map(({ slug, version }) => `${slug} ${version}`);

const FORGE = releasesOf([
  ['a-lib', '1.0.0', {}],
  ['a-lib', '2.0.0', {}],
  ['a-lib', '3.0.0-rc1', {}],
  ['b-lib', '1.0.0', {}],
  ['a-app', '1.0.0', { 'a/lib': '1.x', 'a/own': '*' }],
  ['a-app', '2.0.0', { 'a/lib': '>= 2.0.0' }],
  ['a-app', '3.0.0', { 'a/gone': '*' }],
]);

test.each([
  [{ 'a/app': '*' }, ['a-app 2.0.0', 'a-lib 2.0.0']],
  [{ 'a/app': '*', 'a/lib': '< 2.0.0' }, ['a-app 1.0.0', 'a-lib 1.0.0']],
])('%j gives the newest stable releases that suit each other', async (ranges, expected) =>
  expect(named(await resolve(FORGE, ranges))).toEqual(expected),
);

test.each([
  [{ 'a/app': '2.x', 'a/lib': '1.x' }, 'No release of lib'],
  [{ 'a/app': '2.x', 'b/lib': '*' }, 'No release of lib'],
  [{ 'a/app': '3.x' }, 'a-gone does not exist'],
])('%j is refused', (ranges, message) => expect(resolve(FORGE, ranges)).rejects.toThrow(message));

test('a conflict with the first of many modules does not try those between', async () => {
  const versions = Array.from({ length: 30 }, (_, index) => `${index + 1}.0.0`);
  const slugs = Array.from({ length: 30 }, (_, index) => `a-m${index}`);
  const releases = releasesOf([
    ...versions.map((version) => ['a-std', version, {}]),
    ...slugs.flatMap((slug) => versions.map((version) => [slug, version, { 'a-std': '*' }])),
    ...versions.map((version) => ['a-last', version, { 'a-std': `< ${version} < 3.0.0` }]),
  ]);
  const chosen = await resolve(releases, Object.fromEntries(['a-std', ...slugs, 'a-last'].map((slug) => [slug, '*'])));
  expect(named(chosen)).toEqual(['a-std 2.0.0', ...[...slugs, 'a-last'].map((slug) => `${slug} 30.0.0`)]);
});

test('finds a solution exactly where trying every combination does', async () => {
  const slugs = ['a-a', 'a-b', 'a-c', 'a-d', 'a-e'];
  const range = fc.constantFrom('*', '1.x', '2.x', '3.x', '>= 2.0.0', '< 3.0.0', '1.x || 3.x');
  const ranges = fc.dictionary(fc.constantFrom(...slugs), range, { maxKeys: 2 });
  const property = fc.asyncProperty(fc.array(ranges, { minLength: 15, maxLength: 15 }), ranges, async (all, own) => {
    const releases = releasesOf(all.map((one, index) => [slugs[index % 5], `${Math.floor(index / 5) + 1}.0.0`, one]));
    const isSound = (chosen) =>
      [...needs(own, 'own'), ...chosen.flatMap((one) => one.requirements)].every(({ slug, range }) =>
        chosen.filter((one) => one.slug === slug).some(isIn(range)),
      );
    const combinations = slugs.reduce(
      (made, slug) =>
        made.flatMap((some) => [some, ...releases.flatMap((one) => (one.slug === slug ? [[...some, one]] : []))]),
      [[]],
    );
    const found = await resolve(releases, own).catch((thrown) => {
      expect(thrown.message).toContain('No release of');
    });
    expect(found ? isSound(found) : !combinations.some(isSound)).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

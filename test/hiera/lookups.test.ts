import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { placeOf } from '../../src/base/source.js';
import { Trace } from '../../src/base/trace.js';
import { renderExplanation } from '../../src/hiera/index.js';
import { bury, dig, parseKey } from '../../src/hiera/key.js';
import { fromPlain, toPlain } from '../../src/values/plain.js';
import { failureOf, hierarchy, world } from './world.js';

const SITE = {
  'hiera.yaml': hierarchy({ path: 'nodes/%{::name}.yaml' }, { path: 'roles/%{::role}.yaml' }, { path: 'common.yaml' }),
  'data/roles/web.yaml': '# web\nports: [80]\n',
  'data/common.yaml': 'domain: example.com\nports: [22]\nmail: "mx.%{lookup(\'domain\')}"\n',
};

describe('caching', () => {
  test('a change to a result reaches neither the next lookup nor the next compile', () => {
    const site = world(SITE);
    const first = site.start();
    first.find('ports').push(1);
    expect(first.find('ports')).toEqual([22]);
    expect(site.start().find('ports')).toEqual([22]);
  });

  test('a variable that is set in the middle of a compile changes the hierarchy', () => {
    const variables = {};
    const { find } = world(SITE).start({ variables });
    expect(find('ports')).toEqual([22]);
    variables.role = 'web';
    expect(find('ports')).toEqual([80]);
  });

  test('a later compile is seen to read the same files, and to miss the same ones', () => {
    const site = world(SITE);
    const readsOfOneCompile = () => {
      const trace = new Trace();
      site.files.track(trace, () => site.start({ variables: { name: 'a' } }).find('mail'));
      return new Set(trace.reads().map(({ kind, path }) => `${kind} ${path}`));
    };
    const first = readsOfOneCompile();
    expect(first).toContain('kind /env/data/nodes/a.yaml');
    expect(first).toContain('content /env/data/common.yaml');
    expect(readsOfOneCompile()).toEqual(first);
  });

  test('a lookup_key backend is asked once for what it finds, and each time for what it misses', () => {
    const asked = [];
    const backend = (key, _, context) => {
      asked.push(key);
      return key === 'a' ? fromPlain({ b: 1 }) : context.notFound();
    };
    const { find } = world({ 'hiera.yaml': hierarchy({ lookup_key: 'mine' }) }).start({ backends: { mine: backend } });
    expect([find('a.b'), find('a.b'), find('c'), find('c')]).toEqual([1, 1, undefined, undefined]);
    expect(asked).toEqual(['lookup_options', 'a', 'c', 'c']);
  });
});

describe('the sandbox', () => {
  test.each([
    { datadir: '/etc/data', path: 'common.yaml' },
    { path: '/etc/common.yaml' },
    { path: '../../common.yaml' },
    { path: '%{::folder}/common.yaml' },
    { glob: '/etc/*.yaml' },
    { glob: '../../*/common.yaml' },
  ])('refuses %j', (level) => {
    const { find } = world({ 'hiera.yaml': hierarchy(level) }).start({ variables: { folder: '/etc' } });
    expect(failureOf(() => find('a')).kind).toBe('sandbox');
  });

  test('a path that starts with an unset variable is only a miss', () => {
    const { find } = world({ 'hiera.yaml': hierarchy({ path: '%{::site}/a.yaml' }, { glob: '%{::site}/*' }) }).start();
    expect(find('a')).toBeUndefined();
  });
});

describe('explanations', () => {
  const showPath = (path) => path.replace('/env/', '');
  const { lookups, scope } = world(SITE).start({ variables: { name: 'a', role: 'web' } });

  test('show each level, and the lines that make up the result', () => {
    expect(renderExplanation(lookups.explain('ports', scope, { merge: 'unique' }), { showPath })).toBe(
      `Looking up 'ports'
  Merge strategy: unique
  Environment layer (hiera.yaml)
    Level 'level 1' (yaml_data)
      data/nodes/a.yaml (nodes/%{::name}.yaml): no such file
    Level 'level 2' (yaml_data)
      data/roles/web.yaml:2 (roles/%{::role}.yaml): found [80]
    Level 'level 3' (yaml_data)
      data/common.yaml:2: found [22]
Result: [80, 22]
  from data/roles/web.yaml:2
  from data/common.yaml:2
`,
    );
  });

  test('follow an interpolation, which is not the origin of the key', () => {
    const text = renderExplanation(lookups.explain('mail', scope), { showPath });
    expect(text).toContain("data/common.yaml:1: found 'example.com'");
    expect(placeOf(lookups.originOf('mail', scope))).toEqual({ file: '/env/data/common.yaml', line: 3, column: 1 });
    expect(lookups.originOf('nothing', scope)).toBeUndefined();
  });

  test('find the line in a file that a custom backend read', () => {
    const backend = (key, _, context) => {
      const keys = context.cachedFileData('/env/other.yaml', (text) => text.match(/^\w+/gm));
      return keys.includes(key) || context.notFound();
    };
    const site = world({ 'hiera.yaml': hierarchy({ lookup_key: 'mine' }), 'other.yaml': 'a: 1\nb: 2\n' });
    const compile = site.start({ backends: { mine: backend } });
    expect(placeOf(compile.lookups.originOf('b', compile.scope))).toMatchObject({ file: '/env/other.yaml', line: 2 });
  });
});

test('broken data names its file and line', () => {
  const error = failureOf(() =>
    world({ ...SITE, 'data/common.yaml': 'a: 1\nb: @\n' })
      .start()
      .find('a'),
  );
  expect(error.message).toContain('Unable to parse (/env/data/common.yaml)');
  expect(placeOf(error.span).line).toBe(2);
});

test('a missed key gets a spelling hint from the data', () => {
  const { find, lookups } = world(SITE).start();
  expect(find('domian')).toBeUndefined();
  expect(lookups.hintForMissing('domian')).toBe("Did you mean 'domain'?");
});

test('a dotted key digs out what was buried under it', () => {
  const segment = fc.oneof(fc.nat(5), fc.stringMatching(/^[a-z0-9. ]{1,6}$/));
  const property = fc.property(fc.array(segment, { maxLength: 5 }), (segments) => {
    const key = parseKey(['root', ...segments.map((part) => JSON.stringify(part))].join('.'));
    expect(key.segments).toEqual(segments);
    expect(toPlain(dig(key, bury(key, 'value')))).toBe('value');
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

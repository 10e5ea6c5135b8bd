import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DEFAULT_LIMITS } from '../../src/base/limits.js';
import { Source, textOf } from '../../src/base/source.js';
import { generateJson, generateYaml, parseHocon, parseJson, parseYaml, yamlKeySpans } from '../../src/formats/index.js';
import { toInteger } from '../../src/values/numbers.js';
import { rubyInspect } from '../../src/values/printing.js';
import { savedData } from '../../src/values/saved-data.js';
import { Float, Hash } from '../../src/values/value.js';

const source = (text) => new Source('/data/a', text);
const settings = { seed: 1, numRuns: 300 };

function failure(read) {
  try {
    read();
  } catch (error) {
    return error;
  }
  throw new Error('The text was accepted');
}

const text = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.string({ unit: fc.constantFrom(...'ab  \n:#-"\'\\'), size: 'medium' }),
);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(text, fc.boolean(), fc.constant(null), fc.bigInt().map(toInteger)),
    fc.double({ noNaN: true, noDefaultInfinity: true }).map((number) => new Float(number)),
    fc.array(tie('value'), { maxLength: 4 }),
    fc.array(fc.tuple(text, tie('value')), { maxLength: 4 }).map((entries) => new Hash(entries)),
  ),
}));

test.each([
  ['JSON', generateJson, parseJson],
  ['pretty JSON', (data) => generateJson(data, { pretty: true }), parseJson],
  ['YAML', generateYaml, parseYaml],
])('%s reads back what it wrote', (_, write, read) => {
  const property = fc.property(value, (data) => {
    expect(rubyInspect(read(source(write(data))))).toBe(rubyInspect(data));
  });
  fc.assert(property, settings);
});

describe('saved data', () => {
  const form = savedData('test');
  const long = source('#'.repeat(1000));
  const restored = (data) => form.restore(JSON.parse(JSON.stringify(form.flatten(data, long))), long);
  const read = (yaml) => parseYaml(source(yaml), { permitted: 'all' });

  test('comes back the same', () => {
    const property = fc.property(value, (data) => {
      expect(rubyInspect(restored(data))).toBe(rubyInspect(data));
    });
    fc.assert(property, settings);
    const data = read('[1]: -0.0\n-2: [.nan, -.inf]\n:a: !ruby/regexp /a.b/im\n~: 1.0');
    expect(rubyInspect(restored(data))).toBe('{[1]=>-0.0, -2=>[NaN, -Infinity], :a=>/a.b/mi, nil=>1.0}');
  });

  test('keeps what an alias shares, and no more', () => {
    const [first, equal, alias] = restored(read('[&a [{}], [{}], *a]'));
    expect(alias).toBe(first);
    expect(equal).not.toBe(first);
  });

  test('leaves out times, tagged objects and short files', () => {
    expect(form.flatten(read('[2020-01-02]'), long)).toBeUndefined();
    expect(form.flatten(read('a: !ruby/object {}'), long)).toBeUndefined();
    expect(form.flatten('secret', source('secret'))).toBeUndefined();
  });
});

test.each([
  ['JSON', parseJson],
  ['YAML', parseYaml],
  ['HOCON', parseHocon],
])('%s answers any text with a value or an error that has a place', (_, read) => {
  const noise = fc.string({ unit: fc.constantFrom(...'a1 \n\t:,-?[]{}"\'|>&*!%#$=.\\/'), maxLength: 12 });
  const property = fc.property(noise, (written) => {
    try {
      read(source(written));
    } catch (error) {
      expect(error.location).toMatchObject({ file: '/data/a', line: expect.any(Number) });
    }
  });
  fc.assert(property, { ...settings, numRuns: 2000 });
});

test.each([
  ['JSON', () => parseJson(source('['.repeat(100_000)), { maxNesting: 0 })],
  ['YAML', () => parseYaml(source('- '.repeat(100_000)))],
  ['flow YAML', () => parseYaml(source('['.repeat(100_000)))],
  ['HOCON', () => parseHocon(source('['.repeat(100_000)))],
])('deep %s meets the nesting limit', (_, read) => {
  expect(failure(read).kind).toBe('limit');
});

test('a JSON error points at the fault', () => {
  expect(failure(() => parseJson(source('{\n  "a": [1,]\n}'))).location).toEqual({
    file: '/data/a',
    line: 2,
    column: 11,
  });
});

describe('YAML', () => {
  test('an error keeps the place that Psych names, and points at the fault', () => {
    const error = failure(() => parseYaml(source('a:\n  b: 1\n c: 2\n')));
    expect(error.message).toBe('(/data/a): did not find expected key while parsing a block mapping at line 1 column 1');
    expect(error.location.line).toBe(3);
  });

  test('a refused date has its line and a hint', () => {
    const error = failure(() => parseYaml(source('a: 1\nb: 2024-01-02\n')));
    expect([error.location.line, error.hint]).toEqual([2, 'Put the value in quotes to keep it a string.']);
  });

  test('aliases count for all that they expand to', () => {
    const levels = Array.from({ length: 12 }, (_, i) => `- &a${i + 1} [${`*a${i},`.repeat(9)}]`);
    expect(failure(() => parseYaml(source(['- &a0 x', ...levels].join('\n')))).kind).toBe('limit');
    const limits = { ...DEFAULT_LIMITS, yamlAliases: 3 };
    expect(parseYaml(source('[&a [1, 2], *a]'), { limits })).toHaveLength(2);
    expect(failure(() => parseYaml(source('[&a [1, 2, 3], *a]'), { limits })).kind).toBe('limit');
  });

  test('an alias inside its own anchor is unsupported', () => {
    expect(failure(() => parseYaml(source('&a [*a]'))).kind).toBe('unsupported');
  });

  test('a facts file reads as plain data', () => {
    const facts = '--- !ruby/object:Puppet::Node::Facts\nvalues:\n  a: 1\ntimestamp: 2024-01-02 03:04:05.5 Z\n';
    expect(rubyInspect(parseYaml(source(facts), { plainData: true }))).toBe(
      '{"values"=>{"a"=>1}, "timestamp"=>"2024-01-02 03:04:05.5 Z"}',
    );
  });

  test('key spans are of the top level, and of the last of a repeated key', () => {
    const spans = yamlKeySpans(source('a: 1\n"b::c":\n  d: 2\na: 3\n'));
    expect(Array.from(spans, ([key, span]) => [key, textOf(span), span.source.lineAt(span.start)])).toEqual([
      ['a', 'a', 4],
      ['b::c', '"b::c"', 2],
    ]);
  });
});

test("HOCON's include is unsupported", () => {
  expect(failure(() => parseHocon(source('include "other.conf"'))).kind).toBe('unsupported');
});

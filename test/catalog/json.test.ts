import fc from 'fast-check';
import { expect, test } from 'vitest';
import '../../src/types/index.js';
import { Source } from '../../src/base/source.js';
import { catalogFromJson, catalogToJson } from '../../src/catalog/json.js';
import { Sensitive } from '../../src/values/rich.js';
import { Float, keyOf } from '../../src/values/value.js';
import { richValue, SEEDED, text } from '../types/rich-values.js';

const read = (json) => catalogFromJson(new Source('/catalog.json', json));

function catalogWith(title, message) {
  const resource = {
    type: 'Notify',
    title,
    tags: ['notify'],
    file: '/site.pp',
    line: 3,
    exported: false,
    kind: 'compilable_type',
    parameters: new Map([['message', message]]),
    sensitiveParameters: [],
  };
  const edges = [{ source: 'Class[main]', target: `Notify[${title}]` }];
  return {
    name: 'a',
    environment: 'test',
    version: 1,
    uuid: null,
    tags: [],
    classes: [],
    resources: [resource],
    edges,
  };
}

test('a catalog survives the trip through JSON, compact or pretty', () => {
  const parameter = richValue.filter((value) => value !== null && !(value instanceof Sensitive));
  fc.assert(
    fc.property(text, parameter, fc.boolean(), (title, value, pretty) => {
      const catalog = catalogWith(title, value);
      const copy = read(catalogToJson(catalog, { pretty }));
      expect(keyOf(copy.resources[0].parameters.get('message'))).toBe(keyOf(value));
      expect(catalogToJson(copy)).toBe(catalogToJson(catalog));
    }),
    SEEDED,
  );
});

test('pretty JSON has the usual layout, and keeps a float a float', () => {
  const pretty = catalogToJson(catalogWith('"[a]', [1, [], 'x']), { pretty: true });
  expect(pretty).toBe(JSON.stringify(JSON.parse(pretty), null, 2));
  expect(catalogToJson(catalogWith('a', new Float(1)), { pretty: true })).toContain('"message": 1.0');
});

test('a value that JSON cannot hold is an error at its resource', () => {
  expect(() => catalogToJson(catalogWith('a', new Float(Number.NaN)))).toThrow(
    expect.objectContaining({ message: 'NaN not allowed in JSON', place: { file: '/site.pp', line: 3 } }),
  );
});

const resources = [{ type: 'Class', title: 'Ntp', tags: ['ntp'], file: null, parameters: { servers: ['a'] } }];

test.each([
  [
    'wire format',
    {
      certname: 'web',
      resources,
      edges: ['contains', 'before'].map((relationship) => ({
        source: { type: 'Stage', title: 'main' },
        target: { type: 'Class', title: 'Ntp' },
        relationship,
      })),
    },
  ],
  [
    'query answer',
    [
      {
        certname: 'web',
        resources: { href: '/r', data: resources },
        edges: { data: [{ source_type: 'Stage', source_title: 'main', target_type: 'Class', target_title: 'Ntp' }] },
      },
    ],
  ],
])("reads PuppetDB's %s", (_, document) => {
  expect(read(JSON.stringify(document))).toMatchObject({
    name: 'web',
    classes: ['ntp'],
    edges: [{ source: 'Stage[main]', target: 'Class[Ntp]' }],
    resources: [{ file: undefined, kind: 'unknown', parameters: new Map([['servers', ['a']]]) }],
  });
});

test.each([
  ['[]', 'its top level must be an object'],
  ['{}', "it has no 'resources'"],
  ['{"resources": 1}', "'resources' must be an array"],
  ['{"resources": [{"type": "File"}]}', 'resource 1 has no type or no title'],
])('says why %s is no catalog', (json, reason) => {
  expect(() => read(json)).toThrow(`/catalog.json is not a catalog: ${reason}`);
});

test('each resource has its own tags and file, whatever it shares with the one before', () => {
  const word = fc.constantFrom('a', 'bb', 'é', 'c"');
  const parts = fc.record({ tags: fc.array(word, { maxLength: 5 }), file: fc.option(word, { nil: undefined }) });
  fc.assert(
    fc.property(fc.array(parts, { maxLength: 8 }), (list) => {
      const catalog = catalogWith('a', 1);
      const json = catalogToJson({ ...catalog, resources: list.map((own) => ({ ...catalog.resources[0], ...own })) });
      expect(JSON.parse(json).resources.map(({ tags, file }) => ({ tags, file }))).toEqual(list);
    }),
    SEEDED,
  );
});

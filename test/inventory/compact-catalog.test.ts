import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compactCatalog, edgesIn, ResourceReader } from '../../src/inventory/compact-catalog.js';

const TYPES = ['Class', 'File', 'Host', 'My::Define'];
const text = fc.string({ unit: fc.constantFrom('a', '\t', '\n', '"', '\\', 'é', '😀', '\udc80'), maxLength: 6 });
const resource = fc.record({
  type: fc.constantFrom(...TYPES),
  title: text,
  tags: fc.array(text, { maxLength: 3 }),
  exported: fc.boolean(),
  file: fc.option(text, { nil: undefined }),
  line: fc.option(fc.nat(), { nil: undefined }),
  // The long ones give their type a section of its own.
  parameters: fc.tuple(text, fc.constantFrom(0, 5000)).map(([a, size]) => JSON.stringify({ a: a.padEnd(size) })),
});
const heading = { certname: 'a', environment: 'production', version: '1', uuid: null };

test('any choice of resources comes back as it was, in order', () => {
  const holds = (resources, edges, types, exportedOnly) => {
    const compact = structuredClone(compactCatalog({ ...heading, resources, edges }));
    const wanted = resources.filter((one) => (types?.includes(one.type) ?? true) && (one.exported || !exportedOnly));
    expect(new ResourceReader().read(compact, { types, exportedOnly })).toEqual(wanted);
    expect(edgesIn(compact)).toEqual(edges);
  };
  const edges = fc.array(fc.record({ source: text, target: text }));
  const types = fc.option(fc.subarray(TYPES), { nil: undefined });
  fc.assert(fc.property(fc.array(resource, { size: 'medium' }), edges, types, fc.boolean(), holds), { seed: 1 });
});

test('nodes share the resources that they have in common', () => {
  const [common, own] = fc.sample(resource, { numRuns: 2, seed: 1 });
  const reader = new ResourceReader();
  const [one, other] = [[common], [own, common]].map((resources) =>
    reader.read(compactCatalog({ ...heading, resources, edges: [] })),
  );
  expect(other[1]).toBe(one[0]);
});

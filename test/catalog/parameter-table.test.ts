import fc from 'fast-check';
import { expect, test } from 'vitest';
import { JsonBuffer } from '../../src/catalog/json.js';
import { ParameterNames, ParameterTable } from '../../src/catalog/parameter-table.js';
import { fromWire, toWire } from '../../src/system/pool/wire.js';

const SEEDED = { seed: 1, numRuns: 200 };
const NAMES = ['mode', 'owner', 'size', 'length'];

test('a table reads as a Map without its undef values, on either side of a thread', () => {
  const slots = fc.array(fc.constantFrom(null, false, 0, '', 'a'), { minLength: 3, maxLength: 3 });
  fc.assert(
    fc.property(slots, (values) => {
      const table = new ParameterTable(new ParameterNames(NAMES.slice(0, 3)), values);
      const model = new Map(values.map((value, slot) => [NAMES[slot], value]).filter(([, value]) => value !== null));
      const view = (map) => [map.size, [...map], [...map.keys()], [...map.values()]];
      expect(view(table)).toEqual(view(model));
      for (const name of NAMES) expect([table.has(name), table.get(name)]).toEqual([model.has(name), model.get(name)]);
      expect(fromWire(toWire(table))).toEqual(model);
    }),
    SEEDED,
  );
});

test('a string of any length is escaped wherever its odd character stands', () => {
  const odd = fc.constantFrom('', '"', '\\', '\n', '\0', '\x1f', ' ', '!', '\x7f', 'é', '€', '😀');
  fc.assert(
    fc.property(fc.nat(130), odd, fc.nat(130), (before, character, after) => {
      const text = 'a'.repeat(before) + character + 'b'.repeat(after);
      const json = new JsonBuffer(8);
      json.string(text);
      expect(json.written.toString()).toBe(JSON.stringify(text));
    }),
    { ...SEEDED, numRuns: 1000 },
  );
});

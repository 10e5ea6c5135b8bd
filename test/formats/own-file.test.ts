import { expect, test } from 'vitest';
import { Source, textOf } from '../../src/base/source.js';
import { parseOwnYaml, parseYaml } from '../../src/formats/index.js';
import { rubyInspect } from '../../src/values/printing.js';

test.each([
  '',
  '# nothing',
  'a: [1, 1.0, 0x1f, 0755, 1e3, y, yes, off, ~, null, "1", 9007199254740993, "é\\n"]\nb:\nc: {d}\ne: :f',
  'a: |\n  one\n  two\nb: >-\n  three\n  four\nc: five\n  six\r\n',
  'a: &x {b: 1, c: 2}\nd: {b: 0, <<: [*x, {c: 3}]}\ne: *x\ne: 2',
  'a: !!str 1\nb: !!binary aGk=\nc: !!float 1\nd: !!int "2"\ne: !other x',
  'a:\n  b: [\n  1, 2\n  ]\nc: "one\ntwo"',
  '---\na: 1\n---\nb: 2',
])('%j means what it does to Psych', (text) => {
  const source = new Source('/pupc.yaml', text);
  expect(rubyInspect(parseOwnYaml(source).value)).toBe(rubyInspect(parseYaml(source)));
});

test.each([
  ['a: [1\nb: 2', /did not find expected/],
  ['a: 2020-01-01', /unspecified class: Date/],
  ['a: *none', /alias/],
])('%j is refused', (text, message) => {
  expect(() => parseOwnYaml(new Source('/pupc.yaml', text))).toThrow(message);
});

test('keys have their places', () => {
  expect(textOf(parseOwnYaml(new Source('/pupc.yaml', 'a: 1\n"b": 2')).keySpans.get('b'))).toBe('"b"');
});

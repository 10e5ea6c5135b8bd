import { readdirSync, readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { readSnippets } from '../../scripts/record/ruby-snippets.js';
import * as reader from '../../src/ruby/interpreter/prism/tree-reader.js';
import { parseBytes } from '../../src/ruby/interpreter/prism.js';

const SOURCES = [
  ...readdirSync('fixtures/ruby')
    .filter((name) => name.endsWith('.txt'))
    .flatMap((name) => readSnippets(readFileSync(`fixtures/ruby/${name}`, 'utf8')).map(({ code }) => code)),
  '# frozen_string_literal: true\n# a comment\nx = "é" # and another\n__END__\nrest',
  '[2**70, 1180591620717411303424, -1180591620717411303424, 1.5e10, 3r, 2i, "\\xff", "\\ufffd", :é]',
  'x == 1; if (x = 1) then end; { a: 1, a: 2 }',
  'outer + [1].map { _1 }',
];

// A node's flags show only in its JSON, and prism's locations have fields that ours lack.
const shown = (tree) =>
  JSON.stringify(tree, (key, value) => {
    if (value?.startOffset !== undefined) return [value.startOffset, value.length];
    // Prism's reader wraps integers of 32 bits, so the interpreter reads them from the text.
    return typeof value === 'bigint' || (typeof value === 'number' && key === 'value') ? Number(value) | 0 : value;
  });

test("our reader of prism's trees gives what its own does", () => {
  const read = vi.spyOn(reader, 'readTree');
  const parseAll = () => SOURCES.map((code) => shown(parseBytes(Buffer.from(code), [['outer'], []]).value));
  const ours = parseAll();
  expect(read.mock.results.filter(({ value }) => value).length).toBeGreaterThan(0.9 * SOURCES.length);
  read.mockReturnValue(undefined);
  const theirs = parseAll();
  read.mockRestore();
  expect(SOURCES.filter((_, index) => ours[index] !== theirs[index])).toEqual([]);
});

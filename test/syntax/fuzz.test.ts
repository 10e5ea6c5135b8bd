import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PupcError } from '../../src/base/errors.js';
import { Source } from '../../src/base/source.js';
import {
  extentOf,
  parseEpp,
  parseExpression,
  parseManifest,
  recoverEpp,
  recoverManifest,
  walk,
} from '../../src/syntax/index.js';
import { SOURCES } from './sources.js';

const SEEDED = { seed: Number(process.env.FUZZ_SEED ?? 8), numRuns: 4000 * Number(process.env.FUZZ_SCALE ?? 1) };
const PIECES = [...new Set(SOURCES.flatMap(({ code }) => piecesOf(code))), '\r\n', '\0', '\udc80', '😀', '\u00a0'];

function piecesOf(code) {
  return code.match(/\$?\w+|<%[-=#]?|-?%>|=>|@\(|\$\{|./gsu) ?? [];
}

const mutated = fc
  .tuple(
    fc.constantFrom(...SOURCES),
    fc.array(fc.tuple(fc.nat(200), fc.nat(2), fc.option(fc.constantFrom(...PIECES))), { minLength: 1, maxLength: 3 }),
  )
  .map(([{ code, epp }, edits]) => {
    const pieces = piecesOf(code);
    for (const [at, removed, added] of edits) pieces.splice(at % (pieces.length + 1), removed, added ?? '');
    return { code: pieces.join(''), epp };
  });

test('mutated source gives a tree or a located error', () => {
  const isInside = ({ source, start, end }) => start >= 0 && start <= end && end <= source.text.length;
  const holds = ({ code, epp }) => {
    let inside = true;
    try {
      walk((epp ? parseEpp : parseManifest)(new Source('a.pp', code)), (node) => {
        inside &&= isInside(node);
      });
      return inside;
    } catch (error) {
      if (!(error instanceof PupcError)) throw error;
      return isInside(error.span);
    }
  };
  fc.assert(fc.property(mutated, holds), SEEDED);
});

test('recovery reports the error of a compile, and gives the same tree where there is none', () => {
  const agrees = ({ code, epp }) => {
    const source = new Source('a.pp', code);
    const { root, errors } = (epp ? recoverEpp : recoverManifest)(source);
    const parse = () => (epp ? parseEpp : parseManifest)(source);
    if (errors.length === 0) expect(root).toEqual(parse());
    else {
      const isAmong = ({ message, span }) =>
        errors.some((one) => one.message === message && one.span.start === span.start);
      expect(parse).toThrow(expect.toSatisfy(isAmong));
    }
    walk(root, (node) => {
      const { start, end } = extentOf(node);
      expect(start >= 0 && start <= end && end <= code.length).toBe(true);
    });
  };
  fc.assert(fc.property(mutated, agrees), SEEDED);
});

function treeOrNone(parse, source) {
  try {
    return parse(source);
  } catch {
    return undefined;
  }
}

test('a saved tree comes back the same, with each definition still among the statements', () => {
  const survives = ({ code, epp }) => {
    const [parse, source] = [epp ? parseEpp : parseManifest, new Source('a.pp', code)];
    const tree = treeOrNone(parse, source);
    if (!tree) return;
    const restored = parse.savedAs.restore(JSON.parse(JSON.stringify(parse.savedAs.flatten(tree, source))), source);
    expect(restored).toStrictEqual(tree);
    const nodes = new Set();
    walk(restored, (node) => void nodes.add(node));
    for (const definition of restored.definitions ?? []) expect(nodes.has(definition)).toBe(true);
  };
  for (const one of SOURCES) survives(one);
  fc.assert(fc.property(mutated, survives), SEEDED);
});

test('any text survives quoting', () => {
  const text = fc.string({ unit: fc.constantFrom(...'a\\\'"${}\n\r\té😀') });
  const roundTrips = (value) => {
    for (const quoted of [`'${value.replace(/['\\]/g, '\\$&')}'`, `"${value.replace(/["\\$]/g, '\\$&')}"`]) {
      expect(parseExpression(new Source('', quoted))).toMatchObject({ kind: 'string', value });
    }
  };
  fc.assert(fc.property(text, roundTrips), { ...SEEDED, numRuns: 500 });
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PupcError } from '../../src/base/errors.js';
import { DEFAULT_LIMITS } from '../../src/base/limits.js';
import { Source } from '../../src/base/source.js';
import { parseEpp, parseExpression, parseManifest, walk } from '../../src/syntax/index.js';
import { scanSource } from '../../src/syntax/lexer/scanner.js';
import { PuppetParser } from '../../src/syntax/parser/parser.js';
import { SOURCES } from './sources.js';

const SEEDED = { seed: 8, numRuns: 4000 };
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

test("the parser's short cuts change no tree and no error", () => {
  const never = () => undefined;
  const quick = new PuppetParser();
  const thorough = Object.assign(new PuppetParser(), {
    lacks: never,
    isComplete: never,
    loneValue: never,
    oneTokenOperand: never,
  });
  const agree = ({ code, epp }, nesting) => {
    const source = new Source('a.pp', code, { ...DEFAULT_LIMITS, nesting });
    const [actual, expected] = [quick, thorough].map((parser) => {
      try {
        const scanned = scanSource(source, epp ? 'epp' : 'puppet', source.limits);
        return parser[epp ? 'readTemplate' : 'readManifest'](source, scanned, source.limits);
      } catch (error) {
        return [error.message, error.hint, error.span.start];
      }
    });
    expect(actual).toEqual(expected);
  };
  fc.assert(fc.property(mutated, fc.constantFrom(1, 2, 100, 100), agree), { ...SEEDED, numRuns: 2000 });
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

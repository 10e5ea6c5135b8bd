import { expect, test } from 'vitest';
import { FileStore } from '../../src/base/file-store.js';
import { Trace } from '../../src/base/trace.js';

const NO_FILES = { kind: () => undefined };

function readsOf(files, work) {
  const trace = new Trace();
  files.track(trace, work);
  return trace
    .reads()
    .map(({ kind, path }) => `${kind} ${path}`)
    .sort();
}

test('a result that rests twice on each of a chain of others tells of each read once', () => {
  const [files, table] = [new FileStore(NO_FILES), new Map()];
  const level = (depth) =>
    files.remember(table, depth, () => {
      files.kind(`/${depth}`);
      files.list(`/${depth}`);
      return depth === 0 ? 1 : level(depth - 1) + level(depth - 1);
    });
  expect(level(40)).toBe(2 ** 40);
  const wanted = Array.from({ length: 41 }, (_, depth) => [`kind /${depth}`, `listing /${depth}`]).flat();
  expect(readsOf(files, () => level(40))).toEqual(wanted.sort());
});

test('a result rests on the reads of work that failed within it', () => {
  const [files, table] = [new FileStore(NO_FILES), new Map()];
  const failing = () => {
    files.kind('/absent');
    throw new Error('absent');
  };
  const outer = () =>
    files.remember(table, 'outer', () => expect(() => files.remember(table, 'inner', failing)).toThrow('absent'));
  outer();
  expect(readsOf(files, outer)).toEqual(['kind /absent']);
});

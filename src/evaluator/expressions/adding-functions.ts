// Which functions are known to add to their first argument and do nothing else with it: see accumulation.ts.
import { digestText } from '../../base/digest.js';
import type { Source, Span } from '../../base/source.js';
import type { Run } from '../run.js';

/** The files of stdlib's `merge` from 6.0 to 9.7, by their code. True for one that hands on to `stdlib::merge`. */
const RELEASED_MERGES: ReadonlyMap<string, boolean> = new Map([
  ['16a175ebfe3a8290', false],
  ['2ce5aec53bf15484', false],
  ['5cf1548f828c7751', false],
  ['85c09431876b3d6f', false],
  ['179b8784c6ae65fe', true],
  ['c2d31a351c6ba4ff', true],
  ['728fb87692849810', true],
]);

const METHODS_OF_MERGE = [
  ['Hash', 'merge!'],
  ['Hash', 'is_a?'],
  ['Array', 'each'],
] as const;

/** It leaves out comments and layout. */
function digestOfCode({ text }: Source): string {
  const code = text.replace(/^[ \t]*#.*/gm, '').replace(/\s+/g, ' ');
  return digestText('sha256', code.trim()).slice(0, 16);
}

export function onlyAdds(run: Run, name: string, call: Span): boolean {
  const found = run.functions.find(name, call);
  if (found?.isBuiltin) return name !== 'merge' || onlyAdds(run, 'stdlib::merge', call);
  // A spec may have mocked the function.
  if (!found?.signatures || run.setup.surroundings) return false;
  const [file, ...others] = run.codebase.functionFiles(name).filter(({ api }) => api === 'modern');
  const digest = file && others.length === 0 ? run.host.files.parsed(digestOfCode, file.path) : undefined;
  const handsOn = RELEASED_MERGES.get(digest ?? '');
  if (handsOn === undefined || !METHODS_OF_MERGE.every(([owner, method]) => run.plugins.isNative(owner, method)))
    return false;
  return !handsOn || (name === 'merge' && onlyAdds(run, 'stdlib::merge', call));
}

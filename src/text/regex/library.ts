import { toRegExp } from 'oniguruma-to-es';
import { PupcError, unsupported } from '../../base/errors.js';
import { appendTo } from '../../base/tables.js';

/** For `\X`, rare properties and the like. The result is global or sticky, and has indices. */
export function convertWithLibrary(source: string, flags: string): RegExp {
  try {
    // The default target meets a `v`-flag bug in Node 20, and Ruby's \d, \s and \w are ASCII.
    return toRegExp(source, { target: 'ES2018', flags: `${flags}DSW`, global: true, hasIndices: true });
  } catch (error) {
    const problem = (error as Error).message;
    const property = /\\[pP]\{\^?([^}]*)\}/.exec(source);
    if (property && /Invalid property name/.test(problem)) {
      throw new PupcError(`invalid character property name {${property[1]}}: /${source}/`, {
        rubyClass: 'RegexpError',
      });
    }
    throw unsupported(`pupc cannot run the regular expression /${source}/: ${problem}`);
  }
}

/** The numbers of the named groups, which are the only ones that capture where there are any. */
export function groupNames(source: string): Map<string, number[]> {
  const names = new Map<string, number[]>();
  let count = 0;
  for (const found of source.matchAll(/\\[\s\S]|\(\?(?:<([^=!>][^>]*)>|'([^']+)')/g)) {
    const name = found[1] ?? found[2];
    if (name) appendTo(names, name, ++count);
  }
  return names;
}

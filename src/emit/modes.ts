import { fail } from './skip.js';

export const FILE_MODE = 0o644;
export const DIRECTORY_MODE = 0o755;
export const SET_ID_BITS = 0o6000;

const NUMERIC = /^0?[0-7]{1,4}$/;
const CLAUSE = /^([ugoa]*)([-=+][-=+rstwxXugo]*)$/;
const SHIFTS: Readonly<Record<string, number>> = { u: 6, g: 3, o: 0 };
const PERMISSIONS: Readonly<Record<string, number>> = { r: 4, w: 2, x: 1, X: 1 };
const SPECIAL: Readonly<Record<string, number>> = { u: 0o4000, g: 0o2000, o: 0o1000 };

/** The bits that a `mode` parameter gives to something that has the `current` ones. */
export function applyMode(mode: string, current: number, isDirectory: boolean): number {
  if (NUMERIC.test(mode)) {
    const bits = Number.parseInt(mode, 8);
    // Whoever may read a directory may also enter it.
    return isDirectory ? bits | ((bits & 0o444) >> 2) : bits;
  }
  const mayExecute = isDirectory || (current & 0o111) !== 0;
  return mode.split(',').reduce((bits, clause) => {
    const [, who, actions] = CLAUSE.exec(clause) ?? fail(`The file mode specification is invalid: "${mode}"`);
    if (/[-=][^-=+]*X/.test(actions)) fail(`X only works with the '+' operator in symbolic mode "${mode}"`);
    return applyClause(bits, (who || 'a').replaceAll('a', 'ugo'), mayExecute ? actions : actions.replaceAll('X', ''));
  }, current);
}

/** Unlike chmod's, Puppet's `=` leaves the setuid, setgid and sticky bits alone. */
function applyClause(before: number, classes: string, actions: string): number {
  let bits = before;
  for (const who of new Set(classes)) {
    const maskOf = (letter: string): number => {
      if (letter === 's' || letter === 't') return SPECIAL[letter === 's' ? who : 'o'];
      return (PERMISSIONS[letter] ?? (before >> SHIFTS[letter]) & 7) << SHIFTS[who];
    };
    for (const [, operator, letters] of actions.matchAll(/([-=+])([^-=+]*)/g)) {
      const mask = [...letters].reduce((all, letter) => all | maskOf(letter), 0);
      if (operator === '=') bits &= ~(7 << SHIFTS[who]);
      bits = operator === '-' ? bits & ~mask : bits | mask;
    }
  }
  return bits;
}

export function showMode(mode: number): string {
  return mode.toString(8).padStart(4, '0');
}

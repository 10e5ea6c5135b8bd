// The templates of Array#pack and String#unpack.
import { PupcError } from '../../base/errors.js';

export interface Directive {
  readonly letter: string;
  /** Undefined where none is written. */
  readonly count: number | '*' | undefined;
  /** Bytes in one number, or 0 for a directive that is not a fixed-size number. */
  readonly width: number;
  readonly isBigEndian: boolean;
}

export const FLOAT_LETTERS = 'fFegdDEG';
export const SIGNED_LETTERS = 'csilqj';

const WIDTHS: readonly (readonly [string, number])[] = [
  ['cC', 1],
  ['sSnv', 2],
  ['iIlLNVfFeg', 4],
  ['qQjJdDEG', 8],
];
const TAKES_MODIFIERS = 'sSiIlLqQjJ';

export function packError(message: string, rubyClass = 'ArgumentError'): PupcError {
  return new PupcError(message, { rubyClass });
}

export function parseTemplate(template: string): Directive[] {
  const found = template.replace(/#.*/g, ' ').matchAll(/([^\s\0])([_!<>]*)(\*|\d+)?/g);
  return Array.from(found, ([, letter, modifiers, count]) => {
    if (modifiers && !TAKES_MODIFIERS.includes(letter)) {
      throw packError(`'${modifiers[0]}' allowed only after types ${TAKES_MODIFIERS}`);
    }
    if (modifiers.includes('<') && modifiers.includes('>')) throw packError("Can't use both '<' and '>'", 'RangeError');
    const isNativeLong = 'lL'.includes(letter) && /[_!]/.test(modifiers);
    return {
      letter,
      count: count === undefined || count === '*' ? count : Number(count),
      width: isNativeLong ? 8 : (WIDTHS.find(([letters]) => letters.includes(letter))?.[1] ?? 0),
      isBigEndian: modifiers.includes('>') || 'nNgG'.includes(letter),
    };
  });
}

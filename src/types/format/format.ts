import { argumentError } from '../../base/errors.js';

export const FORMAT_PATTERN = '^%([\\s\\[+#0{<(|-]*)([1-9][0-9]*)?(?:\\.([0-9]+))?([a-zA-Z])$';
const FORMAT = new RegExp(FORMAT_PATTERN, 'm');

/** One `%<flags><width>.<precision><letter>`. */
export interface Format {
  readonly text: string;
  readonly flags: string;
  /** The `#` flag. */
  readonly alternate: boolean;
  readonly width: string;
  readonly precision: string | undefined;
  readonly letter: string;
}

export function parseFormat(text: string): Format {
  const match = FORMAT.exec(text);
  if (!match) {
    throw argumentError(`The format '${text}' is not a valid format on the form '%<flags><width>.<prec><format>'`);
  }
  const [, flags, width = '', precision, letter] = match;
  if (new Set(flags).size < flags.length) throw argumentError(`The same flag can only be used once, got '${text}'`);
  if (flags.replace(/[^[{(<|]/g, '').length > 1) {
    throw argumentError(`Only one of the delimiters [ { ( < | can be given in the format flags, got '${text}'`);
  }
  return { text, flags, alternate: flags.includes('#'), width, precision, letter };
}

export function checkLetter({ letter }: Format, typeName: string, allowed: string): void {
  if (allowed.includes(letter)) return;
  throw argumentError(
    `Illegal format '${letter}' specified for value of ${typeName} type - expected one of the characters '${allowed}'`,
  );
}

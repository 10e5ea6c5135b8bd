import { PupcError } from '../../base/errors.js';

export function argumentError(message: string): PupcError {
  return new PupcError(message, { rubyClass: 'ArgumentError' });
}

/** The error for text that fits none of the formats tried. */
export function unparsable(text: string, formats: string | readonly string[]): PupcError {
  const tried = typeof formats === 'string' ? `format '${formats}'` : `any of the formats ${formats.join(', ')}`;
  return argumentError(`Unable to parse '${text}' using ${tried}`);
}

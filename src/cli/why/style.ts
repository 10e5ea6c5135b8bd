import { STDOUT } from '../../system/streams.js';
import type { TextStyle } from '../../why/index.js';
import { colorsFor, showPath } from '../diagnostics.js';

export function terminalStyle(): TextStyle {
  const { bold, dim } = colorsFor(STDOUT);
  return { showPath, bold, dim };
}

import type { Libraries } from '../api.js';
import { dateLibrary } from './date/index.js';
import { openStructLibrary } from './ostruct.js';
import { setLibrary } from './set.js';
import { stringScannerLibrary } from './strscan.js';
import { timeLibrary } from './time.js';

/** Sets, dates and other values. */
export const VALUE_LIBRARIES: Libraries = {
  date: dateLibrary,
  ostruct: openStructLibrary,
  set: setLibrary,
  strscan: stringScannerLibrary,
  time: timeLibrary,
};
